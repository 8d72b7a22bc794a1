//! Whether two meshes' surfaces meet.
//!
//! One mesh's tree is walked, and a box of it is entered only if a walk of the other's finds a cluster in that box.

use std::ops::ControlFlow;

use super::Target;
use super::kernel::Place;
use crate::bvh::{Child, for_each_item};
use crate::math::triangle::touch;
use crate::math::vector::Vec3;
use crate::math::{Aabb, Bounds};

impl Target<'_> {
    fn has_cluster_in(&self, region: &Bounds) -> bool {
        let (nodes, mut found) = (self.mesh.nodes(), false);
        let guide = |bounds: &Aabb| self.placed_box(bounds).overlaps(region).then_some(0.0);
        for_each_item(nodes, Child::last_of(nodes), &guide, 0.0, |_| {
            found = true;
            -1.0
        });
        found
    }

    /// `accepts` is asked about the triangles of this mesh and of the other.
    pub(super) fn touches(&self, other: &Target<'_>, accepts: [&dyn Fn(Place) -> bool; 2]) -> bool {
        let mut found = false;
        self.for_each_triangle_in(&|bounds| other.has_cluster_in(bounds), &mut |place, corners| {
            found = other.touches_triangle(corners, &|theirs| accepts[0](place) && accepts[1](theirs));
            if found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        found
    }

    fn touches_triangle(&self, triangle: [Vec3; 3], accept: &dyn Fn(Place) -> bool) -> bool {
        let (region, mut found) = (Bounds::around(&triangle), false);
        self.for_each_triangle_in(&|bounds| bounds.overlaps(&region), &mut |place, corners| {
            found = Bounds::around(&corners).overlaps(&region) && touch(&triangle, &corners, 0.0) && accept(place);
            if found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        found
    }
}
