use std::collections::BTreeMap;
use std::fmt::Write;

use meshblade::Attribute;

use crate::output::{Files, Placed};
use crate::{Material, Model};

/// A name as one word, which cannot end its line, continue it, or start a comment.
fn word(name: &str) -> String {
    let word: String =
        name.chars().map(|c| if c.is_whitespace() || c.is_control() || "#\\".contains(c) { '_' } else { c }).collect();
    if word.is_empty() { "unnamed".into() } else { word }
}

/// The standard formatter would take most of the time of a large file.
fn line(obj: &mut String, keyword: &str, numbers: impl IntoIterator<Item = f32>) {
    let mut digits = zmij::Buffer::new();
    obj.push_str(keyword);
    numbers.into_iter().for_each(|number| obj.extend([" ", digits.format(number)]));
    obj.push('\n');
}

pub fn write(model: &Model, parts: &[Placed<'_>], stem: &str) -> Files {
    let (stem, materials) = (word(stem), model.materials());
    let mut obj = format!("# Written by meshblade\nmtllib {stem}.mtl\n");
    let mut used: Vec<(String, Material)> = Vec::new();
    let mut name_of = |material: Material| {
        let at = used.iter().position(|own| own.1 == material).unwrap_or_else(|| {
            let mut name = word(&material.name);
            while used.iter().any(|own| own.0 == name) {
                name = format!("{name}_{}", used.len());
            }
            used.push((name, material));
            used.len() - 1
        });
        used[at].0.clone()
    };
    let mut first = 1;
    // Writing to a string cannot fail.
    for part in parts {
        _ = writeln!(obj, "o {}", word(part.object.name()));
        for (vertex, (position, normal)) in part.positions.iter().zip(&part.normals).enumerate() {
            let color = part.color(vertex).into_iter().flat_map(|[r, g, b, _]| [r, g, b]);
            line(&mut obj, "v", position.iter().copied().chain(color));
            line(&mut obj, "vt", part.uv(vertex));
            line(&mut obj, "vn", *normal);
        }
        for (submesh, range) in part.arrays.submeshes().iter().enumerate().filter(|(_, range)| !range.is_empty()) {
            let is_cap = submesh >= part.object.mesh().cap_submesh();
            let fallback =
                || if is_cap { Model::default_cap_material() } else { Material::new("default", [0.8, 0.8, 0.8, 1.0]) };
            let material = model.material_of(part.object, submesh).map_or_else(fallback, |own| materials[own].clone());
            _ = writeln!(obj, "usemtl {}", name_of(material));
            let has = [Attribute::Uv(0), Attribute::Normal].map(|attribute| part.object.has(submesh, attribute));
            let separators: &[&str] = match has {
                [true, true] => &[" ", "/", "/"],
                [true, false] => &[" ", "/"],
                [false, true] => &[" ", "//"],
                [false, false] => &[" "],
            };
            let mut digits = itoa::Buffer::new();
            for triangle in &part.triangles[range.start / 3..range.end / 3] {
                obj.push('f');
                for vertex in triangle {
                    let at = digits.format(first + *vertex as usize);
                    separators.iter().for_each(|separator| obj.extend([separator, at]));
                }
                obj.push('\n');
            }
        }
        first += part.positions.len();
    }

    let (mut library, mut beside) = (String::new(), BTreeMap::new());
    for (name, material) in used {
        let ([r, g, b, alpha], gloss) = (material.color, (1.0 - material.roughness).powi(2) * 1000.0);
        _ = writeln!(library, "newmtl {name}\nKd {r} {g} {b}\nd {alpha}\nNs {gloss}");
        let image = material
            .texture
            .and_then(|texture| Some((texture.image, model.document.images.get(texture.image)?.as_ref()?)));
        if let Some((number, image)) = image {
            // A leading ./ keeps a name that starts with a dash from reading as an option.
            let file = format!("{stem}.{number}.{}", image.extension);
            _ = writeln!(library, "map_Kd {}{file}", if file.starts_with('-') { "./" } else { "" });
            beside.entry(file).or_insert_with(|| image.bytes.clone());
        }
    }
    beside.insert(format!("{stem}.mtl"), library.into_bytes());
    (obj.into_bytes(), beside.into_iter().collect())
}
