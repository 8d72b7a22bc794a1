//! From flags to the materials of caps.

use std::path::Path;

use meshblade::Wrap;
use meshblade_io::{Material, Model};

use crate::args::{Cap, PieceFlags};
use crate::values::{Inside, Paint};
use crate::workspace::Failure;

/// Whether a flag names one material for all caps, which in a whole model otherwise take their shells' own.
pub fn names_cap_material(cap: &Cap) -> bool {
    cap.cap_material.is_some() || cap.cap_color.is_some() || cap.cap_texture.is_some()
}

pub fn choose(model: &mut Model, PieceFlags { cap, common, .. }: &PieceFlags) -> Result<(), Failure> {
    let file = common.model.display();
    let names: Vec<_> = model.materials().into_iter().map(|material| material.name).collect();
    if let Some(wanted) = &cap.cap_material {
        let missing = || Failure::Usage(format!("{file} has no material {wanted:?}; it has {names:?}"));
        model.set_cap_material(names.iter().position(|name| name == wanted).ok_or_else(missing)?);
    } else if names_cap_material(cap) {
        let material = add_material(model, "cap", cap.cap_color, cap.cap_texture.as_deref(), cap)?;
        model.set_cap_material(material);
    }
    for Inside { name, paint } in &cap.inside {
        let (color, image) = match paint {
            Paint::Color(color) => (Some(*color), None),
            Paint::Image(path) => (None, Some(path.as_path())),
        };
        let material = add_material(model, &format!("{name} inside"), color, image, cap)?;
        if !model.set_inside(name, material)? {
            let nodes: Vec<_> = model.objects().iter().map(|object| object.name()).take(40).collect();
            return Err(Failure::Usage(format!(
                "{file} draws no material or node {name:?}; it has the materials {names:?} and the nodes {nodes:?}"
            )));
        }
    }
    Ok(())
}

fn add_material(
    model: &mut Model,
    name: &str,
    color: Option<[f32; 4]>,
    image: Option<&Path>,
    cap: &Cap,
) -> Result<usize, Failure> {
    let mut material = Material::new(name, color.unwrap_or([1.0; 4]));
    material.texture = image.map(|path| model.read_texture(path)).transpose()?;
    // A ramp that repeated would blend its two ends.
    if let Some(texture) = material.texture.as_mut().filter(|_| cap.cap_depth.is_some()) {
        texture.wrap = [Wrap::Clamp; 2];
    }
    // A model that was cut with the same flags before has this material already.
    Ok(model.materials().iter().position(|found| *found == material).unwrap_or_else(|| model.add_material(&material)))
}
