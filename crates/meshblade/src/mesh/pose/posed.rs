//! A pose applied to a mesh, lazily: first one box, then the tree's boxes, then each cluster that is reached.

use super::{JointBounds, Pose};
use crate::bvh::{Boxes, Leaf, Node, WIDTH};
use crate::collections::{Cache, Id, IdVec, bits};
use crate::ids::ClusterId;
use crate::math::vector::largest;
use crate::math::{Aabb, Bounds};
use crate::mesh::build::RELATIVE_TOLERANCE;
use crate::mesh::{DipoleTree, LiveCluster, MeshData};

struct Skinned {
    boxes: Boxes,
    leaves: [Leaf; WIDTH],
}

/// What a pose takes for each cluster that a query reaches.
pub const SKINNED_CLUSTER_BYTES: usize = size_of::<Skinned>();

struct Tree {
    nodes: Vec<Node>,
    clusters: IdVec<ClusterId, Cache<Skinned>>,
}

pub struct Posed {
    pub pose: Pose,
    pub bounds: Bounds,
    pub tolerance: f64,
    tree: Cache<Tree>,
    pub dipoles: Cache<DipoleTree>,
}

impl Posed {
    pub fn new(pose: Pose, data: &MeshData) -> Self {
        let (bounds, stretch) = match &pose.positions {
            Some(positions) => (positions.iter().fold(Aabb::EMPTY, |bounds, point| bounds.with_point(*point)), 0.0),
            None if pose.skins(&data.layout) => {
                let joint_bounds = JointBounds::of_mesh(data);
                let rows = joint_bounds.joints().flat_map(|joint| pose.joints[joint]);
                let stretch = rows.map(|row| largest([row[0], row[1], row[2]])).fold(0.0, f64::max);
                (joint_bounds.bounds(&data.layout, &pose), stretch)
            }
            None => (JointBounds::of_mesh(data).bounds(&data.layout, &pose), 1.0),
        };
        // The tolerance covers rounding of both the posed positions and the rest positions that they come from.
        let (bounds, at_rest) = (bounds.to_bounds(), data.tolerance * stretch);
        let tolerance = (bounds.magnitude() * RELATIVE_TOLERANCE).max(at_rest);
        Self { pose, bounds, tolerance, tree: Cache::new(), dipoles: Cache::new() }
    }

    fn cluster_bounds(&self, data: &MeshData, live: &LiveCluster) -> Aabb {
        let (block, cluster) = data.stored(live);
        match &self.pose.positions {
            Some(positions) => {
                block.vertices(cluster).iter().fold(Aabb::EMPTY, |bounds, at| bounds.with_point(positions[at.index()]))
            }
            None => JointBounds::of_cluster(data, live).bounds(&data.layout, &self.pose),
        }
    }

    fn tree(&self, data: &MeshData) -> &Tree {
        self.tree.get_or_init(|| {
            let mut nodes = data.nodes.clone();
            for at in 0..nodes.len() {
                for lane in 0..nodes[at].len() {
                    let bounds = match nodes[at].children[lane] {
                        child if child.is_item() => {
                            self.cluster_bounds(data, &data.clusters[ClusterId::new(child.index())])
                        }
                        child => nodes[child.index()].boxes.total(),
                    };
                    nodes[at].boxes.set(lane, bounds);
                }
            }
            Box::new(Tree { nodes, clusters: data.clusters.iter().map(|_| Cache::new()).collect() })
        })
    }

    pub fn nodes(&self, data: &MeshData) -> &[Node] {
        &self.tree(data).nodes
    }

    pub fn geometry(&self, data: &MeshData, id: ClusterId) -> (&Boxes, &[Leaf]) {
        let skinned = self.tree(data).clusters[id].get_or_init(|| self.skin(data, &data.clusters[id]));
        (&skinned.boxes, &skinned.leaves)
    }

    fn skin(&self, data: &MeshData, live: &LiveCluster) -> Box<Skinned> {
        let (block, cluster) = data.stored(live);
        let mut positions = [[0.0; 3]; 192];
        for (position, &vertex) in positions.iter_mut().zip(block.vertices(cluster)) {
            *position = self.pose.position(&data.layout, vertex, data.record(vertex));
        }
        let mut skinned = Box::new(Skinned { boxes: Boxes::EMPTY, leaves: [Leaf::default(); WIDTH] });
        let (corners, mut boxes) = (block.corners(cluster), [Aabb::EMPTY; WIDTH]);
        for lane in bits(live.lanes) {
            let triangle = corners[lane].map(|at| positions[at as usize]);
            skinned.leaves[lane / WIDTH].set(lane % WIDTH, triangle);
            boxes[lane / WIDTH] = boxes[lane / WIDTH].union(Aabb::of_triangle(triangle));
        }
        (0..WIDTH).for_each(|leaf| skinned.boxes.set(leaf, boxes[leaf]));
        skinned
    }
}
