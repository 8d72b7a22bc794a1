//! Primitives that are compressed with Draco.

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};

use super::accessor::Numbers;
use super::{Document, schema};
use crate::budget::Budget;
use crate::error::Step;

pub struct Draco<'a> {
    mesh: Mesh,
    extension: &'a schema::Draco,
}

impl<'a> Draco<'a> {
    pub fn decode(document: &Document, extension: &'a schema::Draco, budget: &Budget) -> Step<Self> {
        let left = budget.left() as u64;
        let limits =
            DecodeLimits::default().with_max_points(left / 64).with_max_faces(left / 128).with_max_decoded_bytes(left);
        let mut buffer = DecoderBuffer::new(document.view(extension.buffer_view)?.bytes()).with_limits(limits);
        let mut mesh = Mesh::new();
        MeshDecoder::new()
            .decode(&mut buffer, &mut mesh)
            .map_err(|cause| format!("its Draco data cannot be decoded: {cause}"))?;
        budget.spend(mesh.num_faces(), 12, "compressed triangles")?;
        Ok(Self { mesh, extension })
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|corner| corner.0).collect()
    }

    /// `None` for an attribute that is not compressed.
    pub fn attribute(&self, name: &str, accessor: &schema::Accessor, budget: &Budget) -> Step<Option<Numbers<f32>>> {
        let Some(id) = self.extension.attributes.get(name) else { return Ok(None) };
        let attribute = self
            .mesh
            .attribute_by_unique_id(id as u32)
            .ok_or_else(|| format!("its Draco data has no attribute {id}"))?;
        let width = usize::from(attribute.num_components());
        budget.spend(self.mesh.num_points(), 4 * width, "compressed vertices")?;
        let mut values = attribute.read_f32s(self.mesh.num_points(), width);
        values.iter_mut().for_each(|value| *value = accessor.normalize((*value).into()));
        Ok(Some(Numbers { values, width }))
    }
}
