//! Chooses the crossings that become points of the pieces.
//!
//! In: the curves. Out: the cut points, the one that stands for each crossing, and the flat polygons that the mesh's
//! crossed triangles form.
//!
//! An earlier cut's cap, what it left of a triangle, and a facet of the tool are each many triangles in one plane. A
//! curve runs straight across their diagonals, so the crossings there are dissolved, or vertices would breed with every
//! carve. Then neighbours on a curve that all but coincide are welded. Both only rename points, which keeps all closed.

use super::curves::{CrossingId, Curves, Edge, MeshEdgeId};
use super::near::{Near, NearPointId, NearTriangle, NearTriangleId, side_of_winding};
use super::tool::Polyhedron;
use crate::collections::{IdVec, UnionFind, refill};
use crate::edit::{Blend, CutPoint, CutPoints};
use crate::ids::{CutPointId, VertexId};
use crate::math::Side;
use crate::math::triangle::barycentric;
use crate::math::vector::{Vec3, area_vector, distance_squared, dot, length, lerp, nearest_along, sub, to_f32};
use crate::mesh::Mesh;
use crate::tools::rigid::move_as_one;

/// What becomes of a crossing.
#[derive(Clone, Copy, Default)]
pub(super) struct Merged {
    pub point: CutPointId,
    /// Its point is that of an earlier crossing on its curve, and is somewhere else.
    pub is_dissolved: bool,
    /// The mesh's own point that it is welded to.
    pub old_point: Option<NearPointId>,
}

/// A crossing, or the first of several that are welded.
#[derive(Clone, Copy)]
struct Node {
    position: Vec3,
    old_point: Option<NearPointId>,
    /// No crossing that it stands for is farther away.
    spread: f64,
    /// What it has given way to, or itself.
    stand_in: CrossingId,
    /// Along its curve, less those that are dissolved.
    neighbours: Option<[CrossingId; 2]>,
}

#[derive(Default)]
pub(super) struct Merger {
    pub crossings: IdVec<CrossingId, Merged>,
    pub points: CutPoints,
    /// Each is named by its first triangle.
    pub polygons: UnionFind<NearTriangleId>,
    /// Whether an edge is a diagonal of one of those.
    pub is_diagonal: IdVec<MeshEdgeId, bool>,
    nodes: IdVec<CrossingId, Node>,
}

/// How the attributes at a point of a triangle come from its corners'.
pub(super) fn blend_in(near: &Near, triangle: &NearTriangle, position: Vec3) -> Blend {
    let [_, u, v] = barycentric(&near.corners(triangle), position).map(|share| share.clamp(0.0, 1.0));
    Blend::in_triangle(triangle.triangle.vertices, u, v.min(1.0 - u))
}

/// The same for a crossing on it. Triangles that share an edge's vertices get equal blends there.
pub(super) fn blend_of(near: &Near, curves: &Curves, triangle: &NearTriangle, id: CrossingId) -> Blend {
    let crossing = &curves.crossings[id];
    let Edge::Mesh(edge) = crossing.edge else { return blend_in(near, triangle, crossing.position) };
    let ends = curves.mesh_edges[edge].ends;
    let vertices = ends.map(|end| vertex_at(triangle, end).unwrap_or(near.points[end].vertex));
    Blend::on_edge(
        vertices,
        nearest_along(near.points[ends[0]].position, near.points[ends[1]].position, crossing.position),
    )
}

pub(super) fn vertex_at(triangle: &NearTriangle, point: NearPointId) -> Option<VertexId> {
    triangle.points.iter().position(|corner| *corner == point).map(|k| triangle.triangle.vertices[k])
}

/// Whether two neighbours lie in one polygon that a cut made, and that is flat in any pose.
fn are_in_one_polygon(mesh: &Mesh, near: &Near, [a, b]: [&NearTriangle; 2], edge: [NearPointId; 2]) -> bool {
    let face = a.triangle.face;
    let lies_in_plane_of = |other: &NearTriangle, triangle: &NearTriangle| {
        let (corners, normal) = (near.corners(triangle), area_vector(near.corners(triangle)));
        let reach = mesh.tolerance() * length(normal);
        near.corners(other).iter().all(|corner| dot(sub(*corner, corners[0]), normal).abs() < reach)
    };
    // A curved cap is flat in places. One that has depth as a coordinate needs all its points even there.
    let is_flat = || !face.is_bent || (mesh.data.uncut.is_none() && lies_in_plane_of(a, b) && lies_in_plane_of(b, a));
    face.is_made_by_cut
        && face == b.triangle.face
        && edge.iter().all(|end| vertex_at(a, *end) == vertex_at(b, *end))
        && [a, b].iter().all(|triangle| move_as_one(mesh, triangle.triangle.vertices))
        && is_flat()
}

impl Merger {
    /// Crossings that are within `weld` of each other are merged.
    pub fn merge(&mut self, mesh: &Mesh, near: &Near, curves: &Curves, tool: &Polyhedron, weld: f64) {
        self.find_polygons(mesh, near, curves);
        refill(&mut self.crossings, curves.crossings.len(), Merged::default());
        self.nodes.clear();
        self.nodes.extend(curves.crossings.with_ids().map(|(id, crossing)| Node {
            position: crossing.position,
            old_point: None,
            spread: 0.0,
            stand_in: id,
            neighbours: curves.arriving_and_leaving(id).map(|[arriving, leaving]| [arriving.ends[0], leaving.ends[1]]),
        }));
        self.dissolve_on_diagonals(curves, tool, mesh.tolerance());
        self.snap_to_old_points(near, curves, weld);
        for segment in curves.segments.iter() {
            self.weld_if_near(curves, segment.ends, weld);
        }
        self.make_points(mesh, near, curves);
    }

    /// Whether each crossed edge that ends on the other side does so within a weld of the tool's surface.
    pub fn snaps_all_beyond(&self, side: Side, curves: &Curves) -> bool {
        curves.mesh_edges.with_ids().all(|(id, edge)| {
            let is_snapped = |end| curves.crossings_on(id).iter().any(|at| self.crossings[*at].old_point == Some(end));
            edge.ends.into_iter().all(|end| side_of_winding(curves.windings[end]) == Some(side) || is_snapped(end))
        })
    }

    fn find_polygons(&mut self, mesh: &Mesh, near: &Near, curves: &Curves) {
        self.polygons.reset(near.triangles.len());
        self.is_diagonal.clear();
        for (id, edge) in curves.mesh_edges.with_ids() {
            let users = curves.arriving_and_leaving(curves.crossings_on(id)[0]).map(|both| both.map(|at| at.triangle));
            let joined = users.filter(|[a, b]| {
                a != b && are_in_one_polygon(mesh, near, [&near.triangles[*a], &near.triangles[*b]], edge.ends)
            });
            self.polygons.join_all(joined.into_iter().flatten());
            self.is_diagonal.push(joined.is_some());
        }
    }

    fn dissolve_on_diagonals(&mut self, curves: &Curves, tool: &Polyhedron, tolerance: f64) {
        for (id, crossing) in curves.crossings.with_ids() {
            let Some([before, after]) = self.nodes[id].neighbours else { continue };
            let is_on_diagonal = match crossing.edge {
                Edge::Mesh(edge) => self.is_diagonal[edge],
                Edge::Tool(_) => curves.arriving_and_leaving(id).is_some_and(|[a, b]| {
                    tool.facets.of_triangle[a.tool_triangle] == tool.facets.of_triangle[b.tool_triangle]
                }),
            };
            // Where the two surfaces are all but parallel, a curve may wander even within one polygon.
            let is_straight = || {
                let (from, to) = (self.nodes[before].position, self.nodes[after].position);
                let nearest = lerp(from, to, nearest_along(from, to, crossing.position));
                distance_squared(nearest, crossing.position) <= tolerance * tolerance
            };
            if is_on_diagonal && before != after && is_straight() {
                (self.nodes[id].stand_in, self.crossings[id].is_dissolved) = (before, true);
                self.nodes[before].neighbours.iter_mut().for_each(|neighbours| neighbours[1] = after);
                self.nodes[after].neighbours.iter_mut().for_each(|neighbours| neighbours[0] = before);
            }
        }
    }

    fn snap_to_old_points(&mut self, near: &Near, curves: &Curves, weld: f64) {
        for (id, crossing) in curves.crossings.with_ids() {
            let (Edge::Mesh(edge), false) = (crossing.edge, self.crossings[id].is_dissolved) else { continue };
            let ends = curves.mesh_edges[edge].ends;
            let [first, second] = ends.map(|end| distance_squared(near.points[end].position, crossing.position));
            let (end, squared_distance) = (ends[usize::from(second < first)], first.min(second));
            if squared_distance <= weld * weld && side_of_winding(curves.windings[end]).is_some() {
                let (position, spread) = (near.points[end].position, squared_distance.sqrt());
                self.nodes[id] = Node { position, old_point: Some(end), spread, ..self.nodes[id] };
            }
        }
    }

    fn stand_in(&mut self, mut id: CrossingId) -> CrossingId {
        while self.nodes[id].stand_in != id {
            let farther = self.nodes[self.nodes[id].stand_in].stand_in;
            (self.nodes[id].stand_in, id) = (farther, farther);
        }
        id
    }

    /// The one that is most bound to the mesh stays: an old point before one on an edge, and that before the rest.
    fn weld_if_near(&mut self, curves: &Curves, ends: [CrossingId; 2], weld: f64) {
        let [a, b] = ends.map(|end| self.stand_in(end));
        let squared_distance = distance_squared(self.nodes[a].position, self.nodes[b].position);
        if a == b || squared_distance > weld * weld {
            return;
        }
        let rank = |id: CrossingId| (self.nodes[id].old_point.is_none(), curves.crossings[id].edge, id);
        let (stays, goes) = if rank(a) < rank(b) { (a, b) } else { (b, a) };
        let spread = squared_distance.sqrt() + self.nodes[goes].spread;
        let are_two_old_points = self.nodes[goes].old_point.is_some_and(|old| Some(old) != self.nodes[stays].old_point);
        if spread <= weld && !are_two_old_points {
            self.nodes[goes].stand_in = stays;
            self.nodes[stays].spread = self.nodes[stays].spread.max(spread);
        }
    }

    fn make_points(&mut self, mesh: &Mesh, near: &Near, curves: &Curves) {
        self.points.clear();
        for (id, node) in self.nodes.with_ids().filter(|(id, node)| node.stand_in == *id) {
            let triangle = &near.triangles[curves.crossings[id].triangle];
            let old_vertex = node.old_point.map(|old| near.points[old].vertex);
            let point = self.points.add(CutPoint {
                position: to_f32(node.position),
                blend: old_vertex.map_or_else(|| blend_of(near, curves, triangle, id), Blend::at_vertex),
                shell: mesh.data.topology(triangle.triangle.vertices[0]).shell,
                triangle: (triangle.cluster, triangle.lane),
                heir: node.old_point.and_then(|old| side_of_winding(curves.windings[old])).unwrap_or(Side::Front),
            });
            self.crossings[id] = Merged { point, old_point: node.old_point, is_dissolved: false };
        }
        for id in curves.crossings.ids() {
            let stand_in = self.stand_in(id);
            self.crossings[id] = Merged { is_dissolved: self.crossings[id].is_dissolved, ..self.crossings[stand_in] };
        }
    }
}
