//! Runs a shape's tools over a mesh, and turns each edit into pieces.

use super::plane::{PlaneCut, PlaneTool};
use super::{CutOptions, Outcome, Outlines, Piece, Pieces, Report, Shape, Sides};
use crate::edit::{Edit, PieceBuilder, PieceOptions};
use crate::error::Result;
use crate::math::Transform;
use crate::math::vector::add;
use crate::mesh::{Exporter, Mesh};

/// Cuts meshes. Keep one for each thread: it holds scratch memory, and recycles that of the pieces that you drop,
/// so a warm cut of a rigid mesh allocates nothing. In a pose, each piece allocates its posed boxes. Results do not
/// depend on what it did before. Drop it to free its memory.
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
fn cuttable(mesh: &Mesh) -> Mesh {
    if mesh.pose().is_some_and(|pose| pose.replaces_positions()) { mesh.baked() } else { mesh.clone() }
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

    /// Cuts a mesh with a shape in the mesh's own space, and replaces the contents of `pieces`.
    /// Only the options can cause an error: any mesh can be cut.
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
        self.builder.pool.collect();
        pieces.pieces.push(Piece { mesh: cuttable(mesh), sides: Sides::default(), push: [0.0; 3] });
        let mut is_cut = false;
        for (number, plane) in shape.as_planes().iter().enumerate() {
            let mut waiting = std::mem::take(&mut self.waiting);
            waiting.append(&mut pieces.pieces);
            for piece in waiting.drain(..) {
                let cut = PlaneCut::new(&piece.mesh, to_world, plane, shape.blade(), options);
                if let Err(miss) = self.plane_tool.find_section(&piece.mesh, &cut) {
                    pieces.pieces.push(Piece { sides: piece.sides.with(miss.side), ..piece });
                    continue;
                }
                self.plane_tool.publish_outlines(number, &mut pieces.outlines, &mut pieces.report);
                pieces.report.forced_ears += self.plane_tool.write_edit(&piece.mesh, &cut, &mut self.edit);
                self.build_pieces(&piece, &piece_options(options, shape, to_world), pieces);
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

    pub(crate) fn count_vertices(&mut self, mesh: &Mesh) -> usize {
        self.exporter.prepare(mesh).vertex_count()
    }

    fn build_pieces(&mut self, parent: &Piece, options: &PieceOptions, pieces: &mut Pieces) {
        self.builder.build(&parent.mesh, &mut self.edit, options, |built| {
            let (sides, push) = (parent.sides.with(built.side), add(parent.push, built.push));
            pieces.pieces.push(Piece { mesh: built.mesh, sides, push });
        });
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
        let (mesh, mut report) = (cuttable(mesh), Report::default());
        for (number, plane) in shape.as_planes().iter().enumerate() {
            let cut = PlaneCut::new(&mesh, to_world, plane, shape.blade(), options);
            if self.plane_tool.find_section(&mesh, &cut).is_ok() {
                self.plane_tool.publish_outlines(number, outlines, &mut report);
            }
        }
        Ok(report)
    }
}
