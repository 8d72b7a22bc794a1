//! Finds the stretches of the tool's edges that are inside one body.
//!
//! In: the body's rims, and its winding number at one vertex. Out: for each edge of the tool, its stretches between cut
//! points, each with how often the body winds round it.
//!
//! The winding number steps by one wherever a rim passes an edge, so it spreads from that vertex with no more rays.

use std::ops::Range;

use super::bodies::{Bodies, BodyId};
use super::curves::CrossingId;
use super::placed::PlacedTool;
use super::rims::Rims;
use super::tool::{ToolEdgeId, ToolVertexId};
use crate::collections::{Id, IdVec, OptionalId, refill, sort_short};
use crate::edit::{Blend, CutPoint, NewVertices};
use crate::ids::CutPointId;
use crate::math::Side;
use crate::math::vector::{Vec3, distance_squared, lerp, to_f32, to_f64};
use crate::mesh::Mesh;

/// Points of a body's rims that are tried as the nearest to one inside it.
const SAMPLES: usize = 48;
/// A stretch is divided into no more parts than this, and all of one cut's into no more than the other.
const MOST_PARTS: usize = 256;
pub(super) const MOST_PARTS_IN_ALL: usize = 20_000;

#[derive(Clone, Copy)]
pub(super) struct Stretch {
    /// As its edge runs.
    pub ends: [CutPointId; 2],
    pub winding: i32,
}

/// Where a rim passes an edge.
#[derive(Clone, Copy)]
struct Step {
    edge: ToolEdgeId,
    along: f64,
    point: CrossingId,
    change: i32,
}

#[derive(Default)]
pub(super) struct Stretches {
    list: Vec<Stretch>,
    ranges: IdVec<ToolEdgeId, Range<u32>>,
    /// By edge, and along it.
    steps: Vec<Step>,
    /// From each edge's lower end to its higher.
    changes: IdVec<ToolEdgeId, i32>,
    windings: IdVec<ToolVertexId, i32>,
    vertex_points: IdVec<ToolVertexId, OptionalId<CutPointId>>,
    /// Points on the body's surface.
    anchors: Vec<CutPoint>,
    parts_left: usize,
}

/// The input of one call.
#[derive(Clone, Copy)]
pub(super) struct Body<'a> {
    pub id: BodyId,
    pub bodies: &'a Bodies,
    pub rims: &'a Rims,
    pub mesh: &'a Mesh,
    pub tool: &'a PlacedTool<'a>,
}

impl Stretches {
    pub fn begin_cut(&mut self) {
        self.parts_left = MOST_PARTS_IN_ALL;
    }

    pub fn on(&self, edge: ToolEdgeId) -> &[Stretch] {
        &self.list[self.ranges[edge].start as usize..self.ranges[edge].end as usize]
    }

    /// False if the body has no cap: its rims bound nothing, as one round a ring's tube does not, or it is just the air
    /// in a shell that is inside out. No stretch is longer than `spacing`, within limits.
    pub fn find(&mut self, body: Body<'_>, spacing: Option<f64>, vertices: &mut NewVertices) -> bool {
        self.list_steps(body);
        self.spread_windings(body);
        let mut edges = body.tool.polyhedron.edges.iter().zip(self.changes.iter());
        let is_consistent = edges.all(|([low, high], change)| self.windings[*low] + change == self.windings[*high]);
        let (has_rims, is_inside) = (body.bodies.edges_of(body.id, body.rims).len() > 0, |winding: &i32| *winding > 0);
        if !self.windings.iter().any(is_inside) {
            if !has_rims {
                return false;
            } else if self.windings.iter().any(|winding| *winding < 0) && !body.mesh.is_closed() {
                // The sampled vertex was behind a sheet, which winds round nothing by half.
                self.windings.iter_mut().for_each(|winding| *winding += 1);
            }
        }
        if is_consistent {
            self.choose_anchors(body, vertices);
            self.list_stretches(body, spacing, vertices);
        }
        is_consistent
    }

    /// A rim that starts from an edge leaves the cap behind it, as the triangle runs along that edge.
    fn list_steps(&mut self, Body { id, bodies, rims, tool, .. }: Body<'_>) {
        self.steps.clear();
        self.steps.extend(bodies.edges_of(id, rims).filter_map(|rim_edge| {
            let ((edge, along), triangle) =
                (rims.points[rim_edge.ends[0]].on_edge?, tool.triangle(rim_edge.tool_triangle));
            let k = triangle.edges.iter().position(|other| *other == edge)?;
            let change = if triangle.corners[k] == tool.polyhedron.edges[edge][0] { -1 } else { 1 };
            Some(Step { edge, along, point: rim_edge.ends[0], change })
        }));
        sort_short(&mut self.steps, |a, b| {
            a.edge.cmp(&b.edge).then(a.along.total_cmp(&b.along)).then(a.point.cmp(&b.point))
        });
        // More than two triangles may share an edge.
        self.steps.dedup_by_key(|step| step.point);
        refill(&mut self.changes, tool.polyhedron.edges.len(), 0);
        self.steps.iter().for_each(|step| self.changes[step.edge] += step.change);
    }

    fn spread_windings(&mut self, Body { id, bodies, tool, .. }: Body<'_>) {
        let (Self { windings, changes, .. }, polyhedron) = (self, tool.polyhedron);
        refill(windings, polyhedron.vertices.len(), 0);
        for (number, tree) in polyhedron.spanning_trees.iter().enumerate() {
            let mut spread_from = |at_root: i32| {
                windings[tree.root] = at_root;
                for &(vertex, edge) in &tree.steps {
                    let [low, high] = polyhedron.edges[edge];
                    windings[vertex] =
                        if vertex == high { windings[low] + changes[edge] } else { windings[high] - changes[edge] };
                }
                windings[bodies.sampled_vertices[number]]
            };
            let at_root = bodies.winding(id, number) - spread_from(0);
            if at_root != 0 {
                spread_from(at_root);
            }
        }
    }

    fn choose_anchors(&mut self, Body { id, bodies, rims, mesh, .. }: Body<'_>, vertices: &NewVertices) {
        let edges = bodies.edges_of(id, rims);
        let stride = edges.len().div_ceil(if mesh.data.layout.point_width == 3 { 1 } else { SAMPLES });
        self.anchors.clear();
        self.anchors.extend(edges.step_by(stride.max(1)).map(|edge| vertices.points[rims.points[edge.ends[0]].point]));
        if self.anchors.is_empty() {
            let met = bodies.shells[id.index()];
            let blend = Blend::in_triangle(
                mesh.data.triangle(met.triangle.0, met.triangle.1.into()).vertices,
                1.0 / 3.0,
                1.0 / 3.0,
            );
            self.anchors.push(CutPoint {
                position: [0.0; 3],
                blend,
                shell: met.shell,
                triangle: met.triangle,
                heir: Side::Front,
            });
        }
    }

    /// A point inside the body takes its skin and morphs from the nearest of the rims, so a wound moves with its limb.
    fn add_inner_point(&self, position: Vec3, vertices: &mut NewVertices) -> CutPointId {
        let distance = |anchor: &&CutPoint| distance_squared(to_f64(anchor.position), position).to_bits();
        let anchor = self.anchors.iter().min_by_key(distance).unwrap_or(&self.anchors[0]);
        vertices.add_point(CutPoint { position: to_f32(position), blend: anchor.blend.moved(), ..*anchor })
    }

    fn point_at(&mut self, vertex: ToolVertexId, tool: &PlacedTool<'_>, vertices: &mut NewVertices) -> CutPointId {
        let point =
            self.vertex_points[vertex].get().unwrap_or_else(|| self.add_inner_point(tool.vertices[vertex], vertices));
        self.vertex_points[vertex] = point.into();
        point
    }

    fn list_stretches(&mut self, Body { rims, tool, .. }: Body<'_>, spacing: Option<f64>, vertices: &mut NewVertices) {
        refill(&mut self.vertex_points, tool.vertices.len(), OptionalId::NONE);
        self.list.clear();
        self.ranges.clear();
        let mut next_step = 0;
        for (edge, &[low, high]) in tool.polyhedron.edges.with_ids() {
            let (first, mut winding, mut start) = (self.list.len() as u32, self.windings[low], None);
            loop {
                let step = self.steps.get(next_step).filter(|step| step.edge == edge).copied();
                let end = step.map(|step| rims.points[step.point].point);
                if winding != 0 {
                    let from = start.unwrap_or_else(|| self.point_at(low, tool, vertices));
                    let to = end.unwrap_or_else(|| self.point_at(high, tool, vertices));
                    self.add_stretch(Stretch { ends: [from, to], winding }, spacing, vertices);
                }
                let Some(step) = step else { break };
                (start, winding, next_step) = (end, winding + step.change, next_step + 1);
            }
            self.ranges.push(first..self.list.len() as u32);
        }
    }

    fn add_stretch(&mut self, mut stretch: Stretch, spacing: Option<f64>, vertices: &mut NewVertices) {
        if let Some(spacing) = spacing {
            let [from, to] = stretch.ends.map(|end| to_f64(vertices.points[end].position));
            let parts =
                ((distance_squared(from, to).sqrt() / spacing).ceil() as usize).min(MOST_PARTS).min(self.parts_left);
            self.parts_left -= parts;
            for part in 1..parts {
                let point = self.add_inner_point(lerp(from, to, part as f64 / parts as f64), vertices);
                self.list.push(Stretch { ends: [std::mem::replace(&mut stretch.ends[0], point), point], ..stretch });
            }
        }
        self.list.push(stretch);
    }
}
