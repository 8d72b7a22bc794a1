//! Finds the corners that lie inside an ear, in an eight-wide tree that needs no links: node `n` of a level is over
//! nodes `8n` to `8n + 7` of the level below.

use fearless_simd::{f32x8, mask32x8, prelude::*};

use super::{Corner, CornerId, Corners};
use crate::bvh::{WIDTH, split_at_median};
use crate::collections::{Id, IdVec, bits, refill, sort_short};
use crate::math::Aabb;
use crate::math::vector::{Vec2, orient2d};

/// Enough for 2^32 corners.
const MOST_LEVELS: usize = 11;

/// Tests of corners for each clipped one, on average, beyond which a loop is taken to be spiky.
const CALM_WORK: usize = 256;

/// Eight corners in a row, since neighbours in a loop lie together. A clipped or unused lane is at NaN.
#[derive(Clone, Copy)]
struct Stretch {
    x: [f32; WIDTH],
    y: [f32; WIDTH],
    corners: [CornerId; WIDTH],
}

/// Eight boxes, as rows: least x and y, then greatest.
type Boxes2d = [[f32; WIDTH]; 4];

#[derive(Default)]
pub(super) struct Blockers {
    stretches: Vec<Stretch>,
    /// Level after level, from the one over the stretches up to the root.
    nodes: Vec<Boxes2d>,
    level_starts: Vec<usize>,
    /// The corners that are indexed, and each corner's lane among all the stretches.
    listed: Vec<CornerId>,
    lanes: IdVec<CornerId, u32>,
    /// The boxes of the level that is being built, each with where its stretch starts in `listed`.
    boxes: Vec<(Aabb<2>, u32)>,
    /// Neighbours lie far apart, and ears are long and thin. Corners are then sorted by place, and boxes are tested
    /// against an ear's sides, which would only slow an ordinary loop.
    is_spiky: bool,
    /// Tests of corners so far.
    pub work: usize,
}

/// Orders boxes so that each eight, each 64 and so on lie together.
fn arrange(boxes: &mut [(Aabb<2>, u32)]) {
    if boxes.len() <= WIDTH {
        return sort_short(boxes, |a, b| a.1.cmp(&b.1));
    }
    let total = boxes.iter().fold(Aabb::EMPTY, |total, (bounds, _)| total.union(*bounds));
    let group = WIDTH.pow((boxes.len() - 1).ilog(WIDTH));
    let (first, second) = split_at_median(boxes, &total, boxes.len().div_ceil(group) / 2 * group);
    arrange(first);
    arrange(second);
}

impl Blockers {
    pub fn reset(&mut self, corners: &Corners) {
        self.listed.clear();
        self.listed.extend(corners.ids());
        refill(&mut self.lanes, corners.len(), 0);
        (self.work, self.is_spiky) = (0, false);
        self.index(corners);
    }

    /// Forgets a clipped corner, and shrinks the tree once few are `left`.
    #[inline(always)]
    pub fn remove(&mut self, corners: &Corners, corner: CornerId, left: usize) {
        let lane = self.lanes[corner] as usize;
        self.stretches[lane / WIDTH].x[lane % WIDTH] = f32::NAN;
        let turns_spiky = !self.is_spiky && self.work > CALM_WORK * (corners.len() - left + corners.len() / 16);
        self.is_spiky |= turns_spiky;
        if turns_spiky || (left * 4 < self.listed.len() && self.listed.len() > 2 * WIDTH) {
            // The neighbours of a clipped corner no longer lead to it.
            self.listed.retain(|corner| corners[corners[*corner].previous].next == *corner);
            self.index(corners);
        }
    }

    fn index(&mut self, corners: &Corners) {
        self.order_stretches(corners);
        self.fill_stretches(corners);
        self.build_levels();
    }

    /// Leaves a box for each stretch in `boxes`.
    fn order_stretches(&mut self, corners: &Corners) {
        let bounds = |listed: &[CornerId]| Aabb::around(listed.iter().map(|at| corners[*at].at));
        self.boxes.clear();
        if self.is_spiky {
            self.boxes.extend(self.listed.iter().map(|corner| (bounds(&[*corner]), corner.raw())));
            arrange(&mut self.boxes);
            self.listed.clear();
            self.listed.extend(self.boxes.drain(..).map(|(_, corner)| CornerId(corner)));
        }
        self.boxes.extend(self.listed.chunks(WIDTH).map(bounds).zip((0..).step_by(WIDTH)));
        if self.boxes.len() > WIDTH * WIDTH && !self.is_spiky {
            arrange(&mut self.boxes);
        }
    }

    fn fill_stretches(&mut self, corners: &Corners) {
        refill(
            &mut self.stretches,
            self.boxes.len(),
            Stretch { x: [f32::NAN; WIDTH], y: [f32::NAN; WIDTH], corners: [CornerId(0); WIDTH] },
        );
        for (at, (stretch, (_, start))) in self.stretches.iter_mut().zip(&self.boxes).enumerate() {
            for (lane, &corner) in self.listed[*start as usize..].iter().take(WIDTH).enumerate() {
                [stretch.x[lane], stretch.y[lane]] = corners[corner].at.map(|x| x as f32);
                (stretch.corners[lane], self.lanes[corner]) = (corner, (at * WIDTH + lane) as u32);
            }
        }
    }

    fn build_levels(&mut self) {
        self.nodes.clear();
        self.level_starts.clear();
        while self.nodes.is_empty() || self.boxes.len() > 1 {
            self.level_starts.push(self.nodes.len());
            let count = self.boxes.len().div_ceil(WIDTH);
            for at in 0..count {
                let (mut node, mut total) = ([[f32::NAN; WIDTH]; 4], Aabb::EMPTY);
                for (lane, (bounds, _)) in self.boxes[at * WIDTH..].iter().take(WIDTH).enumerate() {
                    ([node[0][lane], node[1][lane]], [node[2][lane], node[3][lane]]) = (bounds.min, bounds.max);
                    total = total.union(*bounds);
                }
                self.nodes.push(node);
                self.boxes[at].0 = total;
            }
            self.boxes.truncate(count);
        }
    }

    /// The children of a node that may hold part of the ear.
    #[inline(always)]
    fn children<S: Simd>(&self, simd: S, [level, node]: [usize; 2], bounds: &Aabb<2>, ear: [Vec2; 3]) -> u64 {
        let row = |k: usize| f32x8::load_array_ref(simd, &self.nodes[self.level_starts[level] + node][k]);
        let boxes = [row(0), row(1), row(2), row(3)];
        overlap(boxes, bounds).to_bitmask() & if self.is_spiky { !outside(boxes, ear) } else { u64::MAX }
    }

    /// Visits each corner that keeps the convex ear `a`, `b`, `c` from being clipped, until `visit` returns true.
    #[inline(always)]
    pub fn any<S: Simd>(
        &mut self,
        simd: S,
        corners: &Corners,
        ear: [Vec2; 3],
        mut visit: impl FnMut(CornerId) -> bool,
    ) {
        let bounds = &Aabb::around(ear);
        let (top, mut waiting) = (self.level_starts.len() - 1, [0u8; MOST_LEVELS]);
        let (mut level, mut node, mut met) = (top, 0, self.children(simd, [top, 0], bounds, ear));
        loop {
            while met == 0 {
                if level == top {
                    return;
                }
                (level, node, met) = (level + 1, node / WIDTH, waiting[level + 1].into());
            }
            let child = node * WIDTH + met.trailing_zeros() as usize;
            met &= met - 1;
            if level > 0 {
                waiting[level] = met as u8;
                (level, node, met) = (level - 1, child, self.children(simd, [level - 1, child], bounds, ear));
                continue;
            }
            let stretch = &self.stretches[child];
            let (x, y) = (f32x8::load_array_ref(simd, &stretch.x), f32x8::load_array_ref(simd, &stretch.y));
            let is_at = |point: Vec2| x.simd_eq(point[0] as f32) & y.simd_eq(point[1] as f32);
            let within = overlap([x, y, x, y], bounds) & !(is_at(ear[0]) | is_at(ear[1]) | is_at(ear[2]));
            self.work += WIDTH;
            let inside = within.to_bitmask() & if self.is_spiky { !outside([x, y, x, y], ear) } else { u64::MAX };
            let mut near = bits(inside).map(|lane| stretch.corners[lane % WIDTH]);
            if near.any(|corner| blocks(corners, corner, ear) && visit(corner)) {
                return;
            }
        }
    }
}

#[inline(always)]
fn overlap<S: Simd>([low_x, low_y, high_x, high_y]: [f32x8<S>; 4], Aabb { min, max }: &Aabb<2>) -> mask32x8<S> {
    low_x.simd_le(max[0]) & low_y.simd_le(max[1]) & high_x.simd_ge(min[0]) & high_y.simd_ge(min[1])
}

/// The boxes that are surely beyond a side of the ear.
#[inline(always)]
fn outside<S: Simd>([low_x, low_y, high_x, high_y]: [f32x8<S>; 4], [a, b, c]: [Vec2; 3]) -> u64 {
    let mut lanes = 0;
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let (run, rise) = ((to[0] - from[0]) as f32, (to[1] - from[1]) as f32);
        let left = (if run > 0.0 { high_y } else { low_y } - from[1] as f32) * run;
        let right = (if rise > 0.0 { low_x } else { high_x } - from[0] as f32) * rise;
        // Each product is off by three rounding steps at most.
        lanes |= (right - left).simd_gt((left.abs() + right.abs()) * 1e-6 + f32::MIN_POSITIVE).to_bitmask();
    }
    lanes
}

/// For a corner that is not at one of the ear's own.
#[inline(always)]
fn blocks(corners: &Corners, corner: CornerId, [a, b, c]: [Vec2; 3]) -> bool {
    let Corner { at: point, previous, next, .. } = corners[corner];
    // One that only touches a side blocks when its edges come in.
    let is_inside = |from, to| {
        let side = orient2d(from, to, point);
        side > 0.0 || (side == 0.0 && [previous, next].iter().any(|at| orient2d(from, to, corners[*at].at) > 0.0))
    };
    orient2d(c, a, point) >= 0.0 && is_inside(a, b) && is_inside(b, c)
}
