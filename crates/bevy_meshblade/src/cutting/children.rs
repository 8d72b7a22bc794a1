//! Children go with the piece that they sit on.

use bevy::camera::primitives::Aabb;
use bevy::prelude::*;
use meshblade::ObjectId;

use crate::index::{Index, Solid, descendants, owner_in};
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

/// Moves the children of a solid that was cut to its pieces, where they stay as they were in the world.
pub fn hand_over(world: &mut World, index: &Index, solid: &Solid, pieces: &[(ObjectId, Entity)]) {
    let holders = solid.parts.iter().map(|part| part.entity).filter(|part| *part != solid.node).chain([solid.node]);
    let children = holders.filter_map(|holder| world.get::<Children>(holder)).flat_map(|children| children.iter());
    for child in children.filter(|child| solid.parts.iter().all(|part| part.entity != *child)).collect::<Vec<_>>() {
        let Some(&in_world) = world.get::<GlobalTransform>(child) else { continue };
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
        let local = in_world.reparented_to(world.get(piece).unwrap_or(&GlobalTransform::IDENTITY));
        let mut child = world.entity_mut(child);
        child.insert((ChildOf(piece), local));
        inherited.into_iter().for_each(|sliceable| _ = child.insert(sliceable));
    }
}
