//! obvhs, with each of its two trees. Triangles are stored in the tree's order, in its form for fast tests.

use std::time::Duration;

use meshblade_testkit::Soup;
use obvhs::BvhBuildParams;
use obvhs::bvh2::builder::build_bvh2_from_tris;
use obvhs::cwbvh::builder::build_cwbvh_from_tris;
use obvhs::ray::{Ray, RayHit};
use obvhs::rt_triangle::RtTriangle;
use obvhs::triangle::Triangle;

use super::{PlainHit, Tracer, one_ray_a_call};

/// The binary tree, and the compressed wide one.
pub fn tracers(soup: &Soup) -> [Tracer<'static>; 2] {
    let corners = soup.triangles.iter().map(|triangle| triangle.map(|vertex| soup.positions[vertex as usize].into()));
    let triangles: Vec<_> = corners.map(|[v0, v1, v2]| Triangle { v0, v1, v2 }).collect();
    let binary = build_bvh2_from_tris(&triangles, BvhBuildParams::medium_build(), &mut Duration::default());
    let wide = build_cwbvh_from_tris(&triangles, BvhBuildParams::medium_build(), &mut Duration::default());
    [
        tracer(&triangles, binary.primitive_indices.clone(), move |ray, hit, stored| {
            binary.ray_traverse(ray, hit, |ray, slot| stored[slot].intersect(ray))
        }),
        tracer(&triangles, wide.primitive_indices.clone(), move |ray, hit, stored| {
            wide.ray_traverse(ray, hit, |ray, slot| stored[slot].intersect(ray))
        }),
    ]
}

/// `order` has the triangle in each of the tree's slots.
fn tracer(
    triangles: &[Triangle],
    order: Vec<u32>,
    traverse: impl Fn(Ray, &mut RayHit, &[RtTriangle]) -> bool + 'static,
) -> Tracer<'static> {
    let in_order = order.iter().map(|&number| triangles[number as usize]);
    let stored: Vec<_> = in_order.map(|Triangle { v0, v1, v2 }| RtTriangle::new(v0, v1, v2)).collect();
    one_ray_a_call(move |ray| {
        let (ray, mut hit) = (Ray::new_inf(ray.origin.into(), ray.direction.into()), RayHit::none());
        if !traverse(ray, &mut hit, &stored) {
            return PlainHit::MISS;
        }
        let slot = hit.primitive_id as usize;
        PlainHit {
            t: hit.t,
            triangle: order[slot],
            barycentric: Some(stored[slot].compute_barycentric(&ray).to_array()),
            normal: stored[slot].compute_normal().to_array(),
        }
    })
}
