//! Fills the parts of the tool's surface that are inside the mesh.
//!
//! In: the bodies and their rims. Out: triangles on cut points, body by body and facet by facet.
//!
//! A facet's share of a body is bounded by the rims that run across it, and the stretches of its own edges that are
//! inside. On open art a rim may bound nothing solid, as where a sheet is pierced. So there a cap stays only if the mesh's
//! winding number on it is over a half.

use super::bodies::BodyId;
use super::fill::PolygonFiller;
use super::near::Near;
use super::probe::{Prober, Rays, ShellWinding};
use super::stretches::{Body, Stretches};
use super::tool::FacetId;
use crate::collections::Id;
use crate::edit::NewVertices;
use crate::ids::CutPointId;
use crate::math::triangle::centroid;
use crate::math::vector::{Vec3, area_vector, length, to_f64};

/// Points of a cap at which an open mesh's winding number is measured.
const SAMPLES: usize = 3;

/// It runs as in the back piece.
#[derive(Clone, Copy)]
pub(super) struct FacetTriangle {
    pub body: BodyId,
    pub facet: FacetId,
    pub corners: [CutPointId; 3],
    /// Another body's cap is drawn there.
    pub is_hidden: bool,
}

impl FacetTriangle {
    pub fn positions(&self, vertices: &NewVertices) -> [Vec3; 3] {
        self.corners.map(|point| to_f64(vertices.points[point].position))
    }
}

#[derive(Default)]
pub(super) struct Capper {
    /// By body, and then by facet.
    pub triangles: Vec<FacetTriangle>,
    stretches: Stretches,
    rim_edges: Vec<(FacetId, u32, u32)>,
}

impl Capper {
    pub fn begin_cut(&mut self) {
        self.triangles.clear();
        self.stretches.begin_cut();
    }

    /// Adds a body's cap. `spacing` is the longest that an edge between two facets may be.
    pub fn add_cap(
        &mut self,
        body: Body<'_>,
        spacing: Option<f64>,
        filler: &mut PolygonFiller,
        vertices: &mut NewVertices,
    ) {
        if !self.stretches.find(body, spacing, vertices) {
            return;
        }
        let (Body { id, bodies, rims, mesh, tool }, facets) = (body, &body.tool.polyhedron.facets);
        self.rim_edges.clear();
        self.rim_edges.extend(bodies.edges_of(id, rims).map(|edge| {
            let [from, to] = edge.ends.map(|end| rims.points[end].point.raw());
            (facets.of_triangle[edge.tool_triangle], from, to)
        }));
        self.rim_edges.sort_unstable();
        let mut rim_edges = self.rim_edges.iter().peekable();
        for facet in facets.list.ids() {
            while let Some(&(_, from, to)) = rim_edges.next_if(|edge| edge.0 == facet) {
                filler.add_edge([from, to], 1);
            }
            self.add_border(body, facet, filler);
            let position = |point: u32| vertices.points[CutPointId(point)].position;
            filler.fill(tool.normal_of(facet), position, mesh.noise(), |corners| {
                self.triangles.push(FacetTriangle {
                    body: id,
                    facet,
                    corners: corners.map(CutPointId),
                    is_hidden: false,
                });
            });
        }
    }

    #[inline]
    fn add_border(&self, Body { tool, .. }: Body<'_>, facet: FacetId, filler: &mut PolygonFiller) {
        let facets = &tool.polyhedron.facets;
        for triangle in facets.triangles_of(facet).iter().map(|id| tool.triangle(*id)) {
            for k in 0..3 {
                let stretches = self.stretches.on(triangle.edges[k]);
                if !stretches.is_empty() && facets.of_triangle[triangle.neighbours[k]] != facet {
                    let direction = if triangle.corners[k] < triangle.corners[(k + 1) % 3] { 1 } else { -1 };
                    stretches
                        .iter()
                        .for_each(|stretch| filler.add_edge(stretch.ends.map(Id::raw), direction * stretch.winding));
                }
            }
        }
    }

    /// Takes the cap that was added last away again, unless the body and the open shells round it enclose it.
    pub fn drop_unless_solid(&mut self, body: Body<'_>, near: &Near, vertices: &NewVertices, prober: &mut Prober) {
        let first = self.triangles.partition_point(|triangle| triangle.body < body.id);
        let area = |triangle: &FacetTriangle| length(area_vector(triangle.positions(vertices)));
        let step = self.triangles[first..].iter().map(area).sum::<f64>() / SAMPLES as f64;
        let (mut winding, mut until_sample) = (0.0, step / 2.0);
        for triangle in self.triangles[first..].iter().filter(|_| step > 0.0) {
            until_sample -= area(triangle);
            let samples = (-until_sample / step).ceil();
            if samples > 0.0 {
                until_sample += samples * step;
                let found = prober.probe(body.mesh, near, centroid(triangle.positions(vertices)), Rays::All, None);
                let encloses = |shell: &ShellWinding| match body.bodies.body_of(shell.shell) == Some(body.id) {
                    true => shell.winding.max(shell.odd_share),
                    false if shell.is_certain => 0.0,
                    false => shell.winding,
                };
                winding += samples * found.iter().map(encloses).sum::<f64>() / SAMPLES as f64;
            }
        }
        if winding <= 0.5 + 1e-9 && !body.mesh.is_closed() {
            self.triangles.truncate(first);
        }
    }
}
