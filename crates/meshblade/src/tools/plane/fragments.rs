//! Makes the triangles that replace those that the plane met.
//!
//! In: the crossings and their strips. Out: an edit's first new triangles, with their vertices.
//!
//! Each side of a strip is a polygon: the strip's two end crossings, and the old vertices between them on that side.
//! A triangle that only touches the plane stays as it is, with its side's own vertices where it touches.

use super::crossings::{Contact, CrossingId, Crossings};
use super::strips::Strips;
use crate::collections::{IdVec, OptionalId, prefetch, refill};
use crate::edit::{Blend, Edit, NewTriangle, NewVertices, Role};
use crate::ids::VertexId;
use crate::math::vector::{Vec3, add, area_vector, distance_squared, dot, sub, to_f64};
use crate::math::{BySide, Side};
use crate::mesh::{Face, Mesh};

#[derive(Default)]
pub(super) struct Fragmenter {
    /// Each crossing's vertex on each side, once it is made.
    made: IdVec<CrossingId, BySide<OptionalId<VertexId>>>,
    /// It starts and ends in the plane.
    polygon: Vec<VertexId>,
    positions: Vec<Vec3>,
}

impl Fragmenter {
    /// Replaces the edit's triangles.
    pub fn write_fragments(&mut self, mesh: &Mesh, crossings: &Crossings, strips: &Strips, edit: &mut Edit) {
        let records = crossings.edges.iter().flat_map(|crossing| crossing.ends).map(|vertex| mesh.data.record(vertex));
        prefetch(records.map(|record| record[0].to_bits() ^ record[record.len() - 1].to_bits()));
        refill(&mut self.made, crossings.edges.len(), BySide::default());
        Side::BOTH.into_iter().for_each(|side| edit.triangles[side].clear());
        for strip in &strips.list {
            let along = strips.crossings_of(strip);
            let mut face = crossings.triangles[strip.triangle].triangle.face.of_fragment();
            face.is_bent |= crossings.edges[along[0]].is_moved || crossings.edges[along[along.len() - 1]].is_moved;
            for side in Side::BOTH {
                self.trace_polygon(mesh, crossings, along, side, &mut edit.vertices);
                self.triangulate(mesh, &edit.vertices, face, along.len() == 2, &mut edit.triangles[side]);
            }
        }
        for met in crossings.triangles.iter() {
            let Contact::Touches { side, corners } = met.contact else { continue };
            let vertices = [0, 1, 2].map(|k| match corners[k].get() {
                Some(crossing) => self.vertex_at(mesh, crossings, crossing, side, &mut edit.vertices),
                None => met.triangle.vertices[k],
            });
            let role = if corners.contains(&OptionalId::NONE) { Role::Surface } else { Role::Flush };
            edit.triangles[side].push(NewTriangle { vertices, face: met.triangle.face, role });
        }
    }

    #[inline(always)]
    fn vertex_at(
        &mut self,
        mesh: &Mesh,
        crossings: &Crossings,
        id: CrossingId,
        side: Side,
        vertices: &mut NewVertices,
    ) -> VertexId {
        let made = &mut self.made[id][vertices.owner(side)];
        made.get().unwrap_or_else(|| {
            let crossing = &crossings.edges[id];
            let vertex =
                vertices.add_on_surface(mesh, crossing.point, &Blend::on_edge(crossing.ends, crossing.t), side);
            *made = vertex.into();
            vertex
        })
    }

    #[inline(always)]
    fn trace_polygon(
        &mut self,
        mesh: &Mesh,
        crossings: &Crossings,
        along: &[CrossingId],
        side: Side,
        vertices: &mut NewVertices,
    ) {
        // The front's boundary goes the way of the strip, and the back's comes home.
        let nth = |at: usize| along[if side == Side::Front { at } else { along.len() - 1 - at }];
        self.polygon.clear();
        let first = self.vertex_at(mesh, crossings, nth(0), side, vertices);
        self.polygon.push(first);
        for crossing in (0..along.len()).map(|at| &crossings.edges[nth(at)]) {
            if !crossing.is_at_vertex() && self.polygon.last() != Some(&crossing.end_on(side)) {
                self.polygon.push(crossing.end_on(side));
            }
        }
        let last = self.vertex_at(mesh, crossings, nth(along.len() - 1), side, vertices);
        self.polygon.push(last);
    }

    #[inline(always)]
    fn triangulate(
        &mut self,
        mesh: &Mesh,
        vertices: &NewVertices,
        face: Face,
        is_convex: bool,
        out: &mut Vec<NewTriangle>,
    ) {
        let position = |vertex: VertexId| to_f64(vertices.rest_position(mesh, vertex));
        let fragment = |vertices| NewTriangle { vertices, face, role: Role::Surface };
        match self.polygon[..] {
            [a, b, c] => out.push(fragment([a, b, c])),
            [a, b, c, d] if is_convex => {
                let is_ac_shorter =
                    distance_squared(position(a), position(c)) <= distance_squared(position(b), position(d));
                out.extend(if is_ac_shorter { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }.map(fragment));
            }
            _ => {
                self.positions.clear();
                self.positions.extend(self.polygon.iter().map(|vertex| position(*vertex)));
                let fan = self.positions.windows(2).map(|pair| area_vector([self.positions[0], pair[0], pair[1]]));
                let normal = fan.fold([0.0; 3], add);
                self.fill_above_base(0, self.polygon.len() - 1, normal, &mut |vertices| out.push(fragment(vertices)));
            }
        }
    }

    /// Every corner of the polygon sees its edge in the plane, so the corner that sees a base under the widest angle
    /// makes a valid triangle with it (Anglada, "An improved incremental algorithm for constructing restricted
    /// Delaunay triangulations", 1997).
    fn fill_above_base(&self, first: usize, last: usize, normal: Vec3, emit: &mut impl FnMut([VertexId; 3])) {
        let (a, b) = (self.positions[first], self.positions[last]);
        // Whether the triangle would be inverted, and then the cotangent of its angle, or how much it is inverted.
        let narrowness = |at: usize| {
            let apex = self.positions[at];
            let area = dot(area_vector([a, apex, b]), normal);
            if area > 0.0 { (false, dot(sub(a, apex), sub(b, apex)) / area) } else { (true, -area) }
        };
        let candidates = (first + 1..last).map(|at| (narrowness(at), at));
        if let Some((_, apex)) = candidates.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))) {
            emit([first, apex, last].map(|at| self.polygon[at]));
            self.fill_above_base(first, apex, normal, emit);
            self.fill_above_base(apex, last, normal, emit);
        }
    }
}
