//! What is kept for each triangle, and what joins triangles to one another.

use super::Layout;
use crate::ids::{PointId, ShellId, VertexId};

/// What joins a vertex to others. Topology comes from these ids, and never from comparing positions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Topology {
    pub point: PointId,
    pub shell: ShellId,
}

/// Where a triangle comes from, and how it is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Face {
    /// A triangle's number in the source mesh; or `CAP`, perhaps `HIDDEN`, and the number of the model's part.
    source: u32,
    pub submesh: u16,
    /// Two such faces that are equal, and share a pair of vertices, lie in one flat polygon.
    pub is_made_by_cut: bool,
    /// A weld moved it out of that polygon.
    pub is_bent: bool,
}

impl Face {
    const CAP: u32 = 1 << 31;
    const HIDDEN: u32 = 1 << 30;

    pub fn of_source(triangle: usize, submesh: u16) -> Self {
        Self { source: triangle as u32, submesh, is_made_by_cut: false, is_bent: false }
    }

    pub fn of_cap(submesh: u16, part: usize) -> Self {
        Self { source: Self::CAP | part as u32, submesh, is_made_by_cut: true, is_bent: false }
    }

    /// The face of a part of this triangle.
    #[inline(always)]
    pub fn of_fragment(self) -> Self {
        Self { is_made_by_cut: true, ..self }
    }

    #[inline(always)]
    pub fn is_cap(&self) -> bool {
        self.source & Self::CAP != 0
    }

    /// The same cap where it keeps a piece closed, and is neither exported nor picked.
    pub fn hidden(self) -> Self {
        Self { source: self.source | Self::HIDDEN, ..self }
    }

    #[inline(always)]
    pub fn is_hidden(&self) -> bool {
        self.source & Self::HIDDEN != 0
    }

    /// The part of a model that it belongs to, or 0.
    pub fn part(&self, layout: &Layout) -> usize {
        match self.source_triangle() {
            Some(triangle) => layout.parts().partition_point(|part| part.triangles.end <= triangle),
            None => self.number() as usize,
        }
    }

    /// That of its source triangle, or for a cap that of its part.
    pub fn number(&self) -> u32 {
        self.source & !(Self::CAP | Self::HIDDEN)
    }

    /// Its triangle in the source mesh, unless it is in a cap.
    #[inline(always)]
    pub fn source_triangle(&self) -> Option<usize> {
        (!self.is_cap()).then_some(self.source as usize)
    }

    /// Orders hits at one distance: by source triangle, with caps last.
    #[inline(always)]
    pub fn tie_rank(&self) -> u32 {
        self.source
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Triangle {
    pub vertices: [VertexId; 3],
    pub face: Face,
}
