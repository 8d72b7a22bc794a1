//! Textures. Bytes are carried as they are, and only if they are an image.

use std::io::Cursor;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use image::{DynamicImage, ImageFormat, ImageReader, Limits};

use crate::budget::Budget;
use crate::error::Step;

/// The largest texture file that is read.
pub const LARGEST_FILE: u64 = 1 << 30;
const LONGEST_SIDE: u32 = 16_384;
const NOT_AN_IMAGE: &str = "it is not an image in a known format";
const KTX2_SIGNATURE: &[u8] = b"\xabKTX 20\xbb";

/// An image's file. Clones share it.
#[derive(Clone)]
pub struct Image {
    pub bytes: Arc<Vec<u8>>,
    pub mime: &'static str,
    pub extension: &'static str,
    /// Its pixels would take more memory than its model may ask for, so it is carried and never decoded.
    pub is_too_large: bool,
    alpha: Arc<OnceLock<Option<Alpha>>>,
}

/// A decoded image.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pixels {
    /// Pixels in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// sRGB with alpha, from the top row, which is v = 0.
    pub rgba: Vec<[u8; 4]>,
}

/// An image's alpha alone.
pub struct Alpha {
    pub width: usize,
    pub height: usize,
    pub values: Vec<u8>,
}

fn reader(bytes: &[u8]) -> ImageReader<Cursor<&[u8]>> {
    // TGA has no signature.
    ImageReader::with_format(Cursor::new(bytes), image::guess_format(bytes).unwrap_or(ImageFormat::Tga))
}

/// What the header claims.
fn pixel_count(bytes: &[u8]) -> Option<usize> {
    let (width, height) = reader(bytes).into_dimensions().ok()?;
    Some((width as usize).saturating_mul(height as usize))
}

fn decode(bytes: &[u8]) -> Step<DynamicImage> {
    let (mut reader, mut limits) = (reader(bytes), Limits::default());
    (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
    reader.limits(limits);
    let image = reader.decode().map_err(|cause| cause.to_string())?;
    if image.width() == 0 || image.height() == 0 { Err("it has no pixels".into()) } else { Ok(image) }
}

/// For bytes from outside the model's folder, of which a signature is not proof enough.
pub fn require_real(bytes: &[u8], file: Option<&Path>) -> Step<()> {
    let is_named_tga = file.and_then(Path::extension).is_some_and(|extension| extension.eq_ignore_ascii_case("tga"));
    let is_real = match image::guess_format(bytes) {
        // A DDS header gives its size, which is 124.
        Ok(ImageFormat::Dds) => bytes.starts_with(b"DDS \x7c\0\0\0"),
        Ok(ImageFormat::Avif) => true,
        Ok(_) => pixel_count(bytes).is_some(),
        Err(_) => bytes.starts_with(KTX2_SIGNATURE) || is_named_tga,
    };
    if is_real { Ok(()) } else { Err(NOT_AN_IMAGE.into()) }
}

impl Image {
    /// BMP and TGA, which glTF does not allow, become PNG. Their pixels are charged to the budget first.
    pub fn new(bytes: Vec<u8>, budget: &Budget) -> Step<Self> {
        let (mime, extension) = match image::guess_format(&bytes) {
            Ok(ImageFormat::Png) => ("image/png", "png"),
            Ok(ImageFormat::Jpeg) => ("image/jpeg", "jpg"),
            Ok(ImageFormat::WebP) => ("image/webp", "webp"),
            Ok(ImageFormat::Avif) => ("image/avif", "avif"),
            Ok(ImageFormat::Dds) => ("image/vnd-ms.dds", "dds"),
            _ if bytes.starts_with(KTX2_SIGNATURE) => ("image/ktx2", "ktx2"),
            _ => {
                budget.spend(pixel_count(&bytes).ok_or(NOT_AN_IMAGE)?, 4, "pixels")?;
                return Self::encode(&decode(&bytes).or(Err(NOT_AN_IMAGE))?);
            }
        };
        Ok(Self::of_file(bytes, mime, extension))
    }

    /// As a PNG.
    pub fn encode(pixels: &DynamicImage) -> Step<Self> {
        let mut png = Cursor::new(Vec::new());
        pixels.write_to(&mut png, ImageFormat::Png).map_err(|cause| cause.to_string())?;
        Ok(Self::of_file(png.into_inner(), "image/png", "png"))
    }

    fn of_file(bytes: Vec<u8>, mime: &'static str, extension: &'static str) -> Self {
        Self { bytes: Arc::new(bytes), mime, extension, is_too_large: false, alpha: Arc::default() }
    }

    /// Equal for the clones of one image.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.bytes).addr()
    }

    /// Charges what decoding it would take.
    pub fn charge(&self, budget: &Budget) -> Step<()> {
        budget.spend(pixel_count(&self.bytes).unwrap_or(0), 4, "pixels")
    }

    pub fn decode(&self) -> Step<DynamicImage> {
        if self.is_too_large { Err("it is too large".into()) } else { decode(&self.bytes) }
    }

    pub fn pixels(&self) -> Option<Pixels> {
        let image = self.decode().ok()?.into_rgba8();
        let (width, height) = (image.width() as usize, image.height() as usize);
        Some(Pixels { width, height, rgba: image.as_chunks().0.to_vec() })
    }

    /// It is decoded once, however many materials ask.
    pub fn alpha(&self) -> Option<&Alpha> {
        let extract = |Pixels { width, height, rgba }| Alpha {
            width,
            height,
            values: rgba.iter().map(|pixel| pixel[3]).collect(),
        };
        self.alpha.get_or_init(|| self.pixels().map(extract)).as_ref()
    }
}
