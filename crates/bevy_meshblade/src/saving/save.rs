//! From the world to bytes.

use std::collections::BTreeMap;

use bevy::ecs::entity::EntityHashMap;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use meshblade::{ObjectId, Save};

use super::origins::{CutOrigins, Origin, uncut};
use super::{MAGIC, SavedPiece, SavedSource, invalid};
use crate::index::{Index, Solid};
use crate::sliceable::Piece;
use crate::structures::{ShardGroup, Standing, Structures};

/// What cuts have done so far to every [`Sliceable`](crate::Sliceable) that has a [`Name`], as bytes for
/// [`Restore`](crate::Restore): its pieces, their places and motion, and its structures. Names must not be used twice.
pub fn save(world: &World) -> Result<Vec<u8>> {
    let index = world.get_resource::<Index>().ok_or("nothing can be saved: the app has no MeshbladePlugin")?;
    let structures = &world.resource::<Structures>().0;
    let sources = sources(world, index, &shard_places(structures))?;

    let mut scene = index.scene.clone();
    let is_saved = |id: &ObjectId| index.solid_of(*id).is_some_and(|solid| origin_of_piece(world, solid).is_some());
    index.scene.iter().map(|(id, _)| id).filter(|id| !is_saved(id)).for_each(|id| _ = scene.remove(id));
    let extra = postcard::to_extend(&sources, MAGIC.to_vec()).map_err(|_| invalid("it cannot be encoded"))?;
    let save = Save::new().scene(&scene).extra(&extra);
    Ok(structures.iter().fold(save, |save, standing| save.structure(&standing.structure)).to_bytes()?)
}

fn origin_of_piece<'a>(world: &'a World, solid: &Solid) -> Option<&'a Origin> {
    world.get::<Piece>(solid.node).and(world.get(solid.node))
}

fn shard_places(structures: &[Standing]) -> EntityHashMap<(usize, usize)> {
    let mut places = EntityHashMap::new();
    for (structure, standing) in structures.iter().enumerate() {
        let shards = standing.shards.iter().enumerate();
        places.extend(shards.filter_map(|(place, shard)| Some(((*shard)?, (structure, place)))));
    }
    places
}

fn sources(world: &World, index: &Index, shard_places: &EntityHashMap<(usize, usize)>) -> Result<Vec<SavedSource>> {
    // What is whole again belongs to a level that has been spawned since.
    let whole = uncut(world, index);
    let cut = world.resource::<CutOrigins>().0.iter().filter(|origin| !whole.contains_key(origin));
    let source =
        |origin: &Origin| SavedSource { origin: origin.clone(), inverse_binds: Vec::new(), pieces: Vec::new() };
    let mut sources: BTreeMap<_, _> = cut.map(|origin| (origin, source(origin))).collect();
    let mut unnamed = 0;
    for (id, solid) in index.scene.iter().filter_map(|(id, _)| Some((id, index.solid_of(id)?))) {
        let Some(origin) = origin_of_piece(world, solid) else {
            unnamed += usize::from(world.get::<Piece>(solid.node).is_some());
            continue;
        };
        let Some(source) = sources.get_mut(origin) else {
            return Err(invalid(&format!("more than one Sliceable is named {:?}", origin.name)));
        };
        source.pieces.push(saved_piece(world, id, solid.node, shard_places.get(&solid.node).copied()));
        if let Some(binds) = model_binds(world, solid) {
            source.inverse_binds = binds.iter().map(Mat4::to_cols_array).collect();
        }
    }
    if unnamed > 0 {
        warn!("{unnamed} pieces are not saved, since the Sliceable that they come from has no Name");
    }
    Ok(sources.into_values().collect())
}

fn model_binds<'a>(world: &'a World, solid: &Solid) -> Option<&'a SkinnedMeshInverseBindposes> {
    solid.built.as_ref()?.1.model.as_ref()?;
    let skin = world.get::<SkinnedMesh>(solid.parts[0].entity)?;
    world.get_resource::<Assets<SkinnedMeshInverseBindposes>>()?.get(&skin.inverse_bindposes)
}

fn saved_piece(world: &World, object: ObjectId, piece: Entity, shard: Option<(usize, usize)>) -> SavedPiece {
    let place = world.get::<GlobalTransform>(piece).copied().unwrap_or_default().compute_transform();
    let group = world.get(piece).map(ChildOf::parent).filter(|parent| world.get::<ShardGroup>(*parent).is_some());
    #[cfg(feature = "avian3d")]
    let velocities = crate::avian::velocities(world, group.unwrap_or(piece));
    #[cfg(not(feature = "avian3d"))]
    let velocities = shard.is_none().then_some([[0.0; 3]; 2]);
    SavedPiece {
        object: object.to_bits(),
        translation: place.translation.to_array(),
        rotation: place.rotation.to_array(),
        velocities,
        group: group.map(Entity::to_bits),
        shard,
    }
}
