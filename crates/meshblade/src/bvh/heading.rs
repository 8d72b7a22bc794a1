//! Which way a ray runs, and so which rows of a node or a leaf it reads first.

use fearless_simd::{f32x8, prelude::*};

use super::{Boxes, WIDTH};

/// Where a row of [`Boxes`] starts. As an enum, it needs no check of bounds.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum BoxRow {
    MinX = 0,
    MinY = 8,
    MinZ = 16,
    MaxX = 24,
    MaxY = 32,
    MaxZ = 40,
}

impl BoxRow {
    #[inline(always)]
    pub fn load<S: Simd>(self, simd: S, boxes: &Boxes) -> f32x8<S> {
        f32x8::from_slice(simd, &boxes.0.as_flattened()[self as usize..][..WIDTH])
    }
}

/// An axis, as where its row starts among the three of a leaf's corner.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Axis {
    X = 0,
    Y = 8,
    Z = 16,
}

impl Axis {
    #[inline(always)]
    pub fn index(self) -> usize {
        self as usize / WIDTH
    }

    #[inline(always)]
    pub fn row(self, corner: &[[f32; WIDTH]; 3]) -> &[f32] {
        &corner.as_flattened()[self as usize..][..WIDTH]
    }

    /// In the order of a shear whose largest axis has this index.
    #[inline(always)]
    pub(super) const fn ending_with(largest: usize) -> [Self; 3] {
        match largest {
            0 => [Self::Y, Self::Z, Self::X],
            1 => [Self::Z, Self::X, Self::Y],
            _ => [Self::X, Self::Y, Self::Z],
        }
    }
}

/// What rays must share to be traced together: the largest axis of their directions, and the axes that they run down.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Heading {
    /// For each axis, the row that a box is entered by, and the row that it is left by.
    pub(super) rows: [[BoxRow; 2]; 3],
    /// The largest comes last.
    pub axes: [Axis; 3],
    /// A bit for each axis that it runs down, and above those the index of the largest.
    pub(super) code: u8,
    /// 1 if it runs down the largest axis, and otherwise -1.
    pub sign: f32,
}

impl Heading {
    pub(super) const AXIS_SHIFT: u32 = 3;

    #[inline(always)]
    pub(super) fn of_code(code: u32) -> &'static Self {
        static ALL: [Heading; 32] = {
            let (mut all, mut code) = ([Heading::new(0); 32], 0);
            while code < all.len() {
                all[code] = Heading::new(code);
                code += 1;
            }
            all
        };
        &ALL[code as usize % ALL.len()]
    }

    const fn new(code: usize) -> Self {
        use BoxRow::{MaxX, MaxY, MaxZ, MinX, MinY, MinZ};
        let rows = [
            [[MinX, MaxX], [MaxX, MinX]][code & 1],
            [[MinY, MaxY], [MaxY, MinY]][code >> 1 & 1],
            [[MinZ, MaxZ], [MaxZ, MinZ]][code >> 2 & 1],
        ];
        let largest = code >> Self::AXIS_SHIFT;
        Self { rows, axes: Axis::ending_with(largest), code: code as u8, sign: [-1.0, 1.0][code >> largest & 1] }
    }

    #[inline(always)]
    pub(super) fn runs_down(&self, axis: usize) -> bool {
        self.code >> axis & 1 == 1
    }
}
