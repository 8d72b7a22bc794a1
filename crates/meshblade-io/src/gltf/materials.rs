//! Between a glTF's materials and ours, both ways.

use meshblade::Wrap;
use serde_json::{Value, json};

use super::extensions::TEXTURE_TRANSFORM;
use super::json::{list, push, set};
use super::{Document, schema};
use crate::material::FullMaterial;
use crate::source::Source;
use crate::{Material, Texture};

const CLAMP: u32 = 33071;
const MIRROR: u32 = 33648;
const REPEAT: u32 = 10497;

fn wrap_of(code: Option<u32>) -> Wrap {
    match code {
        Some(CLAMP) => Wrap::Clamp,
        Some(MIRROR) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}

fn code_of(wrap: Wrap) -> u32 {
    match wrap {
        Wrap::Clamp => CLAMP,
        Wrap::Mirror => MIRROR,
        _ => REPEAT,
    }
}

/// Into the range of a glTF factor.
fn unit(x: f32) -> f32 {
    if x.is_nan() { 1.0 } else { x.clamp(0.0, 1.0) }
}

/// The scale, rotation and offset of an affine map. glTF has no shear.
fn transform_json([[a, b, x], [c, d, y]]: [[f32; 3]; 2]) -> Value {
    if b == 0.0 && c == 0.0 {
        return json!({"offset": [x, y], "scale": [a, d]});
    }
    let [a, b, c, d] = [a, b, c, d].map(f64::from);
    let rotation = libm::atan2(-c, a);
    let (sin, cos) = libm::sincos(rotation);
    json!({"offset": [x, y], "rotation": rotation, "scale": [libm::hypot(a, c), sin * b + cos * d]})
}

/// A material that has no texture, as JSON.
pub fn untextured_json(material: &FullMaterial) -> Value {
    let Material { name, color, roughness, alpha_cutoff, .. } = &material.base;
    let surface = json!({"baseColorFactor": color.map(unit), "metallicFactor": 0, "roughnessFactor": unit(*roughness)});
    let mut json = json!({"name": name, "pbrMetallicRoughness": surface});
    if let Some(cutoff) = alpha_cutoff {
        (json["alphaMode"], json["alphaCutoff"]) = ("MASK".into(), unit(*cutoff).into());
    } else if material.is_blended {
        json["alphaMode"] = "BLEND".into();
    }
    if material.emission != [0.0; 3] {
        json["emissiveFactor"] = material.emission.map(unit).into();
    }
    json
}

impl Document {
    pub(super) fn read_materials(&mut self, source: &mut Source) {
        for number in 0..list(&self.json, "materials").len() {
            let json = &self.json["materials"][number];
            let material = schema::read(json, &format!("materials[{number}]")).unwrap_or_else(|cause| {
                source.warn(format!("{cause}; previews and OBJ files show that material as white"));
                schema::Material { name: json["name"].as_str().map(String::from), ..schema::Material::default() }
            });
            self.record_material(material);
        }
    }

    pub(super) fn record_material(&mut self, material: schema::Material) {
        let (metal, glossy) = (&material.pbr_metallic_roughness, &material.extensions.specular_glossiness);
        let texture = |info: &Option<schema::TextureInfo>| self.texture(info.as_ref()?);
        let base = Material {
            name: material.name.unwrap_or_default(),
            color: metal.base_color_factor.or(glossy.diffuse_factor).unwrap_or([1.0; 4]),
            texture: texture(&metal.base_color_texture).or(texture(&glossy.diffuse_texture)),
            roughness: metal.roughness_factor.unwrap_or(1.0),
            alpha_cutoff: (material.alpha_mode == "MASK").then(|| material.alpha_cutoff.unwrap_or(0.5)),
        };
        let strength = material.normal_texture.as_ref().and_then(|info| info.scale).unwrap_or(1.0);
        let full = FullMaterial {
            base,
            is_blended: material.alpha_mode == "BLEND",
            normal_map: texture(&material.normal_texture).map(|map| (map, strength)),
            emission: material.emissive_factor,
            emission_map: texture(&material.emissive_texture),
        };
        if full.base.name == "cap" {
            self.material_named_cap = Some(self.materials.len());
        }
        self.materials.push(full);
    }

    fn texture(&self, info: &schema::TextureInfo) -> Option<Texture> {
        let (texture, transform) = (self.textures.get(info.index?)?, &info.extensions.transform);
        let entry = texture.source.or_else(|| texture.extensions.as_ref()?.get("EXT_texture_webp")?.source)?;
        // Entries that hold one image get one number, so that callers decode it once.
        let image = self.image(entry).map_or(entry, |image| self.first_entries[&image.identity()]);
        let sampler = texture.sampler.and_then(|sampler| self.samplers.get(sampler)).cloned().unwrap_or_default();
        let ([x, y], [u, v]) = (transform.offset, transform.scale.unwrap_or([1.0; 2]));
        let (sin, cos) = libm::sincos(transform.rotation);
        Some(Texture {
            image,
            uv_set: transform.tex_coord.unwrap_or(info.tex_coord),
            uv_rows: [[cos * u, sin * v, x], [-sin * u, cos * v, y]].map(|row| row.map(|x| x as f32)),
            wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap_of),
        })
    }

    /// Returns its number.
    pub fn add_material(&mut self, material: &FullMaterial) -> usize {
        let mut json = untextured_json(material);
        if let Some(texture) = &material.base.texture {
            json["pbrMetallicRoughness"]["baseColorTexture"] = self.add_texture(texture);
        }
        if let Some((texture, strength)) = &material.normal_map {
            json["normalTexture"] = self.add_texture(texture);
            json["normalTexture"]["scale"] = (*strength).into();
        }
        if let Some(texture) = &material.emission_map {
            json["emissiveTexture"] = self.add_texture(texture);
        }
        // It is read back, so that it is what a file would give.
        self.record_material(schema::read(&json, "").unwrap_or_default());
        push(&mut self.json, "materials", json)
    }

    /// Returns the JSON by which a material names it.
    fn add_texture(&mut self, texture: &Texture) -> Value {
        let (mut json, mut sampler) = (json!({"source": texture.image}), None);
        if texture.wrap != [Wrap::Repeat; 2] {
            let [wrap_s, wrap_t] = texture.wrap.map(|wrap| Some(code_of(wrap)));
            self.samplers.push(schema::Sampler { wrap_s, wrap_t });
            sampler = Some(push(&mut self.json, "samplers", json!({"wrapS": wrap_s, "wrapT": wrap_t})));
            set(&mut json, "sampler", sampler);
        }
        self.textures.push(schema::Texture { source: Some(texture.image), sampler, extensions: None });
        let mut info = json!({"index": push(&mut self.json, "textures", json), "texCoord": texture.uv_set});
        if texture.uv_rows != Texture::UNMOVED && texture.uv_rows.as_flattened().iter().all(|x| x.is_finite()) {
            info["extensions"][TEXTURE_TRANSFORM] = transform_json(texture.uv_rows);
            if !self.uses_extension(TEXTURE_TRANSFORM) {
                push(&mut self.json, "extensionsUsed", TEXTURE_TRANSFORM.into());
            }
        }
        info
    }
}
