//! Bodies for pieces.

mod bodies;
mod colliders;
mod groups;
mod mass;

pub use bodies::{Bodies, resume, velocities};
pub use colliders::{collider, is_stand_in, strip};
pub use groups::{set_free, unite};
pub use mass::Remainder;

use bevy::prelude::*;

fn copy<C: Component + Clone>(world: &mut World, from: Entity, to: Entity) {
    world.get::<C>(from).cloned().into_iter().for_each(|component| _ = world.entity_mut(to).insert(component));
}

/// What avian reads from a body, and never from its colliders.
fn copy_body_settings(world: &mut World, from: Entity, to: Entity) {
    use avian3d::prelude::{AngularDamping, GravityScale, LinearDamping};
    [copy::<GravityScale>, copy::<LinearDamping>, copy::<AngularDamping>].iter().for_each(|copy| copy(world, from, to));
}
