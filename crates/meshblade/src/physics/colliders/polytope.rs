//! A hull in the form that measuring wants.

use crate::math::vector::{Vec3, add, area_vector, dot, scale, sub, to_f64, unit};
use crate::physics::Hull;
use crate::physics::quickhull::{Quickhull, farthest};

pub struct Polytope {
    pub corners: Vec<Vec3>,
    /// The mean of the corners, which is strictly inside.
    pub center: Vec3,
    pub faces: Vec<Face>,
    pub volume: f64,
}

pub struct Face {
    /// Twice its area, outward.
    pub normal: Vec3,
    /// The product of that with the offset of any of its points from the centre.
    pub reach: f64,
}

impl Polytope {
    pub fn new(hull: &Hull) -> Self {
        let corners: Vec<_> = hull.points.iter().map(|point| to_f64(*point)).collect();
        let center = scale(corners.iter().copied().fold([0.0; 3], add), 1.0 / corners.len() as f64);
        let face = |triangle: &[u32; 3]| {
            let triangle = triangle.map(|at| corners[at as usize]);
            let normal = area_vector(triangle);
            Face { normal, reach: dot(normal, sub(triangle[0], center)) }
        };
        let faces: Vec<_> = hull.triangles.iter().map(face).collect();
        let volume = faces.iter().map(|face| face.reach).sum::<f64>() / 6.0;
        Self { corners, center, faces, volume }
    }

    /// It lies a little inside the points' hull, if that has more corners than `limit`. Flat points are thickened.
    pub fn rough(points: &mut Vec<Vec3>, thickness: f64, limit: usize, builder: &mut Quickhull) -> Self {
        builder.grow_thickened(points, thickness, limit);
        Self::new(&builder.to_hull(points))
    }

    /// The volume that it would gain if it took in a point.
    pub fn growth_to(&self, point: Vec3) -> f64 {
        let offset = sub(point, self.center);
        self.faces.iter().map(|face| (dot(face.normal, offset) - face.reach).max(0.0)).sum::<f64>() / 6.0
    }

    /// The clear distance between the two, along the line of their centres.
    pub fn gap_to(&self, other: &Self) -> f64 {
        let along = unit(sub(other.center, self.center)).unwrap_or_default();
        dot(along, sub(other.support(scale(along, -1.0)), self.support(along))).max(0.0)
    }

    /// Its farthest corner in a direction.
    pub fn support(&self, direction: Vec3) -> Vec3 {
        self.corners[farthest(&self.corners, |corner| dot(direction, corner)).1]
    }
}
