//! Files on disk, and questions to ask of a model.

use std::path::PathBuf;

use image::{DynamicImage, ImageFormat, RgbImage};
use meshblade::{Attribute, Hit, Ray};
use meshblade_io::{Model, Output, Part};
use meshblade_testkit::shapes::cube;
use serde_json::{Value, json};

use crate::document::Document;
use crate::reopen;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

/// A glTF that was written, validated and read again.
pub struct Written {
    pub model: Model,
    pub json: Value,
    pub buffer: Vec<u8>,
    pub warnings: Vec<String>,
}

impl Written {
    pub fn by(add: impl FnOnce(&mut Output, PathBuf) -> meshblade_io::Result<()>) -> Self {
        let (folder, mut output) = (Folder::new(), Output::new());
        add(&mut output, folder.path("a.glb")).unwrap();
        let warnings = output.warnings().to_vec();
        output.commit().unwrap();
        let bytes = std::fs::read(folder.path("a.glb")).unwrap();
        let (json, rest) = bytes[20..].split_at(u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize);
        let (json, buffer) = (serde_json::from_slice(json).unwrap(), rest[8..].to_vec());
        Self { model: reopen(&folder.path("a.glb")), json, buffer, warnings }
    }

    pub fn all(model: &Model, parts: &[Part]) -> Self {
        Self::by(|output, path| output.add_model(model, parts, path))
    }

    pub fn alone(model: &Model, parts: &[Part]) -> Self {
        Self::by(|output, path| output.add_parts(model, parts, path))
    }

    pub fn entry(&self, list: &str, number: &Value) -> &Value {
        &self.json[list][number.as_u64().unwrap() as usize]
    }

    pub fn view(&self, number: &Value) -> &[u8] {
        let [start, length] =
            ["byteOffset", "byteLength"].map(|key| self.entry("bufferViews", number)[key].as_u64().unwrap());
        &self.buffer[start as usize..][..length as usize]
    }
}

impl Document {
    /// A unit cube whose side at x = 1 follows node 2 and one morph target, and whose other side follows node 1.
    pub fn rigged() -> Self {
        let (mut source, far) = (Self::cube(), cube().positions.into_iter().map(|point| point[0]));
        let joints =
            source.accessor(&far.clone().flat_map(|x| [x as u8, 0, 0, 0]).collect::<Vec<_>>(), 5121, "VEC4", 8);
        let weights = source.floats(&[1.0, 0.0, 0.0, 0.0].repeat(8), "VEC4");
        let stretch = source.floats(&far.flat_map(|x| [x, 0.0, 0.0]).collect::<Vec<_>>(), "VEC3");
        source.primitive()["attributes"] = json!({"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights});
        source.primitive()["targets"] = json!([{"POSITION": stretch}]);
        source.0["nodes"] = json!([{"name": "body", "mesh": 0, "skin": 0}, {"children": [2]}, {}]);
        (source.0["skins"], source.0["scenes"][0]["nodes"]) = (json!([{"joints": [1, 2]}]), json!([0, 1]));
        source
    }

    /// As `animate`, by `KHR_animation_pointer`.
    pub fn animate_pointer(&mut self, pointer: &str, keys: &[f32], kind: &str) {
        self.animate(0, "pointer", "LINEAR", keys, kind);
        self.0["animations"][0]["channels"][0]["target"] =
            json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
        self.0["extensionsUsed"] = json!(["KHR_animation_pointer"]);
    }
}

/// An image of one row.
pub fn picture(colors: &[[u8; 3]], format: ImageFormat) -> Vec<u8> {
    let (mut bytes, pixels) =
        (std::io::Cursor::new(Vec::new()), RgbImage::from_fn(colors.len() as u32, 1, |x, _| colors[x as usize].into()));
    DynamicImage::from(pixels).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn rounded(x: f64) -> f64 {
    (x * 1e4).round() / 1e4
}

/// The least and greatest x of a model, in its pose and in the world.
pub fn x_range(model: &Model) -> [f64; 2] {
    let boxes = model.objects().iter().map(|object| object.mesh().baked().bounds().transformed(object.transform()));
    let bounds = boxes.reduce(|a, b| a.union(&b)).unwrap();
    [bounds.min[0], bounds.max[0]].map(rounded)
}

/// What a ray down the z axis hits of the first object, in its mesh's space.
pub fn hit_at(model: &Model, x: f64, y: f64) -> Hit<'_> {
    model.objects()[0].mesh().pick(Ray::new([x, y, 50.0], [0, 0, -1]).unwrap()).unwrap()
}

pub fn color_at(model: &Model, x: f64, y: f64) -> [f64; 3] {
    let color = hit_at(model, x, y).sample(Attribute::Color(0)).unwrap();
    [0, 1, 2].map(|k| (f64::from(color[k]) * 100.0).round() / 100.0)
}

#[track_caller]
pub fn assert_says(messages: &[String], words: &str) {
    assert!(messages.iter().any(|message| message.contains(words)), "none of {messages:?} says {words:?}");
}

#[track_caller]
pub fn assert_fails<T>(result: meshblade_io::Result<T>, words: &str) {
    assert_says(&[result.err().expect("it must fail").to_string()], words);
}
