//! The nearest point of a mesh's surface at rest.

use crate::bvh::{Child, WIDTH, for_each_item};
use crate::collections::{Id, bits};
use crate::ids::ClusterId;
use crate::math::triangle::nearest_point;
use crate::math::vector::{Vec3, dot, sub, to_f64};
use crate::math::{Aabb, Transform};
use crate::mesh::{ClusterMask, MeshData, Triangle};

/// A search that keeps the nearest point so far. Distances are measured after a transform, so that an uneven scale
/// counts.
pub(crate) struct NearestSearch<'a> {
    from: Vec3,
    metric: &'a Transform,
    least_stretch: f64,
    /// At first the limit of the search.
    pub distance: f64,
    /// The triangle, and the way to its nearest point after the transform.
    pub found: Option<(Triangle, Vec3)>,
}

impl<'a> NearestSearch<'a> {
    pub fn new(from: Vec3, metric: &'a Transform, limit: f64) -> Self {
        Self { from, metric, least_stretch: metric.least_stretch(), distance: limit, found: None }
    }

    fn least_distance(&self, bounds: &Aabb) -> f64 {
        bounds.distance_squared(self.from).sqrt() * self.least_stretch
    }

    /// Looks at every triangle that `accept` allows.
    pub fn search(&mut self, data: &MeshData, accept: impl Fn(&Triangle) -> bool) {
        let start = Self { found: None, ..*self };
        let guide = |bounds: &Aabb| Some((start.least_distance(bounds) as f32).next_down().max(0.0));
        for_each_item(&data.nodes, Child::last_of(&data.nodes), &guide, self.distance as f32, |item| {
            let cluster = ClusterId::new(item);
            self.search_cluster(data, ClusterMask { cluster, lanes: data.clusters[cluster].lanes }, &accept);
            self.distance as f32
        });
    }

    pub fn search_cluster(&mut self, data: &MeshData, mask: ClusterMask, accept: &impl Fn(&Triangle) -> bool) {
        let (block, cluster) = data.stored(&data.clusters[mask.cluster]);
        for (leaf, lanes) in mask.lanes.to_le_bytes().into_iter().enumerate() {
            if lanes == 0 || self.least_distance(&cluster.boxes.get(leaf)) >= self.distance {
                continue;
            }
            for lane in bits(lanes.into()) {
                let corners = block.leaves(cluster)[leaf].get(lane);
                if self.least_distance(&Aabb::of_triangle(corners)) < self.distance {
                    let triangle = block.triangle(cluster, leaf * WIDTH + lane);
                    if accept(&triangle) {
                        self.consider(triangle, corners);
                    }
                }
            }
        }
    }

    pub fn consider(&mut self, triangle: Triangle, corners: [[f32; 3]; 3]) {
        let way = nearest_point(&corners.map(|corner| self.metric.vector(sub(to_f64(corner), self.from))), [0.0; 3]);
        let distance = dot(way, way).sqrt();
        if distance < self.distance {
            (self.distance, self.found) = (distance, Some((triangle, way)));
        }
    }
}

#[cfg(test)]
mod tests {
    use meshblade_testkit::Random;
    use meshblade_testkit::shapes::torus_knot;

    use super::*;

    #[test]
    fn the_tree_finds_what_a_plain_loop_does_under_an_uneven_scale() {
        let (soup, mut random) = (torus_knot(2000), Random::new(5));
        let mesh = crate::testing::mesh_of(&soup);
        let metric = Transform::from_parts([9.0, 0.0, 0.0], [0.3, 0.1, 0.2, 1.0], [2.0, -1.0, 0.3]).unwrap();
        for _ in 0..100 {
            let from = random.point(4.0);
            let [mut fast, mut plain] = [(); 2].map(|()| NearestSearch::new(from, &metric, f64::INFINITY));
            fast.search(&mesh.data, |_| true);
            mesh.for_each_triangle(|corners| plain.consider(Triangle::default(), corners));
            assert!((fast.distance - plain.distance).abs() < 1e-12);
        }
    }
}
