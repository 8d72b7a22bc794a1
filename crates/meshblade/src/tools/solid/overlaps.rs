//! Hides what smaller caps cover of a model's caps.
//!
//! In: the caps' triangles. Out: the same caps, of which just one is drawn at each point.
//!
//! Each facet that several bodies have a share of is a flat section, and is divided as a plane's is. Caps are ranked by
//! their whole area, so that all facets agree.

use super::bodies::{Bodies, BodyId};
use super::caps::FacetTriangle;
use super::fill::PolygonFiller;
use super::placed::PlacedTool;
use crate::collections::{Id, refill, sort_short};
use crate::edit::{Caps, NewVertices};
use crate::math::triangle::centroid;
use crate::math::vector::{area_vector, distance_squared, flatten, length, to_f64};
use crate::mesh::Mesh;
use crate::polygon::{FlatPoints, Loops};
use crate::tools::covered::CoveredCaps;
use crate::tools::filler::Filler;

#[derive(Default)]
pub(super) struct OverlapHider {
    /// Each body's area, and its squared distance from its cap.
    sizes: Vec<(f64, f64, BodyId)>,
    ranks: Vec<usize>,
    /// The triangles as they came, facet by facet, each with its place.
    by_facet: Vec<(FacetTriangle, u32)>,
    loops: Loops,
    /// Of each region.
    owners: Vec<BodyId>,
    flat: FlatPoints,
    covered: CoveredCaps,
    filler: Filler,
    divided: Caps,
}

impl OverlapHider {
    pub fn hide_overlaps(
        &mut self,
        mesh: &Mesh,
        (tool, bodies): (&PlacedTool<'_>, &Bodies),
        outliner: &mut PolygonFiller,
        vertices: &mut NewVertices,
        triangles: &mut Vec<FacetTriangle>,
    ) {
        if triangles.first().map(|triangle| triangle.body) == triangles.last().map(|triangle| triangle.body) {
            return;
        }
        self.rank_bodies(mesh, bodies, vertices, triangles);
        refill(&mut self.flat, vertices.points.len(), [0.0; 2]);
        let mut by_facet = std::mem::take(&mut self.by_facet);
        by_facet.clear();
        by_facet.extend(triangles.drain(..).zip(0..));
        sort_short(&mut by_facet, |a, b| (a.0.facet, a.1).cmp(&(b.0.facet, b.1)));
        for shares in by_facet.chunk_by(|a, b| a.0.facet == b.0.facet) {
            if shares[0].0.body == shares[shares.len() - 1].0.body {
                triangles.extend(shares.iter().map(|(triangle, _)| triangle));
            } else {
                self.outline_shares(mesh, tool, shares, outliner, vertices);
                self.divide_facet(mesh, shares[0].0, vertices, triangles);
            }
        }
        by_facet.clear();
        by_facet.extend(triangles.drain(..).zip(0..));
        sort_short(&mut by_facet, |a, b| (a.0.body, a.1).cmp(&(b.0.body, b.1)));
        triangles.extend(by_facet.iter().map(|(triangle, _)| triangle));
        self.by_facet = by_facet;
    }

    /// Of shells that all hold the whole tool, the innermost comes first.
    fn rank_bodies(&mut self, mesh: &Mesh, bodies: &Bodies, vertices: &NewVertices, triangles: &[FacetTriangle]) {
        self.sizes.clear();
        self.sizes.extend(triangles.chunk_by(|a, b| a.body == b.body).map(|cap| {
            let (body, area) =
                (cap[0].body, cap.iter().map(|triangle| length(area_vector(triangle.positions(vertices)))).sum());
            let (cluster, lane) = bodies.shells[body.index()].triangle;
            let surface = centroid(mesh.corners(cluster, lane.into()).map(to_f64));
            (area, distance_squared(surface, cap[0].positions(vertices)[0]), body)
        }));
        sort_short(&mut self.sizes, |a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        refill(&mut self.ranks, bodies.shells.len(), 0);
        self.sizes.iter().enumerate().for_each(|(rank, (.., body))| self.ranks[body.index()] = rank);
    }

    fn outline_shares(
        &mut self,
        mesh: &Mesh,
        tool: &PlacedTool<'_>,
        shares: &[(FacetTriangle, u32)],
        outliner: &mut PolygonFiller,
        vertices: &NewVertices,
    ) {
        let (normal, position) = (tool.normal_of(shares[0].0.facet), |point| vertices.points[point].position);
        self.loops.clear();
        self.owners.clear();
        for share in shares.chunk_by(|a, b| a.0.body == b.0.body) {
            for [a, b, c] in share.iter().map(|(triangle, _)| triangle.corners.map(Id::raw)) {
                [[a, b], [b, c], [c, a]].into_iter().for_each(|edge| outliner.add_edge(edge, 1));
            }
            outliner.outline(normal, |point| position(Id::from_raw(point)), mesh.noise(), &mut self.loops);
            self.owners.resize(self.loops.regions().count(), share[0].0.body);
        }
        self.loops.points.iter().for_each(|point| self.flat[*point] = flatten(normal, to_f64(position(*point))));
    }

    /// `like` is one of the facet's triangles.
    fn divide_facet(
        &mut self,
        mesh: &Mesh,
        like: FacetTriangle,
        vertices: &mut NewVertices,
        out: &mut Vec<FacetTriangle>,
    ) {
        let Self { loops, flat, owners, ranks, covered, filler, divided, .. } = self;
        covered.find_covers(mesh, loops, flat, vertices, |region, _| ranks[owners[region].index()] as f64);
        for (place, region) in loops.regions().enumerate() {
            divided.clear();
            if !covered.fill_if_covered(mesh, (place, loops.points_of(&region[0])), filler, vertices, divided) {
                divided.points.extend(loops.points_of_region(region));
                divided.triangles.extend(filler.fill(loops, region, flat, mesh.noise(), false));
            }
            out.extend(divided.triangles.iter().map(|triangle| FacetTriangle {
                body: owners[place],
                corners: triangle.corners.map(|corner| divided.points[corner.index()]),
                is_hidden: triangle.is_hidden,
                ..like
            }));
        }
    }
}
