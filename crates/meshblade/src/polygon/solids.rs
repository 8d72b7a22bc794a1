//! Measures how much of a segment is out in the open, and not buried in what closed loops enclose.

use super::locate::{crossing_sign, is_on_ray};
use super::{FlatPoints, Loops};
use crate::bvh::{MedianTree, MedianTrees};
use crate::math::Aabb;
use crate::math::vector::{Vec2, distance_squared_2d};

/// Points of a segment that are tested.
const SAMPLES: usize = 5;
/// A segment that runs along an outline, within this many times the noise, is buried too.
const REACH: f64 = 100.0;
/// Edges in a leaf of the tree.
const LEAF_SIZE: usize = 8;

#[derive(Default)]
pub(super) struct SolidIndex {
    edges: Vec<[Vec2; 2]>,
    trees: MedianTrees<2>,
    tree: MedianTree,
    reach: f64,
}

impl SolidIndex {
    pub fn index(&mut self, loops: &Loops, flat: &FlatPoints, noise: f64) {
        self.edges.clear();
        for ring in &loops.closed {
            self.edges.extend((0..ring.range.len()).map(|place| loops.edge(ring, place).map(|point| flat[point])));
        }
        self.trees.clear();
        let leaves = self.edges.chunks(LEAF_SIZE).map(|edges| Aabb::around(edges.as_flattened().iter().copied()));
        (self.tree, self.reach) = (self.trees.build(leaves.zip(0..)), REACH * noise);
    }

    fn holds(&self, point: Vec2) -> bool {
        let mut winding = 0;
        let count = |leaf: usize| {
            winding += self.edges[leaf * LEAF_SIZE..]
                .iter()
                .take(LEAF_SIZE)
                .map(|edge| crossing_sign(*edge, point))
                .sum::<i32>()
        };
        self.trees.for_each(&self.tree, |bounds| is_on_ray(bounds, point), count);
        winding > 0
    }

    /// From 0 to 1.
    pub fn exposed_share(&self, [a, b]: [Vec2; 2]) -> f64 {
        let step = self.reach / distance_squared_2d(a, b).sqrt().max(self.reach);
        let is_exposed = |sample: &usize| {
            let along = (*sample as f64 + 0.5) / SAMPLES as f64;
            let beside = |aside: f64| {
                [
                    a[0] + (b[0] - a[0]) * along + (b[1] - a[1]) * aside,
                    a[1] + (b[1] - a[1]) * along - (b[0] - a[0]) * aside,
                ]
            };
            !self.holds(beside(step)) && !self.holds(beside(-step))
        };
        (0..SAMPLES).filter(is_exposed).count() as f64 / SAMPLES as f64
    }
}
