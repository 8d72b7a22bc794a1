//! Levels of detail. Pieces are cut from the nearest level, and are drawn at every distance in place of all.

use bevy::camera::visibility::VisibilityRange;
use bevy::prelude::*;

use crate::index::{Index, Solid, ancestors, descendants, owner_in};

/// Whether a solid is a level of detail that is picked, but never cut.
pub fn is_far_level(world: &World, solid: &Solid) -> bool {
    !solid.is_sliceable && world.get::<VisibilityRange>(solid.parts[0].entity).is_some()
}

/// The meshes that share distances with a solid.
#[derive(Default)]
pub struct Levels {
    pub far: Vec<Entity>,
    /// Those that the far ones also stood for.
    near: Vec<Entity>,
}

impl Levels {
    /// From the nearest ancestor that has far levels below it, up to the `owner`.
    pub fn of(world: &World, index: &Index, solid: &Solid, owner: Entity) -> Self {
        let is_ranged = |mesh: Entity| world.get::<VisibilityRange>(mesh).is_some();
        if !solid.parts.iter().any(|part| is_ranged(part.entity)) {
            return Self::default();
        }
        let below = |node| {
            let meshes = descendants(world, node).into_iter();
            let levels = meshes.filter(|mesh| is_ranged(*mesh) && owner_in(world, *mesh) == Some(owner));
            let (far, near) =
                levels.partition(|mesh| index.solid_with(*mesh).is_some_and(|level| is_far_level(world, level)));
            Self { far, near }
        };
        let nodes = ancestors(world, solid.node).take_while(|node| *node != owner).chain([owner]);
        nodes.map(below).find(|levels| !levels.far.is_empty()).unwrap_or_default()
    }

    /// A far level would show what has been cut away.
    pub fn keep_only_nearest(&self, world: &mut World) {
        for mesh in self.far.iter().chain(&self.near) {
            let Ok(mut entity) = world.get_entity_mut(*mesh) else { continue };
            entity.remove::<VisibilityRange>();
            if self.far.contains(mesh) {
                entity.remove::<Mesh3d>();
            }
        }
    }
}
