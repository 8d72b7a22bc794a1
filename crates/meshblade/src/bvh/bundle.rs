//! Sixteen rays, made ready side by side.
//!
//! Each gets the very shear that it would get alone, so it gets the same hits. Its boxes are measured in depth along
//! its largest axis, and have twice the padding, so they may round in any way and still cull nothing that it would see.

use fearless_simd::{f32x8, f32x16, f64x8, mask32x8, prelude::*, u32x16};

use super::shear::shear_leaf;
use super::simd_ray::{Approach, MODEST};
use super::{Boxes, Heading, Leaf, RayScale, TargetBox, may_meet};
use crate::collections::bits;
use crate::math::{Aabb, Ray};

pub const BUNDLE_SIZE: usize = 16;

/// A value for each ray of a bundle.
pub type Lanes<T> = [T; BUNDLE_SIZE];

/// A ray that needs more padding could overflow here, and goes alone.
const MOST_PADDING: f32 = 1e12;
/// So does one from this many of its target's widths away, whose `t` cannot tell all depths apart.
const FARTHEST: f64 = 1e6;

/// Rays as they were given.
#[derive(Default)]
#[repr(C, align(64))]
pub struct GivenRays {
    origin: [Lanes<f64>; 3],
    direction: [Lanes<f64>; 3],
    near: Lanes<f64>,
    far: Lanes<f64>,
}

impl GivenRays {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, ray: Ray) {
        for k in 0..3 {
            (self.origin[k][lane], self.direction[k][lane]) = (ray.origin[k], ray.direction[k]);
        }
        (self.near[lane], self.far[lane]) = (ray.near, ray.far);
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> Ray {
        let vector = |rows: &[Lanes<f64>; 3]| [rows[0][lane], rows[1][lane], rows[2][lane]];
        Ray {
            origin: vector(&self.origin),
            direction: vector(&self.direction),
            near: self.near[lane],
            far: self.far[lane],
        }
    }
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Bundle {
    /// A plane at `x` along an axis is at the depth `x · inverse + shift`.
    pub(super) inverse: [Lanes<f32>; 3],
    entry_shift: [Lanes<f32>; 3],
    exit_shift: [Lanes<f32>; 3],
    pub(super) origin: [Lanes<f32>; 3],
    /// These two are in the order of each ray's own axes.
    pub shear_origin: [Lanes<f32>; 3],
    pub slopes: [Lanes<f32>; 2],
    pub(super) padding: Lanes<f32>,
    headings: Lanes<u32>,
    pub near: Lanes<f32>,
    /// Hits lower it. It is negative for a ray that needs no more.
    pub far: Lanes<f32>,
    start: Lanes<f64>,
    speed: Lanes<f64>,
}

#[inline(always)]
fn narrow<S: Simd>(simd: S, values: &Lanes<f64>) -> f32x16<S> {
    f64x8::from_slice(simd, &values[..8]).narrow(f64x8::from_slice(simd, &values[8..]))
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &Lanes<f32>) -> f32x16<S> {
    f32x16::load_array_ref(simd, values)
}

#[inline(always)]
pub fn load_three<S: Simd>(simd: S, [x, y, z]: &[Lanes<f32>; 3]) -> [f32x16<S>; 3] {
    [load(simd, x), load(simd, y), load(simd, z)]
}

impl Bundle {
    /// The first step: takes the rays in some lanes. Returns those that a bundle can trace, and their directions.
    #[inline(always)]
    pub fn take<S: Simd>(
        &mut self,
        simd: S,
        given: &GivenRays,
        mut lanes: u32,
        target_box: &TargetBox,
    ) -> (u32, [f32x16<S>; 3]) {
        let (mut direction, mut in_range, mut moves) = ([[0.0; BUNDLE_SIZE]; 3], lanes, 0);
        for k in 0..3 {
            let (from, along) = (narrow(simd, &given.origin[k]), narrow(simd, &given.direction[k]));
            let is_near = (from - target_box.center[k]).abs().simd_le(target_box.range);
            in_range &= (is_near & along.abs().simd_lt(MODEST.end)).to_bitmask() as u32;
            moves |= along.abs().simd_ge(MODEST.start).to_bitmask() as u32;
            (self.origin[k], direction[k]) = (from.to_array(), along.to_array());
        }
        (self.padding, self.start, self.speed) = ([target_box.padding; _], [0.0; _], [1.0; _]);
        for lane in bits((lanes & !(in_range & moves)).into()).map(|lane| lane % BUNDLE_SIZE) {
            let is_within_reach = |nearer: &Approach| {
                nearer.t_scale.start * nearer.t_scale.speed <= FARTHEST * f64::from(target_box.range)
            };
            let Some(nearer) = Approach::of(&given.get(lane), target_box).filter(is_within_reach) else {
                lanes &= !(1 << lane);
                continue;
            };
            for k in 0..3 {
                (self.origin[k][lane], direction[k][lane]) = (nearer.origin[k] as f32, nearer.direction[k] as f32);
            }
            (self.start[lane], self.speed[lane]) = (nearer.t_scale.start, nearer.t_scale.speed);
            self.padding[lane] = nearer.padding;
        }
        lanes &= load(simd, &self.padding).simd_lt(MOST_PADDING).to_bitmask() as u32;
        (lanes, load_three(simd, &direction))
    }

    /// The second step: sets what boxes are tested with, and returns the rays whose lines meet the target's box.
    #[inline(always)]
    pub fn aim<S: Simd>(&mut self, simd: S, direction @ [x, y, z]: [f32x16<S>; 3], bounds: &Aabb) -> u32 {
        let (speed, padding) = (x.abs().max(y.abs()).max(z.abs()), load(simd, &self.padding) * 2.0);
        for k in 0..3 {
            // A finite inverse keeps NaN out of the slab test.
            let inverse = speed / direction[k].abs().max(speed * 1e-18).copysign(direction[k]);
            let (origin, step) = (load(simd, &self.origin[k]), padding.copysign(direction[k]));
            self.inverse[k] = inverse.to_array();
            self.entry_shift[k] = (-(origin + step) * inverse).to_array();
            self.exit_shift[k] = ((step - origin) * inverse).to_array();
        }
        (self.near, self.far) = ([0.0; _], [f32::INFINITY; _]);
        self.lanes_that_meet(simd, bounds)
    }

    /// The last step, which a bundle that misses is spared: sets what triangles are tested with.
    #[inline(always)]
    pub fn set_shears<S: Simd>(&mut self, simd: S, given: &GivenRays, direction @ [x, y, z]: [f32x16<S>; 3]) {
        let (is_x, is_y) = (x.abs().simd_gt(y.abs().max(z.abs())), y.abs().simd_gt(z.abs()));
        let mut turned = direction;
        for k in 0..3 {
            let [if_x, if_y, if_z] = [(k + 1) % 3, (k + 2) % 3, k];
            turned[k] = is_x.select(direction[if_x], is_y.select(direction[if_y], direction[if_z]));
            let unless_x = is_y.select(load(simd, &self.origin[if_y]), load(simd, &self.origin[if_z]));
            self.shear_origin[k] = is_x.select(load(simd, &self.origin[if_x]), unless_x).to_array();
        }
        self.slopes = [(turned[0] / turned[2]).to_array(), (turned[1] / turned[2]).to_array()];

        let (zero, one) = (u32x16::splat(simd, 0), u32x16::splat(simd, 1));
        let mut headings = is_x.select(zero, is_y.select(one, one + one)) << Heading::AXIS_SHIFT;
        for k in 0..3 {
            headings |= (direction[k].to_bits() >> 31) << k as u32;
        }
        self.headings = headings.to_array();

        let speeds = turned[2].abs().to_array();
        for lane in 0..BUNDLE_SIZE {
            self.speed[lane] *= f64::from(speeds[lane]);
            [self.near[lane], self.far[lane]] = self.t_scale(lane).range(given.near[lane], given.far[lane]);
        }
    }

    #[inline(always)]
    pub fn t_scale(&self, lane: usize) -> RayScale {
        RayScale { start: self.start[lane], speed: self.speed[lane] }
    }

    #[inline(always)]
    pub fn heading(&self, lane: usize) -> &'static Heading {
        Heading::of_code(self.headings[lane])
    }

    #[inline(always)]
    pub fn lanes_with<S: Simd>(&self, simd: S, heading: &Heading) -> u32 {
        u32x16::load_array_ref(simd, &self.headings).simd_eq(u32::from(heading.code)).to_bitmask() as u32
    }

    /// The triangles that one ray's line may meet.
    #[inline(always)]
    pub fn candidates<S: Simd>(&self, simd: S, lane: usize, leaf: &Leaf) -> u32 {
        let (axes, splat) = (&self.heading(lane).axes, |values: &Lanes<f32>| f32x8::splat(simd, values[lane]));
        let origin = [splat(&self.shear_origin[0]), splat(&self.shear_origin[1]), splat(&self.shear_origin[2])];
        may_meet(&shear_leaf(simd, leaf, axes, &origin, &[splat(&self.slopes[0]), splat(&self.slopes[1])]))
    }

    /// The rays that meet one box.
    #[inline(always)]
    pub fn lanes_that_meet<S: Simd>(&self, simd: S, bounds: &Aabb) -> u32 {
        let (mut enter, mut leave) = (load(simd, &self.near), load(simd, &self.far));
        for k in 0..3 {
            let inverse = load(simd, &self.inverse[k]);
            let (low, high) = (f32x16::splat(simd, bounds.min[k]), f32x16::splat(simd, bounds.max[k]));
            let runs_down = inverse.simd_lt(0.0);
            enter = enter.max(runs_down.select(high, low).mul_add(inverse, load(simd, &self.entry_shift[k])));
            leave = leave.min(runs_down.select(low, high).mul_add(inverse, load(simd, &self.exit_shift[k])));
        }
        enter.simd_le(leave).to_bitmask() as u32
    }

    /// The boxes that one ray meets, and the depth at which it enters each.
    #[inline(always)]
    pub fn boxes_met_by<S: Simd>(&self, simd: S, lane: usize, boxes: &Boxes) -> (mask32x8<S>, f32x8<S>) {
        let (mut enter, mut leave) = (f32x8::splat(simd, self.near[lane]), f32x8::splat(simd, self.far[lane]));
        for k in 0..3 {
            let ([entry, exit], inverse) = (&self.heading(lane).rows[k], self.inverse[k][lane]);
            enter = enter.max(entry.load(simd, boxes).mul_add(inverse, self.entry_shift[k][lane]));
            leave = leave.min(exit.load(simd, boxes).mul_add(inverse, self.exit_shift[k][lane]));
        }
        (enter.simd_le(leave), enter)
    }
}
