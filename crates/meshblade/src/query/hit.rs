use std::cmp::Ordering;
use std::fmt;
use std::ops::Deref;

use super::kernel::{Place, tie_order};
use crate::attribute::Attribute;
use crate::collections::bits;
use crate::ids::{ClusterId, VertexId};
use crate::math::Transform;
use crate::math::vector::{Vec3, area_vector, mix, scale, to_f32, to_f64, unit};
use crate::mesh::{Face, LiveCluster, Mesh, triple};

/// Where a ray or a [`Search`](crate::Search) met a mesh. All but `t` is worked out when it is asked for.
/// Points and normals are in the query's space: the world's, for a scene.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub(super) mesh: &'a Mesh,
    pub(super) to_world: Option<&'a Transform>,
    pub(super) t: f64,
    /// Each corner's share. A share is 0 only exactly on the opposite edge.
    pub(super) weights: [f32; 3],
    pub(super) cluster: ClusterId,
    pub(super) lane: u32,
}

/// An attribute's numbers at a hit. It is used as a slice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    values: [f32; 16],
    width: usize,
}

impl Deref for Sample {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.values[..self.width]
    }
}

/// As `map`, which is not always inlined, and would then wait for each corner's memory in turn.
#[inline(always)]
fn each<T, U>([a, b, c]: [T; 3], convert: impl Fn(T) -> U) -> [U; 3] {
    [convert(a), convert(b), convert(c)]
}

impl<'a> Hit<'a> {
    /// The distance along the ray, in multiples of its direction. Each query of a search says what it gives here.
    #[inline]
    pub fn t(&self) -> f64 {
        self.t
    }

    /// The mesh that was hit.
    pub fn mesh(&self) -> &'a Mesh {
        self.mesh
    }

    #[inline(always)]
    pub(super) fn face(&self) -> Face {
        let (block, cluster) = self.mesh.data.stored(&self.mesh.data.clusters[self.cluster]);
        block.face(cluster, self.lane as usize)
    }

    #[inline(always)]
    pub(super) fn place(&self) -> Place {
        (self.cluster, self.lane)
    }

    /// Orders hits at one distance. It is equal only for hits on one triangle.
    pub(crate) fn tie_order(&self) -> (u32, Place) {
        tie_order(&self.mesh.data, self.place())
    }

    #[inline]
    pub(crate) fn vertices(&self) -> [VertexId; 3] {
        self.mesh.data.triangle(self.cluster, self.lane as usize).vertices
    }

    /// The number of the triangle in the source mesh, for a piece too. `None` on a cap.
    #[inline]
    pub fn triangle(&self) -> Option<usize> {
        self.face().source_triangle()
    }

    /// The number of the triangle in the mesh's export. It takes a step for about every fifty triangles of the mesh.
    pub fn exported_triangle(&self) -> usize {
        let (data, submesh) = (&*self.mesh.data, self.face().submesh);
        let before = |(id, live): (ClusterId, &LiveCluster)| {
            let (block, cluster) = data.stored(live);
            let earlier = match id.cmp(&self.cluster) {
                Ordering::Less => cluster.drawn(live),
                Ordering::Equal => cluster.drawn(live) & ((1 << self.lane) - 1),
                Ordering::Greater => 0,
            };
            let comes_first =
                |lane: &usize| (block.face(cluster, *lane).submesh, earlier >> lane & 1 == 0) < (submesh, true);
            match cluster.submesh().map(|only| only.cmp(&submesh)) {
                Some(Ordering::Less) => cluster.drawn(live).count_ones() as usize,
                Some(Ordering::Equal) => earlier.count_ones() as usize,
                Some(Ordering::Greater) => 0,
                None => bits(cluster.drawn(live)).filter(comes_first).count(),
            }
        };
        data.clusters.with_ids().map(before).sum()
    }

    /// The part of a [`Model`](crate::Model) that was hit, on a cap too. It is 0 for any other mesh.
    pub fn part(&self) -> usize {
        self.face().part(&self.mesh.data.layout)
    }

    /// The submesh.
    #[inline]
    pub fn submesh(&self) -> usize {
        self.face().submesh.into()
    }

    /// `[u, v]`, with the point at `a + u(b − a) + v(c − a)` of the [corners](Self::corners).
    #[inline]
    pub fn barycentric(&self) -> [f64; 2] {
        [self.weights[1].into(), self.weights[2].into()]
    }

    #[inline(always)]
    pub(crate) fn local_corners(&self) -> [Vec3; 3] {
        each(self.mesh.corners(self.cluster, self.lane as usize), to_f64)
    }

    /// The corners of the triangle that was hit, which in a piece may be a fragment of its source triangle.
    #[inline]
    pub fn corners(&self) -> [[f64; 3]; 3] {
        each(self.local_corners(), |corner| self.to_world.map_or(corner, |to_world| to_world.point(corner)))
    }

    #[inline]
    fn shares(&self) -> Vec3 {
        let [a, b, c] = to_f64(self.weights);
        scale([a, b, c], 1.0 / (a + b + c))
    }

    #[inline(always)]
    fn blend(&self, corners: [Vec3; 3]) -> Vec3 {
        mix(corners, self.shares())
    }

    /// The point on the surface.
    pub fn point(&self) -> [f64; 3] {
        self.blend(self.corners())
    }

    #[inline(always)]
    fn outward(&self, normal: Vec3) -> Vec3 {
        self.to_world.map_or_else(|| unit(normal).unwrap_or_default(), |to_world| to_world.normal(normal))
    }

    /// The unit normal of the triangle's front, whichever face was hit.
    #[inline(always)]
    pub fn face_normal(&self) -> [f64; 3] {
        self.outward(area_vector(self.local_corners()))
    }

    /// The unit normal for shading, interpolated and posed; the face's where the mesh has none.
    #[inline]
    pub fn normal(&self) -> [f64; 3] {
        let smooth = self.mesh.data.layout.normal.map(|offset| self.outward(self.direction(Attribute::Normal, offset)));
        smooth.filter(|normal| *normal != [0.0; 3]).unwrap_or_else(|| self.face_normal())
    }

    /// Not yet of unit length.
    #[inline(always)]
    fn direction(&self, attribute: Attribute, offset: usize) -> Vec3 {
        let data = &self.mesh.data;
        let records = each(self.vertices(), |vertex| data.record(vertex));
        self.blend(match self.mesh.pose() {
            Some(pose) => each(records, |record| pose.direction(&data.layout, record, attribute, offset)),
            None => each(records, |record| to_f64(triple(record, offset))),
        })
    }

    /// One set of texture coordinates, if the mesh has it.
    #[inline]
    pub fn uv(&self, set: u8) -> Option<[f32; 2]> {
        let (data, offset) = (&self.mesh.data, self.mesh.data.layout.channel(Attribute::Uv(set))?.offset);
        let corners = each(self.vertices(), |vertex| &data.record(vertex)[offset..offset + 2]);
        let [u, v, _] = to_f32(self.blend(each(corners, |uv| [uv[0].into(), uv[1].into(), 0.0])));
        Some([u, v])
    }

    /// Any attribute, interpolated, in the mesh's own space. Normals and tangents are posed unit vectors.
    /// Joints, weights and a tangent's sign are those of the nearest corner.
    pub fn sample(&self, attribute: Attribute) -> Option<Sample> {
        let channel = self.mesh.data.layout.channel(attribute)?;
        let corners = self.vertices().map(|vertex| &self.mesh.data.record(vertex)[channel.range()]);
        let shares = self.shares();
        let nearest = (1..3).fold(0, |best, k| if shares[k] > shares[best] { k } else { best });
        let mut sample = Sample { values: [0.0; 16], width: channel.width };
        sample.values[..channel.width].copy_from_slice(corners[nearest]);
        match attribute {
            Attribute::Joints | Attribute::Weights => {}
            Attribute::Position => sample.values[..3].copy_from_slice(&to_f32(self.blend(self.local_corners()))),
            Attribute::Normal | Attribute::Tangent => {
                let direction = unit(self.direction(attribute, channel.offset)).unwrap_or_default();
                sample.values[..3].copy_from_slice(&to_f32(direction));
            }
            _ => (0..channel.width).for_each(|k| {
                sample.values[k] = (0..3).map(|c| shares[c] * f64::from(corners[c][k])).sum::<f64>() as f32;
            }),
        }
        Some(sample)
    }
}

impl fmt::Debug for Hit<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut hit = f.debug_struct("Hit");
        hit.field("t", &self.t)
            .field("triangle", &self.triangle())
            .field("point", &self.point())
            .finish_non_exhaustive()
    }
}
