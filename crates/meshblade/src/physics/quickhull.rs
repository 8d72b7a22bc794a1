//! Quickhull (Barber, Dobkin and Huhdanpaa, 1996) that adds the most volume first and stops at a vertex limit.
//!
//! Each point outside the hull so far is listed under one facet that it sees. A step takes the point that makes the
//! largest tetrahedron with its facet, removes the facets that it sees, and joins it to their horizon. Visibility is
//! exact, so the horizon is always one loop.

use std::collections::BinaryHeap;

use crate::collections::{refill, sort_short};
use crate::math::vector::{Vec3, area_vector, basis, cross, dot, length, sub, unit};

/// The end of a list of points.
const END: u32 = u32::MAX;
/// Trying points against every facet of a larger hull would take too long.
const MOST_RETRIED_FACETS: usize = 512;

struct Facet {
    corners: [u32; 3],
    /// The facet across the edge that starts at each corner.
    neighbours: [u32; 3],
    /// Its first corner.
    origin: Vec3,
    /// Twice its area, outward.
    normal: Vec3,
    /// The ends of its list of points.
    first_outside: u32,
    last_outside: u32,
    /// The farthest of those points, and its lift.
    apex: u32,
    apex_lift: f64,
    is_removed: bool,
}

impl Facet {
    fn new(points: &[Vec3], corners: [u32; 3], neighbours: [u32; 3]) -> Self {
        let triangle = [points[corners[0] as usize], points[corners[1] as usize], points[corners[2] as usize]];
        Self {
            corners,
            neighbours,
            origin: triangle[0],
            normal: area_vector(triangle),
            first_outside: END,
            last_outside: END,
            apex: END,
            apex_lift: 0.0,
            is_removed: false,
        }
    }

    /// Six times the volume of the tetrahedron that a point makes with it: positive outside.
    #[inline(always)]
    fn lift(&self, point: Vec3) -> f64 {
        dot(self.normal, sub(point, self.origin))
    }

    fn is_seen_from(&self, points: &[Vec3], point: u32) -> bool {
        let at = |index: u32| {
            let [x, y, z] = points[index as usize];
            robust::Coord3D { x, y, z }
        };
        robust::orient3d(at(self.corners[0]), at(self.corners[1]), at(self.corners[2]), at(point)) < 0.0
    }
}

/// An edge between a facet that is removed and one that stays, directed as in the first.
#[derive(Clone, Copy)]
struct HorizonEdge {
    from: u32,
    to: u32,
    staying: u32,
}

/// Holds the last hull that it grew, and keeps its memory for the next.
#[derive(Default)]
pub struct Quickhull {
    facets: Vec<Facet>,
    /// For each point, the next in its facet's list.
    next_outside: Vec<u32>,
    /// Facets by the bits of their apex's lift, which order as positive floats do.
    queue: BinaryHeap<(u64, u32)>,
    /// Points with less lift than this lie on a facet, but for rounding.
    negligible: f64,
    /// Points that lost their facet and lie in the plane of a new one. Rounding may hide that they see an old one.
    doubtful: Vec<u32>,
    seen: Vec<u32>,
    horizon: Vec<HorizonEdge>,
}

impl Quickhull {
    /// Starts from a [`simplex`] of the points.
    pub fn grow(&mut self, points: &[Vec3], [a, b, c, d]: [u32; 4], limit: usize) {
        self.facets.clear();
        self.queue.clear();
        refill(&mut self.next_outside, points.len(), END);
        let sides = [([a, b, c], [1, 2, 3]), ([b, a, d], [0, 3, 2]), ([c, b, d], [0, 1, 3]), ([a, c, d], [0, 2, 1])];
        self.facets.extend(sides.map(|(corners, neighbours)| Facet::new(points, corners, neighbours)));
        self.negligible = -1e-7 * self.facets[0].lift(points[d as usize]);
        (0..points.len() as u32).for_each(|point| self.assign(points, point, 0));
        self.doubtful.clear();
        self.enqueue(0);
        let mut facet_count = 4;
        while facet_count / 2 + 2 < limit
            && let Some(from) = self.next_facet(points, facet_count)
        {
            let Facet { apex, is_removed, .. } = self.facets[from as usize];
            if !is_removed && self.facets[from as usize].is_seen_from(points, apex) {
                self.remove_seen_facets(points, from, apex);
                let first_new = self.facets.len();
                self.join_horizon(points, apex);
                self.reassign_orphans(points, apex, first_new);
                self.enqueue(first_new);
                facet_count = facet_count + self.horizon.len() - self.seen.len();
            }
        }
    }

    /// Anticlockwise from outside.
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        self.live_facets().map(|facet| facet.corners)
    }

    /// How many facets still have points outside them. It is 0 if the limit did not stop the growth.
    pub fn unfinished_facets(&self) -> usize {
        self.live_facets().filter(|facet| facet.apex != END).count()
    }

    /// About how many points lie in the planes of facets, if the limit stopped the growth.
    pub fn points_on_facets(&self) -> usize {
        self.doubtful.len()
    }

    /// About how much volume the limit has kept out: a dome over each facet, up to its farthest point.
    pub fn missing_volume(&self) -> f64 {
        self.live_facets().map(|facet| facet.apex_lift).sum::<f64>() / 4.0
    }

    fn live_facets(&self) -> impl Iterator<Item = &Facet> {
        self.facets.iter().filter(|facet| !facet.is_removed)
    }

    /// The one with the highest apex. When none has any, the doubtful points are tried against all of them.
    fn next_facet(&mut self, points: &[Vec3], facet_count: usize) -> Option<u32> {
        if self.queue.is_empty() && facet_count <= MOST_RETRIED_FACETS {
            let live: Vec<_> = (0..self.facets.len()).filter(|at| !self.facets[*at].is_removed).collect();
            for point in std::mem::take(&mut self.doubtful) {
                let sees = |at: &&usize| self.facets[**at].lift(points[point as usize]) > self.negligible;
                if let Some(&at) = live.iter().find(sees) {
                    self.assign(points, point, at);
                    self.queue.push((self.facets[at].apex_lift.to_bits(), at as u32));
                }
            }
        }
        self.queue.pop().map(|(_, facet)| facet)
    }

    /// Lists a point under the first of the new facets that it is outside. One that it adds next to nothing to must
    /// not claim it, since it may be far outside another.
    #[inline(always)]
    fn assign(&mut self, points: &[Vec3], point: u32, first_new: usize) {
        let (position, mut is_doubtful) = (points[point as usize], false);
        for facet in &mut self.facets[first_new..] {
            let lift = facet.lift(position);
            if lift > self.negligible {
                match std::mem::replace(&mut facet.last_outside, point) {
                    END => facet.first_outside = point,
                    last => self.next_outside[last as usize] = point,
                }
                self.next_outside[point as usize] = END;
                if lift > facet.apex_lift {
                    (facet.apex, facet.apex_lift) = (point, lift);
                }
                return;
            }
            is_doubtful |= lift >= -self.negligible;
        }
        if is_doubtful {
            self.doubtful.push(point);
        }
    }

    fn enqueue(&mut self, first_new: usize) {
        for (at, facet) in self.facets.iter().enumerate().skip(first_new) {
            if facet.apex != END {
                self.queue.push((facet.apex_lift.to_bits(), at as u32));
            }
        }
    }

    /// Spreads from one facet that the apex sees to all of them, and lists the horizon by its edges' starts.
    fn remove_seen_facets(&mut self, points: &[Vec3], first: u32, apex: u32) {
        self.horizon.clear();
        refill(&mut self.seen, 1, first);
        self.facets[first as usize].is_removed = true;
        let mut visited = 0;
        while let Some(&at) = self.seen.get(visited) {
            visited += 1;
            let Facet { corners, neighbours, .. } = self.facets[at as usize];
            for (k, across) in neighbours.into_iter().enumerate() {
                let neighbour = &mut self.facets[across as usize];
                if neighbour.is_removed {
                    continue;
                }
                if neighbour.is_seen_from(points, apex) {
                    neighbour.is_removed = true;
                    self.seen.push(across);
                } else {
                    self.horizon.push(HorizonEdge { from: corners[k], to: corners[(k + 1) % 3], staying: across });
                }
            }
        }
        sort_short(&mut self.seen, Ord::cmp);
        sort_short(&mut self.horizon, |a, b| a.from.cmp(&b.from));
    }

    /// Makes a facet from each edge of the horizon to the apex.
    fn join_horizon(&mut self, points: &[Vec3], apex: u32) {
        let first_new = self.facets.len();
        for &HorizonEdge { from, to, staying } in &self.horizon {
            let new = self.facets.len() as u32;
            let next = first_new + self.horizon.partition_point(|edge| edge.from < to);
            self.facets.push(Facet::new(points, [from, to, apex], [staying, next as u32, END]));
            let staying = &mut self.facets[staying as usize];
            (0..3).filter(|k| staying.corners[*k] == to).for_each(|k| staying.neighbours[k] = new);
        }
        for new in first_new..self.facets.len() {
            let next = self.facets[new].neighbours[1];
            self.facets[next as usize].neighbours[2] = new as u32;
        }
    }

    fn reassign_orphans(&mut self, points: &[Vec3], apex: u32, first_new: usize) {
        for at in 0..self.seen.len() {
            let mut orphan = self.facets[self.seen[at] as usize].first_outside;
            while orphan != END {
                let next = self.next_outside[orphan as usize];
                if orphan != apex {
                    self.assign(points, orphan, first_new);
                }
                orphan = next;
            }
        }
    }
}

/// Four points that span a volume, or a direction in which the points are thinner than `least`.
pub fn simplex(points: &[Vec3], least: f64) -> Result<[u32; 4], Vec3> {
    let (_, a) = farthest(points, |point| length(sub(point, points[0])));
    let (span, b) = farthest(points, |point| length(sub(point, points[a])));
    let edge = sub(points[b], points[a]);
    let along = unit(edge).filter(|_| span >= least).ok_or([1.0, 0.0, 0.0])?;
    let (area, c) = farthest(points, |point| length(cross(edge, sub(point, points[a]))));
    let normal =
        unit(area_vector([points[a], points[b], points[c]])).filter(|_| area >= least * span).ok_or(basis(along)[0])?;
    let (height, d) = farthest(points, |point| dot(normal, sub(point, points[a])).abs());
    let ordered = if dot(normal, sub(points[d], points[a])) < 0.0 { [a, b, c, d] } else { [b, a, c, d] };
    if height >= least { Ok(ordered.map(|at| at as u32)) } else { Err(normal) }
}

/// The greatest measure of any point, and the last place that has it.
#[inline(always)]
pub fn farthest(points: &[Vec3], measure: impl Fn(Vec3) -> f64) -> (f64, usize) {
    let mut best = (f64::NEG_INFINITY, 0);
    for (at, point) in points.iter().enumerate() {
        let found = measure(*point);
        if found >= best.0 {
            best = (found, at);
        }
    }
    best
}
