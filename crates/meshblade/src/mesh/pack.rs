//! Adds clusters to a block.

use fearless_simd::dispatch;

use super::block::{Block, Cluster, Span};
use super::{Face, LiveCluster};
use crate::bvh::{Boxes, CLUSTER_SIZE, IndexedTriangles, Leaf, WIDTH};
use crate::collections::{Id, Numbering};
use crate::ids::VertexId;
use crate::math::Aabb;
use crate::simd;

impl Block {
    /// Stores the triangles with these numbers as one cluster, and returns its number and box. `numbering` must have
    /// room for every position, and `vertex` gives each one's id in the mesh.
    #[inline(always)]
    pub fn pack(
        &mut self,
        order: &[u32],
        (triangles, faces): (IndexedTriangles<'_>, &[Face]),
        numbering: &mut Numbering<VertexId>,
        vertex: impl Fn(VertexId) -> VertexId,
    ) -> (u32, Aabb) {
        // The last triangle also fills the lanes that are left over.
        let (first_leaf, mut corners) =
            (self.leaves.len(), [triangles.corners[order[order.len() - 1] as usize]; CLUSTER_SIZE]);
        corners.iter_mut().zip(order).for_each(|(corners, number)| *corners = triangles.corners[*number as usize]);
        self.leaves.resize(first_leaf + order.len().div_ceil(WIDTH), Leaf::default());
        let mut boxes = Boxes::EMPTY;
        dispatch!(simd::level(), simd => {
            for (at, (leaf, eight)) in self.leaves[first_leaf..].iter_mut().zip(corners.as_chunks().0).enumerate() {
                boxes.set(at, triangles.fill(simd, eight, leaf).to_box());
            }
        });
        numbering.reset(VertexId(0));
        numbering.renumber(corners[..order.len()].as_flattened_mut());
        self.corners.resize(self.leaves.len() * WIDTH, [0; 3]);
        let places = self.corners[first_leaf * WIDTH..].as_flattened_mut();
        places
            .iter_mut()
            .zip(corners[..order.len()].as_flattened())
            .for_each(|(place, number)| *place = number.raw() as u8);
        self.faces.extend(order.iter().map(|number| faces[*number as usize]));
        self.faces.resize(self.leaves.len() * WIDTH, Face::default());
        let (faces, vertices) = (&self.faces[first_leaf * WIDTH..][..order.len()], numbering.keys());
        let is_one_submesh = faces.iter().fold(true, |all, face| all & (face.submesh == faces[0].submesh));
        let has_hidden = faces.iter().fold(false, |any, face| any | face.is_hidden());
        self.clusters.push(Cluster {
            boxes,
            all_lanes: u64::MAX >> (CLUSTER_SIZE - order.len()),
            first_leaf: first_leaf as u32,
            first_vertex: self.vertices.len() as u32,
            vertex_count: vertices.len() as u8,
            first_span: 0,
            span_count: 0,
            submesh: if is_one_submesh { faces[0].submesh } else { Cluster::MIXED },
            hidden_lanes: if has_hidden {
                faces.iter().rev().fold(0, |lanes, face| lanes << 1 | u64::from(face.is_hidden()))
            } else {
                0
            },
        });
        self.vertices.extend(vertices.iter().map(|position| vertex(*position)));
        self.triangle_count += order.len();
        (self.clusters.len() as u32 - 1, boxes.total())
    }

    /// Its clusters, whole, for a mesh in which it has this place.
    pub fn live_clusters(&self, block: u8) -> impl Iterator<Item = LiveCluster> {
        self.clusters.iter().enumerate().map(move |(place, cluster)| LiveCluster {
            lanes: cluster.all_lanes,
            place: place as u32,
            block,
        })
    }

    /// Sorts the vertices of the last cluster, and keeps their spans unless those are too short to save work. That
    /// would cost a cut more than its export gains, so only a build does it.
    pub fn find_spans(&mut self) {
        let Some(cluster) = self.clusters.last_mut() else { return };
        let vertices = &mut self.vertices[cluster.first_vertex as usize..];
        let (mut given, mut places) = ([VertexId(0); 256], [0; 256]);
        given[..vertices.len()].copy_from_slice(vertices);
        let given = &given[..vertices.len()];
        for (place, &vertex) in places.iter_mut().zip(given) {
            *place = given.iter().map(|other| u32::from(*other < vertex)).sum::<u32>() as u8;
            vertices[usize::from(*place)] = vertex;
        }
        self.corners[cluster.first_slot()..]
            .as_flattened_mut()
            .iter_mut()
            .for_each(|at| *at = places[usize::from(*at)]);
        let start = self.spans.len();
        for (&first, place) in vertices.iter().zip(0..) {
            match self.spans[start..].last_mut() {
                Some(last)
                    if last.first.plus(last.len.into()) == first
                        && !first.index().is_multiple_of(Span::WORD)
                        && usize::from(last.len) < Span::LONGEST =>
                {
                    last.len += 1
                }
                _ => self.spans.push(Span { first, place, len: 1 }),
            }
        }
        if 2 * (self.spans.len() - start) > vertices.len() {
            self.spans.truncate(start);
        }
        (cluster.first_span, cluster.span_count) = (start as u32, (self.spans.len() - start) as u8);
    }
}
