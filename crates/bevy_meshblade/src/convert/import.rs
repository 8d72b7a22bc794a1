use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use meshblade::Attribute;

use super::format::{Format, SubmeshFormat};

const KNOWN: [(MeshVertexAttribute, Attribute); 8] = [
    (Mesh::ATTRIBUTE_POSITION, Attribute::Position),
    (Mesh::ATTRIBUTE_NORMAL, Attribute::Normal),
    (Mesh::ATTRIBUTE_UV_0, Attribute::Uv(0)),
    (Mesh::ATTRIBUTE_UV_1, Attribute::Uv(1)),
    (Mesh::ATTRIBUTE_TANGENT, Attribute::Tangent),
    (Mesh::ATTRIBUTE_COLOR, Attribute::Color(0)),
    (Mesh::ATTRIBUTE_JOINT_WEIGHT, Attribute::Weights),
    (Mesh::ATTRIBUTE_JOINT_INDEX, Attribute::Joints),
];

pub fn is_skin(attribute: Attribute) -> bool {
    matches!(attribute, Attribute::Joints | Attribute::Weights)
}

/// Of the attributes that a mesh `has`, those that its caps are drawn with.
pub fn cap_attributes(has: impl Fn(Attribute) -> bool) -> Vec<(MeshVertexAttribute, Attribute)> {
    KNOWN.into_iter().filter(|(_, attribute)| *attribute != Attribute::Color(0) && has(*attribute)).collect()
}

/// What is wrong with a mesh, and the cure.
pub type Unusable = String;

/// The arrays of a solid's meshes, one after another, ready to be built on any thread.
#[derive(Default)]
pub struct Gathered {
    channels: Vec<(Attribute, usize, Vec<f32>)>,
    indices: Vec<u32>,
    submeshes: Vec<usize>,
    vertex_count: usize,
    customs: Vec<MeshVertexAttribute>,
    formats: Vec<SubmeshFormat>,
    morph_count: u16,
}

fn floats(values: &VertexAttributeValues) -> Option<(usize, Vec<f32>)> {
    Some(match values {
        VertexAttributeValues::Float32(numbers) => (1, numbers.clone()),
        VertexAttributeValues::Float32x2(numbers) => (2, numbers.as_flattened().into()),
        VertexAttributeValues::Float32x3(numbers) => (3, numbers.as_flattened().into()),
        VertexAttributeValues::Float32x4(numbers) => (4, numbers.as_flattened().into()),
        VertexAttributeValues::Uint16x4(numbers) => (4, numbers.as_flattened().iter().map(|x| f32::from(*x)).collect()),
        _ => return None,
    })
}

fn triangle_list(mesh: &Mesh, vertices: usize) -> Result<Vec<u32>, Unusable> {
    let indices: Vec<_> = match mesh.indices() {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..vertices as u32).collect(),
    };
    let is_vertex = |index: &u32| (*index as usize) < vertices;
    match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList if indices.iter().all(is_vertex) => Ok(indices[..indices.len() / 3 * 3].into()),
        PrimitiveTopology::TriangleList => {
            Err("an index names a vertex that it does not have; mend its indices".into())
        }
        PrimitiveTopology::TriangleStrip => {
            // The largest index restarts a strip.
            let corners = indices.split(|index| !is_vertex(index)).flat_map(|strip| strip.windows(3).enumerate());
            Ok(corners.flat_map(|(at, corners)| [corners[at % 2], corners[1 - at % 2], corners[2]]).collect())
        }
        other => Err(format!("it is a {other:?}, and not triangles; use a TriangleList, or add Pickable::IGNORE")),
    }
}

impl Gathered {
    /// An empty one that gives custom attributes the same numbers, for another part of a model.
    pub fn sibling(&self) -> Self {
        Self { customs: self.customs.clone(), ..default() }
    }

    pub fn triangle_count(&self) -> usize {
        self.indices.len() / 3
    }

    /// Adds a mesh as the next submesh.
    pub fn add(&mut self, mesh: &Mesh) -> Result<(), Unusable> {
        if !mesh.asset_usage.contains(RenderAssetUsages::MAIN_WORLD) || mesh.try_attributes().is_err() {
            return Err("it is RENDER_WORLD only; add RenderAssetUsages::MAIN_WORLD, or Pickable::IGNORE".into());
        }
        let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).and_then(VertexAttributeValues::as_float3);
        let count = positions.ok_or("it has no positions; add Mesh::ATTRIBUTE_POSITION, or Pickable::IGNORE")?.len();
        let list = triangle_list(mesh, count)?;
        self.submeshes.push(list.len() / 3);
        self.indices.extend(list.iter().map(|index| index + self.vertex_count as u32));

        let mut attributes = Vec::new();
        for (name, values) in mesh.attributes() {
            let Some(((width, values), attribute)) = floats(values).zip(self.attribute_for(name)) else { continue };
            if values.len() < count * width {
                return Err(format!("it has fewer of {} than positions; give each vertex one", name.name));
            }
            self.append(attribute, width, &values[..count * width]);
            attributes.push((*name, attribute));
        }
        let targets = mesh.morph_targets().map_or(&[][..], Vec::as_slice).chunks_exact(count.max(1));
        for (deltas, target) in targets.zip(0..u16::MAX) {
            let kinds =
                [Attribute::MorphPosition(target), Attribute::MorphNormal(target), Attribute::MorphTangent(target)];
            for (k, attribute) in kinds.into_iter().enumerate() {
                let values: Vec<_> = deltas
                    .iter()
                    .flat_map(|delta| [delta.position, delta.normal, delta.tangent][k].to_array())
                    .collect();
                if values.iter().any(|x| *x != 0.0) {
                    self.append(attribute, 3, &values);
                }
            }
            self.morph_count = self.morph_count.max(target + 1);
        }
        self.formats.push(SubmeshFormat { attributes, ..default() });
        self.vertex_count += count;
        Ok(())
    }

    fn attribute_for(&mut self, name: &MeshVertexAttribute) -> Option<Attribute> {
        KNOWN.iter().find(|known| known.0 == *name).map(|known| known.1).or_else(|| {
            let at = self.customs.iter().position(|custom| custom == name).unwrap_or(self.customs.len());
            self.customs.extend((at == self.customs.len()).then_some(*name));
            u8::try_from(at).ok().map(Attribute::Custom)
        })
    }

    /// Vertices that had no such attribute get zeros, which are never exported.
    fn append(&mut self, attribute: Attribute, width: usize, values: &[f32]) {
        let at = self.channels.iter().position(|channel| channel.0 == attribute).unwrap_or(self.channels.len());
        self.channels.extend((at == self.channels.len()).then(|| (attribute, width, Vec::new())));
        let all = &mut self.channels[at].2;
        all.resize(self.vertex_count * width, 0.0);
        all.extend_from_slice(values);
    }

    /// `None` for meshes with no triangle.
    pub fn build(mut self) -> Result<Option<(meshblade::Mesh, Arc<Format>)>, Unusable> {
        if self.indices.is_empty() {
            return Ok(None);
        }
        // Caps need these, whatever the mesh has.
        self.append(Attribute::Normal, 3, &[]);
        self.append(Attribute::Uv(0), 2, &[]);
        self.channels.iter_mut().for_each(|(_, width, values)| values.resize(self.vertex_count * *width, 0.0));
        self.channels.sort_by_key(|channel| channel.0);
        let attributes = cap_attributes(|wanted| self.channels.iter().any(|channel| channel.0 == wanted));
        self.formats.push(SubmeshFormat { attributes, ..default() });
        for format in &mut self.formats {
            (format.morphs, format.morph_count) = (0..self.morph_count, self.morph_count);
        }

        let builder = meshblade::Mesh::builder(self.channels[0].2.as_chunks().0, &self.indices)
            .submeshes(&self.submeshes)
            .mend_seams(true);
        let builder = self
            .channels
            .iter()
            .fold(builder, |builder, (attribute, width, values)| builder.attribute(*attribute, *width, values));
        let mesh = builder.build().map_err(|cause| format!("{cause}; mend the mesh, or add Pickable::IGNORE"))?;
        // The first call finds the integrals, which would otherwise fall to the main thread.
        mesh.mass();
        Ok(Some((mesh, Arc::new(Format { submeshes: self.formats, cap: self.submeshes.len(), model: None }))))
    }
}
