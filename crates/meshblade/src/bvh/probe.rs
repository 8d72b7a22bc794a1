//! A ray made ready for f32 tests against eight boxes or eight triangles at a time.
//!
//! Triangles are decided as in Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013): vertices are
//! sheared so that the ray is the z axis, and neighbours then compute the same edge function. Boxes are padded for
//! that shear's rounding by moving the origin (compare Ize, "Robust BVH Ray Traversal", 2013).

use fearless_simd::{f32x4, f32x8, prelude::*};

use super::{Boxes, Leaf, WIDTH};
use crate::geometry::vector::{V3, is_finite, largest, largest_axis, narrow, scale};
use crate::geometry::{Bounds, Ray};

/// Box padding, as a fraction of the largest coordinates involved: about sixteen f32 rounding steps.
const PADDING: f32 = 1.0 / 1_048_576.0;
/// An origin that is more than this many of the target's widths away would lose its detail in f32.
const DISTANT: f64 = 3.0;
/// From a row of minima to that axis's row of maxima.
const TO_MAXIMA: usize = 3 * WIDTH;

/// What a probe must know of its target's box.
#[derive(Clone, Copy, Default)]
pub struct Aim {
    center: [f32; 4],
    /// How far from the centre an origin may be as it is.
    range: f32,
    magnitude: f32,
}

impl Aim {
    #[inline(always)]
    pub fn at(bounds: &Bounds) -> Self {
        let ([x, y, z], magnitude) = (narrow(bounds.center()), largest(bounds.min).max(largest(bounds.max)) as f32);
        Self { center: [x, y, z, z], range: (DISTANT * largest(bounds.size())) as f32, magnitude }
    }
}

/// The probe's own `t` starts near the target, and advances one unit along the ray's largest axis.
pub struct Probe {
    /// For each axis, 0 or `TO_MAXIMA`: the side that the ray comes in by.
    near_sides: [usize; 3],
    near_origin: [f32; 4],
    far_origin: [f32; 4],
    inverse: [f32; 4],
    /// The ray's largest axis comes last. `origin` and `shear` are in this order.
    axes: [usize; 3],
    origin: [f32; 3],
    shear: [f32; 2],
    /// Which way the ray runs along that axis.
    sign: f32,
    /// A power of two that keeps edge functions within the range of f32 at any scale.
    gain: f32,
    start: f64,
    /// The probe's `t` for one unit of the ray's.
    speed: f64,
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

/// The same line from about one width short of its target, with a direction that suits f32: the `t` that it starts
/// at, its origin, its direction, and what that was divided by.
#[inline(always)]
fn approach(ray: &Ray, aim: &Aim) -> (f64, V3, V3, f64) {
    let (z, speed) = (largest_axis(ray.direction), largest(ray.direction));
    let gap = (f64::from(aim.center[z]) - ray.origin[z]) * ray.direction[z].signum();
    let spare = gap - f64::from(aim.range / 2.0 + aim.magnitude * PADDING);
    let start = if spare > 0.0 { spare / speed } else { 0.0 };
    (start, ray.at(start), scale(ray.direction, 1.0 / speed), speed)
}

/// The numbers are loaded one by one. The caller has just stored them, and a wider load that spans two of its stores
/// would wait until the last ray is quite done.
#[inline(always)]
#[allow(unsafe_code)]
fn lanes<S: Simd>(simd: S, vector: &V3) -> f32x4<S> {
    // SAFETY: the pointer comes from a reference.
    let load = |k: usize| unsafe { std::ptr::read_volatile(&vector[k]) } as f32;
    let (x, y, z) = (load(0), load(1), load(2));
    f32x4::simd_from(simd, [x, y, z, z])
}

#[inline(always)]
fn greatest<S: Simd>(vector: f32x4<S>) -> f32 {
    let ([x, y, z, _], larger) = (vector.abs().to_array(), |a: f32, b: f32| if a > b { a } else { b });
    larger(larger(x, y), z)
}

impl Probe {
    /// `None` when the ray's numbers are beyond any use.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, ray: &Ray, aim: &Aim) -> Option<Self> {
        let (mut origin, mut direction) = (lanes(simd, &ray.origin), lanes(simd, &ray.direction));
        let (mut start, mut divisor, mut longest) = (0.0, 1.0, greatest(direction));
        let apart = (origin - f32x4::load_array_ref(simd, &aim.center)).abs();
        if !(apart.simd_le(f32x4::splat(simd, aim.range)).all_true() && (1e-15..1e15).contains(&longest)) {
            let nearer = approach(ray, aim);
            if !(is_finite(nearer.1) && is_finite(nearer.2) && largest(nearer.1) < 1e30) {
                return None;
            }
            (start, origin, direction, divisor) = (nearer.0, lanes(simd, &nearer.1), lanes(simd, &nearer.2), nearer.3);
            longest = greatest(direction);
        }
        let (reach, splat) = (greatest(origin) + aim.magnitude, |value: f32| f32x4::splat(simd, value));
        // A finite inverse keeps NaN out of the slab test.
        let inverse = (splat(longest) / direction).min(splat(1e18)).max(splat(-1e18));
        let (step, backward) =
            (splat(reach * PADDING).copysign(direction), inverse.simd_lt(splat(0.0)).to_bitmask() as usize);
        let z = (direction.abs().simd_eq(splat(longest)).to_bitmask() | 4).trailing_zeros() as usize;
        // Two bits for each z give the next axis, and the one after.
        let (axes, from, along) =
            ([(9 >> (2 * z) & 3).min(2), (18 >> (2 * z) & 3).min(2), z], origin.to_array(), direction.to_array());
        let (exponent, speed) = ((reach.to_bits() >> 23).clamp(66, 188), f64::from(longest) * divisor);
        Some(Self {
            near_sides: [(backward & 1) * TO_MAXIMA, (backward >> 1 & 1) * TO_MAXIMA, (backward >> 2 & 1) * TO_MAXIMA],
            near_origin: (origin + step).to_array(),
            far_origin: (origin - step).to_array(),
            inverse: inverse.to_array(),
            axes,
            origin: [from[axes[0]], from[axes[1]], from[z]],
            shear: [along[axes[0]] / along[z], along[axes[1]] / along[z]],
            sign: 1f32.copysign(along[z]),
            gain: f32::from_bits((381 - 2 * exponent) << 23),
            start,
            speed,
            near: ((ray.near - start) * speed) as f32,
            far: ((ray.far - start) * speed) as f32,
        })
    }

    /// The ray's `t` for one of the probe's.
    #[inline(always)]
    pub fn ray_t(&self, t: f32) -> f64 {
        self.start + f64::from(t) / self.speed
    }

    /// A probe's `t` no earlier than the ray's `t`.
    pub fn own_t(&self, t: f64) -> f32 {
        (((t - self.start) * self.speed) as f32).next_up()
    }

    /// The boxes that are met before `far`, and where each is entered.
    #[inline(always)]
    pub fn boxes<S: Simd>(&self, simd: S, boxes: &Boxes, far: f32) -> (u32, [f32; WIDTH]) {
        let (mut enter, mut leave) = (f32x8::splat(simd, self.near), f32x8::splat(simd, far));
        let row = |at: usize| f32x8::from_slice(simd, &boxes.0.as_flattened()[at..at + WIDTH]);
        for k in 0..3 {
            let (near_side, far_side) =
                (row(k * WIDTH + self.near_sides[k]), row(k * WIDTH + (self.near_sides[k] ^ TO_MAXIMA)));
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
