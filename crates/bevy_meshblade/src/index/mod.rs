//! The core's scene, kept in step with the world. Each of its objects is a solid: one mesh entity, or several that
//! are cut as one.

mod building;
mod following;
mod grouping;
mod hierarchy;
mod whole;

use std::sync::Arc;

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::entity_disabling::Disabled;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use meshblade::ObjectId;

pub use building::build;
pub use following::follow;
pub use grouping::regroup;
pub use hierarchy::owner_in;
pub use whole::Whole;

use crate::convert::Format;

/// The layers of the core's objects.
pub const PICKED: u32 = 1;
pub const SLICED: u32 = 2;
/// In place of `SLICED`, for whole models that lose limbs.
pub const CHARACTERS: u32 = 4;

/// A query that sees disabled entities too. They stay in the index, ready for when they are enabled.
type QueryAll<'w, 's, D, F = ()> = Query<'w, 's, D, (F, Allow<Disabled>)>;

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub entity: Entity,
    pub asset: AssetId<Mesh>,
    pub submesh: usize,
}

pub struct Solid {
    /// The entity that stands for it: the parent of its parts, or the first of them if the parent has other meshes.
    pub node: Entity,
    pub parts: Vec<Part>,
    pub is_sliceable: bool,
    /// For an uncut model, whose root is the node.
    pub whole: Option<Whole>,
    /// Once its mesh is built.
    pub built: Option<(ObjectId, Arc<Format>)>,
}

impl Solid {
    pub fn part_for(&self, submesh: usize) -> Option<Entity> {
        self.parts.iter().find(|part| part.submesh == submesh).map(|part| part.entity)
    }

    /// The entity whose transform places the mesh.
    pub fn frame(&self) -> Entity {
        if self.whole.is_some() { self.node } else { self.parts[0].entity }
    }

    /// The skin that poses the mesh, given a way to find a part's.
    pub fn skin<'a>(&'a self, of_part: impl Fn(Entity) -> Option<&'a SkinnedMesh>) -> Option<&'a SkinnedMesh> {
        self.whole.as_ref().map_or_else(|| of_part(self.parts[0].entity), |whole| whole.skin.as_ref())
    }

    /// Whether its parts, and the entity that lets it be cut, all exist and are not disabled.
    pub fn is_enabled(&self, world: &World) -> bool {
        let mut entities = self.parts.iter().map(|part| part.entity).chain(owner_in(world, self.parts[0].entity));
        entities.all(|entity| world.get_entity(entity).is_ok_and(|entity| !entity.contains::<Disabled>()))
    }

    fn layers(&self) -> u32 {
        match &self.built {
            _ if !self.is_sliceable => PICKED,
            Some((_, format)) if format.is_character() => PICKED | CHARACTERS,
            _ => PICKED | SLICED,
        }
    }

    fn recipe(&self) -> building::Recipe {
        let assets = self.parts.iter().map(|part| part.asset).collect();
        building::Recipe { assets, model: self.whole.as_ref().map(Whole::signature) }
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
    /// Solids that are uncut models.
    wholes: EntityHashSet,
    /// Solids that wait for a mesh, or for a newer one.
    waiting: EntityHashSet,
    /// Solids that have a new object, which is not yet placed or posed.
    unplaced: Vec<Entity>,
    builds: HashMap<building::Recipe, building::Build>,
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

/// An entity, and all above it.
pub fn ancestors(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |entity| world.get(*entity).map(ChildOf::parent))
}

impl Index {
    pub fn objects_below(&self, world: &World, root: Entity) -> Vec<ObjectId> {
        let object = |entity| Some(self.solid_with(entity)?.built.as_ref()?.0);
        let mut objects: Vec<_> = descendants(world, root).into_iter().filter_map(object).collect();
        objects.sort_unstable();
        objects.dedup();
        objects
    }

    pub fn disabled_objects(&self, world: &World) -> HashSet<ObjectId> {
        let Some(mut disabled) = world.try_query_filtered::<Entity, With<Disabled>>() else { return default() };
        let objects = disabled.iter(world).flat_map(|entity| self.objects_below(world, entity));
        objects.filter(|id| self.solid_of(*id).is_some_and(|solid| !solid.is_enabled(world))).collect()
    }

    /// Goes on with another scene, whose own objects keep their ids. Those of the solids get new ones.
    pub fn move_into(&mut self, scene: meshblade::Scene) {
        let (old, old_keys) = (std::mem::replace(&mut self.scene, scene), std::mem::take(&mut self.keys_by_object));
        for (id, object) in old.iter() {
            let insert = if object.is_piece() { meshblade::Scene::insert_piece } else { meshblade::Scene::insert };
            let Ok(new_id) = insert(&mut self.scene, object.mesh().clone(), *object.mesh_to_world()) else { continue };
            if let Ok(new) = self.scene.get_mut(new_id) {
                (new.layers, new.visible, new.importance) = (object.layers, object.visible, object.importance);
            }
            let Some(&key) = old_keys.get(&id) else { continue };
            self.keys_by_object.insert(new_id, key);
            if let Some((built, _)) = self.solids.get_mut(&key).and_then(|solid| solid.built.as_mut()) {
                *built = new_id;
            }
        }
    }

    /// An asset now holds another piece.
    pub fn refill(&mut self, asset: AssetId<Mesh>) {
        self.refilled.insert(asset);
        self.builds.retain(|key, _| !key.assets.contains(&asset));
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
        new.any(|solid| self.builds.contains_key(&solid.recipe()))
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
        self.wholes.extend(solid.whole.is_some().then_some(key));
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
        self.wholes.remove(&key);
        solid.built.iter().for_each(|built| _ = (self.scene.remove(built.0), self.keys_by_object.remove(&built.0)));
        Some(solid)
    }

    /// Removes the solid of an object that has already left the scene.
    pub fn remove_gone(&mut self, object: ObjectId) -> Option<Solid> {
        let key = *self.keys_by_object.get(&object)?;
        self.remove(key)
    }
}
