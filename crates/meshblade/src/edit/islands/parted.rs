//! A view of an edit as components, with the questions about their shape that joining them raises.
//!
//! All positions are at rest, so that no answer depends on the pose.

use super::components::{Component, ComponentId, Components, Patch, PatchTriangles};
use crate::bvh::WIDTH;
use crate::collections::bits;
use crate::edit::Edit;
use crate::math::triangle::{Surroundings, centroid};
use crate::math::vector::{Vec3, to_f64};
use crate::math::{Aabb, Side};
use crate::mesh::{ClusterMask, Mesh};

#[derive(Clone, Copy)]
pub(super) struct PartedMesh<'a> {
    pub mesh: &'a Mesh,
    pub edit: &'a Edit,
    pub components: &'a Components,
}

impl PartedMesh<'_> {
    pub fn component(&self, id: ComponentId) -> &Component {
        &self.components.list[id]
    }

    /// Whether the tool runs between two components, so that nothing can join them.
    pub fn are_parted(&self, a: ComponentId, b: ComponentId) -> bool {
        self.edit.parts_sides && self.component(a).sides != self.component(b).sides
    }

    pub fn new_corners(&self, side: Side, place: usize) -> [[f32; 3]; 3] {
        self.edit.triangles[side][place].vertices.map(|vertex| self.edit.vertices.rest_position(self.mesh, vertex))
    }

    /// Visits a patch's triangles, less some that are outside the `wanted` boxes.
    pub fn for_each_triangle(
        &self,
        patch: &Patch,
        wanted: impl Fn(&Aabb) -> bool,
        mut visit: impl FnMut([[f32; 3]; 3]),
    ) {
        match &patch.triangles {
            &PatchTriangles::Old(ClusterMask { cluster: id, lanes }) => {
                let (block, cluster) = self.mesh.data.stored(&self.mesh.data.clusters[id]);
                for leaf in 0..WIDTH {
                    let lanes = lanes.to_le_bytes()[leaf];
                    if lanes != 0 && wanted(&cluster.boxes.get(leaf)) {
                        bits(lanes.into()).for_each(|lane| visit(block.leaves(cluster)[leaf].get(lane)));
                    }
                }
            }
            PatchTriangles::New { side, range } => {
                range.clone().for_each(|place| visit(self.new_corners(*side, place)))
            }
        }
    }

    /// Whether a component has any of the mesh's own surface, and not only caps.
    pub fn has_surface(&self, id: ComponentId) -> bool {
        self.components.patches_of(id).any(|patch| patch.shell.is_some())
    }

    /// A point of a component's own surface, away from its caps if it has any other.
    pub fn sample(&self, id: ComponentId) -> Option<Vec3> {
        let of_surface = self.components.patches_of(id).find(|patch| patch.shell.is_some());
        let corners = match &of_surface.or(self.components.patches_of(id).next())?.triangles {
            PatchTriangles::Old(mask) => {
                self.mesh.data.rest_corners(mask.cluster, mask.lanes.trailing_zeros() as usize)
            }
            PatchTriangles::New { side, range } => self.new_corners(*side, range.start),
        };
        Some(centroid(corners.map(to_f64)))
    }

    pub fn surrounds(&self, id: ComponentId, point: Vec3) -> bool {
        let (rays, mut surroundings) = (Surroundings::of(point), Surroundings::of(point));
        for patch in self.components.patches_of(id) {
            self.for_each_triangle(patch, |bounds| rays.may_meet(bounds), |corners| surroundings.add(corners));
        }
        surroundings.is_inside()
    }
}
