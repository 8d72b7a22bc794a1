//! Names for a level's solids that hold from one run to the next.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use meshblade::ObjectId;
use serde::{Deserialize, Serialize};

use crate::index::{Index, Solid, descendants, owner_in};
use crate::sliceable::Piece;

/// On a piece, the solid that it comes from. On a mesh, its own name, given before cuts changed its neighbours.
#[derive(Component, Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Origin {
    /// Of the entity with the `Sliceable`.
    pub name: String,
    /// Of the solid's first mesh, among those that the entity covers.
    mesh: usize,
}

/// All that have been cut, whether or not any of their pieces is left.
#[derive(Resource, Default)]
pub struct CutOrigins(pub BTreeSet<Origin>);

/// Nothing if the owner has no name, or its meshes have their origins already.
fn number_meshes(world: &World, owner: Entity) -> Vec<(Entity, Origin)> {
    let Some(name) = world.get::<Name>(owner) else { return Vec::new() };
    let mut meshes = descendants(world, owner);
    meshes.retain(|mesh| world.get::<Mesh3d>(*mesh).is_some() && owner_in(world, *mesh) == Some(owner));
    if meshes.iter().any(|mesh| world.get::<Origin>(*mesh).is_some()) {
        return Vec::new();
    }
    meshes.into_iter().zip(0..).map(|(entity, mesh)| (entity, Origin { name: name.into(), mesh })).collect()
}

/// Returns the origin of the solid's pieces.
pub fn record_cut(world: &mut World, solid: &Solid, owner: Entity) -> Option<Origin> {
    if world.get::<Piece>(owner).is_some() {
        return world.get(owner).cloned();
    }
    number_meshes(world, owner).into_iter().for_each(|(mesh, origin)| _ = world.entity_mut(mesh).insert(origin));
    let origin = world.get::<Origin>(solid.parts[0].entity)?.clone();
    world.resource_mut::<CutOrigins>().0.insert(origin.clone());
    Some(origin)
}

/// The solids that could be cut and have not been. An origin has several if a name is used twice.
pub fn uncut(world: &World, index: &Index) -> BTreeMap<Origin, Vec<ObjectId>> {
    let (mut found, mut numbered) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, BTreeMap<_, _>>::new());
    for (id, _) in index.scene.iter().filter(|(_, object)| object.mesh().times_cut() == 0) {
        let Some(mesh) = index.solid_of(id).map(|solid| solid.parts[0].entity) else { continue };
        let Some(owner) = owner_in(world, mesh) else { continue };
        let numbers = numbered.entry(owner).or_insert_with(|| number_meshes(world, owner).into_iter().collect());
        if let Some(origin) = world.get::<Origin>(mesh).or(numbers.get(&mesh)) {
            found.entry(origin.clone()).or_default().push(id);
        }
    }
    found
}
