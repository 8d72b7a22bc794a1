//! Moves shards apart, as if a moment after the blow. They are not turned, so the shape can still be seen.

use std::collections::BTreeMap;

use glam::{DMat4, DVec3};
use meshblade::Scene;
use meshblade_io::Model;

use super::arrange::place;
use crate::cut::Entry;
use crate::view::Viewpoint;
use crate::workspace::Failure;

/// Distances from the middle of what flies grow by this share.
const SPREAD: f64 = 0.45;

/// The group that an entry flies with, or `None` if it stays.
pub type Flight = Option<usize>;

/// The mean of the entries' centres, by their volumes.
fn center<'a>(entries: impl Iterator<Item = &'a Entry>) -> DVec3 {
    let (moment, weight) = entries.fold((DVec3::ZERO, 0.0), |(moment, weight), entry| {
        let volume = entry.mass.volume().abs().max(1e-100);
        (moment + DVec3::from(entry.mass.center()) * volume, weight + volume)
    });
    moment / weight
}

/// If some entries stay, the others also come forward and to one side, so that the hole they leave shows.
pub fn burst(model: &Model, entries: &[Entry], flights: &[Flight], view: &Viewpoint) -> Result<Scene, Failure> {
    let (mut scene, mut groups, mut staying) = (Scene::new(), BTreeMap::<usize, Vec<&Entry>>::new(), Vec::new());
    for (entry, flight) in entries.iter().zip(flights) {
        flight.map_or(&mut staying, |group| groups.entry(group).or_default()).push(entry);
    }
    staying.iter().try_for_each(|entry| place(&mut scene, model, entry, DMat4::IDENTITY))?;

    let (flying, [right, _, forward]) = (groups.values().flatten().copied(), view.axes);
    let middle = center(flying.clone());
    let radius = |entry: &Entry| middle.distance(entry.mass.center().into()) + entry.mass.volume().abs().cbrt();
    let mut shift = DVec3::ZERO;
    if !staying.is_empty() {
        let outward = right * (middle - center(staying.into_iter())).dot(right).signum();
        shift = (1.7 * outward + 1.2 * forward) * flying.map(radius).fold(0.0, f64::max);
    }
    for group in groups.values() {
        let moved = DMat4::from_translation(shift + SPREAD * (center(group.iter().copied()) - middle));
        group.iter().try_for_each(|entry| place(&mut scene, model, entry, moved))?;
    }
    Ok(scene)
}
