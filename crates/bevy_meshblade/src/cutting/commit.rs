//! From a finished cut to entities and messages.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use meshblade::{Changes, NewPiece, ObjectCut, ObjectId};

use super::aftermath::{Aftermath, Succession};
use super::family::{Birth, Family, Parent, Role, replace_all};
use super::messages::Remainder;
use super::work::{Done, Made, Order, Workshop};
use super::{Limited, SliceSettings, Sliced};
use crate::convert::narrow;
use crate::index::{Index, ancestors, owner_in};
use crate::structures::{self, Shard};

/// What must be known of a family once its parent has been handed over.
struct Record<'a> {
    cut: ObjectCut<'a>,
    node: Entity,
    owner: Entity,
    in_world: GlobalTransform,
    /// The parent's parts, and all above them.
    line: Vec<Entity>,
    heir: Option<usize>,
    /// For each piece of a new structure, whether it is pinned.
    anchors: Option<Vec<bool>>,
}

pub fn commit(
    world: &mut World,
    index: &mut Index,
    settings: &SliceSettings,
    mut done: Done,
    aftermath: &mut Aftermath,
) -> Workshop {
    let changes = &mut done.workshop.changes;
    // Pieces inherit their importance, and the budget must not retire those that are to stand.
    set_importance(world, index, &done.orders, |order| order.anchor.is_some());
    index.scene.commit(done.job, changes);
    set_importance(world, index, &done.orders, |_| false);
    report_limits(world, index, changes);

    let (mut families, mut records) = (Vec::new(), Vec::new());
    for cut in changes.cuts() {
        let parent = index.remove_gone(cut.object).and_then(|solid| Parent::find(world, index, solid));
        let Some((parent, order)) = parent.zip(done.orders.get(&cut.object)) else {
            cut.pieces.iter().for_each(|piece| _ = index.scene.remove(piece.object));
            continue;
        };
        let births = births(index, &cut, order, &mut done.made);
        let family = Family { parent, order, volume: changes.cut_volume(&cut), births };
        records.push(Record::of(world, cut, &family));
        families.push(family);
    }
    let broods = replace_all(world, index, settings, families, aftermath);
    for (record, pieces) in records.into_iter().zip(broods) {
        let entities: Vec<_> = pieces.iter().map(|piece| piece.entity).collect();
        if let Some(anchors) = &record.anchors {
            structures::raise(world, &pieces, record.cut.bonds, anchors);
        } else if let Some(heir) = record.heir {
            structures::pass_on(world, record.node, entities[heir]);
        }
        let Record { cut, owner, in_world, line, .. } = record;
        let successors = cut.pieces.iter().map(|piece| piece.object).zip(entities).collect();
        aftermath.successions.push(Succession { object: cut.object, line, pieces: successors });
        aftermath.events.push(Sliced {
            entity: owner,
            pieces,
            outlines: cut.outlines.clone(),
            mesh_to_world: in_world,
            report: cut.report,
            work: done.time,
        });
    }
    aftermath.retired.extend(changes.retired().iter().filter_map(|retired| index.remove_gone(retired.0)));
    done.workshop
}

fn set_importance(world: &World, index: &mut Index, orders: &HashMap<ObjectId, Order>, stands: fn(&Order) -> bool) {
    for (id, order) in orders {
        let is_held = index.solid_of(*id).is_some_and(|solid| world.get::<Shard>(solid.node).is_some());
        if let Ok(object) = index.scene.get_mut(*id) {
            object.importance = if is_held || stands(order) { f32::INFINITY } else { order.sliceable.importance };
        }
    }
}

fn report_limits(world: &mut World, index: &Index, changes: &Changes) {
    let dropped = changes.dropped().iter().map(|(parent, _, reason)| (*parent, *reason));
    for (object, reason) in changes.skipped().iter().chain(changes.retired()).copied().chain(dropped) {
        if let Some(solid) = index.solid_of(object) {
            let entity = owner_in(world, solid.parts[0].entity).unwrap_or(solid.node);
            world.write_message(Limited { entity, reason });
        }
    }
}

/// The largest of the pieces that count as what is left of their parent.
fn heir(pieces: &[NewPiece], remainder: Remainder) -> Option<ObjectId> {
    let is_left = |piece: &&NewPiece| match remainder {
        Remainder::None => false,
        Remainder::Largest => true,
        Remainder::OutsideCells => piece.sides.cell().is_none(),
    };
    let largest = pieces.iter().filter(is_left).max_by(|a, b| a.mass.volume().abs().total_cmp(&b.mass.volume().abs()));
    largest.map(|piece| piece.object)
}

/// Pairs the pieces that entered the scene with what was `made` for them.
fn births(index: &mut Index, cut: &ObjectCut<'_>, order: &Order, made: &mut Vec<Made>) -> Vec<Birth> {
    let heir = heir(cut.pieces, order.remainder);
    let birth = |new: &NewPiece| {
        let cut_mesh = index.scene.get(new.object).ok()?.mesh().clone();
        let mut made = made.swap_remove(made.iter().position(|candidate| candidate.mesh.is_same(&cut_mesh))?);
        if made.is_animated() {
            made.mesh = cut_mesh;
        }
        // The mesh has stood at this transform, so it cannot be refused.
        _ = index.scene.set_mesh(new.object, made.final_mesh().clone());
        let role = match order.anchor {
            Some(_) => Role::Fixed,
            None if heir == Some(new.object) => Role::Heir,
            None => Role::Loose,
        };
        let mass = made.mass.transformed(cut.mesh_to_world);
        Some(Birth { object: new.object, made, mass, push: narrow(new.push), joint: new.joint, role })
    };
    cut.pieces.iter().filter_map(birth).collect()
}

impl<'a> Record<'a> {
    fn of(world: &World, cut: ObjectCut<'a>, Family { parent, order, births, .. }: &Family<'_>) -> Self {
        Self {
            cut,
            node: parent.solid.node,
            owner: parent.owner,
            in_world: parent.in_world,
            line: parent.solid.parts.iter().flat_map(|part| ancestors(world, part.entity)).collect(),
            heir: births.iter().position(|birth| birth.role == Role::Heir),
            anchors: order.anchor.map(|_| births.iter().map(|birth| birth.made.is_anchor).collect()),
        }
    }
}
