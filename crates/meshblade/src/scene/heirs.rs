//! What the pieces of an object take over from it: its animation, and its mass.

use super::{Changes, FinishedJob, ObjectCut, ObjectId};
use crate::tools::Piece;

impl FinishedJob {
    /// For each object that was cut, its stump: the piece that goes on animating when the others come loose as rigid
    /// bodies. It is the one with the most volume, and the first of equals.
    pub fn stumps(&self) -> impl Iterator<Item = (ObjectId, &Piece)> {
        let cuts = self.0.tasks.iter().zip(&self.0.outputs).filter(|(task, _)| task.is_cut);
        cuts.filter_map(|(task, output)| Some((task.object, &output.pieces[output.largest()?])))
    }
}

impl Changes {
    /// The volume in the world over which a cut object's [mass is shared](crate::ParentBody::weighing). It counts the
    /// pieces that the limits dropped, so that the rest grow no heavier for their loss.
    pub fn cut_volume(&self, cut: &ObjectCut<'_>) -> f64 {
        let dropped = self.dropped().iter().filter(|(parent, ..)| *parent == cut.object);
        let dropped = dropped.map(|(_, mesh, _)| mesh.mass().transformed(cut.mesh_to_world));
        cut.pieces.iter().map(|piece| piece.mass).chain(dropped).map(|mass| mass.volume().abs()).sum()
    }
}
