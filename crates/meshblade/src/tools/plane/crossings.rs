//! Finds where the plane crosses the edges of the triangles that it meets.
//!
//! In: those triangles. Out: a crossing for each pair of vertices, a cut point for each pair of points, and how each
//! triangle lies.
//!
//! ```text
//!            front
//!             /\
//!   ---- up  *  *  down ----     Going round a triangle, its boundary goes up to the front at one crossing,
//!           /____\               and down to the back at another. A vertex on the plane is a crossing too.
//!            back
//! ```
//!
//! Crossings and points are named by ids, and an edge is always measured from its front end. So neighbours get the
//! very same point, across a UV seam too, and the outline of a closed mesh closes.

use super::classify::Slab;
use crate::collections::{Id, IdVec, OptionalId, PairTable, bits, id_type, prefetch};
use crate::edit::{Blend, CutPoint, CutPoints};
use crate::ids::{ClusterId, CutPointId, VertexId};
use crate::math::Side;
use crate::math::vector::{Vec3, area_vector, dot, lerp, to_f32, to_f64};
use crate::mesh::{ClusterMask, Mesh, Triangle};
use crate::tools::rigid::move_as_one;

id_type! {
    /// An [`EdgeCrossing`].
    CrossingId,
    /// A [`MetTriangle`].
    MetTriangleId,
}

/// A cut point as one pair of vertices sees it. Across a seam, two crossings share a point.
#[derive(Clone, Copy)]
pub(super) struct EdgeCrossing {
    /// The edge's front and back vertex, or twice a vertex that is on the plane.
    pub ends: [VertexId; 2],
    /// From the front end.
    pub t: f64,
    pub point: CutPointId,
    /// A weld has moved it off its edge.
    pub is_moved: bool,
    /// The triangle that goes up here, and the one that goes down.
    pub up: OptionalId<MetTriangleId>,
    pub down: OptionalId<MetTriangleId>,
}

impl EdgeCrossing {
    #[inline(always)]
    pub fn is_at_vertex(&self) -> bool {
        self.ends[0] == self.ends[1]
    }

    #[inline(always)]
    pub fn end_on(&self, side: Side) -> VertexId {
        self.ends[side as usize]
    }
}

#[derive(Clone, Copy)]
pub(super) enum Contact {
    /// It has corners on both sides.
    Crosses { up: CrossingId, down: CrossingId },
    /// It belongs to one side, and has a crossing at each corner that is on the plane.
    Touches { side: Side, corners: [OptionalId<CrossingId>; 3] },
}

/// A triangle that is not wholly beyond the slab.
#[derive(Clone, Copy)]
pub(super) struct MetTriangle {
    pub triangle: Triangle,
    pub cluster: ClusterId,
    pub lane: u8,
    pub contact: Contact,
    /// It may be part of a polygon that an earlier cut made, and that is flat in any pose.
    pub is_in_flat_polygon: bool,
}

impl MetTriangle {
    pub fn crossings(&self) -> impl Iterator<Item = CrossingId> + use<> {
        let crossings = match self.contact {
            Contact::Crosses { up, down } => [up.into(), down.into(), OptionalId::NONE],
            Contact::Touches { corners, .. } => corners,
        };
        crossings.into_iter().filter_map(OptionalId::get)
    }
}

#[derive(Default)]
pub(super) struct Crossings {
    pub points: CutPoints,
    /// How many triangles reach each point.
    pub uses: IdVec<CutPointId, u32>,
    pub edges: IdVec<CrossingId, EdgeCrossing>,
    pub triangles: IdVec<MetTriangleId, MetTriangle>,
    by_vertices: PairTable,
    by_points: PairTable,
}

struct Corner {
    vertex: VertexId,
    position: Vec3,
    /// Above the plane.
    height: f64,
    /// The cluster and lane of its triangle.
    triangle: (ClusterId, u8),
}

/// The places of the corners where a triangle's boundary goes from one side to the other: the two ends of an edge,
/// or twice a corner that is on the plane. `from` and `to` have a bit for each corner on those sides.
#[inline(always)]
fn passage(from: usize, to: usize) -> [usize; 2] {
    let edges = from & (to >> 1 | to << 2);
    let start = if edges != 0 { edges } else { !(from | to) }.trailing_zeros() as usize % 3;
    [start, if edges != 0 { (start + 1) % 3 } else { start }]
}

/// Whether an earlier cut made a triangle, and every pose moves its corners alike.
#[inline(always)]
fn is_in_flat_polygon(mesh: &Mesh, Triangle { vertices, face }: Triangle) -> bool {
    face.is_made_by_cut && !face.is_bent && move_as_one(mesh, vertices)
}

impl Crossings {
    pub fn find(&mut self, mesh: &Mesh, slab: &Slab, met: &[ClusterMask]) {
        let count: usize = met.iter().map(|mask| mask.lanes.count_ones() as usize).sum();
        self.by_vertices.reset(3 * count);
        self.by_points.reset(3 * count);
        self.points.clear();
        self.uses.clear();
        self.edges.clear();
        self.triangles.clear();
        for mask in met {
            let (block, cluster) = mesh.data.stored(&mesh.data.clusters[mask.cluster]);
            let triangles = bits(mask.lanes).map(|lane| block.triangle(cluster, lane));
            prefetch(triangles.map(|triangle| {
                u32::from(triangle.face.submesh) ^ mesh.data.topology(triangle.vertices[0]).point.raw()
            }));
        }
        for mask in met {
            bits(mask.lanes).for_each(|lane| self.add_triangle(mesh, slab, mask.cluster, lane));
        }
    }

    #[inline(always)]
    pub fn point_of(&self, crossing: CrossingId) -> CutPointId {
        self.edges[crossing].point
    }

    #[inline(always)]
    fn add_triangle(&mut self, mesh: &Mesh, slab: &Slab, cluster: ClusterId, lane: usize) {
        let (triangle, positions) = (mesh.data.triangle(cluster, lane), mesh.corners(cluster, lane).map(to_f64));
        let corner = |k: usize| Corner {
            vertex: triangle.vertices[k],
            position: positions[k],
            height: slab.plane.distance(positions[k]),
            triangle: (cluster, lane as u8),
        };
        let corners = [corner(0), corner(1), corner(2)];
        let corners_where = |is_beyond: &dyn Fn(f64) -> bool| {
            (0..3).fold(0, |mask, k| mask | usize::from(is_beyond(corners[k].height)) << k)
        };
        let front = corners_where(&|height| height > slab.half_width);
        let back = corners_where(&|height| height < -slab.half_width);
        let contact = if front != 0 && back != 0 {
            let [start, end] = passage(back, front);
            let up = self.crossing(mesh, &corners[end], &corners[start]);
            let [start, end] = passage(front, back);
            let down = self.crossing(mesh, &corners[start], &corners[end]);
            self.edges[up].up = self.triangles.next_id().into();
            self.edges[down].down = self.triangles.next_id().into();
            Contact::Crosses { up, down }
        } else {
            // A face in the plane goes to the piece that it faces away from.
            let is_front = front != 0 || (back == 0 && dot(area_vector(positions), slab.plane.normal()) < 0.0);
            let at_corner = |k: usize| match (front | back) >> k & 1 {
                0 => self.crossing(mesh, &corners[k], &corners[k]).into(),
                _ => OptionalId::NONE,
            };
            Contact::Touches {
                side: if is_front { Side::Front } else { Side::Back },
                corners: [0, 1, 2].map(at_corner),
            }
        };
        let is_in_flat_polygon = is_in_flat_polygon(mesh, triangle);
        self.triangles.push(MetTriangle { triangle, cluster, lane: lane as u8, contact, is_in_flat_polygon });
    }

    /// The crossing between two corners, which is made if no neighbour has made it.
    #[inline(always)]
    fn crossing(&mut self, mesh: &Mesh, front: &Corner, back: &Corner) -> CrossingId {
        let ends = [front.vertex, back.vertex];
        let (number, is_new) = self.by_vertices.number([ends[0].raw(), ends[1].raw()]);
        if is_new {
            let t = if ends[0] == ends[1] { 0.0 } else { front.height / (front.height - back.height) };
            let (from, to) = (mesh.data.topology(ends[0]), mesh.data.topology(ends[1]));
            let (point, is_new) = self.by_points.number([from.point.raw(), to.point.raw()]);
            if is_new {
                let position = to_f32(lerp(front.position, back.position, t));
                self.points.push(CutPoint {
                    position,
                    blend: Blend::on_edge(ends, t),
                    shell: from.shell,
                    triangle: front.triangle,
                    heir: Side::Front,
                });
                self.uses.push(0);
            }
            let (point, none) = (CutPointId::new(point), OptionalId::NONE);
            self.edges.push(EdgeCrossing { ends, t, point, is_moved: false, up: none, down: none });
        }
        let crossing = CrossingId::new(number);
        self.uses[self.edges[crossing].point] += 1;
        crossing
    }
}
