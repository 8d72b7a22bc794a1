//! Decals: scorch marks, blood and bullet holes that lie on the surface.
//!
//! In: a mesh as it is posed and placed, and a box that projects a picture. Out: the triangles in that box, clipped to it.
//!
//! Their new vertices are blended as a cut's are, so a decal has its mesh's skin and morphs, and moves with it.

use std::f64::consts::{FRAC_PI_2, PI};
use std::ops::ControlFlow;

use super::Blend;
use crate::error::{Result, require};
use crate::math::vector::{Vec3, basis, cross, dot, is_in_world, mix, scale, to_f32, to_f64, unit};
use crate::math::{Bounds, Transform};
use crate::mesh::{Arrays, Mesh};
use crate::query::{Cuboid, Hit, Search};

/// A box that throws a picture along its length.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct DecalBox {
    /// In its own space it is the unit cube, and x and y are the picture's u and v.
    pub(crate) cuboid: Cuboid,
    direction: Vec3,
    /// The cosine of the widest angle.
    least_facing: f64,
}

impl DecalBox {
    /// A box about `center`, whose `size` is the picture's width and height, and then its depth along `direction`. The
    /// picture's top is towards `up`, unless that lies along `direction`. Faces that turn away get nothing.
    pub fn new<T: Into<f64>>(center: [T; 3], direction: [T; 3], up: [T; 3], size: [T; 3]) -> Result<Self> {
        let [center, direction, up, size] = [center, direction, up, size].map(to_f64);
        require([center, up, size].into_iter().all(is_in_world), "decal box", "a number is not finite, or over 1e18")?;
        require(size.iter().all(|side| *side > 0.0), "decal box", "its size is not above 0")?;
        let forward = unit(direction);
        require(forward.is_some(), "decal box", "its direction has no length, or is not finite")?;
        let forward = forward.unwrap_or_default();
        let is_clear = |side: &Vec3| dot(*side, *side) > 1e-18 * dot(up, up);
        let right = Some(cross(forward, up)).filter(is_clear).and_then(unit).unwrap_or(basis(forward)[0]);
        let [u, v, w] = [scale(right, size[0]), scale(cross(forward, right), size[1]), scale(forward, size[2])];
        let placement =
            Transform::from_rows([0, 1, 2].map(|k| [u[k], v[k], w[k], center[k] - (u[k] + v[k] + w[k]) / 2.0]))?;
        let cuboid = Cuboid::new(Bounds { min: [0.0; 3], max: [1.0; 3] }, &placement)?;
        Self { cuboid, direction: forward, least_facing: 0.0 }.widest_angle(FRAC_PI_2)
    }

    /// Leaves out faces that turn by more than this many radians from head-on, where the picture would smear.
    /// π takes all, back faces too.
    pub fn widest_angle(self, angle: f64) -> Result<Self> {
        require((0.0..=PI).contains(&angle), "decal box", "its widest angle is not from 0 to π")?;
        // A face at a right angle, which rounding could put on either side, gets nothing by default.
        let margin = if angle == FRAC_PI_2 { 1e-6 } else { -1e-12 };
        Ok(Self { least_facing: libm::cos(angle) + margin, ..self })
    }
}

/// The triangles that a [`DecalBox`] draws on. Keep one, and a warm decal allocates nothing.
///
/// ```
/// use meshblade::{Decal, DecalBox};
///
/// # let cube = meshblade_testkit::shapes::cube().textured_mesh();
/// let mut scorch = Decal::new();
/// cube.search().decal(&DecalBox::new([0.5, 0.5, 1.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0], [0.4; 3])?, &mut scorch);
/// assert!(scorch.arrays().positions().iter().all(|[x, _, z]| (0.29..0.71).contains(x) && *z == 1.0));
/// assert!(scorch.uvs().contains(&[1.0, 1.0]));
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Decal {
    arrays: Arrays,
    uvs: Vec<[f32; 2]>,
    records: Vec<f32>,
    indices: Vec<u32>,
}

impl Decal {
    /// An empty decal.
    pub fn new() -> Self {
        Self::default()
    }

    /// Its triangles, with all of the mesh's attributes, as the mesh would export them: in its own space, at rest, and
    /// with its joints and weights. Draw them as the mesh is drawn, with a depth bias.
    pub fn arrays(&self) -> &Arrays {
        &self.arrays
    }

    /// Where each vertex is in the picture, from 0 to 1, with v = 0 at its top.
    pub fn uvs(&self) -> &[[f32; 2]] {
        &self.uvs
    }

    /// A mesh with the pose and the attributes of the one that it was made on, and the picture's UVs as set 0. An empty
    /// decal is an error.
    pub fn to_mesh(&self, source: &Mesh) -> Result<Mesh> {
        let arrays = self.arrays();
        let channels = source.attributes().filter_map(|(kind, width)| Some((kind, width, arrays.attribute(kind)?)));
        let builder = Mesh::builder(arrays.positions(), arrays.indices());
        let builder = channels.fold(builder, |builder, (kind, width, values)| builder.attribute(kind, width, values));
        source.pose().iter().fold(builder.uvs(0, self.uvs()).build(), |mesh, pose| mesh?.posed(pose))
    }

    /// Whether it has no triangle.
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// Adds a convex polygon that lies in a hit's triangle, whose corners are at `projected` in the decal box.
    fn add_polygon(&mut self, hit: &Hit<'_>, polygon: &[Vec3], projected: [Vec3; 3]) {
        let (mesh, vertices, first) = (hit.mesh(), hit.vertices(), self.uvs.len() as u32);
        let layout = &*mesh.data.layout;
        for &shares in polygon {
            let blend = match shares.iter().position(|share| *share == 1.0) {
                Some(corner) => Blend::at_vertex(vertices[corner]),
                None => Blend::in_triangle(vertices, shares[1], shares[2]).moved(),
            };
            let (blended, start) = (blend.of(|vertex| mesh.data.record(vertex)), self.records.len());
            self.records.resize(start + layout.stride, 0.0);
            let (record, posed) = (&mut self.records[start..], to_f32(mix(hit.local_corners(), shares)));
            blended.write_point(mesh, posed, record);
            blended.write_looks(layout, record);
            if mesh.pose().is_some_and(|pose| pose.replaces_positions()) {
                record[..3].copy_from_slice(&posed);
            }
            let [u, v, _] = to_f32(mix(projected, shares)).map(|x| x.clamp(0.0, 1.0));
            self.uvs.push([u, v]);
        }
        self.indices.extend((2..polygon.len() as u32).flat_map(|corner| [first, first + corner - 1, first + corner]));
    }
}

impl Search<'_, '_> {
    /// Replaces `decal` with what a decal box draws on. The filter is shown a point of each triangle that is in the box.
    pub fn decal(&self, decal_box: &DecalBox, decal: &mut Decal) {
        decal.uvs.clear();
        decal.records.clear();
        decal.indices.clear();
        self.target.for_each_triangle_in(&|bounds| decal_box.cuboid.may_overlap(bounds), &mut |place, corners| {
            if let Some((polygon, projected)) = decal_box.cuboid.clip(corners)
                && polygon.corners().len() > 2
                && let Some(hit) = self.accepted(place, polygon.middle(), 0.0)
                && -dot(hit.face_normal(), decal_box.direction) >= decal_box.least_facing
            {
                decal.add_polygon(&hit, polygon.corners(), projected);
            }
            ControlFlow::Continue(())
        });
        decal.arrays.fill_from_records(&self.target.mesh.data.layout, &decal.records, &decal.indices);
    }
}
