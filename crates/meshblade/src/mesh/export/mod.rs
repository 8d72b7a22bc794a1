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
use crate::collections::{bits, sort_short};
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
    /// The submeshes that have triangles, in order.
    filled: Vec<u16>,
    /// For each submesh. It is 0 for all but those.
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
        reserve(&mut self.filled, mesh.submesh_count())?;
        Ok(self.prepare(mesh))
    }

    /// Numbers the vertices that the mesh uses. They keep their order, and none is doubled.
    pub fn prepare<'a>(&'a mut self, mesh: &'a Mesh) -> Export<'a> {
        self.count_triangles(&mesh.data);
        self.lay_out(0..mesh.submesh_count());
        self.export(mesh)
    }

    /// Writes everything, but lists in `arrays` only the submeshes that have triangles, and returns their numbers.
    /// A crumb of a mesh with thousands of materials then costs what a crumb of any other does.
    #[doc(hidden)]
    pub fn fill_without_empty_submeshes(&mut self, mesh: &Mesh, arrays: &mut Arrays) -> &[u16] {
        self.count_triangles(&mesh.data);
        let filled = std::mem::take(&mut self.filled);
        self.lay_out(filled.iter().map(|submesh| usize::from(*submesh)));
        self.filled = filled;
        self.export(mesh).fill_vertices_and_indices(arrays);
        arrays.submeshes.clear();
        arrays.submeshes.extend(self.filled.iter().map(|submesh| self.submeshes[usize::from(*submesh)].clone()));
        &self.filled
    }

    /// Leaves each submesh's count in its cursor.
    fn count_triangles(&mut self, data: &MeshData) {
        let Self { submeshes, filled, cursors, .. } = self;
        filled.drain(..).for_each(|submesh| cursors[usize::from(submesh)] = 0);
        cursors.resize(data.submesh_count, 0);
        submeshes.resize(data.submesh_count, 0..0);
        let mut add = |submesh: u16, triangles: u32| {
            let count = &mut cursors[usize::from(submesh)];
            if *count == 0 && triangles > 0 {
                filled.push(submesh);
            }
            *count += triangles as usize;
        };
        for live in data.clusters.iter() {
            let (block, cluster) = data.stored(live);
            match cluster.submesh() {
                Some(submesh) => add(submesh, cluster.drawn(live).count_ones()),
                None => bits(cluster.drawn(live)).for_each(|lane| add(block.face(cluster, lane).submesh, 1)),
            }
        }
        sort_short(filled, Ord::cmp);
    }

    /// Gives some submeshes their ranges of indices, one after another.
    fn lay_out(&mut self, submeshes: impl Iterator<Item = usize>) {
        let mut end = 0;
        for submesh in submeshes {
            self.submeshes[submesh] = end..end + 3 * self.cursors[submesh];
            end = self.submeshes[submesh].end;
        }
    }

    fn export<'a>(&'a mut self, mesh: &'a Mesh) -> Export<'a> {
        let vertex_count = self.used_vertices.mark(&mesh.data);
        Export { data: &mesh.data, scratch: self, vertex_count, pivot: None }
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
        let Exporter { used_vertices, submeshes, filled, cursors } = &mut *self.scratch;
        filled.iter().map(|submesh| usize::from(*submesh)).for_each(|at| cursors[at] = submeshes[at].start);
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
        arrays.submeshes.clone_from(&self.scratch.submeshes);
        self.fill_vertices_and_indices(arrays);
    }

    fn fill_vertices_and_indices(&mut self, arrays: &mut Arrays) {
        let layout = &*self.data.layout;
        // Stale values are overwritten, so only growth is cleared.
        arrays.values.resize(self.vertex_count * layout.stride, 0.0);
        arrays.indices.resize(self.index_count(), 0);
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
