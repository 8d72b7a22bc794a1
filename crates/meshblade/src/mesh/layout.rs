//! How a vertex's attributes lie in its record, and what else a mesh shares with all its pieces.

use std::ops::Range;
use std::sync::Arc;

use super::{ModelLayout, PartLayout};
use crate::attribute::Attribute;

/// Which faces of a triangle can be hit. The front is where its corners run anticlockwise in the mesh's own space,
/// so the outside of a solid stays its front under a mirror.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Faces {
    /// Either.
    #[default]
    Both,
    /// Only those that face the ray's origin.
    Front,
    /// Only those that face away.
    Back,
}

#[derive(Clone, Copy, Debug, PartialEq)]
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
    /// For each submesh, where its caps go if it has an inside of its own. Empty when none has.
    pub inside_of: Vec<Option<u16>>,
    pub inside_count: usize,
    pub model: Option<Arc<ModelLayout>>,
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

    /// The same submeshes, insides and parts, with other attributes.
    pub fn with_attributes(&self, attributes: impl Iterator<Item = (Attribute, usize)>) -> Self {
        let Self { source_submeshes, faces, inside_of, inside_count, model, .. } = self.clone();
        Self { source_submeshes, faces, inside_of, inside_count, model, ..Self::new(attributes) }
    }

    /// Whether a record means the same under both.
    pub fn has_records_of(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.channels == other.channels && self.joint_count == other.joint_count)
    }

    /// Empty unless it is a model's.
    pub fn parts(&self) -> &[PartLayout] {
        self.model.as_ref().map_or(&[], |model| &model.parts)
    }

    /// The channels that choose a colour: texture coordinates, and colours themselves.
    pub fn paint_channels(&self) -> impl Iterator<Item = &Channel> {
        self.channels.iter().filter(|channel| matches!(channel.attribute, Attribute::Uv(_) | Attribute::Color(_)))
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
