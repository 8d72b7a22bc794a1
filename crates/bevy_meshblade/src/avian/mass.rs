//! The mass of a body that is made of many entities. avian adds up all of theirs, the body's own `Mass` among them.

use avian3d::dynamics::rigid_body::mass_properties::components::RecomputeMassProperties;
use avian3d::prelude::*;
use bevy::prelude::*;

use crate::index::descendants;

/// What each entity adds to a body.
fn shares(world: &World, body: Entity) -> Vec<(Entity, f32)> {
    let share = |id: Entity| {
        let entity = world.get_entity(id).ok()?;
        let of_collider = entity.get::<ColliderMassProperties>().filter(|_| !entity.contains::<Sensor>());
        Some((id, entity.get::<Mass>().map(|mass| mass.0).or(of_collider.map(|properties| properties.mass))?))
    };
    let members = if world.get::<NoAutoMass>(body).is_some() { vec![body] } else { descendants(world, body) };
    members.into_iter().filter_map(share).filter(|(_, mass)| *mass > 0.0).collect()
}

pub fn total_mass(world: &World, body: Entity) -> f32 {
    shares(world, body).iter().map(|(_, mass)| mass).sum()
}

/// What a body should weigh once the solids that were cut have left it.
pub struct Remainder {
    pub(super) body: Entity,
    pub(super) mass: f32,
}

impl Remainder {
    /// Scales every share alike, which leaves the centre of mass among them.
    pub fn apply(&self, world: &mut World) {
        if world.get::<RigidBody>(self.body).is_none() {
            return;
        }
        let (shares, total) = (shares(world, self.body), total_mass(world, self.body));
        if shares.is_empty() {
            world.entity_mut(self.body).insert(Mass(self.mass));
        } else if (total - self.mass).abs() > 1e-5 * total {
            let scaled = |share: f32| Mass(share / total * self.mass);
            shares.into_iter().for_each(|(entity, share)| _ = world.entity_mut(entity).insert(scaled(share)));
        }
        world.entity_mut(self.body).insert(RecomputeMassProperties);
    }
}
