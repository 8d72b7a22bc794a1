//! Triangles on their way into a tree.

use fearless_simd::{f32x4, prelude::*};

use super::{Leaf, WIDTH};
use crate::collections::Id;
use crate::ids::VertexId;
use crate::math::Aabb;

/// A position, and a zero.
pub type PaddedPoint = [f32; 4];

#[inline(always)]
pub fn pad([x, y, z]: [f32; 3]) -> PaddedPoint {
    [x, y, z, 0.0]
}

/// A box in registers.
#[derive(Clone, Copy)]
pub struct SimdBox<S: Simd> {
    pub min: f32x4<S>,
    pub max: f32x4<S>,
}

impl<S: Simd> SimdBox<S> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        Self { min: f32x4::splat(simd, f32::INFINITY), max: f32x4::splat(simd, f32::NEG_INFINITY) }
    }

    #[inline(always)]
    pub fn at(position: f32x4<S>) -> Self {
        Self { min: position, max: position }
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Platforms differ in which zero is the lesser, and adding 0 turns -0 into 0.
    #[inline(always)]
    pub fn to_box(self) -> Aabb {
        let ([a, b, c, _], [x, y, z, _]) = ((self.min + 0.0).to_array(), (self.max + 0.0).to_array());
        Aabb { min: [a, b, c], max: [x, y, z] }
    }
}

/// Triangles whose corners are places in `positions`.
#[derive(Clone, Copy)]
pub struct IndexedTriangles<'a> {
    pub corners: &'a [[VertexId; 3]],
    pub positions: &'a [PaddedPoint],
}

impl IndexedTriangles<'_> {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, vertex: VertexId) -> f32x4<S> {
        f32x4::load_array_ref(simd, &self.positions[vertex.index()])
    }

    #[inline(always)]
    pub fn bounds<S: Simd>(&self, simd: S, [a, b, c]: [VertexId; 3]) -> SimdBox<S> {
        SimdBox::at(self.load(simd, a)).union(SimdBox::at(self.load(simd, b))).union(SimdBox::at(self.load(simd, c)))
    }

    pub fn boxes(&self) -> impl Iterator<Item = Aabb> {
        let position = |vertex: VertexId| [0, 1, 2].map(|k| self.positions[vertex.index()][k]);
        self.corners.iter().map(move |&[a, b, c]| Aabb::of_triangle([position(a), position(b), position(c)]))
    }

    /// Stores eight triangles in a leaf, and returns their box.
    #[inline(always)]
    pub fn fill<S: Simd>(&self, simd: S, triangles: &[[VertexId; 3]; WIDTH], leaf: &mut Leaf) -> SimdBox<S> {
        let mut bounds = SimdBox::empty(simd);
        for (corner, rows) in leaf.0.iter_mut().enumerate() {
            for (half, four) in triangles.as_chunks::<4>().0.iter().enumerate() {
                let load = |at: usize| self.load(simd, four[at][corner]);
                let (a, b, c, d) = (load(0), load(1), load(2), load(3));
                bounds = bounds.union(SimdBox::at(a).union(SimdBox::at(b)).union(SimdBox::at(c).union(SimdBox::at(d))));
                let ((xy, z), (other_xy, other_z)) = (a.interleave(c), b.interleave(d));
                for (row, values) in
                    rows.iter_mut().zip([xy.zip_low(other_xy), xy.zip_high(other_xy), z.zip_low(other_z)])
                {
                    values.store_slice(&mut row[4 * half..][..4]);
                }
            }
        }
        bounds
    }
}
