//! What is left of a mesh behind some planes, in a form that is quick to clip again.
//!
//! Nothing in it is triangulated, and nothing has attributes. So a point on an edge that a later plane cuts off leaves
//! no trace, and a shard has no more triangles than its outline needs.

use std::ops::Range;

use super::surface::{BatchId, ClipPointId, Support, TriangleId};
use crate::collections::bits;
use crate::math::vector::Vec3;

/// Some of a batch's triangles.
#[derive(Clone, Copy)]
pub(super) struct BatchMask {
    pub batch: BatchId,
    pub lanes: u8,
}

impl BatchMask {
    pub fn of_one(triangle: TriangleId) -> Self {
        Self { batch: BatchId(triangle.0 / BatchId::SIZE), lanes: 1 << (triangle.0 % BatchId::SIZE) }
    }

    #[inline(always)]
    pub fn triangles(self) -> impl Iterator<Item = TriangleId> {
        bits(self.lanes.into()).map(move |lane| self.batch.triangle(lane))
    }
}

#[derive(Clone, Copy)]
pub(super) struct FragmentCorner {
    pub point: ClipPointId,
    pub support: Support,
}

/// The convex polygon that is left of one triangle.
#[derive(Clone)]
pub(super) struct Fragment {
    pub triangle: TriangleId,
    pub corners: Range<u32>,
    /// No corner is farther than this from the first.
    pub reach: f32,
}

/// What is left of one region of a section. It may have holes and several parts, but does not overlap itself.
#[derive(Clone)]
pub(super) struct CapFace {
    /// The seed beyond it. `None` on a plane that only trims.
    pub neighbour: Option<u32>,
    /// It points out of the portion.
    pub normal: Vec3,
    pub edges: Range<u32>,
}

/// Its solids are closed: every edge, by its point ids, is cancelled by a reverse one.
#[derive(Default)]
pub(super) struct Portion {
    pub whole: Vec<BatchMask>,
    pub fragments: Vec<Fragment>,
    pub corners: Vec<FragmentCorner>,
    /// Those of one plane are together.
    pub caps: Vec<CapFace>,
    /// In no order.
    pub edges: Vec<[ClipPointId; 2]>,
}

impl Portion {
    pub fn clear(&mut self) {
        self.whole.clear();
        self.fragments.clear();
        self.corners.clear();
        self.caps.clear();
        self.edges.clear();
    }

    /// About what a clip of it costs. It is 0 only if it is empty.
    pub fn size(&self) -> usize {
        self.whole.len() + self.fragments.len() + self.caps.len()
    }

    #[inline(always)]
    pub fn corners_of(&self, fragment: &Fragment) -> &[FragmentCorner] {
        &self.corners[fragment.corners.start as usize..fragment.corners.end as usize]
    }

    #[inline(always)]
    pub fn edges_of(&self, cap: &CapFace) -> &[[ClipPointId; 2]] {
        &self.edges[cap.edges.start as usize..cap.edges.end as usize]
    }

    /// Makes a fragment of the corners from `first` on.
    #[inline(always)]
    pub fn end_fragment(&mut self, triangle: TriangleId, reach: f32, first: usize) {
        self.fragments.push(Fragment { triangle, reach, corners: first as u32..self.corners.len() as u32 });
    }

    /// Makes a cap of the edges from `first` on.
    #[inline(always)]
    pub fn end_cap(&mut self, neighbour: Option<u32>, normal: Vec3, first: usize) {
        self.caps.push(CapFace { neighbour, normal, edges: first as u32..self.edges.len() as u32 });
    }
}
