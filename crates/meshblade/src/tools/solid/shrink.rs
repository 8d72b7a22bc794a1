//! Draws the mesh in by a hair, for the tests alone, so that a tool that touches it leaves no skin and no sliver.
//!
//! In: the triangles near the tool. Out: for each of their points, where the tests take it to be.
//!
//! ```text
//!   flush      +------+--+        resting      +------+
//!              | mesh |  | tool                | mesh +--+
//!              |      +--+                     |      |  | tool
//!              +---------+                     +------+--+
//! ```
//!
//! A face that is flush with the tool then falls inside it, and one that the tool rests on falls outside, which is right
//! for both pieces. Growing the tool would serve only the first. The hair is wider than rounding, so a tool that is
//! flush under a rotation, or comes a second time, counts as touching too.
//!
//! Each point must go in behind all its faces. That is a set of inequalities, which are met one after another (Kaczmarz's
//! method). Where faces disagree, as at a saddle, those that lie in the tool's surface have the last word.

use super::near::{Near, NearPointId, NearTriangle};
use super::placed::PlacedTool;
use crate::collections::{IdVec, refill};
use crate::math::vector::{Vec3, add, area_vector, distance_squared, dot, length, scale, sub, to_f64};

/// How far faces go in. This and the other distances are in the mesh's tolerances.
const DEPTH: f64 = 2.0;
/// No point moves farther, however sharp its corner.
pub(super) const FARTHEST: f64 = 10.0;
/// Triangles whose corners are this near to the other's plane lie in one surface.
const FLUSH: f64 = 1.5;
/// A triangle that is narrower has no normal that can be trusted.
const NARROWEST: f64 = 2.0;
/// Over the faces that lie in the tool's surface.
const ROUNDS: usize = 8;

#[derive(Default)]
pub(super) struct Shrinker {
    shifts: IdVec<NearPointId, Vec3>,
    /// The points and unit normal of each triangle that lies in the tool's surface.
    flush: Vec<([NearPointId; 3], Vec3)>,
}

impl Shrinker {
    /// Returns whether any face lies in the tool's surface.
    pub fn shrink(&mut self, near: &mut Near, tool: &PlacedTool<'_>, tolerance: f64) -> bool {
        let Self { shifts, flush } = self;
        refill(shifts, near.points.len(), [0.0; 3]);
        flush.clear();
        for triangle in near.triangles.iter().filter(|triangle| !near.pairs_of(triangle).is_empty()) {
            let Some(normal) = trusted_normal(near.corners(triangle), tolerance) else { continue };
            move_behind(shifts, triangle.points, normal);
            flush.extend(flush_normal(near, triangle, normal, tool, tolerance).map(|normal| (triangle.points, normal)));
        }
        for _ in 0..ROUNDS {
            flush.iter().for_each(|(points, normal)| move_behind(shifts, *points, *normal));
        }
        for (point, shift) in near.points.iter_mut().zip(shifts.iter()) {
            let share = if dot(*shift, *shift) > FARTHEST * FARTHEST { FARTHEST / length(*shift) } else { 1.0 };
            point.shrunk = add(point.position, scale(*shift, share * tolerance));
        }
        !flush.is_empty()
    }
}

#[inline]
fn move_behind(shifts: &mut IdVec<NearPointId, Vec3>, points: [NearPointId; 3], normal: Vec3) {
    for point in points {
        let missing = (DEPTH + dot(shifts[point], normal)).max(0.0);
        shifts[point] = sub(shifts[point], scale(normal, missing));
    }
}

#[inline]
fn trusted_normal([a, b, c]: [Vec3; 3], tolerance: f64) -> Option<Vec3> {
    let (area, least) = (area_vector([a, b, c]), NARROWEST * tolerance);
    let longest_squared = distance_squared(a, b).max(distance_squared(b, c)).max(distance_squared(c, a));
    (dot(area, area) > least * least * longest_squared).then(|| scale(area, 1.0 / length(area)))
}

/// If a triangle lies in one of the tool's, that one's normal, turned the same way as its own.
#[inline]
fn flush_normal(
    near: &Near,
    triangle: &NearTriangle,
    normal: Vec3,
    tool: &PlacedTool<'_>,
    tolerance: f64,
) -> Option<Vec3> {
    let lie_in = |corners: [Vec3; 3], origin: Vec3, normal: Vec3| {
        corners.iter().all(|corner| dot(sub(*corner, origin), normal).abs() <= FLUSH * tolerance)
    };
    near.pairs_of(triangle).iter().find_map(|&other| {
        let tool_normal = to_f64(tool.envelopes[other].normal);
        let alike = dot(normal, tool_normal);
        if alike.abs() < 0.9 {
            return None;
        }
        let (corners, tool_corners) = (near.corners(triangle), tool.corners(other));
        let is_flush = lie_in(corners, tool_corners[0], tool_normal) || lie_in(tool_corners, corners[0], normal);
        is_flush.then(|| scale(tool_normal, alike.signum()))
    })
}
