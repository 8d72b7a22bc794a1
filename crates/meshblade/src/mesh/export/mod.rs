//! From a mesh to flat arrays, with no hashing.

mod arrays;
mod indices;
mod spread;
mod used_vertices;

use std::ops::Range;

pub use arrays::Arrays;

use self::indices::Index;
use self::spread::spread;
use self::used_vertices::UsedVertices;
use super::{Mesh, MeshData};
use crate::attribute::Attribute;
use crate::collections::{bits, refill};
use crate::error::{Error, Result, require};
use crate::memory::reserve;

/// Scratch memory for exports. Keep one, and a warm export allocates nothing.
///
/// ```
/// use meshblade::{Attribute, Exporter};
///
/// # let mesh = meshblade_testkit::shapes::cube().textured_mesh();
/// let mut exporter = Exporter::new();
/// let mut export = exporter.prepare(&mesh);
/// let (mut vertices, mut indices) = (vec![0.0; 5 * export.vertex_count()], vec![0; export.index_count()]);
/// export.attribute(Attribute::Position, &mut vertices, 5)?;
/// export.attribute(Attribute::Uv(0), &mut vertices[3..], 5)?;
/// export.short_indices(&mut indices)?;
/// assert_eq!(indices.len(), 36);
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Default)]
pub struct Exporter {
    used_vertices: UsedVertices,
    submeshes: Vec<Range<usize>>,
    cursors: Vec<usize>,
}

/// A mesh that is numbered for export: ask its sizes, then let it fill your buffers.
///
/// A posed mesh exports its rest shape with its skin and morphs; export [`Mesh::baked`] for the posed shape.
pub struct Export<'a> {
    data: &'a MeshData,
    scratch: &'a mut Exporter,
    vertex_count: usize,
    pivot: Option<[f64; 3]>,
}

impl Exporter {
    /// An exporter that holds no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// As [`prepare`](Self::prepare), but running out of memory is an error.
    pub fn try_prepare<'a>(&'a mut self, mesh: &'a Mesh) -> Result<Export<'a>> {
        self.used_vertices.reserve(&mesh.data)?;
        reserve(&mut self.cursors, mesh.submesh_count())?;
        reserve(&mut self.submeshes, mesh.submesh_count())?;
        Ok(self.prepare(mesh))
    }

    /// Numbers the vertices that the mesh uses. They keep their order, and none is doubled.
    pub fn prepare<'a>(&'a mut self, mesh: &'a Mesh) -> Export<'a> {
        let data = &*mesh.data;
        let vertex_count = self.used_vertices.mark(data);
        refill(&mut self.cursors, data.submesh_count, 0);
        for live in data.clusters.iter() {
            let (block, cluster) = data.stored(live);
            match cluster.submesh() {
                Some(submesh) => self.cursors[submesh as usize] += cluster.drawn(live).count_ones() as usize,
                None => bits(cluster.drawn(live))
                    .for_each(|lane| self.cursors[block.face(cluster, lane).submesh as usize] += 1),
            }
        }
        let mut end = 0;
        self.submeshes.clear();
        self.submeshes.extend(self.cursors.iter().map(|triangles| {
            end += 3 * triangles;
            end - 3 * triangles..end
        }));
        Export { data, scratch: self, vertex_count, pivot: None }
    }
}

fn room(needed: usize, found: usize) -> Result<()> {
    if found < needed { Err(Error::BufferTooShort { needed, found }) } else { Ok(()) }
}

impl Export<'_> {
    /// Writes positions relative to a pivot, such as the centre of mass. [`Transform::about`](crate::Transform::about)
    /// then places the mesh where it was.
    #[must_use]
    pub fn about(self, pivot: [f64; 3]) -> Self {
        Self { pivot: Some(pivot).filter(|pivot| *pivot != [0.0; 3]), ..self }
    }

    fn shift(&self, positions: &mut [f32], stride: usize) {
        let Some(pivot) = self.pivot else { return };
        for position in positions.chunks_mut(stride).take(self.vertex_count) {
            (0..3).for_each(|k| position[k] = (f64::from(position[k]) - pivot[k]) as f32);
        }
    }

    /// The vertices that will be written.
    pub fn vertex_count(&self) -> usize {
        self.vertex_count
    }

    /// Three for each triangle.
    pub fn index_count(&self) -> usize {
        3 * self.data.drawn_count
    }

    /// Each submesh's range of indices.
    pub fn submeshes(&self) -> &[Range<usize>] {
        &self.scratch.submeshes
    }

    /// Writes one attribute, with `stride` floats from one vertex to the next. Floats between are left alone.
    pub fn attribute(&self, attribute: Attribute, out: &mut [f32], stride: usize) -> Result<()> {
        let channel = self.data.layout.channel(attribute).ok_or(Error::MissingAttribute(attribute))?;
        require(stride >= channel.width, "stride", "it is less than the attribute's width")?;
        room((self.vertex_count - 1).saturating_mul(stride).saturating_add(channel.width), out.len())?;
        self.scratch
            .used_vertices
            .for_each_range(self.data, |range, number| spread(range, channel, &mut out[number * stride..], stride));
        if attribute == Attribute::Position {
            self.shift(out, stride);
        }
        Ok(())
    }

    /// Writes 32-bit indices, submesh by submesh.
    pub fn indices(&mut self, out: &mut [u32]) -> Result<()> {
        self.write_indices(out)
    }

    /// Writes 16-bit indices. More than 65,535 vertices are an error.
    pub fn short_indices(&mut self, out: &mut [u16]) -> Result<()> {
        if self.vertex_count > u16::MAX.into() {
            return Err(Error::TooMany { what: "vertices for 16-bit indices", limit: u16::MAX.into() });
        }
        self.write_indices(out)
    }

    fn write_indices(&mut self, out: &mut [impl Index]) -> Result<()> {
        room(self.index_count(), out.len())?;
        let Exporter { used_vertices, submeshes, cursors } = &mut *self.scratch;
        cursors.iter_mut().zip(submeshes.iter()).for_each(|(cursor, range)| *cursor = range.start);
        indices::write(self.data, used_vertices, submeshes, cursors, out);
        Ok(())
    }

    /// For each triangle, its number in the source mesh, or `None` on a cap.
    pub fn source_triangles(&self) -> Vec<Option<usize>> {
        let mut faces: Vec<_> =
            self.data.triangles().map(|triangle| triangle.face).filter(|face| !face.is_hidden()).collect();
        faces.sort_by_key(|face| face.submesh);
        faces.iter().map(|face| face.source_triangle()).collect()
    }

    /// As [`fill`](Self::fill), but running out of memory is an error, which leaves `arrays` as they were.
    pub fn try_fill(&mut self, arrays: &mut Arrays) -> Result<()> {
        reserve(&mut arrays.values, self.vertex_count * self.data.layout.stride)?;
        reserve(&mut arrays.indices, self.index_count())?;
        reserve(&mut arrays.submeshes, self.submeshes().len())?;
        reserve(&mut arrays.channels, self.data.layout.channels.len())?;
        self.fill(arrays);
        Ok(())
    }

    /// Writes everything, reusing the memory of `arrays`.
    pub fn fill(&mut self, arrays: &mut Arrays) {
        let layout = &*self.data.layout;
        // Stale values are overwritten, so only growth is cleared.
        arrays.values.resize(self.vertex_count * layout.stride, 0.0);
        arrays.indices.resize(self.index_count(), 0);
        arrays.submeshes.clone_from(&self.scratch.submeshes);
        arrays.channels.clone_from(&layout.channels);
        arrays.vertex_count = self.vertex_count;
        self.scratch.used_vertices.for_each_range(self.data, |range, number| {
            for channel in &layout.channels {
                let out = &mut arrays.values[self.vertex_count * channel.offset + number * channel.width..];
                spread(range, *channel, out, channel.width);
            }
        });
        self.shift(&mut arrays.values, 3);
        self.indices(&mut arrays.indices).expect("the indices were sized above");
    }
}

#[cfg(test)]
mod tests;
