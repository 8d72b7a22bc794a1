//! Builds a piece's mesh.
//!
//! In: the old and new triangles of one piece. Out: a mesh that shares its parent's blocks where enough of them is
//! live, and has the rest, its loose triangles, packed into one new block.
//!
//! Only loose triangles are copied, so the cost follows the cut and not the mesh. Blocks merge like the digits of a
//! counter (Bentley and Saxe, 1980), so a triangle is packed again a logarithmic number of times.

use std::sync::Arc;

use super::prune::Pruner;
use super::{Cap, NewVertices, PieceTriangles};
use crate::bvh::{
    BinaryTree, BranchId, CLUSTER_SIZE, IndexedTriangles, MortonBuilder, Node, PaddedPoint, SahBuilder, pad,
};
use crate::collections::{Id, Numbering, bits, refill};
use crate::error::Result;
use crate::ids::{PointId, VertexId};
use crate::math::Aabb;
use crate::memory::{MemoryUse, Stage, bytes};
use crate::mesh::{
    Block, ClusterMask, Face, LinkCache, Links, LiveCluster, MOST_BLOCKS, Mesh, MeshData, Pool, Topology,
};

/// A piece keeps a block while at least one in this many of its triangles is live, so a crumb frees its ancestors.
const SPARSEST: usize = 12;

#[derive(Default)]
pub(super) struct Assembler {
    /// Of the loose triangles: first as ids in the edit, and then as places in `positions`.
    corners: Vec<[VertexId; 3]>,
    faces: Vec<Face>,
    positions: Vec<PaddedPoint>,
    /// The id in the piece of the vertex at each position.
    piece_ids: Vec<VertexId>,
    cluster_boxes: Vec<Aabb>,
    vertex_numbering: Numbering<VertexId>,
    point_numbering: Numbering<PointId>,
    morton: MortonBuilder,
    sah: SahBuilder,
    tree: BinaryTree,
    pruner: Pruner,
}

fn count_triangles(masks: &[ClusterMask]) -> usize {
    masks.iter().map(|mask| mask.lanes.count_ones() as usize).sum()
}

/// How many of the parent's blocks the piece keeps. Each must have as many live triangles as all newer ones, but the
/// first, with its better tree, only a quarter as many. Counts alone decide.
fn blocks_to_keep(parent: &MeshData, triangles: &PieceTriangles<'_>) -> usize {
    let mut live = [0; MOST_BLOCKS];
    for mask in triangles.old {
        live[parent.clusters[mask.cluster].block as usize] += mask.lanes.count_ones() as usize;
    }
    let is_worth_keeping = |at: &usize| {
        let newer = live[at + 1..].iter().sum::<usize>() + triangles.new.len();
        let outweighs_newer = live[*at] * if *at == 0 { 4 } else { 1 } >= newer;
        outweighs_newer && live[*at] * SPARSEST >= parent.blocks[*at].triangle_count
    };
    (0..parent.blocks.len().min(MOST_BLOCKS - 1)).take_while(is_worth_keeping).count()
}

/// At most, with the room that growing vectors leave spare.
fn scratch_bytes(parent: &MeshData, vertices: &NewVertices, loose_triangles: usize) -> u64 {
    let numbered = vertices.vertex_end().index() + vertices.point_end().index();
    bytes(loose_triangles, 400) + bytes(numbered, 8) + bytes(parent.clusters.len(), 320)
}

impl Assembler {
    pub fn assemble(
        &mut self,
        mesh: &Mesh,
        vertices: &NewVertices,
        triangles: &PieceTriangles<'_>,
        inheritance: &Inheritance,
        pool: &mut Pool,
        memory: &mut MemoryUse,
    ) -> Result<Arc<MeshData>> {
        let parent = &*mesh.data;
        let kept_blocks = &parent.blocks[..blocks_to_keep(parent, triangles)];
        let is_in_place = |mask: &ClusterMask| (parent.clusters[mask.cluster].block as usize) < kept_blocks.len();
        let (kept, repacked) = triangles.old.split_at(triangles.old.partition_point(is_in_place));
        let loose_count = count_triangles(repacked) + triangles.new.len();
        memory.reuse(Stage::Assembly, scratch_bytes(parent, vertices, loose_count))?;
        self.gather_loose_triangles(parent, repacked, triangles);
        self.vertex_numbering.reset(vertices.vertex_end());
        self.vertex_numbering.renumber(self.corners.as_flattened_mut());

        let (first_vertex, first_point) =
            kept_blocks.last().map(|last| (last.vertex_end(), last.point_end)).unwrap_or_default();
        // What many cuts have left lies scattered, and only a good tree keeps picks of it fast.
        let (mut new_root, is_merge) = (None, !kept.is_empty() && !repacked.is_empty());
        let copied_count = self.vertex_numbering.keys().iter().filter(|vertex| **vertex >= first_vertex).count();
        let block = (loose_count > 0).then(|| {
            pool.block((loose_count, copied_count), first_vertex, parent.layout.stride, memory, |block| {
                self.copy_vertices(mesh, vertices, block, first_point);
                new_root = Some(self.pack(block, kept.len() as u32, is_merge));
            })
        });
        let block = block.transpose()?;
        let cluster_count = kept.len() + block.as_ref().map_or(0, |block| block.clusters.len());
        pool.mesh(cluster_count, &parent.layout, memory, |data| {
            data.blocks.extend(kept_blocks.iter().chain(&block).cloned());
            data.clusters
                .extend(kept.iter().map(|mask| LiveCluster { lanes: mask.lanes, ..parent.clusters[mask.cluster] }));
            if let Some(block) = &block {
                data.clusters.extend(block.live_clusters(kept_blocks.len() as u8));
            }
            self.join_trees(parent, kept, new_root, data);
            // A tree over all the clusters costs each what packing costs a triangle, so a small merge does without.
            if is_merge && 4 * self.faces.len() >= kept.len() {
                self.rebuild_tree(&mut data.nodes, cluster_count);
            }
            data.set_triangle_count(self.faces.len() + count_triangles(kept));
            (data.is_one_full_block, data.is_connected) = (kept.is_empty(), triangles.is_connected);
            inheritance.pass_on(parent, data);
        })
    }

    fn gather_loose_triangles(&mut self, parent: &MeshData, repacked: &[ClusterMask], triangles: &PieceTriangles<'_>) {
        self.corners.clear();
        self.faces.clear();
        for mask in repacked {
            let (block, cluster) = parent.stored(&parent.clusters[mask.cluster]);
            self.corners.extend(bits(mask.lanes).map(|lane| block.triangle(cluster, lane).vertices));
            self.faces.extend(bits(mask.lanes).map(|lane| block.face(cluster, lane)));
        }
        self.corners.extend(triangles.new.iter().map(|triangle| triangle.vertices));
        self.faces.extend(triangles.new.iter().map(|triangle| triangle.face));
    }

    /// Copies into the block each vertex that no kept block has.
    fn copy_vertices(&mut self, mesh: &Mesh, vertices: &NewVertices, block: &mut Block, first_point: PointId) {
        let first_vertex = block.first_vertex;
        self.point_numbering.reset(PointId(vertices.point_end().raw() - first_point.raw()));
        let used = self.vertex_numbering.keys();
        self.positions.clear();
        self.positions.extend(used.iter().map(|vertex| pad(vertices.rest_position(mesh, *vertex))));
        self.piece_ids.clear();
        self.piece_ids.extend(used);
        for (id, new_id) in self.piece_ids.iter_mut().filter(|id| **id >= first_vertex).zip(first_vertex.raw()..) {
            let Topology { mut point, shell } = vertices.topology(mesh, *id);
            if let Some(beyond_kept) = point.raw().checked_sub(first_point.raw()) {
                point = first_point.plus(self.point_numbering.number(PointId(beyond_kept)).raw());
            }
            block.topology.push(Topology { point, shell });
            block.records.extend_from_slice(vertices.record(mesh, *id));
            *id = VertexId(new_id);
        }
        block.point_end = first_point.plus(self.point_numbering.keys().len() as u32);
    }

    /// Packs the loose triangles into clusters, and returns the root of a binary tree over those.
    fn pack(&mut self, block: &mut Block, first_cluster: u32, is_merge: bool) -> BranchId {
        let triangles = IndexedTriangles { corners: &self.corners, positions: &self.positions };
        self.tree.clear();
        let mut pack = |order: &[u32]| {
            let piece_id = |place: VertexId| self.piece_ids[place.index()];
            let (cluster, bounds) = block.pack(order, (triangles, &self.faces), &mut self.vertex_numbering, piece_id);
            (first_cluster + cluster, bounds)
        };
        if is_merge {
            self.sah.build::<CLUSTER_SIZE>(triangles.boxes(), 1, &mut self.tree, &mut pack)
        } else {
            self.morton.build(triangles, &mut self.tree, &mut pack)
        }
    }

    /// Puts what is left of the parent's tree, and the tree of the new block, under one root.
    fn join_trees(&mut self, parent: &MeshData, kept: &[ClusterMask], new_root: Option<BranchId>, data: &mut MeshData) {
        let mut root = Node::EMPTY;
        if !kept.is_empty()
            && let Some(old) = self.pruner.prune(parent, kept, &mut data.nodes)
        {
            root.adopt(old, &mut data.nodes);
        }
        if let Some(new_root) = new_root {
            root.graft(self.tree.collapse(new_root, &mut data.nodes), &mut data.nodes);
        }
        let bounds = root.finish_as_root(&mut data.nodes);
        data.set_bounds(bounds.to_bounds());
    }

    /// Replaces a tree with one that is built afresh over the same clusters.
    fn rebuild_tree(&mut self, nodes: &mut Vec<Node>, cluster_count: usize) {
        refill(&mut self.cluster_boxes, cluster_count, Aabb::EMPTY);
        for node in nodes.drain(..) {
            for lane in (0..node.len()).filter(|lane| node.children[*lane].is_item()) {
                self.cluster_boxes[node.children[lane].index()] = node.boxes.get(lane);
            }
        }
        self.tree.clear();
        let mut item = |one: &[u32]| (one[0], self.cluster_boxes[one[0] as usize]);
        let root = self.sah.build::<1>(self.cluster_boxes.iter().copied(), 1, &mut self.tree, &mut item);
        self.tree.finish(root, nodes);
    }
}

/// What every piece of one edit gets, beside what it copies from its parent.
pub(super) struct Inheritance {
    pub cap: Option<Cap>,
    pub uncut: Option<Arc<MeshData>>,
    pub links: Option<Arc<Links>>,
}

impl Inheritance {
    /// Sets what a piece knows with no look at its own triangles.
    fn pass_on(&self, parent: &MeshData, data: &mut MeshData) {
        let last_usual = parent.layout.source_submeshes + parent.layout.inside_count;
        let last_cap = self.cap.map(|cap| match cap.submesh {
            Some(named) if parent.layout.inside_count == 0 => named.into(),
            named => last_usual.max(named.map_or(0, usize::from)),
        });
        data.submesh_count = parent.submesh_count.max(last_cap.map_or(0, |last| last + 1));
        data.tolerance = parent.tolerance;
        data.times_cut = parent.times_cut.saturating_add(1);
        (data.is_one_shell, data.may_have_cracks) = (parent.is_one_shell, parent.may_have_cracks);
        (data.uncut, data.links) = (self.uncut.clone(), LinkCache::inheriting(self.links.clone()));
        if self.cap.is_some() && parent.closed.get() == Some(true) {
            _ = data.closed.set(true);
        }
    }
}
