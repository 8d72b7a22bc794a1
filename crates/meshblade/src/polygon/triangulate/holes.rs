//! Splices holes into their outer loop.
//!
//! In: a ring of corners for the outer loop, and one for each hole. Out: one ring through them all.
//!
//! Each hole's rightmost corner is joined to the corner that ends the trapezoid to its right, as in a monotone
//! partition (Lee and Preparata, 1977). Such splices never cross, in whatever order they are made. Each leads farther
//! right or to the outer loop, so they always leave one polygon. Points are ordered by x, then y.

use std::ops::Range;

use super::{Corner, CornerId, Corners};
use crate::bvh::{MedianTree, MedianTrees};
use crate::collections::{Id, IdVec};
use crate::math::Aabb;
use crate::math::vector::{Vec2, orient2d};

/// Edges in a leaf of the tree.
const STRETCH: usize = 8;

#[derive(Default)]
pub(super) struct HoleSplicer {
    /// The edge that leaves each corner before any splice.
    edges: Vec<[Vec2; 2]>,
    /// The leaves of the tree. None has edges of two loops, which may lie far apart.
    stretches: Vec<Range<usize>>,
    trees: MedianTrees<2>,
    tree: MedianTree,
    /// Rings through the copies of each corner.
    twins: IdVec<CornerId, CornerId>,
    targets: Vec<CornerId>,
}

impl HoleSplicer {
    pub fn splice_holes(&mut self, corners: &mut Corners, mut loop_sizes: impl Iterator<Item = usize> + Clone) {
        self.edges.clear();
        self.edges.extend(corners.iter().map(|corner| [corner.at, corners[corner.next].at]));
        self.twins.clear();
        self.twins.extend(corners.ids());
        self.build_tree(loop_sizes.clone());

        let mut start = loop_sizes.next().unwrap_or(0);
        let outermost = self.rightmost(0..start);
        for size in loop_sizes {
            let hole = start..start + size;
            let from = self.edges[self.rightmost(hole.clone())][0];
            if self.find_targets(from).is_none() {
                self.targets.clear();
                self.targets.push(CornerId::new(outermost));
            }
            let target = self.facing_copy(corners, self.targets.iter().copied(), from);
            let sources = hole.filter(|at| self.edges[*at][0] == from).map(CornerId::new);
            let source = self.facing_copy(corners, sources, corners[target].at);
            self.splice(corners, source, target);
            start += size;
        }
    }

    fn build_tree(&mut self, loop_sizes: impl Iterator<Item = usize>) {
        self.stretches.clear();
        let mut end = 0;
        for size in loop_sizes {
            end += size;
            self.stretches.extend((end - size..end).step_by(STRETCH).map(|start| start..end.min(start + STRETCH)));
        }
        let bounds = |stretch: &Range<usize>| Aabb::around(self.edges[stretch.clone()].as_flattened().iter().copied());
        self.trees.clear();
        self.tree = self.trees.build_for_rays(1, self.stretches.iter().map(bounds).zip(0..));
    }

    fn rightmost(&self, range: Range<usize>) -> usize {
        range.reduce(|best, at| if self.edges[at][0] > self.edges[best][0] { at } else { best }).unwrap_or(0)
    }

    fn stretch(&self, number: usize) -> impl Iterator<Item = (usize, [Vec2; 2])> {
        self.stretches[number].clone().map(|edge| (edge, self.edges[edge]))
    }

    /// The nearest edge above the point (`up` is 1) or below it (-1) that faces it, from its left end to its right.
    fn wall(&self, point: Vec2, up: f64) -> Option<[Vec2; 2]> {
        let mut best = ((f64::INFINITY, 0.0), None);
        let least = |bounds: &Aabb<2>| {
            let heights = [bounds.min[1], bounds.max[1]].map(|y| (f64::from(y) - point[1]) * up);
            // An edge that ends at the point's x is its wall only if it ends above the point. Without that test, all the
            // holes of a column would be looked at.
            let in_line = f64::from(bounds.min[0]) <= point[0] && point < bounds.max.map(f64::from);
            (in_line && heights[0].max(heights[1]) >= 0.0).then_some(heights[0].min(heights[1]))
        };
        self.trees.best(&self.tree, f64::INFINITY, least, |stretch| {
            for (_, [from, to]) in self.stretch(stretch) {
                let [left, right] = if up > 0.0 { [to, from] } else { [from, to] };
                if left <= point && point < right && orient2d(from, to, point) >= 0.0 {
                    let slope = (right[1] - left[1]) / (right[0] - left[0]);
                    let height =
                        if slope.is_finite() { left[1] - point[1] + slope * (point[0] - left[0]) } else { 0.0 };
                    if (height * up, slope * up) < best.0 {
                        best = ((height * up, slope * up), Some([left, right]));
                    }
                }
            }
            best.0.0
        });
        best.1
    }

    /// Finds the corners at the first place to the right of a point that is between its two walls.
    fn find_targets(&mut self, point: Vec2) -> Option<()> {
        let (above, below) = (self.wall(point, 1.0)?, self.wall(point, -1.0)?);
        let mut first = if above[1] < below[1] { above[1] } else { below[1] };
        let between = Aabb::around([above[0], above[1], below[0], below[1]]);
        let least = |bounds: &Aabb<2>| {
            (bounds.overlaps(&between) && point < bounds.max.map(f64::from)).then_some(bounds.min[0].into())
        };
        let mut targets = std::mem::take(&mut self.targets);
        targets.clear();
        self.trees.best(&self.tree, first[0], least, |stretch| {
            for (corner, [at, _]) in self.stretch(stretch) {
                if point < at
                    && at <= first
                    && orient2d(above[0], above[1], at) <= 0.0
                    && orient2d(below[0], below[1], at) >= 0.0
                {
                    if at < first {
                        targets.clear();
                    }
                    first = at;
                    targets.push(CornerId::new(corner));
                }
            }
            first[0]
        });
        self.targets = targets;
        (!self.targets.is_empty()).then_some(())
    }

    /// Among corners at one place and their copies, one whose material faces a point.
    fn facing_copy(&self, corners: &Corners, originals: impl Iterator<Item = CornerId>, point: Vec2) -> CornerId {
        let mut last = CornerId(0);
        for original in originals {
            let ring = |copy: &CornerId| Some(self.twins[*copy]).filter(|next| *next != original);
            // A sound outline gives a corner few copies, and the limit keeps a hostile one from taking quadratic time.
            for copy in std::iter::successors(Some(original), ring).take(16) {
                let Corner { at, previous, next, .. } = corners[copy];
                let (before, after) = (corners[previous].at, corners[next].at);
                let (left_of_first, left_of_second) =
                    (orient2d(before, at, point) >= 0.0, orient2d(at, after, point) >= 0.0);
                last = copy;
                let is_convex = orient2d(before, at, after) > 0.0;
                if (left_of_first && left_of_second) || (!is_convex && (left_of_first || left_of_second)) {
                    return last;
                }
            }
        }
        last
    }

    /// Goes from the target to the source, round the hole, and back through a copy of each.
    fn splice(&mut self, corners: &mut Corners, source: CornerId, target: CornerId) {
        let (source_copy, target_copy) = (corners.next_id(), corners.next_id().plus(1));
        let (before, after) = (corners[source].previous, corners[target].next);
        for original in [source, target] {
            let twin = self.twins[original];
            self.twins.push(twin);
            self.twins[original] = corners.add(corners[original]);
        }
        for (from, to) in [(target, source), (before, source_copy), (source_copy, target_copy), (target_copy, after)] {
            (corners[from].next, corners[to].previous) = (to, from);
        }
    }
}
