//! The colour of a surface.

use glam::{DVec3, Vec4};
use meshblade::{Attribute, Hit};
use meshblade_io::{Material, Model, Object};

use crate::materials::{Materials, vertex_color};

pub fn to_srgb(linear: f64) -> u8 {
    let encoded = if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    (encoded * 255.0).round() as u8
}

pub struct Palette<'a> {
    pub materials: Materials<'a>,
    default_cap: Material,
    default_surface: Material,
}

impl<'a> Palette<'a> {
    pub fn new(model: &'a Model) -> Self {
        let default_surface = Material::new("", [0.52, 0.56, 0.62, 1.0]);
        Self { materials: Materials::new(model), default_cap: Model::default_cap_material(), default_surface }
    }

    /// The linear colour and the roughness at a hit.
    pub fn surface(&self, object: &Object, hit: &Hit<'_>) -> (DVec3, f64) {
        let (given, is_cap) = (self.materials.at(object, hit), hit.submesh() >= object.mesh().cap_submesh());
        let material = given.unwrap_or(if is_cap { &self.default_cap } else { &self.default_surface });
        let has_colors = object.has(hit.submesh(), Attribute::Color(0)) || object.tint().is_some();
        let base = if given.is_none() && !is_cap && has_colors { Vec4::ONE } else { material.color.into() };
        let color = base.as_dvec4() * vertex_color(object, hit) * self.materials.texel(material, hit);
        (color.truncate(), f64::from(material.roughness).clamp(0.2, 1.0))
    }
}
