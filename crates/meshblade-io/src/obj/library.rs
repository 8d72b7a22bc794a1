//! Material libraries (.mtl): colour, opacity, gloss and the diffuse texture.

use std::collections::{HashMap, HashSet};

use crate::error::quoted;
use crate::images::LARGEST_FILE;
use crate::source::Source;
use crate::{Material, Model, Texture, text};

/// The largest library that is read.
const LARGEST_LIBRARY: u64 = 64 << 20;

#[derive(Default)]
pub struct Library {
    /// Each with the file name of its texture.
    defined: HashMap<String, (Material, Option<String>)>,
    added: HashMap<String, usize>,
    textures: HashMap<String, Option<Texture>>,
}

/// What follows the options of a `map_Kd` statement. A file name may hold spaces.
fn texture_name(mut rest: &str) -> &str {
    while let Some((word, after)) = rest.split_once([' ', '\t']) {
        let is_value =
            matches!(word, "on" | "off" | "r" | "g" | "b" | "m" | "l" | "z") || text::number::<f32>(word).is_ok();
        if !(word.starts_with('-') || is_value) {
            break;
        }
        rest = after.trim_start();
    }
    rest.trim_matches('"')
}

impl Library {
    pub fn read(statements: &[String], source: &mut Source<'_>) -> Self {
        let (mut library, mut seen) = (Self::default(), HashSet::new());
        for statement in statements.iter().filter(|statement| seen.insert(*statement)) {
            // One name with spaces, or else several names.
            let whole = source.read_beside(statement.trim_matches('"'), LARGEST_LIBRARY);
            let parts = || {
                statement
                    .split_ascii_whitespace()
                    .take(16)
                    .filter_map(|name| source.read_beside(name, LARGEST_LIBRARY).ok())
            };
            let files: Vec<_> = whole.clone().map_or_else(|_| parts().collect(), |bytes| vec![bytes]);
            if let (Err(cause), true) = (whole, files.is_empty()) {
                source.warn(format!("the material library {cause}"));
            }
            files.iter().for_each(|bytes| library.define(&text::decode(bytes)));
        }
        library
    }

    fn define(&mut self, text: &str) {
        let mut current = None;
        for (keyword, rest) in text::lines(text).filter_map(|(_, line)| line.trim().split_once([' ', '\t'])) {
            let rest = rest.trim();
            let numbers: Vec<f32> =
                rest.split_ascii_whitespace().map_while(|word| text::number(word).ok()).take(3).collect();
            if keyword.eq_ignore_ascii_case("newmtl") {
                current = Some(self.defined.entry(rest.into()).or_insert((Material::new(rest, [1.0; 4]), None)));
            }
            match (keyword.to_ascii_lowercase().as_str(), &numbers[..], current.as_deref_mut()) {
                ("kd", &[r, g, b], Some((material, _))) => material.color = [r, g, b, material.color[3]],
                ("d", &[alpha], Some((material, _))) => material.color[3] = alpha,
                ("ns", &[gloss], Some((material, _))) => material.roughness = 1.0 - (gloss / 1000.0).sqrt(),
                ("map_kd", _, Some((_, texture))) => *texture = Some(texture_name(rest).into()),
                _ => {}
            }
        }
    }

    /// The model's number for a material. One that is not defined keeps its name.
    pub fn material(&mut self, name: &str, source: &mut Source<'_>, model: &mut Model) -> usize {
        if let Some(number) = self.added.get(name) {
            return *number;
        }
        let (mut material, file) =
            self.defined.remove(name).unwrap_or((Material::new(name, [0.8, 0.8, 0.8, 1.0]), None));
        material.texture =
            file.and_then(|file| *self.textures.entry(file).or_insert_with_key(|file| texture(file, source, model)));
        *self.added.entry(name.into()).or_insert(model.add_material(&material))
    }

    /// Adds a material that no face uses, if it is defined.
    pub fn add_unused(&mut self, name: &str, source: &mut Source<'_>, model: &mut Model) {
        if self.defined.contains_key(name) {
            self.material(name, source, model);
        }
    }
}

pub fn texture(file: &str, source: &mut Source<'_>, model: &mut Model) -> Option<Texture> {
    let bytes = source.read_beside(file, LARGEST_FILE);
    let added = bytes.and_then(|bytes| {
        model.add_texture(bytes).map_err(|error| format!("{} is left out: {}", quoted(file), error.cause()))
    });
    added.map_err(|cause| source.warn(format!("the texture {cause}"))).ok()
}
