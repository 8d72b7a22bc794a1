//! The same ear clipper, for the polygons of a file.

use super::{Corners, EarClipper, add_ring};
use crate::math::vector::{add, area_vector, dot, flatten, is_finite, to_f64};

/// Triangulates the polygons of a model, concave ones too. Reuse it, and it stops allocating.
#[doc(hidden)]
#[derive(Default)]
pub struct Triangulator {
    corners: Corners,
    clipper: EarClipper,
    triangles: Vec<[u32; 3]>,
}

impl std::fmt::Debug for Triangulator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Triangulator").finish_non_exhaustive()
    }
}

impl Triangulator {
    /// A triangulator that holds no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Always n − 2 triangles of places in `points`, with the polygon's winding, that use each of its edges once.
    /// So a closed model stays closed, even where a polygon is bent, crosses itself or has no area.
    pub fn polygon(&mut self, points: &[[f32; 3]]) -> &[[u32; 3]] {
        let count = points.len() as u32;
        let fan = (2..count).map(|last| [0, last - 1, last]);
        let area = |triangle: [u32; 3]| area_vector(triangle.map(|at| to_f64(points[at as usize])));
        let normal = fan.clone().map(area).fold([0.0; 3], add);
        self.triangles.clear();
        if count < 4 || !is_finite(normal) || (count == 4 && fan.clone().all(|half| dot(area(half), normal) > 0.0)) {
            self.triangles.extend(fan);
            return &self.triangles;
        }
        self.corners.clear();
        add_ring(&mut self.corners, points.iter().map(|point| flatten(normal, to_f64(*point))));
        self.clipper.clip_ears(&mut self.corners, 0.0, &mut self.triangles);
        &self.triangles
    }
}
