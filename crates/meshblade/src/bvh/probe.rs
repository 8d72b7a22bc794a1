//! A ray made ready for f32 tests against eight boxes or eight triangles at a time.
//!
//! Triangles are decided as in Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013): vertices are
//! sheared so that the ray is the z axis, and neighbours then compute the same edge function. Boxes are padded for
//! that shear's rounding by moving the origin (compare Ize, "Robust BVH Ray Traversal", 2013).

use fearless_simd::{f32x8, prelude::*};

use super::{Boxes, Leaf, WIDTH};
use crate::geometry::vector::{largest, largest_axis, narrow, scale, sub};
use crate::geometry::{Bounds, Ray};

/// Box padding, as a fraction of the distances involved: about eight f32 rounding steps.
const PADDING: f64 = 1.0 / 2_097_152.0;

/// The probe's own `t` starts near the target, and advances one unit along the ray's largest axis.
pub struct Probe {
    /// The ray's largest axis comes last. The arrays below are in this order.
    axes: [usize; 3],
    near_rows: [usize; 3],
    far_rows: [usize; 3],
    origin: [f32; 3],
    near_origin: [f32; 3],
    far_origin: [f32; 3],
    inverse: [f32; 3],
    shear: [f32; 2],
    /// A power of two that keeps edge functions within the range of f32 at any scale.
    gain: f32,
    start: f64,
    unit: f64,
    pub near: f32,
    pub far: f32,
}

/// Where a probe meets a triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Contact {
    pub t: f32,
    /// Each corner's share, not yet scaled to sum to 1. A share is 0 only exactly on the opposite edge.
    pub weights: [f32; 3],
}

impl Probe {
    /// For a target within `bounds`. `None` when the ray's numbers are beyond any use.
    #[inline(always)]
    pub fn new(ray: &Ray, bounds: &Bounds) -> Option<Self> {
        let z = largest_axis(ray.direction);
        let axes = [[1, 2, 0], [2, 0, 1], [0, 1, 2]][z];
        let speed = ray.direction[z].abs();
        let unit = 1.0 / speed;
        let direction = scale(ray.direction, unit);
        // A distant origin would lose the target's detail in f32, so it moves up to the target first.
        let gap = (bounds.min[z] - ray.origin[z]) * direction[z];
        let other_gap = (bounds.max[z] - ray.origin[z]) * direction[z];
        let extent = largest(bounds.size());
        let spare = if gap < other_gap { gap } else { other_gap } - extent - largest(bounds.min) * PADDING;
        let start = if spare > 0.0 { spare * unit } else { 0.0 };
        let origin = ray.at(start);
        let reach = largest(sub(bounds.min, origin)) + extent + largest(origin);
        if reach.is_nan() || reach > 1e30 {
            return None;
        }
        let (padding, origin, direction) = ((reach * PADDING) as f32, narrow(origin), narrow(direction));
        let exponent = ((reach as f32).to_bits() >> 23).clamp(66, 188);
        let mut probe = Self {
            axes,
            near_rows: axes,
            far_rows: axes,
            origin: [0.0; 3],
            near_origin: [0.0; 3],
            far_origin: [0.0; 3],
            inverse: [0.0; 3],
            shear: [direction[axes[0]] * direction[z], direction[axes[1]] * direction[z]],
            gain: f32::from_bits((381 - 2 * exponent) << 23),
            start,
            unit,
            near: ((ray.near - start) * speed) as f32,
            far: ((ray.far - start) * speed) as f32,
        };
        for (k, axis) in axes.into_iter().enumerate() {
            let (from, along) = (origin[axis], direction[axis]);
            let backward = usize::from(along.is_sign_negative());
            probe.near_rows[k] += 3 * backward;
            probe.far_rows[k] += 3 - 3 * backward;
            probe.origin[k] = from;
            probe.near_origin[k] = from + padding.copysign(along);
            probe.far_origin[k] = from - padding.copysign(along);
            // A finite inverse keeps NaN out of the slab test.
            probe.inverse[k] = (1.0 / if along.abs() > 1e-18 { along.abs() } else { 1e-18 }).copysign(along);
        }
        Some(probe)
    }

    /// The ray's `t` for one of the probe's.
    #[inline(always)]
    pub fn ray_t(&self, t: f32) -> f64 {
        self.start + f64::from(t) * self.unit
    }

    /// A probe's `t` no earlier than the ray's `t`.
    pub fn own_t(&self, t: f64) -> f32 {
        (((t - self.start) / self.unit) as f32).next_up()
    }

    /// The boxes that are met before `far`, and where each is entered.
    #[inline(always)]
    pub fn boxes<S: Simd>(&self, simd: S, boxes: &Boxes, far: f32) -> (u32, [f32; WIDTH]) {
        let (mut enter, mut leave) = (f32x8::splat(simd, self.near), f32x8::splat(simd, far));
        for k in 0..3 {
            let near_side = f32x8::load_array_ref(simd, &boxes.0[self.near_rows[k]]);
            let far_side = f32x8::load_array_ref(simd, &boxes.0[self.far_rows[k]]);
            enter = enter.max((near_side - self.near_origin[k]) * self.inverse[k]);
            leave = leave.min((far_side - self.far_origin[k]) * self.inverse[k]);
        }
        (enter.simd_le(leave).to_bitmask() as u32, enter.to_array())
    }

    #[inline(always)]
    fn sheared<S: Simd>(&self, simd: S, corner: &[[f32; WIDTH]; 3]) -> [f32x8<S>; 2] {
        let x = f32x8::load_array_ref(simd, &corner[self.axes[0]]) - self.origin[0];
        let y = f32x8::load_array_ref(simd, &corner[self.axes[1]]) - self.origin[1];
        let z = f32x8::load_array_ref(simd, &corner[self.axes[2]]) - self.origin[2];
        [(x - z * self.shear[0]) * self.gain, y - z * self.shear[1]]
    }

    /// The triangles that the ray's line may meet. Rounding can turn an edge function to zero but cannot change its
    /// sign, so this includes every one that [`Self::contact`] accepts.
    #[inline(always)]
    pub fn candidates<S: Simd>(&self, simd: S, leaf: &Leaf) -> u32 {
        let (a, b, c) =
            (self.sheared(simd, &leaf.0[0]), self.sheared(simd, &leaf.0[1]), self.sheared(simd, &leaf.0[2]));
        let (u, v, w) = (c[0] * b[1] - c[1] * b[0], a[0] * c[1] - a[1] * c[0], b[0] * a[1] - b[1] * a[0]);
        let zero = f32x8::splat(simd, 0.0);
        (u.min(v).min(w).simd_ge(zero) | u.max(v).max(w).simd_le(zero)).to_bitmask() as u32
    }

    /// Decides one triangle, edges included. Products of f32 are exact in f64, so the signs are too.
    #[inline(always)]
    pub fn contact(&self, corner: impl Fn(usize, usize) -> f32) -> Option<Contact> {
        let sheared = |c: usize| {
            let along = |k: usize| corner(c, self.axes[k]) - self.origin[k];
            let z = along(2);
            let (x, y) = ((along(0) - z * self.shear[0]) * self.gain, along(1) - z * self.shear[1]);
            [f64::from(x), f64::from(y), f64::from(z)]
        };
        let (a, b, c) = (sheared(0), sheared(1), sheared(2));
        let (u, v, w) = (c[0] * b[1] - c[1] * b[0], a[0] * c[1] - a[1] * c[0], b[0] * a[1] - b[1] * a[0]);
        let inside = ((u >= 0.0) & (v >= 0.0) & (w >= 0.0)) | ((u <= 0.0) & (v <= 0.0) & (w <= 0.0));
        // A triangle seen edge-on gives NaN, which fails the range test.
        let share = 1.0 / (u + v + w);
        let t = ((u * a[2] + v * b[2] + w * c[2]) * share) as f32 * self.inverse[2];
        let weights = [(u * share) as f32, (v * share) as f32, (w * share) as f32];
        (inside & (t >= self.near) & (t <= self.far)).then_some(Contact { t, weights })
    }
}
