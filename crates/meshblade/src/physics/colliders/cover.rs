//! A hull of at most 64 points that holds all of a set of points.
//!
//! The true hull serves if it has so few. Otherwise there are two ways to cover it. A hull of 64 of the points can be
//! swollen until it holds the rest, which suits round shapes. Or 34 planes that touch the points can enclose them,
//! which leaves large flat faces where they are, so that the colliders of two halves do not start out overlapping.

use super::polytope::{Face, Polytope};
use crate::math::vector::{Vec3, add, area_vector, dot, scale, sub, to_f32, to_f64};
use crate::physics::Hull;
use crate::physics::quickhull::{Quickhull, farthest, simplex};

const MOST_POINTS: usize = 64;
/// So many planes meet in at most [`MOST_POINTS`] corners.
const MOST_PLANES: usize = MOST_POINTS / 2 + 2;
/// The planes are chosen from the faces of a hull with this many points.
const FINE_LIMIT: usize = 128;
/// Swelling by less than this is rounding.
const NO_SWELLING: f64 = 1.000_002;
/// Swelling by less than this moves no face noticeably.
const SLIGHT_SWELLING: f64 = 1.001;
/// Planes are preferred until they enclose this many times the volume of the swollen hull.
const PLANES_ALLOWANCE: f64 = 1.05;

/// Flat points are thickened.
pub fn around(mut points: Vec<Vec3>, thickness: f64, builder: &mut Quickhull) -> Hull {
    builder.grow_thickened(&mut points, thickness, MOST_POINTS);
    let inner = builder.to_hull(&points);
    let factor = swelling_to_hold(&inner, &points);
    if factor < NO_SWELLING {
        return inner;
    }
    let swollen = swollen_by(&inner, factor, thickness, builder);
    if factor < SLIGHT_SWELLING {
        return swollen;
    }
    let most_volume = PLANES_ALLOWANCE * Polytope::new(&swollen).volume;
    let enclosing = between_planes(&mut points, thickness, builder);
    let enclosing = enclosing.map(|hull| swollen_by(&hull, swelling_to_hold(&hull, &points), thickness, builder));
    enclosing.filter(|hull| Polytope::new(hull).volume < most_volume).unwrap_or(swollen)
}

/// How far the points reach along a face's normal from a centre, in the units of [`Face::reach`].
fn reach_of(points: &[Vec3], face: &Face, center: Vec3) -> f64 {
    farthest(points, |point| dot(face.normal, sub(point, center))).0
}

/// The factor by which a hull must be scaled about its centre to hold the points.
fn swelling_to_hold(hull: &Hull, points: &[Vec3]) -> f64 {
    let Polytope { center, faces, .. } = Polytope::new(hull);
    faces.iter().map(|face| reach_of(points, face, center) / face.reach).fold(1.0, f64::max)
}

fn swollen_by(hull: &Hull, factor: f64, thickness: f64, builder: &mut Quickhull) -> Hull {
    let Polytope { corners, center, .. } = Polytope::new(hull);
    hull_of_rounded(corners.iter().map(|corner| add(center, scale(sub(*corner, center), factor))), thickness, builder)
}

/// Rounding may dent a hull, so its faces are found afresh.
fn hull_of_rounded(corners: impl Iterator<Item = Vec3>, thickness: f64, builder: &mut Quickhull) -> Hull {
    let mut corners = corners.map(|corner| to_f64(to_f32(corner))).collect();
    // Already thickened once, they must not be again for lying just at the threshold.
    builder.grow_thickened(&mut corners, thickness / 4.0, MOST_POINTS);
    builder.to_hull(&corners)
}

/// Works in the polar dual, where a plane is a point, and leaving planes out is taking a hull of fewer points. Each
/// face of that hull is a corner where three planes meet. `None` if the planes that are chosen enclose nothing.
fn between_planes(points: &mut Vec<Vec3>, thickness: f64, builder: &mut Quickhull) -> Option<Hull> {
    builder.grow_thickened(points, thickness, FINE_LIMIT);
    let Polytope { center, faces, .. } = Polytope::new(&builder.to_hull(points));
    let poles: Vec<_> = faces.iter().map(|face| scale(face.normal, 1.0 / reach_of(points, face, center))).collect();
    builder.grow(&poles, simplex(&poles, f64::MIN_POSITIVE).ok()?, MOST_PLANES);
    let meeting = |planes: [u32; 3]| {
        let triangle = planes.map(|at| poles[at as usize]);
        let normal = area_vector(triangle);
        let reach = dot(normal, triangle[0]);
        let corner = add(center, scale(normal, 1.0 / reach));
        (reach > 0.0 && to_f32(corner).iter().all(|x| x.is_finite())).then_some(corner)
    };
    let corners: Vec<_> = builder.triangles().map(meeting).collect::<Option<_>>()?;
    Some(hull_of_rounded(corners.into_iter(), thickness, builder))
}
