//! The part of a material that previews, cut-outs and OBJ files need. The whole of it stays in the glTF document.

use meshblade::{AlphaMask, Wrap};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::gltf::json::{floats, list, push};
use crate::images::{Image, LARGEST_FILE, Pixels};
use crate::{Model, source};

/// A material, in glTF's terms.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// It may be empty.
    pub name: String,
    /// Linear RGBA, which multiplies the texture.
    pub color: [f32; 4],
    /// The base colour's texture.
    pub texture: Option<Texture>,
    /// From 0, a mirror, to 1.
    pub roughness: f32,
    /// For a cut-out (`MASK`): the least alpha that is solid.
    pub alpha_cutoff: Option<f32>,
}

/// An image, and how it is laid on a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// For [`Model::pixels`].
    pub image: usize,
    /// Which UV set it reads.
    pub uv_set: u8,
    /// The two rows of an affine map that is applied to `(u, v, 1)`.
    pub uv_rows: [[f32; 3]; 2],
    /// Along u and v.
    pub wrap: [Wrap; 2],
}

impl Material {
    /// A plain, matt material.
    pub fn new(name: impl Into<String>, color: [f32; 4]) -> Self {
        Self { name: name.into(), color, texture: None, roughness: 0.8, alpha_cutoff: None }
    }
}

fn at<'a>(document: &'a Value, collection: &str, index: &Value) -> &'a Value {
    index.as_u64().map_or(&Value::Null, |index| &document[collection][index as usize])
}

fn texture(document: &Value, info: &Value) -> Option<Texture> {
    let (own, moved) = (at(document, "textures", &info["index"]), &info["extensions"]["KHR_texture_transform"]);
    let image = own["source"].as_u64().or(own["extensions"]["EXT_texture_webp"]["source"].as_u64())? as usize;
    let [[x, y], [u, v]] =
        [("offset", 0.0), ("scale", 1.0)].map(|(key, default)| floats(&moved[key]).unwrap_or([default; 2]));
    let (sin, cos) = libm::sincos(moved["rotation"].as_f64().unwrap_or(0.0));
    let wrap = ["wrapS", "wrapT"].map(|key| match at(document, "samplers", &own["sampler"])[key].as_u64() {
        Some(33071) => Wrap::Clamp,
        Some(33648) => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    let uv_set = moved["texCoord"].as_u64().or(info["texCoord"].as_u64()).unwrap_or(0) as u8;
    Some(Texture {
        image,
        uv_set,
        uv_rows: [[cos * u, sin * v, x], [-sin * u, cos * v, y]].map(|row| row.map(|x| x as f32)),
        wrap,
    })
}

impl Model {
    /// Its materials.
    pub fn materials(&self) -> Vec<Material> {
        let document = &self.document.json;
        let read = |own: &Value| {
            let (metal, glossy) =
                (&own["pbrMetallicRoughness"], &own["extensions"]["KHR_materials_pbrSpecularGlossiness"]);
            let color = floats(&metal["baseColorFactor"]).or(floats(&glossy["diffuseFactor"]));
            Material {
                name: own["name"].as_str().unwrap_or("").into(),
                color: color.unwrap_or([1.0; 4]).map(|x| x as f32),
                texture: texture(document, &metal["baseColorTexture"]).or(texture(document, &glossy["diffuseTexture"])),
                roughness: metal["roughnessFactor"].as_f64().unwrap_or(1.0) as f32,
                alpha_cutoff: (own["alphaMode"] == "MASK").then(|| own["alphaCutoff"].as_f64().unwrap_or(0.5) as f32),
            }
        };
        list(document, "materials").iter().map(read).collect()
    }

    /// Decodes an image. `None` if it is missing or damaged, or in a GPU format such as KTX2.
    pub fn pixels(&self, image: usize) -> Option<Pixels> {
        self.document.images.get(image)?.as_ref()?.pixels().ok()
    }

    /// The mask of a cut-out material, for a pick's filter. `None` for a material that is solid everywhere.
    pub fn alpha_mask(&self, material: &Material) -> Option<AlphaMask> {
        let cutoff = material.alpha_cutoff?;
        let cutoff = if cutoff > 0.0 { cutoff / material.color[3] } else { 0.0 };
        let Some((texture, pixels)) = material.texture.and_then(|texture| Some((texture, self.pixels(texture.image)?)))
        else {
            return AlphaMask::new(vec![u8::MAX], 1, 1, cutoff).ok();
        };
        let mask =
            AlphaMask::new(pixels.rgba.iter().map(|pixel| pixel[3]).collect(), pixels.width, pixels.height, cutoff)
                .ok()?;
        Some(mask.wrap(texture.wrap[0], texture.wrap[1]).mapping(texture.uv_set, texture.uv_rows))
    }

    /// Adds the bytes of an image file, and returns a texture that repeats it over UV set 0.
    pub fn add_texture(&mut self, bytes: Vec<u8>) -> Result<Texture> {
        let image = Image::new(bytes).map_err(|cause| Error::new("texture".as_ref(), cause))?;
        self.document.images.push(Some(image));
        let image = push(&mut self.document.json, "images", json!({}));
        Ok(Texture { image, uv_set: 0, uv_rows: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], wrap: [Wrap::Repeat; 2] })
    }

    /// As [`add_texture`](Self::add_texture), from a file.
    pub fn read_texture(&mut self, path: impl AsRef<std::path::Path>) -> Result<Texture> {
        let bytes = source::read_file(path.as_ref(), LARGEST_FILE).map_err(|cause| Error::new(path.as_ref(), cause))?;
        self.add_texture(bytes).map_err(|error| Error::new(path.as_ref(), error.cause()))
    }

    /// Adds a material that is not metallic, and returns its number. Of its texture, the image and UV set are kept.
    pub fn add_material(&mut self, material: &Material) -> usize {
        let unit = |x: f32| if x.is_nan() { 1.0 } else { x.clamp(0.0, 1.0) };
        let mut surface = json!({"baseColorFactor": material.color.map(unit), "metallicFactor": 0, "roughnessFactor": unit(material.roughness)});
        if let Some(texture) = material.texture {
            let index = push(&mut self.document.json, "textures", json!({"source": texture.image}));
            surface["baseColorTexture"] = json!({"index": index, "texCoord": texture.uv_set});
        }
        let mut own = json!({"name": material.name, "pbrMetallicRoughness": surface});
        if let Some(cutoff) = material.alpha_cutoff {
            (own["alphaMode"], own["alphaCutoff"]) = ("MASK".into(), unit(cutoff).into());
        } else if material.color[3] < 1.0 {
            own["alphaMode"] = "BLEND".into();
        }
        push(&mut self.document.json, "materials", own)
    }
}
