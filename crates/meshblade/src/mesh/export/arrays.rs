use std::ops::Range;

use super::Exporter;
use crate::attribute::Attribute;
use crate::error::Result;
use crate::mesh::layout::Channel;
use crate::mesh::{Layout, Mesh};

/// A mesh as flat arrays, one for each attribute.
#[derive(Clone, Debug, Default)]
pub struct Arrays {
    pub(super) channels: Vec<Channel>,
    /// The arrays, one after another.
    pub(super) values: Vec<f32>,
    pub(super) vertex_count: usize,
    pub(super) indices: Vec<u32>,
    pub(super) submeshes: Vec<Range<usize>>,
}

impl Arrays {
    /// Any attribute's numbers, vertex after vertex.
    pub fn attribute(&self, attribute: Attribute) -> Option<&[f32]> {
        let range = self.channels.iter().find(|channel| channel.attribute == attribute)?.range();
        Some(&self.values[range.start * self.vertex_count..range.end * self.vertex_count])
    }

    /// Positions.
    pub fn positions(&self) -> &[[f32; 3]] {
        self.attribute(Attribute::Position).unwrap_or_default().as_chunks().0
    }

    /// Normals, if the mesh has them.
    pub fn normals(&self) -> Option<&[[f32; 3]]> {
        Some(self.attribute(Attribute::Normal)?.as_chunks().0)
    }

    /// Tangents, if the mesh has them.
    pub fn tangents(&self) -> Option<&[[f32; 4]]> {
        Some(self.attribute(Attribute::Tangent)?.as_chunks().0)
    }

    /// One set of texture coordinates, if the mesh has it.
    pub fn uvs(&self, set: u8) -> Option<&[[f32; 2]]> {
        Some(self.attribute(Attribute::Uv(set))?.as_chunks().0)
    }

    /// Three for each triangle, submesh by submesh.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// Each submesh's range of indices.
    pub fn submeshes(&self) -> &[Range<usize>] {
        &self.submeshes
    }

    /// Replaces all with these vertices and triangles, as one submesh.
    pub(crate) fn fill_from_records(&mut self, layout: &Layout, records: &[f32], indices: &[u32]) {
        self.channels.clone_from(&layout.channels);
        self.vertex_count = records.len() / layout.stride;
        self.values.clear();
        for channel in &layout.channels {
            self.values.extend(records.chunks_exact(layout.stride).flat_map(|record| &record[channel.range()]));
        }
        indices.clone_into(&mut self.indices);
        self.submeshes.clear();
        self.submeshes.push(0..indices.len());
    }
}

impl Mesh {
    /// Exports into new vectors. [`Exporter`] reuses memory, and writes into your own buffers.
    pub fn to_arrays(&self) -> Arrays {
        let mut arrays = Arrays::default();
        Exporter::new().prepare(self).fill(&mut arrays);
        arrays
    }

    /// As [`to_arrays`](Self::to_arrays), but running out of memory is an error.
    pub fn try_to_arrays(&self) -> Result<Arrays> {
        let mut arrays = Arrays::default();
        Exporter::new().try_prepare(self)?.try_fill(&mut arrays)?;
        Ok(arrays)
    }
}
