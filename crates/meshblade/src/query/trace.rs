//! The nearest hit, any hit and all hits of a query, with its filters.

use fearless_simd::{Simd, dispatch};

use super::kernel::{Nearest, Next, Place, walk};
use super::{Hit, Query};
use crate::bvh::{SimdRay, TargetBox};
use crate::collections::sort_short;
use crate::ids::{ClusterId, PointId};
use crate::math::vector::{area_vector, dot};
use crate::math::{Ray, Transform};
use crate::mesh::{Faces, Mesh, MeshView};
use crate::simd;

pub type Filter<'f, 'a> = Option<&'f mut dyn FnMut(&Hit<'a>) -> bool>;

/// A mesh where it stands.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub mesh: &'a Mesh,
    pub to_world: Option<&'a Transform>,
}

impl<'a> Target<'a> {
    #[inline(always)]
    pub fn alone(mesh: &'a Mesh) -> Self {
        Self { mesh, to_world: None }
    }

    #[inline(always)]
    fn local_ray(&self, query: &Query) -> Ray {
        self.to_world.map_or(query.ray, |to_world| query.ray.pulled_back(to_world))
    }

    #[inline(always)]
    pub fn hit(&self, (cluster, lane): Place, weights: [f32; 3], t: f64) -> Hit<'a> {
        Hit { mesh: self.mesh, to_world: self.to_world, t, weights, cluster, lane }
    }

    #[inline(always)]
    pub fn nearest(&self, query: &Query, filter: Filter<'_, 'a>) -> Option<Hit<'a>> {
        if filter.is_some() || !self.is_plain(query) {
            return self.nearest_of_any(query, filter);
        }
        let (moved, mut nearest) = (self.to_world.map(|to_world| query.ray.pulled_back(to_world)), Nearest::NONE);
        nearest.find(&self.mesh.data, moved.as_ref().unwrap_or(&query.ray));
        let (t, weights, place) = nearest.found()?;
        Some(self.hit(place, weights, t))
    }

    #[inline(never)]
    fn nearest_of_any(&self, query: &Query, mut filter: Filter<'_, 'a>) -> Option<Hit<'a>> {
        let mut best: Option<Hit<'a>> = None;
        self.search(query, &mut |hit| {
            if filter.as_mut().is_some_and(|accept| !accept(&hit)) {
                return Next::Ignore;
            } else if best.is_none_or(|best| hit.t < best.t || (hit.t == best.t && hit.tie_order() < best.tie_order()))
            {
                best = Some(hit);
            }
            Next::Narrow
        });
        best
    }

    pub fn any(&self, query: &Query, mut filter: Filter<'_, 'a>) -> Option<Hit<'a>> {
        let mut found = None;
        self.search(query, &mut |hit| {
            found = Some(hit).filter(|hit| filter.as_mut().is_none_or(|accept| accept(hit)));
            if found.is_some() { Next::Stop } else { Next::Ignore }
        });
        found
    }

    pub fn all(&self, query: &Query, visit: &mut dyn FnMut(Hit<'a>)) {
        self.search(query, &mut |hit| {
            visit(hit);
            Next::Ignore
        });
    }

    #[inline(always)]
    fn is_plain(&self, query: &Query) -> bool {
        let both = query.faces.map_or(self.mesh.data.layout.faces.is_empty(), |faces| faces == Faces::Both);
        both && query.thickness.is_none() && self.mesh.posed.is_none()
    }

    /// Whether a hit is on a face that the query may hit.
    #[inline]
    pub(super) fn shows_face(&self, query: &Query, hit: &Hit<'a>) -> bool {
        let faces = query.faces.or_else(|| self.mesh.data.layout.faces.get(hit.submesh()).copied()).unwrap_or_default();
        let is_front = || dot(area_vector(hit.local_corners()), self.local_ray(query).direction) < 0.0;
        faces == Faces::Both || is_front() == (faces == Faces::Front)
    }

    /// Any query, at the cost of a call for each hit.
    fn search(&self, query: &Query, visit: &mut dyn FnMut(Hit<'a>) -> Next) {
        let mut culled = |hit: Hit<'a>| if self.shows_face(query, &hit) { visit(hit) } else { Next::Ignore };
        match query.thickness {
            Some(thickness) => self.trace_thick(&query.ray, thickness, &mut culled),
            None => dispatch!(simd::level(), simd => self.walk(simd, &self.local_ray(query), &mut culled)),
        }
    }

    #[inline(always)]
    fn walk<S: Simd>(&self, simd: S, ray: &Ray, visit: &mut impl FnMut(Hit<'a>) -> Next) {
        let mesh = self.mesh;
        let Some(simd_ray) = SimdRay::new(simd, ray, &TargetBox::at(&mesh.bounds())) else { return };
        let geometry = |id: ClusterId| MeshView::from(mesh).drawn_geometry(id);
        walk((&simd_ray, ray), mesh.nodes(), geometry, |t_scale, hit, place| {
            visit(self.hit(place, hit.weights(), t_scale.ray_t(hit.depth)))
        });
    }
}

/// The points of the vertex, edge or face that a hit lies in, in order.
fn feature(hit: &Hit<'_>) -> [Option<PointId>; 3] {
    let (vertices, mut points) = (hit.vertices(), [None; 3]);
    (0..3).filter(|&k| hit.weights[k] != 0.0).for_each(|k| points[k] = Some(hit.mesh.data.topology(vertices[k]).point));
    sort_short(&mut points, Ord::cmp);
    points
}

/// Sorts hits, each with its object's number, nearest first, and keeps one for each shared edge or vertex.
pub fn sort_and_merge<'a, T>(hits: &mut Vec<T>, view: impl for<'h> Fn(&'h T) -> (u32, &'h Hit<'a>)) {
    let shared = |entry: &T| {
        let (object, hit) = view(entry);
        hit.weights.contains(&0.0).then(|| (object, feature(hit)))
    };
    let tie = |entry: &T| (view(entry).0, view(entry).1.tie_order());
    let by_distance = |a: &T, b: &T| view(a).1.t.total_cmp(&view(b).1.t).then_with(|| tie(a).cmp(&tie(b)));
    sort_short(hits, |a, b| shared(a).cmp(&shared(b)).then_with(|| by_distance(a, b)));
    hits.dedup_by(|a, b| shared(a).is_some() && shared(a) == shared(b));
    sort_short(hits, by_distance);
}
