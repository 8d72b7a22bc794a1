//! A hit in the terms of the model's file.

use meshblade::{Attribute, SceneHit};
use meshblade_io::Object;
use serde_json::{Value, json};

use crate::table::{number, point};
use crate::workspace::{Workspace, object_of};

pub struct Described<'a> {
    hit: SceneHit<'a>,
    object: &'a Object,
    normal: [f64; 3],
}

impl<'a> Described<'a> {
    pub fn new(workspace: &'a Workspace<'_>, hit: SceneHit<'a>) -> Self {
        Self { hit, object: object_of(&workspace.model, &workspace.scene, &hit), normal: hit.normal() }
    }

    /// In place of the surface's.
    pub fn with_normal(self, normal: [f64; 3]) -> Self {
        Self { normal, ..self }
    }

    pub fn name(&self) -> &'a str {
        self.hit.triangle().map_or(self.object.name(), |triangle| self.object.name_at(triangle))
    }

    pub fn triangle(&self) -> Option<usize> {
        self.hit.triangle().map(|triangle| self.object.file_triangle(triangle))
    }

    pub fn point(&self) -> [f64; 3] {
        self.hit.point()
    }

    fn uv(&self) -> Option<[f32; 2]> {
        self.hit.uv(0).filter(|_| self.object.has(self.hit.submesh(), Attribute::Uv(0)))
    }

    /// With one more member, which comes first.
    pub fn json(&self, key: &str, value: impl Into<Value>) -> Value {
        let hit = &self.hit;
        let mut json = json!({
            key: value.into(), "object": self.name(), "triangle": self.triangle(), "submesh": hit.submesh(),
            "distance": hit.t(), "point": hit.point(), "normal": self.normal, "face_normal": hit.face_normal(),
            "uv": self.uv(), "barycentric": hit.barycentric(),
        });
        if let Some(group) = hit.triangle().and_then(|triangle| self.object.group_at(triangle)) {
            json["group"] = group.into();
        }
        json
    }

    pub fn heads(first: &str) -> [&str; 7] {
        [first, "object", "triangle", "distance", "point", "normal", "uv"]
    }

    pub fn row(&self, first: String) -> [String; 7] {
        let (hit, triangle) = (&self.hit, self.triangle().unwrap_or(0).to_string());
        let uv = self.uv().map_or(String::new(), |uv| uv.map(|x| number(x.into())).join(", "));
        [first, self.name().into(), triangle, number(hit.t()), point(hit.point()), point(self.normal), uv]
    }
}
