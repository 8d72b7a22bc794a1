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

#[cfg(test)]
mod tests {
    use bevy::asset::RenderAssetUsages;
    use bevy::mesh::{Indices, PrimitiveTopology};
    use meshblade::{CutOptions, Cutter, Pieces, Plane, Ray};

    use super::*;

    #[test]
    fn an_imported_mesh_gives_the_hash_that_rust_gives() {
        let case = meshblade_testkit::portable::text();
        let words = |name: &str| case.lines().find_map(|line| line.strip_prefix(name)).unwrap().split_whitespace();
        let floats = |name| words(name).map(|word| word.parse().unwrap()).collect::<Vec<f32>>();
        let integers = |name| words(name).map(|word| word.parse().unwrap()).collect::<Vec<u32>>();
        let asset = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::all())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, floats("positions").as_chunks::<3>().0.to_vec())
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, floats("uvs").as_chunks::<2>().0.to_vec())
            .with_inserted_indices(Indices::U32(integers("indices")));
        let mut gathered = Gathered::default();
        gathered.add(&asset).unwrap();

        let (mut mesh, mut pieces, mut hashed) = (gathered.build().unwrap().unwrap().0, Pieces::new(), Vec::new());
        for &[a, b, c, d] in floats("planes").as_chunks::<4>().0 {
            for &[origin, direction] in floats("rays").as_chunks::<3>().0.as_chunks::<2>().0 {
                if let Some(hit) = mesh.pick(Ray::new(origin, direction).unwrap()) {
                    hashed.extend([(hit.t() as f32).to_bits(), hit.triangle().map_or(u32::MAX, |at| at as u32)]);
                }
            }
            let plane = Plane::new([a, b, c], d).unwrap().into();
            Cutter::new().cut(&mesh, &plane, &CutOptions::default(), &mut pieces).unwrap();
            for piece in &pieces {
                let arrays = piece.mesh.to_arrays();
                let numbers = [arrays.positions().as_flattened(), arrays.uvs(0).unwrap().as_flattened()].concat();
                hashed.extend(numbers.into_iter().map(f32::to_bits).chain(arrays.indices().iter().copied()));
                mesh = piece.mesh.clone();
            }
        }
        let hash = hashed.iter().fold(2_166_136_261u32, |hash, word| (hash ^ word).wrapping_mul(16_777_619));
        assert_eq!([hash], integers("hash")[..]);
    }
}
