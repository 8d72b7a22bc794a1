//! A binary tree, as builders make it, and its collapse into eight-wide nodes.
//!
//! The collapse minimises the summed area of the wide nodes by dynamic programming, after Ylitie, Karras and Laine,
//! "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs" (2017). Leaves are fixed here.

use super::{Child, Node, Subtree, WIDTH};
use crate::collections::{IdVec, id_type};
use crate::math::Aabb;

id_type! {
    /// A branch of a binary tree.
    BranchId,
}

struct Branch {
    bounds: Aabb,
    /// An item's number is in `item`; other branches have `halves`.
    item: Option<u32>,
    halves: [BranchId; 2],
    /// `cost[i]` is the least cost of this subtree when it may take `i + 1` lanes of its parent.
    cost: [f64; WIDTH],
    /// `left_lanes[i]` is how many of those lanes go to the first half; 0 when one lane is best.
    left_lanes: [u8; WIDTH],
    /// The same, for the eight lanes of its own node.
    node_left_lanes: u8,
}

#[derive(Default)]
pub struct BinaryTree {
    branches: IdVec<BranchId, Branch>,
}

impl BinaryTree {
    pub fn clear(&mut self) {
        self.branches.clear();
    }

    pub fn item(&mut self, item: u32, bounds: Aabb) -> BranchId {
        let (cost, left_lanes) = ([0.0; WIDTH], [0; WIDTH]);
        self.branches.add(Branch {
            bounds,
            item: Some(item),
            halves: Default::default(),
            cost,
            left_lanes,
            node_left_lanes: 0,
        })
    }

    pub fn join(&mut self, halves: [BranchId; 2]) -> BranchId {
        let [left, right] = halves.map(|half| &self.branches[half]);
        let bounds = left.bounds.union(right.bounds);
        let (mut cost, mut left_lanes) = ([f64::INFINITY; WIDTH], [0; WIDTH]);
        for lanes in 2..=WIDTH {
            for first in 1..lanes {
                let shared = left.cost[first - 1] + right.cost[lanes - first - 1];
                if shared < cost[lanes - 1] {
                    (cost[lanes - 1], left_lanes[lanes - 1]) = (shared, first as u8);
                }
            }
        }
        let (node_cost, node_left_lanes) = (bounds.half_area() + cost[WIDTH - 1], left_lanes[WIDTH - 1]);
        for lanes in 0..WIDTH {
            if node_cost < cost[lanes] {
                (cost[lanes], left_lanes[lanes]) = (node_cost, 0);
            }
        }
        self.branches.add(Branch { bounds, item: None, halves, cost, left_lanes, node_left_lanes })
    }

    /// Appends the wide nodes of a branch, children before parents, and returns it as a child with its box.
    pub fn collapse(&self, branch: BranchId, nodes: &mut Vec<Node>) -> Subtree {
        let branch = &self.branches[branch];
        if let Some(item) = branch.item {
            return (Child::item(item as usize), branch.bounds);
        }
        let mut node = Node::EMPTY;
        self.share(branch, branch.node_left_lanes.into(), WIDTH, &mut node, nodes);
        nodes.push(node);
        (Child::last_of(nodes), branch.bounds)
    }

    /// Makes a whole tree of a branch, and returns its box.
    pub fn finish(&self, branch: BranchId, nodes: &mut Vec<Node>) -> Aabb {
        let mut root = Node::EMPTY;
        root.adopt(self.collapse(branch, nodes), nodes);
        root.finish_as_root(nodes)
    }

    fn share(&self, branch: &Branch, left_lanes: usize, lanes: usize, node: &mut Node, nodes: &mut Vec<Node>) {
        for (half, lanes) in branch.halves.into_iter().zip([left_lanes, lanes - left_lanes]) {
            let inner = &self.branches[half];
            match inner.left_lanes[lanes - 1] {
                0 => {
                    let (child, bounds) = self.collapse(half, nodes);
                    node.set(node.len(), child, bounds);
                }
                left_lanes => self.share(inner, left_lanes.into(), lanes, node, nodes),
            }
        }
    }
}
