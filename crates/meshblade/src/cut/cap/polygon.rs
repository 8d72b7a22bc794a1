use super::{Clipper, Corner};
use crate::geometry::vector::{add, area_vector, dot, is_finite, largest_axis, wide};

/// Triangulates the polygons of a model, concave ones too. Reuse it, and it stops allocating.
#[derive(Default)]
pub struct Triangulator {
    corners: Vec<Corner>,
    clipper: Clipper,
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
        let area = |triangle: [u32; 3]| area_vector(triangle.map(|at| wide(points[at as usize])));
        let normal = fan.clone().map(area).fold([0.0; 3], add);
        self.triangles.clear();
        if count < 4 || !is_finite(normal) || (count == 4 && fan.clone().all(|half| dot(area(half), normal) > 0.0)) {
            self.triangles.extend(fan);
            return &self.triangles;
        }
        let axis = largest_axis(normal);
        let [u, v] = if normal[axis] > 0.0 { [axis + 1, axis + 2] } else { [axis + 2, axis + 1] };
        self.corners.clear();
        self.corners.extend(points.iter().zip(0..).map(|(point, entry)| Corner {
            at: [point[u % 3].into(), point[v % 3].into()],
            entry,
            previous: (entry + count - 1) % count,
            next: (entry + 1) % count,
        }));
        self.clipper.run(&mut self.corners, 0.0, &mut self.triangles);
        &self.triangles
    }
}
