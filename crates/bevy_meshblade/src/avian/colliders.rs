//! The colliders of pieces, and those that stood for what was cut.

use avian3d::prelude::*;
use bevy::prelude::*;
use meshblade::Hull;

use crate::convert::narrow;
use crate::index::{Solid, ancestors, descendants};

/// Enough for a piece to roll as it looks, and few enough for hundreds to be stepped.
const HULL_POINTS: usize = 48;

/// Of at most so many `hulls`, about the centre of mass, and scaled.
pub fn collider(mesh: &meshblade::Mesh, mass: &meshblade::Mass, scale: Vec3, hulls: usize) -> Option<Collider> {
    let placed = |point: &[f32; 3]| (Vec3::from(*point) - narrow(mass.center())) * scale;
    let convex = |hull: &Hull| Collider::convex_hull(hull.points.iter().map(placed).collect());
    let several = (hulls != 1).then(|| mesh.colliders(hulls)).transpose().unwrap_or_else(|cause| {
        warn!("A piece has one hull in place of Sliceable::colliders: {cause}");
        None
    });
    let shapes: Vec<_> = several.iter().flatten().filter_map(convex).collect();
    if shapes.len() < 2 {
        return convex(&mesh.hull(HULL_POINTS).ok()?);
    }
    Some(Collider::compound(shapes.into_iter().map(|shape| (Vec3::ZERO, Quat::IDENTITY, shape)).collect()))
}

/// Whether an entity is only a collider that stood in for the shape of its parent.
pub fn is_stand_in(world: &World, entity: Entity) -> bool {
    let child = world.entity(entity);
    child.contains::<Collider>()
        && !(child.contains::<Sensor>() || child.contains::<Mesh3d>() || child.contains::<Children>())
}

/// The collider that stands for a solid: on one of its meshes, or else the nearest above or beside them in its `body`.
pub fn collider_of(world: &World, solid: &Solid, body: Option<Entity>) -> Option<Entity> {
    let is_solid = |entity: &Entity| world.get::<Collider>(*entity).is_some() && world.get::<Sensor>(*entity).is_none();
    let top = body.unwrap_or(solid.node);
    let above = ancestors(world, solid.parts[0].entity).take_while(|node| *node != top).chain([top]);
    solid.parts.iter().map(|part| part.entity).chain(above).find_map(|node| {
        let children = world.get::<Children>(node).into_iter().flat_map(|children| children.iter());
        [node].into_iter().chain(children.filter(|child| is_stand_in(world, *child))).find(is_solid)
    })
}

/// A node that has lost its meshes must not stay as an unseen obstacle.
pub fn strip(world: &mut World, node: Entity) {
    for entity in descendants(world, node) {
        world
            .get_entity_mut(entity)
            .into_iter()
            .filter(|part| !part.contains::<Sensor>())
            .for_each(|mut part| _ = part.remove::<(RigidBody, Collider, ColliderMassProperties)>());
    }
}
