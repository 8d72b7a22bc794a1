//! The kinds of data that a vertex can hold.

use std::fmt;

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

    /// The morph target that it belongs to.
    pub(crate) fn morph_target(self) -> Option<u16> {
        match self {
            Self::MorphPosition(target) | Self::MorphNormal(target) | Self::MorphTangent(target) => Some(target),
            _ => None,
        }
    }

    /// Whether it decides where a vertex is drawn. These sort first.
    pub(crate) fn places(self) -> bool {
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
