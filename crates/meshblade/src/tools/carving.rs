//! Carves a mesh with each of a shape's solids in turn.

use super::cutter::Cutter;
use super::method::{Method, Request};
use super::shape::Kind;
use super::solid::{Carving, Polyhedron, SolidCut};
use super::{CutOptions, Outcome, Outlines, Piece, Pieces, Report, Sides};
use crate::collections::bits;
use crate::error::Result;
use crate::math::triangle::relative_to;
use crate::math::vector::{add, area_vector, dot, length};
use crate::math::{Side, Transform};
use crate::mesh::Mesh;

/// A piece that is thinner on average, in tolerances, is what is left where the tool only touched.
const THINNEST: f64 = 4.0;

pub(super) static CARVING: Method = Method { cut: Cutter::cut_by_solids, section: Cutter::section_by_solids };

/// What a tool or a stroke carves one mesh with.
struct Solids<'a> {
    of_tool: &'a [Polyhedron],
    slabs: Vec<Polyhedron>,
    to_mesh: Transform,
}

impl<'a> Solids<'a> {
    fn of(Request { mesh, to_world, shape, .. }: Request<'a>) -> Result<Self> {
        let (mut of_tool, mut slabs, mut to_mesh) = (&[][..], Vec::new(), to_world.inverse());
        if let Kind::Solid(tool, placement) = &shape.0 {
            (of_tool, to_mesh) = (&tool.solids, placement.then(&to_mesh)?);
        } else if let Kind::Stroke(stroke) = &shape.0 {
            slabs = stroke.slabs(mesh, to_world)?;
        }
        Ok(Self { of_tool, slabs, to_mesh })
    }

    fn list(&self) -> &[Polyhedron] {
        if self.is_tool() { self.of_tool } else { &self.slabs }
    }

    fn is_tool(&self) -> bool {
        !self.of_tool.is_empty()
    }

    /// A stroke keeps all that it does not take away. A tool needs the front for as long as more solids follow.
    fn options_for(&self, number: usize, options: &CutOptions) -> CutOptions {
        if !self.is_tool() {
            return CutOptions { keep: Some(Side::Front), islands: true, ..*options };
        }
        CutOptions {
            keep: options.keep.filter(|keep| *keep == Side::Front || number + 1 == self.list().len()),
            ..*options
        }
    }

    /// The pieces of a stroke are on no side.
    fn sides(&self, side: Option<Side>) -> Sides {
        Sides::default().with(side.filter(|_| self.is_tool()))
    }
}

/// Whether a piece is closed, has caps on about half its surface, and all but no volume.
fn is_sliver(mesh: &Mesh) -> bool {
    let (origin, mut volume, mut area, mut cap_area) = (mesh.bounds().center(), 0.0, 0.0, 0.0);
    for (cluster, live) in mesh.data.clusters.with_ids() {
        for lane in bits(live.lanes) {
            let corners = relative_to(mesh.corners(cluster, lane), origin);
            let normal = area_vector(corners);
            (volume, area) = (volume + dot(normal, corners[0]) / 3.0, area + length(normal));
            cap_area += if mesh.data.triangle(cluster, lane).face.is_cap() { length(normal) } else { 0.0 };
        }
    }
    2.0 * volume.abs() <= THINNEST * mesh.tolerance() * area && cap_area >= 0.25 * area && mesh.is_closed()
}

impl Cutter {
    pub(super) fn cut_by_solids(&mut self, request: Request<'_>, pieces: &mut Pieces) -> Result<Outcome> {
        let (Request { mesh, to_world, options, .. }, solids, mut is_cut) = (request, &Solids::of(request)?, false);
        pieces.pieces.push(Piece { mesh: mesh.clone(), sides: solids.sides(Some(Side::Front)), push: [0.0; 3] });
        for number in 0..solids.list().len() {
            let (options, mut waiting) = (solids.options_for(number, options), std::mem::take(&mut self.waiting));
            waiting.append(&mut pieces.pieces);
            for piece in waiting.drain(..) {
                let missed = match piece.sides.get(0) {
                    Some(Side::Back) => Some(Side::Back),
                    _ => self.carve_piece(&piece, solids, number, to_world, &options, pieces)?,
                };
                match missed {
                    // What the tool swallows whole is carved away too.
                    Some(Side::Back) if options.keep == Some(Side::Front) => is_cut = true,
                    Some(side) => pieces.pieces.push(Piece { sides: solids.sides(Some(side)), ..piece }),
                    None => is_cut = true,
                }
            }
            self.waiting = waiting;
        }
        if !is_cut {
            return Ok(Outcome::Missed(pieces.pieces.pop().map(|piece| piece.sides).unwrap_or_default()));
        } else if let Some(keep) = options.keep {
            pieces.pieces.retain(|piece| piece.sides.get(0).is_none_or(|side| side == keep));
        }
        Ok(Outcome::Cut)
    }

    /// Adds what one solid makes of one piece to `pieces`, or else returns the side that it is wholly on.
    fn carve_piece(
        &mut self,
        parent: &Piece,
        solids: &Solids<'_>,
        number: usize,
        to_world: &Transform,
        options: &CutOptions,
        pieces: &mut Pieces,
    ) -> Result<Option<Side>> {
        let cut = SolidCut::new(&solids.list()[number], solids.to_mesh, to_world, options);
        let may_leave_slivers =
            match self.solid_tool.carve(&parent.mesh, &cut, &mut self.edit, &mut self.builder.memory)? {
                Carving::Missed(side) => return Ok(Some(side)),
                Carving::Cut { had_flush_faces } => had_flush_faces,
            };
        let (first, most_in_sliver) =
            (pieces.pieces.len(), self.solid_tool.triangles_near() + self.edit.all_triangles().count());
        let mut sliver_side = None;
        self.builder.build(&parent.mesh, &mut self.edit, &options.for_pieces(to_world), |built| {
            if may_leave_slivers && built.mesh.data.stored_count <= 2 * most_in_sliver && is_sliver(&built.mesh) {
                sliver_side = built.side;
            } else {
                let (sides, push) = (solids.sides(built.side), add(parent.push, built.push));
                pieces.pieces.push(Piece { mesh: built.mesh, sides, push });
            }
        })?;
        // A side may have come to nothing: a sliver, or fragments with no area.
        let has_nothing = |side: &Side| {
            (options.keep.is_none() || sliver_side == Some(*side))
                && pieces.pieces[first..].iter().all(|piece| piece.sides.get(0) == Some(side.opposite()))
        };
        if let Some(side) = [Side::Back, Side::Front].into_iter().find(has_nothing) {
            pieces.pieces.truncate(first);
            return Ok(Some(side.opposite()));
        }
        self.solid_tool.publish_outlines(number, &self.edit, &mut pieces.outlines, &mut pieces.report);
        Ok(None)
    }

    fn section_by_solids(&mut self, request: Request<'_>, outlines: &mut Outlines) -> Result<Report> {
        let (Request { mesh, to_world, options, .. }, solids) = (request, Solids::of(request)?);
        let (options, mut report) = (CutOptions { cap: None, keep: Some(Side::Back), ..*options }, Report::default());
        for (number, solid) in solids.list().iter().enumerate() {
            let cut = SolidCut::new(solid, solids.to_mesh, to_world, &options);
            if let Carving::Cut { .. } = self.solid_tool.carve(mesh, &cut, &mut self.edit, &mut self.builder.memory)? {
                self.solid_tool.publish_outlines(number, &self.edit, outlines, &mut report);
            }
        }
        Ok(report)
    }
}
