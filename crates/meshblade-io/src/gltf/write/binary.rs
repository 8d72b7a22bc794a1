//! The output's one buffer, with its views and accessors.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::budget::Budget;
use crate::error::Step;
use crate::gltf::Document;
use crate::gltf::accessor::{FLOAT, type_name};
use crate::gltf::json::{optional, set, without};

pub const VERTEX_DATA: Option<u32> = Some(34962);
pub const INDEX_DATA: Option<u32> = Some(34963);

pub struct Binary<'a> {
    pub bytes: Vec<u8>,
    pub views: Vec<Value>,
    pub accessors: Vec<Value>,
    source: &'a Document,
    budget: Budget,
    copied_accessors: HashMap<usize, usize>,
    copied_views: HashMap<usize, usize>,
}

impl<'a> Binary<'a> {
    pub fn new(source: &'a Document) -> Self {
        let (bytes, views, accessors, copied_accessors, copied_views) = Default::default();
        Self { bytes, views, accessors, source, budget: source.fresh_budget(), copied_accessors, copied_views }
    }

    pub fn view(&mut self, bytes: impl IntoIterator<Item = u8>, target: Option<u32>) -> usize {
        let start = self.bytes.len().next_multiple_of(4);
        self.bytes.resize(start, 0);
        self.bytes.extend(bytes);
        let mut view = json!({"buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start});
        target.into_iter().for_each(|target| set(&mut view, "target", target));
        self.views.push(view);
        self.views.len() - 1
    }

    pub fn accessor(&mut self, view: usize, component: usize, count: usize, width: usize) -> usize {
        self.accessors
            .push(json!({"bufferView": view, "componentType": component, "count": count, "type": type_name(width)}));
        self.accessors.len() - 1
    }

    pub fn floats(&mut self, values: &[f32], width: usize, target: Option<u32>, with_range: bool) -> usize {
        let view = self.view(values.iter().flat_map(|value| value.to_le_bytes()), target);
        let accessor = self.accessor(view, FLOAT, values.len() / width, width);
        for (key, pick) in
            [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)].into_iter().filter(|_| with_range)
        {
            let ends = (0..width).map(|k| values.iter().skip(k).step_by(width).copied().reduce(pick));
            set(&mut self.accessors[accessor], key, ends.collect::<Vec<_>>());
        }
        accessor
    }

    /// Copies, as floats, the source's accessor that a member names, and renumbers the member.
    pub fn copy_accessor(&mut self, owner: &mut Value, key: &str) -> Step<()> {
        let Some(old) = optional(owner, key)? else { return Ok(()) };
        if !self.copied_accessors.contains_key(&old) {
            let (numbers, json) = (self.source.floats(old, &self.budget)?, &self.source.json["accessors"][old]);
            let new = self.floats(&numbers.values, numbers.width, None, key == "input" || json.get("min").is_some());
            let layout = ["bufferView", "byteOffset", "componentType", "normalized", "count", "sparse", "min", "max"];
            without(json, &layout).into_iter().for_each(|(key, own)| set(&mut self.accessors[new], &key, own));
            self.copied_accessors.insert(old, new);
        }
        set(owner, key, self.copied_accessors[&old]);
        Ok(())
    }

    pub fn copy_view(&mut self, old: usize) -> Option<usize> {
        if !self.copied_views.contains_key(&old) {
            let bytes = self.source.view(old).ok()?;
            self.budget.spend(bytes.len(), 1, "bytes").ok()?;
            let new = self.view(bytes.iter().copied(), None);
            self.copied_views.insert(old, new);
        }
        self.copied_views.get(&old).copied()
    }
}
