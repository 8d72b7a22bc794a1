//! The flat arrays that a mesh and its pieces share.

use std::sync::OnceLock;

use super::Neighbours;
use crate::bvh::{Boxes, CLUSTER, Leaf, WIDTH};
use crate::collections::NONE;
use crate::physics::Moments;
use crate::pose::ClusterReach;

/// What joins a vertex to others. Topology comes from these ids, and never from comparing positions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Link {
    pub point: u32,
    /// The connected part of the source mesh that the vertex comes from.
    pub shell: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Face {
    /// The triangle's number in the source mesh, or `NONE` in a cap.
    pub source: u32,
    pub submesh: u16,
    /// Made by a cut. Two such faces with one source and a shared pair of vertices lie in one flat polygon.
    pub made: bool,
    /// A weld moved it out of that polygon.
    pub bent: bool,
}

impl Face {
    #[inline(always)]
    pub fn is_cap(&self) -> bool {
        self.source == NONE
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Triangle {
    pub vertices: [u32; 3],
    pub face: Face,
}

/// Members of a cluster whose ids are consecutive and lie in one word of a bit set. An export numbers them at once.
#[derive(Clone, Copy)]
pub struct Span {
    pub first: u32,
    /// Among the members.
    pub place: u8,
    pub len: u8,
}

impl Span {
    pub const LONGEST: usize = 8;
    /// Ids in that word.
    pub const WORD: usize = u64::BITS as usize;
}

/// Up to 64 triangles that lie together. Each has a lane, which is its bit in a live mask.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Cluster {
    /// One box for each leaf.
    pub boxes: Boxes,
    /// The mask of all its lanes.
    pub full: u64,
    pub first_leaf: u32,
    pub(super) first_member: u32,
    pub(super) member_count: u8,
    pub(super) first_span: u32,
    pub(super) span_count: u8,
    /// `None` when its triangles differ.
    pub submesh: Option<u16>,
}

impl Cluster {
    /// Where lane 0 is in the block's `corners` and `faces`.
    #[inline(always)]
    pub fn first_slot(&self) -> usize {
        self.first_leaf as usize * WIDTH
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        CLUSTER - self.full.leading_zeros() as usize
    }
}

/// Immutable once shared. Its ids continue from the blocks before it, whose vertices its clusters may use.
#[derive(Default)]
pub struct Block {
    pub first_vertex: u32,
    /// One more than the highest point id so far.
    pub point_end: u32,
    pub records: Vec<f32>,
    pub links: Vec<Link>,
    pub clusters: Vec<Cluster>,
    pub leaves: Vec<Leaf>,
    /// The vertex ids of each cluster.
    pub(super) members: Vec<u32>,
    pub(super) spans: Vec<Span>,
    /// Places in the cluster's members. This and `faces` have eight slots for each leaf.
    pub(super) corners: Vec<[u8; 3]>,
    pub(super) faces: Vec<Face>,
    pub triangle_count: usize,
    /// Only a block that is built, and not cut, keeps integrals: about this origin, for each cluster.
    pub origin: Option<[f64; 3]>,
    pub moments: OnceLock<Vec<Moments>>,
    pub neighbours: OnceLock<Neighbours>,
    pub reach: OnceLock<ClusterReach>,
}

impl Block {
    /// Empties it, and keeps the memory.
    pub fn reset(&mut self, first_vertex: u32) {
        self.first_vertex = first_vertex;
        self.records.clear();
        self.links.clear();
        self.clusters.clear();
        self.leaves.clear();
        self.members.clear();
        self.spans.clear();
        self.corners.clear();
        self.faces.clear();
        self.triangle_count = 0;
        self.reach.take();
    }

    /// Makes room for the worst case, so that a pooled block never grows while it holds this many triangles.
    pub fn reserve(&mut self, triangles: usize, stride: usize) {
        self.records.reserve(triangles * stride);
        self.links.reserve(triangles);
        self.reserve_clusters(triangles);
    }

    pub fn reserve_clusters(&mut self, triangles: usize) {
        let leaves = triangles / 7 + 2;
        self.clusters.reserve(triangles / 36 + 2);
        self.leaves.reserve(leaves);
        self.members.reserve(triangles + triangles / 4);
        self.corners.reserve(leaves * WIDTH);
        self.faces.reserve(leaves * WIDTH);
    }

    pub fn bytes_beside_tree(&self) -> usize {
        let members = size_of_val(&self.members[..]) + size_of_val(&self.spans[..]);
        let triangles = size_of_val(&self.corners[..]) + size_of_val(&self.faces[..]);
        let moments = self.moments.get().map_or(0, |moments| size_of_val(&moments[..]));
        let cached = moments + self.neighbours.get().map_or(0, Neighbours::bytes);
        size_of_val(&self.records[..]) + size_of_val(&self.links[..]) + members + triangles + cached
    }

    #[inline(always)]
    pub fn vertex_end(&self) -> u32 {
        self.first_vertex + self.links.len() as u32
    }

    #[inline(always)]
    pub fn members(&self, cluster: &Cluster) -> &[u32] {
        &self.members[cluster.first_member as usize..][..cluster.member_count.into()]
    }

    #[inline(always)]
    pub fn corners(&self, cluster: &Cluster) -> &[[u8; 3]] {
        &self.corners[cluster.first_slot()..][..cluster.len()]
    }

    /// Its members as spans, or nothing.
    #[inline(always)]
    pub fn spans(&self, cluster: &Cluster) -> &[Span] {
        &self.spans[cluster.first_span as usize..][..cluster.span_count.into()]
    }

    /// As many as a full cluster has, unless the block ends first.
    #[inline(always)]
    pub fn corners_and_beyond(&self, cluster: &Cluster) -> Option<&[[u8; 3]; CLUSTER]> {
        self.corners[cluster.first_slot()..].first_chunk()
    }

    #[inline(always)]
    pub fn face(&self, cluster: &Cluster, lane: usize) -> Face {
        self.faces[cluster.first_slot() + lane]
    }

    #[inline(always)]
    pub fn triangle(&self, cluster: &Cluster, lane: usize) -> Triangle {
        let [a, b, c] = self.corners[cluster.first_slot() + lane];
        let members = self.members(cluster);
        let vertices = [members[a as usize], members[b as usize], members[c as usize]];
        Triangle { vertices, face: self.face(cluster, lane) }
    }
}
