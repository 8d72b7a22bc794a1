//! The output's one buffer, with its views and accessors.

use std::collections::HashMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Map, Value};

use super::file::JsonList;
use crate::budget::Budget;
use crate::gltf::Document;
use crate::gltf::buffers::Provenance;
use crate::gltf::json::without;
use crate::gltf::schema::{Component, Element};
use crate::output::Request;
use crate::output::spool::Spool;

const VERTEX_DATA: u32 = 34962;
const INDEX_DATA: u32 = 34963;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ViewEntry {
    buffer: usize,
    byte_offset: usize,
    byte_length: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<u32>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AccessorEntry {
    buffer_view: usize,
    component_type: u32,
    count: usize,
    #[serde(rename = "type")]
    element: Element,
    #[serde(flatten)]
    others: Map<String, Value>,
}

/// An accessor's `min` and `max`.
fn range<T: Copy + Into<f64>>(values: &[T], width: usize) -> Map<String, Value> {
    let extreme = |pick: fn(f64, f64) -> f64| -> Value {
        (0..width).map(|k| values.iter().skip(k).step_by(width).map(|value| (*value).into()).reduce(pick)).collect()
    };
    Map::from_iter([("min".into(), extreme(f64::min)), ("max".into(), extreme(f64::max))])
}

pub struct Binary {
    pub bytes: Spool,
    pub views: JsonList,
    pub accessors: JsonList,
    /// For what is copied from the source, whose views and accessors may overlap without end.
    budget: Budget,
    copied_accessors: HashMap<usize, usize>,
    copied_views: HashMap<usize, usize>,
}

impl Binary {
    pub fn new(request: &Request<'_>) -> Self {
        Self {
            bytes: Spool::new(request),
            views: JsonList::new(request),
            accessors: JsonList::new(request),
            budget: request.model.document.fresh_budget(),
            copied_accessors: HashMap::new(),
            copied_views: HashMap::new(),
        }
    }

    /// Structural metadata may hold 64-bit numbers, so a view that is copied starts at a multiple of 8.
    pub fn view(&mut self, bytes: &[u8], target: Option<u32>) -> io::Result<usize> {
        let byte_offset = self.bytes.length().next_multiple_of(if target.is_some() { 4 } else { 8 });
        self.bytes.write_all(&[0; 7][..byte_offset - self.bytes.length()])?;
        self.bytes.write_all(bytes)?;
        self.views.push(&ViewEntry { buffer: 0, byte_offset, byte_length: bytes.len(), target })
    }

    fn accessor(
        &mut self,
        bytes: &[u8],
        (component, element): (Component, Element),
        target: Option<u32>,
        others: Map<String, Value>,
    ) -> io::Result<usize> {
        let (buffer_view, count) = (self.view(bytes, target)?, bytes.len() / (component.size() * element.width()));
        self.accessors.push(&AccessorEntry { buffer_view, component_type: component as u32, count, element, others })
    }

    pub fn vertex_floats(&mut self, values: &[f32], element: Element, with_range: bool) -> io::Result<usize> {
        let bytes: Vec<_> = values.iter().map(|value| value.to_le_bytes()).collect();
        let others = if with_range { range(values, element.width()) } else { Map::new() };
        self.accessor(bytes.as_flattened(), (Component::F32, element), Some(VERTEX_DATA), others)
    }

    pub fn joints(&mut self, joints: &[f32]) -> io::Result<usize> {
        let bytes: Vec<_> = joints.iter().map(|joint| (*joint as u16).to_le_bytes()).collect();
        self.accessor(bytes.as_flattened(), (Component::U16, Element::Vec4), Some(VERTEX_DATA), Map::new())
    }

    pub fn indices(&mut self, indices: &[u32], vertex_count: usize) -> io::Result<usize> {
        let (component, bytes): (_, Vec<_>) = if vertex_count < u16::MAX.into() {
            (Component::U16, indices.iter().flat_map(|index| (*index as u16).to_le_bytes()).collect())
        } else {
            (Component::U32, indices.iter().flat_map(|index| index.to_le_bytes()).collect())
        };
        self.accessor(&bytes, (component, Element::Scalar), Some(INDEX_DATA), Map::new())
    }

    /// Copies one of the source's accessors, dense and in its type, and returns its new number.
    pub fn copy_accessor(&mut self, source: &Document, old: usize, needs_range: bool) -> io::Result<usize> {
        if let Some(new) = self.copied_accessors.get(&old) {
            return Ok(*new);
        }
        let numbers = source.decode(old, &self.budget, |value| value).map_err(io::Error::other)?;
        let accessor = &source.accessors[old];
        let layout =
            ["bufferView", "byteOffset", "componentType", "count", "type", "sparse", "min", "max", "extensions"];
        let mut others = without(&source.json["accessors"][old], &layout);
        if needs_range || accessor.min.is_some() {
            others.extend(range(&numbers.values, numbers.width));
        }
        let bytes: Vec<_> = numbers.values.iter().flat_map(|value| accessor.component_type.encode(*value)).collect();
        let new = self.accessor(&bytes, (accessor.component_type, accessor.element), None, others)?;
        self.copied_accessors.insert(old, new);
        Ok(new)
    }

    /// Copies one of the source's views, and returns its new number. `None` if it is from outside the model's folder,
    /// or over the budget.
    pub fn copy_view(&mut self, source: &Document, old: usize) -> io::Result<Option<usize>> {
        if let Some(new) = self.copied_views.get(&old) {
            return Ok(Some(*new));
        }
        let view = source.views.get(old).filter(|view| view.provenance == Provenance::Inside);
        let Some(view) = view.filter(|view| self.budget.spend(view.bytes().len(), 1, "bytes").is_ok()) else {
            return Ok(None);
        };
        let new = self.view(view.bytes(), None)?;
        self.copied_views.insert(old, new);
        Ok(Some(new))
    }
}
