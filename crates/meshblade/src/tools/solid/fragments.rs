//! Makes the triangles that replace those that the tool crosses.
//!
//! In: the curves, and their merged points. Out: an edit's kept triangles and its first new ones, with their vertices.
//!
//! Each side's share of a polygon is bounded by the curve's segments in it, and by the stretches of its own edges that
//! are on that side. The back has a stretch as often as the tool winds round it, and the front the rest of once.

use super::curves::{CrossingId, Curves, Segment, SegmentId};
use super::fill::PolygonFiller;
use super::merge::{Merger, blend_of, vertex_at};
use super::near::{Near, NearPointId, NearTriangle, NearTriangleId, side_of_winding};
use crate::collections::{Id, OptionalId, refill};
use crate::edit::{Blend, Edit, NewTriangle, NewVertices, Role};
use crate::ids::{CutPointId, VertexId};
use crate::math::vector::{add, area_vector, to_f32};
use crate::math::{BySide, Side};
use crate::mesh::Mesh;

/// A corner of a fragment: one of the mesh's points, or after those a cut point.
#[derive(Clone, Copy)]
struct Corner {
    /// In the polygon at hand.
    looks: Blend,
    /// The last vertex made for each side, which the next polygon shares if it has the same looks.
    made: BySide<OptionalId<VertexId>>,
}

#[derive(Default)]
pub(super) struct Fragmenter {
    /// Each triangle that is split, after its polygon, with its first segment.
    order: Vec<(NearTriangleId, NearTriangleId, SegmentId)>,
    corners: Vec<Corner>,
    fragments: Vec<[u32; 3]>,
}

/// The input of one call.
#[derive(Clone, Copy)]
pub(super) struct Crossed<'a> {
    pub mesh: &'a Mesh,
    pub near: &'a Near,
    pub curves: &'a Curves,
    pub merger: &'a Merger,
}

/// How often a side has what the tool winds round this often.
fn share(side: Side, winding: i32) -> i32 {
    if side == Side::Back { winding } else { 1 - winding }
}

impl Crossed<'_> {
    fn corner_of(&self, crossing: CrossingId) -> u32 {
        self.near.points.len() as u32 + self.merger.crossings[crossing].point.raw()
    }

    fn cut_point_at(&self, corner: u32) -> Option<CutPointId> {
        corner.checked_sub(self.near.points.len() as u32).map(CutPointId)
    }

    fn segments_from(&self, first: SegmentId, triangle: NearTriangleId) -> impl Iterator<Item = &Segment> {
        self.curves.segments.as_slice()[first.index()..].iter().take_while(move |segment| segment.triangle == triangle)
    }

    fn add_edges(&self, id: NearTriangleId, first_segment: SegmentId, side: Side, filler: &mut PolygonFiller) {
        let (Self { curves, merger, .. }, points) = (self, self.near.triangles[id].points);
        for (k, crossed) in curves.crossed_edges[id].iter().enumerate() {
            let (from, to) = (points[k], points[(k + 1) % 3]);
            let (low, direction) = if from < to { (from, 1) } else { (to, -1) };
            if crossed.get().is_some_and(|edge| merger.is_diagonal[edge]) {
                continue;
            }
            let (mut start, mut winding) = (low.raw(), curves.windings[low]);
            for &crossing in crossed.get().map_or(&[][..], |edge| curves.crossings_on(edge)) {
                filler.add_edge([start, self.corner_of(crossing)], direction * share(side, winding));
                (start, winding) = (self.corner_of(crossing), winding + curves.crossings[crossing].passage);
            }
            filler.add_edge([start, from.max(to).raw()], direction * share(side, winding));
        }
        for segment in self.segments_from(first_segment, id) {
            filler.add_edge(segment.ends.map(|end| self.corner_of(end)), if side == Side::Back { 1 } else { -1 });
        }
    }

    fn looks_of(&self, triangle: &NearTriangle, crossing: CrossingId) -> Blend {
        let old = self.merger.crossings[crossing].old_point.and_then(|old| vertex_at(triangle, old));
        old.map_or_else(|| blend_of(self.near, self.curves, triangle, crossing), Blend::at_vertex)
    }
}

impl Fragmenter {
    /// Adds the near triangles that are not split to what each side keeps, and lists the rest.
    pub fn keep_whole_triangles(&mut self, near: &Near, curves: &Curves, merger: &mut Merger, edit: &mut Edit) {
        self.order.clear();
        let mut next_segment = SegmentId(0);
        for (id, triangle) in near.triangles.with_ids() {
            let first_segment = next_segment;
            while curves.segments.get(next_segment.index()).is_some_and(|segment| segment.triangle == id) {
                next_segment = next_segment.plus(1);
            }
            match side_of_winding(curves.windings[triangle.points[0]]).filter(|_| next_segment == first_segment) {
                Some(side) => edit.kept[triangle.cluster][side] |= 1 << triangle.lane,
                None => self.order.push((merger.polygons.find(id), id, first_segment)),
            }
        }
        self.order.sort_unstable();
    }

    /// Whether any triangle is split.
    pub fn has_work(&self) -> bool {
        !self.order.is_empty()
    }

    /// Replaces the edit's triangles with the fragments of the `wanted` sides.
    pub fn write_fragments(
        &mut self,
        crossed: Crossed<'_>,
        wanted: BySide<bool>,
        is_welded: bool,
        filler: &mut PolygonFiller,
        edit: &mut Edit,
    ) {
        let (Crossed { mesh, near, .. }, Self { order, corners, fragments }) = (crossed, self);
        let unset = Corner { looks: Blend::at_vertex(VertexId(0)), made: BySide::default() };
        refill(corners, near.points.len() + edit.vertices.points.len(), unset);
        Side::BOTH.into_iter().for_each(|side| edit.triangles[side].clear());
        for polygon in order.chunk_by(|a, b| a.0 == b.0) {
            polygon.iter().for_each(|&(_, id, first_segment)| set_looks(corners, crossed, id, first_segment));
            let areas = polygon.iter().map(|(_, id, _)| area_vector(near.shrunk_corners(&near.triangles[*id])));
            let (normal, mut face) =
                (areas.fold([0.0; 3], add), near.triangles[polygon[0].1].triangle.face.of_fragment());
            face.is_bent |= is_welded;
            for side in Side::BOTH.into_iter().filter(|side| wanted[*side]) {
                polygon.iter().for_each(|&(_, id, first_segment)| crossed.add_edges(id, first_segment, side, filler));
                let position = |corner: u32| match crossed.cut_point_at(corner) {
                    Some(point) => edit.vertices.points[point].position,
                    None => to_f32(near.points[NearPointId(corner)].position),
                };
                fragments.clear();
                filler.fill(normal, position, mesh.noise(), |fragment| fragments.push(fragment));
                for fragment in fragments.iter() {
                    let vertices = fragment.map(|corner| vertex_of(corners, crossed, corner, side, &mut edit.vertices));
                    // A crossing that is welded to an old point leaves a fragment with that point twice.
                    let [a, b, c] = vertices.map(|vertex| edit.vertices.topology(mesh, vertex).point);
                    if a != b && b != c && c != a {
                        edit.triangles[side].push(NewTriangle { vertices, face, role: Role::Surface });
                    }
                }
            }
        }
    }
}

fn set_looks(corners: &mut [Corner], crossed: Crossed<'_>, id: NearTriangleId, first_segment: SegmentId) {
    let triangle = &crossed.near.triangles[id];
    for (point, vertex) in triangle.points.into_iter().zip(triangle.triangle.vertices) {
        corners[point.index()].looks = Blend::at_vertex(vertex);
    }
    let ends = crossed.segments_from(first_segment, id).flat_map(|segment| segment.ends);
    for crossing in ends.filter(|crossing| !crossed.merger.crossings[*crossing].is_dissolved) {
        let (corner, looks) = (&mut corners[crossed.corner_of(crossing).index()], crossed.looks_of(triangle, crossing));
        if corner.looks != looks {
            *corner = Corner { looks, made: BySide::default() };
        }
    }
}

fn vertex_of(
    corners: &mut [Corner],
    crossed: Crossed<'_>,
    corner: u32,
    side: Side,
    vertices: &mut NewVertices,
) -> VertexId {
    let Corner { looks, made } = &mut corners[corner.index()];
    let Some(point) = crossed.cut_point_at(corner) else { return looks.vertices[0] };
    let made = &mut made[vertices.owner(side)];
    let vertex = made.get().unwrap_or_else(|| vertices.add_on_surface(crossed.mesh, point, looks, side));
    *made = vertex.into();
    vertex
}
