//! A closed surface, with all that carving asks of it worked out once.
//!
//! In: triangles whose corners name their points. Out: numbered vertices and edges, each triangle's neighbours, a path
//! to every vertex, and a tree for rays.

use super::facets::Facets;
use crate::bvh::{MedianTree, MedianTrees};
use crate::collections::{Id, IdVec, Numbering, PairTable, id_type};
use crate::error::{Error, Result};
use crate::math::vector::{Vec3, area_vector, scale, unit};
use crate::math::{Aabb, Bounds};

id_type! {
    ToolVertexId,
    ToolEdgeId,
    ToolTriangleId,
    /// A flat polygon of a tool's triangles.
    FacetId,
}

/// A corner of a triangle on its way into a tool.
#[derive(Clone, Copy)]
pub struct Corner {
    /// Corners at one place have the same.
    pub point: u32,
    pub position: Vec3,
    /// A unit vector. `None` is the triangle's own.
    pub normal: Option<Vec3>,
}

impl Corner {
    pub fn reverse([a, b, c]: [Self; 3]) -> [Self; 3] {
        [a, c, b].map(|corner| Self { normal: corner.normal.map(|normal| scale(normal, -1.0)), ..corner })
    }
}

#[derive(Clone, Copy)]
pub struct ToolTriangle {
    pub corners: [ToolVertexId; 3],
    /// Each leads from the corner in its place to the next.
    pub edges: [ToolEdgeId; 3],
    /// Across each edge.
    pub neighbours: [ToolTriangleId; 3],
}

impl ToolTriangle {
    #[inline(always)]
    pub fn reversed(self) -> Self {
        let Self { corners: [a, b, c], edges: [ab, bc, ca], neighbours: [first, second, third] } = self;
        Self { corners: [a, c, b], edges: [ca, bc, ab], neighbours: [third, second, first] }
    }
}

pub struct Polyhedron {
    pub vertices: IdVec<ToolVertexId, Vec3>,
    /// The lower id first.
    pub edges: IdVec<ToolEdgeId, [ToolVertexId; 2]>,
    pub triangles: IdVec<ToolTriangleId, ToolTriangle>,
    /// At each triangle's corners.
    pub normals: IdVec<ToolTriangleId, [Vec3; 3]>,
    pub facets: Facets,
    /// One for each shell.
    pub spanning_trees: Vec<SpanningTree>,
    pub bounds: Bounds,
    /// The triangles as seen along x, measured from the middle of the bounds.
    shadows: (MedianTrees<2>, MedianTree),
}

/// A way to reach some vertices from one, along edges.
pub struct SpanningTree {
    pub root: ToolVertexId,
    /// Each vertex, with the edge that leads to it from an earlier one.
    pub steps: Vec<(ToolVertexId, ToolEdgeId)>,
}

impl Polyhedron {
    /// There is at least one triangle, and none has a point twice.
    pub fn new(corners: &[[Corner; 3]]) -> Result<Self> {
        let (vertices, mut triangles) = number_vertices(corners);
        let edges = number_edges(&mut triangles);
        find_neighbours(&mut triangles, &edges, &vertices)?;
        let normals: IdVec<_, _> = corners.iter().map(normals_of).collect();
        let at = |point: &Vec3| Bounds { min: *point, max: *point };
        let bounds = vertices.iter().fold(at(&corners[0][0].position), |all, point| all.union(&at(point)));
        let mut shadows = MedianTrees::default();
        let shadow = |corners: &[Corner; 3]| Aabb::around(corners.map(|corner| seen_along_x(&bounds, corner.position)));
        let tree = shadows.build(corners.iter().map(shadow).zip(0..));
        Ok(Self {
            facets: Facets::find(&vertices, &triangles, &normals, &bounds),
            spanning_trees: span(&edges, vertices.len()),
            shadows: (shadows, tree),
            vertices,
            edges,
            triangles,
            normals,
            bounds,
        })
    }

    /// Visits at least the triangles that come within `slack` of the line along x through a point.
    #[inline]
    pub fn for_each_near_line(&self, point: Vec3, slack: f64, mut visit: impl FnMut(ToolTriangleId)) {
        let rounding = 1e-6 * (self.bounds.size()[1] + self.bounds.size()[2]);
        let around = Aabb::around([seen_along_x(&self.bounds, point)]).grown(slack + rounding);
        let (trees, tree) = &self.shadows;
        trees.for_each(tree, |shadow| shadow.overlaps(&around), |triangle| visit(ToolTriangleId::new(triangle)));
    }
}

fn seen_along_x(bounds: &Bounds, point: Vec3) -> [f64; 2] {
    [point[1] - bounds.center()[1], point[2] - bounds.center()[2]]
}

fn normals_of(corners: &[Corner; 3]) -> [Vec3; 3] {
    let flat = unit(area_vector(corners.map(|corner| corner.position))).unwrap_or([0.0, 1.0, 0.0]);
    corners.map(|corner| corner.normal.unwrap_or(flat))
}

fn number_vertices(corners: &[[Corner; 3]]) -> (IdVec<ToolVertexId, Vec3>, IdVec<ToolTriangleId, ToolTriangle>) {
    let (mut numbering, mut vertices) = (Numbering::<u32>::default(), IdVec::default());
    numbering.reset(corners.as_flattened().iter().map(|corner| corner.point + 1).max().unwrap_or(0));
    let mut number = |corner: Corner| {
        let id = ToolVertexId(numbering.number(corner.point));
        if id == vertices.next_id() { vertices.add(corner.position) } else { id }
    };
    let (edges, neighbours) = Default::default();
    let triangles =
        corners.iter().map(|corners| ToolTriangle { corners: corners.map(&mut number), edges, neighbours }).collect();
    (vertices, triangles)
}

fn number_edges(triangles: &mut [ToolTriangle]) -> IdVec<ToolEdgeId, [ToolVertexId; 2]> {
    let (mut table, mut edges) = (PairTable::default(), IdVec::default());
    table.reset(3 * triangles.len());
    for triangle in triangles {
        triangle.edges = [0, 1, 2].map(|k| {
            let (a, b) = (triangle.corners[k], triangle.corners[(k + 1) % 3]);
            let (number, is_new) = table.number([a.min(b).raw(), a.max(b).raw()]);
            if is_new { edges.add([a.min(b), a.max(b)]) } else { ToolEdgeId::new(number) }
        });
    }
    edges
}

/// Pairs each use of an edge with one in reverse. An edge where that fails is open.
fn find_neighbours(
    triangles: &mut IdVec<ToolTriangleId, ToolTriangle>,
    edges: &IdVec<ToolEdgeId, [ToolVertexId; 2]>,
    vertices: &IdVec<ToolVertexId, Vec3>,
) -> Result<()> {
    let uses_of = |(id, triangle): (ToolTriangleId, &ToolTriangle)| {
        [0, 1, 2].map(|k| (triangle.edges[k], triangle.corners[k] == edges[triangle.edges[k]][0], id, k as u8))
    };
    let mut uses: Vec<_> = triangles.with_ids().flat_map(uses_of).collect();
    uses.sort_unstable();
    for of_edge in uses.chunk_by(|a, b| a.0 == b.0) {
        let (backward, forward) = of_edge.split_at(of_edge.partition_point(|(_, is_forward, ..)| !is_forward));
        if backward.len() != forward.len() {
            return Err(Error::OpenTool { edge: edges[of_edge[0].0].map(|end| vertices[end]) });
        }
        for (&(_, _, a, in_a), &(_, _, b, in_b)) in backward.iter().zip(forward) {
            triangles[a].neighbours[usize::from(in_a)] = b;
            triangles[b].neighbours[usize::from(in_b)] = a;
        }
    }
    Ok(())
}

/// Searches breadth first from each vertex that is not reached yet.
fn span(edges: &IdVec<ToolEdgeId, [ToolVertexId; 2]>, vertex_count: usize) -> Vec<SpanningTree> {
    let mut ways: Vec<_> = edges.with_ids().flat_map(|(edge, &[a, b])| [(a, b, edge), (b, a, edge)]).collect();
    ways.sort_unstable();
    let (mut trees, mut is_reached) = (Vec::new(), vec![false; vertex_count]);
    for root in (0..vertex_count).map(ToolVertexId::new) {
        if std::mem::replace(&mut is_reached[root.index()], true) {
            continue;
        }
        let (mut steps, mut next, mut explored) = (Vec::new(), Some(root), 0);
        while let Some(from) = next {
            let onward = ways[ways.partition_point(|way| way.0 < from)..].iter().take_while(|way| way.0 == from);
            let to_new = onward.filter(|(_, to, _)| !std::mem::replace(&mut is_reached[to.index()], true));
            steps.extend(to_new.map(|&(_, to, edge)| (to, edge)));
            (next, explored) = (steps.get(explored).map(|step| step.0), explored + 1);
        }
        trees.push(SpanningTree { root, steps });
    }
    trees
}
