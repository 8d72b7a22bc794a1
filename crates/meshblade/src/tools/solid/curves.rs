//! Finds the curves where the mesh's surface crosses the tool's.
//!
//! In: the pairs of triangles that may meet. Out: crossings, the segments between them, and how often the tool winds
//! round each point near it.
//!
//! Two triangles that cross do so along one segment, and each end of it is where an edge of one passes through the
//! other. A crossing is named by that edge and triangle, so the neighbour across the edge finds the same one, and the
//! segments of a closed mesh form closed curves. The tests are exact, and only then is a position worked out.

use std::ops::Range;

use super::intersect::{End, Intersector};
use super::near::{Near, NearPointId, NearTriangleId};
use super::placed::PlacedTool;
use super::tool::{ToolEdgeId, ToolTriangleId};
use crate::collections::{Id, IdVec, OptionalId, PairTable, UnionFind, id_type, refill, sort_short};
use crate::math::crossing::orient3d;
use crate::math::triangle::nearest_point;
use crate::math::vector::{Vec3, distance_squared, largest, lerp, sub};

/// A crossing moves this far, in tolerances, from where it is on the shrunk mesh to where it is on the true one. If that
/// is farther still, its edge all but lies in the other surface, and it is as good where it is.
const FARTHEST_CORRECTION: f64 = 32.0;

id_type! {
    CrossingId,
    SegmentId,
    /// An edge of the mesh that passes through the tool's surface.
    MeshEdgeId,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Edge {
    Mesh(MeshEdgeId),
    Tool(ToolEdgeId),
}

#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub edge: Edge,
    /// The share of the way along that edge, from its lower end, as the tests have it. It orders an edge's crossings.
    pub along: f64,
    /// 1 if the edge passes in as it runs from its lower end, and -1 if it passes out.
    pub passage: i32,
    /// On the true mesh.
    pub position: Vec3,
    /// A triangle of the mesh that it is on.
    pub triangle: NearTriangleId,
    /// How many segments end at it, and the first two.
    segment_count: u32,
    segments: [SegmentId; 2],
}

impl Crossing {
    /// Its two segments, unless a curve ends or branches here.
    #[inline(always)]
    pub fn two_segments(&self) -> Option<[SegmentId; 2]> {
        (self.segment_count == 2).then_some(self.segments)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Segment {
    /// What is inside the tool of the mesh's triangle is on its left. The back's cap has its reverse as an edge.
    pub ends: [CrossingId; 2],
    pub triangle: NearTriangleId,
    pub tool_triangle: ToolTriangleId,
}

pub(super) struct MeshEdge {
    /// The lower id first.
    pub ends: [NearPointId; 2],
    /// In [`Curves::along_mesh_edges`].
    crossings: Range<u32>,
}

#[derive(Default)]
pub(super) struct Curves {
    pub crossings: IdVec<CrossingId, Crossing>,
    /// In the order of their triangles.
    pub segments: IdVec<SegmentId, Segment>,
    pub mesh_edges: IdVec<MeshEdgeId, MeshEdge>,
    /// Those of each triangle's edges that have crossings.
    pub crossed_edges: IdVec<NearTriangleId, [OptionalId<MeshEdgeId>; 3]>,
    pub windings: IdVec<NearPointId, i32>,
    along_mesh_edges: Vec<CrossingId>,
}

impl Curves {
    /// The segment that arrives at a crossing and the one that leaves it, if a curve simply passes through.
    #[inline(always)]
    pub fn arriving_and_leaving(&self, crossing: CrossingId) -> Option<[Segment; 2]> {
        let [a, b] = self.crossings[crossing].two_segments()?.map(|id| self.segments[id]);
        let leads = |first: &Segment, second: &Segment| first.ends[1] == crossing && second.ends[0] == crossing;
        if leads(&a, &b) { Some([a, b]) } else { leads(&b, &a).then_some([b, a]) }
    }

    /// From its lower end to its higher.
    #[inline(always)]
    pub fn crossings_on(&self, edge: MeshEdgeId) -> &[CrossingId] {
        let Range { start, end } = self.mesh_edges[edge].crossings;
        &self.along_mesh_edges[start as usize..end as usize]
    }
}

#[derive(Default)]
pub(super) struct CurveFinder {
    pub result: Curves,
    found: Vec<(NearTriangleId, ToolTriangleId, [End; 2])>,
    edge_names: PairTable,
    crossing_names: PairTable,
    uncut: UnionFind<NearPointId>,
}

/// Where an edge meets a triangle's plane, from 0 to 1. NaN if it lies in it.
fn meeting([from, to]: [Vec3; 2], triangle: [Vec3; 3]) -> f64 {
    let heights = [orient3d(triangle, from), orient3d(triangle, to)];
    (heights[0] / (heights[0] - heights[1])).clamp(0.0, 1.0)
}

/// The point of an edge that is `truly` of the way along it, if that is near to where the tests have it.
fn corrected([from, to]: [Vec3; 2], as_tested: f64, truly: f64, tolerance: f64) -> Vec3 {
    let is_near = (truly - as_tested).abs() * distance_squared(from, to).sqrt() <= FARTHEST_CORRECTION * tolerance;
    lerp(from, to, if is_near { truly } else { as_tested })
}

impl CurveFinder {
    /// The first step. Returns the number of segments.
    pub fn intersect_pairs(&mut self, near: &Near, tool: &PlacedTool<'_>) -> usize {
        self.found.clear();
        let tool_size = largest(tool.bounds.size());
        for (id, triangle) in near.triangles.with_ids().filter(|(_, triangle)| !near.pairs_of(triangle).is_empty()) {
            // The triangle's box meets the tool's, so their sizes add up to no less than the span of both.
            let [a, b, c] = near.shrunk_corners(triangle);
            let intersector = Intersector::new([a, b, c], tool_size + largest(sub(b, a)) + largest(sub(c, a)));
            let crossed = |other: &ToolTriangleId| Some((id, *other, intersector.intersect(tool.corners(*other))?));
            self.found.extend(near.pairs_of(triangle).iter().filter_map(crossed));
        }
        self.found.len()
    }

    pub fn join_into_curves(&mut self, near: &Near, tool: &PlacedTool<'_>, tolerance: f64) {
        self.name_crossings(near, tool, tolerance);
        self.sort_along_mesh_edges();
        self.find_windings(near, tool);
    }

    fn name_crossings(&mut self, near: &Near, tool: &PlacedTool<'_>, tolerance: f64) {
        let Self { result: Curves { crossings, segments, mesh_edges, crossed_edges, .. }, .. } = self;
        crossings.clear();
        segments.clear();
        mesh_edges.clear();
        refill(crossed_edges, near.triangles.len(), [OptionalId::NONE; 3]);
        self.edge_names.reset(2 * self.found.len());
        self.crossing_names.reset(2 * self.found.len());
        for &(triangle, tool_triangle, ends) in &self.found {
            let ends = ends.map(|End { is_on_tool_edge, edge: k, passage }| {
                let (edge, is_forward, name) = if is_on_tool_edge {
                    let crossed = tool.triangle(tool_triangle);
                    let (edge, is_forward) = (crossed.edges[k], crossed.corners[k] < crossed.corners[(k + 1) % 3]);
                    (Edge::Tool(edge), is_forward, [2 * edge.raw() + 1, triangle.raw()])
                } else {
                    let [a, b] = [k, (k + 1) % 3].map(|corner| near.triangles[triangle].points[corner]);
                    let (number, is_new) = self.edge_names.number([a.min(b).raw(), a.max(b).raw()]);
                    mesh_edges.extend(is_new.then_some(MeshEdge { ends: [a.min(b), a.max(b)], crossings: 0..0 }));
                    crossed_edges[triangle][k] = MeshEdgeId::new(number).into();
                    (Edge::Mesh(MeshEdgeId::new(number)), a < b, [2 * number as u32, tool_triangle.raw()])
                };
                let (number, is_new) = self.crossing_names.number(name);
                if is_new {
                    let (along, position) = match edge {
                        Edge::Mesh(edge) => {
                            place_on_mesh_edge(near, &mesh_edges[edge], tool.corners(tool_triangle), tolerance)
                        }
                        Edge::Tool(edge) => place_on_tool_edge(near, triangle, tool, edge, tolerance),
                    };
                    let passage = if is_forward { passage } else { -passage };
                    let (segment_count, segments) = Default::default();
                    crossings.push(Crossing { edge, along, passage, position, triangle, segment_count, segments });
                }
                CrossingId::new(number)
            });
            let segment = segments.add(Segment { ends, triangle, tool_triangle });
            for end in ends {
                let crossing = &mut crossings[end];
                crossing.segments[crossing.segment_count.min(1) as usize] = segment;
                crossing.segment_count += 1;
            }
        }
    }

    fn sort_along_mesh_edges(&mut self) {
        let Curves { crossings, mesh_edges, along_mesh_edges: sorted, .. } = &mut self.result;
        let on_mesh_edges = || {
            crossings.with_ids().filter_map(|(id, crossing)| match crossing.edge {
                Edge::Mesh(edge) => Some((edge, id)),
                Edge::Tool(_) => None,
            })
        };
        on_mesh_edges().for_each(|(edge, _)| mesh_edges[edge].crossings.end += 1);
        let mut start = 0;
        for edge in mesh_edges.iter_mut() {
            (edge.crossings, start) = (start..start, start + edge.crossings.end);
        }
        refill(sorted, start as usize, CrossingId(0));
        for (edge, id) in on_mesh_edges() {
            sorted[mesh_edges[edge].crossings.end as usize] = id;
            mesh_edges[edge].crossings.end += 1;
        }
        for MeshEdge { crossings: range, .. } in mesh_edges.iter() {
            let order =
                |a: &CrossingId, b: &CrossingId| crossings[*a].along.total_cmp(&crossings[*b].along).then(a.cmp(b));
            sort_short(&mut sorted[range.start as usize..range.end as usize], order);
        }
    }

    /// Points that edges with no crossing join have one winding number, so one ray serves them all.
    fn find_windings(&mut self, near: &Near, tool: &PlacedTool<'_>) {
        let Self { result: Curves { crossed_edges, windings, .. }, uncut, .. } = self;
        uncut.reset(near.points.len());
        for (triangle, crossed) in near.triangles.iter().zip(crossed_edges.iter()) {
            for k in (0..3).filter(|k| crossed[*k].is_none()) {
                uncut.join(triangle.points[k], triangle.points[(k + 1) % 3]);
            }
        }
        windings.clear();
        for (id, point) in near.points.with_ids() {
            let first = uncut.find(id);
            let winding = if first == id { tool.winding_at(point.shrunk) } else { windings[first] };
            windings.push(winding);
        }
    }
}

fn place_on_mesh_edge(near: &Near, edge: &MeshEdge, tool_triangle: [Vec3; 3], tolerance: f64) -> (f64, Vec3) {
    let [from, to] = edge.ends.map(|end| near.points[end]);
    let (along, ends) = (meeting([from.shrunk, to.shrunk], tool_triangle), [from.position, to.position]);
    (along, corrected(ends, along, meeting(ends, tool_triangle), tolerance))
}

fn place_on_tool_edge(
    near: &Near,
    triangle: NearTriangleId,
    tool: &PlacedTool<'_>,
    edge: ToolEdgeId,
    tolerance: f64,
) -> (f64, Vec3) {
    let (triangle, ends) = (&near.triangles[triangle], tool.polyhedron.edges[edge].map(|end| tool.vertices[end]));
    let (along, corners) = (meeting(ends, near.shrunk_corners(triangle)), near.corners(triangle));
    (along, nearest_point(&corners, corrected(ends, along, meeting(ends, corners), tolerance)))
}
