//! Opens a cut like a book. Everything on one side moves as one, so that a model of many objects stays whole.

use std::collections::HashMap;

use glam::{DMat4, DQuat, DVec3};
use meshblade::{Plane, Scene, Side, Transform};
use meshblade_io::Model;

use crate::cut::Entry;
use crate::view::{Viewpoint, extremes, span};
use crate::workspace::{Failure, insert};

/// A cap is turned until it is this near to facing the viewer, in radians.
const FACING: f64 = 0.8;
/// With more groups than this they are only moved apart.
const MOST_TURNED: usize = 8;

struct Group<'a> {
    entries: Vec<&'a Entry>,
    center: DVec3,
    turn: DQuat,
    /// Where it goes, for each unit of spread.
    drift: DVec3,
    /// Its box once it is turned, along the view's axes.
    seen: [DVec3; 2],
}

pub(super) fn place(scene: &mut Scene, model: &Model, entry: &Entry, moved: DMat4) -> Result<(), Failure> {
    for part in &entry.parts {
        let transform =
            model.objects()[part.object()].transform().then(&Transform::from_columns(moved.to_cols_array_2d())?)?;
        insert(scene, model, part.object(), part.mesh(), transform)?;
    }
    Ok(())
}

impl<'a> Group<'a> {
    fn new(
        model: &Model,
        entries: Vec<&'a Entry>,
        planes: &[Plane],
        axes: [DVec3; 3],
        turns: bool,
    ) -> Result<Self, Failure> {
        let mut scene = Scene::new();
        entries.iter().try_for_each(|entry| place(&mut scene, model, entry, DMat4::IDENTITY))?;
        let points = extremes(&scene);
        let center = span(points.iter().copied(), DVec3::AXES).iter().sum::<DVec3>() / 2.0;
        let signs = entries[0].sides.iter().map(|side| if side == Side::Front { 1.0 } else { -1.0 });
        let normals = planes.iter().zip(signs.clone()).map(|(plane, sign)| DVec3::from(plane.normal()) * sign);
        let pushes = entries.iter().map(|entry| DVec3::from(entry.push));
        let push = if planes.is_empty() { pushes.sum::<DVec3>() } else { normals.sum() }.normalize_or_zero();
        // What is carved stays as it was seen, and only what the tool took out turns.
        let turns = turns && (!planes.is_empty() || entries[0].sides.get(0) == Some(Side::Back));
        // A cut that faces the viewer opens to the sides.
        let sideways = push.reject_from(axes[2]);
        let drift =
            if sideways.length() > 0.3 { sideways.normalize() } else { axes[0] * signs.clone().next().unwrap_or(0.0) };
        let angle = if turns && push != DVec3::ZERO { (axes[2].angle_between(-push) - FACING).max(0.0) } else { 0.0 };
        let turn = DQuat::from_axis_angle(axes[2].cross(push).normalize_or(axes[1]), angle);
        Ok(Self {
            entries,
            center,
            turn,
            drift,
            seen: span(points.iter().map(|point| turn * (*point - center) + center), axes),
        })
    }
}

/// In the order of their first entries. A stroke's pieces have no sides, and each moves by itself.
fn by_sides<'a>(entries: &'a [Entry], planes: &[Plane]) -> Vec<Vec<&'a Entry>> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for (number, entry) in entries.iter().enumerate() {
        let is_alone = planes.is_empty() && entry.sides.get(0).is_none() && entry.push != [0.0; 3];
        let place = *places.entry((entry.sides, is_alone.then_some(number))).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(entry);
    }
    groups
}

/// The first of some spreads at which no group hides another. `size` is that of the largest.
fn clear_spread(groups: &[Group<'_>], axes: &[DVec3; 3], size: f64) -> f64 {
    let overlap = |spread: f64| {
        let boxed = |group: &Group<'_>| {
            group.seen.map(|corner| corner + spread * DVec3::from(axes.map(|axis| axis.dot(group.drift))))
        };
        let meet = |[a, b]: [[DVec3; 2]; 2]| (a[1].min(b[1]) - a[0].max(b[0])).truncate().min_element() > -0.02 * size;
        groups.iter().enumerate().any(|(at, a)| groups[..at].iter().any(|b| meet([boxed(a), boxed(b)])))
    };
    (2..12).map(|step| f64::from(step) * 0.05).find(|spread| !overlap(*spread)).unwrap_or(0.6)
}

/// The pieces apart, and turned so that their caps show.
pub fn opened(
    model: &Model,
    entries: &[Entry],
    planes: &[Plane],
    Viewpoint { axes, .. }: &Viewpoint,
) -> Result<Scene, Failure> {
    let sides = by_sides(entries, planes);
    let turns = sides.len() <= MOST_TURNED && entries.iter().any(|entry| entry.is_cut);
    let group = |entries| Group::new(model, entries, planes, *axes, turns);
    let mut groups = sides.into_iter().map(group).collect::<Result<Vec<_>, _>>()?;

    let middle = groups.iter().map(|group| group.center).sum::<DVec3>() / groups.len() as f64;
    let size = groups.iter().map(|group| (group.seen[1] - group.seen[0]).length()).fold(0.0, f64::max);
    let bursts_outward = groups.len() > 2 && planes.len() > 1;
    for group in &mut groups {
        group.drift = if bursts_outward { 2.0 * (group.center - middle) } else { group.drift * size / 2.0 };
    }

    let (mut scene, spread) = (Scene::new(), if turns { clear_spread(&groups, axes, size) } else { 0.35 });
    for group in &groups {
        let moved = DMat4::from_rotation_translation(group.turn, group.center + group.drift * spread)
            * DMat4::from_translation(-group.center);
        group.entries.iter().try_for_each(|entry| place(&mut scene, model, entry, moved))?;
    }
    Ok(scene)
}
