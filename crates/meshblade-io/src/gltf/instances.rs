//! GPU instancing: one node's mesh in many places.

use super::nodes::Trs;
use super::{Document, schema};
use crate::error::{Step, quoted};
use crate::source::Source;

/// The last is not in the extension, but is what three.js writes and draws.
const ATTRIBUTES: [&str; 4] = ["TRANSLATION", "ROTATION", "SCALE", "_COLOR_0"];

#[derive(Clone, Copy, Debug)]
pub struct Instance {
    /// Below its node.
    pub trs: Trs,
    /// Linear RGBA.
    pub tint: Option<[f32; 4]>,
}

/// `None` for a node that is not instanced.
pub fn read(document: &Document, node: &schema::Node, source: &mut Source) -> Step<Option<Vec<Instance>>> {
    let attributes = &node.extensions.instancing.attributes;
    for (name, _) in attributes.0.iter().filter(|(name, _)| !ATTRIBUTES.contains(&name.as_str())) {
        source.warn(format!("the instance attribute {} is left out", quoted(name)));
    }
    let [translations, rotations, scales, tints] = ATTRIBUTES
        .map(|name| attributes.get(name).map(|accessor| document.floats(accessor, &source.budget)).transpose());
    let columns = [translations?, rotations?, scales?, tints?];
    let Some(count) = columns.iter().flatten().map(|column| column.count()).min() else { return Ok(None) };
    source.budget.spend(count, size_of::<Instance>(), "instances")?;

    let instance = |at: usize| {
        let [translation, rotation, scale, tint] = columns.each_ref().map(|column| Some(column.as_ref()?.element(at)));
        let trs = Trs {
            translation: filled(translation, Trs::IDENTITY.translation),
            rotation: filled(rotation, Trs::IDENTITY.rotation),
            scale: filled(scale, Trs::IDENTITY.scale),
        };
        let tint = tint.map(|tint| filled(Some(tint), [1.0; 4]).map(|x: f32| if x.is_finite() { x } else { 1.0 }));
        Instance { trs, tint }
    };
    Ok(Some((0..count).map(instance).collect()))
}

/// As many values as are given, and defaults for the rest.
fn filled<T: From<f32>, const N: usize>(given: Option<&[f32]>, mut values: [T; N]) -> [T; N] {
    values.iter_mut().zip(given.unwrap_or_default()).for_each(|(value, given)| *value = (*given).into());
    values
}
