//! The way in which a piece moves off from a cut that is not flat.

use super::{NewTriangle, NewVertices, Role};
use crate::math::Transform;
use crate::math::vector::{Vec3, area_vector, length, sub, to_f64};
use crate::mesh::Mesh;

/// Caps whose areas cancel to less than this share face every way, as those of a hole or a slit do.
const BALANCED: f64 = 1e-2;

/// A unit vector in the world, away from a piece's new caps, or zero.
pub(super) fn away_from_caps(mesh: &Mesh, vertices: &NewVertices, new: &[NewTriangle], to_world: &Transform) -> Vec3 {
    let position = |vertex| match mesh.pose() {
        Some(pose) => to_f64(pose.position(&mesh.data.layout, vertex, vertices.record(mesh, vertex))),
        None => to_f64(vertices.rest_position(mesh, vertex)),
    };
    let (mut away, mut area) = ([0.0; 3], 0.0);
    for cap in new.iter().filter(|triangle| triangle.role == Role::CurvedCap) {
        let normal = area_vector(cap.vertices.map(position));
        (away, area) = (sub(away, normal), area + length(normal));
    }
    if length(away) > BALANCED * area { to_world.normal(away) } else { [0.0; 3] }
}
