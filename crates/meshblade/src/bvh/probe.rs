//! A ray made ready for f32 tests against eight boxes or eight triangles at a time.
//!
//! Triangles are decided as in Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013): vertices are
//! sheared so that the ray is the z axis, and neighbours then compute the same edge function. Boxes are padded for
//! that shear's rounding by moving the origin (compare Ize, "Robust BVH Ray Traversal", 2013).

use fearless_simd::{f32x8, prelude::*};

use super::{Boxes, Leaf, WIDTH};
use crate::geometry::vector::{largest, largest_axis, narrow, sub};
use crate::geometry::{Bounds, Ray};

/// Box padding, as a fraction of the distances involved: about eight f32 rounding steps.
const PADDING: f64 = 1.0 / 2_097_152.0;

/// An origin that is more than this many of the target's widths away would lose its detail in f32.
const DISTANT: f64 = 3.0;

/// The probe's own `t` starts near the target, and advances one unit along the ray's largest axis.
pub struct Probe {
    near_rows: [usize; 3],
    far_rows: [usize; 3],
    near_origin: [f32; 3],
    far_origin: [f32; 3],
    inverse: [f32; 3],
    /// The ray's largest axis comes last. `origin` and `shear` are in this order.
    axes: [usize; 3],
    origin: [f32; 3],
    shear: [f32; 2],
    /// Which way the ray runs along that axis.
    sign: f32,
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

/// The `t` at which a ray is one width short of its target, or 0.
#[inline(always)]
fn approach(ray: &Ray, bounds: &Bounds) -> f64 {
    let z = largest_axis(ray.direction);
    let side = if ray.direction[z] > 0.0 { bounds.min[z] - ray.origin[z] } else { ray.origin[z] - bounds.max[z] };
    let spare = side - largest(bounds.size()) - largest(bounds.min) * PADDING;
    if spare > 0.0 { spare / ray.direction[z].abs() } else { 0.0 }
}

impl Probe {
    /// For a target within `bounds`. `None` when the ray's numbers are beyond any use.
    #[inline(always)]
    pub fn new(ray: &Ray, bounds: &Bounds) -> Option<Self> {
        let (speed, extent) = (largest(ray.direction), largest(bounds.size()));
        let (mut start, mut origin, mut distance) = (0.0, ray.origin, largest(sub(bounds.min, ray.origin)));
        if distance > DISTANT * extent {
            start = approach(ray, bounds);
            origin = ray.at(start);
            distance = largest(sub(bounds.min, origin));
        }
        let reach = distance + extent + largest(origin);
        if reach.is_nan() || reach > 1e30 {
            return None;
        }
        let (padding, origin, z) = ((reach * PADDING) as f32, narrow(origin), largest_axis(ray.direction));
        let axes = [(z + 1) % 3, (z + 2) % 3, z];
        let per_depth = 1.0 / ray.direction[z];
        let exponent = ((reach as f32).to_bits() >> 23).clamp(66, 188);
        let backward = |k: usize| usize::from(ray.direction[k].is_sign_negative());
        // A finite inverse keeps NaN out of the slab test.
        let inverse = |k: usize| ((speed / ray.direction[k]) as f32).clamp(-1e18, 1e18);
        let step = |k: usize| padding.copysign(ray.direction[k] as f32);
        Some(Self {
            near_rows: [3 * backward(0), 1 + 3 * backward(1), 2 + 3 * backward(2)],
            far_rows: [3 - 3 * backward(0), 4 - 3 * backward(1), 5 - 3 * backward(2)],
            near_origin: [origin[0] + step(0), origin[1] + step(1), origin[2] + step(2)],
            far_origin: [origin[0] - step(0), origin[1] - step(1), origin[2] - step(2)],
            inverse: [inverse(0), inverse(1), inverse(2)],
            axes,
            origin: [origin[axes[0]], origin[axes[1]], origin[z]],
            shear: [(ray.direction[axes[0]] * per_depth) as f32, (ray.direction[axes[1]] * per_depth) as f32],
            sign: 1f32.copysign(per_depth as f32),
            gain: f32::from_bits((381 - 2 * exponent) << 23),
            start,
            unit: per_depth.abs(),
            near: ((ray.near - start) * speed) as f32,
            far: ((ray.far - start) * speed) as f32,
        })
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
        let t = ((u * a[2] + v * b[2] + w * c[2]) * share) as f32 * self.sign;
        let weights = [(u * share) as f32, (v * share) as f32, (w * share) as f32];
        (inside & (t >= self.near) & (t <= self.far)).then_some(Contact { t, weights })
    }
}
