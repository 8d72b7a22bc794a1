//! A mesh's attributes, submeshes and insides, and a model's parts.

use std::sync::Arc;

use super::{each, named, transform};
use crate::attribute::Attribute;
use crate::error::Result;
use crate::mesh::{Layout, MOST_ELEMENTS, MOST_SUBMESHES, ModelLayout, PartLayout};
use crate::save::check;
use crate::save::schema::{self, codes};

pub(super) fn read(stored: schema::Layout) -> Result<Arc<Layout>> {
    let mut layout = Layout::new(attributes(stored.channels)?.into_iter());
    layout.joint_count = stored.joint_count as usize;
    let joint_range = if layout.influences > 0 { 1..=1 << 16 } else { 0..=0 };
    check(joint_range.contains(&layout.joint_count), "a skin's count of joints is wrong")?;

    (layout.source_submeshes, layout.inside_count) = (stored.source_submeshes.into(), stored.inside_count.into());
    let insides = layout.source_submeshes + 1..=layout.source_submeshes + layout.inside_count;
    let are_insides = stored.inside_of.iter().flatten().all(|inside| insides.contains(&usize::from(*inside)));
    let are_listed = stored.inside_of.len() <= layout.source_submeshes && layout.inside_count <= stored.inside_of.len();
    let is_numbered = layout.source_submeshes > 0 && (insides.is_empty() || *insides.end() < MOST_SUBMESHES);
    check(are_insides && are_listed && is_numbered, "a mesh's submeshes or insides are wrong")?;
    layout.inside_of = stored.inside_of;
    layout.faces = each(stored.faces, |code| named(&codes::FACES, code.into()).copied())?;

    if !stored.parts.is_empty() {
        let joint_parents = stored.joint_parents.iter().map(|parent| parent.map(usize::from)).collect();
        let model = ModelLayout { parts: parts(stored.parts)?, joint_parents };
        check_model(&model, &layout)?;
        layout.model = Some(Arc::new(model));
    }
    Ok(Arc::new(layout))
}

fn attributes(channels: Vec<schema::Channel>) -> Result<Vec<(Attribute, usize)>> {
    let found = each(channels, |channel| {
        Ok((*named(&codes::attributes(channel.index), channel.kind.into())?, usize::from(channel.width)))
    })?;
    let width = |wanted: Attribute| found.iter().find(|(attribute, _)| *attribute == wanted).map(|(_, width)| width);
    let is_sound = found.first() == Some(&(Attribute::Position, 3))
        && found.is_sorted_by(|a, b| a.0 < b.0)
        && found.iter().all(|(attribute, width)| attribute.widths().contains(width))
        && width(Attribute::Joints) == width(Attribute::Weights);
    check(is_sound, "a mesh's attributes are wrong")?;
    Ok(found)
}

fn parts(stored: Vec<schema::Part>) -> Result<Vec<PartLayout>> {
    let mut ends = [0; 3];
    each(stored, |part| {
        let counts = [part.triangle_count, part.submesh_count.into(), part.morph_count.into()];
        let [triangles, submeshes, morphs] =
            [0, 1, 2].map(|k| ends[k]..usize::saturating_add(ends[k], counts[k] as usize));
        ends = [triangles.end, submeshes.end, morphs.end];
        let attributes = attributes(part.channels)?;
        let has_own_targets = attributes.iter().all(|(attribute, _)| attribute.morph_target() < Some(part.morph_count));
        check(has_own_targets && !submeshes.is_empty() && !part.joints.is_empty(), "a model's part is wrong")?;
        let joints = part.joints.into_iter().map(usize::from).collect();
        Ok(PartLayout { triangles, submeshes, morphs, attributes, placement: transform(&part.placement)?, joints })
    })
}

/// The joint after the skeleton's is the one that never moves.
fn check_model(ModelLayout { parts, joint_parents }: &ModelLayout, layout: &Layout) -> Result<()> {
    let (last, fixed_joint) = (&parts[parts.len() - 1], joint_parents.len());
    let adds_up = last.triangles.end <= MOST_ELEMENTS
        && last.submeshes.end == layout.source_submeshes
        && last.morphs.end <= u16::MAX.into();
    check(adds_up, "a model's parts do not add up to it")?;
    let joint_end = if layout.influences > 0 { layout.joint_count } else { fixed_joint + 1 };
    let are_known = joint_end <= fixed_joint + 1
        && joint_parents.iter().flatten().all(|parent| *parent < fixed_joint)
        && parts.iter().flat_map(|part| &part.joints).all(|joint| *joint < joint_end);
    check(are_known, "a model names a joint that is not in its skeleton")
}
