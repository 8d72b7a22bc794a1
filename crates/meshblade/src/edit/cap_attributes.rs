//! Gives caps their looks.
//!
//! In: an edit's caps, each with the face of the tool that made it. Out: their vertices' normals, tangents, texture
//! coordinates and colours.
//!
//! Texture coordinates are a flat projection along the face's axes, so the two caps of one region get the same.

use super::{Cap, CapPatch, CapUv, Edit, NewVertices};
use crate::attribute::Attribute;
use crate::collections::Id;
use crate::ids::VertexId;
use crate::math::vector::{Vec2, Vec3, dot, scale, to_f32, to_f64, unit};
use crate::math::{Aabb, Side};
use crate::mesh::Mesh;

pub(super) fn paint_caps(mesh: &Mesh, edit: &mut Edit, cap: &Cap) {
    for patch in &edit.caps {
        let attributes = CapAttributes::new(mesh, &edit.vertices, patch, cap);
        for vertex in vertices_of(patch) {
            let position = to_f64(edit.vertices.point_of(vertex).position);
            attributes.paint(mesh, position, edit.vertices.record_mut(vertex));
        }
    }
}

fn vertices_of(patch: &CapPatch) -> impl Iterator<Item = VertexId> + use<> {
    (patch.vertices.start.raw()..patch.vertices.end.raw()).map(VertexId)
}

/// How one cap is painted. Its directions are as posed.
struct CapAttributes {
    normal: Vec3,
    tangent: Vec3,
    bitangent_sign: f32,
    axes: [Vec3; 2],
    uv_scale: Vec2,
    uv_shift: Vec2,
    color: [f32; 4],
}

/// The scale and shift that centre one box in another, as large as fits, with its proportions kept.
fn fit(bounds: Aabb<2>, min: [f32; 2], max: [f32; 2]) -> (Vec2, Vec2) {
    let [low, high, min, max] = [bounds.min, bounds.max, min, max].map(|corner| corner.map(f64::from));
    let largest = [0, 1].map(|k| (max[k] - min[k]).abs() / (high[k] - low[k])).into_iter().fold(1e30, f64::min);
    let scale = [0, 1].map(|k| largest.copysign(max[k] - min[k]));
    (scale, [0, 1].map(|k| (min[k] + max[k] - (low[k] + high[k]) * scale[k]) / 2.0))
}

impl CapAttributes {
    fn new(mesh: &Mesh, vertices: &NewVertices, patch: &CapPatch, cap: &Cap) -> Self {
        let axes = patch.face.axes;
        let (uv_scale, uv_shift) = match cap.uv {
            CapUv::Scale(repeats) => ([repeats; 2], [0.0; 2]),
            CapUv::Fit { min, max } => {
                let project = |vertex| axes.map(|axis| dot(axis, to_f64(vertices.point_of(vertex).position)));
                fit(Aabb::around(vertices_of(patch).map(project)).grown(mesh.noise()), min, max)
            }
        };
        // The back piece's cap faces the front.
        let facing = if (patch.side == Side::Back) != patch.is_inside_out { 1.0 } else { -1.0 };
        let [u_sign, v_sign] = uv_scale.map(f64::signum);
        Self {
            normal: scale(patch.face.normal, facing),
            tangent: scale(axes[0], u_sign),
            bitangent_sign: (facing * u_sign * v_sign) as f32,
            axes,
            uv_scale,
            uv_shift,
            color: cap.color,
        }
    }

    /// Sets all of a record but its point. `position` is as posed.
    #[inline(always)]
    fn paint(&self, mesh: &Mesh, position: Vec3, record: &mut [f32]) {
        let (layout, mut normal, mut tangent) = (&*mesh.data.layout, self.normal, self.tangent);
        // Skinning must turn these into the face's own directions.
        if let Some(matrix) = mesh.pose().and_then(|pose| pose.matrix(layout, record)) {
            normal = matrix.inverse().normal(normal);
            tangent = unit(matrix.local_vector(tangent)).unwrap_or(tangent);
        }
        for channel in &layout.channels[1..] {
            let out = &mut record[channel.range()];
            match channel.attribute {
                Attribute::Normal => out[..3].copy_from_slice(&to_f32(normal)),
                Attribute::Tangent => {
                    out[..3].copy_from_slice(&to_f32(tangent));
                    out[3] = self.bitangent_sign;
                }
                Attribute::Uv(_) => {
                    (0..2).for_each(|k| {
                        out[k] = (dot(self.axes[k], position) * self.uv_scale[k] + self.uv_shift[k]) as f32
                    });
                }
                Attribute::Color(_) => out.copy_from_slice(&self.color[..channel.width]),
                _ if channel.offset >= layout.point_width => out.fill(0.0),
                _ => {}
            }
        }
    }
}
