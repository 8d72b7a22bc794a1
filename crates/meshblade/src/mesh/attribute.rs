use std::fmt;
use std::ops::Range;

use crate::Faces;

/// One kind of data that each vertex holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Attribute {
    /// Three numbers.
    Position,
    /// A joint number for each influence.
    Joints,
    /// A weight for each influence. A mesh stores them largest first, and scaled to sum to 1.
    Weights,
    /// How far a morph target moves the vertex: three numbers.
    MorphPosition(u16),
    /// Three numbers. A cut scales those that it makes to unit length.
    Normal,
    /// Three numbers, and the sign of the bitangent.
    Tangent,
    /// A set of texture coordinates: two numbers.
    Uv(u8),
    /// A set of colours: three or four numbers.
    Color(u8),
    /// A channel of one to sixteen numbers, interpolated linearly.
    Custom(u8),
    /// How a morph target changes the normal: three numbers.
    MorphNormal(u16),
    /// How a morph target changes the tangent: three numbers.
    MorphTangent(u16),
}

/// The most joints that may move one vertex.
pub(crate) const MOST_INFLUENCES: usize = 16;

impl Attribute {
    pub(crate) fn widths(self) -> std::ops::RangeInclusive<usize> {
        match self {
            Self::Uv(_) => 2..=2,
            Self::Tangent => 4..=4,
            Self::Color(_) => 3..=4,
            Self::Custom(_) => 1..=16,
            Self::Joints | Self::Weights => 1..=MOST_INFLUENCES,
            _ => 3..=3,
        }
    }

    /// Whether it decides where a vertex is drawn. These sort first.
    fn places(self) -> bool {
        self < Self::Normal
    }
}

impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Position => write!(f, "position"),
            Self::Joints => write!(f, "joints"),
            Self::Weights => write!(f, "weights"),
            Self::MorphPosition(target) => write!(f, "position in morph target {target}"),
            Self::Normal => write!(f, "normal"),
            Self::Tangent => write!(f, "tangent"),
            Self::Uv(set) => write!(f, "UV set {set}"),
            Self::Color(set) => write!(f, "colour set {set}"),
            Self::Custom(channel) => write!(f, "custom channel {channel}"),
            Self::MorphNormal(target) => write!(f, "normal in morph target {target}"),
            Self::MorphTangent(target) => write!(f, "tangent in morph target {target}"),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Channel {
    pub attribute: Attribute,
    pub offset: usize,
    pub width: usize,
}

impl Channel {
    #[inline(always)]
    pub fn range(&self) -> Range<usize> {
        self.offset..self.offset + self.width
    }
}

/// What a source mesh and all its pieces have in common. A vertex is a record of `stride` floats, and its first
/// `point_width` are the point: equal in all vertices that are welded together.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    /// In the order of their attributes.
    pub channels: Vec<Channel>,
    pub stride: usize,
    pub point_width: usize,
    /// Joints start at offset 3, and weights follow them.
    pub influences: usize,
    pub normal: Option<usize>,
    pub tangent: Option<usize>,
    /// One more than the highest joint that moves a vertex.
    pub joint_count: usize,
    /// The source's submeshes. The next number is where caps go by default.
    pub source_submeshes: usize,
    /// For each submesh; both faces where the list ends.
    pub faces: Vec<Faces>,
}

impl Layout {
    /// From attributes in order, with their widths.
    pub fn new(attributes: impl Iterator<Item = (Attribute, usize)>) -> Self {
        let mut layout = Self::default();
        for (attribute, width) in attributes {
            let offset = layout.stride;
            layout.channels.push(Channel { attribute, offset, width });
            layout.stride += width;
            layout.point_width += if attribute.places() { width } else { 0 };
            match attribute {
                Attribute::Joints => layout.influences = width,
                Attribute::Normal => layout.normal = Some(offset),
                Attribute::Tangent => layout.tangent = Some(offset),
                _ => {}
            }
        }
        layout
    }

    #[inline]
    pub fn channel(&self, attribute: Attribute) -> Option<Channel> {
        let at = self.channels.binary_search_by_key(&attribute, |channel| channel.attribute).ok()?;
        Some(self.channels[at])
    }

    /// Each morph target that moves positions, with the offset of its deltas.
    pub fn morphs(&self) -> impl Iterator<Item = (usize, usize)> {
        let point = self.channels.iter().take_while(|channel| channel.attribute.places());
        point.filter_map(|channel| match channel.attribute {
            Attribute::MorphPosition(target) => Some((target.into(), channel.offset)),
            _ => None,
        })
    }

    /// A record's joints that have weight.
    #[inline(always)]
    pub fn influences<'a>(&self, record: &'a [f32]) -> impl Iterator<Item = (usize, f32)> + use<'a> {
        let (joints, weights) = record[3..3 + 2 * self.influences].split_at(self.influences);
        joints.iter().zip(weights).take_while(|(_, weight)| **weight > 0.0).map(|(j, w)| (*j as usize, *w))
    }
}

/// The three floats of a record at an offset.
#[inline(always)]
pub(crate) fn triple(record: &[f32], offset: usize) -> [f32; 3] {
    let values = &record[offset..offset + 3];
    [values[0], values[1], values[2]]
}
