//! Primitives that are compressed with Draco.

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use serde_json::Value;

use super::Document;
use super::accessor::{Numbers, full_scale, normalize};
use super::json::{required, whole};
use crate::budget::Budget;
use crate::error::Step;

pub const DRACO: &str = "KHR_draco_mesh_compression";

pub struct Draco<'a> {
    mesh: Mesh,
    extension: &'a Value,
}

impl<'a> Draco<'a> {
    pub fn decode(document: &Document, primitive: &'a Value, budget: &Budget) -> Step<Option<Self>> {
        let Some(extension) = primitive["extensions"].get(DRACO) else { return Ok(None) };
        let left = budget.left() as u64;
        let limits =
            DecodeLimits::default().with_max_points(left / 64).with_max_faces(left / 128).with_max_decoded_bytes(left);
        let (mut buffer, mut mesh) =
            (DecoderBuffer::new(document.view(required(extension, "bufferView")?)?).with_limits(limits), Mesh::new());
        MeshDecoder::new()
            .decode(&mut buffer, &mut mesh)
            .map_err(|cause| format!("its Draco data cannot be decoded: {cause}"))?;
        budget.spend(mesh.num_faces(), 12, "compressed triangles")?;
        Ok(Some(Self { mesh, extension }))
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|corner| corner.0).collect()
    }

    pub fn attribute(&self, name: &str, accessor: &Value, budget: &Budget) -> Step<Option<Numbers<f32>>> {
        let Some(id) = whole(&self.extension["attributes"][name]) else { return Ok(None) };
        let own = self
            .mesh
            .attribute_by_unique_id(id as u32)
            .ok_or_else(|| format!("its Draco data has no attribute {id}"))?;
        let (width, scale) = (usize::from(own.num_components()), full_scale(accessor));
        budget.spend(self.mesh.num_points(), 4 * width, "compressed vertices")?;
        let mut values = own.read_f32s(self.mesh.num_points(), width);
        values.iter_mut().for_each(|value| *value = normalize((*value).into(), scale));
        Ok(Some(Numbers { values, width }))
    }
}
