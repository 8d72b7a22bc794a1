//! Vertex data by pointer, stride and format.

use std::ffi::c_void;

use half::f16;
use meshblade::Attribute;

use crate::pointers::{room, slice, slice_mut};
use crate::status::{Step, choose, invalid, reserve};

pub const MESHBLADE_POSITION: u32 = 0;
pub const MESHBLADE_NORMAL: u32 = 1;
/// Three numbers, and the sign of the bitangent.
pub const MESHBLADE_TANGENT: u32 = 2;
pub const MESHBLADE_UV: u32 = 3;
/// Three or four numbers.
pub const MESHBLADE_COLOR: u32 = 4;
/// One to sixteen numbers, which are interpolated linearly.
pub const MESHBLADE_CUSTOM: u32 = 5;
/// One to sixteen joint numbers, and as many weights.
pub const MESHBLADE_JOINTS: u32 = 6;
pub const MESHBLADE_WEIGHTS: u32 = 7;
/// How a morph target changes the position, the normal and the tangent: three numbers each.
pub const MESHBLADE_MORPH_POSITION: u32 = 8;
pub const MESHBLADE_MORPH_NORMAL: u32 = 9;
pub const MESHBLADE_MORPH_TANGENT: u32 = 10;

/// Formats, in the order of Unity's VertexAttributeFormat.
pub const MESHBLADE_FLOAT32: u32 = 0;
pub const MESHBLADE_FLOAT16: u32 = 1;
pub const MESHBLADE_UNORM8: u32 = 2;
pub const MESHBLADE_SNORM8: u32 = 3;
pub const MESHBLADE_UNORM16: u32 = 4;
pub const MESHBLADE_SNORM16: u32 = 5;
pub const MESHBLADE_UINT8: u32 = 6;
pub const MESHBLADE_SINT8: u32 = 7;
pub const MESHBLADE_UINT16: u32 = 8;
pub const MESHBLADE_SINT16: u32 = 9;
pub const MESHBLADE_UINT32: u32 = 10;
pub const MESHBLADE_SINT32: u32 = 11;

/// One attribute of every vertex, to be read or written. Streams may be interleaved, and need no alignment.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeStream {
    pub attribute: u32,
    /// Which UV set, colour set, custom channel or morph target.
    pub index: u32,
    pub format: u32,
    /// Numbers for each vertex.
    pub width: u32,
    pub data: *mut c_void,
    /// Bytes from one vertex to the next; 0 if there is no gap.
    pub stride: usize,
    /// Bytes from `data` to the end of its buffer.
    pub length: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Codec {
    size: usize,
    decode: fn(&[u8]) -> f32,
    encode: fn(f32, &mut [u8]),
}

macro_rules! integer {
    ($kind:ty, $one:expr, $least:expr) => {
        Codec {
            size: size_of::<$kind>(),
            decode: |bytes| (<$kind>::from_ne_bytes(std::array::from_fn(|k| bytes[k])) as f32 / $one).max($least),
            encode: |value, bytes| bytes.copy_from_slice(&((value * $one).round() as $kind).to_ne_bytes()),
        }
    };
}

fn codec(format: u32) -> Step<Codec> {
    let single = Codec {
        size: 4,
        decode: |bytes| f32::from_ne_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        encode: |value, bytes| bytes.copy_from_slice(&value.to_ne_bytes()),
    };
    let half = Codec {
        size: 2,
        decode: |bytes| f16::from_ne_bytes([bytes[0], bytes[1]]).to_f32(),
        encode: |value, bytes| bytes.copy_from_slice(&f16::from_f32(value).to_ne_bytes()),
    };
    Ok(match format {
        MESHBLADE_FLOAT32 => single,
        MESHBLADE_FLOAT16 => half,
        MESHBLADE_UNORM8 => integer!(u8, 255.0, 0.0),
        MESHBLADE_SNORM8 => integer!(i8, 127.0, -1.0),
        MESHBLADE_UNORM16 => integer!(u16, 65535.0, 0.0),
        MESHBLADE_SNORM16 => integer!(i16, 32767.0, -1.0),
        MESHBLADE_UINT8 => integer!(u8, 1.0, 0.0),
        MESHBLADE_SINT8 => integer!(i8, 1.0, f32::MIN),
        MESHBLADE_UINT16 => integer!(u16, 1.0, 0.0),
        MESHBLADE_SINT16 => integer!(i16, 1.0, f32::MIN),
        MESHBLADE_UINT32 => integer!(u32, 1.0, 0.0),
        MESHBLADE_SINT32 => integer!(i32, 1.0, f32::MIN),
        other => choose(&[], other, "format")?,
    })
}

impl MeshbladeStream {
    pub(crate) fn kind(&self) -> Step<Attribute> {
        let too_high = |_| invalid(format!("the stream index {} is too high", self.index));
        let (set, target) = (u8::try_from(self.index).map_err(too_high), u16::try_from(self.index).map_err(too_high));
        Ok(match self.attribute {
            MESHBLADE_POSITION => Attribute::Position,
            MESHBLADE_NORMAL => Attribute::Normal,
            MESHBLADE_TANGENT => Attribute::Tangent,
            MESHBLADE_UV => Attribute::Uv(set?),
            MESHBLADE_COLOR => Attribute::Color(set?),
            MESHBLADE_CUSTOM => Attribute::Custom(set?),
            MESHBLADE_JOINTS => Attribute::Joints,
            MESHBLADE_WEIGHTS => Attribute::Weights,
            MESHBLADE_MORPH_POSITION => Attribute::MorphPosition(target?),
            MESHBLADE_MORPH_NORMAL => Attribute::MorphNormal(target?),
            MESHBLADE_MORPH_TANGENT => Attribute::MorphTangent(target?),
            other => choose(&[], other, "attribute")?,
        })
    }

    /// Its codec, its stride, and the bytes that this many vertices span.
    pub(crate) fn layout(&self, vertices: usize) -> Step<(Codec, usize, usize)> {
        let codec = codec(self.format)?;
        let element = codec.size * self.width.min(16) as usize;
        let stride = if self.stride == 0 { element } else { self.stride };
        if !(1..=16).contains(&self.width) || stride < element {
            return Err(invalid(format!("the {} stream needs a width from 1 to 16, within its stride", self.kind()?)));
        }
        let span = vertices.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(element));
        room(span, self.length, "a stream's bytes")?;
        Ok((codec, stride, span))
    }

    pub(crate) unsafe fn read(&self, vertices: usize) -> Step<Vec<f32>> {
        let (codec, stride, span) = self.layout(vertices)?;
        let elements = slice(self.data.cast::<u8>(), span, "a stream's data")?.chunks(stride);
        let numbers = elements.flat_map(|element| element.chunks_exact(codec.size).take(self.width as usize));
        let mut values = Vec::new();
        reserve(&mut values, vertices * self.width as usize)?;
        values.extend(numbers.map(codec.decode));
        Ok(values)
    }

    /// Where it is plain, aligned floats: those, and their stride.
    pub(crate) unsafe fn floats<'a>(&self, vertices: usize) -> Step<Option<(&'a mut [f32], usize)>> {
        let ((_, stride, span), data) = (self.layout(vertices)?, self.data.cast::<f32>());
        let is_plain = self.format == MESHBLADE_FLOAT32 && data.is_aligned() && stride.is_multiple_of(4);
        is_plain.then(|| Ok((slice_mut(data, span / 4, "a stream's data")?, stride / 4))).transpose()
    }

    pub(crate) unsafe fn write(&self, values: &[f32]) -> Step {
        let (codec, stride, span) = self.layout(values.len() / self.width as usize)?;
        let elements = slice_mut(self.data.cast::<u8>(), span, "a stream's data")?.chunks_mut(stride);
        let numbers = elements.flat_map(|element| element.chunks_exact_mut(codec.size).take(self.width as usize));
        numbers.zip(values).for_each(|(bytes, value)| (codec.encode)(*value, bytes));
        Ok(())
    }
}
