//! Builds a piece: it keeps its parent's blocks where enough of them is live, and packs the rest into a new one.

use std::sync::Arc;

use super::Pass;
use super::fresh::Fresh;
use super::islands::{Lot, Share};
use super::pool::Pool;
use super::prune::Pruner;
use crate::bvh::{BinaryTree, CLUSTER, ITEM, MortonOrder, Node, SahOrder, Sketch, Spot, spot};
use crate::collections::{NONE, Numbering, bits, refill};
use crate::geometry::Aabb;
use crate::mesh::{Block, Face, Link, MOST_BLOCKS, MeshData, Part, triple};

/// A piece keeps a block while at least one in this many of its triangles is live, so a crumb frees its ancestors.
const SPARSEST: usize = 12;

#[derive(Default)]
pub(super) struct Assembler {
    /// The loose triangles: those that go into the new block. Their corners are ids, and then places in `spots`.
    corners: Vec<[u32; 3]>,
    faces: Vec<Face>,
    spots: Vec<Spot>,
    /// Each spot's vertex in the piece.
    ids: Vec<u32>,
    boxes: Vec<Aabb>,
    vertices: Numbering,
    points: Numbering,
    morton: MortonOrder,
    sah: SahOrder,
    tree: BinaryTree,
    pruner: Pruner,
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
        self.corners.clear();
        self.faces.clear();
        for share in repacked {
            let (block, cluster) = parent.cluster(&parent.parts[share.part as usize]);
            self.corners.extend(bits(share.live).map(|lane| block.triangle(cluster, lane).vertices));
            self.faces.extend(bits(share.live).map(|lane| block.face(cluster, lane)));
        }
        self.corners.extend(lot.made.iter().map(|triangle| triangle.vertices));
        self.faces.extend(lot.made.iter().map(|triangle| triangle.face));

        let (first_vertex, first_point) = kept_blocks.last().map_or((0, 0), |last| (last.vertex_end(), last.point_end));
        // What many cuts have left lies scattered, and only a good tree keeps picks of it fast.
        let (mut root, is_merge) = (NONE, !kept.is_empty() && !repacked.is_empty());
        let block = (!self.faces.is_empty()).then(|| {
            pool.block(self.faces.len(), first_vertex, parent.layout.stride, |block| {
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
            if let Some(old) = (!kept.is_empty()).then(|| self.pruner.run(parent, kept, &mut data.nodes)).flatten() {
                top.adopt(old, &mut data.nodes);
            }
            if block.is_some() {
                top.graft(self.tree.collapse(root, &mut data.nodes), &mut data.nodes);
            }
            let bounds = top.finish_as_root(&mut data.nodes);
            data.set_bounds(bounds.wide());
            // A tree over all the parts costs a part what packing costs a triangle, so a small merge does without.
            if is_merge && 4 * self.faces.len() >= kept.len() {
                self.regrow(&mut data.nodes, data.parts.len());
            }

            data.triangle_count =
                self.faces.len() + kept.iter().map(|share| share.live.count_ones() as usize).sum::<usize>();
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
        self.vertices.reset(fresh.vertex_end());
        self.vertices.renumber(self.corners.as_flattened_mut());
        self.points.reset(fresh.point_end() - first_point);
        self.spots.clear();
        self.spots.extend(self.vertices.keys().iter().map(|vertex| spot(triple(fresh.record(pass, *vertex), 0))));
        self.ids.clear();
        self.ids.extend(self.vertices.keys());
        for (id, new) in self.ids.iter_mut().filter(|id| **id >= first_vertex).zip(first_vertex..) {
            let Link { point, shell } = fresh.link(pass, *id);
            let point = point.checked_sub(first_point).map_or(point, |key| first_point + self.points.number(key));
            block.links.push(Link { point, shell });
            block.records.extend_from_slice(fresh.record(pass, *id));
            *id = new;
        }
        block.point_end = first_point + self.points.keys().len() as u32;
    }

    /// Returns the root of the binary tree over the new clusters.
    fn pack(&mut self, block: &mut Block, first_part: u32, is_merge: bool) -> u32 {
        let sketch = Sketch { corners: &self.corners, spots: &self.spots };
        self.tree.clear();
        let mut pack = |order: &[u32]| {
            let (cluster, bounds) =
                block.pack(order, (sketch, &self.faces), &mut self.vertices, |spot| self.ids[spot as usize]);
            (first_part + cluster, bounds)
        };
        if is_merge {
            self.sah.build::<CLUSTER>(sketch.boxes(), 1, &mut self.tree, &mut pack)
        } else {
            self.morton.build(sketch, &mut self.tree, &mut pack)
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
}
