//! From checked records to a mesh: welding, shells and the tree.

use std::sync::Arc;

use super::{Block, Face, Layout, Link, Mesh, MeshData, Part, triple};
use crate::bvh::{BinaryTree, CLUSTER, SahOrder, Sketch, spot};
use crate::collections::{NONE, Numbering, Sets, fetch, sort_short};

/// The on band, as a fraction of the largest coordinate: about eight f32 rounding steps.
pub const BAND: f64 = 1e-6;

pub struct Source {
    pub layout: Layout,
    pub records: Vec<f32>,
    /// Point ids are below the number of vertices.
    pub links: Vec<Link>,
    pub corners: Vec<[u32; 3]>,
    pub faces: Vec<Face>,
    pub submesh_count: usize,
}

/// Gives vertices with equal point data one point: the number of the first of them.
pub fn weld(records: &[f32], layout: &Layout) -> Vec<Link> {
    let count = records.len() / layout.stride;
    let point = |vertex: usize| &records[vertex * layout.stride..][..layout.point_width];
    let size = (count * 2).next_power_of_two();
    let mut slots = vec![NONE; size];
    // Adding zero turns -0 into 0.
    let mix = |hash: u64, x: &f32| {
        (hash.rotate_left(29) ^ u64::from((x + 0.0).to_bits())).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    let (mut links, mut homes) = (Vec::with_capacity(count), [0; 64]);
    for first in (0..count).step_by(homes.len()) {
        for (home, vertex) in homes.iter_mut().zip(first..count) {
            *home = (point(vertex).iter().fold(0, mix) >> (64 - size.trailing_zeros())) as usize;
        }
        fetch(homes.iter().take(count - first).map(|home| slots[*home]));
        for (mut at, vertex) in homes.into_iter().zip(first..count) {
            while slots[at] != NONE && point(slots[at] as usize) != point(vertex) {
                at = (at + 1) & (size - 1);
            }
            slots[at] = slots[at].min(vertex as u32);
            links.push(Link { point: slots[at], shell: 0 });
        }
    }
    links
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

pub fn is_closed(corners: &[[u32; 3]], links: &[Link]) -> bool {
    let points = corners.iter().map(|corners| corners.map(|vertex| links[vertex as usize].point));
    points.fold(0, super::inspect::add_edges) == 0
}

impl Source {
    /// Names each vertex's shell, and returns whether there is only one.
    fn find_shells(&mut self) -> bool {
        let mut sets = Sets::default();
        sets.reset(self.links.len());
        for corners in &self.corners {
            let [a, b, c] = corners.map(|vertex| self.links[vertex as usize].point);
            sets.join(a, b);
            sets.join(a, c);
        }
        self.links.iter_mut().for_each(|link| link.shell = sets.find(link.point));
        let shell = |corners: &[u32; 3]| self.links[corners[0] as usize].shell;
        self.corners.iter().all(|corners| shell(corners) == shell(&self.corners[0]))
    }

    /// A mesh that is rebuilt from a `parent` keeps that one's shells and history.
    pub fn into_mesh(mut self, parent: Option<&Mesh>, threads: usize) -> Mesh {
        let (connected, one_shell) = match parent {
            Some(parent) => (parent.data.connected, parent.data.one_shell),
            None => [self.find_shells(); 2].into(),
        };
        let Self { layout, records, links, corners, faces, submesh_count } = self;
        let closed = is_closed(&corners, &links);
        let spots: Vec<_> = records.chunks_exact(layout.stride).map(|record| spot(triple(record, 0))).collect();
        let sketch = Sketch { corners: &corners, spots: &spots };
        let (mut block, mut numbering, mut tree) = (Block::default(), Numbering::default(), BinaryTree::default());
        block.reserve_clusters(faces.len());
        numbering.reset(links.len() as u32);
        let boxes = sketch.boxes();
        let root = SahOrder::default().build::<CLUSTER>(boxes, threads, &mut tree, &mut |order| {
            let packed = block.pack(order, (sketch, &faces), &mut numbering, |vertex| vertex);
            block.find_spans();
            packed
        });

        let mut data = MeshData::empty(Arc::new(layout));
        let bounds = tree.finish(root, &mut data.nodes);
        data.set_bounds(bounds.wide());
        let parts = block.clusters.iter().zip(0..).map(|(own, cluster)| Part { live: own.full, cluster, block: 0 });
        data.parts = parts.collect();
        (block.point_end, block.origin) = (links.len() as u32, Some(data.bounds.center()));
        (block.records, block.links) = (records, links);
        data.closed = closed.into();
        data.blocks.push(Arc::new(block));
        data.band = parent.map_or(0.0, Mesh::tolerance).max(data.bounds.magnitude() * BAND);
        data.times_cut = parent.map_or(0, Mesh::times_cut);
        (data.triangle_count, data.submesh_count) = (faces.len(), submesh_count);
        (data.whole, data.connected, data.one_shell) = (true, connected, one_shell);
        Mesh { data: Arc::new(data), posed: None }
    }
}
