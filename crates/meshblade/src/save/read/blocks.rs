//! Vertices and clusters. Each cluster is packed as it first was, which gives it its leaves and boxes again.

use std::sync::Arc;

use super::{are_within, named};
use crate::bvh::{CLUSTER_SIZE, IndexedTriangles, pad};
use crate::collections::{Id, Numbering, OptionalId};
use crate::error::Result;
use crate::ids::{PointId, ShellId, VertexId};
use crate::memory::{ask_for, bytes};
use crate::mesh::{Block, Face, Layout, MOST_BLOCKS, MOST_ELEMENTS, Topology, triple};
use crate::save::{check, schema};

/// A baked pose may lie this far out.
const LARGEST_COORDINATE: f32 = 2e18;

pub(super) struct ReadBlock {
    pub block: Arc<Block>,
    pub layout: Arc<Layout>,
    /// The places of the blocks before it, the first first.
    pub earlier: Vec<usize>,
    first_point: PointId,
    /// For each of its own points, the first vertex there.
    vertex_at: Vec<OptionalId<VertexId>>,
}

pub(super) fn read(stored: Vec<schema::Block>, layouts: &[Arc<Layout>]) -> Result<Vec<ReadBlock>> {
    let (mut blocks, mut numberings) = (Vec::<ReadBlock>::new(), Default::default());
    for stored in stored {
        let layout = named(layouts, stored.layout)?;
        let mut earlier = Vec::new();
        if let Some(place) = stored.previous {
            let previous = named(&blocks, place)?;
            earlier = [&previous.earlier[..], &[place.index()]].concat();
            let may_follow = earlier.len() < MOST_BLOCKS && previous.layout.has_records_of(layout);
            check(may_follow && stored.origin.is_none(), "a block does not fit those before it")?;
        }
        let chain = Chain { blocks: earlier.iter().map(|at| &blocks[*at]).collect(), layout };
        let (block, first_point, vertex_at) = chain.read(stored, &mut numberings)?;
        blocks.push(ReadBlock { block: Arc::new(block), layout: layout.clone(), earlier, first_point, vertex_at });
    }
    Ok(blocks)
}

/// The blocks before the one that is being read.
struct Chain<'a> {
    blocks: Vec<&'a ReadBlock>,
    layout: &'a Layout,
}

impl Chain<'_> {
    /// Also returns the block's first point, and the first vertex at each of its own.
    fn read(
        &self,
        stored: schema::Block,
        numberings: &mut [Numbering<VertexId>; 2],
    ) -> Result<(Block, PointId, Vec<OptionalId<VertexId>>)> {
        let (first_vertex, first_point) =
            self.blocks.last().map(|last| (last.block.vertex_end(), last.block.point_end)).unwrap_or_default();
        let (vertex_count, triangle_count) = (stored.topology.len(), stored.clusters.iter().map(Vec::len).sum());
        let is_counted = Some(stored.records.len()) == vertex_count.checked_mul(self.layout.stride)
            && stored.point_count.index() <= vertex_count
            && first_vertex.index() + vertex_count <= 2 * MOST_ELEMENTS;
        check(is_counted, "a block's counts do not agree")?;
        check(stored.origin.is_none_or(|origin| are_within(&origin, 1e19)), "a block's origin is out of range")?;
        let numbered = bytes(first_vertex.index() + vertex_count, 16);
        ask_for(numbered + bytes(triangle_count, 150) + bytes(stored.clusters.len(), 1400))?;

        let mut block = Block::default();
        (block.first_vertex, block.point_end) = (first_vertex, first_point.plus(stored.point_count));
        (block.origin, block.records) = (stored.origin, stored.records);
        let ids = |&[point, shell]: &[u32; 2]| Topology { point: PointId(point), shell: ShellId(shell) };
        block.topology = stored.topology.iter().map(ids).collect();
        check(block.topology.iter().all(|ids| ids.point < block.point_end), "a vertex is at no point")?;
        check(
            block.records.chunks(self.layout.stride).all(|record| self.is_usable(record)),
            "a vertex is out of range",
        )?;
        let vertex_at = self.share_points(&mut block, first_point);
        block.reserve_clusters(triangle_count);
        for triangles in &stored.clusters {
            self.pack(&mut block, triangles, numberings)?;
        }
        Ok((block, first_point, vertex_at))
    }

    fn is_usable(&self, record: &[f32]) -> bool {
        let (joints, weights) = record[3..][..2 * self.layout.influences].split_at(self.layout.influences);
        record[..self.layout.point_width].iter().all(|x| x.abs() <= LARGEST_COORDINATE)
            && joints.iter().all(|joint| (0.0..self.layout.joint_count as f32).contains(joint) && joint.fract() == 0.0)
            && weights.iter().all(|weight| (0.0..=1.0).contains(weight))
            && weights.first().is_none_or(|largest| *largest >= 0.01)
    }

    fn record<'a>(&'a self, newest: &'a Block, vertex: VertexId) -> &'a [f32] {
        let mut earlier = self.blocks.iter().map(|read| &*read.block);
        let block = earlier.find(|block| vertex < block.vertex_end()).unwrap_or(newest);
        &block.records[(vertex.index() - block.first_vertex.index()) * self.layout.stride..][..self.layout.stride]
    }

    /// The vertices at one point have one position and skin, so each takes those of the first. That changes nothing in
    /// what was truly saved.
    fn share_points(&self, block: &mut Block, first_point: PointId) -> Vec<OptionalId<VertexId>> {
        let mut vertex_at = vec![OptionalId::NONE; block.point_end.index() - first_point.index()];
        let (width, mut shared) = (self.layout.point_width, Vec::new());
        for place in 0..block.topology.len() {
            let (vertex, point) = (block.first_vertex.plus(place as u32), block.topology[place].point);
            let first = match self.blocks.iter().find(|read| point < read.block.point_end) {
                Some(owner) => owner.vertex_at[point.index() - owner.first_point.index()],
                None => {
                    let first = &mut vertex_at[point.index() - first_point.index()];
                    *first = first.get().unwrap_or(vertex).into();
                    *first
                }
            };
            let first = &self.record(block, first.get().unwrap_or(vertex))[..width];
            // Comparing first leaves a -0 as it is.
            if first != &self.record(block, vertex)[..width] {
                first.clone_into(&mut shared);
                block.records[place * self.layout.stride..][..width].copy_from_slice(&shared);
            }
        }
        vertex_at
    }

    fn pack(
        &self,
        block: &mut Block,
        triangles: &[schema::Triangle],
        [in_cluster, scratch]: &mut [Numbering<VertexId>; 2],
    ) -> Result<()> {
        check((1..=CLUSTER_SIZE).contains(&triangles.len()), "a cluster is empty or too large")?;
        let is_known = |triangle: &schema::Triangle| {
            triangle.vertices.iter().all(|vertex| *vertex < block.vertex_end().raw())
                && triangle.source.index() < MOST_ELEMENTS
        };
        check(triangles.iter().all(is_known), "a triangle names a vertex or a source that does not exist")?;
        let mut corners: Vec<_> = triangles.iter().map(|triangle| triangle.vertices.map(VertexId)).collect();
        in_cluster.reset(block.vertex_end());
        in_cluster.renumber(corners.as_flattened_mut());
        let vertices = in_cluster.keys();
        let positions: Vec<_> = vertices.iter().map(|vertex| pad(triple(self.record(block, *vertex), 0))).collect();
        let faces: Vec<_> = triangles.iter().map(face).collect();
        let order: [u32; CLUSTER_SIZE] = std::array::from_fn(|lane| lane as u32);
        scratch.reset(VertexId::new(positions.len()));
        let packed = (IndexedTriangles { corners: &corners, positions: &positions }, &faces[..]);
        block.pack(&order[..triangles.len()], packed, scratch, |place| vertices[place.index()]);
        if block.origin.is_some() {
            block.find_spans();
        }
        Ok(())
    }
}

fn face(triangle: &schema::Triangle) -> Face {
    let has = |flag: u8| triangle.flags & flag != 0;
    let mut face = match (has(schema::Triangle::CAP), has(schema::Triangle::HIDDEN)) {
        (false, _) => Face::of_source(triangle.source.index(), triangle.submesh),
        (true, false) => Face::of_cap(triangle.submesh, triangle.source.index()),
        (true, true) => Face::of_cap(triangle.submesh, triangle.source.index()).hidden(),
    };
    (face.is_made_by_cut, face.is_bent) = (has(schema::Triangle::MADE_BY_CUT), has(schema::Triangle::BENT));
    face
}
