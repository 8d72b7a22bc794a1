//! Writes the materials, textures, images, samplers and cameras that were named, and embeds the images.

use std::collections::HashMap;
use std::io;

use serde_json::Value;

use super::Writer;
use super::references::{List, Owner, is_texture_info};
use crate::Model;
use crate::gltf::extensions::TEXTURE_TRANSFORM;
use crate::gltf::json::{list, set, set_list, whole};
use crate::gltf::materials::untextured_json;

/// One more than the highest UV set that a material's textures read.
fn uv_sets_read_by(json: &Value) -> u8 {
    let of_member = |(key, member): (&String, &Value)| {
        if is_texture_info(key, member) {
            let moved = &member["extensions"][TEXTURE_TRANSFORM];
            let sets = [member, moved].map(|info| whole(&info["texCoord"]).unwrap_or(0));
            // A higher set is a fault of the file, and no reason to write that many.
            sets[0].max(sets[1]).min(7) as u8 + 1
        } else if key == "extras" {
            0
        } else {
            uv_sets_read_by(member)
        }
    };
    json.as_object().into_iter().flatten().map(of_member).max().unwrap_or(0)
}

impl Writer<'_> {
    pub(super) fn keep_all_materials(&mut self) -> io::Result<()> {
        let lists = [
            (List::Materials, "materials"),
            (List::Textures, "textures"),
            (List::Images, "images"),
            (List::Samplers, "samplers"),
            (List::Cameras, "cameras"),
        ];
        for (of, key) in lists {
            (0..list(&self.document.json, key).len()).try_for_each(|old| self.new_number(of, old).map(drop))?;
        }
        Ok(())
    }

    /// The source's number for the material of caps. The default one comes after all of the source's.
    pub(super) fn cap_material(&self) -> usize {
        let count = self.document.materials.len();
        self.request.model.cap_material().map_or(count, |material| material.min(count))
    }

    pub(super) fn has_image(&self, texture: usize) -> bool {
        let texture = &self.document.textures[texture];
        let others = texture.extensions.iter().flatten().filter_map(|(_, other)| other.source);
        others.chain(texture.source).any(|image| self.document.image(image).is_some())
    }

    pub(super) fn uv_sets_read(&mut self, material: usize) -> u8 {
        *self
            .uv_sets_read
            .entry(material)
            .or_insert_with(|| uv_sets_read_by(&self.document.json["materials"][material]))
    }

    /// An entry may name more of any list, so this goes on until none is left.
    pub(super) fn write_named_entries(&mut self, root: &mut Value) -> io::Result<()> {
        let [mut materials, mut textures, mut images, mut samplers, mut cameras] = [const { Vec::new() }; 5];
        let mut image_views = HashMap::new();
        loop {
            if let Some(&old) = self.tables.materials.order.get(materials.len()) {
                materials.push(self.material(old)?);
            } else if let Some(&old) = self.tables.textures.order.get(textures.len()) {
                textures.push(self.texture(old)?);
            } else if let Some(&old) = self.tables.images.order.get(images.len()) {
                images.push(self.image(old, &mut image_views)?);
            } else if let Some(&old) = self.tables.samplers.order.get(samplers.len()) {
                samplers.push(self.copy_entry("samplers", old, Owner::Other)?);
            } else if let Some(&old) = self.tables.cameras.order.get(cameras.len()) {
                cameras.push(self.copy_entry("cameras", old, Owner::Other)?);
            } else {
                break;
            }
        }
        set_list(root, "materials", materials);
        set_list(root, "textures", textures);
        set_list(root, "images", images);
        set_list(root, "samplers", samplers);
        set_list(root, "cameras", cameras);
        Ok(())
    }

    pub(super) fn copy_entry(&mut self, key: &str, old: usize, owner: Owner) -> io::Result<Value> {
        let mut json = self.document.json[key][old].clone();
        self.carry(&mut json, owner).and(Ok(json))
    }

    fn material(&mut self, old: usize) -> io::Result<Value> {
        if old < self.document.materials.len() {
            self.copy_entry("materials", old, Owner::Material)
        } else {
            Ok(untextured_json(&Model::default_cap_material().into()))
        }
    }

    fn texture(&mut self, old: usize) -> io::Result<Value> {
        let mut json = self.copy_entry("textures", old, Owner::Texture)?;
        self.renumber_member(&mut json, "source", List::Images)?;
        self.renumber_member(&mut json, "sampler", List::Samplers)?;
        Ok(json)
    }

    /// Entries that hold one image share one view, which `views` has by the image's identity.
    fn image(&mut self, old: usize, views: &mut HashMap<usize, usize>) -> io::Result<Value> {
        let mut json = self.copy_entry("images", old, Owner::Other)?;
        if let Some(image) = self.document.image(old) {
            let view =
                views.get(&image.identity()).map_or_else(|| self.binary.view(&image.bytes, None), |view| Ok(*view))?;
            views.insert(image.identity(), view);
            set(&mut json, "bufferView", view);
            set(&mut json, "mimeType", image.mime);
        }
        Ok(json)
    }
}
