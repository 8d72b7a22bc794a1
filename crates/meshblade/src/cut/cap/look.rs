//! The attributes of a cap's vertices.

use crate::collections::Rect;
use crate::cut::{Cap, CapUv, Pass};
use crate::geometry::vector::{V2, V3, basis, dot, narrow, scale, unit, wide};
use crate::mesh::Attribute;

/// How one region is painted.
pub(super) struct Look {
    axes: [V3; 2],
    uv_scale: V2,
    uv_shift: V2,
    color: [f32; 4],
}

impl Look {
    pub fn new(pass: &Pass<'_>, cap: &Cap, points: impl Iterator<Item = [f32; 3]>) -> Self {
        let axes = basis(pass.plane.normal());
        let (uv_scale, uv_shift) = match cap.uv {
            CapUv::Scale(repeats) => ([repeats; 2], [0.0; 2]),
            CapUv::Fit { min, max } => {
                let rect = Rect::around(points.map(|point| axes.map(|axis| dot(axis, wide(point))))).grown(pass.noise);
                let [low, high, min, max] = [rect.min, rect.max, min, max].map(|corner| corner.map(f64::from));
                let fit = [0, 1].map(|k| (max[k] - min[k]).abs() / (high[k] - low[k])).into_iter().fold(1e30, f64::min);
                let scale = [0, 1].map(|k| fit.copysign(max[k] - min[k]));
                (scale, [0, 1].map(|k| (min[k] + max[k] - (low[k] + high[k]) * scale[k]) / 2.0))
            }
        };
        Self { axes, uv_scale, uv_shift, color: cap.color }
    }

    /// `facing` is 1 for a cap that faces the plane's front, and -1 otherwise.
    #[inline(always)]
    pub fn paint(&self, pass: &Pass<'_>, position: [f32; 3], facing: f64, record: &mut [f32]) {
        let layout = &*pass.data.layout;
        let [u_sign, v_sign] = self.uv_scale.map(f64::signum);
        let (mut normal, mut tangent) = (scale(pass.plane.normal(), facing), scale(self.axes[0], u_sign));
        // Skinning must turn these into the plane's own directions.
        if let Some(matrix) = pass.mesh.pose().and_then(|pose| pose.matrix(layout, record)) {
            normal = matrix.inverse().normal(normal);
            tangent = unit(matrix.local_vector(tangent)).unwrap_or(tangent);
        }
        for channel in &layout.channels[1..] {
            let out = &mut record[channel.range()];
            match channel.attribute {
                Attribute::Normal => out[..3].copy_from_slice(&narrow(normal)),
                Attribute::Tangent => {
                    out[..3].copy_from_slice(&narrow(tangent));
                    out[3] = (facing * u_sign * v_sign) as f32;
                }
                Attribute::Uv(_) => {
                    (0..2).for_each(|k| {
                        out[k] = (dot(self.axes[k], wide(position)) * self.uv_scale[k] + self.uv_shift[k]) as f32
                    });
                }
                Attribute::Color(_) => out.copy_from_slice(&self.color[..channel.width]),
                _ if channel.offset >= layout.point_width => out.fill(0.0),
                _ => {}
            }
        }
    }
}
