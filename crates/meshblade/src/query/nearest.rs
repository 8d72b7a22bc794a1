//! The nearest point of a mesh's surface.
//!
//! In: a point in the mesh's space, and the transform that distances are measured after. Out: the nearest triangle.
//!
//! Boxes and then triangles get a lower bound on their distance, eight at a time in f32. Those that could be nearest
//! are measured in f64, which alone decides. So the answer does not depend on the tree, or on the order of the walk.

use fearless_simd::{dispatch, f32x8, mask32x8, prelude::*};

use super::kernel::{Place, tie_order};
use super::vantage::{Vantage, Vectors, crosses, dots, squared_gaps, subs};
use crate::bvh::{Boxes, Child, Guide, Leaf, WIDTH, for_each_item};
use crate::collections::Id;
use crate::ids::ClusterId;
use crate::math::Transform;
use crate::math::triangle::{nearest_point, relative_to};
use crate::math::vector::{Vec3, length};
use crate::mesh::{Mesh, MeshView};
use crate::simd;

/// Farther than anything that a vantage sees.
const BEYOND_ALL: f32 = 1e30;

#[derive(Clone, Copy)]
pub(crate) struct NearestPoint {
    pub place: Place,
    pub distance: f64,
    /// From the given point to this one, after the transform.
    pub way: Vec3,
}

#[derive(Clone, Copy)]
pub(crate) struct NearestSearch<'a> {
    pub mesh: MeshView<'a>,
    pub from: Vec3,
    pub metric: Option<&'a Transform>,
}

/// Its distances are squared.
struct Towards<'a, S: Simd>(S, &'a Vantage);

impl<S: Simd> Guide for Towards<'_, S> {
    #[inline(always)]
    fn choose(&self, _: usize, boxes: &Boxes, far: f32) -> (u32, [f32; WIDTH]) {
        self.boxes(boxes, far)
    }
}

impl<S: Simd> Towards<'_, S> {
    #[inline(always)]
    fn boxes(&self, boxes: &Boxes, far: f32) -> (u32, [f32; WIDTH]) {
        let (used, offsets) = self.1.boxes(self.0, boxes);
        let gaps = squared_gaps(offsets);
        (used & gaps.simd_le(far).to_bitmask() as u32, gaps.to_array())
    }
}

/// The squared distance from the origin to each of eight edges.
#[inline(always)]
fn squared_gaps_to_edges<S: Simd>(start: Vectors<S>, edge: Vectors<S>) -> f32x8<S> {
    let along = (-dots(start, edge) / dots(edge, edge).max(f32::MIN_POSITIVE)).max(0.0).min(1.0);
    let way = [edge[0].mul_add(along, start[0]), edge[1].mul_add(along, start[1]), edge[2].mul_add(along, start[2])];
    dots(way, way)
}

/// The same for triangles, or less. A sliver's normal may point anywhere, but along any line the nearest corner is no
/// farther than the triangle is.
#[inline(always)]
fn squared_gaps_to_triangles<S: Simd>(simd: S, vantage: &Vantage, leaf: &Leaf) -> f32x8<S> {
    let (a, b, c) =
        (vantage.offsets(simd, &leaf.0[0]), vantage.offsets(simd, &leaf.0[1]), vantage.offsets(simd, &leaf.0[2]));
    let (ab, bc, ca) = (subs(b, a), subs(c, b), subs(a, c));
    let normal = crosses(ab, bc);
    let least_turn = dots(crosses(a, ab), normal).min(dots(crosses(b, bc), normal)).min(dots(crosses(c, ca), normal));
    let (x, y, z) = (dots(a, normal), dots(b, normal), dots(c, normal));
    let height = x.min(y).min(z).max(-x.max(y).max(z)).max(0.0);
    let over_face = height * height / dots(normal, normal).max(1e-30);
    let beside = squared_gaps_to_edges(a, ab).min(squared_gaps_to_edges(b, bc)).min(squared_gaps_to_edges(c, ca));
    least_turn.simd_ge(0.0).select(over_face, beside)
}

/// Takes out the one of some lanes that has the least value, unless that is over `far`.
#[inline(always)]
fn take_least<S: Simd>(lanes: &mut u32, values: f32x8<S>, far: f32) -> Option<usize> {
    *lanes &= values.simd_le(far).to_bitmask() as u32;
    if *lanes == 0 {
        return None;
    }
    let values = mask32x8::from_bitmask(values.simd, (*lanes).into()).select(values, f32x8::splat(values.simd, far));
    let lane = (*lanes & values.simd_eq(values.reduce_min()).to_bitmask() as u32).trailing_zeros() as usize % WIDTH;
    *lanes &= !(1 << lane);
    Some(lane)
}

impl<'a> NearestSearch<'a> {
    /// As posed, and in the mesh's own space.
    pub fn on(mesh: &'a Mesh, from: Vec3) -> Self {
        Self { mesh: mesh.into(), from, metric: None }
    }

    /// Among the triangles that `accept` allows, hidden ones too, and no farther than `limit`.
    pub fn find(&self, limit: f64, accept: &dyn Fn(Place) -> bool) -> Option<NearestPoint> {
        dispatch!(simd::level(), simd => self.find_with(simd, limit, accept))
    }

    #[inline(always)]
    fn find_with<S: Simd>(&self, simd: S, limit: f64, accept: &dyn Fn(Place) -> bool) -> Option<NearestPoint> {
        let (vantage, nodes) = (Vantage::new(self.from, self.mesh.bounds(), self.metric), self.mesh.nodes());
        let squared_bound = |distance: f64| {
            let bound = (distance / vantage.unit) as f32 + vantage.error;
            (bound * bound).min(BEYOND_ALL)
        };
        let (guide, mut far, mut best) = (Towards(simd, &vantage), squared_bound(limit), None);
        for_each_item(
            nodes,
            Child::last_of(nodes),
            &guide,
            far,
            #[inline(always)]
            |item| {
                let cluster = ClusterId::new(item);
                let ((boxes, leaves), live) = (self.mesh.geometry(cluster), self.mesh.data.clusters[cluster].lanes);
                let (mut near_leaves, leaf_gaps) = guide.boxes(boxes, far);
                while let Some(leaf) = take_least(&mut near_leaves, f32x8::simd_from(simd, leaf_gaps), far) {
                    let gaps = squared_gaps_to_triangles(simd, &vantage, &leaves[leaf]);
                    let mut lanes = u32::from((live >> (leaf * WIDTH)) as u8);
                    while let Some(lane) = take_least(&mut lanes, gaps, far) {
                        let place = (cluster, (leaf * WIDTH + lane) as u32);
                        if accept(place) {
                            far = squared_bound(self.consider(place, &leaves[leaf], limit, &mut best));
                        }
                    }
                }
                far
            },
        );
        best
    }

    /// Returns the least distance so far.
    #[inline(never)]
    fn consider(&self, place: Place, leaf: &Leaf, limit: f64, best: &mut Option<NearestPoint>) -> f64 {
        let way = nearest_point(&self.offsets(leaf.get(place.1 as usize % WIDTH)), [0.0; 3]);
        let (distance, least) = (length(way), best.map_or(limit, |best| best.distance));
        let wins_tie = |best: NearestPoint| tie_order(self.mesh.data, place) < tie_order(self.mesh.data, best.place);
        if distance < least || (distance == least && best.is_none_or(wins_tie)) {
            *best = Some(NearestPoint { place, distance, way });
        }
        distance.min(least)
    }

    /// From the given point to a triangle's corners, after the transform.
    #[inline(always)]
    pub fn offsets(&self, corners: [[f32; 3]; 3]) -> [Vec3; 3] {
        let [a, b, c] = relative_to(corners, self.from);
        self.metric.map_or([a, b, c], |metric| [metric.vector(a), metric.vector(b), metric.vector(c)])
    }
}
