//! Finds the corners that lie inside an ear, in an eight-wide tree that needs no links: node `n` of a level is over
//! nodes `8n` to `8n + 7` of the level below.

use fearless_simd::{f32x8, prelude::*};

use super::Corner;
use crate::bvh::WIDTH;
use crate::collections::{NONE, Rect, bits, refill};
use crate::geometry::vector::{V2, turn};

/// Enough for 2^32 corners.
const MOST_LEVELS: usize = 11;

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
    /// Tests of corners so far.
    pub work: usize,
}

/// Orders boxes so that each eight, each 64 and so on lie together.
fn arrange(rects: &mut [(Rect<2>, u32)]) {
    if rects.len() <= WIDTH {
        return rects.sort_unstable_by_key(|own| own.1);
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
        self.work = 0;
        self.index(corners);
    }

    /// Forgets a clipped corner, and shrinks the tree once few are `left`.
    #[inline(always)]
    pub fn remove(&mut self, corners: &[Corner], corner: u32, left: usize) {
        let lane = self.lanes[corner as usize] as usize;
        self.stretches[lane / WIDTH].x[lane % WIDTH] = f32::NAN;
        if left * 4 < self.listed.len() && self.listed.len() > 2 * WIDTH {
            self.listed.retain(|corner| corners[*corner as usize].next != NONE);
            self.index(corners);
        }
    }

    fn index(&mut self, corners: &[Corner]) {
        let rect = |listed: &[u32]| Rect::around(listed.iter().map(|at| corners[*at as usize].at));
        self.rects.clear();
        self.rects.extend(self.listed.chunks(WIDTH).map(rect).zip((0..).step_by(WIDTH)));
        if self.rects.len() > WIDTH * WIDTH {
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

    /// Visits each corner that keeps the convex ear `a`, `b`, `c` from being clipped, until `visit` returns true.
    #[inline(always)]
    pub fn any<S: Simd>(&mut self, simd: S, corners: &[Corner], ear: [V2; 3], mut visit: impl FnMut(u32) -> bool) {
        let (rect, row) = (Rect::around(ear), |values: &[f32; WIDTH]| f32x8::load_array_ref(simd, values));
        let overlap = |[low_x, low_y, high_x, high_y]: [f32x8<S>; 4]| {
            low_x.simd_le(rect.max[0])
                & low_y.simd_le(rect.max[1])
                & high_x.simd_ge(rect.min[0])
                & high_y.simd_ge(rect.min[1])
        };
        let children = |level: usize, node: usize| {
            let rects = &self.nodes[self.level_starts[level] + node];
            overlap([row(&rects[0]), row(&rects[1]), row(&rects[2]), row(&rects[3])]).to_bitmask()
        };
        let (top, mut waiting) = (self.level_starts.len() - 1, [0u8; MOST_LEVELS]);
        let (mut level, mut node, mut met) = (top, 0, children(top, 0));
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
                (level, node, met) = (level - 1, child, children(level - 1, child));
                continue;
            }
            let stretch = &self.stretches[child];
            let (x, y) = (row(&stretch.x), row(&stretch.y));
            let is_at = |point: V2| x.simd_eq(point[0] as f32) & y.simd_eq(point[1] as f32);
            let within = overlap([x, y, x, y]) & !(is_at(ear[0]) | is_at(ear[1]) | is_at(ear[2]));
            self.work += WIDTH;
            let mut near = bits(within.to_bitmask()).map(|lane| stretch.corners[lane % WIDTH]);
            if near.any(|corner| blocks(corners, corner, ear) && visit(corner)) {
                return;
            }
        }
    }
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
