//! One convex hull of a mesh, or of a set of points.

use super::outermost::outermost_points;
use super::quickhull::{Quickhull, simplex};
use crate::collections::{Numbering, bits};
use crate::error::{Result, require};
use crate::math::vector::{Vec3, add, largest, scale, to_f32, to_f64};
use crate::mesh::Mesh;

/// A flat or thin mesh is thickened by this share of its size.
const LEAST_THICKNESS: f64 = 0.01;

/// A convex hull with volume, in its mesh's space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hull {
    /// Its corners.
    pub points: Vec<[f32; 3]>,
    /// Its faces, anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl Hull {
    /// The most points that Unity's convex colliders take: 255 triangles.
    pub const DEFAULT_LIMIT: usize = 129;
}

impl Mesh {
    /// The convex hull as posed, with at most `limit` points (4 to 4,096). Where the limit binds, it lies a little
    /// inside the true hull. A flat shard is thickened by a hundredth of its size.
    pub fn hull(&self, limit: usize) -> Result<Hull> {
        require((4..=4096).contains(&limit), "hull", "its limit is not from 4 to 4,096 points")?;
        let (thickness, mut builder) = (self.least_thickness(), Quickhull::default());
        if let Some(mut points) = outermost_points(self, limit, thickness) {
            builder.grow_thickened(&mut points, thickness, limit);
            // A true hull that is within the limit needs all its corners. Thinning may have swapped some for points
            // on their faces, so it is trusted only if the limit binds with room to spare and few points are on faces.
            if builder.unfinished_facets() > limit / 8 && builder.points_on_facets() < points.len() / 8 {
                return Ok(builder.to_hull(&points));
            }
        }
        let mut points = self.corner_points();
        builder.grow_thickened(&mut points, thickness, limit);
        Ok(builder.to_hull(&points))
    }

    /// What its hull is thickened by, if it is flat.
    pub(super) fn least_thickness(&self) -> f64 {
        (LEAST_THICKNESS * largest(self.bounds().size())).max(8.0 * self.tolerance()).max(1e-20)
    }

    /// Its vertices as posed, once for each cluster that uses them.
    pub(super) fn corner_points(&self) -> Vec<Vec3> {
        let mut points = Vec::with_capacity(self.triangle_count());
        for (id, live) in self.data.clusters.with_ids() {
            let (block, cluster) = self.data.stored(live);
            let (corners, mut seen) = (block.corners(cluster), [false; 192]);
            for lane in bits(live.lanes) {
                for (place, corner) in corners[lane].into_iter().zip(self.corners(id, lane)) {
                    if !std::mem::replace(&mut seen[place as usize], true) {
                        points.push(to_f64(corner));
                    }
                }
            }
        }
        points
    }
}

impl Quickhull {
    /// Grows the hull of points, which are first doubled along each direction in which they are flat.
    pub fn grow_thickened(&mut self, points: &mut Vec<Vec3>, thickness: f64, limit: usize) {
        loop {
            match simplex(points, thickness / 10.0) {
                Ok(simplex) => return self.grow(points, simplex, limit),
                Err(direction) => {
                    let shifted = |point: &Vec3| {
                        [-0.5, 0.5].map(|side| to_f64(to_f32(add(*point, scale(direction, side * thickness)))))
                    };
                    *points = points.iter().flat_map(shifted).collect();
                }
            }
        }
    }

    /// The hull that was last grown, from these points.
    pub fn to_hull(&self, points: &[Vec3]) -> Hull {
        let mut numbering = Numbering::default();
        numbering.reset(points.len() as u32);
        let triangles = self.triangles().map(|corners| corners.map(|corner| numbering.number(corner))).collect();
        Hull { points: numbering.keys().iter().map(|at| to_f32(points[*at as usize])).collect(), triangles }
    }
}
