//! Between Bevy's types and the core's.

mod export;
mod import;

use bevy::mesh::MeshVertexAttribute;
use bevy::prelude::*;
use meshblade::Attribute;

pub use export::{Drawn, export};
pub use import::{Gathered, Unusable};

/// What the Bevy meshes of one solid had, so that its pieces get the same.
#[derive(Debug, Default)]
pub struct Format {
    /// For each submesh. Caps come last.
    attributes: Vec<Vec<(MeshVertexAttribute, Attribute)>>,
    morph_targets: u16,
}

pub fn narrow(vector: [f64; 3]) -> Vec3 {
    Vec3::from(vector.map(|x| x as f32))
}

/// `None` for a transform that flattens space, as a scale of zero does.
pub fn placement(transform: &GlobalTransform) -> Option<meshblade::Transform> {
    meshblade::Transform::from_columns(transform.to_matrix().to_cols_array_2d()).ok()
}
