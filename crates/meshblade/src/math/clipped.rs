//! What is left of a triangle within a convex region (Sutherland and Hodgman, 1974).

use super::vector::{Vec3, add, dot, lerp, scale};

/// A convex polygon. Each of its corners is given as the shares of the triangle's three.
#[derive(Clone, Copy)]
pub struct ClippedTriangle {
    corners: [Vec3; Self::MOST_CORNERS],
    len: usize,
}

impl ClippedTriangle {
    /// Six planes leave at most nine. The rest is for rounding, which can bend a polygon a little.
    pub const MOST_CORNERS: usize = 12;

    /// Each plane is given by the heights of the triangle's corners, and keeps what is at 0 or above.
    pub fn within(planes: impl IntoIterator<Item = [f64; 3]>) -> Option<Self> {
        let mut polygon = Self { corners: [[0.0; 3]; Self::MOST_CORNERS], len: 3 };
        (0..3).for_each(|k| polygon.corners[k][k] = 1.0);
        for heights in planes {
            if heights.iter().any(|height| *height < 0.0) {
                polygon = Some(polygon.clipped(heights)).filter(|polygon| polygon.len > 0)?;
            }
        }
        Some(polygon)
    }

    /// Within the box from `min` to `max`.
    pub fn in_box(corners: [Vec3; 3], min: Vec3, max: Vec3) -> Option<Self> {
        Self::within((0..3).flat_map(|k| [corners.map(|at| at[k] - min[k]), corners.map(|at| max[k] - at[k])]))
    }

    fn clipped(&self, heights: [f64; 3]) -> Self {
        let mut kept = Self { len: 0, ..*self };
        let mut keep = |corner: Vec3| {
            kept.len = (kept.len + 1).min(Self::MOST_CORNERS);
            kept.corners[kept.len - 1] = corner;
        };
        for (at, &from) in self.corners().iter().enumerate() {
            let to = self.corners[(at + 1) % self.len];
            let (start, end) = (dot(from, heights), dot(to, heights));
            if start >= 0.0 {
                keep(from);
            }
            if (start > 0.0 && end < 0.0) || (start < 0.0 && end > 0.0) {
                keep(lerp(from, to, start / (start - end)));
            }
        }
        kept
    }

    /// In the triangle's order. There are one or two where it only touches the region.
    pub fn corners(&self) -> &[Vec3] {
        &self.corners[..self.len]
    }

    pub fn middle(&self) -> Vec3 {
        scale(self.corners().iter().copied().fold([0.0; 3], add), 1.0 / self.len as f64)
    }
}
