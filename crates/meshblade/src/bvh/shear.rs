//! The watertight test of a ray against triangles, which has the last word on every hit.
//!
//! As in Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013), vertices are sheared so that the ray is
//! the z axis, and neighbours then compute the same edge function. An f32 step finds candidates, and f64 decides them.
//! One ray tests eight triangles at a time, and a packet tests one triangle with all its rays, to the same bits.

use fearless_simd::{f32x8, f32x16, f64x8, prelude::*};

use super::{Axis, Leaf, RayScale, WIDTH};
use crate::math::vector::{scale, to_f32, to_f64};

/// What a ray needs only once it reaches triangles.
pub struct Shear {
    /// The ray's largest axis comes last. `origin` and `slopes` are in this order.
    pub(super) axes: [Axis; 3],
    pub(super) origin: [f32; 3],
    pub(super) slopes: [f32; 2],
    /// Which way the opposite direction runs along the last axis, and the SIMD ray's `t` for one unit of it.
    pub(super) sign: f64,
    pub(super) pace: f32,
    /// Hits are measured along the last axis, so that a round distance stays round at any speed.
    pub t_scale: RayScale,
    pub(super) near: f32,
    pub(super) far: f32,
}

/// Eight triangles, as seen along the ray from beyond them: by corner, axis and lane.
pub struct Sheared([[[f32; WIDTH]; 3]; 3]);

/// Where a ray meets a triangle.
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

    /// Whether the triangle's front is towards the lower end of the ray's largest axis.
    #[inline(always)]
    pub fn faces_down(&self) -> bool {
        self.areas[0] + self.areas[1] + self.areas[2] > 0.0
    }
}

/// One corner, sheared. Its axes are in the shear's order.
#[inline(always)]
pub fn shear_corner<S: Simd, V: SimdFloat<S>>(corner: [V; 3], origin: &[V; 3], slopes: &[V; 2]) -> [V; 3] {
    let z = origin[2] - corner[2];
    [origin[0] - corner[0] - z * slopes[0], origin[1] - corner[1] - z * slopes[1], z]
}

#[inline(always)]
pub(super) fn shear_leaf<S: Simd>(
    simd: S,
    leaf: &Leaf,
    axes: &[Axis; 3],
    origin: &[f32x8<S>; 3],
    slopes: &[f32x8<S>; 2],
) -> [[f32x8<S>; 3]; 3] {
    let mut sheared = [*origin; 3];
    for corner in 0..3 {
        let row = |k: usize| f32x8::from_slice(simd, axes[k].row(&leaf.0[corner]));
        sheared[corner] = shear_corner([row(0), row(1), row(2)], origin, slopes);
    }
    sheared
}

/// The lanes in which the ray's line may meet the triangle. Rounding and overflow can make two products equal but cannot
/// swap them, so this includes every lane that is accepted in f64.
#[inline(always)]
pub fn may_meet<S: Simd, V: SimdFloat<S>>([a, b, c]: &[[V; 3]; 3]) -> u32 {
    let (u, v, w) = ([c[0] * b[1], c[1] * b[0]], [a[0] * c[1], a[1] * c[0]], [b[0] * a[1], b[1] * a[0]]);
    let on_the_left = u[0].simd_ge(u[1]) & v[0].simd_ge(v[1]) & w[0].simd_ge(w[1]);
    let on_the_right = u[0].simd_le(u[1]) & v[0].simd_le(v[1]) & w[0].simd_le(w[1]);
    (on_the_left | on_the_right).to_bitmask() as u32
}

impl Shear {
    /// Refuses what lies beyond a hit. Returns a SIMD ray's `t` a little beyond it, so that its ties are found
    /// whatever the order.
    #[inline(always)]
    pub fn narrow(&mut self, hit: &TriangleHit) -> f32 {
        self.far = hit.depth;
        hit.depth * (self.pace * 1.000_001)
    }

    /// The triangles that the ray's line may meet.
    #[inline(always)]
    pub fn candidates<S: Simd>(&self, simd: S, leaf: &Leaf) -> (u32, Sheared) {
        let splat = |x: f32| f32x8::splat(simd, x);
        let origin = [splat(self.origin[0]), splat(self.origin[1]), splat(self.origin[2])];
        let corners @ [a, b, c] =
            shear_leaf(simd, leaf, &self.axes, &origin, &[splat(self.slopes[0]), splat(self.slopes[1])]);
        let rows = |[x, y, z]: [f32x8<S>; 3]| [x.to_array(), y.to_array(), z.to_array()];
        (may_meet(&corners), Sheared([rows(a), rows(b), rows(c)]))
    }

    /// Decides one triangle, edges included. Products of f32 are exact in f64, so the signs are too.
    #[inline(always)]
    pub fn hit(&self, Sheared(corners): &Sheared, lane: usize) -> Option<TriangleHit> {
        let corner = |c: usize| to_f64([corners[c][0][lane], corners[c][1][lane], corners[c][2][lane]]);
        let (a, b, c) = (corner(0), corner(1), corner(2));
        let (u, v, w) = (c[0] * b[1] - c[1] * b[0], a[0] * c[1] - a[1] * c[0], b[0] * a[1] - b[1] * a[0]);
        // A triangle seen edge-on gives NaN, which fails the range test.
        let depth = ((u * a[2] + v * b[2] + w * c[2]) / ((u + v + w) * self.sign)) as f32;
        let (lower, higher) = (|a: f64, b: f64| if a < b { a } else { b }, |a: f64, b: f64| if a > b { a } else { b });
        let inside = lower(lower(u, v), w) >= 0.0 || higher(higher(u, v), w) <= 0.0;
        (inside && depth >= self.near && depth <= self.far).then_some(TriangleHit { depth, areas: [u, v, w] })
    }
}

/// What [`Shear::hit`] works out, for sixteen rays that each have a triangle of their own.
pub struct TriangleHits<S: Simd> {
    /// The lanes whose ray's line meets its triangle, unless the depth is NaN.
    pub inside: u32,
    pub depths: f32x16<S>,
    pub weights: [f32x16<S>; 3],
}

/// Eight lanes of those.
struct HalfOfHits<S: Simd> {
    inside: u32,
    depths: f64x8<S>,
    weights: [f64x8<S>; 3],
}

#[inline(always)]
fn decide_half<S: Simd>([a, b, c]: [[f64x8<S>; 3]; 3]) -> HalfOfHits<S> {
    let (u, v, w) = (c[0] * b[1] - c[1] * b[0], a[0] * c[1] - a[1] * c[0], b[0] * a[1] - b[1] * a[0]);
    let inside = u.min(v).min(w).simd_ge(0.0) | u.max(v).max(w).simd_le(0.0);
    let (depths, share) = ((u * a[2] + v * b[2] + w * c[2]) / (u + v + w), 1.0 / (u + v + w));
    HalfOfHits { inside: inside.to_bitmask() as u32, depths, weights: [u * share, v * share, w * share] }
}

#[inline(always)]
fn widen<S: Simd>([x, y, z]: [f32x16<S>; 3]) -> [[f64x8<S>; 3]; 2] {
    let (x, y, z) = (x.widen(), y.widen(), z.widen());
    [[x.0, y.0, z.0], [x.1, y.1, z.1]]
}

impl<S: Simd> TriangleHits<S> {
    #[inline(always)]
    pub fn decide(sheared: &[[f32x16<S>; 3]; 3], signs: f32x16<S>) -> Self {
        let (a, b, c) = (widen(sheared[0]), widen(sheared[1]), widen(sheared[2]));
        let (low, high) = (decide_half([a[0], b[0], c[0]]), decide_half([a[1], b[1], c[1]]));
        let ([u, v, w], [later_u, later_v, later_w]) = (low.weights, high.weights);
        Self {
            inside: low.inside | high.inside << 8,
            depths: low.depths.narrow(high.depths) * signs,
            weights: [u.narrow(later_u), v.narrow(later_v), w.narrow(later_w)],
        }
    }
}
