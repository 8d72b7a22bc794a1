//! A mesh in the form that clipping wants: triangles of numbered points, as posed.

use crate::bvh::WIDTH;
use crate::collections::{Id, IdVec, UnionFind, bits, id_type, refill};
use crate::ids::ClusterId;
use crate::math::vector::{Vec3, add, area_vector, dot, length, lerp, sub, to_f64};
use crate::mesh::Mesh;

id_type! {
    /// One of the mesh's points, by its own id, or after those a point that a clip has made.
    ClipPointId,
    /// One of the mesh's triangles, or after those a triangle of a lid.
    TriangleId,
    /// Triangles with consecutive ids, which mostly lie together.
    BatchId,
}

impl BatchId {
    pub const SIZE: u32 = u8::BITS;

    #[inline(always)]
    pub fn triangle(self, lane: usize) -> TriangleId {
        TriangleId(self.0 * Self::SIZE + lane as u32)
    }
}

/// The box round a batch.
#[derive(Clone, Copy)]
pub(super) struct BatchBox {
    pub center: Vec3,
    pub half_size: Vec3,
}

/// A bit for each corner of a triangle that a point is blended from: one at a corner, two on an edge and three inside.
pub(super) type Support = u8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// It bounds a solid, so a cap starts where it is clipped.
    Solid,
    /// It bounds nothing.
    Sheet,
    /// It closes a hole in a solid, and is in no piece.
    Lid,
}

#[derive(Clone, Copy)]
pub(super) struct Source {
    /// Of a lid, these are of a triangle at its rim.
    pub cluster: ClusterId,
    pub lane: u8,
    pub kind: Kind,
    /// It was wound against its neighbours, so its second and third points are exchanged here.
    pub is_flipped: bool,
}

/// Where a point comes from.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    /// A triangle that it is on, or for a point inside a solid, one of that solid's.
    pub triangle: TriangleId,
    /// 0 inside a solid.
    pub support: Support,
}

#[derive(Default)]
pub(super) struct Surface {
    pub corners: IdVec<TriangleId, [ClipPointId; 3]>,
    pub sources: IdVec<TriangleId, Source>,
    pub boxes: IdVec<BatchId, BatchBox>,
    pub positions: IdVec<ClipPointId, Vec3>,
    pub origins: IdVec<ClipPointId, Origin>,
    /// The first point that is not the mesh's.
    pub first_new_point: ClipPointId,
    /// Bounds are this much too large, so that no rounding makes them disagree with a point in them.
    pub margin: f64,
    /// Its volume is negative.
    pub is_inside_out: bool,
}

impl Surface {
    pub fn read(&mut self, mesh: &Mesh) {
        self.first_new_point = ClipPointId(mesh.data.point_end().raw());
        self.corners.clear();
        self.sources.clear();
        refill(&mut self.positions, self.first_new_point.index(), [0.0; 3]);
        refill(&mut self.origins, self.first_new_point.index(), Origin::default());
        let point_of = |vertex| ClipPointId(mesh.data.topology(vertex).point.raw());
        for (cluster, live) in mesh.data.clusters.with_ids() {
            let ((block, stored), (_, leaves)) = (mesh.data.stored(live), mesh.geometry(cluster));
            for lane in bits(live.lanes) {
                let ([a, b, c], positions) =
                    (block.triangle(stored, lane).vertices, leaves[lane / WIDTH].get(lane % WIDTH));
                let points = [point_of(a), point_of(b), point_of(c)];
                let triangle = self.corners.add(points);
                self.sources.push(Source { cluster, lane: lane as u8, kind: Kind::Solid, is_flipped: false });
                for corner in 0..3 {
                    self.positions[points[corner]] = to_f64(positions[corner]);
                    self.origins[points[corner]] = Origin { triangle, support: 1 << corner };
                }
            }
        }
    }

    /// Finds its boxes and its orientation, once it has all its triangles.
    pub fn measure(&mut self, mesh: &Mesh) {
        let (middle, margin, mut volume) = (mesh.bounds().center(), mesh.tolerance(), 0.0);
        self.boxes.clear();
        for first in (0..self.corners.len()).step_by(BatchId::SIZE as usize) {
            let (mut low, mut high) = ([f64::INFINITY; 3], [f64::NEG_INFINITY; 3]);
            for triangle in (first..self.corners.len()).take(BatchId::SIZE as usize).map(TriangleId::new) {
                let corners = self.positions_of(triangle);
                for corner in corners {
                    for k in 0..3 {
                        low[k] = if corner[k] < low[k] { corner[k] } else { low[k] };
                        high[k] = if corner[k] > high[k] { corner[k] } else { high[k] };
                    }
                }
                if self.sources[triangle].kind != Kind::Sheet {
                    volume += dot(area_vector(corners), sub(corners[0], middle));
                }
            }
            let center = lerp(low, high, 0.5);
            self.boxes.push(BatchBox { center, half_size: add(sub(high, center), [margin; 3]) });
        }
        (self.margin, self.is_inside_out) = (margin, volume < 0.0);
    }

    #[inline(always)]
    pub fn add_point(&mut self, position: Vec3, origin: Origin) -> ClipPointId {
        self.origins.push(origin);
        self.positions.add(position)
    }

    /// Forgets the points from this one on.
    pub fn truncate_points(&mut self, end: ClipPointId) {
        self.positions.truncate(end.index());
        self.origins.truncate(end.index());
    }

    /// Turns a triangle round.
    pub fn flip(&mut self, triangle: TriangleId) {
        self.corners[triangle].swap(1, 2);
        self.sources[triangle].is_flipped = true;
        for (corner, point) in self.corners[triangle].into_iter().enumerate() {
            self.origins[point] = Origin { triangle, support: 1 << corner };
        }
    }

    #[inline(always)]
    pub fn positions_of(&self, triangle: TriangleId) -> [Vec3; 3] {
        let [a, b, c] = self.corners[triangle];
        [self.positions[a], self.positions[b], self.positions[c]]
    }

    pub fn area(&self, triangle: TriangleId) -> f64 {
        length(area_vector(self.positions_of(triangle))) / 2.0
    }
}

/// The parts of a surface that its points connect. Each is named by its lowest point.
#[derive(Default)]
pub(super) struct Bodies {
    sets: UnionFind<ClipPointId>,
    pub measures: IdVec<ClipPointId, BodyMeasures>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct BodyMeasures {
    pub area: f64,
    pub lid_area: f64,
}

impl Bodies {
    pub fn find(&mut self, surface: &Surface) {
        self.sets.reset(surface.first_new_point.index());
        surface.corners.iter().for_each(|points| self.sets.join_all(points.iter().copied()));
        refill(&mut self.measures, surface.first_new_point.index(), BodyMeasures::default());
        for (triangle, source) in surface.sources.with_ids() {
            let body = self.of(surface, triangle);
            let BodyMeasures { area, lid_area } = &mut self.measures[body];
            *if source.kind == Kind::Lid { lid_area } else { area } += surface.area(triangle);
        }
    }

    pub fn of(&mut self, surface: &Surface, triangle: TriangleId) -> ClipPointId {
        self.sets.find(surface.corners[triangle][0])
    }
}
