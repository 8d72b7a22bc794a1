use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::{Aabb, MeshAabb};
use bevy::mesh::morph::MorphAttributes;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues, VertexFormat};
use bevy::prelude::*;
use meshblade::{Arrays, Attribute};

use super::Format;

/// One submesh of a piece.
pub struct Drawn {
    pub submesh: usize,
    pub mesh: Mesh,
    pub bounds: Aabb,
}

fn gather<const N: usize>(values: &[f32], vertices: &[u32]) -> Vec<[f32; N]> {
    let values = values.as_chunks().0;
    vertices.iter().map(|vertex| values[*vertex as usize]).collect()
}

/// A Bevy mesh for each submesh that has triangles. Under a mirror, Bevy needs a material that culls front faces;
/// caps are wound the other way instead, so that one cap material serves all.
pub fn export(arrays: &Arrays, format: &Format, is_mirrored: bool) -> Vec<Drawn> {
    let (mut numbers, cap) = (vec![u32::MAX; arrays.positions().len()], format.attributes.len() - 1);
    let filled = arrays.submeshes().iter().enumerate().filter(|(_, range)| !range.is_empty());
    let convert = |(submesh, range): (usize, &std::ops::Range<usize>)| {
        let mut vertices = Vec::new();
        let renumber = |old: &u32| {
            if vertices.get(numbers[*old as usize] as usize) != Some(old) {
                numbers[*old as usize] = vertices.len() as u32;
                vertices.push(*old);
            }
            numbers[*old as usize]
        };
        let mut indices: Vec<_> = arrays.indices()[range.clone()].iter().map(renumber).collect();
        if is_mirrored && submesh >= cap {
            indices.reverse();
        }
        let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default());
        mesh.insert_indices(Indices::U32(indices));
        for (name, attribute) in &format.attributes[submesh.min(cap)] {
            let Some(values) = arrays.attribute(*attribute) else { continue };
            let values = match name.format {
                VertexFormat::Float32 => {
                    VertexAttributeValues::Float32(gather::<1>(values, &vertices).into_flattened())
                }
                VertexFormat::Float32x2 => VertexAttributeValues::Float32x2(gather(values, &vertices)),
                VertexFormat::Float32x3 => VertexAttributeValues::Float32x3(gather(values, &vertices)),
                VertexFormat::Float32x4 => VertexAttributeValues::Float32x4(gather(values, &vertices)),
                _ => VertexAttributeValues::Uint16x4(
                    gather(values, &vertices).iter().map(|joints| joints.map(|x| x as u16)).collect(),
                ),
            };
            mesh.insert_attribute(*name, values);
        }
        add_morphs(&mut mesh, arrays, format.morph_targets, &vertices);
        if mesh.contains_attribute(Mesh::ATTRIBUTE_JOINT_INDEX) {
            // It fails only for a mesh with no skin.
            _ = mesh.generate_skinned_mesh_bounds();
        }
        Drawn { submesh, bounds: mesh.compute_aabb().unwrap_or_default(), mesh }
    };
    filled.map(convert).collect()
}

fn add_morphs(mesh: &mut Mesh, arrays: &Arrays, count: u16, vertices: &[u32]) {
    let kinds =
        |target| [Attribute::MorphPosition(target), Attribute::MorphNormal(target), Attribute::MorphTangent(target)];
    let targets: Vec<_> = (0..count).map(|target| kinds(target).map(|kind| arrays.attribute(kind))).collect();
    if targets.as_flattened().iter().any(Option::is_some) {
        let deltas =
            |target: &[Option<&[f32]>; 3], vertex: u32| {
                MorphAttributes::from(target.map(|channel| {
                    channel.map_or(Vec3::ZERO, |values| Vec3::from_slice(&values[3 * vertex as usize..]))
                }))
            };
        mesh.set_morph_targets(
            targets.iter().flat_map(|target| vertices.iter().map(|vertex| deltas(target, *vertex))).collect(),
        );
    }
}
