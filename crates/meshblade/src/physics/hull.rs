//! Quickhull (Barber, Dobkin and Huhdanpaa, 1996) that adds the most volume first and stops at a vertex limit.
//! Visibility is exact, so the horizon is always one loop.

use crate::collections::{Numbering, bits, sort_short};
use crate::error::{Result, require};
use crate::math::vector::{Vec3, add, area_vector, basis, dot, largest, length, scale, sub, to_f32, to_f64, unit};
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

struct Facet {
    corners: [u32; 3],
    /// Twice its area, outward.
    normal: Vec3,
    outside: Vec<u32>,
    /// The farthest point outside, and six times the volume of its tetrahedron.
    best: (f64, u32),
}

impl Mesh {
    /// The convex hull as posed, with at most `limit` points (4 to 4,096). Where the limit binds, it lies a little
    /// inside the true hull. A flat shard is thickened by a hundredth of its size.
    pub fn hull(&self, limit: usize) -> Result<Hull> {
        require((4..=4096).contains(&limit), "hull", "its limit is not from 4 to 4,096 points")?;
        let mut points = Vec::with_capacity(self.triangle_count());
        for (id, live) in self.data.clusters.with_ids() {
            let (block, cluster) = self.data.stored(live);
            let (corners, mut seen) = (block.corners(cluster), [false; 192]);
            for (lane, k) in bits(live.lanes).flat_map(|lane| [(lane, 0), (lane, 1), (lane, 2)]) {
                if !std::mem::replace(&mut seen[corners[lane][k] as usize], true) {
                    points.push(to_f64(self.corners(id, lane)[k]));
                }
            }
        }
        let thickness = (LEAST_THICKNESS * largest(self.bounds().size())).max(8.0 * self.tolerance()).max(1e-20);
        let simplex = loop {
            match simplex(&points, thickness / 10.0) {
                Ok(simplex) => break simplex,
                Err(direction) => {
                    let shifted = |point: &Vec3| {
                        [-0.5, 0.5].map(|side| to_f64(to_f32(add(*point, scale(direction, side * thickness)))))
                    };
                    points = points.iter().flat_map(shifted).collect();
                }
            }
        };
        let mut numbering = Numbering::default();
        numbering.reset(points.len() as u32);
        let facets = grow(&points, simplex, limit);
        let triangles = facets.iter().map(|facet| facet.corners.map(|corner| numbering.number(corner))).collect();
        Ok(Hull { points: numbering.keys().iter().map(|at| to_f32(points[*at as usize])).collect(), triangles })
    }
}

/// Four points that span a volume, or a direction in which the points are thinner than `least`.
fn simplex(points: &[Vec3], least: f64) -> std::result::Result<[u32; 4], Vec3> {
    let farthest = |measure: &dyn Fn(Vec3) -> f64| {
        (0..points.len()).map(|at| (measure(points[at]), at)).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    };
    let (_, a) = farthest(&|point| length(sub(point, points[0])));
    let (span, b) = farthest(&|point| length(sub(point, points[a])));
    let along = unit(sub(points[b], points[a])).filter(|_| span >= least).ok_or([1.0, 0.0, 0.0])?;
    let (area, c) = farthest(&|point| length(area_vector([points[a], points[b], point])));
    let normal =
        unit(area_vector([points[a], points[b], points[c]])).filter(|_| area >= least * span).ok_or(basis(along)[0])?;
    let (height, d) = farthest(&|point| dot(normal, sub(point, points[a])).abs());
    let ordered = if dot(normal, sub(points[d], points[a])) < 0.0 { [a, b, c, d] } else { [b, a, c, d] };
    if height >= least { Ok(ordered.map(|at| at as u32)) } else { Err(normal) }
}

fn grow(points: &[Vec3], [a, b, c, d]: [u32; 4], limit: usize) -> Vec<Facet> {
    let point = |at: u32| points[at as usize];
    let facet = |corners: [u32; 3]| Facet {
        corners,
        normal: area_vector(corners.map(point)),
        outside: Vec::new(),
        best: (0.0, 0),
    };
    let mut facets: Vec<_> = [[a, b, c], [b, a, d], [c, b, d], [a, c, d]].map(facet).into();
    // Points that add less than this lie on a face, but for rounding.
    let negligible = 1e-7 * dot(facets[0].normal, sub(point(a), point(d)));
    // A facet that a point adds next to nothing to must not claim it, since it may be far outside another.
    let share_out = |facets: &mut [Facet], at: u32| {
        let lift = |facet: &Facet| dot(facet.normal, sub(point(at), point(facet.corners[0])));
        if let Some((lift, facet)) =
            facets.iter_mut().map(|facet| (lift(facet), facet)).find(|(lift, _)| *lift > negligible)
        {
            facet.outside.push(at);
            facet.best = if lift > facet.best.0 { (lift, at) } else { facet.best };
        }
    };
    (0..points.len() as u32).for_each(|at| share_out(&mut facets, at));
    while facets.len() / 2 + 2 < limit {
        let Some(from) =
            facets.iter_mut().filter(|facet| facet.best.0 > negligible).max_by(|a, b| a.best.0.total_cmp(&b.best.0))
        else {
            break;
        };
        let apex = std::mem::take(&mut from.best).1;
        let sees = |facet: &mut Facet| {
            let [a, b, c, d] = [facet.corners[0], facet.corners[1], facet.corners[2], apex]
                .map(point)
                .map(|[x, y, z]| robust::Coord3D { x, y, z });
            robust::orient3d(a, b, c, d) < 0.0
        };
        let seen: Vec<_> = facets.extract_if(.., sees).collect();
        let mut edges: Vec<_> =
            seen.iter().flat_map(|facet| [0, 1, 2].map(|k| [facet.corners[k], facet.corners[(k + 1) % 3]])).collect();
        sort_short(&mut edges, Ord::cmp);
        let first_new = facets.len();
        facets.extend(
            edges.iter().filter(|[a, b]| edges.binary_search(&[*b, *a]).is_err()).map(|&[a, b]| facet([a, b, apex])),
        );
        let orphans = seen.iter().flat_map(|facet| &facet.outside).filter(|at| **at != apex);
        orphans.for_each(|at| share_out(&mut facets[first_new..], *at));
    }
    facets
}
