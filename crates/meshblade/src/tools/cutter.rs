//! Runs a shape's tools over a mesh, and turns each edit into pieces.

use super::plane::{PlaneCut, PlaneTool};
use super::{CutOptions, Outcome, Outlines, Piece, Pieces, Report, Shape, Sides};
use crate::bvh::{Child, for_each_item};
use crate::collections::Id;
use crate::edit::{Edit, PieceBuilder, PieceOptions};
use crate::error::Result;
use crate::ids::ClusterId;
use crate::math::vector::add;
use crate::math::{Aabb, Plane, Transform};
use crate::memory::{Age, Stage, ask_for, bytes};
use crate::mesh::{Exporter, Mesh, SKINNED_CLUSTER_BYTES};

/// Cuts meshes. Keep one for each thread: it holds scratch memory, and recycles that of the pieces that you drop,
/// so a warm cut of a rigid mesh allocates nothing. In a pose, each piece allocates its posed boxes. Results do not
/// depend on what it did before.
///
/// It keeps at most 16 MB of dropped pieces, and twice the pieces of its largest recent cut. What it has not needed
/// for 512 cuts is freed, but for a few megabytes. [`release_memory`](Self::release_memory) frees all at once.
///
/// ```
/// use meshblade::{CutOptions, Cutter, Outcome, Pieces, Plane};
///
/// # let cube = meshblade_testkit::shapes::cube().mesh();
/// let (mut cutter, mut pieces) = (Cutter::new(), Pieces::new());
/// let plane = Plane::new([1, 0, 0], 0.25)?;
/// assert_eq!(cutter.cut(&cube, &plane.into(), &CutOptions::default(), &mut pieces)?, Outcome::Cut);
/// assert!((pieces[0].mesh.mass().volume() - 0.75).abs() < 1e-9);
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Default)]
pub struct Cutter {
    plane_tool: PlaneTool,
    edit: Edit,
    builder: PieceBuilder,
    exporter: Exporter,
    /// What the planes so far have left.
    waiting: Vec<Piece>,
}

impl std::fmt::Debug for Cutter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Cutter").finish_non_exhaustive()
    }
}

/// Replaced positions say nothing of new vertices, so such a mesh is cut as a rigid one.
fn cuttable(mesh: &Mesh) -> Result<Mesh> {
    if mesh.pose().is_some_and(|pose| pose.replaces_positions()) { mesh.try_baked() } else { Ok(mesh.clone()) }
}

fn piece_options(options: &CutOptions, shape: &Shape, to_world: &Transform) -> PieceOptions {
    PieceOptions {
        cap: options.cap,
        to_world: *to_world,
        seeks_islands: options.islands || shape.blade().is_some(),
        contact: to_world.local_length(options.contact),
        keep: options.keep,
    }
}

impl Cutter {
    /// A cutter that holds no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Frees its scratch memory, and what it has kept of dropped pieces. Pieces that you hold are not affected.
    pub fn release_memory(&mut self) {
        *self = Self::default();
    }

    /// Lets go of the memory that recent cuts have not needed.
    fn begin_cut(&mut self) {
        match self.builder.memory.begin_cut() {
            Age::Oversized => self.release_memory(),
            age => self.builder.pool.begin_cut(age == Age::PeriodEnded),
        }
    }

    /// Cuts a mesh with a shape in the mesh's own space, and replaces the contents of `pieces`.
    /// Any mesh can be cut: an error is a bad option, or [`Error::OutOfMemory`](crate::Error::OutOfMemory), after which
    /// there are no pieces.
    pub fn cut(&mut self, mesh: &Mesh, shape: &Shape, options: &CutOptions, pieces: &mut Pieces) -> Result<Outcome> {
        self.cut_placed(mesh, &Transform::IDENTITY, shape, options, pieces)
    }

    /// As [`cut`](Self::cut), with the shape in the world, and the mesh placed there by `to_world`.
    /// The pieces are in the mesh's own space, so the same transform places them.
    pub fn cut_placed(
        &mut self,
        mesh: &Mesh,
        to_world: &Transform,
        shape: &Shape,
        options: &CutOptions,
        pieces: &mut Pieces,
    ) -> Result<Outcome> {
        options.check()?;
        pieces.clear();
        self.begin_cut();
        self.cut_by_planes(mesh, to_world, shape, options, pieces).inspect_err(|_| {
            pieces.clear();
            self.release_memory();
        })
    }

    fn cut_by_planes(
        &mut self,
        mesh: &Mesh,
        to_world: &Transform,
        shape: &Shape,
        options: &CutOptions,
        pieces: &mut Pieces,
    ) -> Result<Outcome> {
        pieces.pieces.push(Piece { mesh: cuttable(mesh)?, sides: Sides::default(), push: [0.0; 3] });
        let mut is_cut = false;
        for (number, plane) in shape.as_planes().iter().enumerate() {
            let mut waiting = std::mem::take(&mut self.waiting);
            waiting.append(&mut pieces.pieces);
            for piece in waiting.drain(..) {
                self.make_room_for_plane(&piece.mesh, to_world, plane, options)?;
                let cut = PlaneCut::new(&piece.mesh, to_world, plane, shape.blade(), options);
                if let Err(miss) = self.plane_tool.find_section(&piece.mesh, &cut) {
                    pieces.pieces.push(Piece { sides: piece.sides.with(miss.side), ..piece });
                    continue;
                }
                self.plane_tool.publish_outlines(number, &mut pieces.outlines, &mut pieces.report);
                pieces.report.forced_ears += self.plane_tool.write_edit(&piece.mesh, &cut, &mut self.edit);
                self.build_pieces(&piece, &piece_options(options, shape, to_world), pieces)?;
                is_cut = true;
            }
            self.waiting = waiting;
            if let Some(keep) = options.keep.filter(|_| is_cut) {
                pieces.pieces.retain(|piece| piece.sides.iter().all(|side| side == keep));
            }
        }
        Ok(if is_cut {
            Outcome::Cut
        } else {
            Outcome::Missed(pieces.pieces.pop().map(|piece| piece.sides).unwrap_or_default())
        })
    }

    pub(crate) fn count_vertices(&mut self, mesh: &Mesh) -> Result<usize> {
        Ok(self.exporter.try_prepare(mesh)?.vertex_count())
    }

    fn build_pieces(&mut self, parent: &Piece, options: &PieceOptions, pieces: &mut Pieces) -> Result<()> {
        self.builder.build(&parent.mesh, &mut self.edit, options, |built| {
            let (sides, push) = (parent.sides.with(built.side), add(parent.push, built.push));
            pieces.pieces.push(Piece { mesh: built.mesh, sides, push });
        })
    }

    /// Asks for the plane tool's scratch memory, which follows the clusters that the plane meets.
    fn make_room_for_plane(
        &mut self,
        mesh: &Mesh,
        to_world: &Transform,
        plane: &Plane,
        options: &CutOptions,
    ) -> Result<()> {
        let (data, memory) = (&mesh.data, &mut self.builder.memory);
        if mesh.pose().is_some() {
            ask_for(data.pose_bytes())?;
        }
        let (plane, stretch) = plane.pulled_back(to_world);
        let half_width = mesh.tolerance().max(options.weld / stretch);
        let is_met = |bounds: &Aabb| {
            let (low, high) = plane.span(&bounds.to_bounds());
            (low <= half_width && high >= -half_width).then_some(0.0)
        };
        let (mut clusters, mut triangles) = (0, 0);
        for_each_item(mesh.nodes(), Child::last_of(mesh.nodes()), &is_met, 0.0, |cluster| {
            clusters += 1;
            triangles += data.clusters[ClusterId::new(cluster)].lanes.count_ones() as usize;
            0.0
        });
        let scratch = bytes(triangles, 1700 + 24 * data.layout.stride) + bytes(data.clusters.len(), 64);
        // A pose skins those clusters afresh.
        if mesh.pose().is_some() {
            ask_for(scratch + bytes(clusters, SKINNED_CLUSTER_BYTES))?;
        }
        memory.reuse(Stage::Tool, scratch)
    }

    /// Replaces `outlines` with where the shape would cut the mesh, and builds no pieces.
    /// `to_world` places the mesh in the shape's space, and the outlines are in the mesh's.
    pub fn section(
        &mut self,
        mesh: &Mesh,
        to_world: &Transform,
        shape: &Shape,
        options: &CutOptions,
        outlines: &mut Outlines,
    ) -> Result<Report> {
        options.check()?;
        outlines.clear();
        self.begin_cut();
        let (mesh, mut report) = (cuttable(mesh)?, Report::default());
        for (number, plane) in shape.as_planes().iter().enumerate() {
            self.make_room_for_plane(&mesh, to_world, plane, options)?;
            let cut = PlaneCut::new(&mesh, to_world, plane, shape.blade(), options);
            if self.plane_tool.find_section(&mesh, &cut).is_ok() {
                self.plane_tool.publish_outlines(number, outlines, &mut report);
            }
        }
        Ok(report)
    }
}
