use super::assemble::Assembler;
use super::cap::Capper;
use super::fragments::Fragments;
use super::fresh::Fresh;
use super::islands::Islands;
use super::pool::Pool;
use super::section::Section;
use super::{CutOptions, Outcome, Outlines, Pass, Piece, Pieces, Report, Shape, Sides};
use crate::error::Result;
use crate::geometry::vector::{V3, add, scale};
use crate::geometry::{Side, Transform};
use crate::mesh::{Exporter, Mesh};

/// Cuts meshes. Keep one for each thread: it holds scratch memory, and recycles that of the pieces that you drop,
/// so a warm cut allocates nothing. Results do not depend on what it did before. Drop it to free that memory.
#[derive(Default)]
pub struct Cutter {
    section: Section,
    fresh: Fresh,
    fragments: Fragments,
    capper: Capper,
    islands: Islands,
    assembler: Assembler,
    pool: Pool,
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
        self.pool.collect();
        pieces.pieces.push(Piece { mesh: cuttable(mesh), sides: Sides::default(), push: [0.0; 3] });
        let mut is_cut = false;
        for (number, plane) in shape.as_planes().iter().enumerate() {
            let mut waiting = std::mem::take(&mut self.waiting);
            waiting.append(&mut pieces.pieces);
            for piece in waiting.drain(..) {
                let pass = Pass::new(&piece.mesh, to_world, plane, shape.blade(), options);
                match self.section.run(&pass) {
                    Ok(()) => {
                        self.section.publish(number, &mut pieces.outlines, &mut pieces.report);
                        self.build(&pass, &piece, plane.normal(), pieces);
                        is_cut = true;
                    }
                    Err(side) => pieces.pieces.push(Piece { sides: piece.sides.with(side), ..piece }),
                }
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

    fn build(&mut self, pass: &Pass<'_>, parent: &Piece, normal: V3, pieces: &mut Pieces) {
        let Self { section, fresh, assembler, pool, .. } = self;
        fresh.reset(pass, &section.split);
        self.fragments.run(pass, &section.split, fresh);
        if let Some(cap) = &pass.options.cap {
            pieces.report.forced_ears += self.capper.run(pass, cap, section, fresh);
        }
        self.islands.run(pass, section, fresh, |lot| {
            let unwanted = |side: Side| pass.options.keep.is_some_and(|keep| keep != side);
            if lot.side.is_some_and(unwanted) || (lot.shares.is_empty() && lot.made.is_empty()) {
                return;
            }
            let mesh = Mesh::with_pose_of(assembler.run(pass, fresh, &lot, pool), pass.mesh);
            let push = add(parent.push, scale(normal, lot.lean.signum() as f64));
            pieces.pieces.push(Piece { mesh, sides: parent.sides.with(lot.side), push });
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
            if self.section.run(&Pass::new(&mesh, to_world, plane, shape.blade(), options)).is_ok() {
                self.section.publish(number, outlines, &mut report);
            }
        }
        Ok(report)
    }
}
