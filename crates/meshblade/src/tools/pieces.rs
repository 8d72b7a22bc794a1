//! What a cut gives.

use std::ops::Deref;

use super::{Bond, Outlines, Report};
use crate::math::Side;
use crate::math::vector::{Vec3, unit};
use crate::mesh::Mesh;

/// The side of each of a shape's planes that something is on, or its one side of a [`Tool`](super::Tool). Empty for
/// what reaches round a blade, and for the pieces of a stroke. A shard has no sides, but a [`cell`](Self::cell).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sides {
    fronts: u128,
    len: u8,
    cell: Option<u32>,
}

impl Sides {
    pub(super) const MOST: usize = u128::BITS as usize;

    pub(super) fn with(self, side: Option<Side>) -> Self {
        side.map_or(self, |side| Self {
            fronts: self.fronts | u128::from(side == Side::Front) << self.len,
            len: self.len + 1,
            ..self
        })
    }

    pub(super) fn in_cell(seed: usize) -> Self {
        Self { cell: Some(seed as u32), ..Self::default() }
    }

    /// The place among the [`Cells`](super::Cells)' seeds of the one whose cell it is in. `None` for what an impact
    /// leaves in one piece, and for other shapes.
    pub fn cell(&self) -> Option<usize> {
        self.cell.map(|cell| cell as usize)
    }

    /// The side of one plane, by its place in the shape.
    pub fn get(&self, plane: usize) -> Option<Side> {
        (plane < self.len.into()).then(|| if self.fronts >> plane & 1 == 1 { Side::Front } else { Side::Back })
    }

    /// The sides, in the order of the planes.
    pub fn iter(&self) -> impl Iterator<Item = Side> + Clone + use<> {
        let sides = *self;
        (0..).map_while(move |plane| sides.get(plane))
    }
}

/// Whether a cut did anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The pieces replace the mesh.
    Cut,
    /// Nothing was built, and the mesh is on these sides. One that lies wholly in a plane is at its back.
    Missed(Sides),
}

/// One result of a cut.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Piece {
    /// In its parent's space and pose.
    pub mesh: Mesh,
    /// Where it lies.
    pub sides: Sides,
    pub(super) push: Vec3,
}

impl Piece {
    /// The unit direction away from the cut, in the shape's space. Zero if the piece has both faces of the cut.
    /// A shard moves away from the impact, or else from the middle of the mesh.
    pub fn push(&self) -> [f64; 3] {
        unit(self.push).unwrap_or_default()
    }
}

/// The pieces of a cut, front ones first or in the order of their cells, with its outlines and report. It is used as
/// a slice of [`Piece`]. Reuse it, and it stops allocating.
#[derive(Clone, Debug, Default)]
pub struct Pieces {
    pub(super) pieces: Vec<Piece>,
    pub(super) outlines: Outlines,
    pub(super) report: Report,
    pub(super) bonds: Vec<Bond>,
}

impl Pieces {
    /// No pieces.
    pub fn new() -> Self {
        Self::default()
    }

    /// Where the cut met the surface.
    pub fn outlines(&self) -> &Outlines {
        &self.outlines
    }

    /// What was wrong with the mesh.
    pub fn report(&self) -> Report {
        self.report
    }

    /// After a shatter, the pairs of pieces that share faces, in order. They are in the shape's space.
    pub fn bonds(&self) -> &[Bond] {
        &self.bonds
    }

    /// Moves the pieces out, and keeps the memory.
    pub fn drain(&mut self) -> impl ExactSizeIterator<Item = Piece> {
        self.pieces.drain(..)
    }

    pub(crate) fn meshes_mut(&mut self) -> impl Iterator<Item = &mut Mesh> {
        self.pieces.iter_mut().map(|piece| &mut piece.mesh)
    }

    /// Copies another cut's outlines and report.
    pub(crate) fn take_findings(&mut self, other: &Self) {
        self.outlines.copy_from(&other.outlines);
        self.report = other.report;
    }

    /// Drops everything, and keeps the memory.
    pub fn clear(&mut self) {
        self.pieces.clear();
        self.outlines.clear();
        self.report = Report::default();
        self.bonds.clear();
    }
}

impl Deref for Pieces {
    type Target = [Piece];

    fn deref(&self) -> &[Piece] {
        &self.pieces
    }
}

impl<'a> IntoIterator for &'a Pieces {
    type Item = &'a Piece;
    type IntoIter = std::slice::Iter<'a, Piece>;

    fn into_iter(self) -> Self::IntoIter {
        self.pieces.iter()
    }
}
