//! The bytes of a glTF's buffer views, read and unpacked.

use std::ops::Range;
use std::sync::Arc;

use meshoptimizer_rs::codec::{Filter, Mode, decode_buffer_view};

use super::schema::{self, Root, item};
use crate::budget::Budget;
use crate::error::Step;
use crate::source::{Purpose, Source, embedded_bytes};

/// Where bytes came from, which decides what may be copied into the output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Provenance {
    /// The model's file, or its folder.
    Inside,
    /// A file outside the folder that holds some mesh's positions, and so is the model's data.
    OutsideGeometry,
    /// Any other file outside the folder.
    Foreign,
}

#[derive(Clone)]
pub struct View {
    bytes: Arc<Vec<u8>>,
    range: Range<usize>,
    /// `None` where elements follow one another with no gap.
    pub stride: Option<usize>,
    pub provenance: Provenance,
}

impl View {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[self.range.clone()]
    }
}

/// A buffer is read when a view needs it, since one that compression stands in for may not exist.
struct Buffers<'a> {
    entries: &'a [schema::Buffer],
    binary_chunk: &'a [u8],
    holds_positions: Vec<bool>,
    loaded: Vec<Option<(Arc<Vec<u8>>, Provenance)>>,
}

pub fn read_views(root: &Root, binary_chunk: &[u8], source: &mut Source) -> Step<Vec<View>> {
    let (entries, holds_positions) = (&root.buffers[..], buffers_with_positions(root));
    let mut buffers = Buffers { entries, binary_chunk, holds_positions, loaded: vec![None; entries.len()] };
    let in_view = |number: usize| move |cause| format!("buffer view {number}: {cause}");
    let stored = root.buffer_views.iter().enumerate();
    let mut views: Vec<_> =
        stored.map(|(number, view)| buffers.view(view, source).map_err(in_view(number))).collect::<Step<_>>()?;
    // Every file has added to the budget by now.
    for (number, (view, entry)) in views.iter_mut().zip(&root.buffer_views).enumerate() {
        if let Some(meshopt) = &entry.extensions.meshopt {
            let bytes = unpack(view.bytes(), meshopt, &source.budget).map_err(in_view(number))?;
            (view.range, view.bytes) = (0..bytes.len(), Arc::new(bytes));
        }
    }
    Ok(views)
}

/// The buffer that really holds a view's bytes, and where.
fn stored_place(view: &schema::BufferView) -> (usize, Range<usize>) {
    let (buffer, start, length) = match &view.extensions.meshopt {
        Some(packed) => (packed.buffer, packed.byte_offset, packed.byte_length),
        None => (view.buffer, view.byte_offset, view.byte_length),
    };
    (buffer, start..start.saturating_add(length))
}

fn buffers_with_positions(root: &Root) -> Vec<bool> {
    let buffer_of = |primitive: &schema::Primitive| {
        let view = match &primitive.extensions.draco {
            Some(draco) => draco.buffer_view,
            None => root.accessors.get(primitive.attributes.get("POSITION")?)?.buffer_view?,
        };
        Some(stored_place(root.buffer_views.get(view)?).0).filter(|buffer| *buffer < root.buffers.len())
    };
    let mut holds_positions = vec![false; root.buffers.len()];
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    primitives.filter_map(buffer_of).for_each(|buffer| holds_positions[buffer] = true);
    holds_positions
}

impl Buffers<'_> {
    fn view(&mut self, view: &schema::BufferView, source: &mut Source) -> Step<View> {
        let (buffer, range) = stored_place(view);
        let (bytes, provenance) = match item(&self.loaded, "buffers", buffer)? {
            Some(loaded) => loaded.clone(),
            None => {
                let (bytes, provenance) = self.load(buffer, source)?;
                self.loaded[buffer].insert((Arc::new(bytes), provenance)).clone()
            }
        };
        if range.end > bytes.len() {
            return Err(format!("its buffer is cut short: it has {} bytes, and needs {}", bytes.len(), range.end));
        }
        Ok(View { bytes, range, stride: view.byte_stride.filter(|stride| *stride > 0), provenance })
    }

    fn load(&self, buffer: usize, source: &mut Source) -> Step<(Vec<u8>, Provenance)> {
        let entry = &self.entries[buffer];
        let uri = match &entry.uri {
            Some(uri) => uri,
            None if buffer == 0 => return Ok((self.binary_chunk.to_vec(), Provenance::Inside)),
            None => return Err(format!("buffer {buffer} has no data")),
        };
        if let Some(bytes) = embedded_bytes(uri) {
            return Ok((bytes.map_err(|cause| format!("buffer {buffer}: {cause}"))?, Provenance::Inside));
        }
        let length = entry.byte_length.ok_or_else(|| format!("buffers[{buffer}].byteLength is missing"))?;
        let in_buffer = |cause| format!("its buffer {cause}");
        let file = source.find_uri(uri, Purpose::Geometry).map_err(in_buffer)?;
        let provenance = match (file.is_outside, self.holds_positions[buffer]) {
            (false, _) => Provenance::Inside,
            (true, true) => Provenance::OutsideGeometry,
            (true, false) => Provenance::Foreign,
        };
        Ok((source.read(&file, length).map_err(in_buffer)?, provenance))
    }
}

fn unpack(packed: &[u8], meshopt: &schema::Meshopt, budget: &Budget) -> Step<Vec<u8>> {
    budget.spend(meshopt.count, meshopt.byte_stride, "compressed elements")?;
    let damaged = |cause| format!("its meshopt data cannot be decoded: {cause}");
    let mode = Mode::parse(&meshopt.mode).map_err(damaged)?;
    let filter = Filter::parse(meshopt.filter.as_deref().unwrap_or("NONE")).map_err(damaged)?;
    let mut workspace = meshoptimizer_rs::Workspace::new(meshoptimizer_rs::Limits::default());
    decode_buffer_view(mode, filter, meshopt.count, meshopt.byte_stride, packed, &mut workspace).map_err(damaged)
}
