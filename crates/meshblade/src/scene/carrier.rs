//! Which piece a child goes with: a hat, a decal or an arrow that was attached to the object that was cut.
//!
//! It goes with the piece that it is inside, or else with the one whose surface is nearest. Boxes cannot tell, since
//! those of a slanted cut's pieces overlap. Nor can the cut's planes, since islands share a side, and the object may
//! have moved since they were given.

use super::{Object, ObjectId, Scene};
use crate::math::triangle::nearest_point;
use crate::math::vector::{Vec3, dot, is_finite, length, sub};
use crate::math::{Bounds, Ray};
use crate::mesh::Faces;
use crate::query::Query;

const AXES: [Vec3; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

impl Scene {
    /// Of these objects, such as the pieces of one cut, the one that should carry what is attached at a point of the
    /// world: the one that the point is inside, or else the one whose surface is nearest. The first of equals wins.
    ///
    /// For a child that is drawn, give the middle of what it draws, since its origin may be anywhere. Objects that
    /// have left the scene are passed over. `None` if there is no other, or if the point is not finite.
    pub fn carrier(&self, objects: impl IntoIterator<Item = ObjectId>, point: [impl Into<f64>; 3]) -> Option<ObjectId> {
        let point = Some(point.map(Into::into)).filter(|point| is_finite(*point))?;
        let objects: Vec<_> = objects.into_iter().filter_map(|id| Some((id, self.get(id).ok()?))).collect();
        let around = objects.iter().find(|(_, object)| is_inside(object, point));
        around.map(|(id, _)| *id).or_else(|| nearest(&objects, point))
    }
}

/// Whether most rays from the point first meet the back of a face. A few may leave by an opening.
fn is_inside(object: &Object, point: Vec3) -> bool {
    let origin = object.mesh_to_world().inverse().point(point);
    let meets_a_back = |direction: &Vec3| {
        let hit = Ray::new(origin, *direction).ok().and_then(|ray| object.mesh().pick(both_faces(ray)));
        hit.is_some_and(|hit| dot(hit.face_normal(), *direction) > 0.0)
    };
    AXES.into_iter().flat_map(|axis| [axis, axis.map(|x| -x)]).filter(meets_a_back).count() > AXES.len()
}

fn both_faces(ray: Ray) -> Query {
    Query::from(ray).faces(Faces::Both)
}

/// Searches a ball that doubles until it meets a surface, so that only the triangles near the point are read.
fn nearest(objects: &[(ObjectId, &Object)], point: Vec3) -> Option<ObjectId> {
    let bounds = objects.iter().map(|(_, object)| object.bounds()).reduce(|a, b| a.union(&b))?;
    let least_radius = (length(bounds.size()) / 256.0).max(1e-30);
    let mut radii = std::iter::successors(Some(least_radius), |radius| Some(2.0 * radius).filter(|next| *next < 1e30));
    radii.find_map(|radius| {
        let near = objects.iter().filter_map(|(id, object)| Some((*id, distance_within(object, point, radius)?)));
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
    })
}

/// The distance in the world from a point to an object's surface, if that is no more than `radius`.
fn distance_within(object: &Object, point: Vec3, radius: f64) -> Option<f64> {
    let Bounds { min, max } = object.bounds();
    if (0..3).any(|k| point[k] < min[k] - radius || max[k] + radius < point[k]) {
        return None;
    }
    let (to_world, to_mesh) = (object.mesh_to_world(), object.mesh_to_world().inverse());
    // In the mesh's space, the ball is inside a ray this thick that passes through its centre and the whole mesh.
    let reach = radius * length(AXES.map(|axis| length(to_mesh.vector(axis))));
    let [x, y, _] = to_mesh.point(point);
    let ray = Ray::new([x, y, object.mesh().bounds().min[2] - reach], AXES[2]).ok()?;
    let mut least = f64::INFINITY;
    object.mesh().hits_any_where(both_faces(ray).thick(reach, 0.0).ok()?, |hit| {
        least = least.min(distance_to_triangle(point, hit.corners().map(|corner| to_world.point(corner))));
        false
    });
    (least <= radius).then_some(least)
}

fn distance_to_triangle(point: Vec3, corners: [Vec3; 3]) -> f64 {
    length(sub(nearest_point(&corners, point), point))
}
