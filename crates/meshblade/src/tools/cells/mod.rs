//! The cell tool, which shatters.
//!
//! In: a mesh and [`Cells`]. Out: an [`Edit`] for each cell that has any of the mesh, and then the bonds.
//!
//! | Stage | What it gives |
//! | --- | --- |
//! | `pattern`, `scatter` | Seeds, before the cut |
//! | `diagram` | Each cell's walls and box, by way of `convex` |
//! | `surface` | The mesh as triangles of points. `winding` and `lids` close an open one. |
//! | `divide` | Each cell's `portion`, by one `clip` after another |
//! | `weld` | Points merged, if the options ask |
//! | `shard`, `caps` | The portion as an edit |
//! | `crater` | For an impact, a solid tool that carves what the cells leave |
//! | `bonds` | Which pieces share faces |
//!
//! Each cell is clipped by itself, and is closed by its own ids. Neighbours meet because they clip the same triangles by
//! the same plane, and round positions only at the end.

mod bonds;
mod caps;
mod clip;
mod convex;
mod crater;
mod diagram;
mod divide;
mod lids;
mod outliner;
mod pattern;
mod portion;
mod scatter;
mod seeds;
mod shard;
mod surface;
mod weld;
mod winding;

pub use bonds::Bond;
pub use pattern::Pattern;
pub use seeds::Cells;

use self::bonds::SharedFace;
use self::caps::{Capper, Cohesion, Shard};
use self::clip::Clipper;
use self::diagram::Diagram;
use self::divide::{Divider, Workbench};
use self::lids::{Gaps, LidMaker};
use self::shard::ShardWriter;
use self::surface::{Bodies, Surface};
use self::weld::Welder;
use super::plane::HAIRLINE;
use super::{CutOptions, Outlines, Piece, Report, Tool};
use crate::collections::Id;
use crate::edit::Edit;
use crate::error::Result;
use crate::math::vector::largest;
use crate::math::{Side, Transform};
use crate::memory::{MemoryUse, Stage, ask_for, bytes, reserve};
use crate::mesh::{Mesh, SKINNED_CLUSTER_BYTES};

/// For the diagram, and as much again for the crater.
const BYTES_PER_SEED: usize = 10_000;

/// What one shatter asks for.
#[derive(Clone, Copy)]
pub(super) struct CellCut<'a> {
    pub mesh: &'a Mesh,
    pub to_world: &'a Transform,
    pub cells: &'a Cells,
    pub options: &'a CutOptions,
}

/// A cell whose edit has been written.
pub(super) struct WrittenCell {
    pub seed: usize,
    /// It is known to be one piece, though perhaps of several shells.
    pub is_one_island: bool,
}

/// What an impact's cells leave of a mesh's box.
pub(super) enum Rest {
    Nothing,
    /// All that is outside this tool, which is in the mesh's space.
    Outside(Tool),
    Everything,
}

/// The stages, each with its output and its scratch memory.
#[derive(Default)]
pub(super) struct CellTool {
    diagram: Diagram,
    surface: Surface,
    bodies: Bodies,
    lid_maker: LidMaker,
    divider: Divider,
    clipper: Clipper,
    welder: Welder,
    writer: ShardWriter,
    capper: Capper,
    shared_faces: Vec<SharedFace>,
}

impl CellTool {
    /// The first step.
    pub fn find_cells(&mut self, &CellCut { mesh, to_world, cells, .. }: &CellCut<'_>) -> Result<()> {
        ask_for(bytes(cells.0.points.len(), BYTES_PER_SEED))?;
        self.diagram.build(&cells.0, &mesh.bounds(), mesh.tolerance(), to_world)
    }

    pub fn rest(&self, cells: &Cells) -> Result<Rest> {
        let (diagram, cell_count) = (&self.diagram, cells.0.cell_count);
        if diagram.cells.is_empty() {
            return Ok(Rest::Everything);
        } else if diagram.cells.iter().flat_map(|cell| diagram.walls_of(cell)).all(|wall| wall.neighbour < cell_count) {
            return Ok(Rest::Nothing);
        }
        ask_for(bytes(cells.0.points.len(), BYTES_PER_SEED))?;
        // Only a crater that is lost in the rounding of the mesh's coordinates makes no tool.
        Ok(crater::tool_of(diagram, cell_count).map_or(Rest::Everything, Rest::Outside))
    }

    /// Prepares for [`write_next_edit`](Self::write_next_edit).
    pub fn read_mesh(&mut self, cut: &CellCut<'_>, memory: &mut MemoryUse, report: &mut Report) -> Result<()> {
        let (Self { diagram, surface, bodies, lid_maker, divider, clipper, shared_faces, .. }, mesh) = (self, cut.mesh);
        let data = &mesh.data;
        let scratch = bytes(data.stored_count, if mesh.is_closed() { 100 } else { 2500 })
            + bytes(data.point_end().index(), 200)
            + bytes(diagram.cells.len(), BYTES_PER_SEED);
        if mesh.pose().is_some() {
            ask_for(scratch + data.pose_bytes() + bytes(data.clusters.len(), SKINNED_CLUSTER_BYTES))?;
        }
        memory.reuse(Stage::Cells, scratch)?;
        surface.read(mesh);
        if !mesh.is_closed() {
            let (bridge, hairline) =
                (cut.options.bridge.in_space_of(cut.to_world), HAIRLINE * largest(mesh.bounds().size()));
            let gaps = Gaps { bridge, hairline, noise: mesh.noise() };
            [report.bridged, report.open] = lid_maker.close(surface, &gaps, &mut clipper.outliner, bodies);
        } else if mesh.data.layout.model.is_some() {
            bodies.find(surface);
        }
        surface.measure(mesh);
        shared_faces.clear();
        divider.start(mesh, surface, diagram);
        Ok(())
    }

    /// Replaces `edit` with the next cell's, whose share of the mesh is the back. `None` after the last.
    pub fn write_next_edit(
        &mut self,
        cut: &CellCut<'_>,
        edit: &mut Edit,
        outlines: &mut Outlines,
        report: &mut Report,
    ) -> Result<Option<WrittenCell>> {
        let Self { diagram, surface, bodies, divider, clipper, welder, writer, capper, shared_faces, .. } = self;
        let mut bench = Workbench { mesh: cut.mesh, diagram, surface, clipper };
        let Some((cell, portion)) = divider.next(&mut bench)? else { return Ok(None) };
        reserve(shared_faces, shared_faces.len() + portion.edges.len())?;
        outlines.reserve(portion.edges.len())?;
        let points = portion.corners.len() + portion.edges.len();
        ask_for(bytes(points, 600 + 16 * cut.mesh.data.layout.stride) + bytes(cut.mesh.data.clusters.len(), 64))?;
        let (seed, weld) = (cell.seed, cut.to_world.local_length(cut.options.weld));
        if weld > 0.0 {
            welder.collapse_short_edges(surface, portion, weld);
        }
        let shard = Shard { mesh: cut.mesh, surface, portion, seed };
        writer.write_surface(cut.mesh, surface, portion, edit);
        capper.trace(shard, &mut clipper.outliner, &mut writer.points, edit);

        capper.publish_outlines(seed, edit, outlines, report);
        let cohesion = capper.cohesion(surface, &writer.points);
        report.forced_ears += capper.fill(shard, (&writer.points, bodies), cut.to_world, edit, shared_faces);
        if weld > 0.0 {
            edit.triangles[Side::Back].iter_mut().for_each(|triangle| triangle.face.is_bent = true);
            edit.caps.triangles.iter_mut().for_each(|triangle| triangle.is_bent = true);
        }
        // Each part of a connected mesh that is in the cell reaches a cap.
        edit.leaves_sides_connected = cut.options.cap.is_some() && cohesion == Cohesion::Connected;
        if cut.options.cap.is_none() {
            edit.caps.clear();
        }
        Ok(Some(WrittenCell { seed, is_one_island: cohesion == Cohesion::FillsCell }))
    }

    /// The last step. `pieces` are in the order of their cells, and the rest comes after them.
    pub fn find_bonds(&self, cells: &Cells, pieces: &[Piece], bonds: &mut Vec<Bond>) -> Result<()> {
        ask_for(bytes(self.shared_faces.len(), 4 * size_of::<Bond>()))?;
        bonds::join_into_bonds(&self.shared_faces, pieces, cells.0.cell_count, bonds);
        Ok(())
    }
}
