//! A model's materials at a hit: their textures, and where cut-outs let a ray through.

use std::collections::HashMap;
use std::sync::OnceLock;

use glam::DVec4;
use meshblade::{Attribute, Hit};
use meshblade_io::{Material, Model, Object, Pixels, Texture};

pub struct Materials<'a> {
    model: &'a Model,
    materials: Vec<Material>,
    /// Each is decoded when it is first seen, and once for all the materials that share it.
    images: HashMap<usize, OnceLock<Option<Pixels>>>,
    /// What each sRGB byte stands for.
    linear: [f64; 256],
}

/// The linear RGBA of a hit's vertices and instance, which multiplies its material's.
pub fn vertex_color(object: &Object, hit: &Hit<'_>) -> DVec4 {
    let rgba = |color: &[f32]| DVec4::from([0, 1, 2, 3].map(|k| color.get(k).map_or(1.0, |x| f64::from(*x))));
    let vertices = hit.sample(Attribute::Color(0)).map_or(DVec4::ONE, |color| rgba(&color));
    object.tint().map_or(vertices, |tint| vertices * rgba(&tint))
}

impl<'a> Materials<'a> {
    pub fn new(model: &'a Model) -> Self {
        let materials = model.materials();
        let images = materials.iter().filter_map(|material| Some((material.texture?.image, OnceLock::new()))).collect();
        let linear = std::array::from_fn(|byte| match byte as f64 / 255.0 {
            low @ ..=0.04045 => low / 12.92,
            high => ((high + 0.055) / 1.055).powf(2.4),
        });
        Self { model, materials, images, linear }
    }

    pub fn at(&self, object: &Object, hit: &Hit<'_>) -> Option<&Material> {
        self.model.material_of(object, hit.submesh()).map(|number| &self.materials[number])
    }

    pub fn has_cutouts(&self) -> bool {
        self.materials.iter().any(|material| material.alpha_cutoff.is_some())
    }

    /// As in glTF, a cut-out's alpha is the product of its material's, its texture's and its vertices'.
    pub fn is_solid(&self, object: &Object, hit: &Hit<'_>) -> bool {
        let Some(material @ Material { alpha_cutoff: Some(cutoff), .. }) = self.at(object, hit) else { return true };
        let alpha = f64::from(material.color[3]) * self.texel(material, hit).w * vertex_color(object, hit).w;
        alpha as f32 >= *cutoff
    }

    /// Linear RGBA, which is white for a material with no texture that can be drawn.
    pub fn texel(&self, material: &Material, hit: &Hit<'_>) -> DVec4 {
        material.texture.and_then(|texture| self.filter(&texture, hit.uv(texture.uv_set)?)).unwrap_or(DVec4::ONE)
    }

    /// Bilinear.
    fn filter(&self, texture: &Texture, [u, v]: [f32; 2]) -> Option<DVec4> {
        let pixels = self.images.get(&texture.image)?.get_or_init(|| self.model.pixels(texture.image)).as_ref()?;
        let [(x, right), (y, down)] = [(0, pixels.width), (1, pixels.height)].map(|(k, size)| {
            let [a, b, c] = texture.uv_rows[k];
            let at = f64::from(a * u + b * v + c) * size as f64 - 0.5;
            ([0, 1].map(|step| texture.wrap[k].texel((at.floor() as i64).saturating_add(step), size)), at - at.floor())
        });
        let color = |x: usize, y: usize| {
            let [r, g, b, alpha] = pixels.rgba[y * pixels.width + x].map(usize::from);
            DVec4::new(self.linear[r], self.linear[g], self.linear[b], alpha as f64 / 255.0)
        };
        let [top, bottom] = y.map(|y| color(x[0], y).lerp(color(x[1], y), right));
        Some(top.lerp(bottom, down))
    }
}
