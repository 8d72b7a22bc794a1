//! Traces the section: the outlines that the caps must fill.
//!
//! In: the crossings and their strips. Out: for each side, loops in regions with holes.
//!
//! A side's outline is the boundary of what it gets of the met triangles. Each strip gives both sides an edge, and a
//! triangle that lies along the plane gives its own side one. Opposite edges cancel, and [`crate::polygon`] makes
//! loops of the rest. The two sides' loops differ only where the rim of an open mesh lies in the plane.

use super::crossings::{Contact, Crossings};
use super::strips::Strips;
use crate::collections::{Id, PairTable};
use crate::ids::CutPointId;
use crate::math::vector::{Vec3, flatten, to_f64};
use crate::math::{BySide, Side};
use crate::polygon::{Bridge, Bridger, Chainer, DirectedEdge, FlatPoints, Loops, Nester};

/// Two cut points, and how often each side's outline runs from the first to the second, less the reverse.
/// Outlines run as the back piece's cap does, and the front piece's cap is their reverse.
#[derive(Clone, Copy)]
pub(super) struct SectionEdge {
    pub ends: [CutPointId; 2],
    counts: BySide<i32>,
}

impl SectionEdge {
    /// An edge that the other side does not have is a rim of the mesh.
    fn seen_from(&self, side: Side) -> DirectedEdge {
        DirectedEdge { ends: self.ends, count: self.counts[side], is_rim: self.counts[side.opposite()] == 0 }
    }
}

#[derive(Default)]
pub(super) struct Section {
    /// Anticlockwise here is anticlockwise from the plane's front.
    pub flat: FlatPoints,
    /// Every edge in the plane, cancelled ones too.
    pub edges: Vec<SectionEdge>,
    pub sides_differ: bool,
    /// The front's are in use only when the sides differ.
    loops: BySide<Loops>,
    by_ends: PairTable,
    chainer: Chainer,
    bridger: Bridger,
    nester: Nester,
}

impl Section {
    pub fn trace(&mut self, crossings: &Crossings, strips: &Strips, normal: Vec3, bridge: Bridge, noise: f64) {
        self.flat.clear();
        self.flat.extend(crossings.points.iter().map(|point| flatten(normal, to_f64(point.position))));
        self.count_edges(crossings, strips);
        self.sides_differ = self.edges.iter().any(|edge| edge.counts.front() != edge.counts.back());
        for &side in if self.sides_differ { &Side::BOTH[..] } else { &[Side::Back] } {
            let (edges, loops) = (self.edges.iter().map(|edge| edge.seen_from(side)), &mut self.loops[side]);
            let open_chains = self.chainer.chain(edges, &self.flat, loops);
            self.bridger.close_gaps(open_chains, &self.flat, bridge, noise, loops);
            self.nester.group_into_regions(loops, &self.flat, |point| crossings.points[point].shell, noise);
        }
    }

    pub fn loops(&self, side: Side) -> &Loops {
        &self.loops[if self.sides_differ { side } else { Side::Back }]
    }

    fn count_edges(&mut self, crossings: &Crossings, strips: &Strips) {
        let strip_count = strips.list.len();
        self.edges.clear();
        self.by_ends.reset(strip_count + 3 * crossings.triangles.len().saturating_sub(strip_count));
        for ends in strips.outline_edges(crossings) {
            self.count_edge(ends, BySide::new(1, 1));
        }
        for triangle in crossings.triangles.iter() {
            let Contact::Touches { side, corners } = triangle.contact else { continue };
            let counts = if side == Side::Front { BySide::new(1, 0) } else { BySide::new(0, -1) };
            for (from, to) in (0..3).filter_map(|k| corners[k].get().zip(corners[(k + 1) % 3].get())) {
                self.count_edge([crossings.point_of(from), crossings.point_of(to)], counts);
            }
        }
    }

    #[inline(always)]
    fn count_edge(&mut self, [a, b]: [CutPointId; 2], counts: BySide<i32>) {
        if a == b {
            return;
        }
        let (at, is_new) = self.by_ends.number([a.min(b).raw(), a.max(b).raw()]);
        if is_new {
            self.edges.push(SectionEdge { ends: [a, b], counts });
        } else {
            let edge = &mut self.edges[at];
            let sign = if edge.ends[0] == a { 1 } else { -1 };
            edge.counts = BySide::from_fn(|side| edge.counts[side] + sign * counts[side]);
        }
    }
}
