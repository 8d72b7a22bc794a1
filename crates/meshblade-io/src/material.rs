//! The part of a material that previews, cut-outs and OBJ files need. The whole of it stays in the glTF document.

use std::collections::HashMap;

use meshblade::{AlphaMask, Wrap};

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::images::{Image, LARGEST_FILE, Pixels};
use crate::source::Source;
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

impl Texture {
    pub(crate) const UNMOVED: [[f32; 3]; 2] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

    /// Repeats an image over UV set 0.
    pub(crate) fn new(image: usize) -> Self {
        Self { image, uv_set: 0, uv_rows: Self::UNMOVED, wrap: [Wrap::Repeat; 2] }
    }
}

/// A material with the rest of what glTF and OBJ both know.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FullMaterial {
    pub base: Material,
    pub is_blended: bool,
    /// With its strength.
    pub normal_map: Option<(Texture, f32)>,
    pub emission: [f32; 3],
    pub emission_map: Option<Texture>,
}

impl From<Material> for FullMaterial {
    fn from(base: Material) -> Self {
        let is_blended = base.alpha_cutoff.is_none() && base.color[3] < 1.0;
        Self { base, is_blended, normal_map: None, emission: [0.0; 3], emission_map: None }
    }
}

impl Model {
    /// Its materials.
    pub fn materials(&self) -> Vec<Material> {
        self.document.materials.iter().map(|material| material.base.clone()).collect()
    }

    /// Decodes an image. `None` if it is missing or damaged, far too large for its file, or in a GPU format such as
    /// KTX2.
    pub fn pixels(&self, image: usize) -> Option<Pixels> {
        self.document.image(image)?.pixels()
    }

    /// The mask of a cut-out material, for a pick's filter. `None` for a material that is solid everywhere.
    pub fn alpha_mask(&self, material: &Material) -> Option<AlphaMask> {
        let cutoff = material.alpha_cutoff?;
        let cutoff = if cutoff > 0.0 { cutoff / material.color[3] } else { 0.0 };
        let alpha = material.texture.and_then(|texture| self.document.image(texture.image)?.alpha());
        let Some((texture, alpha)) = material.texture.zip(alpha) else {
            return AlphaMask::new(vec![u8::MAX], 1, 1, cutoff).ok();
        };
        let mask = AlphaMask::new(alpha.values.clone(), alpha.width, alpha.height, cutoff).ok()?;
        Some(mask.wrap(texture.wrap[0], texture.wrap[1]).mapping(texture.uv_set, texture.uv_rows))
    }

    /// Adds the bytes of an image file, and returns a texture that repeats it over UV set 0.
    pub fn add_texture(&mut self, bytes: Vec<u8>) -> Result<Texture> {
        let budget = Budget::for_pixels(bytes.len());
        let image = Image::new(bytes, &budget).map_err(|cause| Error::new("texture".as_ref(), cause))?;
        Ok(Texture::new(self.document.add_image(image)))
    }

    /// As [`add_texture`](Self::add_texture), from a file.
    pub fn read_texture(&mut self, path: impl AsRef<std::path::Path>) -> Result<Texture> {
        let bytes = source::read_file(path.as_ref(), LARGEST_FILE).map_err(|cause| Error::new(path.as_ref(), cause))?;
        self.add_texture(bytes).map_err(|error| Error::new(path.as_ref(), error.cause()))
    }

    /// Adds a material that is not metallic, and returns its number.
    pub fn add_material(&mut self, material: &Material) -> usize {
        self.document.add_material(&material.clone().into())
    }

    /// Adds one of another model's materials, with all its textures and extensions, and returns its number here.
    /// `None` if the other has no such material.
    pub fn import_material(&mut self, from: &Self, material: usize) -> Option<usize> {
        (material < from.document.materials.len()).then(|| self.document.import_material(&from.document, material))
    }

    /// Decides which images may be decoded, so that all of them together fit a budget. Base colours come first, since
    /// previews and cut-outs need them.
    pub(crate) fn ration_pixels(&mut self, source: &mut Source) {
        let document = &mut self.document;
        let base_colors = document.materials.iter().filter_map(|material| Some((material.base.texture?.image, true)));
        let all_images = (0..document.images.len()).map(|number| (number, false));
        let (budget, mut charges) = (Budget::for_pixels(source.input_bytes), HashMap::new());
        for (number, is_base_color) in base_colors.chain(all_images) {
            let Some(Some(image)) = document.images.get_mut(number) else { continue };
            let charge = charges.entry(image.identity()).or_insert_with(|| image.charge(&budget));
            image.is_too_large = charge.is_err();
            if let (Err(cause), true) = (charge, is_base_color) {
                source.warn(format!("image {number} is carried, but not used for previews or cut-outs: {cause}"));
            }
        }
    }
}
