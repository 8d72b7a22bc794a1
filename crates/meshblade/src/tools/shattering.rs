//! Shatters a mesh into the islands of each cell.

use super::cells::{CellCut, Rest};
use super::cutter::Cutter;
use super::method::{Method, Request};
use super::{CutOptions, Outcome, Outlines, Piece, Pieces, Report, Sides};
use crate::edit::PieceOptions;
use crate::error::Result;
use crate::math::Side;
use crate::math::vector::sub;
use crate::memory::{ask_for, bytes, reserve};

pub(super) static SHATTERING: Method = Method {
    cut: |cutter, request, pieces| cutter.cut_by_cells(&cell_cut(request), pieces),
    section: |cutter, request, outlines| cutter.section_by_cells(&cell_cut(request), outlines),
};

fn cell_cut(Request { mesh, to_world, shape, options }: Request<'_>) -> CellCut<'_> {
    CellCut { mesh, to_world, cells: shape.cells().expect("only cells have this method"), options }
}

impl Cutter {
    fn cut_by_cells(&mut self, cut: &CellCut<'_>, pieces: &mut Pieces) -> Result<Outcome> {
        self.cell_tool.find_cells(cut)?;
        let is_reached = self.carve_the_rest(cut, pieces)?;
        if is_reached {
            self.build_shards(cut, pieces)?;
        }
        let first_sides = pieces.first().map(|piece| piece.sides).unwrap_or_default();
        if !is_reached || pieces.iter().all(|piece| piece.sides == first_sides) {
            pieces.clear();
            return Ok(Outcome::Missed(first_sides));
        }
        ask_for(bytes(pieces.len(), size_of::<Piece>()))?;
        pieces.pieces.sort_by_key(|piece| piece.sides.cell().unwrap_or(usize::MAX));
        self.cell_tool.find_bonds(cut.cells, &pieces.pieces, &mut pieces.bonds)?;
        Ok(Outcome::Cut)
    }

    /// Adds what is in no cell to `pieces`, and returns whether the cells reach it.
    fn carve_the_rest(&mut self, cut: &CellCut<'_>, pieces: &mut Pieces) -> Result<bool> {
        let crater = match self.cell_tool.rest(cut.cells)? {
            Rest::Outside(crater) => crater.placed(cut.to_world),
            Rest::Everything => return Ok(false),
            Rest::Nothing => return Ok(true),
        };
        let options = &CutOptions { keep: Some(Side::Front), islands: true, ..*cut.options };
        let outcome =
            self.cut_by_solids(Request { mesh: cut.mesh, to_world: cut.to_world, shape: &crater, options }, pieces)?;
        pieces.pieces.iter_mut().for_each(|piece| (piece.sides, piece.push) = Default::default());
        // The shards have the same outlines.
        pieces.outlines.clear();
        pieces.report = Report::default();
        Ok(outcome == Outcome::Cut)
    }

    fn build_shards(&mut self, cut: &CellCut<'_>, Pieces { pieces, outlines, report, .. }: &mut Pieces) -> Result<()> {
        let (Self { cell_tool, edit, builder, .. }, CellCut { mesh, to_world, .. }) = (self, cut);
        let blast_center = cut.cells.impact_point().unwrap_or_else(|| to_world.point(mesh.bounds().center()));
        cell_tool.read_mesh(cut, &mut builder.memory, report)?;
        while let Some(cell) = cell_tool.write_next_edit(cut, edit, outlines, report)? {
            let options =
                PieceOptions { seeks_islands: !cell.is_one_island, keep: None, ..cut.options.for_pieces(to_world) };
            let mut room = Ok(());
            builder.build(mesh, edit, &options, |built| {
                let push = sub(to_world.point(built.mesh.bounds().center()), blast_center);
                room = room.clone().and_then(|()| reserve(pieces, pieces.len() + 1));
                if room.is_ok() {
                    pieces.push(Piece { mesh: built.mesh, sides: Sides::in_cell(cell.seed), push });
                }
            })?;
            room?;
        }
        Ok(())
    }

    fn section_by_cells(&mut self, cut: &CellCut<'_>, outlines: &mut Outlines) -> Result<Report> {
        let (Self { cell_tool, edit, builder, .. }, mut report) = (self, Report::default());
        cell_tool.find_cells(cut)?;
        cell_tool.read_mesh(cut, &mut builder.memory, &mut report)?;
        while cell_tool.write_next_edit(cut, edit, outlines, &mut report)?.is_some() {}
        Ok(report)
    }
}
