//! Merges cut points that are closer together than the user's weld distance.
//!
//! In: the crossings and their strips. Out: the same crossings, some of which now name a neighbour's point.
//!
//! Only edges of the outline are collapsed, and by id, so closed pieces stay closed. A point that has taken in another
//! is pinned, so that no point travels far.

use super::crossings::Crossings;
use super::strips::Strips;
use crate::collections::IdVec;
use crate::edit::Edit;
use crate::ids::CutPointId;
use crate::math::vector::{distance_squared, to_f64};
use crate::math::{Plane, Side};
use crate::mesh::Mesh;

#[derive(Clone, Copy)]
struct Weld {
    /// The point that it has moved to, or itself.
    target: CutPointId,
    is_pinned: bool,
}

#[derive(Default)]
pub(super) struct Welder {
    welds: IdVec<CutPointId, Weld>,
}

impl Welder {
    pub fn collapse_short_edges(&mut self, crossings: &mut Crossings, strips: &Strips, distance: f64) {
        let welds = &mut self.welds;
        welds.clear();
        // An old vertex never moves.
        welds.extend(
            crossings
                .points
                .with_ids()
                .map(|(id, point)| Weld { target: id, is_pinned: point.blend.as_vertex().is_some() }),
        );
        for ends in strips.outline_edges(crossings) {
            let [a, b] = ends.map(|point| welds[point].target);
            let [from, to] = [a, b].map(|point| to_f64(crossings.points[point].position));
            let is_short = distance_squared(from, to) < distance * distance;
            if is_short && a != b && !(welds[a].is_pinned && welds[b].is_pinned) {
                let [moved, fixed] = if welds[a].is_pinned { [b, a] } else { [a, b] };
                welds[moved].target = fixed;
                welds[fixed].is_pinned = true;
            }
        }
        for crossing in crossings.edges.iter_mut() {
            let target = welds[crossing.point].target;
            (crossing.is_moved, crossing.point) = (target != crossing.point, target);
        }
    }
}

/// A triangle with a collapsed edge has two others that cancel, so it can go.
pub(super) fn drop_collapsed_triangles(mesh: &Mesh, edit: &mut Edit) {
    for side in Side::BOTH {
        edit.triangles[side].retain(|triangle| {
            let [a, b, c] = triangle.vertices.map(|vertex| edit.vertices.topology(mesh, vertex).point);
            a != b && b != c && c != a
        });
    }
}

/// A wide slab leaves old vertices off the plane, and a cap is not flat there.
pub(super) fn mark_bent_caps(plane: &Plane, noise: f64, Edit { caps, vertices, .. }: &mut Edit) {
    for patch in &caps.list {
        let position = |place: u32| vertices.points[caps.points[patch.points.start + place as usize]].position;
        for triangle in &mut caps.triangles[patch.triangles.clone()] {
            triangle.is_bent = triangle.corners.iter().any(|place| plane.distance(position(*place)).abs() > noise);
        }
    }
}
