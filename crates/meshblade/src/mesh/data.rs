//! A mesh's own state: which triangles of which blocks are live, and the tree over them.

use std::sync::{Arc, Mutex, Weak};

use once_cell::race::OnceBool;

use super::pool::Shelves;
use super::pose::JointBounds;
use super::{Block, Cluster, DipoleTree, Layout, LinkCache, Topology, Triangle, add_edge_hashes};
use crate::bvh::{Node, TargetBox, WIDTH};
use crate::collections::{Cache, Id, IdVec, bits};
use crate::ids::{ClusterId, PointId, VertexId};
use crate::math::Bounds;
use crate::memory::bytes;

/// A cut merges blocks so that a mesh never has more.
pub const MOST_BLOCKS: usize = 8;

/// The live triangles of one cluster. Never empty.
#[derive(Clone, Copy, Debug)]
pub struct LiveCluster {
    pub lanes: u64,
    /// Among its block's clusters.
    pub place: u32,
    pub block: u8,
}

/// Some of the live triangles of one cluster.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClusterMask {
    pub cluster: ClusterId,
    pub lanes: u64,
}

pub struct MeshData {
    pub layout: Arc<Layout>,
    pub blocks: Vec<Arc<Block>>,
    /// In the order of their blocks.
    pub clusters: IdVec<ClusterId, LiveCluster>,
    /// A tree whose items are those clusters. Children come before parents, so the root is last.
    pub nodes: Vec<Node>,
    pub bounds: Bounds,
    /// From the bounds.
    pub target_box: TargetBox,
    pub stored_count: usize,
    /// Those that are not hidden.
    pub drawn_count: usize,
    pub submesh_count: usize,
    /// Points this near a plane are on it. Pieces inherit it from their source.
    pub tolerance: f64,
    pub times_cut: u32,
    /// One block, with every triangle live.
    pub is_one_full_block: bool,
    /// Known to be one piece by its point ids.
    pub is_connected: bool,
    pub is_one_shell: bool,
    /// Its source was open, so that a plane may run along a crack.
    pub may_have_cracks: bool,
    /// The surface that depth is measured from, once a cut has measured any.
    pub uncut: Option<Arc<MeshData>>,
    pub links: LinkCache,
    pub closed: OnceBool,
    pub joint_bounds: Cache<JointBounds>,
    pub dipoles: Cache<DipoleTree>,
    /// Where a piece goes when it is dropped.
    pub(super) pool: Weak<Mutex<Shelves>>,
}

fn known(value: bool) -> OnceBool {
    let cell = OnceBool::new();
    _ = cell.set(value);
    cell
}

impl MeshData {
    pub fn empty(layout: Arc<Layout>) -> Self {
        Self {
            layout,
            blocks: Vec::with_capacity(MOST_BLOCKS),
            clusters: IdVec::default(),
            nodes: Vec::new(),
            bounds: Bounds { min: [0.0; 3], max: [0.0; 3] },
            target_box: TargetBox::default(),
            stored_count: 0,
            drawn_count: 0,
            submesh_count: 0,
            tolerance: 0.0,
            times_cut: 0,
            is_one_full_block: false,
            is_connected: false,
            is_one_shell: false,
            may_have_cracks: false,
            uncut: None,
            links: LinkCache::default(),
            closed: OnceBool::new(),
            joint_bounds: Cache::new(),
            dipoles: Cache::new(),
            pool: Weak::new(),
        }
    }

    pub fn set_bounds(&mut self, bounds: Bounds) {
        (self.bounds, self.target_box) = (bounds, TargetBox::at(&bounds));
    }

    /// By point ids, and from all its triangles.
    pub fn has_no_open_edge(&self) -> bool {
        let points = self.triangles().map(|triangle| triangle.vertices.map(|vertex| self.topology(vertex).point));
        points.fold(0, add_edge_hashes) == 0
    }

    /// Where a live cluster is stored.
    #[inline(always)]
    pub fn stored(&self, live: &LiveCluster) -> (&Block, &Cluster) {
        let block = &*self.blocks[live.block as usize];
        (block, &block.clusters[live.place as usize])
    }

    #[inline(always)]
    pub fn drawn_lanes(&self, id: ClusterId) -> u64 {
        self.stored(&self.clusters[id]).1.drawn(&self.clusters[id])
    }

    /// Sets the counts of triangles from the clusters. Only a model has hidden ones.
    pub fn set_triangle_count(&mut self, count: usize) {
        let drawn = || self.clusters.ids().map(|id| self.drawn_lanes(id).count_ones() as usize).sum();
        (self.stored_count, self.drawn_count) = (count, if self.layout.model.is_some() { drawn() } else { count });
    }

    /// A triangle's corners at rest.
    #[inline(always)]
    pub fn rest_corners(&self, id: ClusterId, lane: usize) -> [[f32; 3]; 3] {
        let (block, cluster) = self.stored(&self.clusters[id]);
        block.leaves(cluster)[lane / WIDTH].get(lane % WIDTH)
    }

    /// The same triangles under another layout of the same records.
    pub fn with_layout(&self, layout: Layout) -> Self {
        Self {
            layout: Arc::new(layout),
            blocks: self.blocks.clone(),
            clusters: self.clusters.clone(),
            nodes: self.nodes.clone(),
            uncut: self.uncut.clone(),
            links: LinkCache::inheriting(self.links.inherited.clone()),
            closed: self.closed.get().map_or_else(OnceBool::new, known),
            joint_bounds: Cache::new(),
            dipoles: Cache::new(),
            pool: Weak::new(),
            ..*self
        }
    }

    #[inline(always)]
    pub fn triangle(&self, id: ClusterId, lane: usize) -> Triangle {
        let (block, cluster) = self.stored(&self.clusters[id]);
        block.triangle(cluster, lane)
    }

    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.clusters.iter().flat_map(|live| {
            let (block, cluster) = self.stored(live);
            bits(live.lanes).map(|lane| block.triangle(cluster, lane))
        })
    }

    #[inline(always)]
    fn home(&self, vertex: VertexId) -> (&Block, usize) {
        let mut at = 0;
        while vertex >= self.blocks[at].vertex_end() {
            at += 1;
        }
        let block = &*self.blocks[at];
        (block, vertex.index() - block.first_vertex.index())
    }

    #[inline(always)]
    pub fn record(&self, vertex: VertexId) -> &[f32] {
        let (block, at) = self.home(vertex);
        &block.records[at * self.layout.stride..][..self.layout.stride]
    }

    #[inline(always)]
    pub fn topology(&self, vertex: VertexId) -> Topology {
        let (block, at) = self.home(vertex);
        block.topology[at]
    }

    /// Whether the tree lists every cluster once, children before parents, and the count of triangles is right.
    pub fn is_well_formed(&self) -> bool {
        let (mut item_count, mut item_sum) = (0, 0);
        for (at, node) in self.nodes.iter().enumerate() {
            for (lane, child) in node.children[..node.len()].iter().enumerate() {
                if child.is_item() {
                    (item_count, item_sum) = (item_count + 1, item_sum + child.index() as u64);
                } else if child.index() >= at
                    || !node.boxes.get(lane).contains(&self.nodes[child.index()].boxes.total())
                {
                    return false;
                }
            }
        }
        let live_triangles: usize = self.clusters.iter().map(|live| live.lanes.count_ones() as usize).sum();
        item_count == self.clusters.len()
            && item_sum == (0..item_count as u64).sum()
            && live_triangles == self.stored_count
    }

    /// What a pose can take for the boxes of the tree and of the joints.
    pub fn pose_bytes(&self) -> u64 {
        let stored_clusters = self.blocks.iter().map(|block| block.clusters.len()).sum();
        bytes(self.nodes.len(), size_of::<Node>()) + bytes(stored_clusters, 256) + bytes(self.layout.joint_count, 256)
    }

    pub fn vertex_end(&self) -> VertexId {
        self.blocks.last().map_or(VertexId(0), |block| block.vertex_end())
    }

    pub fn point_end(&self) -> PointId {
        self.blocks.last().map_or(PointId(0), |block| block.point_end)
    }
}
