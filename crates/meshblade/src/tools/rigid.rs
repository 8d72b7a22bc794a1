//! What moves together in every pose.

use crate::edit::CutPoints;
use crate::ids::{CutPointId, VertexId};
use crate::mesh::{Influences, Mesh};

/// Whether every pose moves three vertices alike.
#[inline(always)]
pub(super) fn move_as_one(mesh: &Mesh, vertices: [VertexId; 3]) -> bool {
    let width = mesh.data.layout.point_width;
    let rigging = |k: usize| &mesh.data.record(vertices[k])[3..width];
    width == 3 || (rigging(0) == rigging(1) && rigging(0) == rigging(2))
}

/// The joints that move an outline, from a few of its points.
pub(super) fn influences_of(mesh: &Mesh, points: &CutPoints, outline: &[CutPointId]) -> Influences {
    Influences::of(
        &mesh.data,
        outline.iter().step_by(outline.len().div_ceil(8)).map(|point| points[*point].blend.vertices[0]),
    )
}
