//! Adds points inside a triangulation until a depth, interpolated over its triangles, is near the true one.
//!
//! In: triangles, and a depth that can be measured anywhere. Out: finer triangles with the same boundary.
//!
//! Each triangle is sampled, and gets a new point where it is most wrong. Edges are then flipped towards a Delaunay
//! triangulation (Garland and Heckbert, "Fast Polygonal Approximation of Terrains and Height Fields", 1995). No
//! boundary edge is ever split, so a cap stays closed. Depth counts only up to 1, and lengths are in the same unit.

use std::collections::VecDeque;

use crate::collections::PairTable;
use crate::math::vector::{Vec2, distance_squared_2d, dot, orient2d};

/// The error that is allowed at a sample. Between samples it can be about twice as much.
const TOLERANCE: f64 = 0.04;
/// A triangle that is not wholly deep is at most this large, so that little can hide between its samples.
const LARGEST_AREA: f64 = 0.06;
/// A triangle that is thinner than this cannot be much more wrong than its edges.
const THINNEST: f64 = 0.01;
/// No point of a triangle is further from its nearest corner than this share of the longest edge: 1/√3, rounded up.
const FARTHEST_FROM_CORNERS: f64 = 0.58;

/// The depth over a triangulation's points, which it numbers.
pub trait Field {
    /// At the place with these shares of three points.
    fn depth_at(&mut self, corners: [u32; 3], shares: [f64; 3], at_most: f64) -> f64;

    /// Makes that place the next point.
    fn add_point(&mut self, corners: [u32; 3], shares: [f64; 3]);
}

/// An edge of a triangle: three times the triangle's place, and the corner that the edge leaves.
type Edge = usize;

fn next(edge: Edge) -> Edge {
    edge - edge % 3 + (edge + 1) % 3
}

fn previous(edge: Edge) -> Edge {
    next(next(edge))
}

#[derive(Default)]
pub struct Refiner {
    pub points: Vec<Vec2>,
    pub depths: Vec<f64>,
    /// Anticlockwise, but for those that a tangled outline folds.
    pub triangles: Vec<[u32; 3]>,
    /// Each edge's reverse in the neighbouring triangle. `None` on the boundary.
    twins: Vec<Option<Edge>>,
    by_ends: PairTable,
    first_uses: Vec<Option<Edge>>,
    to_flip: Vec<Edge>,
    to_check: VecDeque<usize>,
    is_queued: Vec<bool>,
}

impl Refiner {
    /// Refines `points`, `depths` and `triangles` in place, with at most `most` new points.
    pub fn refine(&mut self, field: &mut impl Field, most: usize) {
        self.find_twins();
        self.to_check.clear();
        self.is_queued.clear();
        (0..self.triangles.len()).for_each(|triangle| self.queue(triangle));
        self.to_flip.extend(0..self.twins.len());
        self.flip_edges();
        let point_limit = self.points.len() + most;
        while let Some(triangle) = self.to_check.pop_front().filter(|_| self.points.len() < point_limit) {
            self.is_queued[triangle] = false;
            if let Some((shares, depth)) = self.worst_place(triangle, field) {
                field.add_point(self.triangles[triangle], shares);
                self.insert(triangle, shares, depth);
                self.flip_edges();
            }
        }
    }

    fn start(&self, edge: Edge) -> u32 {
        self.triangles[edge / 3][edge % 3]
    }

    fn corners(&self, corners: [u32; 3]) -> [Vec2; 3] {
        corners.map(|point| self.points[point as usize])
    }

    fn find_twins(&mut self) {
        self.twins.clear();
        self.twins.resize(3 * self.triangles.len(), None);
        self.by_ends.reset(self.twins.len());
        self.first_uses.clear();
        for edge in 0..self.twins.len() {
            let (from, to) = (self.start(edge), self.start(next(edge)));
            let (number, is_new) = self.by_ends.number([from.min(to), from.max(to)]);
            if is_new {
                self.first_uses.push(Some(edge));
            } else if let Some(twin) =
                self.first_uses[number].take().filter(|twin| self.start(*twin) == to && twin / 3 != edge / 3)
            {
                self.pair(edge, Some(twin));
            }
        }
    }

    fn pair(&mut self, edge: Edge, twin: Option<Edge>) {
        self.twins[edge] = twin;
        twin.into_iter().for_each(|twin| self.twins[twin] = Some(edge));
    }

    fn queue(&mut self, triangle: usize) {
        self.is_queued.resize(self.triangles.len(), false);
        if !std::mem::replace(&mut self.is_queued[triangle], true) {
            self.to_check.push_back(triangle);
        }
    }

    /// Where a triangle needs a point, if it does, with the depth there.
    fn worst_place(&self, triangle: usize, field: &mut impl Field) -> Option<([f64; 3], f64)> {
        let (corners, [a, b, c]) = (self.triangles[triangle], self.corners(self.triangles[triangle]));
        let lengths = [[a, b], [b, c], [c, a]].map(|[from, to]| distance_squared_2d(from, to).sqrt());
        let longest = (1..3).fold(0, |best, k| if lengths[k] > lengths[best] { k } else { best });
        let (area, depths) = (orient2d(a, b, c) / 2.0, corners.map(|point| self.depths[point as usize]));
        // Depth changes no faster than distance.
        let is_deep = depths.iter().all(|depth| depth - FARTHEST_FROM_CORNERS * lengths[longest] >= 1.0 - TOLERANCE);
        if is_deep || 2.0 * area <= THINNEST * lengths[longest] || lengths[longest] < 2.0 * TOLERANCE {
            return None;
        }
        let mut measure =
            |shares: [f64; 3]| (shares, field.depth_at(corners, shares, dot(shares, depths) + lengths[longest]));
        let middle = |k: usize| {
            self.may_split(3 * triangle + k)
                .then(|| [0, 1, 2].map(|corner| if corner == (k + 2) % 3 { 0.0 } else { 0.5 }))
        };
        if area > LARGEST_AREA {
            return Some(measure(middle(longest).unwrap_or([1.0 / 3.0; 3])));
        }
        let error = |(shares, depth): &([f64; 3], f64)| {
            (dot(*shares, depths.map(|depth| depth.min(1.0))) - depth.min(1.0)).abs()
        };
        let samples = (0..3).filter_map(middle).chain([[1.0 / 3.0; 3]]).map(measure);
        samples.max_by(|a, b| error(a).total_cmp(&error(b))).filter(|worst| error(worst) > TOLERANCE)
    }

    fn may_split(&self, edge: Edge) -> bool {
        self.twins[edge].is_some_and(|twin| self.start(previous(twin)) != self.start(previous(edge)))
    }

    /// Makes a fan round a new point, from the edges of the triangle that holds it, or of the two.
    fn insert(&mut self, triangle: usize, shares: [f64; 3], depth: f64) {
        let (corners, point) = (self.corners(self.triangles[triangle]), self.points.len() as u32);
        self.points.push([0, 1].map(|k| dot(shares, corners.map(|corner| corner[k]))));
        self.depths.push(depth);
        let split = shares.iter().position(|share| *share == 0.0).map(|opposite| next(3 * triangle + opposite));
        let new = self.triangles.len();
        let (rim, slots, count) = match split.and_then(|edge| Some((edge, self.twins[edge]?))) {
            Some((edge, twin)) => {
                ([next(edge), previous(edge), next(twin), previous(twin)], [triangle, twin / 3, new, new + 1], 4)
            }
            None => ([0, 1, 2, 0].map(|k| 3 * triangle + k), [triangle, new, new + 1, 0], 3),
        };
        let rim = rim.map(|edge| (self.start(edge), self.start(next(edge)), self.twins[edge]));
        self.triangles.resize(new + 2, [0; 3]);
        self.twins.resize(3 * self.triangles.len(), None);
        for (at, &(from, to, twin)) in rim[..count].iter().enumerate() {
            self.triangles[slots[at]] = [from, to, point];
            self.pair(3 * slots[at], twin);
            self.pair(3 * slots[at] + 1, Some(3 * slots[(at + 1) % count] + 2));
            self.to_flip.push(3 * slots[at]);
            self.queue(slots[at]);
        }
    }

    /// Lawson's flips. The budget ends them where rounding would let them go round in a circle.
    fn flip_edges(&mut self) {
        let mut budget = 32 * self.to_flip.len() + 64;
        while let Some(edge) = self.to_flip.pop() {
            if budget > 0
                && let Some(twin) = self.twins[edge].filter(|twin| self.should_flip(edge, *twin))
            {
                self.flip(edge, twin);
                budget -= 1;
            }
        }
    }

    /// Whether the angles opposite an edge add up to more than a half turn, and the other diagonal is inside.
    fn should_flip(&self, edge: Edge, twin: Edge) -> bool {
        let [a, b, c, d] =
            [edge, twin, previous(edge), previous(twin)].map(|edge| self.points[self.start(edge) as usize]);
        let cosine = |apex: Vec2| (a[0] - apex[0]) * (b[0] - apex[0]) + (a[1] - apex[1]) * (b[1] - apex[1]);
        let sine_of_sum = orient2d(a, b, c) * cosine(d) + cosine(c) * orient2d(b, a, d);
        sine_of_sum < -1e-12 && orient2d(c, a, d) > 0.0 && orient2d(d, b, c) > 0.0
    }

    fn flip(&mut self, edge: Edge, twin: Edge) {
        let [a, b, c, d] = [edge, twin, previous(edge), previous(twin)].map(|edge| self.start(edge));
        let [ca, ad, db, bc] = [previous(edge), next(twin), previous(twin), next(edge)].map(|edge| self.twins[edge]);
        let (first, second) = (edge / 3, twin / 3);
        (self.triangles[first], self.triangles[second]) = ([c, a, d], [d, b, c]);
        for (edge, twin) in [(3 * first, ca), (3 * first + 1, ad), (3 * second, db), (3 * second + 1, bc)] {
            self.pair(edge, twin);
            self.to_flip.push(edge);
        }
        self.pair(3 * first + 2, Some(3 * second + 2));
        self.queue(first);
        self.queue(second);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Below the edge of a square of side 5.
    struct Square(Vec<Vec2>);

    fn true_depth([x, y]: Vec2) -> f64 {
        x.min(y).min(5.0 - x).min(5.0 - y)
    }

    impl Square {
        fn place(&self, corners: [u32; 3], shares: [f64; 3]) -> Vec2 {
            [0, 1].map(|k| dot(shares, corners.map(|point| self.0[point as usize][k])))
        }
    }

    impl Field for Square {
        fn depth_at(&mut self, corners: [u32; 3], shares: [f64; 3], _: f64) -> f64 {
            true_depth(self.place(corners, shares))
        }

        fn add_point(&mut self, corners: [u32; 3], shares: [f64; 3]) {
            self.0.push(self.place(corners, shares));
        }
    }

    #[test]
    fn two_triangles_become_enough_to_show_a_rind() {
        let mut square = Square(vec![[0.0, 0.0], [5.0, 0.0], [5.0, 5.0], [0.0, 5.0]]);
        let mut refiner = Refiner {
            points: square.0.clone(),
            depths: vec![0.0; 4],
            triangles: vec![[0, 1, 2], [0, 2, 3]],
            ..Refiner::default()
        };
        refiner.refine(&mut square, 2000);
        let areas =
            refiner.triangles.iter().map(|corners| refiner.corners(*corners)).map(|[a, b, c]| orient2d(a, b, c) / 2.0);
        assert!(areas.clone().all(|area| area > 0.0) && (areas.sum::<f64>() - 25.0).abs() < 1e-9);
        assert_eq!(refiner.triangles.len(), 2 * (square.0.len() - 4) + 2);
        for (corners, shares) in refiner
            .triangles
            .iter()
            .flat_map(|corners| [[0.2, 0.3, 0.5], [0.7, 0.25, 0.05]].map(|shares| (*corners, shares)))
        {
            let drawn = dot(shares, corners.map(|point| refiner.depths[point as usize].min(1.0)));
            assert!((drawn - true_depth(square.place(corners, shares)).min(1.0)).abs() < 0.1);
        }
    }
}
