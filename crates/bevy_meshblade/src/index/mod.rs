//! The core's scene, kept in step with the world. Each of its objects is a solid: one mesh entity, or several that
//! are cut as one.

mod building;
mod following;
mod grouping;

use std::sync::Arc;

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use meshblade::ObjectId;

pub use building::build;
pub use following::follow;
pub use grouping::{owner_in, regroup};

use crate::convert::Format;

/// The layers of the core's objects.
pub const PICKED: u32 = 1;
pub const SLICED: u32 = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub entity: Entity,
    pub asset: AssetId<Mesh>,
    pub submesh: usize,
}

pub struct Solid {
    /// The entity that stands for it: the parent of its parts, or the first of them if the parent has other meshes.
    pub node: Entity,
    /// The first one's transform places the mesh.
    pub parts: Vec<Part>,
    pub is_sliceable: bool,
    /// Once its mesh is built.
    pub built: Option<(ObjectId, Arc<Format>)>,
}

impl Solid {
    pub fn part_for(&self, submesh: usize) -> Option<Entity> {
        self.parts.iter().find(|part| part.submesh == submesh).map(|part| part.entity)
    }

    fn assets(&self) -> Vec<AssetId<Mesh>> {
        self.parts.iter().map(|part| part.asset).collect()
    }
}

#[derive(Resource, Default)]
pub struct Index {
    pub scene: meshblade::Scene,
    /// By the first of their parts.
    solids: EntityHashMap<Solid>,
    keys_by_part: EntityHashMap<Entity>,
    keys_by_asset: HashMap<AssetId<Mesh>, EntityHashSet>,
    keys_by_object: HashMap<ObjectId, Entity>,
    /// Solids that wait for a mesh, or for a newer one.
    waiting: EntityHashSet,
    /// Solids that have a new object, which is not yet placed or posed.
    unplaced: Vec<Entity>,
    builds: HashMap<Vec<AssetId<Mesh>>, building::Build>,
    /// Assets that the plugin has refilled, and whose next change is so no edit.
    refilled: HashSet<AssetId<Mesh>>,
}

/// An entity, and all below it.
pub fn descendants(world: &World, root: Entity) -> Vec<Entity> {
    let (mut all, mut next) = (vec![root], 0);
    while let Some(&entity) = all.get(next) {
        all.extend(world.get::<Children>(entity).iter().flat_map(|children| children.iter()));
        next += 1;
    }
    all
}

impl Index {
    pub fn objects_below(&self, world: &World, root: Entity) -> Vec<ObjectId> {
        descendants(world, root).iter().filter_map(|entity| Some(self.solids.get(entity)?.built.as_ref()?.0)).collect()
    }

    /// An asset now holds another piece.
    pub fn refill(&mut self, asset: AssetId<Mesh>) {
        self.refilled.insert(asset);
        self.builds.retain(|key, _| !key.contains(&asset));
    }

    pub fn solid_of(&self, object: ObjectId) -> Option<&Solid> {
        self.solids.get(self.keys_by_object.get(&object)?)
    }

    pub fn solid_with(&self, part: Entity) -> Option<&Solid> {
        self.solids.get(self.keys_by_part.get(&part)?)
    }

    /// Whether something that can be cut is being built for the first time.
    pub fn is_loading(&self) -> bool {
        let is_new = |solid: &&Solid| solid.is_sliceable && solid.built.is_none();
        let mut new = self.waiting.iter().filter_map(|key| self.solids.get(key)).filter(is_new);
        new.any(|solid| self.builds.contains_key(&solid.assets()))
    }

    /// Replaces any solid that has one of its parts.
    pub fn insert(&mut self, solid: Solid) {
        let key = solid.parts[0].entity;
        solid.parts.iter().for_each(|part| _ = self.remove(part.entity));
        self.keys_by_part.extend(solid.parts.iter().map(|part| (part.entity, key)));
        solid.parts.iter().for_each(|part| _ = self.keys_by_asset.entry(part.asset).or_default().insert(key));
        match &solid.built {
            Some(built) => _ = self.keys_by_object.insert(built.0, key),
            None => _ = self.waiting.insert(key),
        }
        self.solids.insert(key, solid);
    }

    /// Removes the solid that has this part.
    pub fn remove(&mut self, part: Entity) -> Option<Solid> {
        let key = *self.keys_by_part.get(&part)?;
        let solid = self.solids.remove(&key)?;
        for part in &solid.parts {
            self.keys_by_part.remove(&part.entity);
            if self.keys_by_asset.get_mut(&part.asset).is_some_and(|keys| keys.remove(&key) && keys.is_empty()) {
                self.keys_by_asset.remove(&part.asset);
            }
        }
        self.waiting.remove(&key);
        solid.built.iter().for_each(|built| _ = (self.scene.remove(built.0), self.keys_by_object.remove(&built.0)));
        Some(solid)
    }

    /// Removes the solid of an object that has already left the scene.
    pub fn remove_gone(&mut self, object: ObjectId) -> Option<Solid> {
        let key = *self.keys_by_object.get(&object)?;
        self.remove(key)
    }
}
