//! Closes the gaps in an open mesh's rims.
//!
//! In: open rims, and the rule for gaps. Out: more closed rims, and those that stay open.
//!
//! From the longest rim on, each end is led to the nearest free start, until that is the first again. A bridge must lie
//! in the tool's surface, so it takes the shortest way across the tool's triangles (the A* search).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::curves::CrossingId;
use super::placed::PlacedTool;
use super::rims::{Rim, RimEdge, RimPoint, Rims};
use super::tool::{ToolEdgeId, ToolTriangleId};
use crate::collections::{IdVec, refill, sort_short};
use crate::edit::{CutPoint, CutPoints};
use crate::math::vector::{Vec3, distance_squared, dot, lerp, nearest_along, to_f32, to_f64};
use crate::polygon::Bridge;

/// Starts that are looked at and triangles that are searched in one cut. What is still open then stays open.
const MOST_STEPS: usize = 4_000_000;
/// Triangles whose normals have a lesser product are the two walls of a slit, which are near but have no way across.
const BACK_TO_BACK: f64 = -0.9;
/// A bridge keeps this share of an edge away from its ends.
const CLEARANCE: f64 = 1e-3;

/// How the search came to a triangle.
#[derive(Clone, Copy)]
struct Arrival {
    from: ToolTriangleId,
    edge: ToolEdgeId,
    along: f64,
    position: Vec3,
    distance: f64,
}

#[derive(Default)]
pub(super) struct RimBridger {
    /// Longest first, with their lengths, and whether each is taken.
    open: Vec<(f64, Rim, bool)>,
    sequence: Vec<usize>,
    arrivals: IdVec<ToolTriangleId, Option<Arrival>>,
    frontier: BinaryHeap<Reverse<(u64, ToolTriangleId)>>,
    /// The triangles after the first on a way, last first.
    way: Vec<ToolTriangleId>,
    steps_left: usize,
}

/// The place on an edge that makes the way from one point to another shortest.
fn best_place([a, b]: [Vec3; 2], ends: [Vec3; 2]) -> f64 {
    let feet = ends.map(|end| nearest_along(a, b, end));
    let [near, far] = [0, 1].map(|k| distance_squared(lerp(a, b, feet[k]), ends[k]).sqrt());
    let share = if near + far > 0.0 { near / (near + far) } else { 0.5 };
    (feet[0] + (feet[1] - feet[0]) * share).clamp(CLEARANCE, 1.0 - CLEARANCE)
}

impl RimBridger {
    /// The rule's length is in the mesh's units. The points of bridges are added to `points`.
    pub fn close_gaps(&mut self, rims: &mut Rims, tool: &PlacedTool<'_>, rule: Bridge, points: &mut CutPoints) {
        if rule == Bridge::Never || rims.open.is_empty() {
            return;
        }
        let length = |rim: &Rim| rims.edges_of(rim).iter().map(|edge| rims.length_of(edge)).sum();
        self.open.clear();
        self.open.extend(rims.open.iter().map(|rim| (length(rim), rim.clone(), false)));
        sort_short(&mut self.open, |a, b| b.0.total_cmp(&a.0).then(a.1.edges.start.cmp(&b.1.edges.start)));
        rims.open.clear();
        self.steps_left = MOST_STEPS;
        for first in 0..self.open.len() {
            if !self.open[first].2 && !self.close_from(first, rims, tool, rule, points) {
                rims.open.push(self.open[first].1.clone());
            }
        }
    }

    /// Closes the sequence that nearest starts lead to, or else the rim alone.
    fn close_from(
        &mut self,
        first: usize,
        rims: &mut Rims,
        tool: &PlacedTool<'_>,
        rule: Bridge,
        points: &mut CutPoints,
    ) -> bool {
        self.sequence.clear();
        let mut next = Some(first);
        while let Some(rim) = next {
            self.sequence.push(rim);
            self.open[rim].2 = true;
            next = self.nearest_start(rim, first, rims, tool).filter(|start| *start != first);
        }
        if self.try_to_close(rims, tool, rule, points) {
            return true;
        }
        let had_others = self.sequence.len() > 1;
        self.sequence.drain(1..).for_each(|rim| self.open[rim].2 = false);
        had_others && self.try_to_close(rims, tool, rule, points)
    }

    fn nearest_start(&mut self, ending: usize, first: usize, rims: &Rims, tool: &PlacedTool<'_>) -> Option<usize> {
        self.steps_left = self.steps_left.checked_sub(self.open.len() - first)?;
        let (last, normal) = (rims.edges[self.open[ending].1.edges.end - 1], |id| to_f64(tool.envelopes[id].normal));
        let gap = |start: usize| {
            let edge = rims.edges[self.open[start].1.edges.start];
            let squared_gap = distance_squared(rims.points[last.ends[1]].position, rims.points[edge.ends[0]].position);
            let is_across_a_slit = dot(normal(last.tool_triangle), normal(edge.tool_triangle)) < BACK_TO_BACK;
            (is_across_a_slit, squared_gap.to_bits())
        };
        (first..self.open.len()).filter(|start| *start == first || !self.open[*start].2).min_by_key(|start| gap(*start))
    }

    fn try_to_close(&mut self, rims: &mut Rims, tool: &PlacedTool<'_>, rule: Bridge, points: &mut CutPoints) -> bool {
        let (start, point_count, cut_point_count) = (rims.edges.len(), rims.points.len(), points.len());
        let (mut length, mut gaps, mut longest_gap) = (0.0, 0.0, 0.0f64);
        for place in 0..self.sequence.len() {
            let [rim, next] =
                [place, (place + 1) % self.sequence.len()].map(|at| self.open[self.sequence[at]].1.clone());
            rims.edges.extend_from_within(rim.edges.clone());
            let gap = self.add_bridge(rims.edges[rim.edges.end - 1], rims.edges[next.edges.start], rims, tool, points);
            (length, gaps, longest_gap) =
                (length + self.open[self.sequence[place]].0, gaps + gap, longest_gap.max(gap));
        }
        let closes = gaps.is_finite() && rule.allows(length, gaps, longest_gap);
        if closes {
            rims.closed.push(Rim { edges: start..rims.edges.len(), is_bridged: true });
        } else {
            rims.edges.truncate(start);
            rims.points.truncate(point_count);
            points.truncate(cut_point_count);
        }
        closes
    }

    /// Adds edges from the end of one edge to the start of another. Returns their length, which is infinite if there is
    /// no way.
    fn add_bridge(
        &mut self,
        last: RimEdge,
        next: RimEdge,
        rims: &mut Rims,
        tool: &PlacedTool<'_>,
        points: &mut CutPoints,
    ) -> f64 {
        let (mut at, start, mut tool_triangle) = (last.ends[1], rims.edges.len(), last.tool_triangle);
        let ends = [at, next.ends[0]].map(|end| rims.points[end].position);
        if self.find_way([tool_triangle, next.tool_triangle], ends, tool).is_none() {
            return f64::INFINITY;
        }
        let like = points[rims.points[at].point];
        let mut add_edge = |to: CrossingId, tool_triangle: ToolTriangleId, rims: &mut Rims| {
            rims.edges.push(RimEdge { ends: [std::mem::replace(&mut at, to), to], tool_triangle, shell: last.shell });
        };
        for &triangle in self.way.iter().rev() {
            let Some(Arrival { edge, along, position, .. }) = self.arrivals[triangle] else { continue };
            let point = points.add(CutPoint { position: to_f32(position), blend: like.blend.moved(), ..like });
            let to = rims.points.add(RimPoint { point, position, on_edge: Some((edge, along)) });
            add_edge(to, std::mem::replace(&mut tool_triangle, triangle), rims);
        }
        add_edge(next.ends[0], tool_triangle, rims);
        rims.edges[start..].iter().map(|edge| rims.length_of(edge)).sum()
    }

    fn find_way(
        &mut self,
        [first, last]: [ToolTriangleId; 2],
        [from, to]: [Vec3; 2],
        tool: &PlacedTool<'_>,
    ) -> Option<()> {
        let Self { arrivals, frontier, way, steps_left, .. } = self;
        way.clear();
        if first == last {
            return Some(());
        }
        *steps_left = steps_left.checked_sub(tool.envelopes.len())?;
        refill(arrivals, tool.envelopes.len(), None);
        frontier.clear();
        let mut current = first;
        while current != last {
            let (triangle, (entry, so_far)) =
                (tool.triangle(current), arrivals[current].map_or((from, 0.0), |at| (at.position, at.distance)));
            for (edge, neighbour) in triangle.edges.into_iter().zip(triangle.neighbours) {
                if neighbour != first && arrivals[neighbour].is_none() {
                    let ends = tool.polyhedron.edges[edge].map(|end| tool.vertices[end]);
                    let along = best_place(ends, [entry, to]);
                    let position = lerp(ends[0], ends[1], along);
                    let distance = so_far + distance_squared(entry, position).sqrt();
                    arrivals[neighbour] = Some(Arrival { from: current, edge, along, position, distance });
                    frontier.push(Reverse(((distance + distance_squared(position, to).sqrt()).to_bits(), neighbour)));
                }
            }
            current = frontier.pop()?.0.1;
        }
        while let Some(arrival) = arrivals[current] {
            way.push(std::mem::replace(&mut current, arrival.from));
        }
        Some(())
    }
}
