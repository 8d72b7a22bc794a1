//! Builds small glTF documents.

use base64::Engine;
use meshblade_io::Model;
use meshblade_testkit::shapes::cube;
use serde_json::{Value, json};

pub struct Document(pub Value);

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

pub fn bytes(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|x| x.to_le_bytes()).collect()
}

impl Document {
    /// A unit cube on one node. Accessor 0 has its positions.
    pub fn cube() -> Self {
        let mut document = Self(json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "box", "mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}], "buffers": [], "bufferViews": [], "accessors": [],
        }));
        document.floats(cube().positions.as_flattened(), "VEC3");
        document.accessor(
            &cube().triangles.as_flattened().iter().map(|at| *at as u8).collect::<Vec<_>>(),
            5121,
            "SCALAR",
            36,
        );
        document
    }

    fn push(&mut self, key: &str, entry: Value) -> usize {
        let entries = self.0[key].as_array_mut().unwrap();
        entries.push(entry);
        entries.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let buffer = self.push("buffers", json!({"uri": data_uri(bytes), "byteLength": bytes.len()}));
        self.push("bufferViews", json!({"buffer": buffer, "byteLength": bytes.len()}))
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, kind: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.push("accessors", json!({"bufferView": view, "componentType": component, "type": kind, "count": count}))
    }

    pub fn floats(&mut self, values: &[f32], kind: &str) -> usize {
        self.accessor(
            &bytes(values),
            5126,
            kind,
            values.len() / kind.strip_prefix("VEC").map_or(1, |width| width.parse().unwrap()),
        )
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.0["meshes"][0]["primitives"][0]
    }

    /// One clip, with keys at 0 and 2 seconds.
    pub fn animate(&mut self, node: usize, path: &str, mode: &str, keys: &[f32], kind: &str) {
        let sampler = json!({"input": self.floats(&[0.0, 2.0], "SCALAR"), "output": self.floats(keys, kind), "interpolation": mode});
        self.0["animations"] = json!([{"name": "act", "samplers": [sampler], "channels": [{"sampler": 0, "target": {"node": node, "path": path}}]}]);
    }

    pub fn read(&self) -> meshblade_io::Result<Model> {
        Model::from_bytes("made.gltf", self.0.to_string().as_bytes())
    }
}
