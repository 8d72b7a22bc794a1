//! The walk for queries that are measured in the world, where an uneven scale does not bend them. They see boxes and
//! triangles as placed, in f64.

use std::ops::ControlFlow;

use super::Target;
use super::kernel::Place;
use crate::bvh::{Child, WIDTH, for_each_item};
use crate::collections::{Id, bits};
use crate::ids::ClusterId;
use crate::math::vector::{Vec3, to_f64};
use crate::math::{Aabb, Bounds};
use crate::mesh::MeshView;

/// A distance for the walker, which is never more than the true one.
pub(crate) fn rounded_down(distance: f64) -> f32 {
    (distance as f32).next_down().max(0.0)
}

impl Target<'_> {
    #[inline]
    pub(super) fn placed_box(&self, bounds: &Aabb) -> Bounds {
        self.to_world.map_or(bounds.to_bounds(), |to_world| bounds.to_bounds().transformed(to_world))
    }

    #[inline]
    pub(super) fn placed_corners(&self, corners: [[f32; 3]; 3]) -> [Vec3; 3] {
        corners.map(|corner| self.to_world.map_or(to_f64(corner), |to_world| to_world.point(corner)))
    }

    /// Visits the drawn triangles in the boxes that `distance` gives one for, roughly nearest first. `visit` returns the
    /// distance beyond which nothing is wanted any more, which is negative to stop.
    pub(super) fn for_each_triangle_by(
        &self,
        distance: &dyn Fn(&Bounds) -> Option<f64>,
        visit: &mut dyn FnMut(Place, [Vec3; 3]) -> f64,
    ) {
        let (nodes, mut far) = (self.mesh.nodes(), f64::INFINITY);
        let guide = |bounds: &Aabb| distance(&self.placed_box(bounds)).map(rounded_down);
        for_each_item(nodes, Child::last_of(nodes), &guide, f32::INFINITY, |item| {
            let cluster = ClusterId::new(item);
            let ((boxes, leaves), drawn) = MeshView::from(self.mesh).drawn_geometry(cluster);
            for (leaf, lanes) in drawn.to_le_bytes().into_iter().enumerate() {
                if lanes == 0 || distance(&self.placed_box(&boxes.get(leaf))).is_none_or(|distance| distance > far) {
                    continue;
                }
                for lane in bits(lanes.into()) {
                    far = visit((cluster, (leaf * WIDTH + lane) as u32), self.placed_corners(leaves[leaf].get(lane)));
                    if far < 0.0 {
                        return -1.0;
                    }
                }
            }
            far as f32
        });
    }

    /// Visits the drawn triangles in the boxes that are `wanted`.
    pub fn for_each_triangle_in(
        &self,
        wanted: &dyn Fn(&Bounds) -> bool,
        visit: &mut dyn FnMut(Place, [Vec3; 3]) -> ControlFlow<()>,
    ) {
        self.for_each_triangle_by(&|bounds| wanted(bounds).then_some(0.0), &mut |place, corners| {
            if visit(place, corners).is_break() { -1.0 } else { 0.0 }
        });
    }
}
