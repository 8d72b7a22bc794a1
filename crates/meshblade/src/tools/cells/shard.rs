//! Writes one cell's portion as an edit.
//!
//! In: the portion. Out: an edit that has it as its back, with no caps yet.
//!
//! Points get their attributes only here, from the triangle that they are on. One that is inside the solid takes the
//! skin of the nearest surface, which the neighbouring cells find too.

use super::portion::{Fragment, FragmentCorner, Portion};
use super::surface::{ClipPointId, Kind, Origin, Surface, TriangleId};
use crate::collections::{Id, IdVec, Numbering, OptionalId, refill};
use crate::edit::{Blend, CutPoint, CutPoints, Edit, NewTriangle, NewVertices, Role};
use crate::ids::{CutPointId, VertexId};
use crate::math::triangle::barycentric;
use crate::math::vector::{Vec3, add, distance_squared, nearest_along, to_f32, to_f64};
use crate::math::{BySide, Side};
use crate::mesh::Mesh;
use crate::query::{NearestPoint, NearestSearch, Place};

/// A triangle's vertices, in the order of its points in the surface.
#[inline(always)]
fn vertices_of(mesh: &Mesh, surface: &Surface, triangle: TriangleId) -> [VertexId; 3] {
    let source = surface.sources[triangle];
    let [a, b, c] = mesh.data.triangle(source.cluster, source.lane.into()).vertices;
    if source.is_flipped { [a, c, b] } else { [a, b, c] }
}

fn blend_in_triangle(vertices: [VertexId; 3], corners: &[Vec3; 3], position: Vec3) -> Blend {
    let [_, u, v] = barycentric(corners, position).map(|share| share.clamp(0.0, 1.0));
    Blend::in_triangle(vertices, u, v.min(1.0 - u)).moved()
}

/// How a position on one of the mesh's triangles is blended. Both triangles at an edge get the same.
#[inline(always)]
fn blend_at(vertices: [VertexId; 3], corners: &[Vec3; 3], support: u8, position: Vec3) -> Blend {
    let (first, last) = (support.trailing_zeros() as usize, support.ilog2() as usize);
    match support.count_ones() {
        1 => Blend::at_vertex(vertices[first]),
        2 => {
            let [from, to] = if vertices[first] < vertices[last] { [first, last] } else { [last, first] };
            Blend::on_edge([vertices[from], vertices[to]], nearest_along(corners[from], corners[to], position)).moved()
        }
        _ => blend_in_triangle(vertices, corners, position),
    }
}

/// Gives the points of a portion their ids in its edit.
#[derive(Default)]
pub(super) struct ShardPoints(Numbering<ClipPointId>);

impl ShardPoints {
    #[inline(always)]
    pub fn id_of(
        &mut self,
        mesh: &Mesh,
        surface: &Surface,
        point: ClipPointId,
        vertices: &mut NewVertices,
    ) -> CutPointId {
        // Dividing a covered cap adds points that are not numbered here, so that must come after all calls.
        let id = CutPointId(self.0.number(point).raw());
        if id == vertices.points.next_id() {
            vertices.add_point(cut_point(mesh, surface, point));
        }
        id
    }

    /// In the order of their ids.
    pub fn list(&self) -> &[ClipPointId] {
        self.0.keys()
    }
}

fn cut_point(mesh: &Mesh, surface: &Surface, point: ClipPointId) -> CutPoint {
    let (position, Origin { triangle, support }) = (surface.positions[point], surface.origins[point]);
    let (source, vertices, layout) =
        (surface.sources[triangle], vertices_of(mesh, surface, triangle), &mesh.data.layout);
    let mut point = CutPoint {
        position: to_f32(position),
        blend: Blend::at_vertex(vertices[0]).moved(),
        shell: mesh.data.topology(vertices[0]).shell,
        triangle: (source.cluster, source.lane),
        heir: Side::Front,
    };
    if support != 0 && source.kind != Kind::Lid {
        point.blend = blend_at(vertices, &surface.positions_of(triangle), support, position);
    } else if layout.point_width > 3 || layout.model.is_some() || layout.inside_count > 0 {
        let vertices_at = |(cluster, lane): Place| mesh.data.triangle(cluster, lane as usize).vertices;
        let is_of_shell = |place| mesh.data.topology(vertices_at(place)[0]).shell == point.shell;
        let nearest = NearestSearch::on(mesh, position).find(f64::INFINITY, &is_of_shell);
        if let Some(NearestPoint { place: place @ (cluster, lane), way, .. }) = nearest {
            let corners = mesh.corners(cluster, lane as usize).map(to_f64);
            point.blend = blend_in_triangle(vertices_at(place), &corners, add(position, way));
            point.triangle = (cluster, lane as u8);
        }
    }
    point
}

#[derive(Default)]
pub(super) struct ShardWriter {
    pub points: ShardPoints,
    /// The last vertex that was made at each point, and the vertices that it is blended from.
    made: IdVec<CutPointId, ([VertexId; 3], OptionalId<VertexId>)>,
    polygon: Vec<VertexId>,
    no_points: CutPoints,
}

impl ShardWriter {
    pub fn write_surface(&mut self, mesh: &Mesh, surface: &Surface, portion: &Portion, edit: &mut Edit) {
        (edit.parts_sides, edit.leaves_a_gap, edit.push) = (true, false, Some([0.0; 3]));
        refill(&mut edit.kept, mesh.data.clusters.len(), BySide::default());
        for source in portion.whole.iter().flat_map(|mask| mask.triangles()).map(|triangle| surface.sources[triangle]) {
            edit.kept[source.cluster][Side::Back] |= u64::from(source.kind != Kind::Lid) << source.lane;
        }
        self.no_points.clear();
        edit.vertices.reset(mesh, &mut self.no_points, false);
        self.points.0.reset(surface.positions.next_id());
        refill(&mut self.made, portion.corners.len(), Default::default());
        Side::BOTH.into_iter().for_each(|side| edit.triangles[side].clear());
        for fragment in portion.fragments.iter().filter(|fragment| surface.sources[fragment.triangle].kind != Kind::Lid)
        {
            self.write_fragment(mesh, surface, fragment, portion.corners_of(fragment), edit);
        }
    }

    #[inline(always)]
    fn write_fragment(
        &mut self,
        mesh: &Mesh,
        surface: &Surface,
        &Fragment { triangle, .. }: &Fragment,
        corners: &[FragmentCorner],
        edit: &mut Edit,
    ) {
        let (vertices, positions) = (vertices_of(mesh, surface, triangle), surface.positions_of(triangle));
        self.polygon.clear();
        for corner in corners {
            if corner.support.is_power_of_two() {
                self.polygon.push(vertices[corner.support.ilog2() as usize]);
            } else {
                let looks = blend_at(vertices, &positions, corner.support, surface.positions[corner.point]);
                let point = self.points.id_of(mesh, surface, corner.point, &mut edit.vertices);
                let shared = self.made[point].1.get().filter(|_| self.made[point].0 == looks.vertices);
                let vertex = shared.unwrap_or_else(|| edit.vertices.add_on_surface(mesh, point, &looks, Side::Back));
                self.made[point] = (looks.vertices, vertex.into());
                self.polygon.push(vertex);
            }
        }

        let source = surface.sources[triangle];
        let face = mesh.data.triangle(source.cluster, source.lane.into()).face.of_fragment();
        let span = |a: usize, b: usize| {
            distance_squared(surface.positions[corners[a].point], surface.positions[corners[b].point])
        };
        // A strip across the polygon, which always takes the shorter diagonal.
        let (mut low, mut high) = (0, corners.len() - 1);
        while low + 1 < high {
            let advances_low = span(low + 1, high) <= span(low, high - 1);
            let places = [low, if advances_low { low + 1 } else { high - 1 }, high];
            let (a, b, c) = (self.polygon[low], self.polygon[places[1]], self.polygon[high]);
            let vertices = if source.is_flipped { [a, c, b] } else { [a, b, c] };
            // A weld may have made two corners one point.
            if (0..3).all(|k| corners[places[k]].point != corners[places[(k + 1) % 3]].point) {
                edit.triangles[Side::Back].push(NewTriangle { vertices, face, role: Role::Surface });
            }
            (low, high) = if advances_low { (low + 1, high) } else { (low, high - 1) };
        }
    }
}
