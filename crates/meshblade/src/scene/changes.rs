use std::ops::Range;

use super::{ObjectId, Reason};
use crate::math::Transform;
use crate::mesh::Mesh;
use crate::physics::Mass;
use crate::tools::{Bond, Outlines, Pieces, Report, Sides};

/// A piece that is now in the scene.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NewPiece {
    /// Its id.
    pub object: ObjectId,
    /// The object that it was cut from.
    pub parent: ObjectId,
    /// Where it lies.
    pub sides: Sides,
    /// The unit direction away from the cut, in the world. Zero if it has both faces of the cut.
    pub push: [f64; 3],
    /// In the world.
    pub mass: Mass,
    /// For a limb that [came off](crate::CutOptions::drops_limbs), the joint that carried most of it, to name it by.
    pub joint: Option<usize>,
}

/// An object that was cut, and has left the scene.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ObjectCut<'a> {
    /// Its id, now stale.
    pub object: ObjectId,
    /// Its tag.
    pub tag: u64,
    /// From the space of its mesh and its outlines to the world.
    pub mesh_to_world: &'a Transform,
    /// Those of its pieces that are in the scene.
    pub pieces: &'a [NewPiece],
    /// After a shatter, the bonds between those pieces, by their places in `pieces`. They are in the world.
    pub bonds: &'a [Bond],
    /// Where the cut met its surface.
    pub outlines: &'a Outlines,
    /// What was wrong with its mesh.
    pub report: Report,
}

#[derive(Clone, Debug)]
pub(super) struct CutRecord {
    pub object: ObjectId,
    pub tag: u64,
    pub to_world: Transform,
    pub pieces: Range<usize>,
    pub bonds: Range<usize>,
}

/// What a cut did to a scene. Reuse it, and it stops allocating.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub(super) cuts: Vec<CutRecord>,
    /// The outlines and report of each cut. Those beyond `cuts` are spare.
    pub(super) results: Vec<Pieces>,
    pub(super) pieces: Vec<NewPiece>,
    pub(super) bonds: Vec<Bond>,
    /// Until the budget has been applied, each bond is here, with the objects that it joins.
    pub(super) new_bonds: Vec<([ObjectId; 2], Bond)>,
    pub(super) skipped: Vec<(ObjectId, Reason)>,
    pub(super) dropped: Vec<(ObjectId, Mesh, Reason)>,
    pub(super) retired: Vec<(ObjectId, Reason)>,
}

impl Changes {
    /// No changes.
    pub fn new() -> Self {
        Self::default()
    }

    /// The objects that were cut. Remove them from your engine.
    pub fn cuts(&self) -> impl ExactSizeIterator<Item = ObjectCut<'_>> {
        self.cuts.iter().zip(&self.results).map(|(cut, result)| ObjectCut {
            object: cut.object,
            tag: cut.tag,
            mesh_to_world: &cut.to_world,
            pieces: &self.pieces[cut.pieces.clone()],
            bonds: &self.bonds[cut.bonds.clone()],
            outlines: result.outlines(),
            report: result.report(),
        })
    }

    /// The new pieces of all of them. Add these to your engine.
    pub fn pieces(&self) -> &[NewPiece] {
        &self.pieces
    }

    /// Objects that the shape may have reached, and that were left whole.
    pub fn skipped(&self) -> &[(ObjectId, Reason)] {
        &self.skipped
    }

    /// New pieces that did not enter the scene, each with its parent, for you to turn into dust.
    pub fn dropped(&self) -> &[(ObjectId, Mesh, Reason)] {
        &self.dropped
    }

    /// Older pieces that the budget removed. Remove them from your engine.
    pub fn retired(&self) -> &[(ObjectId, Reason)] {
        &self.retired
    }

    pub(super) fn clear(&mut self) {
        self.cuts.clear();
        self.pieces.clear();
        self.bonds.clear();
        self.skipped.clear();
        self.dropped.clear();
        self.retired.clear();
    }
}
