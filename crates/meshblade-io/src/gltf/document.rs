//! A glTF's JSON, with the bytes of its buffer views and images.

use std::ops::Range;
use std::sync::Arc;

use meshoptimizer_rs::codec::{Filter, Mode, decode_buffer_view};
use serde_json::{Value, json};

use super::json::{item, list, list_mut, optional, push, required, whole};
use crate::budget::Budget;
use crate::error::{Step, quoted};
use crate::images::{Image, LARGEST_FILE};
use crate::source::Source;
use crate::text;

pub const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
const LISTS: [&str; 13] = [
    "accessors",
    "animations",
    "buffers",
    "bufferViews",
    "cameras",
    "images",
    "materials",
    "meshes",
    "nodes",
    "samplers",
    "scenes",
    "skins",
    "textures",
];

type Bytes = Arc<Vec<u8>>;

#[derive(Clone)]
pub struct Document {
    /// An object, whose standard lists hold objects.
    pub json: Value,
    views: Vec<(Bytes, Range<usize>)>,
    input_bytes: usize,
    /// `None` for one that is missing, or is no image.
    pub images: Vec<Option<Image>>,
}

/// The JSON chunk of a GLB, and its binary chunk.
fn chunks(bytes: &[u8]) -> Step<(&[u8], &[u8])> {
    let cut_short = |needed: usize| format!("it is cut short: it has {} bytes, and needs {needed}", bytes.len());
    let word = |at: usize| {
        bytes
            .get(at..)
            .and_then(<[u8]>::first_chunk)
            .map(|word| u32::from_le_bytes(*word) as usize)
            .ok_or(cut_short(at + 4))
    };
    if word(4)? != 2 {
        return Err(format!("it is glTF version {}, and only version 2 can be read", word(4)?));
    }
    let (mut at, end, mut found) = (12, word(8)?, [None; 2]);
    while at + 8 <= end && (at < bytes.len() || found[0].is_none()) {
        let next = (at + 8).saturating_add(word(at)?);
        let chunk = bytes.get(at + 8..next).ok_or(cut_short(next))?;
        if let Some(kind) = [b"JSON", b"BIN\0"].iter().position(|kind| bytes[at + 4..].starts_with(*kind)) {
            found[kind].get_or_insert(chunk);
        }
        at = next;
    }
    Ok((found[0].ok_or("it has no JSON chunk")?, found[1].unwrap_or_default()))
}

fn parse(bytes: &[u8]) -> Step<Value> {
    let parsed = serde_json::from_str(text::decode(bytes).trim_end_matches('\0'));
    let json: Value = parsed
        .map_err(|cause| format!("its JSON is {}: {cause}", if cause.is_eof() { "cut short" } else { "not valid" }))?;
    match json["asset"]["version"].as_str() {
        Some(version) if version.starts_with('2') => {}
        Some(version) => return Err(format!("it is glTF version {}, and only version 2 can be read", quoted(version))),
        None => return Err("this JSON is not a glTF 2 model: it has no asset.version".into()),
    }
    let is_list =
        |key: &&str| json[key].is_null() || json[key].as_array().is_some_and(|own| own.iter().all(Value::is_object));
    LISTS
        .into_iter()
        .find(|key| !is_list(key))
        .map_or(Ok(()), |key| Err(format!("its {key} are not a list of objects")))?;
    Ok(json)
}

impl Document {
    pub fn new(json: Value) -> Self {
        Self { json, views: Vec::new(), input_bytes: 0, images: Vec::new() }
    }

    pub fn read(bytes: &[u8], source: &mut Source<'_>) -> Step<Self> {
        let (json, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, &[][..]) };
        let mut document = Self::new(parse(json)?);
        let mut buffers = vec![None; list(&document.json, "buffers").len()];
        for (at, view) in list(&document.json, "bufferViews").iter().enumerate() {
            // A buffer is read when a view needs it, since one that compression stands in for may not exist.
            let mut span = |own: &Value| {
                let index = required(own, "buffer")?;
                let entry = item(&document.json, "buffers", index)?;
                let buffer: &Bytes = match &mut buffers[index] {
                    Some(buffer) => buffer,
                    empty => empty.insert(Arc::new(match entry["uri"].as_str() {
                        Some(uri) => source
                            .read_uri(uri, required(entry, "byteLength")? as u64)
                            .map_err(|cause| format!("its buffer {cause}"))?,
                        None if index == 0 => binary.to_vec(),
                        None => return Err(format!("buffer {index} has no data")),
                    })),
                };
                let start = optional(own, "byteOffset")?.unwrap_or(0);
                let end = start.saturating_add(required(own, "byteLength")?);
                if end > buffer.len() {
                    return Err(format!("its buffer is cut short: it has {} bytes, and needs {end}", buffer.len()));
                }
                Ok((buffer.clone(), start..end))
            };
            let compressed = MESHOPT.iter().map(|name| &view["extensions"][name]).find(|own| own.is_object());
            document
                .views
                .push(span(compressed.unwrap_or(view)).map_err(|cause| format!("buffer view {at}: {cause}"))?);
        }
        // Many buffers may name one file, which earns its budget once.
        let mut sizes: Vec<_> = buffers.iter().flatten().map(|buffer| buffer.len()).collect();
        sizes.sort_unstable();
        sizes.dedup();
        source.budget.earn(sizes.iter().sum());
        document.input_bytes = bytes.len() + sizes.iter().sum::<usize>();
        for at in 0..document.views.len() {
            document.decompress(at, source).map_err(|cause| format!("buffer view {at}: {cause}"))?;
        }
        document.read_images(source)?;
        Ok(document)
    }

    fn decompress(&mut self, view: usize, source: &Source<'_>) -> Step<()> {
        let extensions = &self.json["bufferViews"][view]["extensions"];
        let Some(own) = MESHOPT.iter().map(|name| &extensions[name]).find(|own| own.is_object()) else { return Ok(()) };
        let (count, stride) = (required(own, "count")?, required(own, "byteStride")?);
        source.budget.spend(count, stride, "compressed elements")?;
        let damaged = |cause| format!("its meshopt data cannot be decoded: {cause}");
        let mode = Mode::parse(own["mode"].as_str().unwrap_or("")).map_err(damaged)?;
        let filter = Filter::parse(own["filter"].as_str().unwrap_or("NONE")).map_err(damaged)?;
        let mut workspace = meshoptimizer_rs::Workspace::new(meshoptimizer_rs::Limits::default());
        let bytes =
            decode_buffer_view(mode, filter, count, stride, self.view(view)?, &mut workspace).map_err(damaged)?;
        let range = 0..bytes.len();
        self.views[view] = (Arc::new(bytes), range);
        Ok(())
    }

    fn read_images(&mut self, source: &mut Source<'_>) -> Step<()> {
        let mut sizes = std::collections::HashMap::new();
        for (at, own) in list(&self.json, "images").iter().enumerate() {
            let bytes = match own["uri"].as_str() {
                Some(uri) => source.read_uri(uri, LARGEST_FILE),
                None => required(own, "bufferView").and_then(|view| Ok(self.view(view)?.to_vec())),
            };
            // Many images may name one file or view, so each size is free only a few times.
            let size = bytes.as_ref().map_or(0, Vec::len);
            if *sizes.entry(size).and_modify(|count| *count += 1).or_insert(1) > 64 || own["uri"].is_null() {
                source.budget.spend(size, 1, "bytes of repeated images")?;
            }
            self.images.push(
                bytes
                    .and_then(Image::new)
                    .map_err(|cause| source.warn(format!("image {at} is left out: {cause}")))
                    .ok(),
            );
        }
        // The bytes are held above, and a data URI would double them.
        list_mut(&mut self.json, "images").iter_mut().for_each(|image| drop(super::json::take(image, "uri")));
        super::json::take(&mut self.json, "buffers");
        Ok(())
    }

    pub fn view(&self, index: usize) -> Step<&[u8]> {
        let (buffer, range) =
            self.views.get(index).ok_or_else(|| format!("bufferViews[{index}] is named, and does not exist"))?;
        Ok(&buffer[range.clone()])
    }

    /// For later work on data that is already here.
    pub fn fresh_budget(&self) -> Budget {
        Budget::new(self.input_bytes)
    }

    pub fn scene_index(&self) -> usize {
        whole(&self.json["scene"]).filter(|scene| *scene < list(&self.json, "scenes").len()).unwrap_or(0)
    }

    pub fn scene_mut(&mut self) -> &mut Value {
        if list(&self.json, "scenes").is_empty() {
            push(&mut self.json, "scenes", json!({}));
        }
        let index = self.scene_index();
        &mut self.json["scenes"][index]
    }
}
