//! Shattered things that still stand. The core's graph says what comes loose, and here that becomes entities.

use bevy::prelude::*;
use meshblade::{Bond, Structure};

use crate::convert::narrow;
use crate::{Sliceable, SlicedPiece};

/// A piece that a structure holds up, after an [anchored](crate::Slice::anchored) shatter. No budget retires it.
///
/// Remove this to release the piece. What it held comes loose then, and also if it is despawned or cut apart.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Shard;

/// The parent of shards that came loose together, and move as one body. It is despawned with the last of them.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct ShardGroup;

/// Damages the bonds of all structures near a point, once the cuts that were asked for before it are done.
#[derive(Message, Clone, Copy, Debug)]
#[must_use]
pub struct Damage {
    point: Vec3,
    radius: f32,
    amount: f32,
}

impl Damage {
    /// By `amount` at the point, fading to nothing at the radius. A bond breaks once its damage adds up to 1.
    pub fn new(point: Vec3, radius: f32, amount: f32) -> Self {
        Self { point, radius, amount }
    }
}

/// Shards that still hold to one another have lost their path to an anchor.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct CameLoose {
    /// What moves them: the shard if it is alone, or else their new [`ShardGroup`].
    pub entity: Entity,
    /// Their pieces.
    pub shards: Vec<Entity>,
    /// Of them all in the world, at density 1. `None` for a shard that you released.
    pub mass: Option<meshblade::Mass>,
}

pub struct Standing {
    pub structure: Structure,
    /// `None` for one that has left it.
    pub shards: Vec<Option<Entity>>,
    /// What no anchor holds has been let go.
    pub is_settled: bool,
}

#[derive(Resource, Default)]
pub struct Structures(pub Vec<Standing>);

pub fn adopt(world: &mut World, structure: Structure, shards: Vec<Option<Entity>>) {
    shards.iter().flatten().for_each(|shard| _ = world.entity_mut(*shard).insert(Shard));
    world.resource_mut::<Structures>().0.push(Standing { structure, shards, is_settled: false });
}

pub fn raise(world: &mut World, pieces: &[SlicedPiece], bonds: &[Bond], anchors: &[bool]) {
    let structure = Structure::new(pieces.iter().map(|piece| piece.mass), bonds).and_then(|mut structure| {
        (0..anchors.len()).filter(|shard| anchors[*shard]).try_for_each(|shard| structure.anchor(shard))?;
        Ok(structure)
    });
    let rigid = pieces.iter().map(|piece| piece.mesh.pose().is_none().then_some(piece.entity));
    match structure {
        Ok(structure) => adopt(world, structure, rigid.collect()),
        Err(cause) => warn!("A structure was left out: {cause}"),
    }
}

/// What a tool leaves of a shard takes its place, and its bonds.
pub fn pass_on(world: &mut World, shard: Entity, heir: Entity) {
    let mut structures = world.resource_mut::<Structures>();
    let mut places = structures.0.iter_mut().flat_map(|standing| &mut standing.shards);
    if let Some(place) = places.find(|place| **place == Some(shard)) {
        *place = Some(heir);
        world.entity_mut(heir).insert(Shard);
    }
}

/// Gives rigid pieces that have no parent a common one at `center`.
pub fn group(world: &mut World, shards: &[Entity], center: Vec3) -> Entity {
    let place = Transform::from_translation(center);
    let group = world.spawn((ShardGroup, place, GlobalTransform::from(place))).id();
    for shard in shards {
        let local = world.get::<GlobalTransform>(*shard).map(|in_world| in_world.reparented_to(&place.into()));
        world.entity_mut(*shard).insert((ChildOf(group), local.unwrap_or_default()));
    }
    #[cfg(feature = "avian3d")]
    crate::avian::unite(world, group, shards);
    group
}

fn let_go(world: &mut World, mut shards: Vec<Entity>, mass: Option<meshblade::Mass>) {
    shards.retain(|shard| world.get_entity(*shard).is_ok());
    for shard in &shards {
        // The change gives the piece its own importance back.
        if let Some(mut sliceable) = world.entity_mut(*shard).remove::<Shard>().get_mut::<Sliceable>() {
            sliceable.set_changed();
        }
    }
    let entity = match shards[..] {
        [] => return,
        [shard] => shard,
        _ => group(world, &shards, mass.map_or(Vec3::ZERO, |mass| narrow(mass.center()))),
    };
    #[cfg(feature = "avian3d")]
    crate::avian::set_free(world, entity);
    world.write_message(CameLoose { entity, shards, mass });
}

impl Standing {
    fn loosen(&mut self, world: &mut World, groups: Vec<meshblade::ShardGroup>) {
        for group in groups {
            let shards = group.shards.iter().filter_map(|shard| self.shards.get_mut(*shard)?.take()).collect();
            let_go(world, shards, Some(group.mass));
        }
    }

    fn settle(&mut self, world: &mut World) {
        if !std::mem::replace(&mut self.is_settled, true) {
            let unanchored = self.structure.damage([0.0; 3], 0.0, 0.0).unwrap_or_default();
            self.loosen(world, unanchored);
        }
        for place in 0..self.shards.len() {
            if let Some(released) = self.shards[place].take_if(|shard| world.get::<Shard>(*shard).is_none()) {
                let_go(world, vec![released], None);
                let unheld = self.structure.remove(place).unwrap_or_default();
                self.loosen(world, unheld);
            }
        }
    }
}

fn for_each(world: &mut World, mut change: impl FnMut(&mut World, &mut Standing)) {
    world.resource_scope(|world, mut structures: Mut<Structures>| {
        structures.0.iter_mut().for_each(|standing| change(world, standing));
        structures.0.retain(|standing| standing.shards.iter().any(Option::is_some));
    });
}

pub fn damage(world: &mut World, Damage { point, radius, amount }: &Damage) {
    for_each(world, |world, standing| {
        standing.settle(world);
        match standing.structure.damage(point.to_array(), (*radius).into(), (*amount).into()) {
            Ok(groups) => standing.loosen(world, groups),
            Err(cause) => warn!("Damage was left out: {cause}"),
        }
    });
}

pub fn settle(world: &mut World) {
    for_each(world, |world, standing| standing.settle(world));
}

pub fn despawn_empty_groups(mut commands: Commands, groups: Query<Entity, (With<ShardGroup>, Without<Children>)>) {
    groups.iter().for_each(|group| commands.entity(group).try_despawn());
}
