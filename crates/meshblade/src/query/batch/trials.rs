//! Decides a stream's candidates, sixteen at a time.
//!
//! In: pairs of a ray and a triangle, which have nothing to do with each other. Out: the hits that are their rays' best.

use fearless_simd::{f32x16, prelude::*};

use super::Goal;
use super::wave::{Bundles, locate};
use crate::bvh::{BUNDLE_SIZE, Bundle, Lanes, Leaf, TriangleHits, load, load_three, shear_corner};
use crate::collections::bits;
use crate::mesh::Mesh;
use crate::query::Place;

/// Axes are in the order of each ray's own.
#[derive(Default)]
#[repr(C, align(64))]
pub(super) struct Trials {
    corners: [[Lanes<f32>; 3]; 3],
    origin: [Lanes<f32>; 3],
    slopes: [Lanes<f32>; 2],
    signs: Lanes<f32>,
    /// Each ray's number in the wave, and its triangle.
    pairs: Lanes<(u32, Place)>,
}

impl Trials {
    #[inline(always)]
    pub fn set(
        &mut self,
        at: usize,
        pair: (u32, Place),
        (rays, lane): (&Bundle, usize),
        (leaf, in_leaf): (&Leaf, usize),
    ) {
        let (at, heading) = (at % BUNDLE_SIZE, rays.heading(lane));
        for k in 0..3 {
            for corner in 0..3 {
                self.corners[corner][k][at] = heading.axes[k].row(&leaf.0[corner])[in_leaf];
            }
            self.origin[k][at] = rays.shear_origin[k][lane];
        }
        (self.slopes[0][at], self.slopes[1][at]) = (rays.slopes[0][lane], rays.slopes[1][lane]);
        (self.signs[at], self.pairs[at]) = (heading.sign, pair);
    }

    /// The first `count` of them.
    #[inline(always)]
    pub fn decide<S: Simd>(&self, simd: S, count: usize, (mesh, goal): (&Mesh, Goal), bundles: &mut Bundles) {
        let (origin, slopes) =
            (load_three(simd, &self.origin), [load(simd, &self.slopes[0]), load(simd, &self.slopes[1])]);
        let mut sheared = [origin; 3];
        for corner in 0..3 {
            sheared[corner] = shear_corner(load_three(simd, &self.corners[corner]), &origin, &slopes);
        }
        let hits = TriangleHits::decide(&sheared, load(simd, &self.signs));
        let (depths, weights) = (hits.depths.to_array(), hits.weights.map(f32x16::to_array));
        for at in bits(u64::from(hits.inside) & ((1 << count) - 1)).map(|at| at % BUNDLE_SIZE) {
            let ((ray, place), depth) = (self.pairs[at], depths[at]);
            let (bundle, lane) = locate(ray);
            let traced = &mut bundles[bundle];
            let is_tie = depth == traced.rays.far[lane] && traced.hit >> lane & 1 == 1;
            let is_in_range = traced.rays.near[lane] <= depth && depth <= traced.rays.far[lane];
            if is_in_range && (!is_tie || traced.loses_tie(mesh, lane, place)) {
                (traced.depths[lane], traced.rays.far[lane]) = (depth, if goal == Goal::Any { -1.0 } else { depth });
                traced.set_hit(lane, place, [weights[0][at], weights[1][at], weights[2][at]]);
            }
        }
    }
}
