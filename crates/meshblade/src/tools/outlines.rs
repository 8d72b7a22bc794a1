//! What a cut saw: where it met the surface, and what was wrong there.

use std::ops::Range;

use crate::error::Result;
use crate::memory::reserve;

/// What was wrong with a mesh, as far as a cut saw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Closed outlines, holes and bridged ones included. They are capped, unless the options have no cap.
    pub capped: usize,
    /// Outlines that were closed across gaps.
    pub bridged: usize,
    /// Outlines that were left open.
    pub open: usize,
    /// Cap triangles that fold or overlap, since their outline crosses itself. The piece is closed all the same.
    pub forced_ears: usize,
}

impl std::ops::AddAssign for Report {
    fn add_assign(&mut self, other: Self) {
        self.capped += other.capped;
        self.bridged += other.bridged;
        self.open += other.open;
        self.forced_ears += other.forced_ears;
    }
}

/// What an outline bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutlineKind {
    /// A region of material.
    Outer,
    /// A hole in the last outer outline before it.
    Hole,
    /// Nothing: it has two ends.
    Open,
}

/// One curve where a plane or a tool meets the surface. A tool's closed curves are all [`OutlineKind::Outer`].
/// Those of cells go round each face that two shards share, and so partly through the solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outline<'a> {
    /// In the mesh's space, with material on the left when seen from the front. The first is not repeated.
    pub points: &'a [[f32; 3]],
    /// What it bounds.
    pub kind: OutlineKind,
    /// Whether it was closed across a gap.
    pub bridged: bool,
    /// The place of its plane in the shape, of its solid in a tool or stroke that has several, or of the lower of
    /// its two cells.
    pub plane: usize,
}

/// The outlines of a section, for sparks and glowing edges. Reuse it, and it stops allocating.
#[derive(Clone, Debug, Default)]
pub struct Outlines {
    points: Vec<[f32; 3]>,
    curves: Vec<Curve>,
}

/// An [`Outline`] as it is stored.
#[derive(Clone, Debug)]
struct Curve {
    range: Range<usize>,
    kind: OutlineKind,
    bridged: bool,
    plane: usize,
}

impl Outlines {
    /// No outlines.
    pub fn new() -> Self {
        Self::default()
    }

    /// Each outer outline followed by its holes, then the open ones, plane by plane.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Outline<'_>> {
        let curves = self.curves.iter().cloned();
        curves.map(|Curve { range, kind, bridged, plane }| Outline {
            points: &self.points[range],
            kind,
            bridged,
            plane,
        })
    }

    /// Reuses the memory.
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.points.clone_from(&other.points);
        self.curves.clone_from(&other.curves);
    }

    /// Makes room for curves with this many more points.
    pub(super) fn reserve(&mut self, points: usize) -> Result<()> {
        let (all_points, all_curves) = (self.points.len() + points, self.curves.len() + points / 3);
        reserve(&mut self.points, all_points).and(reserve(&mut self.curves, all_curves))
    }

    pub(super) fn clear(&mut self) {
        self.points.clear();
        self.curves.clear();
    }

    pub(super) fn push(
        &mut self,
        points: impl Iterator<Item = [f32; 3]>,
        kind: OutlineKind,
        bridged: bool,
        plane: usize,
    ) {
        let start = self.points.len();
        self.points.extend(points);
        self.curves.push(Curve { range: start..self.points.len(), kind, bridged, plane });
    }
}
