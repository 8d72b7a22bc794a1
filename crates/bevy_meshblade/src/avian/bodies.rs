//! What pieces inherit from the rigid body that they were part of.

use avian3d::prelude::*;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use meshblade::{Motion, ParentBody};

use super::colliders::collider_of;
use super::mass::{Remainder, total_mass};
use super::{copy, copy_body_settings};
use crate::convert::narrow;
use crate::cutting::{Birth, Family, Role, is_far_level};
use crate::index::{Index, Solid, ancestors};

/// For what was part of no body, or of one with no mass to share.
const DEFAULT_DENSITY: f64 = 1.0;

/// The bodies of the solids that one job cut.
pub struct Bodies {
    parents: EntityHashMap<ParentBody>,
    pub remainders: Vec<Remainder>,
}

fn body_of(world: &World, solid: &Solid) -> Option<Entity> {
    ancestors(world, solid.node).find(|node| world.get::<RigidBody>(*node).is_some())
}

fn motion_of(body: EntityRef<'_>) -> Motion {
    let (_, rotation, origin) = body.get().unwrap_or(&GlobalTransform::IDENTITY).to_scale_rotation_translation();
    let center = origin + rotation * body.get::<ComputedCenterOfMass>().map_or(Vec3::ZERO, |center| center.0);
    let linear = body.get::<LinearVelocity>().map_or(Vec3::ZERO, |velocity| velocity.0);
    let angular = body.get::<AngularVelocity>().map_or(Vec3::ZERO, |velocity| velocity.0);
    let [center, linear, angular] = [center, linear, angular].map(|vector| vector.as_dvec3().to_array());
    Motion { center, linear, angular }
}

/// Of the solids of a body that are still in the index.
fn uncut_volume(world: &World, index: &Index, body: Entity) -> f64 {
    let counts = |id: &_| index.solid_of(*id).is_some_and(|solid| !is_far_level(world, solid));
    let objects = index.objects_below(world, body).into_iter().filter(counts).filter_map(|id| index.scene.get(id).ok());
    objects.map(|object| object.mesh().mass().transformed(object.mesh_to_world()).volume().abs()).sum()
}

impl Bodies {
    /// A body keeps the mass of its other solids, and of the pieces that go on animating in it.
    pub fn of(world: &World, index: &Index, families: &[Family<'_>]) -> Self {
        let mut volumes = EntityHashMap::<(f64, f64)>::new();
        for family in families {
            let Some(body) = body_of(world, &family.parent.solid) else { continue };
            let animated = family.births.iter().filter(|birth| birth.made.is_animated());
            let (cut, staying) = volumes.entry(body).or_default();
            *cut += family.volume;
            *staying += animated.map(|birth| birth.mass.volume().abs()).sum::<f64>();
        }
        let mut bodies = Self { parents: default(), remainders: Vec::new() };
        for (body, (cut, staying)) in volumes {
            let (mass, uncut) = (total_mass(world, body), uncut_volume(world, index, body));
            let parent =
                ParentBody::new(DEFAULT_DENSITY, motion_of(world.entity(body))).weighing(mass.into(), uncut + cut);
            if mass.is_normal() && uncut + staying > 0.0 {
                bodies.remainders.push(Remainder { body, mass: parent.mass_of(uncut + staying) as f32 });
            }
            bodies.parents.insert(body, parent);
        }
        bodies
    }

    /// Gives a piece its body, if it has a collider.
    pub fn share(&self, world: &mut World, solid: &Solid, piece: Entity, birth: &Birth, push_speed: f32) {
        let Some(collider) = birth.made.collider.clone() else { return };
        let body = body_of(world, solid);
        let was_dynamic = body.and_then(|body| world.get(body)).is_some_and(RigidBody::is_dynamic);
        let (kind, speed) = match birth.role {
            Role::Loose => (RigidBody::Dynamic, push_speed),
            Role::Heir if was_dynamic => (RigidBody::Dynamic, 0.0),
            Role::Heir | Role::Fixed => (RigidBody::Static, 0.0),
        };
        let parent = body.and_then(|body| self.parents.get(&body).copied());
        let parent = parent.unwrap_or(ParentBody::new(DEFAULT_DENSITY, Motion::default()));
        let share = parent.piece(&birth.mass, birth.push.as_dvec3().to_array(), speed.into());
        let motion = if kind.is_static() { Motion::default() } else { share.motion };
        let mut entity = world.entity_mut(piece);
        let rotation = entity.get::<Transform>().map_or(Quat::IDENTITY, |transform| transform.rotation);
        let local_frame = (rotation.inverse() * Quat::from_array(share.rotation.map(|x| x as f32))).normalize();
        entity.insert((
            (kind, collider),
            (LinearVelocity(narrow(motion.linear)), AngularVelocity(narrow(motion.angular))),
            (Mass(share.mass as f32), CenterOfMass::ZERO),
            AngularInertia { principal: narrow(share.moments), local_frame },
        ));
        body.into_iter().for_each(|body| copy_body_settings(world, body, piece));
        // As in avian, what the collider has counts before what its body has.
        for source in [body, collider_of(world, solid, body)].into_iter().flatten() {
            let copiers = [copy::<Friction>, copy::<Restitution>, copy::<CollisionLayers>];
            copiers.iter().for_each(|copy| copy(world, source, piece));
        }
    }
}

/// Linear and angular. `None` for a static body.
pub fn velocities(world: &World, body: Entity) -> Option<[[f32; 3]; 2]> {
    let Motion { linear, angular, .. } = motion_of(world.entity(body));
    let is_static = world.get(body).is_some_and(RigidBody::is_static);
    (!is_static).then(|| [linear, angular].map(|vector| narrow(vector).to_array()))
}

/// Sets a body going from where its transform now is.
pub fn resume(world: &mut World, body: Entity, velocities: Option<[[f32; 3]; 2]>) {
    let mut body = world.entity_mut(body);
    if let (Some(&place), true) = (body.get::<Transform>(), body.contains::<RigidBody>()) {
        let [linear, angular] = velocities.unwrap_or_default().map(Vec3::from);
        body.insert((Position(place.translation), Rotation(place.rotation)));
        body.insert((LinearVelocity(linear), AngularVelocity(angular)));
    }
}
