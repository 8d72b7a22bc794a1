//! A bound round the rays of a bundle that have one heading, so that one test culls boxes or triangles for them all
//! (Boulos, Wald and Shirley, "Geometric and Arithmetic Culling Methods for Entire Ray Packets", 2006).

use fearless_simd::{f32x8, f32x16, mask32x16, prelude::*};

use super::bundle::load;
use super::{Boxes, Bundle, Guide, Heading, Leaf, WIDTH};

pub struct Beam<S: Simd> {
    simd: S,
    pub heading: &'static Heading,
    /// For each axis, the origin and the inverse that give the earliest entry, and those that give the latest exit.
    origins: [[f32; 2]; 3],
    inverses: [[f32; 2]; 3],
    near: f32,
    /// The middle of the origins, in the order of the heading's axes.
    center: [f32; 3],
    across: [Spread; 2],
}

/// Where the rays are along one of the lesser axes, once they have gone some way along the largest.
#[derive(Clone, Copy)]
struct Spread {
    slope: f32,
    /// No ray is farther from the middle one than `half_width + growth · way`.
    half_width: f32,
    growth: f32,
}

#[inline(always)]
fn extremes<S: Simd>(values: f32x16<S>, lanes: mask32x16<S>) -> [f32; 2] {
    let beyond = f32x16::splat(values.simd, f32::INFINITY);
    [lanes.select(values, beyond).reduce_min(), lanes.select(values, -beyond).reduce_max()]
}

impl<S: Simd> Beam<S> {
    #[inline(always)]
    pub fn around(simd: S, bundle: &Bundle, heading: &'static Heading, lanes: u32) -> Self {
        let lanes = mask32x16::from_bitmask(simd, lanes.into());
        let padding = 2.0 * extremes(load(simd, &bundle.padding), lanes)[1];
        let (mut origins, mut inverses) = ([[0.0; 2]; 3], [[0.0; 2]; 3]);
        for k in 0..3 {
            let [low, high] = extremes(load(simd, &bundle.origin[k]), lanes);
            let [least, most] = extremes(load(simd, &bundle.inverse[k]), lanes);
            (origins[k], inverses[k]) = if heading.runs_down(k) {
                ([low - padding, high + padding], [most, least])
            } else {
                ([high + padding, low - padding], [least, most])
            };
        }
        let [u, v, w] = [heading.axes[0].index(), heading.axes[1].index(), heading.axes[2].index()];
        let middle = |k: usize| (origins[k][0] + origins[k][1]) / 2.0;
        let half_width = |k: usize| (origins[k][0] - origins[k][1]).abs() / 2.0;
        let spread = |k: usize| {
            let [a, b] = [inverses[w][0] / inverses[k][0], inverses[w][0] / inverses[k][1]];
            // No slope is over 1, so origins that differ along the largest axis move a ray by no more than that.
            Spread { slope: (a + b) / 2.0, half_width: half_width(k) + half_width(w), growth: (a - b).abs() / 2.0 }
        };
        let near = extremes(load(simd, &bundle.near), lanes)[0].max(0.0);
        let (center, across) = ([middle(u), middle(v), middle(w)], [spread(u), spread(v)]);
        Self { simd, heading, origins, inverses, near, center, across }
    }

    /// Its widths along the lesser axes, where it passes a point.
    #[inline(always)]
    pub fn widths_at(&self, point: [f32; 3]) -> [f32; 2] {
        let way = (point[self.heading.axes[2].index()] - self.center[2]).abs();
        let width = |spread: Spread| 2.0 * (spread.half_width + spread.growth * way);
        [width(self.across[0]), width(self.across[1])]
    }

    /// The triangles that are not wholly beyond one of its four sides.
    #[inline(always)]
    pub fn triangles_near(&self, leaf: &Leaf) -> u32 {
        let ([u, v, w], mut beyond) = (self.heading.axes, [[u32::MAX; 2]; 2]);
        for rows in &leaf.0 {
            let way = f32x8::from_slice(self.simd, w.row(rows)) - self.center[2];
            for (k, axis) in [u, v].into_iter().enumerate() {
                let Spread { slope, half_width, growth } = self.across[k];
                let offset = f32x8::from_slice(self.simd, axis.row(rows)) - way.mul_add(slope, self.center[k]);
                let reach = way.abs().mul_add(growth, half_width);
                beyond[k][0] &= offset.simd_gt(reach).to_bitmask() as u32;
                beyond[k][1] &= offset.simd_lt(-reach).to_bitmask() as u32;
            }
        }
        !(beyond[0][0] | beyond[0][1] | beyond[1][0] | beyond[1][1])
    }

    /// The boxes that any of its rays may meet before `far`, and a depth before which none of them enters each.
    #[inline(always)]
    pub fn boxes(&self, boxes: &Boxes, far: f32) -> (u32, [f32; WIDTH]) {
        let (mut enter, mut leave) = (f32x8::splat(self.simd, self.near), f32x8::splat(self.simd, far));
        for k in 0..3 {
            let [entry, exit] = self.heading.rows[k];
            enter = enter.max((entry.load(self.simd, boxes) - self.origins[k][0]) * self.inverses[k][0]);
            leave = leave.min((exit.load(self.simd, boxes) - self.origins[k][1]) * self.inverses[k][1]);
        }
        (enter.simd_le(leave).to_bitmask() as u32, enter.to_array())
    }
}

impl<S: Simd> Guide for Beam<S> {
    #[inline(always)]
    fn choose(&self, _: usize, boxes: &Boxes, far: f32) -> (u32, [f32; WIDTH]) {
        self.boxes(boxes, far)
    }
}
