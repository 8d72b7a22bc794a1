//! JSON that passes through names other entries by number, and writing gives those new numbers.
//!
//! Each reference is made to name the same thing in the output. An extension with one that cannot is dropped, with a
//! warning. Where an extension's references are is in [`KNOWN`], or is else told by the names of its members.

use std::collections::HashMap;
use std::io;

use serde_json::{Map, Value};

use super::Writer;
use crate::error::quoted;
use crate::gltf::extensions::{IMAGE_FORMATS, UNPACKED, is_self_contained};
use crate::gltf::json::{list, whole};

/// One of the document's lists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum List {
    Accessors,
    Views,
    Materials,
    Textures,
    Images,
    Samplers,
    Cameras,
    Nodes,
    Meshes,
}

/// What an extension is on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Primitive,
    Material,
    Texture,
    Other,
}

/// Paths to the references of extensions, in which `*` is every member or entry.
const KNOWN: [(&str, &str, List); 9] = [
    ("KHR_materials_variants", "mappings/*/material", List::Materials),
    ("EXT_lights_image_based", "lights/*/specularImages/*/*", List::Images),
    ("EXT_lights_ies", "lights/*/bufferView", List::Views),
    ("KHR_audio_emitter", "audio/*/bufferView", List::Views),
    ("EXT_structural_metadata", "propertyTables/*/properties/*/values", List::Views),
    ("EXT_structural_metadata", "propertyTables/*/properties/*/arrayOffsets", List::Views),
    ("EXT_structural_metadata", "propertyTables/*/properties/*/stringOffsets", List::Views),
    ("EXT_structural_metadata", "propertyTextures/*/properties/*/index", List::Textures),
    ("MSFT_lod", "ids/*", List::Materials),
];

/// These describe a mesh's vertices, edges or instances one by one, and all of those are numbered anew.
const ABOUT_OLD_GEOMETRY: [&str; 5] = [
    "CESIUM_primitive_outline",
    "EXT_instance_features",
    "EXT_mesh_manifold",
    "EXT_mesh_primitive_edge_visibility",
    "FB_ngon_encoding",
];

/// New numbers for the entries of one list, in the order in which they are first named.
#[derive(Default)]
pub struct Renumbering {
    numbers: HashMap<usize, usize>,
    /// The old numbers, by new.
    pub order: Vec<usize>,
}

impl Renumbering {
    pub fn add(&mut self, old: usize) -> usize {
        *self.numbers.entry(old).or_insert_with(|| {
            self.order.push(old);
            self.order.len() - 1
        })
    }

    pub fn get(&self, old: usize) -> Option<usize> {
        self.numbers.get(&old).copied()
    }
}

#[derive(Default)]
pub struct Tables {
    pub nodes: Renumbering,
    pub materials: Renumbering,
    pub textures: Renumbering,
    pub images: Renumbering,
    pub samplers: Renumbering,
    pub cameras: Renumbering,
}

/// Whether a member names a texture in the standard way, by an object with an `index`.
pub fn is_texture_info(key: &str, member: &Value) -> bool {
    (key.ends_with("Texture") || key == "texture") && member.get("index").is_some()
}

/// The list that a member of an unknown extension names, to judge by its key.
fn list_named_by(key: &str, owner: Owner) -> Option<List> {
    let key = key.to_ascii_lowercase();
    match key.strip_suffix('s').unwrap_or(&key) {
        "material" => Some(List::Materials),
        "texture" => Some(List::Textures),
        "node" => Some(List::Nodes),
        "mesh" | "meshe" => Some(List::Meshes),
        "source" if owner == Owner::Texture => Some(List::Images),
        "indice" if owner == Owner::Primitive => Some(List::Accessors),
        key if key.ends_with("accessor") => Some(List::Accessors),
        key if key.ends_with("bufferview") => Some(List::Views),
        key if key.ends_with("image") => Some(List::Images),
        _ => None,
    }
}

fn children(json: &mut Value) -> Vec<&mut Value> {
    match json {
        Value::Array(entries) => entries.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => Vec::new(),
    }
}

fn at_path<'a>(json: &'a mut Value, path: &str) -> Vec<&'a mut Value> {
    path.split('/').fold(vec![json], |found, step| match step {
        "*" => found.into_iter().flat_map(children).collect(),
        key => found.into_iter().filter_map(|parent| parent.get_mut(key)).collect(),
    })
}

/// Every whole number of an extension, with the list that the key above it suggests.
fn whole_numbers<'a>(
    json: &'a mut Value,
    owner: Owner,
    named: Option<List>,
    found: &mut Vec<(Option<List>, &'a mut Value)>,
) {
    match json {
        Value::Array(entries) => entries.iter_mut().for_each(|entry| whole_numbers(entry, owner, named, found)),
        Value::Object(members) => {
            for (key, member) in members {
                if key != "extras" && key != "extensions" && !is_texture_info(key, member) {
                    whole_numbers(member, owner, list_named_by(key, owner), found);
                }
            }
        }
        number if number.is_u64() => found.push((named, number)),
        _ => {}
    }
}

impl Writer<'_> {
    fn source_length(&self, of: List) -> usize {
        match of {
            List::Accessors => self.document.accessors.len(),
            List::Views => self.document.views.len(),
            List::Materials => self.document.materials.len(),
            List::Textures => self.document.textures.len(),
            List::Images => self.document.images.len(),
            List::Samplers => self.document.samplers.len(),
            List::Cameras => list(&self.document.json, "cameras").len(),
            List::Nodes => self.document.nodes.len(),
            List::Meshes => self.document.mesh_count,
        }
    }

    /// The output's number for an entry of the source, which is then written too. `None` if it cannot be there.
    pub(super) fn new_number(&mut self, of: List, old: usize) -> io::Result<Option<usize>> {
        if old >= self.source_length(of) {
            return Ok(None);
        }
        Ok(match of {
            List::Accessors if self.document.is_foreign(old) => None,
            List::Accessors => Some(self.binary.copy_accessor(self.document, old, false)?),
            List::Views => self.binary.copy_view(self.document, old)?,
            List::Materials => Some(self.tables.materials.add(old)),
            List::Textures => self.has_image(old).then(|| self.tables.textures.add(old)),
            List::Images => self.document.image(old).map(|_| self.tables.images.add(old)),
            List::Samplers => Some(self.tables.samplers.add(old)),
            List::Cameras => Some(self.tables.cameras.add(old)),
            List::Nodes => self.tables.nodes.get(old),
            List::Meshes => None,
        })
    }

    /// Returns whether the reference may stay.
    fn renumber(&mut self, of: List, reference: &mut Value) -> io::Result<bool> {
        let Some(old) = whole(reference) else { return Ok(false) };
        Ok(self.new_number(of, old)?.map(|new| *reference = new.into()).is_some())
    }

    /// Renumbers a standard member, or removes it if it names nothing.
    pub(super) fn renumber_member(&mut self, json: &mut Value, key: &str, of: List) -> io::Result<()> {
        if let Some(reference) = json.get_mut(key)
            && !self.renumber(of, reference)?
        {
            crate::gltf::json::take(json, key);
        }
        Ok(())
    }

    /// Renumbers the textures and extensions in some of the source's JSON, at any depth. Extras are left alone.
    pub(super) fn carry(&mut self, json: &mut Value, owner: Owner) -> io::Result<()> {
        match json {
            Value::Array(entries) => entries.iter_mut().try_for_each(|entry| self.carry(entry, owner)),
            Value::Object(members) => self.retain(members, |writer, key, member| match (key, member) {
                ("extras", _) => Ok(true),
                ("extensions", Value::Object(extensions)) => {
                    writer
                        .retain(extensions, |writer, name, extension| writer.carry_extension(name, extension, owner))?;
                    Ok(!extensions.is_empty())
                }
                (key, member) => {
                    let stays =
                        !is_texture_info(key, member) || writer.renumber(List::Textures, &mut member["index"])?;
                    writer.carry(member, owner).and(Ok(stays))
                }
            }),
            _ => Ok(()),
        }
    }

    fn retain(
        &mut self,
        members: &mut Map<String, Value>,
        mut keep: impl FnMut(&mut Self, &str, &mut Value) -> io::Result<bool>,
    ) -> io::Result<()> {
        for (key, mut member) in std::mem::take(members) {
            if keep(self, &key, &mut member)? {
                members.insert(key, member);
            }
        }
        Ok(())
    }

    /// Returns whether it stays.
    fn carry_extension(&mut self, name: &str, extension: &mut Value, owner: Owner) -> io::Result<bool> {
        // A node's lower levels of detail are outside the scene, so their meshes were not read.
        let is_outdated = ABOUT_OLD_GEOMETRY.contains(&name) || (name == "MSFT_lod" && owner != Owner::Material);
        let stays = if UNPACKED.contains(&name) {
            false
        } else if is_outdated {
            self.warnings
                .add(format!("the extension {} is left out: it describes the meshes as they were", quoted(name)));
            false
        } else if IMAGE_FORMATS.contains(&name) {
            // Reading has warned of an image that is missing.
            extension.get_mut("source").map_or(Ok(false), |source| self.renumber(List::Images, source))?
        } else if is_self_contained(name) || self.renumber_extension(name, extension, owner)? {
            true
        } else {
            let cause = "it names something that is not written, or data from outside the model's folder";
            self.warnings.add(format!("the extension {} is left out: {cause}", quoted(name)));
            false
        };
        if stays {
            self.carry(extension, owner)?;
            self.kept_extensions.insert(name.into());
        } else {
            self.dropped_extensions.insert(name.into());
        }
        Ok(stays)
    }

    /// Returns whether all its references could be kept.
    fn renumber_extension(&mut self, name: &str, extension: &mut Value, owner: Owner) -> io::Result<bool> {
        if !KNOWN.iter().any(|(known, ..)| *known == name) {
            return self.renumber_unknown_extension(name, extension, owner);
        }
        for (_, path, of) in KNOWN.iter().filter(|(known, ..)| *known == name) {
            for reference in at_path(extension, path) {
                if !self.renumber(*of, reference)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn renumber_unknown_extension(&mut self, name: &str, extension: &mut Value, owner: Owner) -> io::Result<bool> {
        let (mut numbers, mut is_doubtful) = (Vec::new(), false);
        whole_numbers(extension, owner, None, &mut numbers);
        for (named, number) in numbers {
            match named.filter(|of| whole(number).is_some_and(|old| old < self.source_length(*of))) {
                // A primitive's data has an entry for each of its old vertices or triangles.
                Some(List::Accessors | List::Views) if owner == Owner::Primitive => return Ok(false),
                Some(of) if !self.renumber(of, number)? => return Ok(false),
                Some(_) => {}
                None => is_doubtful = true,
            }
        }
        if is_doubtful {
            let doubt = "if a number in it names an accessor, image or material, it may now name another";
            self.warnings.add(format!("the extension {} is not known, and is passed on: {doubt}", quoted(name)));
        }
        Ok(true)
    }
}
