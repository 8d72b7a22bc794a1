//! Moves vertex records between a part's layout and space and its model's.

use crate::attribute::Attribute;
use crate::math::Transform;
use crate::math::vector::{length, scale, to_f32, to_f64, unit};
use crate::mesh::{Layout, triple};

/// The attribute in a model whose part's morph targets start at `first`.
pub(super) fn in_model(attribute: Attribute, first: usize) -> Attribute {
    let first = first as u16;
    match attribute {
        Attribute::MorphPosition(target) => Attribute::MorphPosition(first + target),
        Attribute::MorphNormal(target) => Attribute::MorphNormal(first + target),
        Attribute::MorphTangent(target) => Attribute::MorphTangent(first + target),
        other => other,
    }
}

pub(super) fn is_skin(attribute: Attribute) -> bool {
    matches!(attribute, Attribute::Joints | Attribute::Weights)
}

/// For each float of a part's record but its skin: its offset there, and in the model's.
pub(super) fn shared_offsets(part: &Layout, model: &Layout, first_morph: usize) -> Vec<(usize, usize)> {
    let channels = part.channels.iter().filter(|channel| !is_skin(channel.attribute));
    let pairs = channels.filter_map(|channel| {
        Some(channel.range().zip(model.channel(in_model(channel.attribute, first_morph))?.range()))
    });
    pairs.flatten().collect()
}

/// A mirror also needs its triangles turned round.
pub(super) fn transform_record(layout: &Layout, record: &mut [f32], transform: &Transform) {
    if *transform == Transform::IDENTITY {
        return;
    }
    // A morph's change to a direction must be scaled as that direction is on its way back to unit length.
    let rescaling = |offset: Option<usize>, map: &dyn Fn([f32; 3]) -> [f64; 3]| {
        let Some(old) = offset.map(|offset| triple(record, offset)) else { return 1.0 };
        unit(map(old)).map_or(1.0, |_| length(to_f64(old)) / length(map(old)))
    };
    let as_normal = |value: [f32; 3]| transform.covector(to_f64(value));
    let (normal_scale, tangent_scale) =
        (rescaling(layout.normal, &as_normal), rescaling(layout.tangent, &|value| transform.vector(value)));
    for channel in &layout.channels {
        let value = || triple(record, channel.offset);
        let moved = match channel.attribute {
            Attribute::Position => transform.point(value()),
            Attribute::MorphPosition(_) => transform.vector(value()),
            Attribute::Normal | Attribute::MorphNormal(_) => scale(as_normal(value()), normal_scale),
            Attribute::Tangent | Attribute::MorphTangent(_) => scale(transform.vector(value()), tangent_scale),
            _ => continue,
        };
        record[channel.offset..][..3].copy_from_slice(&to_f32(moved));
    }
    if let Some(offset) = layout.tangent {
        record[offset + 3] *= transform.determinant().signum() as f32;
    }
}

pub(super) fn turn_round_if_mirrored<T>(corners: &mut [[T; 3]], transform: &Transform) {
    if transform.determinant() < 0.0 {
        corners.iter_mut().for_each(|corners| corners.swap(1, 2));
    }
}
