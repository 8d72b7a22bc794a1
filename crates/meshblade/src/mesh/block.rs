//! The flat arrays that a mesh and its pieces share.

use super::pose::JointBounds;
use super::{Face, LiveCluster, Neighbours, Topology, Triangle};
use crate::bvh::{Boxes, CLUSTER_SIZE, Leaf, WIDTH};
use crate::collections::{Cache, Id, bits};
use crate::ids::{PointId, VertexId};
use crate::math::Moments;
use crate::math::triangle::relative_to;
use crate::math::vector::Vec3;
use crate::memory::bytes;

/// Vertices of a cluster whose ids are consecutive and lie in one word of a bit set. An export numbers them at once.
#[derive(Clone, Copy)]
pub struct Span {
    pub first: VertexId,
    /// Among the cluster's vertices.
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
    pub all_lanes: u64,
    /// The lanes that are not drawn.
    pub hidden_lanes: u64,
    pub first_leaf: u32,
    pub(super) first_vertex: u32,
    pub(super) first_span: u32,
    pub(super) vertex_count: u8,
    pub(super) span_count: u8,
    /// `MIXED` when its triangles differ. An `Option` would make a cluster 32 bytes larger.
    pub(super) submesh: u16,
}

impl Cluster {
    pub(super) const MIXED: u16 = u16::MAX;

    /// The submesh that all its triangles are known to be in.
    #[inline(always)]
    pub fn submesh(&self) -> Option<u16> {
        Some(self.submesh).filter(|submesh| *submesh != Self::MIXED)
    }

    /// Those of its live triangles that are exported and picked.
    #[inline(always)]
    pub fn drawn(&self, live: &LiveCluster) -> u64 {
        live.lanes & !self.hidden_lanes
    }

    /// Where lane 0 is in the block's `corners` and `faces`.
    #[inline(always)]
    pub fn first_slot(&self) -> usize {
        self.first_leaf as usize * WIDTH
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        CLUSTER_SIZE - self.all_lanes.leading_zeros() as usize
    }
}

/// Immutable once shared. Its ids continue from the blocks before it, whose vertices its clusters may use.
#[derive(Default)]
pub struct Block {
    pub first_vertex: VertexId,
    /// One more than the highest point id so far.
    pub point_end: PointId,
    pub records: Vec<f32>,
    pub topology: Vec<Topology>,
    pub clusters: Vec<Cluster>,
    pub leaves: Vec<Leaf>,
    /// The vertex ids of each cluster.
    pub(super) vertices: Vec<VertexId>,
    pub(super) spans: Vec<Span>,
    /// Places in the cluster's vertices. This and `faces` have eight slots for each leaf.
    pub(super) corners: Vec<[u8; 3]>,
    pub(super) faces: Vec<Face>,
    pub triangle_count: usize,
    /// The triangles that it has room for, if a pool made it, and otherwise 0.
    pub(super) pooled_room: usize,
    /// Only a block that is built, and not cut, keeps integrals: about this origin, for each cluster.
    pub origin: Option<[f64; 3]>,
    moments: Cache<Vec<Moments>>,
    pub neighbours: Cache<Neighbours>,
    pub joint_bounds: Cache<Vec<JointBounds>>,
}

/// With its corners and faces.
const LEAF_BYTES: usize = size_of::<Leaf>() + WIDTH * (size_of::<[u8; 3]>() + size_of::<Face>());

/// What this many triangles are packed into, at most. That is sure for one cluster, and usual for more.
fn clusters_and_leaves(triangles: usize) -> (usize, usize) {
    if triangles <= CLUSTER_SIZE { (1, triangles.div_ceil(WIDTH)) } else { (triangles / 36 + 2, triangles / 7 + 2) }
}

impl Block {
    /// Empties it, and keeps the memory.
    pub fn reset(&mut self, first_vertex: VertexId) {
        self.first_vertex = first_vertex;
        self.records.clear();
        self.topology.clear();
        self.clusters.clear();
        self.leaves.clear();
        self.vertices.clear();
        self.spans.clear();
        self.corners.clear();
        self.faces.clear();
        self.triangle_count = 0;
        self.joint_bounds = Cache::new();
    }

    /// Makes room for this many triangles, unless their clusters come out unusually empty.
    pub(super) fn reserve(&mut self, triangles: usize, vertices: usize, stride: usize) {
        self.pooled_room = triangles;
        self.records.reserve_exact(vertices * stride);
        self.topology.reserve_exact(vertices);
        self.vertices.reserve_exact(3 * triangles);
        self.reserve_clusters(triangles);
    }

    pub(super) fn has_room_for_vertices(&self, vertices: usize, stride: usize) -> bool {
        self.topology.capacity() >= vertices && self.records.capacity() >= vertices * stride
    }

    /// What [`reserve`](Self::reserve) takes for the triangles, and so without the records and topology.
    pub(super) fn room_bytes(triangles: usize) -> u64 {
        let (clusters, leaves) = clusters_and_leaves(triangles);
        let tree = bytes(clusters, size_of::<Cluster>()) + bytes(leaves, LEAF_BYTES);
        tree + bytes(triangles, 3 * size_of::<VertexId>()) + size_of::<Self>() as u64
    }

    pub fn reserve_clusters(&mut self, triangles: usize) {
        let (clusters, leaves) = clusters_and_leaves(triangles);
        self.clusters.reserve_exact(clusters);
        self.leaves.reserve_exact(leaves);
        self.vertices.reserve_exact(triangles + triangles / 4);
        self.corners.reserve_exact(leaves * WIDTH);
        self.faces.reserve_exact(leaves * WIDTH);
    }

    /// With its spare capacity.
    pub(super) fn held_bytes(&self) -> usize {
        let tree = self.clusters.capacity() * size_of::<Cluster>() + self.leaves.capacity() * LEAF_BYTES;
        let vertices = self.records.capacity() * size_of::<f32>() + self.topology.capacity() * size_of::<Topology>();
        size_of::<Self>() + tree + vertices + self.vertices.capacity() * size_of::<VertexId>()
    }

    /// The volume integrals of each cluster, about the origin. `None` for a block that a cut made.
    pub fn moments(&self) -> Option<&[Moments]> {
        let origin = self.origin?;
        let of = |cluster: &Cluster| moments_of_lanes(self.leaves(cluster), cluster.all_lanes, origin);
        Some(self.moments.get_or_init(|| Box::new(self.clusters.iter().map(of).collect())))
    }

    /// A cluster's leaves, and those after them.
    #[inline(always)]
    pub fn leaves(&self, cluster: &Cluster) -> &[Leaf] {
        &self.leaves[cluster.first_leaf as usize..]
    }

    pub fn bytes_beside_tree(&self) -> usize {
        let vertices = size_of_val(&self.vertices[..]) + size_of_val(&self.spans[..]);
        let triangles = size_of_val(&self.corners[..]) + size_of_val(&self.faces[..]);
        let moments = self.moments.get().map_or(0, |moments| size_of_val(&moments[..]));
        let cached = moments + self.neighbours.get().map_or(0, Neighbours::bytes);
        size_of_val(&self.records[..]) + size_of_val(&self.topology[..]) + vertices + triangles + cached
    }

    #[inline(always)]
    pub fn vertex_end(&self) -> VertexId {
        self.first_vertex.plus(self.topology.len() as u32)
    }

    #[inline(always)]
    pub fn vertices(&self, cluster: &Cluster) -> &[VertexId] {
        &self.vertices[cluster.first_vertex as usize..][..cluster.vertex_count.into()]
    }

    #[inline(always)]
    pub fn corners(&self, cluster: &Cluster) -> &[[u8; 3]] {
        &self.corners[cluster.first_slot()..][..cluster.len()]
    }

    /// Its vertices as spans, or nothing.
    #[inline(always)]
    pub fn spans(&self, cluster: &Cluster) -> &[Span] {
        &self.spans[cluster.first_span as usize..][..cluster.span_count.into()]
    }

    /// As many as a full cluster has, unless the block ends first.
    #[inline(always)]
    pub fn corners_and_beyond(&self, cluster: &Cluster) -> Option<&[[u8; 3]; CLUSTER_SIZE]> {
        self.corners[cluster.first_slot()..].first_chunk()
    }

    #[inline(always)]
    pub fn face(&self, cluster: &Cluster, lane: usize) -> Face {
        self.faces[cluster.first_slot() + lane]
    }

    #[inline(always)]
    pub fn triangle(&self, cluster: &Cluster, lane: usize) -> Triangle {
        let [a, b, c] = self.corners[cluster.first_slot() + lane];
        let listed = self.vertices(cluster);
        let vertices = [listed[a as usize], listed[b as usize], listed[c as usize]];
        Triangle { vertices, face: self.face(cluster, lane) }
    }

    /// Live or not.
    pub fn triangles<'a>(&'a self, cluster: &'a Cluster) -> impl Iterator<Item = Triangle> {
        (0..cluster.len()).map(|lane| self.triangle(cluster, lane))
    }
}

/// The volume integrals between an origin and some of a cluster's triangles.
pub fn moments_of_lanes(leaves: &[Leaf], lanes: u64, origin: Vec3) -> Moments {
    let mut sum = Moments::default();
    for lane in bits(lanes) {
        sum += Moments::of_tetrahedron(relative_to(leaves[lane / WIDTH].get(lane % WIDTH), origin));
    }
    sum
}
