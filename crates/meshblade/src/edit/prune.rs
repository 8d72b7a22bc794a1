//! Copies a parent's tree without what a piece does not keep.
//!
//! In: the triangles that the piece keeps in place. Out: a tree over their clusters, with boxes shrunk to fit.
//!
//! Children come before their parents, so one pass settles every node. A node with one child left gives way to it.

use fearless_simd::{dispatch, f32x8, mask32x8, prelude::*};

use crate::bvh::{Child, Node, Subtree, WIDTH};
use crate::collections::{Id, OptionalId, bits, refill};
use crate::math::Aabb;
use crate::mesh::{ClusterMask, LiveCluster, MeshData};
use crate::simd;

/// What one of the parent's clusters or nodes becomes in the piece.
#[derive(Clone, Copy)]
struct Replacement {
    child: Child,
    /// The place of its new box, if it has shrunk.
    new_box: OptionalId<u32>,
}

impl Replacement {
    const DROPPED: Self = Self { child: Child::UNUSED, new_box: OptionalId::NONE };

    #[inline(always)]
    fn is_kept(&self) -> bool {
        self.child != Child::UNUSED
    }
}

#[derive(Default)]
pub(super) struct Pruner {
    /// Of the parent's clusters, then of its nodes, and last of an unused lane.
    replacements: Vec<Replacement>,
    new_boxes: Vec<Aabb>,
}

impl Pruner {
    /// Appends the copy to `nodes`, and returns its root. Its items are places in `kept`.
    pub fn prune(&mut self, parent: &MeshData, kept: &[ClusterMask], nodes: &mut Vec<Node>) -> Option<Subtree> {
        let (first_node, unused) = (parent.clusters.len(), parent.clusters.len() + parent.nodes.len());
        refill(&mut self.replacements, unused + 1, Replacement::DROPPED);
        self.new_boxes.clear();
        for (place, mask) in kept.iter().enumerate() {
            let live = &parent.clusters[mask.cluster];
            let new_box = if mask.lanes == live.lanes {
                OptionalId::NONE
            } else {
                self.add_box(dispatch!(simd::level(), simd => bounds_of_lanes(simd, parent, live, mask.lanes)))
            };
            self.replacements[mask.cluster.index()] = Replacement { child: Child::item(place), new_box };
        }
        for (old, at) in parent.nodes.iter().zip(first_node..) {
            let place = |child: Child| (child.index() + if child.is_item() { 0 } else { first_node }).min(unused);
            let children = std::array::from_fn(|lane| self.replacements[place(old.children[lane])]);
            self.replacements[at] = self.copy_node(old, &children, nodes);
        }
        let (root, old) = (self.replacements[unused - 1], parent.nodes.last()?);
        root.is_kept()
            .then(|| (root.child, root.new_box.look_up(&self.new_boxes).copied().unwrap_or_else(|| old.boxes.total())))
    }

    #[inline(always)]
    fn add_box(&mut self, bounds: Aabb) -> OptionalId<u32> {
        self.new_boxes.push(bounds);
        (self.new_boxes.len() as u32 - 1).into()
    }

    /// Nearly every node is dropped or kept whole, and needs no work on its boxes.
    #[inline(always)]
    fn copy_node(&mut self, old: &Node, children: &[Replacement; WIDTH], nodes: &mut Vec<Node>) -> Replacement {
        let count = children.iter().filter(|child| child.is_kept()).count();
        if count == 0 {
            return Replacement::DROPPED;
        } else if count > 1
            && count == old.len()
            && children.iter().fold(true, |all, child| all & child.new_box.is_none())
        {
            nodes.push(Node { boxes: old.boxes, children: std::array::from_fn(|lane| children[lane].child) });
            return Replacement { child: Child::last_of(nodes), new_box: OptionalId::NONE };
        }
        let mut node = Node::EMPTY;
        for (new_lane, old_lane) in (0..WIDTH).filter(|lane| children[*lane].is_kept()).enumerate() {
            let Replacement { child, new_box } = children[old_lane];
            node.set(
                new_lane,
                child,
                new_box.look_up(&self.new_boxes).copied().unwrap_or_else(|| old.boxes.get(old_lane)),
            );
        }
        nodes.extend((count > 1).then_some(node));
        let child = if count == 1 { node.children[0] } else { Child::last_of(nodes) };
        Replacement { child, new_box: self.add_box(node.boxes.total()) }
    }
}

/// The box at rest around some of a cluster's triangles. A leaf that is whole gives its stored box.
#[inline(always)]
fn bounds_of_lanes<S: Simd>(simd: S, data: &MeshData, live: &LiveCluster, lanes: u64) -> Aabb {
    let (block, cluster) = data.stored(live);
    let (leaves, lanes) = (block.leaves(cluster), lanes.to_le_bytes());
    let having = |wanted: fn(u8) -> bool| (0..WIDTH).fold(0, |mask, at| mask | u64::from(wanted(lanes[at])) << at);
    let (whole, row) =
        (mask32x8::from_bitmask(simd, having(|lanes| lanes == u8::MAX)), |values| f32x8::load_array_ref(simd, values));
    let (partial, mut bounds) = (having(|lanes| lanes != 0 && lanes != u8::MAX), Aabb::EMPTY);
    for k in 0..3 {
        let mut low = whole.select(row(&cluster.boxes.0[k]), f32x8::splat(simd, f32::INFINITY));
        let mut high = whole.select(row(&cluster.boxes.0[k + 3]), f32x8::splat(simd, f32::NEG_INFINITY));
        for at in bits(partial) {
            let ([a, b, c], live) = (&leaves[at].0, mask32x8::from_bitmask(simd, lanes[at].into()));
            low = live.select(low.min(row(&a[k]).min(row(&b[k])).min(row(&c[k]))), low);
            high = live.select(high.max(row(&a[k]).max(row(&b[k])).max(row(&c[k]))), high);
        }
        // Platforms differ in which zero is the lesser, and adding 0 turns -0 into 0.
        (bounds.min[k], bounds.max[k]) = (low.reduce_min() + 0.0, high.reduce_max() + 0.0);
    }
    bounds
}
