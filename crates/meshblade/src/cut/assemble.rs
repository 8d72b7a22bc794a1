//! Builds a piece: it keeps its parent's blocks where enough of them is live, and packs the rest into a new one.

use std::sync::Arc;

use super::Pass;
use super::fresh::Fresh;
use super::islands::{Lot, Share};
use super::pool::Pool;
use crate::bvh::{BinaryTree, CLUSTER, ITEM, MortonOrder, Node, SahOrder, WIDTH};
use crate::collections::{NONE, Numbering, bits, refill};
use crate::geometry::Aabb;
use crate::mesh::{Block, Link, MOST_BLOCKS, MeshData, Part, Triangle, triple};

/// A piece keeps a block while at least one in this many of its triangles is live, so a crumb frees its ancestors.
const SPARSEST: usize = 12;

#[derive(Default)]
pub(super) struct Assembler {
    loose: Vec<Triangle>,
    corners: Vec<[[f32; 3]; 3]>,
    boxes: Vec<Aabb>,
    vertices: Numbering,
    points: Numbering,
    morton: MortonOrder,
    sah: SahOrder,
    tree: BinaryTree,
    /// What each of the parent's parts and nodes becomes in the piece.
    new_parts: Vec<u32>,
    /// Each with the place of its box in `new_boxes`, if that has changed. `NONE` for one that is dropped.
    new_nodes: Vec<(u32, u32)>,
    new_boxes: Vec<Aabb>,
}

/// How many of the parent's blocks the piece keeps. Each must outweigh the newer ones, so blocks merge like the
/// digits of a counter, and a triangle is repacked a logarithmic number of times. Counts alone decide.
fn blocks_to_keep(parent: &MeshData, lot: &Lot<'_>) -> usize {
    let mut live = [0; MOST_BLOCKS];
    for share in lot.shares {
        live[parent.parts[share.part as usize].block as usize] += share.live.count_ones() as usize;
    }
    let worth_keeping = |at: &usize| {
        let newer = live[at + 1..].iter().sum::<usize>() + lot.made.len();
        let outweighs = live[*at] * if *at == 0 { 4 } else { 1 } >= newer;
        outweighs && live[*at] * SPARSEST >= parent.blocks[*at].triangle_count
    };
    (0..parent.blocks.len().min(MOST_BLOCKS - 1)).take_while(worth_keeping).count()
}

impl Assembler {
    pub fn run(&mut self, pass: &Pass<'_>, fresh: &Fresh, lot: &Lot<'_>, pool: &mut Pool) -> Arc<MeshData> {
        let parent = pass.data;
        let kept_blocks = &parent.blocks[..blocks_to_keep(parent, lot)];
        let is_kept = |share: &Share| (parent.parts[share.part as usize].block as usize) < kept_blocks.len();
        let (kept, repacked) = lot.shares.split_at(lot.shares.partition_point(is_kept));
        self.loose.clear();
        for share in repacked {
            let (block, cluster) = parent.cluster(&parent.parts[share.part as usize]);
            self.loose.extend(bits(share.live).map(|lane| block.triangle(cluster, lane)));
        }
        self.loose.extend(lot.made);

        let (first_vertex, first_point) = kept_blocks.last().map_or((0, 0), |last| (last.vertex_end(), last.point_end));
        // What many cuts have left lies scattered, and only a good tree keeps picks of it fast.
        let (mut root, is_merge) = (NONE, !kept.is_empty() && self.loose.len() >= 2 * lot.made.len());
        let block = (!self.loose.is_empty()).then(|| {
            pool.block(self.loose.len(), first_vertex, parent.layout.stride, |block| {
                self.move_vertices(pass, fresh, block, first_point);
                root = self.pack(block, kept.len() as u32, is_merge);
            })
        });
        let clusters = block.as_ref().map_or(&[][..], |block| &block.clusters);
        pool.mesh(kept.len() + clusters.len(), &parent.layout, |data| {
            data.blocks.extend(kept_blocks.iter().chain(&block).cloned());
            data.parts.extend(kept.iter().map(|share| Part { live: share.live, ..parent.parts[share.part as usize] }));
            let own = kept_blocks.len() as u8;
            data.parts.extend(clusters.iter().zip(0..).map(|(new, cluster)| Part {
                live: new.full,
                cluster,
                block: own,
            }));
            let mut top = Node::EMPTY;
            if let Some(old) = (!kept.is_empty()).then(|| self.prune(parent, kept, &mut data.nodes)).flatten() {
                top.adopt(old, WIDTH - usize::from(block.is_some()), &mut data.nodes);
            }
            if block.is_some() {
                top.adopt(self.tree.collapse(root, &mut data.nodes), WIDTH, &mut data.nodes);
            }
            let bounds = top.finish_as_root(&mut data.nodes);
            data.set_bounds(bounds.wide());
            // A tree over all the parts costs a part what packing costs a triangle, so the merge has paid for it.
            if !kept.is_empty() && !repacked.is_empty() && self.loose.len() >= kept.len() {
                self.regrow(&mut data.nodes, data.parts.len());
            }

            data.triangle_count =
                self.loose.len() + kept.iter().map(|share| share.live.count_ones() as usize).sum::<usize>();
            let cap = pass.options.cap.map(|cap| cap.submesh.map_or(parent.layout.source_submeshes, usize::from));
            data.submesh_count = parent.submesh_count.max(cap.map_or(0, |cap| cap + 1));
            (data.band, data.times_cut) = (parent.band, parent.times_cut.saturating_add(1));
            (data.whole, data.connected, data.one_shell) = (kept.is_empty(), lot.connected, parent.one_shell);
            if cap.is_some() && parent.closed.get() == Some(&true) {
                data.closed = true.into();
            }
        })
    }

    /// Copies into the block each vertex that no kept block has, and renumbers the loose triangles.
    fn move_vertices(&mut self, pass: &Pass<'_>, fresh: &Fresh, block: &mut Block, first_point: u32) {
        let first_vertex = block.first_vertex;
        self.vertices.reset(fresh.vertex_end() - first_vertex);
        self.points.reset(fresh.point_end() - first_point);
        self.corners.clear();
        let corner = |vertex: u32| triple(fresh.record(pass, vertex), 0);
        self.corners
            .extend(self.loose.iter().map(|Triangle { vertices: [a, b, c], .. }| [corner(*a), corner(*b), corner(*c)]));
        for vertex in self.loose.iter_mut().flat_map(|triangle| &mut triangle.vertices) {
            if *vertex >= first_vertex {
                *vertex = first_vertex + self.vertices.number(*vertex - first_vertex);
            }
        }
        for vertex in self.vertices.keys().iter().map(|key| key + first_vertex) {
            let Link { point, shell } = fresh.link(pass, vertex);
            let point = point.checked_sub(first_point).map_or(point, |key| first_point + self.points.number(key));
            block.links.push(Link { point, shell });
            block.records.extend_from_slice(fresh.record(pass, vertex));
        }
        block.point_end = first_point + self.points.keys().len() as u32;
    }

    /// Returns the root of the binary tree over the new clusters.
    fn pack(&mut self, block: &mut Block, first_part: u32, is_merge: bool) -> u32 {
        self.boxes.clear();
        self.boxes.extend(self.corners.iter().map(|corners| Aabb::of_triangle(*corners)));
        self.tree.clear();
        self.vertices.reset(block.vertex_end());
        self.vertices.expect(self.loose.iter().flat_map(|triangle| triangle.vertices));
        let mut pack = |order: &[u32]| {
            let (cluster, bounds) = block.pack(order, &mut self.vertices, |at| (self.loose[at], self.corners[at]));
            (first_part + cluster, bounds)
        };
        if is_merge {
            self.sah.build::<CLUSTER>(self.boxes.iter().copied(), 1, &mut self.tree, &mut pack)
        } else {
            self.morton.build(&self.boxes, &mut self.tree, &mut pack)
        }
    }

    /// Replaces a tree with one that is built afresh over the same parts.
    fn regrow(&mut self, nodes: &mut Vec<Node>, parts: usize) {
        refill(&mut self.boxes, parts, Aabb::EMPTY);
        for node in nodes.drain(..) {
            let items = node.children[..node.len()].iter().enumerate().filter(|own| own.1 & ITEM != 0);
            items.for_each(|(lane, child)| self.boxes[(child & !ITEM) as usize] = node.boxes.get(lane));
        }
        self.tree.clear();
        let mut item = |one: &[u32]| (one[0], self.boxes[one[0] as usize]);
        let root = self.sah.build::<1>(self.boxes.iter().copied(), 1, &mut self.tree, &mut item);
        self.tree.finish(root, nodes);
    }

    /// Copies the parent's tree without what the piece does not keep, and returns its root.
    fn prune(&mut self, parent: &MeshData, kept: &[Share], nodes: &mut Vec<Node>) -> Option<(u32, Aabb)> {
        refill(&mut self.new_parts, parent.parts.len(), NONE);
        kept.iter().zip(0..).for_each(|(share, new)| self.new_parts[share.part as usize] = new);
        self.new_nodes.clear();
        self.new_boxes.clear();
        for old in &parent.nodes {
            let mut entries = [(NONE, NONE); WIDTH];
            for (entry, &child) in entries.iter_mut().zip(&old.children).take_while(|own| *own.1 != NONE) {
                let at = (child & !ITEM) as usize;
                if child & ITEM == 0 {
                    *entry = self.new_nodes[at];
                } else if let Some(share) = kept.get(self.new_parts[at] as usize) {
                    entry.0 = self.new_parts[at] | ITEM;
                    if share.live != parent.parts[at].live {
                        entry.1 = self.new_boxes.len() as u32;
                        self.new_boxes.push(live_bounds(parent, &parent.parts[at], share.live));
                    }
                }
            }
            let entry = self.copy_node(old, &entries, nodes);
            self.new_nodes.push(entry);
        }
        let ((root, changed), old) = self.new_nodes.last().copied().zip(parent.nodes.last())?;
        (root != NONE)
            .then(|| (root, self.new_boxes.get(changed as usize).copied().unwrap_or_else(|| old.boxes.total())))
    }

    /// Nearly every node is dropped or kept whole, and needs no work on its boxes.
    #[inline(always)]
    fn copy_node(&mut self, old: &Node, entries: &[(u32, u32); WIDTH], nodes: &mut Vec<Node>) -> (u32, u32) {
        let count = entries.iter().filter(|entry| entry.0 != NONE).count();
        if count == 0 {
            return (NONE, NONE);
        } else if count > 1 && count == old.len() && entries.iter().all(|entry| entry.1 == NONE) {
            nodes.push(Node { boxes: old.boxes, children: std::array::from_fn(|lane| entries[lane].0) });
            return (nodes.len() as u32 - 1, NONE);
        }
        let mut node = Node::EMPTY;
        for (to, (lane, &(child, changed))) in entries.iter().enumerate().filter(|own| own.1.0 != NONE).enumerate() {
            node.set(to, child, self.new_boxes.get(changed as usize).copied().unwrap_or_else(|| old.boxes.get(lane)));
        }
        self.new_boxes.push(node.boxes.total());
        nodes.extend((count > 1).then_some(node));
        (if count == 1 { node.children[0] } else { nodes.len() as u32 - 1 }, self.new_boxes.len() as u32 - 1)
    }
}

fn live_bounds(data: &MeshData, part: &Part, live: u64) -> Aabb {
    let ((_, cluster), leaves) = (data.cluster(part), data.leaves(part));
    (0..WIDTH).fold(Aabb::EMPTY, |total, at| match (live >> (at * WIDTH)) as u8 {
        0 => total,
        u8::MAX => total.union(cluster.boxes.get(at)),
        lanes => total.union(leaves[at].bounds(lanes)),
    })
}
