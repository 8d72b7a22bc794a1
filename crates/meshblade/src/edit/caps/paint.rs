//! Sets the attributes of a cap's vertices.
//!
//! In: the face of the tool, the options, and perhaps a triangle to take the colour of. Out: normals, tangents, texture
//! coordinates and colours.
//!
//! Texture coordinates are a flat projection along the face's axes, so the two caps of one region get the same.

use super::surface::middle;
use super::{Cap, CapPatch, CapUv};
use crate::attribute::{Attribute, MOST_INFLUENCES};
use crate::edit::NewVertices;
use crate::ids::CutPointId;
use crate::math::vector::{Vec2, Vec3, cross, dot, scale, to_f32, to_f64, unit};
use crate::math::{Aabb, Side};
use crate::mesh::{Layout, Mesh, Pose, Triangle};

/// What the two caps of one region share.
pub(super) struct Paint<'a> {
    axes: [Vec3; 2],
    uv_scale: Vec2,
    uv_shift: Vec2,
    color: [f32; 4],
    /// The records of the triangle whose texture coordinates and colours replace those.
    surface: Option<[&'a [f32]; 3]>,
}

/// The scale and shift that centre one box in another, as large as fits, with its proportions kept.
fn fit(bounds: Aabb<2>, min: [f32; 2], max: [f32; 2]) -> (Vec2, Vec2) {
    let [low, high, min, max] = [bounds.min, bounds.max, min, max].map(|corner| corner.map(f64::from));
    let largest = [0, 1].map(|k| (max[k] - min[k]).abs() / (high[k] - low[k])).into_iter().fold(1e30, f64::min);
    let scale = [0, 1].map(|k| largest.copysign(max[k] - min[k]));
    (scale, [0, 1].map(|k| (min[k] + max[k] - (low[k] + high[k]) * scale[k]) / 2.0))
}

impl<'a> Paint<'a> {
    pub fn new(
        mesh: &'a Mesh,
        vertices: &NewVertices,
        points: &[CutPointId],
        CapPatch { face, curvature, .. }: &CapPatch,
        cap: &Cap,
        surface: Option<Triangle>,
    ) -> Self {
        let (uv_scale, uv_shift) = match cap.uv {
            CapUv::Scale(repeats) => ([repeats; 2], [0.0; 2]),
            CapUv::Depth(_) => ([1.0; 2], [0.0; 2]),
            CapUv::Fit { min, max } => {
                let project = |position: [f32; 3]| face.axes.map(|axis| dot(axis, to_f64(position)));
                let bounds = match curvature {
                    Some(curvature) => Aabb::around(curvature.extent.corners().map(project)),
                    None => Aabb::around(points.iter().map(|point| project(vertices.points[*point].position))),
                };
                fit(bounds.grown(mesh.noise()), min, max)
            }
        };
        let surface = surface.map(|triangle| triangle.vertices.map(|vertex| mesh.data.record(vertex)));
        Self { axes: face.axes, uv_scale, uv_shift, color: cap.color, surface }
    }
}

/// How the cap of one side is painted. Its directions are as posed.
pub(super) struct CapAttributes<'a> {
    paint: &'a Paint<'a>,
    /// 1 if it faces as the tool does, and else -1.
    facing: f64,
    normal: Vec3,
    tangent: Vec3,
    bitangent_sign: f32,
    /// The last skin that was met, and its normal and tangent at rest. Neighbours mostly have one skin.
    last: Option<([f32; 2 * MOST_INFLUENCES], [Vec3; 2])>,
}

impl<'a> CapAttributes<'a> {
    pub fn new(paint: &'a Paint<'a>, patch: &CapPatch, side: Side) -> Self {
        // The back piece's cap faces the front.
        let facing = if (side == Side::Back) != patch.is_inside_out { 1.0 } else { -1.0 };
        let [u_sign, v_sign] = paint.uv_scale.map(f64::signum);
        let (normal, tangent) = (scale(patch.face.normal, facing), scale(paint.axes[0], u_sign));
        Self { paint, facing, normal, tangent, bitangent_sign: (facing * u_sign * v_sign) as f32, last: None }
    }

    /// Takes the tool's normal at the next point of a curved cap. Its tangent is the way in which v stays the same.
    pub fn turn_to(&mut self, normal: Vec3) {
        let Paint { axes: [u, v], uv_scale, .. } = *self.paint;
        let tangent = unit(cross(v, normal)).unwrap_or(u);
        (self.normal, self.tangent) = (scale(normal, self.facing), scale(tangent, uv_scale[0].signum()));
        self.last = None;
    }

    /// The normal and tangent that a record's skin turns into the face's own.
    fn unskinned(&mut self, pose: &Pose, layout: &Layout, record: &[f32]) -> [Vec3; 2] {
        let skin = &record[3..3 + 2 * layout.influences];
        if let Some((_, directions)) = self.last.as_ref().filter(|(last, _)| last.starts_with(skin)) {
            return *directions;
        }
        let directions = pose.matrix(layout, record).map_or([self.normal, self.tangent], |matrix| {
            [matrix.inverse().normal(self.normal), unit(matrix.local_vector(self.tangent)).unwrap_or(self.tangent)]
        });
        self.last = Some((std::array::from_fn(|k| skin.get(k).copied().unwrap_or_default()), directions));
        directions
    }

    /// Sets all of a record but its point. `position` is as posed, and `depth` goes to the first set of UVs.
    #[inline(always)]
    pub fn write(&mut self, mesh: &Mesh, position: [f32; 3], mut depth: Option<f32>, record: &mut [f32]) {
        let layout = &*mesh.data.layout;
        let [normal, tangent] =
            mesh.pose().map_or([self.normal, self.tangent], |pose| self.unskinned(pose, layout, record));
        let Paint { axes, uv_scale, uv_shift, color, surface } = self.paint;
        for channel in &layout.channels[1..] {
            let out = &mut record[channel.range()];
            match (channel.attribute, surface) {
                (Attribute::Normal, _) => out[..3].copy_from_slice(&to_f32(normal)),
                (Attribute::Tangent, _) => {
                    out[..3].copy_from_slice(&to_f32(tangent));
                    out[3] = self.bitangent_sign;
                }
                (Attribute::Uv(_) | Attribute::Color(_), Some(records)) => {
                    out.iter_mut().zip(channel.range()).for_each(|(out, offset)| *out = middle(*records, offset));
                }
                (Attribute::Uv(_), None) => match depth.take() {
                    Some(depth) => out.copy_from_slice(&[depth, 0.5]),
                    None => (0..2)
                        .for_each(|k| out[k] = (dot(axes[k], to_f64(position)) * uv_scale[k] + uv_shift[k]) as f32),
                },
                (Attribute::Color(_), None) => out.copy_from_slice(&color[..channel.width]),
                _ if channel.offset >= layout.point_width => out.fill(0.0),
                _ => {}
            }
        }
    }
}
