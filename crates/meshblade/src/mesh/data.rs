//! A mesh's own state: which triangles of which blocks are live, and the tree over them.

use std::sync::{Arc, OnceLock};

use super::{Block, Cluster, Layout, Link, Triangle};
use crate::bvh::{Aim, Leaf, Node};
use crate::collections::bits;
use crate::geometry::Bounds;
use crate::pose::Reach;

/// A cut merges blocks so that a mesh never has more.
pub const MOST_BLOCKS: usize = 8;

/// The live triangles of one cluster. Never empty.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub live: u64,
    pub cluster: u32,
    pub block: u8,
}

pub struct MeshData {
    pub layout: Arc<Layout>,
    pub blocks: Vec<Arc<Block>>,
    /// In the order of their blocks.
    pub parts: Vec<Part>,
    /// A tree whose items are parts. Children come before parents, so the root is last.
    pub nodes: Vec<Node>,
    pub bounds: Bounds,
    /// From the bounds.
    pub aim: Aim,
    pub triangle_count: usize,
    pub submesh_count: usize,
    /// Points this near a plane are on it. Pieces inherit it from their source.
    pub band: f64,
    pub times_cut: u32,
    /// One block, whose clusters are the parts, all whole.
    pub whole: bool,
    /// Known to be one piece by its point ids.
    pub connected: bool,
    pub one_shell: bool,
    pub closed: OnceLock<bool>,
    pub reach: OnceLock<Reach>,
}

impl MeshData {
    pub fn empty(layout: Arc<Layout>) -> Self {
        Self {
            layout,
            blocks: Vec::with_capacity(MOST_BLOCKS),
            parts: Vec::new(),
            nodes: Vec::new(),
            bounds: Bounds { min: [0.0; 3], max: [0.0; 3] },
            aim: Aim::default(),
            triangle_count: 0,
            submesh_count: 0,
            band: 0.0,
            times_cut: 0,
            whole: false,
            connected: false,
            one_shell: false,
            closed: OnceLock::new(),
            reach: OnceLock::new(),
        }
    }

    pub fn set_bounds(&mut self, bounds: Bounds) {
        (self.bounds, self.aim) = (bounds, Aim::at(&bounds));
    }

    #[inline(always)]
    pub fn cluster(&self, part: &Part) -> (&Block, &Cluster) {
        let block = &*self.blocks[part.block as usize];
        (block, &block.clusters[part.cluster as usize])
    }

    /// A part's leaves at rest.
    #[inline(always)]
    pub fn leaves(&self, part: &Part) -> &[Leaf] {
        let (block, cluster) = self.cluster(part);
        &block.leaves[cluster.first_leaf as usize..]
    }

    #[inline(always)]
    pub fn triangle(&self, part: usize, lane: usize) -> Triangle {
        let (block, cluster) = self.cluster(&self.parts[part]);
        block.triangle(cluster, lane)
    }

    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.parts.iter().flat_map(|part| {
            let (block, cluster) = self.cluster(part);
            bits(part.live).map(|lane| block.triangle(cluster, lane))
        })
    }

    #[inline(always)]
    fn home(&self, vertex: u32) -> (&Block, usize) {
        let mut at = 0;
        while vertex >= self.blocks[at].vertex_end() {
            at += 1;
        }
        let block = &*self.blocks[at];
        (block, (vertex - block.first_vertex) as usize)
    }

    #[inline(always)]
    pub fn record(&self, vertex: u32) -> &[f32] {
        let (block, at) = self.home(vertex);
        &block.records[at * self.layout.stride..][..self.layout.stride]
    }

    #[inline(always)]
    pub fn link(&self, vertex: u32) -> Link {
        let (block, at) = self.home(vertex);
        block.links[at]
    }

    pub fn vertex_end(&self) -> u32 {
        self.blocks.last().map_or(0, |block| block.vertex_end())
    }

    pub fn point_end(&self) -> u32 {
        self.blocks.last().map_or(0, |block| block.point_end)
    }
}
