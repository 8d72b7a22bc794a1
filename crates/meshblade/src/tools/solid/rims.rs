//! Strings the segments into the rims that caps must have.
//!
//! In: the segments. Out: rims, closed or open, whose edges run as the back piece's cap does.
//!
//! A closed mesh gives only closed rims. In an open one a flipped face makes its segment run backwards, so the segments
//! between two branchings first take the direction that most of their length has.

use std::ops::Range;

use super::curves::{CrossingId, Curves, Edge, SegmentId};
use super::fused::FusedShells;
use super::merge::Merger;
use super::tool::{ToolEdgeId, ToolTriangleId};
use crate::collections::{Id, IdVec, OptionalId, refill};
use crate::ids::{CutPointId, ShellId};
use crate::math::vector::{Vec3, distance_squared};

/// A crossing, or after those a point where a bridge passes one of the tool's edges.
#[derive(Clone, Copy)]
pub(super) struct RimPoint {
    pub point: CutPointId,
    pub position: Vec3,
    /// The tool's edge that it is on, and how far along.
    pub on_edge: Option<(ToolEdgeId, f64)>,
}

/// The cap is on its left.
#[derive(Clone, Copy)]
pub(super) struct RimEdge {
    pub ends: [CrossingId; 2],
    pub tool_triangle: ToolTriangleId,
    /// Of the mesh's triangle, or for a bridge of the one before it.
    pub shell: ShellId,
}

#[derive(Clone)]
pub(super) struct Rim {
    /// In [`Rims::edges`].
    pub edges: Range<usize>,
    pub is_bridged: bool,
}

#[derive(Default)]
pub(super) struct Rims {
    pub points: IdVec<CrossingId, RimPoint>,
    pub edges: Vec<RimEdge>,
    pub closed: Vec<Rim>,
    pub open: Vec<Rim>,
}

impl Rims {
    pub fn edges_of(&self, rim: &Rim) -> &[RimEdge] {
        &self.edges[rim.edges.clone()]
    }

    pub fn length_of(&self, edge: &RimEdge) -> f64 {
        distance_squared(self.points[edge.ends[0]].position, self.points[edge.ends[1]].position).sqrt()
    }

    /// Whether there are some, and welding has left each as a point or a line, as where a corner just pokes through.
    pub fn have_all_collapsed(&self) -> bool {
        let has_length = |edge: &&RimEdge| self.points[edge.ends[0]].point != self.points[edge.ends[1]].point;
        let sides_of = |rim: &Rim| self.edges_of(rim).iter().filter(has_length).count();
        !self.edges.is_empty()
            && self.closed.iter().all(|rim| sides_of(rim) < 3)
            && self.open.iter().all(|rim| sides_of(rim) == 0)
    }

    /// Makes a rim of edges that are not yet listed.
    fn list(&mut self, edges: impl Iterator<Item = RimEdge>) -> Rim {
        let start = self.edges.len();
        self.edges.extend(edges);
        Rim { edges: start..self.edges.len(), is_bridged: false }
    }
}

#[derive(Clone, Copy, Default)]
struct Junction {
    /// The last segment that leaves it and is not used yet. Each names the one before.
    leaving: OptionalId<SegmentId>,
    /// Segments that leave, less those that arrive.
    excess: i32,
    /// Where the path at hand left it, if it did. It may be stale.
    place_on_path: u32,
}

#[derive(Default)]
pub(super) struct RimTracer {
    pub result: Rims,
    edges: IdVec<SegmentId, RimEdge>,
    earlier_leaving: IdVec<SegmentId, OptionalId<SegmentId>>,
    junctions: IdVec<CrossingId, Junction>,
    path: Vec<RimEdge>,
    is_oriented: IdVec<SegmentId, bool>,
    /// Segments, and whether each runs against the first.
    stretch: Vec<(SegmentId, bool)>,
}

impl RimTracer {
    pub fn trace(&mut self, curves: &Curves, merger: &Merger, shells: &FusedShells) {
        let Rims { points, edges, closed, open } = &mut self.result;
        points.clear();
        points.extend(curves.crossings.iter().zip(merger.crossings.iter()).map(|(crossing, merged)| RimPoint {
            point: merged.point,
            position: crossing.position,
            on_edge: if let Edge::Tool(edge) = crossing.edge { Some((edge, crossing.along)) } else { None },
        }));
        edges.clear();
        closed.clear();
        open.clear();
        self.edges.clear();
        self.edges.extend(curves.segments.iter().map(|segment| RimEdge {
            ends: [segment.ends[1], segment.ends[0]],
            tool_triangle: segment.tool_triangle,
            shell: shells.name_of(merger.points[merger.crossings[segment.ends[0]].point].shell),
        }));
        self.mend_flipped_segments(curves);
        self.list_junctions();
        for start in curves.crossings.ids() {
            (0..self.junctions[start].excess).for_each(|_| self.walk_from(start));
        }
        curves.crossings.ids().for_each(|start| self.walk_from(start));
    }

    fn mend_flipped_segments(&mut self, curves: &Curves) {
        refill(&mut self.is_oriented, self.edges.len(), false);
        for (id, crossing) in curves.crossings.with_ids() {
            let Some([first, _]) = crossing.two_segments().filter(|_| curves.arriving_and_leaving(id).is_none()) else {
                continue;
            };
            self.gather_stretch(curves, first);
            let length = |&(segment, is_against): &(SegmentId, bool)| {
                self.result.length_of(&self.edges[segment]) * if is_against { -1.0 } else { 1.0 }
            };
            let most_are_against = self.stretch.iter().map(length).sum::<f64>() < 0.0;
            for (segment, _) in self.stretch.iter().filter(|(_, is_against)| *is_against != most_are_against) {
                self.edges[*segment].ends.reverse();
            }
        }
    }

    /// Follows a segment both ways, as far as its curve does not branch. It gives nothing if that was done before.
    fn gather_stretch(&mut self, curves: &Curves, first: SegmentId) {
        self.stretch.clear();
        if std::mem::replace(&mut self.is_oriented[first], true) {
            return;
        }
        self.stretch.push((first, false));
        for end in 0..2 {
            let (mut segment, mut at) = (first, self.edges[first].ends[end]);
            while let Some([a, b]) = curves.crossings[at].two_segments() {
                segment = if a == segment { b } else { a };
                if std::mem::replace(&mut self.is_oriented[segment], true) {
                    break;
                }
                let is_against = self.edges[segment].ends[end] == at;
                self.stretch.push((segment, is_against));
                at = self.edges[segment].ends[if is_against { 1 - end } else { end }];
            }
        }
    }

    fn list_junctions(&mut self) {
        refill(&mut self.junctions, self.result.points.len(), Junction::default());
        self.earlier_leaving.clear();
        for (id, &RimEdge { ends: [from, to], .. }) in self.edges.with_ids() {
            self.earlier_leaving.push(std::mem::replace(&mut self.junctions[from].leaving, id.into()));
            self.junctions[from].excess += 1;
            self.junctions[to].excess -= 1;
        }
    }

    /// Follows unused segments until none is left. Wherever the path comes back to itself, that much is a closed rim.
    fn walk_from(&mut self, mut at: CrossingId) {
        let Self { result, edges, earlier_leaving, junctions, path, .. } = self;
        while let Some(segment) = junctions[at].leaving.get() {
            junctions[at] =
                Junction { leaving: earlier_leaving[segment], place_on_path: path.len() as u32, ..junctions[at] };
            path.push(edges[segment]);
            at = edges[segment].ends[1];
            let place = junctions[at].place_on_path.index();
            if path.get(place).is_some_and(|edge| edge.ends[0] == at) {
                let rim = result.list(path.drain(place..));
                result.closed.push(rim);
            }
        }
        if !path.is_empty() {
            let rim = result.list(path.drain(..));
            result.open.push(rim);
        }
    }
}
