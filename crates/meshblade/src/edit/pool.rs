//! Recycles pieces' memory. The pool keeps a reference to all that it lends, and takes back what no one else holds.
//! No result depends on its state.

use std::sync::Arc;

use crate::collections::Cache;
use crate::ids::VertexId;
use crate::mesh::{Block, Layout, MeshData};

/// Lent values that are checked before a cut, and again for each piece, so that no cut walks a long list.
const CHECKS: usize = 32;

/// Values by size class: class `c` has room for `2^c` of whatever sizes them.
struct Shelf<T> {
    lent: Vec<(Arc<T>, usize)>,
    free: [Vec<Arc<T>>; 32],
    cursor: usize,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self { lent: Vec::new(), free: Default::default(), cursor: 0 }
    }
}

impl<T> Shelf<T> {
    fn collect(&mut self, checks: usize, most_free: usize, release: impl Fn(&mut T)) {
        for _ in 0..checks.min(self.lent.len()) {
            self.cursor = self.cursor.min(self.lent.len()).checked_sub(1).unwrap_or(self.lent.len() - 1);
            let value = &mut self.lent[self.cursor].0;
            if let Some(unique) = (Arc::strong_count(value) == 1).then(|| Arc::get_mut(value)).flatten() {
                release(unique);
                let (value, class) = self.lent.swap_remove(self.cursor);
                if self.free[class].len() < most_free {
                    self.free[class].push(value);
                }
            }
        }
    }

    fn fill(&mut self, size: usize, new: impl FnOnce() -> T, fill: impl FnOnce(&mut T, usize)) -> Arc<T> {
        let class = size.max(8).next_power_of_two().trailing_zeros() as usize;
        let mut value = self.free[class].pop().unwrap_or_else(|| Arc::new(new()));
        fill(Arc::get_mut(&mut value).expect("a free value has one owner"), 1 << class);
        self.lent.push((value.clone(), class));
        value
    }
}

#[derive(Default)]
pub(crate) struct Pool {
    meshes: Shelf<MeshData>,
    blocks: Shelf<Block>,
    /// Pieces made since the last collection, and the most there have been. That many of a size are worth keeping.
    made: usize,
    most_made: usize,
}

impl Pool {
    pub fn collect(&mut self) {
        self.most_made = self.most_made.max(self.made);
        let (checks, most_free) = (CHECKS * (1 + std::mem::take(&mut self.made)), 4 + self.most_made);
        // Meshes go first, since they hold blocks.
        self.meshes.collect(checks, most_free, |data| {
            data.blocks.clear();
            (data.uncut, data.links) = Default::default();
        });
        self.blocks.collect(checks, most_free, |_| {});
    }

    /// A block with room for this many triangles.
    pub fn block(
        &mut self,
        triangles: usize,
        first_vertex: VertexId,
        stride: usize,
        fill: impl FnOnce(&mut Block),
    ) -> Arc<Block> {
        self.blocks.fill(triangles, Block::default, |block, room| {
            block.reset(first_vertex);
            block.reserve(room, stride);
            fill(block);
        })
    }

    /// An empty mesh with room for this many clusters.
    pub fn mesh(&mut self, clusters: usize, layout: &Arc<Layout>, fill: impl FnOnce(&mut MeshData)) -> Arc<MeshData> {
        self.made += 1;
        self.meshes.fill(
            clusters,
            || MeshData::empty(layout.clone()),
            |data, room| {
                data.layout.clone_from(layout);
                data.clusters.clear();
                data.clusters.reserve(room);
                data.nodes.clear();
                data.nodes.reserve(room / 3 + 2);
                data.closed = Default::default();
                data.joint_bounds = Cache::new();
                fill(data);
            },
        )
    }
}
