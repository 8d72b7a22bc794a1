//! Copies a parent's tree without what a piece does not keep.

use fearless_simd::{dispatch, f32x8, mask32x8, prelude::*};

use super::islands::Share;
use crate::bvh::{ITEM, Node, WIDTH, simd};
use crate::collections::{NONE, bits, refill};
use crate::geometry::Aabb;
use crate::mesh::{MeshData, Part};

/// What a child becomes in the piece: `NONE` if it is dropped. `shrunk` is the place of its new box, or `NONE`.
#[derive(Clone, Copy)]
struct Fate {
    child: u32,
    shrunk: u32,
}

const DROPPED: Fate = Fate { child: NONE, shrunk: NONE };

#[derive(Default)]
pub(super) struct Pruner {
    /// Of the parent's parts, then of its nodes, and last of an unused lane.
    fates: Vec<Fate>,
    boxes: Vec<Aabb>,
}

impl Pruner {
    /// Returns the root of the copy.
    pub fn run(&mut self, parent: &MeshData, kept: &[Share], nodes: &mut Vec<Node>) -> Option<(u32, Aabb)> {
        let (first_node, unused) = (parent.parts.len(), parent.parts.len() + parent.nodes.len());
        refill(&mut self.fates, unused + 1, DROPPED);
        self.boxes.clear();
        for (share, new) in kept.iter().zip(0..) {
            let part = &parent.parts[share.part as usize];
            let shrunk = if share.live == part.live {
                NONE
            } else {
                self.add(dispatch!(simd::level(), simd => live_bounds(simd, parent, part, share.live)))
            };
            self.fates[share.part as usize] = Fate { child: new | ITEM, shrunk };
        }
        for (old, at) in parent.nodes.iter().zip(first_node..) {
            let place =
                |child: u32| ((child & !ITEM) as usize + if child & ITEM == 0 { first_node } else { 0 }).min(unused);
            let fates = std::array::from_fn(|lane| self.fates[place(old.children[lane])]);
            self.fates[at] = self.copy_node(old, &fates, nodes);
        }
        let (root, old) = (self.fates[unused - 1], parent.nodes.last()?);
        (root.child != NONE)
            .then(|| (root.child, self.boxes.get(root.shrunk as usize).copied().unwrap_or_else(|| old.boxes.total())))
    }

    #[inline(always)]
    fn add(&mut self, bounds: Aabb) -> u32 {
        self.boxes.push(bounds);
        self.boxes.len() as u32 - 1
    }

    /// Nearly every node is dropped or kept whole, and needs no work on its boxes.
    #[inline(always)]
    fn copy_node(&mut self, old: &Node, fates: &[Fate; WIDTH], nodes: &mut Vec<Node>) -> Fate {
        let count = fates.iter().filter(|fate| fate.child != NONE).count();
        if count == 0 {
            return DROPPED;
        } else if count > 1 && count == old.len() && fates.iter().fold(NONE, |all, fate| all & fate.shrunk) == NONE {
            nodes.push(Node { boxes: old.boxes, children: std::array::from_fn(|lane| fates[lane].child) });
            return Fate { child: nodes.len() as u32 - 1, shrunk: NONE };
        }
        let mut node = Node::EMPTY;
        for (to, (lane, fate)) in fates.iter().enumerate().filter(|own| own.1.child != NONE).enumerate() {
            let bounds = self.boxes.get(fate.shrunk as usize).copied().unwrap_or_else(|| old.boxes.get(lane));
            node.set(to, fate.child, bounds);
        }
        nodes.extend((count > 1).then_some(node));
        Fate {
            child: if count == 1 { node.children[0] } else { nodes.len() as u32 - 1 },
            shrunk: self.add(node.boxes.total()),
        }
    }
}

#[inline(always)]
fn live_bounds<S: Simd>(simd: S, data: &MeshData, part: &Part, live: u64) -> Aabb {
    let ((_, cluster), leaves, lanes) = (data.cluster(part), data.leaves(part), live.to_le_bytes());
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
