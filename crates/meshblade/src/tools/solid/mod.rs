//! The solid tool, which serves [`Tool`]s and strokes.
//!
//! In: a mesh, and a closed polyhedron under a transform. Out: an [`Edit`], in which the front is the polyhedron's
//! outside.
//!
//! | Stage | What it gives |
//! | --- | --- |
//! | `placed` | The tool in the mesh's space |
//! | `near` | The triangles that each side keeps, and those that the tool's surface may meet |
//! | `shrink` | Their points drawn in by a hair, so that nothing merely touches |
//! | `curves` | The segments where the two surfaces cross. It uses `intersect`. |
//! | `merge` | The cut points, less those that are not needed |
//! | `rims`, `bridge` | The segments in loops |
//! | `fragments` | What is left of the crossed triangles. It and `caps` use `fill`, and that `small`. |
//! | `bodies` | The shells that get caps, by their names in `fused`. It and `caps` use `probe`. |
//! | `stretches`, `caps`, `patches` | The tool's surface within each body. In a model, `overlaps` hides what overlaps. |

mod bodies;
mod bridge;
mod caps;
mod curves;
mod fill;
mod fragments;
mod fused;
mod intersect;
mod merge;
mod near;
mod needs;
mod overlaps;
mod patches;
mod placed;
mod probe;
mod rims;
mod shrink;
mod small;
mod stretches;
mod tool;

pub use tool::Tool;
pub(super) use tool::{Corner, Polyhedron};

use self::bodies::Bodies;
use self::bridge::RimBridger;
use self::caps::Capper;
use self::curves::CurveFinder;
use self::fill::PolygonFiller;
use self::fragments::{Crossed, Fragmenter};
use self::merge::Merger;
use self::near::NearSearch;
use self::needs::Needs;
use self::overlaps::OverlapHider;
use self::patches::{PatchOptions, PatchWriter};
use self::placed::{PlacedTool, Placement};
use self::probe::Prober;
use self::rims::{Rim, RimTracer};
use self::shrink::Shrinker;
use self::stretches::Body;
use super::{CutOptions, OutlineKind, Outlines, Report};
use crate::edit::{CapUv, Edit};
use crate::error::Result;
use crate::math::{Aabb, BySide, Side, Transform};
use crate::memory::MemoryUse;
use crate::mesh::Mesh;
use crate::polygon::Bridge;

/// Depth changes no faster than distance, so points this share of its unit apart keep it right to within a tenth.
const DEPTH_SPACING: f64 = 0.2;

/// What one cut asks for, in the mesh's space and units.
pub(super) struct SolidCut<'a> {
    polyhedron: &'a Polyhedron,
    to_mesh: Transform,
    weld: f64,
    bridge: Bridge,
    wanted: BySide<bool>,
    severs_sides: bool,
    has_caps: bool,
    /// The longest that a cap's edges may be, if it has depth as a coordinate.
    depth_spacing: Option<f64>,
}

impl<'a> SolidCut<'a> {
    /// From options in the world, where `to_world` places the mesh.
    pub fn new(polyhedron: &'a Polyhedron, to_mesh: Transform, to_world: &Transform, options: &CutOptions) -> Self {
        Self {
            polyhedron,
            to_mesh,
            weld: to_world.local_length(options.weld),
            bridge: options.bridge.in_space_of(to_world),
            wanted: BySide::from_fn(|side| options.keep != Some(side.opposite())),
            severs_sides: options.islands && options.keep.is_none(),
            has_caps: options.cap.is_some(),
            depth_spacing: match options.cap.map(|cap| cap.uv) {
                Some(CapUv::Depth(unit)) => Some(DEPTH_SPACING * unit * to_world.inverse().least_stretch()),
                _ => None,
            },
        }
    }
}

/// What the tool did to a mesh.
pub(super) enum Carving {
    /// The mesh is wholly on this side.
    Missed(Side),
    /// The edit is written. If faces of the two lay in each other, a piece may have no thickness.
    Cut { had_flush_faces: bool },
}

#[derive(Default)]
pub(super) struct SolidTool {
    placement: Placement,
    stages: Stages,
}

/// Each with its output and its scratch memory.
#[derive(Default)]
struct Stages {
    search: NearSearch,
    shrinker: Shrinker,
    finder: CurveFinder,
    merger: Merger,
    tracer: RimTracer,
    bridger: RimBridger,
    fragmenter: Fragmenter,
    bodies: Bodies,
    capper: Capper,
    hider: OverlapHider,
    writer: PatchWriter,
    filler: PolygonFiller,
    prober: Prober,
}

impl SolidTool {
    /// Replaces `edit` with the cut, unless it misses.
    pub fn carve(
        &mut self,
        mesh: &Mesh,
        cut: &SolidCut<'_>,
        edit: &mut Edit,
        memory: &mut MemoryUse,
    ) -> Result<Carving> {
        let (stages, margin) = (&mut self.stages, (shrink::FARTHEST + 2.0) * mesh.tolerance());
        let bounds = cut.polyhedron.bounds.transformed(&cut.to_mesh).grown(margin);
        if !bounds.overlaps(&mesh.bounds()) {
            return Ok(Carving::Missed(Side::Front));
        }
        let mut needs = Needs::for_search(mesh, cut.polyhedron, &Aabb::enclosing(&bounds), memory)?;
        let tool = self.placement.place(cut.polyhedron, &cut.to_mesh, margin);
        stages.search.search(mesh, &tool);
        needs.add_pairs(&stages.search.result, memory)?;
        let had_flush_faces = stages.shrinker.shrink(&mut stages.search.result, &tool, mesh.tolerance());
        needs.add_segments(mesh, stages.finder.intersect_pairs(&stages.search.result, &tool), memory)?;
        stages.find_rims(mesh, &tool, cut);
        stages.write_surface(mesh, cut, edit);
        stages.write_caps(mesh, &tool, cut, edit, |bodies| needs.add_caps(cut, bodies, memory))?;
        let reached = BySide::from_fn(|side| edit.kept.iter().any(|kept| kept[side] != 0));
        Ok(match reached.only() {
            Some(side) if stages.leaves_all_on(side) && edit.caps.list.is_empty() => Carving::Missed(side),
            _ => {
                stages.finish(mesh, cut, edit);
                Carving::Cut { had_flush_faces }
            }
        })
    }

    /// Of the last cut.
    pub fn triangles_near(&self) -> usize {
        self.stages.search.result.triangles.len()
    }

    /// Adds the last cut's rims to the outlines and the report. `number` is its solid's place in the shape.
    pub fn publish_outlines(&self, number: usize, edit: &Edit, outlines: &mut Outlines, report: &mut Report) {
        let rims = &self.stages.tracer.result;
        let mut publish = |rim: &Rim, kind: OutlineKind| {
            let edges = rims.edges_of(rim);
            let ends = edges.iter().map(|edge| edge.ends.map(|end| rims.points[end].point));
            let starts = ends.clone().filter(|[from, to]| from != to).map(|[from, _]| from);
            let last = ends.clone().next_back().filter(|_| kind == OutlineKind::Open).map(|[_, to]| to);
            if starts.clone().next().is_some() {
                let positions = starts.chain(last).map(|point| edit.vertices.points[point].position);
                outlines.push(positions, kind, rim.is_bridged, number);
                report.capped += usize::from(kind == OutlineKind::Outer);
                report.open += usize::from(kind == OutlineKind::Open);
                report.bridged += usize::from(rim.is_bridged);
            }
        };
        rims.closed.iter().for_each(|rim| publish(rim, OutlineKind::Outer));
        rims.open.iter().for_each(|rim| publish(rim, OutlineKind::Open));
        report.forced_ears += self.stages.filler.folded;
    }
}

impl Stages {
    fn find_rims(&mut self, mesh: &Mesh, tool: &PlacedTool<'_>, cut: &SolidCut<'_>) {
        let (near, tolerance) = (&self.search.result, mesh.tolerance());
        self.finder.join_into_curves(near, tool, tolerance);
        self.merger.merge(mesh, near, &self.finder.result, cut.polyhedron, cut.weld.max(tolerance));
        self.tracer.trace(&self.finder.result, &self.merger, &near.shells);
        self.bridger.close_gaps(&mut self.tracer.result, tool, cut.bridge, &mut self.merger.points);
    }

    /// Whether the triangles that are crossed, if any, only touch the other side.
    fn leaves_all_on(&self, side: Side) -> bool {
        !self.fragmenter.has_work()
            || (self.tracer.result.have_all_collapsed() && self.merger.snaps_all_beyond(side, &self.finder.result))
    }

    fn write_surface(&mut self, mesh: &Mesh, cut: &SolidCut<'_>, edit: &mut Edit) {
        let (near, curves) = (&self.search.result, &self.finder.result);
        std::mem::swap(&mut edit.kept, &mut self.search.kept);
        edit.vertices.reset(mesh, &mut self.merger.points, cut.severs_sides);
        self.filler.folded = 0;
        self.fragmenter.keep_whole_triangles(near, curves, &mut self.merger, edit);
        let crossed = Crossed { mesh, near, curves, merger: &self.merger };
        self.fragmenter.write_fragments(crossed, cut.wanted, cut.weld > 0.0, &mut self.filler, edit);
    }

    fn write_caps(
        &mut self,
        mesh: &Mesh,
        tool: &PlacedTool<'_>,
        cut: &SolidCut<'_>,
        edit: &mut Edit,
        make_room: impl FnOnce(usize) -> Result<()>,
    ) -> Result<()> {
        let Self { search: NearSearch { result: near, .. }, tracer: RimTracer { result: rims, .. }, .. } = self;
        let Self { bodies, capper, prober, filler, .. } = self;
        edit.caps.clear();
        capper.begin_cut();
        if !cut.has_caps {
            return Ok(());
        }
        // Asking whether a piece of an open mesh is closed would cost a look at all of it.
        let is_closed = !mesh.data.may_have_cracks && mesh.is_closed();
        bodies.find((mesh, near, is_closed), tool, (rims, &edit.vertices.points), prober);
        make_room(bodies.ids().count())?;
        for id in bodies.ids() {
            let body = Body { id, bodies, rims, mesh, tool };
            capper.add_cap(body, cut.depth_spacing, filler, &mut edit.vertices);
            if !is_closed {
                capper.drop_unless_solid(body, near, &edit.vertices, prober);
            }
        }
        if mesh.data.layout.model.is_some() {
            self.hider.hide_overlaps(mesh, (tool, bodies), filler, &mut edit.vertices, &mut capper.triangles);
        }
        let options =
            PatchOptions { sides: cut.wanted, are_flat: cut.depth_spacing.is_some(), is_welded: cut.weld > 0.0 };
        self.writer.write_patches(&capper.triangles, (bodies, rims), tool, options, edit);
        Ok(())
    }

    fn finish(&self, mesh: &Mesh, cut: &SolidCut<'_>, edit: &mut Edit) {
        for side in Side::BOTH.into_iter().filter(|side| !cut.wanted[*side]) {
            edit.kept.iter_mut().for_each(|kept| kept[side] = 0);
        }
        (edit.parts_sides, edit.leaves_a_gap, edit.push) = (true, true, None);
        // All that is left of a connected mesh reaches a rim, so one rim's cap holds each side together.
        let rims = &self.tracer.result;
        edit.leaves_sides_connected = rims.closed.len() == 1
            && rims.open.is_empty()
            && !edit.caps.list.is_empty()
            && cut.polyhedron.spanning_trees.len() == 1
            && !mesh.data.may_have_cracks;
    }
}
