//! Textures. Bytes are carried as they are, and only if they are an image.

use std::io::Cursor;

use image::{ImageFormat, ImageReader, Limits};

use crate::error::Step;

/// The largest texture file that is read.
pub const LARGEST_FILE: u64 = 1 << 30;

#[derive(Clone)]
pub struct Image {
    pub bytes: Vec<u8>,
    pub mime: &'static str,
    pub extension: &'static str,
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

fn decode(bytes: &[u8]) -> Step<image::RgbaImage> {
    // TGA has no signature.
    let mut reader =
        ImageReader::with_format(Cursor::new(bytes), image::guess_format(bytes).unwrap_or(ImageFormat::Tga));
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(16_384), Some(16_384));
    reader.limits(limits);
    let image = reader.decode().map_err(|cause| cause.to_string())?.into_rgba8();
    if image.is_empty() { Err("it has no pixels".into()) } else { Ok(image) }
}

impl Image {
    /// BMP and TGA, which glTF does not allow, become PNG.
    pub fn new(bytes: Vec<u8>) -> Step<Self> {
        let (mime, extension) = match image::guess_format(&bytes) {
            Ok(ImageFormat::Png) => ("image/png", "png"),
            Ok(ImageFormat::Jpeg) => ("image/jpeg", "jpg"),
            Ok(ImageFormat::WebP) => ("image/webp", "webp"),
            Ok(ImageFormat::Avif) => ("image/avif", "avif"),
            Ok(ImageFormat::Dds) => ("image/vnd-ms.dds", "dds"),
            _ if bytes.starts_with(b"\xabKTX 20\xbb") => ("image/ktx2", "ktx2"),
            _ => {
                let mut png = Cursor::new(Vec::new());
                let pixels = decode(&bytes).or(Err("it is not an image in a known format"))?;
                pixels.write_to(&mut png, ImageFormat::Png).map_err(|cause| cause.to_string())?;
                return Self::new(png.into_inner());
            }
        };
        Ok(Self { bytes, mime, extension })
    }

    pub fn pixels(&self) -> Step<Pixels> {
        let image = decode(&self.bytes)?;
        Ok(Pixels {
            width: image.width() as usize,
            height: image.height() as usize,
            rgba: image.as_chunks().0.to_vec(),
        })
    }
}
