//! The vertices that an edit makes, before they are shared out among its pieces.
//!
//! In: the points where the tool meets the surface, each a [`Blend`] of old vertices. Out: records and point ids for
//! the vertices that the tool asks for at those points.
//!
//! All vertices at one cut point copy one position and skin, so they stay together in every pose.

use super::Blend;
use crate::collections::{Id, IdVec, OptionalId, refill};
use crate::ids::{ClusterId, CutPointId, PointId, ShellId, VertexId};
use crate::math::Side;
use crate::mesh::{Mesh, Topology, triple};

#[derive(Clone, Copy, Debug)]
pub(crate) struct CutPoint {
    /// As posed.
    pub position: [f32; 3],
    pub blend: Blend,
    pub shell: ShellId,
    /// The cluster and lane of a triangle that it is on.
    pub triangle: (ClusterId, u8),
    /// If it is at one of the mesh's own points, the side that keeps that point when the two are severed.
    pub heir: Side,
}

pub(crate) type CutPoints = IdVec<CutPointId, CutPoint>;

/// Its ids continue from the mesh's.
#[derive(Default)]
pub(crate) struct NewVertices {
    pub points: CutPoints,
    /// The two sides get different point ids, since they may end up in one piece and must not hold it together.
    severs_sides: bool,
    first_vertex: VertexId,
    first_point: PointId,
    stride: usize,
    /// One for each vertex, and then stale numbers.
    records: Vec<f32>,
    ids: Vec<Topology>,
    /// For each cut point, a vertex that has its point data. A rigid mesh needs none, and has one only on request.
    first_at_point: IdVec<CutPointId, OptionalId<VertexId>>,
}

impl NewVertices {
    /// Starts afresh with these points, and leaves stale ones in their place.
    pub fn reset(&mut self, mesh: &Mesh, points: &mut CutPoints, severs_sides: bool) {
        std::mem::swap(&mut self.points, points);
        self.severs_sides = severs_sides;
        (self.first_vertex, self.first_point) = (mesh.data.vertex_end(), mesh.data.point_end());
        self.stride = mesh.data.layout.stride;
        self.ids.clear();
        refill(&mut self.first_at_point, self.points.len(), OptionalId::NONE);
    }

    pub fn vertex_end(&self) -> VertexId {
        self.first_vertex.plus(self.ids.len() as u32)
    }

    pub fn point_end(&self) -> PointId {
        self.first_point.plus(2 * self.points.len() as u32)
    }

    /// The side whose vertices this side uses: its own, or the front's if the two can share.
    #[inline(always)]
    pub fn owner(&self, side: Side) -> Side {
        if self.severs_sides { side } else { Side::Front }
    }

    #[inline(always)]
    fn is_severed(&self, point: CutPointId, side: Side) -> bool {
        self.severs_sides && side != self.points[point].heir
    }

    /// Its place among the new vertices, if it is new.
    #[inline(always)]
    fn place(&self, vertex: VertexId) -> Option<usize> {
        vertex.index().checked_sub(self.first_vertex.index())
    }

    /// Any vertex's record, old or new.
    #[inline(always)]
    pub fn record<'a>(&'a self, mesh: &'a Mesh, vertex: VertexId) -> &'a [f32] {
        match self.place(vertex) {
            Some(at) => &self.records[at * self.stride..][..self.stride],
            None => mesh.data.record(vertex),
        }
    }

    /// A new vertex's record.
    #[inline(always)]
    pub(super) fn record_mut(&mut self, vertex: VertexId) -> &mut [f32] {
        &mut self.records[(vertex.index() - self.first_vertex.index()) * self.stride..][..self.stride]
    }

    /// Of any vertex.
    #[inline(always)]
    pub fn topology(&self, mesh: &Mesh, vertex: VertexId) -> Topology {
        self.place(vertex).map_or_else(|| mesh.data.topology(vertex), |at| self.ids[at])
    }

    /// Where any vertex is at rest.
    #[inline(always)]
    pub fn rest_position(&self, mesh: &Mesh, vertex: VertexId) -> [f32; 3] {
        triple(self.record(mesh, vertex), 0)
    }

    /// A vertex at a point, which looks like a blend of old ones. It may be one of those itself.
    #[inline(always)]
    pub fn add_on_surface(&mut self, mesh: &Mesh, point: CutPointId, looks: &Blend, side: Side) -> VertexId {
        if let Some(old) = looks.as_vertex().filter(|_| !self.is_severed(point, side)) {
            return old;
        }
        let vertex = self.add(mesh, point, side);
        looks.of(|old| mesh.data.record(old)).write_looks(&mesh.data.layout, self.record_mut(vertex));
        vertex
    }

    /// A vertex at a point, with its looks unset, as a cap's are until it is painted.
    #[inline(always)]
    pub fn add(&mut self, mesh: &Mesh, point: CutPointId, side: Side) -> VertexId {
        let (vertex, start, cut_point) = (self.vertex_end(), self.ids.len() * self.stride, &self.points[point]);
        let is_severed = self.is_severed(point, side);
        let id = match cut_point.blend.as_vertex() {
            Some(old) if !is_severed && old < self.first_vertex => mesh.data.topology(old).point,
            _ => self.first_point.plus(2 * point.raw() + u32::from(is_severed)),
        };
        self.ids.push(Topology { point: id, shell: cut_point.shell });
        if self.records.len() < start + self.stride {
            self.records.resize(2 * (start + self.stride), 0.0);
        }
        if mesh.data.layout.point_width == 3 {
            self.records[start..start + 3].copy_from_slice(&cut_point.position);
        } else {
            self.write_deformable_point(mesh, point, vertex);
        }
        vertex
    }

    /// A vertex that has a point's position and skin, and that no triangle need use.
    pub fn any_vertex_at(&mut self, mesh: &Mesh, point: CutPointId) -> VertexId {
        let vertex = self.first_at_point[point].get().unwrap_or_else(|| self.add(mesh, point, Side::Front));
        self.first_at_point[point] = vertex.into();
        vertex
    }

    /// A new point that is drawn at `position`, with its skin blended from three others, in the same shell as `like`.
    pub fn add_point_among(
        &mut self,
        mesh: &Mesh,
        among: [CutPointId; 3],
        [u, v]: [f64; 2],
        position: [f32; 3],
        like: CutPointId,
    ) -> CutPointId {
        let blend = Blend::in_triangle(among.map(|point| self.any_vertex_at(mesh, point)), u, v);
        self.add_point(CutPoint { position, blend, ..self.points[like] })
    }

    pub fn add_point(&mut self, point: CutPoint) -> CutPointId {
        self.first_at_point.push(OptionalId::NONE);
        self.points.add(point)
    }

    fn write_deformable_point(&mut self, mesh: &Mesh, point: CutPointId, vertex: VertexId) {
        let (first, stride) = (self.first_vertex.index(), self.stride);
        let (earlier, record) = self.records.split_at_mut((vertex.index() - first) * stride);
        let record_of = |other: VertexId| match other.index().checked_sub(first) {
            Some(at) => &earlier[at * stride..][..stride],
            None => mesh.data.record(other),
        };
        if let Some(twin) = self.first_at_point[point].get() {
            let width = mesh.data.layout.point_width;
            record[..width].copy_from_slice(&record_of(twin)[..width]);
        } else {
            let CutPoint { position, blend, .. } = self.points[point];
            blend.of(record_of).write_point(mesh, position, record);
            self.first_at_point[point] = vertex.into();
        }
    }
}
