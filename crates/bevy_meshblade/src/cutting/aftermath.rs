//! What is left to do once the pieces stand, and the index is back in the world for observers to use.

use bevy::prelude::*;
use meshblade::ObjectId;

use super::Sliced;
use super::parts::Parts;
use crate::index::{Solid, descendants};
use crate::sliceable::Piece;

/// A solid that was cut, for the requests that still name it.
pub struct Succession {
    pub object: ObjectId,
    /// Its mesh's entity, and that one's ancestors.
    pub line: Vec<Entity>,
    pub pieces: Vec<(ObjectId, Entity)>,
}

/// A solid whose pieces have taken its place.
pub struct Gone {
    pub solid: Solid,
    /// The entity whose `Sliceable` covered it.
    pub owner: Entity,
    /// Some of its pieces go on animating.
    pub keeps_rig: bool,
}

#[derive(Default)]
pub struct Aftermath {
    pub successions: Vec<Succession>,
    pub events: Vec<Sliced>,
    pub pieces: Vec<(Entity, Piece)>,
    pub gone: Vec<Gone>,
    #[cfg(feature = "avian3d")]
    pub remainders: Vec<crate::avian::Remainder>,
    pub retired: Vec<Solid>,
}

/// Whether an entity is still there, with nothing in it to see or to see by.
fn is_empty(world: &World, root: Entity) -> bool {
    let matters = |entity: EntityRef<'_>| {
        let is_light = entity.contains::<PointLight>()
            || entity.contains::<SpotLight>()
            || entity.contains::<DirectionalLight>()
            || entity.contains::<RectLight>();
        is_light || entity.contains::<Mesh3d>() || entity.contains::<Camera>()
    };
    world.get_entity(root).is_ok()
        && !descendants(world, root).into_iter().any(|entity| world.get_entity(entity).is_ok_and(matters))
}

fn release(world: &mut World, solid: &Solid, keeps_rig: bool) {
    world.resource_scope(|world, mut pool: Mut<Parts>| {
        for part in &solid.parts {
            // Any part of a model may be one of its joints.
            let is_needed = part.entity == solid.node || solid.whole.is_some();
            match world.get_entity_mut(part.entity) {
                Ok(mut entity) if keeps_rig && (is_needed || entity.contains::<Children>()) => {
                    _ = entity.remove::<Mesh3d>()
                }
                _ => pool.release(world, part.entity),
            }
        }
    });
}

impl Aftermath {
    pub fn apply(self, world: &mut World) {
        for (piece, mark) in self.pieces {
            world.get_entity_mut(piece).into_iter().for_each(|mut entity| _ = entity.insert(mark));
        }
        for event in self.events {
            world.trigger(event.clone());
            world.write_message(event);
        }
        self.gone.iter().for_each(|gone| release(world, &gone.solid, gone.keeps_rig));
        #[cfg(feature = "avian3d")]
        for Gone { solid, .. } in &self.gone {
            if is_empty(world, solid.node) {
                crate::avian::strip(world, solid.node);
            }
        }
        #[cfg(feature = "avian3d")]
        self.remainders.iter().for_each(|remainder| remainder.apply(world));
        for Gone { owner, .. } in &self.gone {
            if is_empty(world, *owner) {
                world.despawn(*owner);
            }
        }
        for solid in &self.retired {
            release(world, solid, false);
            _ = world.try_despawn(solid.node);
        }
    }
}
