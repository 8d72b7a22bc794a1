//! Shards that come loose.

use avian3d::prelude::*;
use bevy::prelude::*;

/// Makes one dynamic body of a group, whose children's colliders and masses become its own.
pub fn unite(world: &mut World, group: Entity, shards: &[Entity]) {
    let take = |shard: &Entity| {
        let mut shard = world.entity_mut(*shard);
        let collider = shard.take::<Collider>();
        shard.remove::<(RigidBody, LinearVelocity, AngularVelocity)>();
        collider
    };
    let colliders: Vec<_> = shards.iter().map(take).collect();
    world.flush();
    world.entity_mut(group).insert(RigidBody::Dynamic);
    shards.first().into_iter().for_each(|shard| super::copy_body_settings(world, *shard, group));
    // A collider finds its body as it is added.
    for (shard, collider) in shards.iter().zip(colliders) {
        collider.into_iter().for_each(|collider| _ = world.entity_mut(*shard).insert(collider));
    }
}

pub fn set_free(world: &mut World, body: Entity) {
    if world.get::<RigidBody>(body).is_some_and(RigidBody::is_static) {
        world.entity_mut(body).insert(RigidBody::Dynamic);
    }
}
