//! A tool in the space of the mesh that it carves.
//!
//! In: a polyhedron and a transform. Out: its vertices as placed, a box and a slab round each triangle, and its winding
//! number at any point.

use super::tool::{FacetId, Polyhedron, ToolTriangle, ToolTriangleId, ToolVertexId};
use crate::collections::IdVec;
use crate::math::crossing::{Nudged, passage};
use crate::math::vector::{Vec3, area_vector, dot, largest, scale, sub, to_f32, to_f64, unit};
use crate::math::{Aabb, Bounds, Transform};

/// Holds all that is within a margin of one triangle.
#[derive(Clone, Copy)]
pub(super) struct Envelope {
    pub bounds: Aabb,
    /// A unit vector, or zero for a triangle with no area.
    pub normal: [f32; 3],
    /// The least and greatest product of the normal with a point.
    pub heights: [f32; 2],
}

/// The memory of a [`PlacedTool`].
#[derive(Default)]
pub(super) struct Placement {
    vertices: IdVec<ToolVertexId, Vec3>,
    envelopes: IdVec<ToolTriangleId, Envelope>,
}

pub(super) struct PlacedTool<'a> {
    pub polyhedron: &'a Polyhedron,
    pub to_mesh: Transform,
    pub vertices: &'a IdVec<ToolVertexId, Vec3>,
    pub envelopes: &'a IdVec<ToolTriangleId, Envelope>,
    /// Round the envelopes.
    pub bounds: Aabb,
    /// How far the rounding of the transform may move a point, in the tool's units.
    slack: f64,
}

/// None is NaN, so plain comparisons do, which are quicker than `min` and `max`.
#[inline(always)]
fn span_with_margin([a, b, c]: [f64; 3], margin: f64) -> [f32; 2] {
    let (low, high) = if a < b { (a, b) } else { (b, a) };
    let (low, high) = (if c < low { c } else { low }, if c > high { c } else { high });
    [(low - margin) as f32, (high + margin) as f32]
}

impl Placement {
    pub fn place<'a>(&'a mut self, polyhedron: &'a Polyhedron, to_mesh: &Transform, margin: f64) -> PlacedTool<'a> {
        let Self { vertices, envelopes } = self;
        vertices.clear();
        vertices.extend(polyhedron.vertices.iter().map(|vertex| to_mesh.point(*vertex)));
        let rounding = 1e-14 * vertices.iter().fold(0.0, |most, vertex| largest(*vertex).max(most));
        let facing = to_mesh.determinant().signum();
        let envelope = |triangle: &ToolTriangle| {
            let [a, b, c] =
                [vertices[triangle.corners[0]], vertices[triangle.corners[1]], vertices[triangle.corners[2]]];
            let normal = scale(unit(area_vector([a, b, c])).unwrap_or_default(), facing);
            let span = |a: f64, b: f64, c: f64| span_with_margin([a, b, c], margin + rounding);
            let [x, y, z] = [span(a[0], b[0], c[0]), span(a[1], b[1], c[1]), span(a[2], b[2], c[2])];
            let bounds = Aabb { min: [x[0], y[0], z[0]], max: [x[1], y[1], z[1]] };
            let heights = span(dot(normal, a), dot(normal, b), dot(normal, c));
            Envelope { bounds, normal: to_f32(normal), heights }
        };
        envelopes.clear();
        envelopes.extend(polyhedron.triangles.iter().map(envelope));
        let bounds = envelopes.iter().fold(Aabb::EMPTY, |all, envelope| all.union(envelope.bounds));
        let slack = rounding / to_mesh.least_stretch();
        PlacedTool { polyhedron, to_mesh: *to_mesh, vertices, envelopes, bounds, slack }
    }
}

impl PlacedTool<'_> {
    /// It faces outward, even if the tool is mirrored.
    #[inline(always)]
    pub fn triangle(&self, id: ToolTriangleId) -> ToolTriangle {
        let triangle = self.polyhedron.triangles[id];
        if self.to_mesh.determinant() < 0.0 { triangle.reversed() } else { triangle }
    }

    #[inline(always)]
    pub fn corners(&self, id: ToolTriangleId) -> [Vec3; 3] {
        let [a, b, c] = self.triangle(id).corners;
        [self.vertices[a], self.vertices[b], self.vertices[c]]
    }

    /// About a unit vector, or zero for a facet with no area.
    #[inline(always)]
    pub fn normal_of(&self, facet: FacetId) -> Vec3 {
        to_f64(self.envelopes[self.polyhedron.facets.triangles_of(facet)[0]].normal)
    }

    /// 1 inside and 0 outside, and other numbers only where the tool crosses itself. It is exact.
    pub fn winding_at(&self, point: Vec3) -> i32 {
        let (in_tool, Bounds { min, max }) = (self.to_mesh.local_point(point), self.polyhedron.bounds);
        let width = largest(sub(max, min));
        if self.bounds.distance_squared(point) > 0.0 || in_tool[0] > max[0] + width {
            return 0;
        }
        let beyond = self.to_mesh.point([max[0] + width + self.slack, in_tool[1], in_tool[2]]);
        let mut winding = 0;
        self.polyhedron.for_each_near_line(in_tool, self.slack, |triangle| {
            winding -= passage([point, beyond], self.corners(triangle), Nudged::Triangle);
        });
        winding
    }
}
