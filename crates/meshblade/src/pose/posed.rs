//! A pose applied to a mesh, lazily: first one box, then the tree's boxes, then each cluster that is reached.

use std::sync::OnceLock;

use super::{Pose, Reach};
use crate::bvh::{Boxes, ITEM, Leaf, Node, WIDTH};
use crate::collections::bits;
use crate::geometry::vector::largest;
use crate::geometry::{Aabb, Bounds};
use crate::mesh::{MeshData, Part};

struct Skinned {
    boxes: Boxes,
    leaves: [Leaf; WIDTH],
}

struct Tree {
    nodes: Vec<Node>,
    parts: Vec<OnceLock<Box<Skinned>>>,
}

pub struct Posed {
    pub pose: Pose,
    pub bounds: Bounds,
    pub band: f64,
    tree: OnceLock<Tree>,
}

impl Posed {
    pub fn new(pose: Pose, data: &MeshData) -> Self {
        let (bounds, stretch) = match &pose.positions {
            Some(positions) => (positions.iter().fold(Aabb::EMPTY, |bounds, point| bounds.with_point(*point)), 0.0),
            None if pose.skins(&data.layout) => {
                let reach = Reach::of_mesh(data);
                let rows = reach.joints().flat_map(|joint| pose.joints[joint]);
                let stretch = rows.map(|row| largest([row[0], row[1], row[2]])).fold(0.0, f64::max);
                (reach.bounds(&data.layout, &pose), stretch)
            }
            None => (Reach::of_mesh(data).bounds(&data.layout, &pose), 1.0),
        };
        // The band covers rounding of both the posed positions and the rest positions that they come from.
        let (bounds, rest_band) = (bounds.wide(), data.band * stretch);
        Self { pose, bounds, band: (bounds.magnitude() * 1e-6).max(rest_band), tree: OnceLock::new() }
    }

    fn part_bounds(&self, data: &MeshData, part: &Part) -> Aabb {
        let (block, cluster) = data.cluster(part);
        match &self.pose.positions {
            Some(positions) => {
                block.members(cluster).iter().fold(Aabb::EMPTY, |bounds, at| bounds.with_point(positions[*at as usize]))
            }
            None => Reach::of_part(data, part).bounds(&data.layout, &self.pose),
        }
    }

    fn tree(&self, data: &MeshData) -> &Tree {
        self.tree.get_or_init(|| {
            let mut nodes = data.nodes.clone();
            for at in 0..nodes.len() {
                for lane in 0..nodes[at].len() {
                    let bounds = match nodes[at].children[lane] {
                        child if child & ITEM != 0 => self.part_bounds(data, &data.parts[(child & !ITEM) as usize]),
                        child => nodes[child as usize].boxes.total(),
                    };
                    nodes[at].boxes.set(lane, bounds);
                }
            }
            Tree { nodes, parts: data.parts.iter().map(|_| OnceLock::new()).collect() }
        })
    }

    pub fn nodes(&self, data: &MeshData) -> &[Node] {
        &self.tree(data).nodes
    }

    pub fn geometry(&self, data: &MeshData, part: usize) -> (&Boxes, &[Leaf]) {
        let skinned = self.tree(data).parts[part].get_or_init(|| self.skin(data, &data.parts[part]));
        (&skinned.boxes, &skinned.leaves)
    }

    fn skin(&self, data: &MeshData, part: &Part) -> Box<Skinned> {
        let (block, cluster) = data.cluster(part);
        let mut positions = [[0.0; 3]; 192];
        for (position, &vertex) in positions.iter_mut().zip(block.members(cluster)) {
            *position = self.pose.position(&data.layout, vertex, data.record(vertex));
        }
        let mut skinned = Box::new(Skinned { boxes: Boxes::EMPTY, leaves: [Leaf::default(); WIDTH] });
        let (corners, mut boxes) = (block.corners(cluster), [Aabb::EMPTY; WIDTH]);
        for lane in bits(part.live) {
            let triangle = corners[lane].map(|at| positions[at as usize]);
            skinned.leaves[lane / WIDTH].set(lane % WIDTH, triangle);
            boxes[lane / WIDTH] = boxes[lane / WIDTH].union(Aabb::of_triangle(triangle));
        }
        (0..WIDTH).for_each(|leaf| skinned.boxes.set(leaf, boxes[leaf]));
        skinned
    }
}
