//! Hands the caps over to the edit.
//!
//! In: the caps' triangles. Out: a patch for each body and chart, with the tool's normal at each of its points.

use super::bodies::Bodies;
use super::caps::FacetTriangle;
use super::placed::PlacedTool;
use super::rims::Rims;
use super::tool::FacetId;
use crate::collections::{Id, Numbering};
use crate::edit::{CapPatch, CapTriangle, Caps, Curvature, Edit, NewVertices, ToolFace};
use crate::ids::CutPointId;
use crate::math::triangle::barycentric;
use crate::math::vector::{Vec3, area_vector, basis, cross, dot, mix, to_f32, to_f64, unit};
use crate::math::{Aabb, BySide};

#[derive(Default)]
pub(super) struct PatchWriter {
    places: Numbering<CutPointId>,
}

/// What the patches of one cut have in common.
#[derive(Clone, Copy)]
pub(super) struct PatchOptions {
    pub sides: BySide<bool>,
    /// Each facet is a patch by itself.
    pub are_flat: bool,
    /// Points may have moved off their facets.
    pub is_welded: bool,
}

fn shading_normal(tool: &PlacedTool<'_>, facet: FacetId, position: [f32; 3]) -> Vec3 {
    let (polyhedron, first) = (tool.polyhedron, tool.polyhedron.facets.triangles_of(facet)[0]);
    let (corners, normals) =
        (polyhedron.triangles[first].corners.map(|at| tool.vertices[at]), polyhedron.normals[first]);
    let is_flat = normals[0] == normals[1] && normals[0] == normals[2];
    let corner = corners.iter().position(|corner| is_flat || to_f32(*corner) == position);
    let normal = corner.map_or_else(|| mix(normals, barycentric(&corners, to_f64(position))), |at| normals[at]);
    unit(tool.to_mesh.covector(normal)).unwrap_or_else(|| tool.normal_of(facet))
}

/// Its axes turn with the tool, so that a texture does too.
fn face_of(tool: &PlacedTool<'_>, facet: FacetId, is_flat: bool) -> ToolFace {
    let facing = tool.polyhedron.facets.list[facet].facing;
    let normal = unit(tool.normal_of(facet)).filter(|_| is_flat).unwrap_or_else(|| tool.to_mesh.normal(facing));
    let v = unit(cross(normal, tool.to_mesh.vector(basis(facing)[0])));
    ToolFace { normal, axes: v.map_or_else(|| basis(normal), |v| [cross(v, normal), v]) }
}

impl PatchWriter {
    pub fn write_patches(
        &mut self,
        triangles: &[FacetTriangle],
        (bodies, rims): (&Bodies, &Rims),
        tool: &PlacedTool<'_>,
        options: PatchOptions,
        Edit { caps, vertices, .. }: &mut Edit,
    ) {
        let chart = |triangle: &FacetTriangle| tool.polyhedron.facets.list[triangle.facet].chart;
        for of_body in triangles.chunk_by(|a, b| a.body == b.body) {
            let start = caps.points.len();
            caps.points.extend(bodies.edges_of(of_body[0].body, rims).map(|edge| rims.points[edge.ends[0]].point));
            caps.points.extend((caps.points.len() == start).then_some(of_body[0].corners[0]));
            let (outline, mut extent, mut facing_out) = (start..caps.points.len(), Aabb::EMPTY, 0.0);
            for triangle in of_body {
                let corners = triangle.corners.map(|point| vertices.points[point].position);
                extent = extent.union(Aabb::of_triangle(corners));
                facing_out += dot(area_vector(corners.map(to_f64)), tool.normal_of(triangle.facet));
            }
            for patch in of_body.chunk_by(|a, b| a.facet == b.facet || (!options.are_flat && chart(a) == chart(b))) {
                let (first_point, first_triangle, first_normal) =
                    (caps.points.len(), caps.triangles.len(), caps.normals.len());
                let is_bent = options.is_welded || patch[0].facet != patch[patch.len() - 1].facet;
                self.add_triangles(patch, is_bent, tool, vertices, caps);
                caps.list.push(CapPatch {
                    sides: options.sides,
                    outline: outline.clone(),
                    points: first_point..caps.points.len(),
                    triangles: first_triangle..caps.triangles.len(),
                    face: face_of(tool, patch[0].facet, options.are_flat),
                    is_inside_out: facing_out < 0.0,
                    curvature: Some(Curvature { normals: first_normal..caps.normals.len(), extent }),
                });
            }
        }
    }

    fn add_triangles(
        &mut self,
        patch: &[FacetTriangle],
        is_bent: bool,
        tool: &PlacedTool<'_>,
        vertices: &NewVertices,
        caps: &mut Caps,
    ) {
        let first_point = caps.points.len();
        self.places.reset(vertices.points.next_id());
        for &FacetTriangle { facet, corners, is_hidden, .. } in patch {
            let corners = corners.map(|point| {
                let place = self.places.number(point);
                if first_point + place.index() == caps.points.len() {
                    caps.points.push(point);
                    caps.normals.push(shading_normal(tool, facet, vertices.points[point].position));
                }
                place.raw()
            });
            caps.triangles.push(CapTriangle { corners, is_hidden, is_bent });
        }
    }
}
