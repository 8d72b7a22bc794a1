//! Children go with the piece that they sit on.

use bevy::camera::primitives::Aabb;
use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use meshblade::ObjectId;

use crate::index::{Index, Solid, ancestors, descendants, owner_in};
use crate::optional::OptionalTypes;
use crate::sliceable::Sliceable;

/// The middle of what is drawn below an entity, or else its origin.
fn whereabouts(world: &World, entity: Entity) -> Vec3 {
    let middle = |part: &Entity| {
        Some(world.get::<GlobalTransform>(*part)?.transform_point(world.get::<Aabb>(*part)?.center.into()))
    };
    let middles: Vec<_> = descendants(world, entity).iter().filter_map(middle).collect();
    let origin = world.get::<GlobalTransform>(entity).map_or(Vec3::ZERO, GlobalTransform::translation);
    if middles.is_empty() { origin } else { middles.iter().sum::<Vec3>() / middles.len() as f32 }
}

/// The children of a solid's parts and of its node. In a model, also those of the nodes in between.
fn passengers(world: &World, solid: &Solid) -> Vec<Entity> {
    let most = if solid.whole.is_some() { usize::MAX } else { 1 };
    let line = |part: Entity| ancestors(world, part).take(most).take_while(|node| *node != solid.node);
    let lines = solid.parts.iter().flat_map(|part| line(part.entity));
    let mut seen = EntityHashSet::new();
    let holders: Vec<_> = lines.chain([solid.node]).filter(|holder| seen.insert(*holder)).collect();
    let children = holders.iter().filter_map(|holder| world.get::<Children>(*holder));
    children.flat_map(|children| children.iter()).filter(|child| !seen.contains(child)).collect()
}

/// Makes an entity a child of a piece, where it is in the world. A clip writes a transform that is meant for the old
/// parent, so an animated child gets a new one that stands where that did.
fn attach(world: &mut World, child: Entity, piece: Entity) {
    let in_world = |entity| world.get::<GlobalTransform>(entity).copied().unwrap_or_default();
    let is_animated = world.resource::<OptionalTypes>().is_animated(world.entity(child).archetype());
    match world.get(child).map(ChildOf::parent).filter(|_| is_animated).map(in_world) {
        Some(old_parent) => {
            let local = old_parent.reparented_to(&in_world(piece));
            world.spawn((ChildOf(piece), local, old_parent, Visibility::Inherited)).add_child(child);
        }
        None => {
            let local = in_world(child).reparented_to(&in_world(piece));
            world.entity_mut(child).insert((ChildOf(piece), local));
        }
    }
}

/// Moves the children of a solid that was cut to its pieces, where they stay as they were in the world.
pub fn hand_over(world: &mut World, index: &Index, solid: &Solid, pieces: &[(ObjectId, Entity)]) {
    for child in passengers(world, solid) {
        if world.get::<GlobalTransform>(child).is_none() {
            continue;
        }
        #[cfg(feature = "avian3d")]
        if crate::avian::is_stand_in(world, child) {
            continue;
        }
        let carrier =
            index.scene.carrier(pieces.iter().map(|(object, _)| *object), whereabouts(world, child).to_array());
        let Some(&(_, piece)) = pieces.iter().find(|(object, _)| Some(*object) == carrier).or(pieces.first()) else {
            return;
        };
        // What could be cut through an ancestor can still be.
        let below = descendants(world, child);
        let mut owners = below
            .iter()
            .filter(|entity| world.entity(**entity).contains::<Mesh3d>())
            .filter_map(|entity| owner_in(world, *entity));
        let inherited =
            owners.find(|owner| !below.contains(owner)).and_then(|owner| world.get::<Sliceable>(owner)).cloned();
        attach(world, child, piece);
        inherited.into_iter().for_each(|sliceable| _ = world.entity_mut(child).insert(sliceable));
    }
}
