//! What a preview points out.

use std::collections::HashSet;

use glam::{DVec3, dvec3};
use meshblade::{ObjectId, Ray, SceneHit};

const MARK: DVec3 = dvec3(1.0, 0.02, 0.15);
/// More points than this would hide the model.
const MOST_POINTS: usize = 64;

#[derive(Default)]
pub struct Marks {
    points: Vec<DVec3>,
    triangles: HashSet<(ObjectId, Option<usize>)>,
}

impl Marks {
    pub fn at(points: &[[f64; 3]]) -> Self {
        Self { points: points.iter().take(MOST_POINTS).map(|point| DVec3::from(*point)).collect(), ..Self::default() }
    }

    pub fn on_triangles(hits: &[SceneHit<'_>]) -> Self {
        Self { triangles: hits.iter().map(|hit| (hit.object, hit.triangle())).collect(), ..Self::default() }
    }

    /// A point is a dot in a ring, edged in white, and is drawn over all else.
    pub(super) fn overlay(&self, ray: &Ray, pixel_angle: f64) -> Option<DVec3> {
        let pixels = |point: &DVec3| {
            (*point - DVec3::from(ray.origin())).normalize_or_zero().distance(ray.direction().into()) / pixel_angle
        };
        match self.points.iter().map(pixels).reduce(f64::min)? {
            ..3.0 | 9.0..12.0 => Some(MARK),
            ..4.2 | 7.8..13.2 => Some(DVec3::ONE),
            _ => None,
        }
    }

    pub(super) fn tint(&self, hit: &SceneHit<'_>, color: DVec3) -> DVec3 {
        if self.triangles.contains(&(hit.object, hit.triangle())) { color.lerp(MARK, 0.75) } else { color }
    }
}
