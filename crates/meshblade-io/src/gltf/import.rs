//! Copies a material from one document to another, with its textures, samplers, images and extensions.

use serde_json::{Map, Value};

use super::extensions::IMAGE_FORMATS;
use super::json::{list, push, set, whole, without};
use super::write::is_texture_info;
use super::{Document, schema};

impl Document {
    /// Returns its number here.
    pub fn import_material(&mut self, from: &Self, material: usize) -> usize {
        let mut json = from.json["materials"][material].clone();
        if let Some(members) = json.as_object_mut() {
            self.import_textures_in(from, members);
        }
        // A material that happens to be named `cap` is not this document's cap.
        let named_cap = self.material_named_cap;
        self.record_material(schema::read(&json, "").unwrap_or_default());
        self.material_named_cap = named_cap;
        push(&mut self.json, "materials", json)
    }

    /// Renumbers each texture that is named here or below, and removes those that have no image.
    fn import_textures_in(&mut self, from: &Self, members: &mut Map<String, Value>) {
        members.retain(|key, member| {
            if is_texture_info(key, member) {
                let Some(texture) = whole(&member["index"]).and_then(|old| self.import_texture(from, old)) else {
                    return false;
                };
                set(member, "index", texture);
            }
            if let Some(inner) = member.as_object_mut().filter(|_| key != "extras") {
                if key == "extensions" {
                    // It names other materials, which stay behind.
                    inner.shift_remove("MSFT_lod");
                    inner.keys().for_each(|name| self.declare_as(from, name));
                }
                self.import_textures_in(from, inner);
            }
            true
        });
    }

    fn import_texture(&mut self, from: &Self, old: usize) -> Option<usize> {
        let given = list(&from.json, "textures").get(old)?;
        let mut json = Value::Object(without(given, &["source", "sampler", "extensions"]));
        if let Some(image) = self.import_image(from, &given["source"]) {
            json["source"] = image.into();
        }
        for format in IMAGE_FORMATS {
            if let Some(image) = self.import_image(from, &given["extensions"][format]["source"]) {
                json["extensions"][format]["source"] = image.into();
                self.declare_as(from, format);
            }
        }
        json.get("source").or(json.get("extensions"))?;
        if let Some(sampler) = whole(&given["sampler"]).filter(|sampler| *sampler < from.samplers.len()) {
            self.samplers.push(from.samplers[sampler].clone());
            json["sampler"] = push(&mut self.json, "samplers", from.json["samplers"][sampler].clone()).into();
        }
        self.textures.push(schema::read(&json, "").unwrap_or_default());
        Some(push(&mut self.json, "textures", json))
    }

    fn import_image(&mut self, from: &Self, number: &Value) -> Option<usize> {
        Some(self.add_image(from.image(whole(number)?)?.clone()))
    }

    /// Declares an extension as used, and as required if the other document does.
    fn declare_as(&mut self, from: &Self, extension: &str) {
        for key in ["extensionsUsed", "extensionsRequired"] {
            let is_in = |document: &Self| list(&document.json, key).iter().any(|name| name == extension);
            if !is_in(self) && (key == "extensionsUsed" || is_in(from)) {
                push(&mut self.json, key, extension.into());
            }
        }
    }
}
