//! A mesh as seen from a point, eight boxes or corners at a time, with the world's proportions.
//!
//! Distances and angles do not care how the world is turned. So of a mesh's transform only its triangular factor is
//! kept (the R of QR), which for any scale and rotation is diagonal: boxes then stay boxes. All is scaled to lie within
//! about one unit, where f32 neither overflows nor underflows.

use fearless_simd::{f32x8, prelude::*};

use crate::bvh::{Boxes, WIDTH};
use crate::math::vector::{Vec3, add, cross, dot, largest, length, scale, sub, to_f32};
use crate::math::{Bounds, Transform};

/// Eight vectors, by axis.
pub(super) type Vectors<S> = [f32x8<S>; 3];

#[inline(always)]
pub(super) fn subs<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
pub(super) fn dots<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> f32x8<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
pub(super) fn crosses<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline(always)]
pub(super) fn loads<S: Simd>(simd: S, rows: &[[f32; WIDTH]]) -> Vectors<S> {
    let row = |k: usize| f32x8::load_array_ref(simd, &rows[k]);
    [row(0), row(1), row(2)]
}

/// About eight rounding steps of f32.
const ROUNDING: f64 = 1e-6;

#[derive(Clone, Copy)]
pub(super) struct Vantage {
    /// In the mesh's space.
    pub point: [f32; 3],
    /// The factor's diagonal.
    pub stretch: [f32; 3],
    /// Its other entries, if they count: what y adds to x, z to x, and z to y.
    shear: Option<[f32; 3]>,
    /// The length in the world of one of its units.
    pub unit: f64,
    /// No length in those units is off by more than this.
    pub error: f32,
}

/// The diagonal and the other entries of a transform's triangular factor.
fn triangular_factor(to_world: &Transform) -> (Vec3, Vec3) {
    let [x, y, z] = [0, 1, 2].map(|k| to_world.rows().map(|row| row[k]));
    let (normal, first) = (cross(x, y), length(x));
    let area = length(normal);
    let stretch = [first, area / first, to_world.determinant().abs() / area];
    (stretch, [dot(x, y) / first, dot(x, z) / first, dot(normal, cross(x, z)) / (first * area)])
}

impl Vantage {
    /// `point` and `bounds` are in the mesh's space.
    #[inline]
    pub fn new(point: Vec3, bounds: &Bounds, to_world: Option<&Transform>) -> Self {
        let (stretch, shear) = to_world.map_or(([1.0; 3], [0.0; 3]), triangular_factor);
        let [xy, xz, yz] = shear.map(f64::abs);
        let greatest_length =
            |[x, y, z]: Vec3| length([stretch[0] * x + xy * y + xz * z, stretch[1] * y + yz * z, stretch[2] * z]);
        let reach = add(sub(point, bounds.center()).map(f64::abs), scale(bounds.size(), 0.5));
        let unit = greatest_length(reach).max(1e-30 * largest(stretch));
        if !(unit < 1e30 * stretch.into_iter().fold(f64::INFINITY, f64::min) && largest(point) < 1e30) {
            // Everything then seems to be at the point, so nothing is culled.
            return Self { point: [0.0; 3], stretch: [0.0; 3], shear: None, unit: f64::MAX, error: 1.0 };
        }
        let is_sheared = length([xy * reach[1] + xz * reach[2], yz * reach[2], 0.0]) > 0.1 * ROUNDING * unit;
        let rounding_of_point = greatest_length(point.map(|x| (x - f64::from(x as f32)).abs()));
        Self {
            point: to_f32(point),
            stretch: to_f32(scale(stretch, 1.0 / unit)),
            shear: is_sheared.then(|| to_f32(scale(shear, 1.0 / unit))),
            unit,
            error: (ROUNDING + rounding_of_point / unit) as f32,
        }
    }

    /// Maps differences of the mesh's points.
    #[inline(always)]
    pub fn vectors<S: Simd>(&self, [x, y, z]: Vectors<S>) -> Vectors<S> {
        let stretched = [x * self.stretch[0], y * self.stretch[1], z * self.stretch[2]];
        let Some([xy, xz, yz]) = self.shear else { return stretched };
        [stretched[0] + y * xy + z * xz, stretched[1] + z * yz, stretched[2]]
    }

    /// From its point to some of the mesh's, still in the mesh's space.
    #[inline(always)]
    pub fn local_offsets<S: Simd>(&self, simd: S, rows: &[[f32; WIDTH]]) -> Vectors<S> {
        let [x, y, z] = loads(simd, rows);
        [x - self.point[0], y - self.point[1], z - self.point[2]]
    }

    #[inline(always)]
    pub fn offsets<S: Simd>(&self, simd: S, rows: &[[f32; WIDTH]; 3]) -> Vectors<S> {
        self.vectors(self.local_offsets(simd, rows))
    }

    /// The boxes that are in use, and the least and greatest offsets of each.
    #[inline(always)]
    pub fn boxes<S: Simd>(&self, simd: S, boxes: &Boxes) -> (u32, [Vectors<S>; 2]) {
        let (low, high) = (self.local_offsets(simd, &boxes.0[..3]), self.local_offsets(simd, &boxes.0[3..]));
        let used = low[0].simd_le(high[0]).to_bitmask() as u32;
        let (mut least, mut most) = (low, high);
        for k in 0..3 {
            (least[k], most[k]) = (low[k] * self.stretch[k], high[k] * self.stretch[k]);
        }
        if let Some(shear) = self.shear {
            for (share, [to, from]) in shear.into_iter().zip([[0, 1], [0, 2], [1, 2]]) {
                let (a, b) = (low[from] * share, high[from] * share);
                (least[to], most[to]) = (least[to] + a.min(b), most[to] + a.max(b));
            }
        }
        (used, [least, most])
    }
}

/// The squared distance to each of some boxes.
#[inline(always)]
pub(super) fn squared_gaps<S: Simd>([least, most]: [Vectors<S>; 2]) -> f32x8<S> {
    let gaps = [least[0].max(-most[0]).max(0.0), least[1].max(-most[1]).max(0.0), least[2].max(-most[2]).max(0.0)];
    dots(gaps, gaps)
}
