//! Cutting one mesh.

use meshblade::{Cutter, Pieces, Sides};
use wasm_bindgen::prelude::*;

use crate::Outcome;
use crate::arguments::{options, transform};
use crate::mesh::RawMesh;
use crate::record::{Record, record};
use crate::scratch::Scratch;
use crate::shape::RawShape;

thread_local! {
    pub static CUTTER: Scratch<Cutter> = Scratch::default();
}

#[wasm_bindgen]
pub struct RawPieces {
    pieces: Pieces,
    /// The sides of a mesh that was missed, if it belongs in the result as it is.
    kept_whole: Option<Sides>,
}

#[wasm_bindgen]
impl RawMesh {
    pub fn cut(&self, matrix: &[f64], shape: &RawShape, settings: &[f64]) -> Outcome<RawPieces> {
        let (to_world, options, mut pieces) = (transform(matrix)?, options(settings)?, Pieces::new());
        let shape = shape.drawn(|pattern| pattern.draw(&self.0, &to_world))?;
        let outcome = CUTTER.with(|scratch| {
            scratch.lend(|cutter| cutter.cut_placed(&self.0, &to_world, &shape, &options, &mut pieces))
        })?;
        Ok(RawPieces { pieces, kept_whole: outcome.kept_whole(&shape, &options) })
    }
}

#[wasm_bindgen]
impl RawPieces {
    pub fn mesh(&self, at: usize) -> RawMesh {
        RawMesh(self.pieces[at].mesh.clone())
    }

    /// Each piece's place, the findings, and the sides of a mesh that is kept whole.
    pub fn describe(&self) -> Vec<f64> {
        record(|record| {
            record.list(&self.pieces, |record, piece| record.place(piece.sides, piece.push()));
            record.findings(self.pieces.outlines(), self.pieces.report(), self.pieces.bonds());
            record.list(self.kept_whole, Record::sides);
        })
    }
}
