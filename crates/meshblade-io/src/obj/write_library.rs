//! The material library and textures that go beside an OBJ.
//!
//! Where the library's name is that of one that the model was read with, all of it stays, and new materials follow.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use meshblade::Wrap;

use super::LibraryFile;
use crate::images::Image;
use crate::material::FullMaterial;
use crate::output::{Request, SideFile};
use crate::{Material, Model, Object, Texture, text};

/// A name as one word, which cannot end its line, continue it, or start a comment.
pub fn word(name: &str) -> String {
    let word: String =
        name.chars().map(|c| if c.is_whitespace() || c.is_control() || "#\\".contains(c) { '_' } else { c }).collect();
    if word.is_empty() { "unnamed".into() } else { word }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Material(usize),
    DefaultCap,
    DefaultSurface,
}

pub struct WrittenMaterial {
    pub name: String,
    /// The texture whose UV set and transform must go into the UVs, since many readers ignore a library's.
    pub baked_texture: Option<Texture>,
}

pub struct LibraryWriter<'a> {
    request: &'a Request<'a>,
    stem: String,
    /// The library that is added to.
    original: Option<&'a LibraryFile>,
    text: String,
    materials: HashMap<Key, WrittenMaterial>,
    names: HashSet<String>,
    textures: Vec<SideFile>,
    /// Places in `textures`, by image.
    texture_places: HashMap<usize, usize>,
}

impl<'a> LibraryWriter<'a> {
    pub fn new(request: &'a Request<'a>) -> Self {
        let stem =
            request.path.map_or("model".into(), |path| word(&path.file_stem().unwrap_or_default().to_string_lossy()));
        let target = request.path.and_then(|path| path.with_file_name(format!("{stem}.mtl")).canonicalize().ok());
        let original = target.and_then(|target| request.model.libraries.iter().find(|library| library.path == target));
        let (text, materials, names, textures, texture_places) = Default::default();
        Self { request, stem, original, text, materials, names, textures, texture_places }
    }

    pub fn file_name(&self) -> String {
        format!("{}.mtl", self.stem)
    }

    /// The material of one of an object's submeshes, which is defined when it is first asked for.
    pub fn material(&mut self, object: &Object, submesh: usize) -> &WrittenMaterial {
        let fallback = if submesh >= object.mesh().cap_submesh() { Key::DefaultCap } else { Key::DefaultSurface };
        let key = self.request.model.material_of(object, submesh).map_or(fallback, Key::Material);
        if !self.materials.contains_key(&key) {
            let written = match key {
                Key::Material(number) => self.keep_or_define(number),
                Key::DefaultCap => self.define(&Model::default_cap_material().into()),
                Key::DefaultSurface => self.define(&Material::new("default", [0.8, 0.8, 0.8, 1.0]).into()),
            };
            self.materials.insert(key, written);
        }
        &self.materials[&key]
    }

    fn keep_or_define(&mut self, number: usize) -> WrittenMaterial {
        let material = &self.request.model.document.materials[number];
        if self.original.is_some_and(|original| original.materials.contains(&number)) {
            WrittenMaterial { name: material.base.name.clone(), baked_texture: None }
        } else {
            self.define(material)
        }
    }

    fn unused_name(&mut self, wanted: &str) -> String {
        let mut name = word(wanted);
        while self.names.contains(&name) || self.original.is_some_and(|original| original.names.contains(&name)) {
            name = format!("{name}_{}", self.names.len());
        }
        self.names.insert(name.clone());
        name
    }

    fn define(&mut self, material: &FullMaterial) -> WrittenMaterial {
        let (base, name) = (&material.base, self.unused_name(&material.base.name));
        let ([r, g, b, alpha], gloss) = (base.color, (1.0 - base.roughness).powi(2) * 1000.0);
        self.text += &format!("newmtl {name}\nKd {r} {g} {b}\nd {alpha}\nNs {gloss}\n");
        if material.emission != [0.0; 3] {
            let [r, g, b] = material.emission;
            self.text += &format!("Ke {r} {g} {b}\n");
        }

        let has_opacity = base.alpha_cutoff.is_some() || material.is_blended;
        let strength = material.normal_map.map_or(1.0, |(_, strength)| strength);
        let maps = [
            ("map_Kd".into(), base.texture),
            ("map_d".into(), base.texture.filter(|texture| has_opacity && self.may_have_alpha(texture))),
            (format!("map_Bump -bm {strength}"), material.normal_map.map(|(texture, _)| texture)),
            ("map_Ke".into(), material.emission_map),
        ];
        // A vertex has one UV, which suits the first map and those that are laid as it is.
        let baked_texture = maps.iter().find_map(|(_, texture)| *texture);
        for (statement, texture) in maps {
            let Some((texture, baked)) = texture.zip(baked_texture) else { continue };
            if (texture.uv_set, texture.uv_rows) == (baked.uv_set, baked.uv_rows) {
                self.write_map(&statement, &texture);
            }
        }
        WrittenMaterial { name, baked_texture }
    }

    fn may_have_alpha(&self, texture: &Texture) -> bool {
        self.request.model.document.image(texture.image).is_some_and(|image| image.mime != "image/jpeg")
    }

    fn write_map(&mut self, statement: &str, texture: &Texture) {
        let Some(image) = self.request.model.document.image(texture.image) else { return };
        if !self.texture_places.contains_key(&texture.image) {
            self.texture_places.insert(texture.image, self.textures.len());
            self.textures.push(SideFile { name: self.texture_name(texture.image, image), bytes: image.bytes.clone() });
        }
        let file = &self.textures[self.texture_places[&texture.image]].name;
        let clamp = if texture.wrap == [Wrap::Clamp; 2] { "-clamp on " } else { "" };
        // A leading ./ keeps a name that starts with a dash from reading as an option.
        let folder = if file.starts_with('-') { "./" } else { "" };
        self.text += &format!("{statement} {clamp}{folder}{file}\n");
    }

    /// A name that replaces nothing that the model, or a library that stays, may use.
    fn texture_name(&self, number: usize, image: &Image) -> String {
        let is_taken = |name: &str| {
            let Some(existing) = self.request.path.and_then(|path| path.with_file_name(name).canonicalize().ok())
            else {
                return false;
            };
            self.original.is_some() || self.request.model.files_read.contains(&existing)
        };
        let (mut name, mut attempt) = (format!("{}.{number}.{}", self.stem, image.extension), 1);
        while is_taken(&name) {
            attempt += 1;
            name = format!("{}.{number}-{attempt}.{}", self.stem, image.extension);
        }
        name
    }

    pub fn finish(mut self) -> Vec<SideFile> {
        let bytes = match self.original {
            Some(_) if self.text.is_empty() => return self.textures,
            Some(original) if text::has_byte_order_mark(&original.bytes) => {
                format!("{}\n{}", text::decode(&original.bytes), self.text).into_bytes()
            }
            Some(original) => [&original.bytes[..], b"\n", self.text.as_bytes()].concat(),
            None => self.text.as_bytes().to_vec(),
        };
        self.textures.push(SideFile { name: self.file_name(), bytes: Arc::new(bytes) });
        self.textures
    }
}
