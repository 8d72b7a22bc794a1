//! A ray made ready for f32 tests against eight boxes or eight triangles at a time.
//!
//! Triangles are decided as in Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013): vertices are
//! sheared so that the ray is the z axis, and neighbours then compute the same edge function. Boxes are padded for
//! that shear's rounding by moving the origin (compare Ize, "Robust BVH Ray Traversal", 2013).

use std::ops::Range;

use fearless_simd::{f32x4, f32x8, prelude::*};

use super::{Boxes, Guide, Leaf, WIDTH};
use crate::math::vector::{Vec3, is_finite, largest, largest_axis, place_of_greatest, scale, to_f32, to_f64};
use crate::math::{Bounds, Ray};

/// Box padding, as a fraction of the largest coordinates involved: about sixteen f32 rounding steps.
const PADDING: f32 = 1.0 / 1_048_576.0;
/// An origin that is more than this many of the target's widths away would lose its detail in f32.
const DISTANT: f64 = 3.0;
/// A direction is used as it is when its largest number is in this range.
const MODEST: Range<f32> = 1e-6..1e6;
/// From a row of minima to that axis's row of maxima.
const TO_MAXIMA: usize = 3 * WIDTH;

/// What a SIMD ray must know of its target's box.
#[derive(Clone, Copy, Default)]
pub struct TargetBox {
    center: [f32; 4],
    /// How far from the centre an origin may be as it is.
    range: f32,
    /// Enough for any origin in range.
    padding: f32,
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
    start: f64,
    /// The measure for one unit of the ray's `t`.
    speed: f64,
}

impl RayScale {
    pub const SAME: Self = Self { start: 0.0, speed: 1.0 };

    #[inline(always)]
    pub fn ray_t(&self, measure: f32) -> f64 {
        self.start + f64::from(measure) / self.speed
    }

    #[inline(always)]
    pub fn measure(&self, t: f64) -> f32 {
        ((t - self.start) * self.speed) as f32
    }
}

/// Its own `t` counts in multiples of its direction, and is never negative.
pub struct SimdRay<S: Simd> {
    simd: S,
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

/// What a SIMD ray needs only once it reaches triangles.
pub struct Shear {
    /// The ray's largest axis comes last. `origin` and `slopes` are in this order.
    axes: [usize; 3],
    origin: [f32; 3],
    slopes: [f32; 2],
    /// Which way the opposite direction runs along the last axis, and the SIMD ray's `t` for one unit of it.
    sign: f64,
    pace: f32,
    /// Hits are measured along the last axis, so that a round distance stays round at any speed.
    pub t_scale: RayScale,
    near: f32,
    far: f32,
}

impl Shear {
    /// Refuses what lies beyond a hit. Returns a SIMD ray's `t` a little beyond it, so that its ties are found
    /// whatever the order.
    #[inline(always)]
    pub fn narrow(&mut self, hit: &TriangleHit) -> f32 {
        self.far = hit.depth;
        hit.depth * (self.pace * 1.000_001)
    }
}

/// Eight triangles, as seen along the ray from beyond them: by corner, axis and lane.
pub struct Sheared([[[f32; WIDTH]; 3]; 3]);

/// Where a SIMD ray meets a triangle.
#[derive(Clone, Copy)]
pub struct TriangleHit {
    /// By the shear's scale.
    pub depth: f32,
    /// Twice the area between the ray and each corner's opposite edge.
    areas: [f64; 3],
}

impl TriangleHit {
    pub const BEYOND_ALL: Self = Self { depth: f32::INFINITY, areas: [0.0; 3] };

    /// Each corner's share. A share is 0 only exactly on the opposite edge.
    #[inline(always)]
    pub fn weights(&self) -> [f32; 3] {
        to_f32(scale(self.areas, 1.0 / (self.areas[0] + self.areas[1] + self.areas[2])))
    }
}

/// The same line from about one width short of its target, with a direction that suits f32: the `t` that it starts
/// at, its origin, its direction, and what that was divided by.
#[inline(always)]
fn approach(ray: &Ray, target_box: &TargetBox) -> (f64, Vec3, Vec3, f64) {
    let (z, speed) = (largest_axis(ray.direction), largest(ray.direction));
    let gap = (f64::from(target_box.center[z]) - ray.origin[z]) * ray.direction[z].signum();
    let spare = gap - f64::from(target_box.range / 2.0 + target_box.padding);
    let start = if spare > 0.0 { spare / speed } else { 0.0 };
    (start, ray.at(start), scale(ray.direction, 1.0 / speed), speed)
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
            let nearer = approach(ray, target_box);
            if !(is_finite(nearer.1) && is_finite(nearer.2) && largest(nearer.1) < 1e30) {
                return None;
            }
            (t_scale, origin, direction) =
                (RayScale { start: nearer.0, speed: nearer.3 }, lanes(simd, &nearer.1), lanes(simd, &nearer.2));
            padding += largest(nearer.1) as f32 * PADDING;
            range = [t_scale.measure(ray.near).max(0.0), t_scale.measure(ray.far)];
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
        let axes @ [u, v, w] = match place_of_greatest([z, y, x]) {
            0 => [0, 1, 2],
            1 => [2, 0, 1],
            _ => [1, 2, 0],
        };
        let t_scale = RayScale { speed: self.t_scale.speed * f64::from(along[w].abs()), ..self.t_scale };
        Shear {
            axes,
            origin: [from[u], from[v], from[w]],
            // A product with the inverse would round twice, and a diagonal would then miss a grid's corners.
            slopes: [along[u] / along[w], along[v] / along[w]],
            sign: f64::from(1f32.copysign(-along[w])),
            pace: self.inverse[w].abs(),
            t_scale,
            near: t_scale.measure(ray.near),
            far: t_scale.measure(ray.far),
        }
    }

    #[inline(always)]
    fn corner(&self, shear: &Shear, rows: &[[f32; WIDTH]; 3]) -> [f32x8<S>; 3] {
        let along = |k: usize| {
            f32x8::splat(self.simd, shear.origin[k]) - f32x8::load_array_ref(self.simd, &rows[shear.axes[k]])
        };
        let z = along(2);
        [along(0) - z * shear.slopes[0], along(1) - z * shear.slopes[1], z]
    }

    /// The triangles that the ray's line may meet. Rounding and overflow can make two products equal but cannot swap
    /// them, so this includes every one that [`Self::hit`] accepts.
    #[inline(always)]
    pub fn candidates(&self, shear: &Shear, leaf: &Leaf) -> (u32, Sheared) {
        let (a, b, c) =
            (self.corner(shear, &leaf.0[0]), self.corner(shear, &leaf.0[1]), self.corner(shear, &leaf.0[2]));
        let (u, v, w) = ([c[0] * b[1], c[1] * b[0]], [a[0] * c[1], a[1] * c[0]], [b[0] * a[1], b[1] * a[0]]);
        let on_the_left = u[0].simd_ge(u[1]) & v[0].simd_ge(v[1]) & w[0].simd_ge(w[1]);
        let on_the_right = u[0].simd_le(u[1]) & v[0].simd_le(v[1]) & w[0].simd_le(w[1]);
        let rows = |[x, y, z]: [f32x8<S>; 3]| [x.to_array(), y.to_array(), z.to_array()];
        ((on_the_left | on_the_right).to_bitmask() as u32, Sheared([rows(a), rows(b), rows(c)]))
    }

    /// Decides one triangle, edges included. Products of f32 are exact in f64, so the signs are too.
    #[inline(always)]
    pub fn hit(&self, shear: &Shear, Sheared(corners): &Sheared, lane: usize) -> Option<TriangleHit> {
        let corner = |c: usize| to_f64([corners[c][0][lane], corners[c][1][lane], corners[c][2][lane]]);
        let (a, b, c) = (corner(0), corner(1), corner(2));
        let (u, v, w) = (c[0] * b[1] - c[1] * b[0], a[0] * c[1] - a[1] * c[0], b[0] * a[1] - b[1] * a[0]);
        // A triangle seen edge-on gives NaN, which fails the range test.
        let depth = ((u * a[2] + v * b[2] + w * c[2]) / ((u + v + w) * shear.sign)) as f32;
        let (lower, higher) = (|a: f64, b: f64| if a < b { a } else { b }, |a: f64, b: f64| if a > b { a } else { b });
        let inside = lower(lower(u, v), w) >= 0.0 || higher(higher(u, v), w) <= 0.0;
        (inside && depth >= shear.near && depth <= shear.far).then_some(TriangleHit { depth, areas: [u, v, w] })
    }
}

impl<S: Simd> Guide for SimdRay<S> {
    #[inline(always)]
    fn choose(&self, boxes: &Boxes, far: f32) -> (u32, [f32; WIDTH]) {
        let (lanes, distances) = self.boxes(boxes, far);
        (lanes, distances.to_array())
    }
}
