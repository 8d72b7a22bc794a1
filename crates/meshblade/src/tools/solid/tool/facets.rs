//! Groups a tool's triangles by how their caps are made.
//!
//! A facet is a flat polygon, and is filled as one, so that its diagonals leave no points behind. A chart is the facets
//! whose caps share vertices: they are joined by smooth edges, and face along one axis, which their texture is
//! projected along.

use std::ops::Range;

use super::polyhedron::{FacetId, ToolTriangle, ToolTriangleId, ToolVertexId};
use crate::collections::{Id, IdVec, OptionalId, UnionFind};
use crate::math::Bounds;
use crate::math::triangle::barycentric;
use crate::math::vector::{Vec3, area_vector, distance_squared, dot, largest, largest_axis, length, mix, sub, unit};

/// A facet's corners are within this share of the tool's size of its plane: about the rounding of f32.
const FLATNESS: f64 = 2e-7;
/// Unit normals whose squared distance is less are the same.
const SAME_NORMAL: f64 = 1e-6;

pub struct Facet {
    /// In [`Facets::triangles`]. The first is the largest, and gives the plane and the normals.
    range: Range<usize>,
    pub chart: u32,
    /// The unit axis that the chart faces along.
    pub facing: Vec3,
}

pub struct Facets {
    /// In the order of their charts.
    pub list: IdVec<FacetId, Facet>,
    pub of_triangle: IdVec<ToolTriangleId, FacetId>,
    triangles: Vec<ToolTriangleId>,
}

struct Surface<'a> {
    vertices: &'a IdVec<ToolVertexId, Vec3>,
    triangles: &'a IdVec<ToolTriangleId, ToolTriangle>,
    normals: &'a IdVec<ToolTriangleId, [Vec3; 3]>,
    flatness: f64,
}

impl Surface<'_> {
    fn corners(&self, id: ToolTriangleId) -> [Vec3; 3] {
        self.triangles[id].corners.map(|vertex| self.vertices[vertex])
    }

    fn area_vector(&self, id: ToolTriangleId) -> Vec3 {
        area_vector(self.corners(id))
    }

    /// Whether a triangle goes on from a facet's first one, both in its plane and in how its normals vary.
    fn continues(&self, first: ToolTriangleId, other: ToolTriangleId) -> bool {
        let (base, Some(normal)) = (self.corners(first), unit(self.area_vector(first))) else { return false };
        let fits = |(corner, shading): (Vec3, Vec3)| {
            dot(sub(corner, base[0]), normal).abs() <= self.flatness
                && distance_squared(mix(self.normals[first], barycentric(&base, corner)), shading) < SAME_NORMAL
        };
        dot(normal, self.area_vector(other)) > 0.0 && self.corners(other).into_iter().zip(self.normals[other]).all(fits)
    }

    fn is_smooth_between(&self, a: ToolTriangleId, b: ToolTriangleId) -> bool {
        let corners = |id: ToolTriangleId| self.triangles[id].corners.into_iter().zip(self.normals[id]);
        corners(a).all(|(vertex, normal)| {
            corners(b).all(|other| other.0 != vertex || distance_squared(normal, other.1) < SAME_NORMAL)
        })
    }

    fn smooth_regions(&self) -> UnionFind<ToolTriangleId> {
        let mut regions = UnionFind::default();
        regions.reset(self.triangles.len());
        for (id, triangle) in self.triangles.with_ids() {
            for other in triangle.neighbours.into_iter().filter(|other| id < *other) {
                if self.is_smooth_between(id, other) {
                    regions.join(id, other);
                }
            }
        }
        regions
    }

    /// Grows each facet from the largest triangle that is left. Returns the triangles, and each facet's range of them.
    fn grow_facets(&self) -> (Vec<ToolTriangleId>, Vec<Range<usize>>) {
        let mut by_area: Vec<_> =
            self.triangles.ids().map(|id| (!length(self.area_vector(id)).to_bits(), id)).collect();
        by_area.sort_unstable();
        let (mut members, mut ranges, mut is_taken) = (Vec::new(), Vec::new(), vec![false; by_area.len()]);
        for (_, first) in by_area {
            if std::mem::replace(&mut is_taken[first.index()], true) {
                continue;
            }
            let (start, mut next) = (members.len(), members.len());
            members.push(first);
            while let Some(&member) = members.get(next) {
                for other in self.triangles[member].neighbours {
                    if !is_taken[other.index()] && self.continues(first, other) {
                        is_taken[other.index()] = true;
                        members.push(other);
                    }
                }
                next += 1;
            }
            ranges.push(start..members.len());
        }
        (members, ranges)
    }
}

impl Facets {
    pub(super) fn find(
        vertices: &IdVec<ToolVertexId, Vec3>,
        triangles: &IdVec<ToolTriangleId, ToolTriangle>,
        normals: &IdVec<ToolTriangleId, [Vec3; 3]>,
        bounds: &Bounds,
    ) -> Self {
        let surface = Surface { vertices, triangles, normals, flatness: FLATNESS * largest(bounds.size()) };
        let ((members, ranges), mut regions) = (surface.grow_facets(), surface.smooth_regions());
        let mut facet = |range: Range<usize>| {
            let (first, mut facing) = (members[range.start], [0.0; 3]);
            let (normal, region) = (surface.area_vector(first), regions.find(first));
            let axis = largest_axis(normal);
            facing[axis] = normal[axis].signum();
            Facet { range, chart: 6 * region.raw() + 2 * axis as u32 + u32::from(normal[axis] < 0.0), facing }
        };
        let mut list: IdVec<FacetId, Facet> = ranges.into_iter().map(&mut facet).collect();
        list.sort_unstable_by_key(|facet| (facet.chart, facet.range.start));
        let mut of_triangle = vec![OptionalId::NONE; members.len()];
        for (id, facet) in list.with_ids() {
            members[facet.range.clone()].iter().for_each(|member| of_triangle[member.index()] = id.into());
        }
        Self { list, of_triangle: of_triangle.into_iter().filter_map(OptionalId::get).collect(), triangles: members }
    }

    /// The largest first.
    #[inline(always)]
    pub fn triangles_of(&self, facet: FacetId) -> &[ToolTriangleId] {
        &self.triangles[self.list[facet].range.clone()]
    }
}
