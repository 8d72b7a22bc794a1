//! Finds the corners that lie inside an ear, in an eight-wide tree that needs no links: node `n` of a level is over
//! nodes `8n` to `8n + 7` of the level below.

use fearless_simd::{f32x8, mask32x8, prelude::*};

use super::Corner;
use crate::bvh::WIDTH;
use crate::collections::{NONE, Rect, bits, refill, sort_short};
use crate::geometry::vector::{V2, turn};

/// Enough for 2^32 corners.
const MOST_LEVELS: usize = 11;

/// Tests of corners for each clipped one, on average, beyond which a loop is taken to be spiky.
const CALM_WORK: usize = 256;

/// Eight corners in a row, since neighbours in a loop lie together. A clipped or unused lane is at NaN.
#[derive(Clone, Copy)]
struct Stretch {
    x: [f32; WIDTH],
    y: [f32; WIDTH],
    corners: [u32; WIDTH],
}

/// Eight boxes, as rows: least x and y, then greatest.
type Rects = [[f32; WIDTH]; 4];

#[derive(Default)]
pub(super) struct Blockers {
    stretches: Vec<Stretch>,
    /// Level after level, from the one over the stretches up to the root.
    nodes: Vec<Rects>,
    level_starts: Vec<usize>,
    /// The corners that are indexed, and each corner's lane among all the stretches.
    listed: Vec<u32>,
    lanes: Vec<u32>,
    /// The boxes of the level that is being built, each with where its stretch starts in `listed`.
    rects: Vec<(Rect<2>, u32)>,
    /// Neighbours lie far apart, and ears are long and thin. Corners are then sorted by place, and boxes are tested
    /// against an ear's sides, which would only slow an ordinary loop.
    is_spiky: bool,
    /// Tests of corners so far.
    pub work: usize,
}

/// Orders boxes so that each eight, each 64 and so on lie together.
fn arrange(rects: &mut [(Rect<2>, u32)]) {
    if rects.len() <= WIDTH {
        return sort_short(rects, |a, b| a.1.cmp(&b.1));
    }
    let total = rects.iter().fold(Rect::EMPTY, |total, own| total.union(&own.0));
    let axis = usize::from(total.max[1] - total.min[1] > total.max[0] - total.min[0]);
    let (middle, group) =
        (|own: &(Rect<2>, u32)| own.0.min[axis] + own.0.max[axis], WIDTH.pow((rects.len() - 1).ilog(WIDTH)));
    let half = rects.len().div_ceil(group) / 2 * group;
    // The order is total, so the tree does not depend on how the selection is implemented.
    rects.select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)).then(a.1.cmp(&b.1)));
    let (first, second) = rects.split_at_mut(half);
    arrange(first);
    arrange(second);
}

impl Blockers {
    pub fn reset(&mut self, corners: &[Corner]) {
        self.listed.clear();
        self.listed.extend(0..corners.len() as u32);
        refill(&mut self.lanes, corners.len(), 0);
        (self.work, self.is_spiky) = (0, false);
        self.index(corners);
    }

    /// Forgets a clipped corner, and shrinks the tree once few are `left`.
    #[inline(always)]
    pub fn remove(&mut self, corners: &[Corner], corner: u32, left: usize) {
        let lane = self.lanes[corner as usize] as usize;
        self.stretches[lane / WIDTH].x[lane % WIDTH] = f32::NAN;
        let turns_spiky = !self.is_spiky && self.work > CALM_WORK * (corners.len() - left + corners.len() / 16);
        self.is_spiky |= turns_spiky;
        if turns_spiky || (left * 4 < self.listed.len() && self.listed.len() > 2 * WIDTH) {
            self.listed.retain(|corner| corners[*corner as usize].next != NONE);
            self.index(corners);
        }
    }

    fn index(&mut self, corners: &[Corner]) {
        let rect = |listed: &[u32]| Rect::around(listed.iter().map(|at| corners[*at as usize].at));
        self.rects.clear();
        if self.is_spiky {
            self.rects.extend(self.listed.iter().map(|corner| (rect(&[*corner]), *corner)));
            arrange(&mut self.rects);
            self.listed.clear();
            self.listed.extend(self.rects.drain(..).map(|own| own.1));
        }
        self.rects.extend(self.listed.chunks(WIDTH).map(rect).zip((0..).step_by(WIDTH)));
        if self.rects.len() > WIDTH * WIDTH && !self.is_spiky {
            arrange(&mut self.rects);
        }
        refill(
            &mut self.stretches,
            self.rects.len(),
            Stretch { x: [f32::NAN; WIDTH], y: [f32::NAN; WIDTH], corners: [0; WIDTH] },
        );
        for (at, (stretch, (_, start))) in self.stretches.iter_mut().zip(&self.rects).enumerate() {
            for (lane, &corner) in self.listed[*start as usize..].iter().take(WIDTH).enumerate() {
                [stretch.x[lane], stretch.y[lane]] = corners[corner as usize].at.map(|x| x as f32);
                (stretch.corners[lane], self.lanes[corner as usize]) = (corner, (at * WIDTH + lane) as u32);
            }
        }
        self.nodes.clear();
        self.level_starts.clear();
        while self.nodes.is_empty() || self.rects.len() > 1 {
            self.level_starts.push(self.nodes.len());
            let count = self.rects.len().div_ceil(WIDTH);
            for at in 0..count {
                let (mut node, mut total) = ([[f32::NAN; WIDTH]; 4], Rect::EMPTY);
                for (lane, (rect, _)) in self.rects[at * WIDTH..].iter().take(WIDTH).enumerate() {
                    ([node[0][lane], node[1][lane]], [node[2][lane], node[3][lane]]) = (rect.min, rect.max);
                    total = total.union(rect);
                }
                self.nodes.push(node);
                self.rects[at].0 = total;
            }
            self.rects.truncate(count);
        }
    }

    /// The children of a node that may hold part of the ear.
    #[inline(always)]
    fn children<S: Simd>(&self, simd: S, [level, node]: [usize; 2], rect: &Rect<2>, ear: [V2; 3]) -> u64 {
        let row = |k: usize| f32x8::load_array_ref(simd, &self.nodes[self.level_starts[level] + node][k]);
        let rects = [row(0), row(1), row(2), row(3)];
        overlap(rects, rect).to_bitmask() & if self.is_spiky { !outside(rects, ear) } else { u64::MAX }
    }

    /// Visits each corner that keeps the convex ear `a`, `b`, `c` from being clipped, until `visit` returns true.
    #[inline(always)]
    pub fn any<S: Simd>(&mut self, simd: S, corners: &[Corner], ear: [V2; 3], mut visit: impl FnMut(u32) -> bool) {
        let rect = &Rect::around(ear);
        let (top, mut waiting) = (self.level_starts.len() - 1, [0u8; MOST_LEVELS]);
        let (mut level, mut node, mut met) = (top, 0, self.children(simd, [top, 0], rect, ear));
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
                (level, node, met) = (level - 1, child, self.children(simd, [level - 1, child], rect, ear));
                continue;
            }
            let stretch = &self.stretches[child];
            let (x, y) = (f32x8::load_array_ref(simd, &stretch.x), f32x8::load_array_ref(simd, &stretch.y));
            let is_at = |point: V2| x.simd_eq(point[0] as f32) & y.simd_eq(point[1] as f32);
            let within = overlap([x, y, x, y], rect) & !(is_at(ear[0]) | is_at(ear[1]) | is_at(ear[2]));
            self.work += WIDTH;
            let mut near = bits(within.to_bitmask()).map(|lane| stretch.corners[lane % WIDTH]);
            if near.any(|corner| blocks(corners, corner, ear) && visit(corner)) {
                return;
            }
        }
    }
}

#[inline(always)]
fn overlap<S: Simd>([low_x, low_y, high_x, high_y]: [f32x8<S>; 4], Rect { min, max }: &Rect<2>) -> mask32x8<S> {
    low_x.simd_le(max[0]) & low_y.simd_le(max[1]) & high_x.simd_ge(min[0]) & high_y.simd_ge(min[1])
}

/// The boxes that are surely beyond a side of the ear.
#[inline(always)]
fn outside<S: Simd>([low_x, low_y, high_x, high_y]: [f32x8<S>; 4], [a, b, c]: [V2; 3]) -> u64 {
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
fn blocks(corners: &[Corner], corner: u32, [a, b, c]: [V2; 3]) -> bool {
    let Corner { at: point, previous, next, .. } = corners[corner as usize];
    // One that only touches a side blocks when its edges come in.
    let is_inside = |from, to| {
        let side = turn(from, to, point);
        side > 0.0 || (side == 0.0 && [previous, next].iter().any(|at| turn(from, to, corners[*at as usize].at) > 0.0))
    };
    turn(c, a, point) >= 0.0 && is_inside(a, b) && is_inside(b, c)
}
