//! Between Bevy's types and the core's.

mod export;
mod format;
mod import;
mod model;

use bevy::prelude::*;
use meshblade::DepthRange;

pub use export::{Drawn, export, export_decal};
pub use format::Format;
pub use import::{Gathered, Unusable};
pub use model::{GatheredModel, ModelPart, Mount};

/// A camera as the core knows it, for its lassos, marquees and strokes. Its pixels are logical, from the corner of the
/// viewport. `None` until the camera has a size, or if its transform flattens space.
pub fn view_of(camera: &Camera, transform: &GlobalTransform) -> Option<meshblade::Camera> {
    let matrices = [transform.to_matrix().as_dmat4().inverse(), camera.clip_from_view().as_dmat4()];
    let ([view, projection], size) =
        (matrices.map(|matrix| matrix.to_cols_array_2d()), camera.logical_viewport_size()?);
    meshblade::Camera::from_matrices(view, projection, DepthRange::OneToZero, size.to_array()).ok()
}

pub fn narrow(vector: [f64; 3]) -> Vec3 {
    Vec3::from(vector.map(|x| x as f32))
}

/// `None` for a transform that flattens space, as a scale of zero does.
pub fn placement(transform: &GlobalTransform) -> Option<meshblade::Transform> {
    meshblade::Transform::from_columns(transform.to_matrix().to_cols_array_2d()).ok()
}
