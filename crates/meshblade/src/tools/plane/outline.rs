//! Traces the section: the outlines that the caps must fill.
//!
//! In: the crossings and their strips. Out: for each side, loops in regions with holes.
//!
//! A side's outline is the boundary of what it gets of the met triangles. Each strip gives both sides an edge, and a
//! triangle that lies along the plane gives its own side one. Opposite edges cancel, and [`crate::polygon`] makes
//! loops of the rest. The two sides' loops differ only where the rim of an open mesh lies in the plane.
//!
//! Edges that do not chain are mended first, and in a model so are those of faces that are doubled in reverse.

use super::classify::Slab;
use super::crossings::{Contact, Crossings};
use super::seams::mark_seams;
use super::strips::Strips;
use crate::bvh::MedianTrees;
use crate::collections::{Id, PairTable};
use crate::ids::CutPointId;
use crate::math::vector::{flatten, to_f64};
use crate::math::{BySide, Side};
use crate::mesh::Mesh;
use crate::polygon::{Bridge, Bridger, Chainer, DirectedEdge, FlatPoints, Loop, Loops, Nester, Repairer};

/// Two cut points, and how often each side's outline runs from the first to the second, less the reverse.
/// Outlines run as the back piece's cap does, and the front piece's cap is their reverse.
#[derive(Clone, Copy)]
pub(super) struct SectionEdge {
    pub ends: [CutPointId; 2],
    counts: BySide<i32>,
    /// The surface passes through the plane here, and does not just touch it.
    is_crossing: bool,
    /// On a seam, the other side's rim that is beside its middle, and how far along that.
    pub other_lip: Option<([CutPointId; 2], f64)>,
}

impl SectionEdge {
    /// An edge that just one side has is a rim of the mesh.
    pub fn rim_side(&self) -> Option<Side> {
        BySide::from_fn(|side| self.counts[side] != 0).only()
    }

    fn is_doubled(&self) -> bool {
        self.is_crossing && self.counts == BySide::default()
    }

    fn seen_from(&self, side: Side, is_model: bool) -> DirectedEdge {
        let is_rim = self.counts[side.opposite()] == 0 && self.other_lip.is_none();
        DirectedEdge { ends: self.ends, count: self.counts[side], is_rim, is_doubled: is_model && self.is_doubled() }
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
    /// A closed model's doubled faces need no cap to stay closed, and get one to look solid. So each region that was
    /// mended, by its place, needs its reverse as well, hidden; and then these loops need hidden caps.
    pub mended_regions: Vec<usize>,
    pub closing_loops: Loops,
    mended_edges: Vec<DirectedEdge>,
    by_ends: PairTable,
    rim_trees: MedianTrees<2>,
    chainer: Chainer,
    repairer: Repairer,
    bridger: Bridger,
    nester: Nester,
}

impl Section {
    pub fn trace(&mut self, mesh: &Mesh, crossings: &Crossings, strips: &Strips, slab: &Slab, bridge: Bridge) {
        self.flat.clear();
        self.flat.extend(crossings.points.iter().map(|point| flatten(slab.plane.normal(), to_f64(point.position))));
        self.count_edges(crossings, strips);
        self.sides_differ = self.edges.iter().any(|edge| edge.counts.front() != edge.counts.back());
        self.mended_regions.clear();
        self.closing_loops.clear();
        if self.sides_differ {
            mark_seams(&mut self.edges, &self.flat, 2.0 * slab.crack_width, &mut self.rim_trees);
            self.trace_side(mesh, crossings, Side::Front, bridge);
        }
        self.trace_side(mesh, crossings, Side::Back, bridge);
    }

    pub fn loops(&self, side: Side) -> &Loops {
        &self.loops[if self.sides_differ { side } else { Side::Back }]
    }

    fn trace_side(&mut self, mesh: &Mesh, crossings: &Crossings, side: Side, bridge: Bridge) {
        let (is_model, noise, shell_of) =
            (mesh.data.layout.model.is_some(), mesh.noise(), |point| crossings.points[point].shell);
        let (edges, loops) = (self.edges.iter().map(|edge| edge.seen_from(side, is_model)), &mut self.loops[side]);
        self.chainer.chain(edges.clone(), &self.flat, loops);
        let needs_repair = self.chainer.met_a_fault() || (is_model && self.edges.iter().any(SectionEdge::is_doubled));
        if needs_repair {
            self.mended_edges.clear();
            self.mended_edges.extend(edges);
            self.repairer.mend(&mut self.mended_edges, &self.flat, noise);
            if mesh.is_closed() {
                for ring in loops.closed.iter().filter(|ring| self.repairer.has_mended(loops.points_of(ring)[0])) {
                    self.closing_loops.copy(loops, ring);
                }
            }
            self.chainer.chain(self.mended_edges.iter().copied(), &self.flat, loops);
        }
        self.bridger.close_gaps(self.chainer.open_chains(), &self.flat, bridge, noise, loops);
        if is_model && bridge == Bridge::Short {
            self.bridger.close_buried_gaps(&self.flat, bridge, noise, loops);
        }
        if needs_repair {
            self.repairer.orient_by_nesting(loops, &self.flat, shell_of, noise);
        }
        self.nester.group_into_regions(loops, &self.flat, shell_of, noise);
        if needs_repair && mesh.is_closed() {
            self.list_mended_regions();
        }
    }

    fn list_mended_regions(&mut self) {
        let loops = &self.loops[Side::Back];
        let mut is_mended = |ring: &Loop| self.repairer.has_mended(loops.points_of(ring)[0]);
        for (place, region) in loops.regions().enumerate() {
            if region.iter().any(&mut is_mended) {
                self.mended_regions.push(place);
                region.iter().filter(|ring| !is_mended(ring)).for_each(|ring| self.closing_loops.copy(loops, ring));
            }
        }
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
            self.edges.push(SectionEdge {
                ends: [a, b],
                counts,
                is_crossing: counts == BySide::new(1, 1),
                other_lip: None,
            });
        } else {
            let edge = &mut self.edges[at];
            let sign = if edge.ends[0] == a { 1 } else { -1 };
            edge.counts = BySide::from_fn(|side| edge.counts[side] + sign * counts[side]);
        }
    }
}
