//! The nearest point of a mesh as it is posed.

use crate::bvh::{Child, WIDTH, for_each_item};
use crate::collections::{Id, bits};
use crate::ids::ClusterId;
use crate::math::Aabb;
use crate::math::triangle::nearest_point;
use crate::math::vector::{Vec3, distance_squared, to_f64};
use crate::mesh::Mesh;

#[derive(Clone, Copy)]
pub(super) struct Nearest {
    pub point: Vec3,
    pub squared_distance: f64,
    pub cluster: ClusterId,
    pub lane: usize,
}

/// Among the triangles whose cluster and lane `accept` allows.
pub(super) fn nearest_as_posed(mesh: &Mesh, from: Vec3, accept: impl Fn(ClusterId, usize) -> bool) -> Option<Nearest> {
    let (mut nearest, mut least) = (None, f64::INFINITY);
    let guide = |bounds: &Aabb| Some((bounds.distance_squared(from).sqrt() as f32).next_down().max(0.0));
    for_each_item(mesh.nodes(), Child::last_of(mesh.nodes()), &guide, f32::INFINITY, |item| {
        let cluster = ClusterId::new(item);
        let (boxes, leaves) = mesh.geometry(cluster);
        for (leaf, lanes) in mesh.data.clusters[cluster].lanes.to_le_bytes().into_iter().enumerate() {
            if lanes == 0 || boxes.get(leaf).distance_squared(from) >= least {
                continue;
            }
            for place in bits(lanes.into()) {
                let (corners, lane) = (leaves[leaf].get(place), leaf * WIDTH + place);
                if Aabb::of_triangle(corners).distance_squared(from) < least && accept(cluster, lane) {
                    let point = nearest_point(&corners.map(to_f64), from);
                    let squared_distance = distance_squared(point, from);
                    if squared_distance < least {
                        (nearest, least) = (Some(Nearest { point, squared_distance, cluster, lane }), squared_distance);
                    }
                }
            }
        }
        least.sqrt() as f32
    });
    nearest
}
