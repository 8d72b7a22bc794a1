//! From bytes to the world, in two steps. Pieces first replace their sources where those stand, as in a cut, so that
//! children find their pieces. Then they go to where they were.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::prelude::*;
use meshblade::{Arrays, ObjectId, Restored, Scene, Structure};

use super::origins::uncut;
use super::{MAGIC, SavedPiece, SavedSource, invalid};
use crate::SliceSettings;
use crate::cutting::{Aftermath, Birth, Family, Order, Parent, Role, Workshop, replace_all};
use crate::index::Index;
use crate::structures;

/// Repeats on a freshly spawned level what [`save`](crate::save) recorded. Send it once the level's entities exist; it
/// waits for their meshes to be built. What the level lacks is left out, with a warning that names it.
#[derive(Message, Clone, Debug)]
#[must_use]
pub struct Restore(Arc<SavedLevel>);

#[derive(Debug)]
struct SavedLevel {
    scene: Scene,
    structures: Vec<Structure>,
    sources: Vec<SavedSource>,
}

impl Restore {
    /// Bytes that are damaged, cut short or not from [`save`](crate::save) are an error that says so.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Restored { scene, structures, extra, .. } = Restored::from_bytes(bytes)?;
        let (scene, listed) =
            scene.zip(extra.strip_prefix(MAGIC)).ok_or_else(|| invalid("the Bevy plugin did not save it"))?;
        let sources: Vec<SavedSource> = postcard::from_bytes(listed).map_err(|_| invalid("its pieces are damaged"))?;
        let mut objects = std::collections::BTreeSet::new();
        let is_sound = |piece: &SavedPiece| {
            let is_held = |(at, shard): (usize, usize)| structures.get(at).is_some_and(|held| held.holds(shard));
            let is_placed = piece.transform().is_finite() && piece.transform().rotation.is_normalized();
            let is_new = objects.insert(piece.object) && scene.get(piece.id()).is_ok();
            is_new && is_placed && piece.shard.is_none_or(is_held)
        };
        if !sources.iter().flat_map(|source| &source.pieces).all(is_sound) || objects.len() != scene.len() {
            return Err(invalid("its pieces do not match its meshes"));
        }
        Ok(Self(Arc::new(SavedLevel { scene, structures, sources })))
    }
}

impl SavedPiece {
    fn id(&self) -> ObjectId {
        ObjectId::from_bits(self.object)
    }

    fn transform(&self) -> Transform {
        Transform::from_translation(self.translation.into()).with_rotation(Quat::from_array(self.rotation))
    }
}

/// A source that is ready to be replaced.
struct Prepared {
    object: ObjectId,
    order: Order,
    volume: f64,
    births: Vec<Birth>,
}

/// The error says what is wrong with the level.
fn prepare(world: &World, index: &mut Index, source: &SavedSource, found: &[ObjectId]) -> Result<Prepared, String> {
    let object = match found {
        [object] => *object,
        [] => return Err("the level has no uncut Sliceable of that name".into()),
        _ => return Err("more than one Sliceable has that name".into()),
    };
    let whole = index.scene.get(object).map_err(|cause| cause.to_string())?.clone();
    let solid = index.solid_of(object).filter(|solid| solid.is_enabled(world)).ok_or("it is disabled")?;
    let joints = solid.whole.as_ref().and_then(|whole| whole.skin.as_ref()).map_or(0, |skin| skin.joints.len());
    let order = Order::of(world, solid, None).ok_or("it has no transform")?;
    let (mut workshop, mut arrays, mut births) = (Workshop::default(), Arrays::default(), Vec::new());
    for piece in &source.pieces {
        index.scene.set_transform(piece.id(), *whole.mesh_to_world()).map_err(|cause| cause.to_string())?;
        let mesh = index.scene.get(piece.id()).map_err(|cause| cause.to_string())?.mesh();
        let is_bound = mesh.pose().is_none() || source.inverse_binds.len() == joints;
        if mesh.cap_submesh() != whole.mesh().cap_submesh() || !is_bound || mesh.triangle_count() == 0 {
            return Err("its meshes or joints are not those that were cut".into());
        }
        let made = workshop.make(mesh, mesh.mass(), &order, &mut arrays).map_err(|cause| cause.to_string())?;
        let role = if piece.velocities.is_some() { Role::Loose } else { Role::Fixed };
        let mass = made.mass.transformed(whole.mesh_to_world());
        births.push(Birth { object: piece.id(), made, mass, push: Vec3::ZERO, joint: None, role });
    }
    Ok(Prepared {
        object,
        order,
        volume: whole.mesh().mass().transformed(whole.mesh_to_world()).volume().abs(),
        births,
    })
}

fn take_parent(world: &mut World, index: &mut Index, source: &SavedSource, object: ObjectId) -> Option<Parent> {
    let mut solid = index.remove_gone(object)?;
    let skin = solid.whole.as_mut().and_then(|whole| whole.skin.as_mut()).filter(|_| !source.inverse_binds.is_empty());
    if let Some((skin, mut assets)) = skin.zip(world.get_resource_mut::<Assets<SkinnedMeshInverseBindposes>>()) {
        skin.inverse_bindposes = assets.add(source.inverse_binds.iter().map(Mat4::from_cols_array).collect::<Vec<_>>());
    }
    Parent::find(world, index, solid)
}

/// Returns the entity of each piece that was spawned, by its object.
pub fn replace_sources(
    world: &mut World,
    index: &mut Index,
    settings: &SliceSettings,
    Restore(level): &Restore,
    aftermath: &mut Aftermath,
) -> Vec<(ObjectId, Entity)> {
    index.move_into(level.scene.clone());
    let mut candidates = uncut(world, index);
    let (mut orders, mut ready) = (Vec::new(), Vec::new());
    for source in &level.sources {
        let found = candidates.remove(&source.origin).unwrap_or_default();
        match prepare(world, index, source, &found) {
            Ok(Prepared { object, order, volume, births }) => {
                let Some(parent) = take_parent(world, index, source, object) else { continue };
                orders.push(order);
                ready.push((parent, volume, births));
            }
            // It left nothing, and may be from another level.
            Err(_) if source.pieces.is_empty() && found.is_empty() => {}
            Err(why) => warn!("The pieces of {:?} were not restored: {why}", source.origin.name),
        }
    }
    let objects: Vec<_> = ready.iter().flat_map(|(.., births)| births).map(|birth| birth.object).collect();
    let family = |((parent, volume, births), order)| Family { parent, order, volume, births };
    let broods = replace_all(world, index, settings, ready.into_iter().zip(&orders).map(family).collect(), aftermath);
    for (id, _) in level.scene.iter() {
        if index.solid_of(id).is_none() {
            _ = index.scene.remove(id);
        }
    }
    objects.into_iter().zip(broods.into_iter().flatten().map(|piece| piece.entity)).collect()
}

fn put_back(world: &mut World, entity: Entity, saved: &SavedPiece) {
    world.entity_mut(entity).insert((saved.transform(), GlobalTransform::from(saved.transform())));
    #[cfg(feature = "avian3d")]
    crate::avian::resume(world, entity, saved.velocities);
}

/// Puts rigid pieces where they were, in their groups and structures.
pub fn arrange(world: &mut World, Restore(level): &Restore, pieces: &[(ObjectId, Entity)]) {
    let entities: BTreeMap<_, _> = pieces.iter().copied().collect();
    let (mut groups, mut held) = (BTreeMap::<_, Vec<_>>::new(), vec![Vec::new(); level.structures.len()]);
    for saved in level.sources.iter().flat_map(|source| &source.pieces) {
        let is_rigid = |entity: &&Entity| world.get::<crate::Piece>(**entity).is_some_and(|piece| !piece.is_animated);
        let Some(&entity) = entities.get(&saved.id()).filter(is_rigid) else { continue };
        put_back(world, entity, saved);
        saved.group.into_iter().for_each(|group| groups.entry(group).or_default().push((entity, saved)));
        saved.shard.into_iter().for_each(|(structure, place)| held[structure].push((place, entity)));
    }
    for members in groups.into_values() {
        let (shards, saved): (Vec<_>, Vec<&SavedPiece>) = members.into_iter().unzip();
        let _group = structures::group(world, &shards, saved[0].translation.into());
        #[cfg(feature = "avian3d")]
        crate::avian::resume(world, _group, saved[0].velocities);
    }
    for (structure, members) in level.structures.iter().zip(held) {
        let mut shards = vec![None; members.iter().map(|(place, _)| place + 1).max().unwrap_or(0)];
        members.into_iter().for_each(|(place, entity)| shards[place] = Some(entity));
        structures::adopt(world, structure.clone(), shards);
    }
}
