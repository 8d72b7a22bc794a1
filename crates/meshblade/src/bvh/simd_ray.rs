//! A ray made ready for f32 tests against eight boxes at a time.
//!
//! Boxes are padded for the rounding of the [`Shear`] that decides triangles, by moving the origin (compare Ize, "Robust
//! BVH Ray Traversal", 2013).

use std::ops::Range;

use fearless_simd::{f32x4, f32x8, prelude::*};

use super::{Axis, Boxes, Guide, Shear, WIDTH};
use crate::math::vector::{Vec3, is_finite, largest, largest_axis, place_of_greatest, scale, to_f32};
use crate::math::{Bounds, Ray};

/// Box padding, as a fraction of the largest coordinates involved: about sixteen f32 rounding steps.
const PADDING: f32 = 1.0 / 1_048_576.0;
/// An origin that is more than this many of the target's widths away would lose its detail in f32.
const DISTANT: f64 = 3.0;
/// A direction is used as it is when its largest number is in this range.
pub(super) const MODEST: Range<f32> = 1e-6..1e6;
/// From a row of minima to that axis's row of maxima.
const TO_MAXIMA: usize = 3 * WIDTH;

/// What a SIMD ray must know of its target's box.
#[derive(Clone, Copy, Default)]
pub struct TargetBox {
    pub(super) center: [f32; 4],
    /// How far from the centre an origin may be as it is.
    pub(super) range: f32,
    /// Enough for any origin in range.
    pub padding: f32,
}

impl TargetBox {
    #[inline(always)]
    pub fn at(bounds: &Bounds) -> Self {
        let ([x, y, z], magnitude) = (to_f32(bounds.center()), largest(bounds.min).max(largest(bounds.max)) as f32);
        let range = (DISTANT * largest(bounds.size())) as f32;
        Self { center: [x, y, z, z], range, padding: (2.0 * magnitude + range) * PADDING }
    }
}

/// Converts between a ray's `t` and a measure that starts near the target.
#[derive(Clone, Copy)]
pub struct RayScale {
    /// The ray's `t` where the measure is 0.
    pub(super) start: f64,
    /// The measure for one unit of the ray's `t`.
    pub(super) speed: f64,
}

impl RayScale {
    pub const SAME: Self = Self { start: 0.0, speed: 1.0 };

    #[inline(always)]
    pub fn ray_t(&self, measure: f32) -> f64 {
        self.start + f64::from(measure) / self.speed
    }

    /// The measures of a range of `t`. Far from its origin a ray's `t` has fewer digits than the measure, so the range
    /// is widened by their rounding: it then holds every measure whose `t` it holds.
    #[inline(always)]
    pub fn range(&self, near: f64, far: f64) -> [f32; 2] {
        let rounding = self.start * f64::EPSILON;
        [((near - self.start - rounding) * self.speed) as f32, ((far - self.start + rounding) * self.speed) as f32]
    }
}

/// Its own `t` counts in multiples of its direction, and is never negative.
pub struct SimdRay<S: Simd> {
    pub simd: S,
    origin: f32x4<S>,
    direction: f32x4<S>,
    /// For each axis, 0 or `TO_MAXIMA`: the side that the ray comes in by.
    near_sides: [usize; 3],
    near_origin: [f32; 4],
    far_origin: [f32; 4],
    /// Of the opposite direction. Boxes are then subtracted from the origin, straight from memory.
    inverse: [f32; 4],
    pub t_scale: RayScale,
    near: f32,
    pub far: f32,
}

/// The same line as a ray's, from about one width short of its target, with a direction that suits f32.
pub(super) struct Approach {
    pub origin: Vec3,
    pub direction: Vec3,
    pub t_scale: RayScale,
    pub padding: f32,
}

impl Approach {
    /// `None` when the ray's numbers are beyond any use.
    #[inline(always)]
    pub fn of(ray: &Ray, target_box: &TargetBox) -> Option<Self> {
        let (z, speed) = (largest_axis(ray.direction), largest(ray.direction));
        let gap = (f64::from(target_box.center[z]) - ray.origin[z]) * ray.direction[z].signum();
        let spare = gap - f64::from(target_box.range / 2.0 + target_box.padding);
        let start = if spare > 0.0 { spare / speed } else { 0.0 };
        let (origin, direction) = (ray.at(start), scale(ray.direction, 1.0 / speed));
        let padding = target_box.padding + largest(origin) as f32 * PADDING;
        let is_usable = is_finite(origin) && is_finite(direction) && largest(origin) < 1e30;
        is_usable.then_some(Self { origin, direction, t_scale: RayScale { start, speed }, padding })
    }
}

/// The numbers are loaded one by one. The caller has just stored them, and a wider load that spans two of its stores
/// would wait until the last ray is quite done.
#[inline(always)]
#[allow(unsafe_code)]
fn lanes<S: Simd>(simd: S, vector: &Vec3) -> f32x4<S> {
    // SAFETY: the pointer comes from a reference.
    let load = |k: usize| unsafe { std::ptr::read_volatile(&vector[k]) } as f32;
    let (x, y, z) = (load(0), load(1), load(2));
    f32x4::simd_from(simd, [x, y, z, z])
}

impl<S: Simd> SimdRay<S> {
    /// `None` when the ray's numbers are beyond any use.
    #[inline(always)]
    pub fn new(simd: S, ray: &Ray, target_box: &TargetBox) -> Option<Self> {
        let (mut origin, mut direction) = (lanes(simd, &ray.origin), lanes(simd, &ray.direction));
        let (mut t_scale, mut padding, mut range) =
            (RayScale::SAME, target_box.padding, [ray.near as f32, ray.far as f32]);
        let in_range = (origin - f32x4::load_array_ref(simd, &target_box.center)).abs().simd_le(target_box.range);
        if !((in_range & direction.abs().simd_lt(MODEST.end)).all_true()
            && direction.abs().simd_ge(MODEST.start).any_true())
        {
            let nearer = Approach::of(ray, target_box)?;
            (origin, direction) = (lanes(simd, &nearer.origin), lanes(simd, &nearer.direction));
            (t_scale, padding, range) = (nearer.t_scale, nearer.padding, nearer.t_scale.range(ray.near, ray.far));
            range[0] = range[0].max(0.0);
        }
        // A finite inverse keeps NaN out of the slab test.
        let inverse = f32x4::splat(simd, -1.0) / direction.abs().max(1e-18).copysign(direction);
        let (step, backward) =
            (f32x4::splat(simd, padding).copysign(direction), direction.is_sign_negative().to_bitmask() as usize);
        Some(Self {
            simd,
            origin,
            direction,
            near_sides: [(backward & 1) * TO_MAXIMA, (backward >> 1 & 1) * TO_MAXIMA, (backward >> 2 & 1) * TO_MAXIMA],
            near_origin: (origin + step).to_array(),
            far_origin: (origin - step).to_array(),
            inverse: inverse.to_array(),
            t_scale,
            near: range[0],
            far: range[1],
        })
    }

    /// The boxes that are met before `far`, and where each is entered.
    #[inline(always)]
    pub fn boxes(&self, boxes: &Boxes, far: f32) -> (u32, f32x8<S>) {
        let crossing = |k: usize, side: usize, origin: &[f32; 4]| {
            let row = f32x8::from_slice(self.simd, &boxes.0.as_flattened()[k * WIDTH + side..][..WIDTH]);
            (f32x8::splat(self.simd, origin[k]) - row) * self.inverse[k]
        };
        let entry = |k: usize| crossing(k, self.near_sides[k], &self.near_origin);
        let exit = |k: usize| crossing(k, self.near_sides[k] ^ TO_MAXIMA, &self.far_origin);
        let (enter, leave) =
            (entry(0).max(self.near).max(entry(1).max(entry(2))), exit(0).min(far).min(exit(1).min(exit(2))));
        (enter.simd_le(leave).to_bitmask() as u32, enter)
    }

    #[inline(always)]
    pub fn shear(&self, ray: &Ray) -> Shear {
        let (from, along) = (self.origin.to_array(), self.direction.to_array());
        let [x, y, z, _] = self.direction.abs().to_array();
        let axes = Axis::ending_with(2 - place_of_greatest([z, y, x]));
        let (u, v, w) = (axes[0].index(), axes[1].index(), axes[2].index());
        let t_scale = RayScale { speed: self.t_scale.speed * f64::from(along[w].abs()), ..self.t_scale };
        let [near, far] = t_scale.range(ray.near, ray.far);
        Shear {
            axes,
            origin: [from[u], from[v], from[w]],
            // A product with the inverse would round twice, and a diagonal would then miss a grid's corners.
            slopes: [along[u] / along[w], along[v] / along[w]],
            sign: f64::from(1f32.copysign(-along[w])),
            pace: self.inverse[w].abs(),
            t_scale,
            near,
            far,
        }
    }
}

impl<S: Simd> Guide for SimdRay<S> {
    #[inline(always)]
    fn choose(&self, _: usize, boxes: &Boxes, far: f32) -> (u32, [f32; WIDTH]) {
        let (lanes, distances) = self.boxes(boxes, far);
        (lanes, distances.to_array())
    }
}
