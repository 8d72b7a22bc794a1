use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::{Aabb, MeshAabb};
use bevy::mesh::morph::MorphAttributes;
use bevy::mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues, VertexFormat};
use bevy::prelude::*;
use meshblade::{Arrays, Attribute, Decal};

use super::format::{Format, SubmeshFormat};
use super::import::{cap_attributes, is_skin};

/// One submesh of a piece.
pub struct Drawn {
    pub submesh: usize,
    pub mesh: Mesh,
    pub bounds: Aabb,
}

/// The core's skins may have fewer influences than Bevy's four, and the rest are then zero.
fn gather<const N: usize>(values: &[f32], width: usize, vertices: &[u32]) -> Vec<[f32; N]> {
    if width == N {
        let values = values.as_chunks().0;
        return vertices.iter().map(|vertex| values[*vertex as usize]).collect();
    }
    let value = |vertex: u32, k: usize| if k < width { values[vertex as usize * width + k] } else { 0.0 };
    vertices.iter().map(|vertex| std::array::from_fn(|k| value(*vertex, k))).collect()
}

fn mesh_of(
    arrays: &Arrays,
    attributes: &[(MeshVertexAttribute, Attribute)],
    vertices: &[u32],
    indices: Vec<u32>,
) -> Mesh {
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default());
    mesh.insert_indices(Indices::U32(indices));
    for (name, attribute) in attributes {
        let Some(values) = arrays.attribute(*attribute) else { continue };
        let width = values.len() / arrays.positions().len();
        let values = match name.format {
            VertexFormat::Float32 => {
                VertexAttributeValues::Float32(gather::<1>(values, width, vertices).into_flattened())
            }
            VertexFormat::Float32x2 => VertexAttributeValues::Float32x2(gather(values, width, vertices)),
            VertexFormat::Float32x3 => VertexAttributeValues::Float32x3(gather(values, width, vertices)),
            VertexFormat::Float32x4 => VertexAttributeValues::Float32x4(gather(values, width, vertices)),
            _ => VertexAttributeValues::Uint16x4(
                gather(values, width, vertices).iter().map(|joints| joints.map(|x| x as u16)).collect(),
            ),
        };
        mesh.insert_attribute(*name, values);
    }
    if mesh.contains_attribute(Mesh::ATTRIBUTE_JOINT_INDEX) {
        // It fails only for a mesh with no skin.
        _ = mesh.generate_skinned_mesh_bounds();
    }
    mesh
}

/// Of a decal that is not empty.
pub fn export_decal(decal: &Decal, is_skinned: bool) -> Mesh {
    let arrays = decal.arrays();
    let is_kept = |kind| matches!(kind, Attribute::Position | Attribute::Normal) || (is_skinned && is_skin(kind));
    let vertices: Vec<_> = (0..arrays.positions().len() as u32).collect();
    mesh_of(arrays, &cap_attributes(is_kept), &vertices, arrays.indices().into())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, decal.uvs().to_vec())
}

/// A Bevy mesh for each submesh that has triangles.
pub fn export(arrays: &Arrays, format: &Format, is_mirrored: bool) -> Vec<Drawn> {
    let mut numbers = vec![u32::MAX; arrays.positions().len()];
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
        if format.is_reversed(submesh, is_mirrored) {
            indices.reverse();
        }
        let mut mesh = mesh_of(arrays, &format.submesh(submesh).attributes, &vertices, indices);
        add_morphs(&mut mesh, arrays, format.submesh(submesh), &vertices);
        Drawn { submesh, bounds: mesh.compute_aabb().unwrap_or_default(), mesh }
    };
    filled.map(convert).collect()
}

fn add_morphs(mesh: &mut Mesh, arrays: &Arrays, format: &SubmeshFormat, vertices: &[u32]) {
    let kinds =
        |target| [Attribute::MorphPosition(target), Attribute::MorphNormal(target), Attribute::MorphTangent(target)];
    let mut targets: Vec<_> =
        format.morphs.clone().map(|target| kinds(target).map(|kind| arrays.attribute(kind))).collect();
    targets.resize(format.morph_count.into(), [None; 3]);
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
