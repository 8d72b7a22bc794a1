//! Chains directed edges into loops.
//!
//! In: edges between point ids. Out: closed loops, and the open chains that are left.
//!
//! An edge is followed by the one that leaves its end. Each is used exactly once, so edges that balance at every
//! point, as a closed mesh's do, leave no open chain, however the points were rounded. Coordinates matter only at a
//! junction, where several edges leave one point.

use std::ops::Range;

use super::{FlatPoints, Loops};
use crate::collections::{Id, IdVec, OptionalId, id_type, refill, sort_short};
use crate::ids::CutPointId;
use crate::math::vector::{orient2d, pseudo_angle};

#[derive(Clone, Copy, Debug)]
pub struct DirectedEdge {
    pub ends: [CutPointId; 2],
    /// How often the outline runs from the first end to the second, less the reverse.
    pub count: i32,
    /// It bounds an opening that the mesh already had. A loop of nothing else is dropped, so the opening stays open.
    pub is_rim: bool,
    /// Its count is 0 because the surface there is doubled in reverse, and it should count as an edge all the same.
    pub is_doubled: bool,
}

/// Paths with two ends.
#[derive(Default)]
pub struct OpenChains {
    pub(super) points: Vec<CutPointId>,
    pub(super) ranges: Vec<Range<usize>>,
}

id_type! {
    /// One use of an edge.
    ArcId,
}

#[derive(Clone, Copy)]
struct Arc {
    from: CutPointId,
    to: CutPointId,
    next: OptionalId<ArcId>,
    /// Which copy of a doubled edge it is.
    copy: u32,
    has_previous: bool,
    is_rim: bool,
    is_used: bool,
}

/// The arcs at a point.
#[derive(Clone, Copy, Default)]
struct Degree {
    leaving: u32,
    arriving: u32,
    last_leaving: ArcId,
    /// Where the point last stood among the open chains' points. It may be stale.
    place_in_chains: u32,
}

/// An arc's end at a junction.
#[derive(Clone, Copy)]
struct Spoke {
    point: CutPointId,
    angle: f64,
    /// Breaks ties, so that doubled edges nest like brackets.
    rank: i64,
    arc: ArcId,
    leaves: bool,
}

impl OpenChains {
    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }
}

#[derive(Default)]
pub struct Chainer {
    arcs: IdVec<ArcId, Arc>,
    degrees: IdVec<CutPointId, Degree>,
    spokes: Vec<Spoke>,
    unmatched: Vec<ArcId>,
    chains: OpenChains,
}

fn link(arcs: &mut IdVec<ArcId, Arc>, arc: ArcId, next: ArcId) {
    arcs[arc].next = next.into();
    arcs[next].has_previous = true;
}

impl Chainer {
    /// Replaces `loops` with those that close, and returns the chains that do not.
    pub fn chain(
        &mut self,
        edges: impl Iterator<Item = DirectedEdge>,
        flat: &FlatPoints,
        loops: &mut Loops,
    ) -> &OpenChains {
        self.list_arcs(edges, flat.len());
        self.link_outside_junctions(flat);
        if !self.spokes.is_empty() {
            self.link_junctions(flat);
        }
        loops.clear();
        self.chains.points.clear();
        self.chains.ranges.clear();
        for first in self.arcs.ids() {
            if !self.arcs[first].has_previous {
                self.walk_open_chain(first, flat, loops);
            }
        }
        for first in self.arcs.ids() {
            self.walk_loop(first, flat, loops);
        }
        &self.chains
    }

    /// Whether, in the last call, edges met at a point and did not go on as they came, as at a flipped face or a fin.
    pub fn met_a_fault(&self) -> bool {
        !self.chains.points.is_empty()
            && self
                .degrees
                .iter()
                .any(|degree| degree.leaving != degree.arriving && degree.leaving + degree.arriving > 1)
    }

    /// Those of the last call.
    pub fn open_chains(&self) -> &OpenChains {
        &self.chains
    }

    fn list_arcs(&mut self, edges: impl Iterator<Item = DirectedEdge>, point_count: usize) {
        self.arcs.clear();
        refill(&mut self.degrees, point_count, Degree::default());
        for DirectedEdge { ends: [a, b], count, is_rim, .. } in edges {
            let [from, to] = if count > 0 { [a, b] } else { [b, a] };
            for copy in 0..count.unsigned_abs() {
                let arc = Arc { from, to, next: OptionalId::NONE, copy, has_previous: false, is_rim, is_used: false };
                self.degrees[from].last_leaving = self.arcs.add(arc);
                self.degrees[from].leaving += 1;
                self.degrees[to].arriving += 1;
            }
        }
    }

    /// Links each arc that has only one way on, and lists the spokes of the junctions.
    fn link_outside_junctions(&mut self, flat: &FlatPoints) {
        self.spokes.clear();
        for arc in self.arcs.ids() {
            let Arc { from, to, copy, .. } = self.arcs[arc];
            for (point, other, leaves) in [(from, to, true), (to, from, false)] {
                let degree = self.degrees[point];
                if degree.leaving > 1 || degree.arriving > 1 {
                    let angle = pseudo_angle([flat[other][0] - flat[point][0], flat[other][1] - flat[point][1]]);
                    let rank = if leaves { i64::from(copy) } else { -1 - i64::from(copy) };
                    self.spokes.push(Spoke { point, angle, rank, arc, leaves });
                } else if !leaves && degree.leaving == 1 {
                    link(&mut self.arcs, arc, degree.last_leaving);
                }
            }
        }
    }

    /// Going anticlockwise round a point, material starts at an arc that leaves and ends at one that arrives.
    /// Matching them like brackets gives loops that touch and never cross.
    fn link_junctions(&mut self, flat: &FlatPoints) {
        let origin = flat[self.arcs[ArcId(0)].from];
        let doubled_area: f64 = self.arcs.iter().map(|arc| orient2d(origin, flat[arc.from], flat[arc.to])).sum();
        if doubled_area < 0.0 {
            // The mesh is inside out, and its material is on the right.
            self.spokes.iter_mut().for_each(|spoke| spoke.angle = -spoke.angle);
        }
        sort_short(&mut self.spokes, |a, b| {
            a.point.cmp(&b.point).then(a.angle.total_cmp(&b.angle)).then((a.rank, a.arc).cmp(&(b.rank, b.arc)))
        });
        for junction in self.spokes.chunk_by(|a, b| a.point == b.point) {
            self.unmatched.clear();
            // The second turn closes the brackets that span the angle 0.
            for is_first_turn in [true, false] {
                for spoke in junction {
                    if spoke.leaves && is_first_turn {
                        self.unmatched.push(spoke.arc);
                    } else if !spoke.leaves
                        && self.arcs[spoke.arc].next.is_none()
                        && let Some(next) = self.unmatched.pop()
                    {
                        link(&mut self.arcs, spoke.arc, next);
                    }
                }
            }
        }
    }

    /// Where the chain comes back to a point, as round a solid with a fin, the stretch between is a loop.
    fn walk_open_chain(&mut self, first: ArcId, flat: &FlatPoints, loops: &mut Loops) {
        let OpenChains { points, ranges } = &mut self.chains;
        let (start, mut next, mut point, mut is_all_rim) = (points.len(), Some(first), self.arcs[first].from, true);
        loop {
            let place = self.degrees[point].place_in_chains.index();
            if place >= start && points.get(place) == Some(&point) {
                let loop_start = loops.points.len();
                loops.points.extend(points.drain(place..));
                loops.closed.push(loops.measure(loop_start, flat));
            }
            self.degrees[point].place_in_chains = points.len() as u32;
            points.push(point);
            let Some(arc) = next.map(|id| &mut self.arcs[id]) else { break };
            arc.is_used = true;
            is_all_rim &= arc.is_rim;
            (point, next) = (arc.to, arc.next.get());
        }
        if !is_all_rim && points.len() - start > 1 {
            ranges.push(start..points.len());
        }
    }

    fn walk_loop(&mut self, first: ArcId, flat: &FlatPoints, loops: &mut Loops) {
        let (start, mut next, mut is_all_rim) = (loops.points.len(), Some(first), true);
        while let Some(arc) = next.map(|id| &mut self.arcs[id]).filter(|arc| !arc.is_used) {
            loops.points.push(arc.from);
            arc.is_used = true;
            is_all_rim &= arc.is_rim;
            next = arc.next.get();
        }
        if is_all_rim { loops.points.truncate(start) } else { loops.closed.push(loops.measure(start, flat)) }
    }
}

#[cfg(test)]
mod tests {
    use crate::polygon::Bridge;
    use crate::polygon::drawing::Drawing;

    #[test]
    fn squares_that_share_a_corner_are_two_loops() {
        let squares = Drawing::default().solid([0, 0], [1, 1]).solid([1, 1], [3, 3]);
        assert_eq!(squares.areas(Bridge::Never), [[1.0], [4.0]]);
    }

    #[test]
    fn a_doubled_outline_is_two_loops() {
        let mut square = Drawing::default().solid([0, 0], [1, 1]);
        square.edges.iter_mut().for_each(|edge| edge.count = 2);
        assert_eq!(square.areas(Bridge::Never), [[1.0], [1.0]]);
    }

    #[test]
    fn a_fin_is_left_open_and_its_solid_closes() {
        let loops = Drawing::default().path(&[[5, 4], [2, 2]]).solid([0, 0], [2, 2]).loops(Bridge::Never);
        assert_eq!((loops.closed.len(), loops.closed[0].doubled_area, loops.open.len()), (1, 8.0, 1));
    }

    #[test]
    fn a_rim_is_no_loop() {
        let mut square = Drawing::default().solid([0, 0], [1, 1]);
        square.edges.iter_mut().for_each(|edge| edge.is_rim = true);
        assert!(square.areas(Bridge::Always).is_empty());
    }
}
