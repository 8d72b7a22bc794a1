//! A mesh's tree and triangles, borrowed: as posed, or at rest.

use super::pose::Posed;
use super::{Mesh, MeshData};
use crate::bvh::{Boxes, Leaf, Node};
use crate::ids::ClusterId;
use crate::math::Bounds;

#[derive(Clone, Copy)]
pub struct MeshView<'a> {
    pub data: &'a MeshData,
    posed: Option<&'a Posed>,
}

impl<'a> From<&'a Mesh> for MeshView<'a> {
    #[inline(always)]
    fn from(mesh: &'a Mesh) -> Self {
        Self { data: &mesh.data, posed: mesh.posed.as_deref() }
    }
}

impl<'a> MeshView<'a> {
    pub fn at_rest(data: &'a MeshData) -> Self {
        Self { data, posed: None }
    }

    #[inline(always)]
    pub fn bounds(self) -> &'a Bounds {
        self.posed.map_or(&self.data.bounds, |posed| &posed.bounds)
    }

    #[inline(always)]
    pub fn nodes(self) -> &'a [Node] {
        match self.posed {
            None => &self.data.nodes,
            Some(posed) => posed.nodes(self.data),
        }
    }

    /// A cluster's leaves, their boxes, and its lanes that are drawn.
    #[inline(always)]
    pub fn drawn_geometry(self, id: ClusterId) -> ((&'a Boxes, &'a [Leaf]), u64) {
        let live = &self.data.clusters[id];
        let (block, cluster) = self.data.stored(live);
        match self.posed {
            None => ((&cluster.boxes, block.leaves(cluster)), cluster.drawn(live)),
            Some(posed) => (posed.geometry(self.data, id), cluster.drawn(live)),
        }
    }

    /// A cluster's leaves and their boxes.
    #[inline(always)]
    pub fn geometry(self, id: ClusterId) -> (&'a Boxes, &'a [Leaf]) {
        match self.posed {
            None => {
                let (block, cluster) = self.data.stored(&self.data.clusters[id]);
                (&cluster.boxes, block.leaves(cluster))
            }
            Some(posed) => posed.geometry(self.data, id),
        }
    }
}
