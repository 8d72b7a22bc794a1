//! From a mesh to flat arrays: live vertices are marked in a bit set and numbered by a prefix sum, with no hashing.

use std::ops::Range;

use super::{Attribute, Mesh, MeshData};
use crate::collections::{bits, refill};
use crate::error::{Error, Result, require};

/// Scratch memory for exports. Keep one, and a warm export allocates nothing.
#[derive(Default)]
pub struct Exporter {
    /// One byte for each vertex id while marking, since bytes need no read before the write.
    marks: Vec<u8>,
    /// For each 64 vertex ids: those that are live, and the count of live ones before them.
    words: Vec<(u64, u32)>,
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

    /// Numbers the vertices that the mesh uses. They keep their order, and none is doubled.
    pub fn prepare<'a>(&'a mut self, mesh: &'a Mesh) -> Export<'a> {
        let data = &*mesh.data;
        refill(&mut self.marks, (data.vertex_end() as usize).next_multiple_of(64), 0);
        refill(&mut self.cursors, data.submesh_count, 0);
        let marks = &mut self.marks[..];
        for part in &data.parts {
            let (block, cluster) = data.cluster(part);
            let members = block.members(cluster);
            if part.live == cluster.full {
                members.iter().for_each(|&vertex| marks[vertex as usize] = 1);
            } else {
                let corners = block.corners(cluster);
                bits(part.live).flat_map(|lane| corners[lane]).for_each(|at| marks[members[at as usize] as usize] = 1);
            }
            match cluster.submesh {
                Some(submesh) => self.cursors[submesh as usize] += part.live.count_ones() as usize,
                None => bits(part.live).for_each(|lane| self.cursors[block.face(cluster, lane).submesh as usize] += 1),
            }
        }
        let mut vertex_count = 0;
        self.words.clear();
        self.words.extend(marks.as_chunks::<64>().0.iter().map(|marks| {
            // The product gathers the low bits of eight bytes into its top byte.
            let gather = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            let word = marks.as_chunks().0.iter().rev().fold(0, |word, bytes| word << 8 | gather(bytes));
            vertex_count += word.count_ones();
            (word, vertex_count - word.count_ones())
        }));
        let mut end = 0;
        self.submeshes.clear();
        self.submeshes.extend(self.cursors.iter().map(|triangles| {
            end += 3 * triangles;
            end - 3 * triangles..end
        }));
        Export { data, scratch: self, vertex_count: vertex_count as usize, pivot: None }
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
        3 * self.data.triangle_count
    }

    /// Each submesh's range of indices.
    pub fn submeshes(&self) -> &[Range<usize>] {
        &self.scratch.submeshes
    }

    /// Visits runs of consecutive live records, with the number of each run's first vertex.
    #[inline(always)]
    fn for_each_run(&self, mut visit: impl FnMut(&[f32], usize)) {
        let (stride, mut number) = (self.data.layout.stride, 0);
        for block in &self.data.blocks {
            let (first, end) = (block.first_vertex as usize, block.vertex_end() as usize);
            let mut at = first;
            while at < end {
                let word = self.scratch.words[at / 64].0 >> (at % 64);
                if word == 0 {
                    at = (at / 64 + 1) * 64;
                    continue;
                }
                let start = (at + word.trailing_zeros() as usize).min(end);
                at = (start + (word >> word.trailing_zeros()).trailing_ones() as usize).min(end);
                visit(&block.records[(start - first) * stride..(at - first) * stride], number);
                number += at - start;
            }
        }
    }

    /// Writes one attribute, with `stride` floats from one vertex to the next. Floats between are left alone.
    pub fn attribute(&self, attribute: Attribute, out: &mut [f32], stride: usize) -> Result<()> {
        let channel = self.data.layout.channel(attribute).ok_or(Error::MissingAttribute(attribute))?;
        require(stride >= channel.width, "stride", "it is less than the attribute's width")?;
        room((self.vertex_count - 1).saturating_mul(stride).saturating_add(channel.width), out.len())?;
        self.for_each_run(|records, number| {
            spread(
                &records[channel.offset.min(records.len())..],
                self.data.layout.stride,
                &mut out[number * stride..],
                stride,
                channel.width,
            );
        });
        if attribute == Attribute::Position {
            self.shift(out, stride);
        }
        Ok(())
    }

    /// Writes 32-bit indices, submesh by submesh.
    pub fn indices(&mut self, out: &mut [u32]) -> Result<()> {
        self.write_indices(out, |number| number)
    }

    /// Writes 16-bit indices. More than 65,535 vertices are an error.
    pub fn short_indices(&mut self, out: &mut [u16]) -> Result<()> {
        if self.vertex_count > u16::MAX.into() {
            return Err(Error::TooMany { what: "vertices for 16-bit indices", limit: u16::MAX.into() });
        }
        self.write_indices(out, |number| number as u16)
    }

    fn write_indices<T: Copy + Default>(&mut self, out: &mut [T], narrow: impl Fn(u32) -> T) -> Result<()> {
        room(self.index_count(), out.len())?;
        let Exporter { words, submeshes, cursors, .. } = &mut *self.scratch;
        cursors.iter_mut().zip(submeshes.iter()).for_each(|(cursor, range)| *cursor = range.start / 3);
        let (out, mut numbers) = (out.as_chunks_mut::<3>().0, [T::default(); 256]);
        fearless_simd::dispatch!(crate::bvh::simd::level(), _simd => {
            for part in &self.data.parts {
                let (block, cluster) = self.data.cluster(part);
                for (number, &vertex) in numbers.iter_mut().zip(block.members(cluster)) {
                    let (word, before) = words[vertex as usize / 64];
                    *number = narrow(before + (word & ((1 << (vertex % 64)) - 1)).count_ones());
                }
                let corners = block.corners(cluster);
                let indices = |&[a, b, c]: &[u8; 3]| [numbers[a as usize], numbers[b as usize], numbers[c as usize]];
                if let (Some(submesh), true) = (cluster.submesh, part.live == cluster.full) {
                    let cursor = &mut cursors[submesh as usize];
                    out[*cursor..].iter_mut().zip(corners).for_each(|(out, corners)| *out = indices(corners));
                    *cursor += corners.len();
                    continue;
                }
                for lane in bits(part.live) {
                    let cursor = &mut cursors[cluster.submesh.unwrap_or_else(|| block.face(cluster, lane).submesh) as usize];
                    out[*cursor] = indices(&corners[lane]);
                    *cursor += 1;
                }
            }
        });
        Ok(())
    }

    /// For each triangle, its number in the source mesh, or `None` on a cap.
    pub fn source_triangles(&self) -> Vec<Option<usize>> {
        let mut faces: Vec<_> = self.data.triangles().map(|triangle| triangle.face).collect();
        faces.sort_by_key(|face| face.submesh);
        faces.iter().map(|face| (!face.is_cap()).then_some(face.source as usize)).collect()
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
        self.for_each_run(|records, number| {
            for channel in &layout.channels {
                let out = &mut arrays.values[self.vertex_count * channel.offset + number * channel.width..];
                spread(&records[channel.offset.min(records.len())..], layout.stride, out, channel.width, channel.width);
            }
        });
        self.shift(&mut arrays.values, 3);
        self.indices(&mut arrays.indices).expect("the indices were sized above");
    }
}

/// Copies `width` floats from each stride of `from` to each stride of `to`.
#[inline(always)]
fn spread(from: &[f32], from_stride: usize, to: &mut [f32], to_stride: usize, width: usize) {
    let mut copy = |width: usize| {
        let (mut source, mut target) = (0, 0);
        while source + width <= from.len() {
            to[target..target + width].copy_from_slice(&from[source..source + width]);
            (source, target) = (source + from_stride, target + to_stride);
        }
    };
    // Constant widths compile to plain moves.
    match width {
        2 => copy(2),
        3 => copy(3),
        4 => copy(4),
        _ => copy(width),
    }
}

/// A mesh as flat arrays, one for each attribute.
#[derive(Clone, Debug, Default)]
pub struct Arrays {
    channels: Vec<super::attribute::Channel>,
    /// The arrays, one after another.
    values: Vec<f32>,
    vertex_count: usize,
    indices: Vec<u32>,
    submeshes: Vec<Range<usize>>,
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
}

impl Mesh {
    /// Exports into new vectors. [`Exporter`] reuses memory, and writes into your own buffers.
    pub fn to_arrays(&self) -> Arrays {
        let mut arrays = Arrays::default();
        Exporter::new().prepare(self).fill(&mut arrays);
        arrays
    }
}
