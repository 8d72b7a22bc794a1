//! The flat arrays that a mesh and its pieces share.

use std::sync::OnceLock;

use crate::bvh::{Boxes, CLUSTER, Leaf, WIDTH};
use crate::collections::{NONE, Numbering};
use crate::geometry::Aabb;
use crate::physics::Moments;
use crate::pose::ClusterReach;

/// What joins a vertex to others. Topology comes from these ids, and never from comparing positions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Link {
    pub point: u32,
    /// The connected part of the source mesh that the vertex comes from.
    pub shell: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Face {
    /// The triangle's number in the source mesh, or `NONE` in a cap.
    pub source: u32,
    pub submesh: u16,
    /// Made by a cut. Two such faces with one source and a shared pair of vertices lie in one flat polygon.
    pub made: bool,
    /// A weld moved it out of that polygon.
    pub bent: bool,
}

impl Face {
    #[inline(always)]
    pub fn is_cap(&self) -> bool {
        self.source == NONE
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Triangle {
    pub vertices: [u32; 3],
    pub face: Face,
}

/// Up to 64 triangles that lie together. Each has a lane, which is its bit in a live mask.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Cluster {
    /// One box for each leaf.
    pub boxes: Boxes,
    /// The mask of all its lanes.
    pub full: u64,
    pub first_leaf: u32,
    first_member: u32,
    member_count: u8,
    /// `None` when its triangles differ.
    pub submesh: Option<u16>,
}

impl Cluster {
    /// Where lane 0 is in the block's `corners` and `faces`.
    #[inline(always)]
    pub fn first_slot(&self) -> usize {
        self.first_leaf as usize * WIDTH
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        CLUSTER - self.full.leading_zeros() as usize
    }
}

/// Immutable once shared. Its ids continue from the blocks before it, whose vertices its clusters may use.
#[derive(Default)]
pub struct Block {
    pub first_vertex: u32,
    /// One more than the highest point id so far.
    pub point_end: u32,
    pub records: Vec<f32>,
    pub links: Vec<Link>,
    pub clusters: Vec<Cluster>,
    pub leaves: Vec<Leaf>,
    /// The vertex ids of each cluster.
    members: Vec<u32>,
    /// Places in the cluster's members. This and `faces` have eight slots for each leaf.
    corners: Vec<[u8; 3]>,
    faces: Vec<Face>,
    pub triangle_count: usize,
    /// Only a block that is built, and not cut, keeps integrals: about this origin, for each cluster.
    pub origin: Option<[f64; 3]>,
    pub moments: OnceLock<Vec<Moments>>,
    pub reach: OnceLock<ClusterReach>,
}

impl Block {
    /// Empties it, and keeps the memory.
    pub fn reset(&mut self, first_vertex: u32) {
        self.first_vertex = first_vertex;
        self.records.clear();
        self.links.clear();
        self.clusters.clear();
        self.leaves.clear();
        self.members.clear();
        self.corners.clear();
        self.faces.clear();
        self.triangle_count = 0;
        self.reach.take();
    }

    /// Makes room for the worst case, so that a pooled block never grows while it holds this many triangles.
    pub fn reserve(&mut self, triangles: usize, stride: usize) {
        self.records.reserve(triangles * stride);
        self.links.reserve(triangles);
        self.reserve_clusters(triangles);
    }

    pub fn reserve_clusters(&mut self, triangles: usize) {
        let leaves = triangles / 7 + 2;
        self.clusters.reserve(triangles / 36 + 2);
        self.leaves.reserve(leaves);
        self.members.reserve(triangles + triangles / 4);
        self.corners.reserve(leaves * WIDTH);
        self.faces.reserve(leaves * WIDTH);
    }

    pub fn bytes_beside_tree(&self) -> usize {
        let triangles = size_of_val(&self.members[..]) + size_of_val(&self.corners[..]) + size_of_val(&self.faces[..]);
        let moments = self.moments.get().map_or(0, |moments| size_of_val(&moments[..]));
        size_of_val(&self.records[..]) + size_of_val(&self.links[..]) + triangles + moments
    }

    #[inline(always)]
    pub fn vertex_end(&self) -> u32 {
        self.first_vertex + self.links.len() as u32
    }

    #[inline(always)]
    pub fn members(&self, cluster: &Cluster) -> &[u32] {
        &self.members[cluster.first_member as usize..][..cluster.member_count.into()]
    }

    #[inline(always)]
    pub fn corners(&self, cluster: &Cluster) -> &[[u8; 3]] {
        &self.corners[cluster.first_slot()..][..cluster.len()]
    }

    #[inline(always)]
    pub fn face(&self, cluster: &Cluster, lane: usize) -> Face {
        self.faces[cluster.first_slot() + lane]
    }

    #[inline(always)]
    pub fn triangle(&self, cluster: &Cluster, lane: usize) -> Triangle {
        let [a, b, c] = self.corners[cluster.first_slot() + lane];
        let members = self.members(cluster);
        let vertices = [members[a as usize], members[b as usize], members[c as usize]];
        Triangle { vertices, face: self.face(cluster, lane) }
    }

    /// Stores the triangles with these numbers as one cluster, and returns its number and box.
    /// `numbering` must have room for every vertex id.
    #[inline(always)]
    pub fn pack(
        &mut self,
        order: &[u32],
        numbering: &mut Numbering,
        triangle: impl Fn(usize) -> (Triangle, [[f32; 3]; 3]),
    ) -> (u32, Aabb) {
        numbering.reset(0);
        let (first_leaf, mut boxes, mut total) = (self.leaves.len(), Boxes::EMPTY, Aabb::EMPTY);
        for (at, numbers) in order.chunks(WIDTH).enumerate() {
            let (mut leaf, mut corners, mut faces) = (Leaf::default(), [[0; 3]; WIDTH], [Face::default(); WIDTH]);
            let mut bounds = Aabb::EMPTY;
            for (lane, &number) in numbers.iter().enumerate() {
                let (Triangle { vertices: [a, b, c], face }, positions) = triangle(number as usize);
                leaf.set(lane, positions);
                bounds = bounds.union(Aabb::of_triangle(positions));
                corners[lane] = [numbering.number(a) as u8, numbering.number(b) as u8, numbering.number(c) as u8];
                faces[lane] = face;
            }
            boxes.set(at, bounds);
            total = total.union(bounds);
            self.leaves.push(leaf);
            self.corners.extend_from_slice(&corners);
            self.faces.extend_from_slice(&faces);
        }
        let faces = &self.faces[first_leaf * WIDTH..][..order.len()];
        self.clusters.push(Cluster {
            boxes,
            full: u64::MAX >> (CLUSTER - order.len()),
            first_leaf: first_leaf as u32,
            first_member: self.members.len() as u32,
            member_count: numbering.keys().len() as u8,
            submesh: Some(faces[0].submesh).filter(|first| faces.iter().all(|face| face.submesh == *first)),
        });
        self.members.extend_from_slice(numbering.keys());
        self.triangle_count += order.len();
        (self.clusters.len() as u32 - 1, total)
    }
}
