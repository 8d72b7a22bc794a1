//! The colour of a surface.

use std::sync::OnceLock;

use glam::{DVec3, dvec3};
use meshblade::{Attribute, Hit};
use meshblade_io::{Material, Model, Object, Pixels, Texture};

pub fn to_srgb(linear: f64) -> u8 {
    let encoded = if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    (encoded * 255.0).round() as u8
}

pub struct Palette<'a> {
    model: &'a Model,
    materials: Vec<Material>,
    /// For a cap and for a surface that have no material.
    defaults: [Material; 2],
    /// Decoded when they are first seen.
    images: Vec<OnceLock<Option<Pixels>>>,
    linear: [f64; 256],
}

impl<'a> Palette<'a> {
    pub fn new(model: &'a Model) -> Self {
        let materials = model.materials();
        let image_count =
            materials.iter().filter_map(|own| Some(own.texture?.image)).max().map_or(0, |last| last.min(1 << 16) + 1);
        let linear = std::array::from_fn(|byte| match byte as f64 / 255.0 {
            low @ ..=0.04045 => low / 12.92,
            high => ((high + 0.055) / 1.055).powf(2.4),
        });
        let defaults = [Model::default_cap_material(), Material::new("", [0.52, 0.56, 0.62, 1.0])];
        Self { model, materials, defaults, images: (0..image_count).map(|_| OnceLock::new()).collect(), linear }
    }

    /// The linear colour and the roughness at a hit.
    pub fn surface(&self, object: &Object, hit: &Hit<'_>) -> (DVec3, f64) {
        let own = self.model.material_of(object, hit.submesh()).map(|at| &self.materials[at]);
        let material = own.unwrap_or(&self.defaults[usize::from(hit.triangle().is_some())]);
        let rgb = |color: &[f32]| dvec3(color[0].into(), color[1].into(), color[2].into());
        let is_painted = own.is_none() && hit.triangle().is_some() && object.has(hit.submesh(), Attribute::Color(0));
        let base = if is_painted { DVec3::ONE } else { rgb(&material.color) };
        let texel = material.texture.and_then(|texture| self.texel(&texture, hit.uv(texture.uv_set)?));
        let vertex = hit.sample(Attribute::Color(0)).map_or(DVec3::ONE, |color| rgb(&color));
        (base * vertex * texel.unwrap_or(DVec3::ONE), f64::from(material.roughness).clamp(0.2, 1.0))
    }

    fn texel(&self, texture: &Texture, [u, v]: [f32; 2]) -> Option<DVec3> {
        let pixels = self.images.get(texture.image)?.get_or_init(|| self.model.pixels(texture.image)).as_ref()?;
        let [(x, right), (y, down)] = [(0, pixels.width), (1, pixels.height)].map(|(k, size)| {
            let [a, b, c] = texture.uv_rows[k];
            let at = f64::from(a * u + b * v + c) * size as f64 - 0.5;
            ([0, 1].map(|step| texture.wrap[k].texel((at.floor() as i64).saturating_add(step), size)), at - at.floor())
        });
        let color = |x: usize, y: usize| {
            DVec3::from([0, 1, 2].map(|k| self.linear[usize::from(pixels.rgba[y * pixels.width + x][k])]))
        };
        let [top, bottom] = y.map(|y| color(x[0], y).lerp(color(x[1], y), right));
        Some(top.lerp(bottom, down))
    }
}
