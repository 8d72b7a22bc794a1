//! Finds the corners that lie inside an ear.

use std::ops::Range;

use super::Corner;
use crate::collections::{BoxTrees, NONE, Rect};
use crate::geometry::vector::{V2, turn};

/// Corners in a leaf of the tree. Neighbours in a loop lie together, so they need no sorting.
const STRETCH: usize = 8;

#[derive(Clone, Copy)]
struct Stretch {
    x: [f32; STRETCH],
    y: [f32; STRETCH],
    corners: [u32; STRETCH],
}

#[derive(Default)]
pub(super) struct Blockers {
    stretches: Vec<Stretch>,
    trees: BoxTrees<2>,
    tree: Range<u32>,
    /// Those that were indexed, some of which may have been clipped since.
    listed: Vec<u32>,
    /// Tests of corners so far.
    pub work: usize,
}

impl Blockers {
    pub fn reset(&mut self, corners: &[Corner]) {
        self.listed.clear();
        self.listed.extend(0..corners.len() as u32);
        self.work = 0;
        self.index(corners);
    }

    /// Forgets clipped corners once they are most of the index.
    #[inline(always)]
    pub fn shrink(&mut self, corners: &[Corner], left: usize) {
        if left * 4 < self.listed.len() && self.listed.len() > 2 * STRETCH {
            self.listed.retain(|corner| corners[*corner as usize].next != NONE);
            self.index(corners);
        }
    }

    fn index(&mut self, corners: &[Corner]) {
        self.stretches.clear();
        self.stretches.extend(self.listed.chunks(STRETCH).map(|listed| {
            let mut stretch = Stretch { x: [f32::NAN; STRETCH], y: [f32::NAN; STRETCH], corners: [0; STRETCH] };
            for (lane, &corner) in listed.iter().enumerate() {
                [stretch.x[lane], stretch.y[lane]] = corners[corner as usize].at.map(|x| x as f32);
                stretch.corners[lane] = corner;
            }
            stretch
        }));
        let rects =
            self.listed.chunks(STRETCH).map(|listed| Rect::around(listed.iter().map(|at| corners[*at as usize].at)));
        self.trees.clear();
        self.tree = self.trees.build(rects.zip(0..));
    }

    /// Visits each corner that keeps the convex ear `a`, `b`, `c` from being clipped, until `visit` returns true.
    #[inline(always)]
    pub fn any(&mut self, corners: &[Corner], [a, b, c]: [V2; 3], mut visit: impl FnMut(u32) -> bool) {
        let rect = Rect::around([a, b, c]);
        let blocks = |corner: &Corner| {
            let point = corner.at;
            if corner.next == NONE || point == a || point == b || point == c || turn(c, a, point) < 0.0 {
                return false;
            }
            // One that only touches a side blocks when its edges come in.
            let enters = |from, to| {
                [corner.previous, corner.next].iter().any(|at| turn(from, to, corners[*at as usize].at) > 0.0)
            };
            [(a, b), (b, c)].into_iter().all(|(from, to)| {
                let side = turn(from, to, point);
                side > 0.0 || (side == 0.0 && enters(from, to))
            })
        };
        self.trees.find(
            &self.tree,
            |own| own.overlaps(&rect),
            |at| {
                let Stretch { x, y, corners: listed } = &self.stretches[at];
                let within = |k: usize| {
                    (rect.min[0] <= x[k]) & (x[k] <= rect.max[0]) & (rect.min[1] <= y[k]) & (y[k] <= rect.max[1])
                };
                let lanes = (0..STRETCH).fold(0, |lanes, k| lanes | u64::from(within(k)) << k);
                self.work += STRETCH;
                crate::collections::bits(lanes)
                    .map(|lane| listed[lane % STRETCH])
                    .find(|at| blocks(&corners[*at as usize]) && visit(*at))
            },
        );
    }
}
