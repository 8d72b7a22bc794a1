//! The texture statements of a material library, and the images that they name.

use std::path::Path;

use image::imageops::{FilterType, resize};
use image::{DynamicImage, GrayImage, Rgba, RgbaImage};
use meshblade::Wrap;

use crate::budget::Budget;
use crate::error::Step;
use crate::images::Image;
use crate::source::{Purpose, Source};
use crate::{Model, Texture, text};

/// What follows a keyword such as `map_Kd`.
#[derive(Clone, PartialEq)]
pub struct Map {
    pub file: String,
    scale: [f32; 2],
    offset: [f32; 2],
    is_clamped: bool,
    /// A bump map's `-bm`.
    pub strength: f32,
}

fn first_word(text: &str) -> Option<(&str, &str)> {
    text.split_once([' ', '\t']).map(|(word, rest)| (word, rest.trim_start()))
}

impl Map {
    /// Options come first. The file's name is all the rest, and may hold spaces.
    pub fn parse(mut rest: &str) -> Self {
        let mut map = Self { file: String::new(), scale: [1.0; 2], offset: [0.0; 2], is_clamped: false, strength: 1.0 };
        while let Some((option, after)) = first_word(rest).filter(|(word, _)| word.starts_with('-')) {
            let (mut values, most) =
                (Vec::new(), if matches!(option, "-s" | "-o" | "-t") { 3 } else { 1 + usize::from(option == "-mm") });
            rest = after;
            while let Some((value, after)) = first_word(rest).filter(|_| values.len() < most) {
                if !values.is_empty() && text::number::<f32>(value).is_err() {
                    break;
                }
                values.push(value);
                rest = after;
            }
            map.set_option(option, &values);
        }
        Self { file: rest.trim_matches('"').into(), ..map }
    }

    fn set_option(&mut self, option: &str, values: &[&str]) {
        let numbers = values.iter().map_while(|value| text::number::<f32>(value).ok().filter(|x| x.is_finite()));
        let places: &mut [f32] = match option {
            "-s" => &mut self.scale,
            "-o" => &mut self.offset,
            "-bm" => std::slice::from_mut(&mut self.strength),
            _ => &mut [],
        };
        places.iter_mut().zip(numbers).for_each(|(place, number)| *place = number);
        self.is_clamped |= option == "-clamp" && values == ["on"];
    }

    /// An OBJ's v runs up, and ours down, both before the map and after it.
    pub fn lay(&self, image: usize) -> Texture {
        let ([across, up], [right, above]) = (self.scale, self.offset);
        Texture {
            uv_rows: [[across, 0.0, right], [0.0, up, 1.0 - up - above]],
            wrap: [if self.is_clamped { Wrap::Clamp } else { Wrap::Repeat }; 2],
            ..Texture::new(image)
        }
    }
}

/// It is sought in `folder`, and then beside the model. `None` comes with a warning.
pub fn read_image(file: &str, folder: Option<&Path>, source: &mut Source) -> Option<Image> {
    let image = source.find(file, Purpose::Look(folder)).and_then(|file| source.read_image(&file));
    image.map_err(|cause| source.warn(format!("the texture {cause}"))).ok()
}

pub fn texture(file: &str, folder: Option<&Path>, source: &mut Source, model: &mut Model) -> Option<Texture> {
    Some(Texture::new(model.document.add_image(read_image(file, folder, source)?)))
}

fn decode(image: &Image, budget: &Budget) -> Step<DynamicImage> {
    image.charge(budget).and_then(|()| image.decode())
}

/// A bump map may hold heights or normals, and only its colours tell which. Grey that was saved as JPEG strays a little.
pub fn is_grey(image: &Image, budget: &Budget) -> Step<bool> {
    let pixels = decode(image, budget)?;
    Ok(!pixels.color().has_color()
        || pixels.into_rgb8().pixels().all(|pixel| pixel[0].abs_diff(pixel[2]).max(pixel[1].abs_diff(pixel[2])) < 8))
}

/// glTF has opacity in the alpha of the base colour, so the two maps become one image. An opacity map's alpha counts
/// if it varies, and else its brightness.
pub fn with_opacity(color: Option<&Image>, opacity: &Image, budget: &Budget) -> Step<Image> {
    if color.is_some_and(|color| color.identity() == opacity.identity()) {
        return Ok(opacity.clone());
    }
    let map = decode(opacity, budget)?.into_luma_alpha8();
    let channel = usize::from(map.pixels().any(|pixel| pixel[1] < u8::MAX));
    let mut alpha = GrayImage::from_fn(map.width(), map.height(), |x, y| [map.get_pixel(x, y)[channel]].into());
    let mut pixels = match color {
        Some(color) => decode(color, budget)?.into_rgba8(),
        None => RgbaImage::from_pixel(1, 1, Rgba([u8::MAX; 4])),
    };
    let (width, height) = (pixels.width().max(alpha.width()), pixels.height().max(alpha.height()));
    if pixels.dimensions() != alpha.dimensions() {
        // Resizing works in four floats for each pixel.
        budget.spend(width as usize * height as usize, 16, "pixels")?;
        pixels = resize(&pixels, width, height, FilterType::Nearest);
        alpha = resize(&alpha, width, height, FilterType::Nearest);
    }
    pixels.pixels_mut().zip(alpha.iter()).for_each(|(pixel, alpha)| pixel[3] = *alpha);
    Image::encode(&pixels.into())
}
