//! From checked records to a mesh: welding, shells and the tree.

use std::sync::Arc;

use super::{Block, Face, Layout, Mesh, MeshData, Topology, add_edge_hashes, triple};
use crate::bvh::{BinaryTree, CLUSTER_SIZE, IndexedTriangles, SahBuilder, pad};
use crate::collections::{Id, Numbering, OptionalId, UnionFind, prefetch, sort_short};
use crate::error::Result;
use crate::ids::{PointId, ShellId, VertexId};
use crate::memory::{ask_for, bytes};

/// A mesh's tolerance, as a fraction of the largest coordinate: about eight f32 rounding steps.
pub const RELATIVE_TOLERANCE: f64 = 1e-6;

/// A mesh before it has a tree.
pub struct MeshArrays {
    pub layout: Layout,
    pub records: Vec<f32>,
    /// Point ids are below the number of vertices.
    pub topology: Vec<Topology>,
    pub corners: Vec<[VertexId; 3]>,
    pub faces: Vec<Face>,
    pub submesh_count: usize,
}

/// Checks that there is the memory to build a mesh, from its first array to its tree.
pub fn ask_to_build(vertices: usize, triangles: usize, stride: usize) -> Result<()> {
    ask_for(bytes(vertices, 4 * stride + 48) + bytes(triangles, 200))
}

/// Gives vertices with equal point data one point: the number of the first of them.
pub fn weld(records: &[f32], layout: &Layout) -> Vec<Topology> {
    let count = records.len() / layout.stride;
    let point = |vertex: usize| &records[vertex * layout.stride..][..layout.point_width];
    let size = (count * 2).next_power_of_two();
    let mut slots = vec![OptionalId::<PointId>::NONE; size];
    // Adding zero turns -0 into 0.
    let mix = |hash: u64, x: &f32| {
        (hash.rotate_left(29) ^ u64::from((x + 0.0).to_bits())).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    let (mut topology, mut homes) = (Vec::with_capacity(count), [0; 64]);
    for first in (0..count).step_by(homes.len()) {
        for (home, vertex) in homes.iter_mut().zip(first..count) {
            *home = (point(vertex).iter().fold(0, mix) >> (64 - size.trailing_zeros())) as usize;
        }
        prefetch(homes.iter().take(count - first).map(|home| u32::from(slots[*home].is_none())));
        for (mut at, vertex) in homes.into_iter().zip(first..count) {
            while slots[at].get().is_some_and(|earlier| point(earlier.index()) != point(vertex)) {
                at = (at + 1) & (size - 1);
            }
            let point = slots[at].get().unwrap_or(PointId::new(vertex));
            slots[at] = point.into();
            topology.push(Topology { point, shell: ShellId::default() });
        }
    }
    topology
}

/// Writes the `count` largest influences into a record: equal joints merged, largest first, and summing to 1.
pub fn store_influences(influences: &mut [(u16, f64)], count: usize, record: &mut [f32]) {
    for at in 1..influences.len() {
        if let Some(earlier) = (0..at).find(|&earlier| influences[earlier].0 == influences[at].0) {
            influences[earlier].1 += std::mem::take(&mut influences[at].1);
        }
    }
    if influences.iter().all(|influence| influence.1 == 0.0) {
        influences[0].1 = 1.0;
    }
    sort_short(influences, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    let sum: f64 = influences.iter().take(count).map(|influence| influence.1).sum();
    for k in 0..count {
        let (joint, weight) = influences.get(k).map_or((0, 0.0), |&(joint, weight)| (joint, (weight / sum) as f32));
        (record[3 + k], record[3 + count + k]) = if weight > 0.0 { (joint.into(), weight) } else { (0.0, 0.0) };
    }
}

pub fn is_closed(corners: &[[VertexId; 3]], topology: &[Topology]) -> bool {
    let points = corners.iter().map(|corners| corners.map(|vertex| topology[vertex.index()].point));
    points.fold(0, add_edge_hashes) == 0
}

impl MeshArrays {
    /// Names each vertex's shell, and returns whether there is only one.
    fn find_shells(&mut self) -> bool {
        let mut sets = UnionFind::default();
        sets.reset(self.topology.len());
        for corners in &self.corners {
            let [a, b, c] = corners.map(|vertex| self.topology[vertex.index()].point);
            sets.join(a, b);
            sets.join(a, c);
        }
        self.topology.iter_mut().for_each(|vertex| vertex.shell = ShellId(sets.find(vertex.point).raw()));
        let shell = |corners: &[VertexId; 3]| self.topology[corners[0].index()].shell;
        self.corners.iter().all(|corners| shell(corners) == shell(&self.corners[0]))
    }

    /// A mesh that is rebuilt from a `parent` keeps that one's shells and history.
    pub fn into_mesh(mut self, parent: Option<&Mesh>, threads: usize) -> Mesh {
        let (connected, one_shell) = match parent {
            Some(parent) => (parent.data.is_connected, parent.data.is_one_shell),
            None => [self.find_shells(); 2].into(),
        };
        let Self { layout, records, topology, corners, faces, submesh_count } = self;
        let closed = is_closed(&corners, &topology);
        let positions: Vec<_> = records.chunks_exact(layout.stride).map(|record| pad(triple(record, 0))).collect();
        let triangles = IndexedTriangles { corners: &corners, positions: &positions };
        let (mut block, mut numbering, mut tree) = (Block::default(), Numbering::default(), BinaryTree::default());
        block.reserve_clusters(faces.len());
        numbering.reset(VertexId::new(topology.len()));
        let boxes = triangles.boxes();
        let root = SahBuilder::default().build::<CLUSTER_SIZE>(boxes, threads, &mut tree, &mut |order| {
            let packed = block.pack(order, (triangles, &faces), &mut numbering, |vertex| vertex);
            block.find_spans();
            packed
        });

        let mut data = MeshData::empty(Arc::new(layout));
        let bounds = tree.finish(root, &mut data.nodes);
        data.set_bounds(bounds.to_bounds());
        data.clusters.extend(block.live_clusters(0));
        (block.point_end, block.origin) = (PointId::new(topology.len()), Some(data.bounds.center()));
        (block.records, block.topology) = (records, topology);
        _ = data.closed.set(closed);
        data.blocks.push(Arc::new(block));
        data.tolerance = parent.map_or(0.0, Mesh::tolerance).max(data.bounds.magnitude() * RELATIVE_TOLERANCE);
        data.times_cut = parent.map_or(0, Mesh::times_cut);
        data.set_triangle_count(faces.len());
        (data.submesh_count, data.may_have_cracks) = (submesh_count, !closed);
        (data.is_one_full_block, data.is_connected, data.is_one_shell) = (true, connected, one_shell);
        Mesh { data: Arc::new(data), posed: None }
    }
}
