//! Replaces solids with the entities of their pieces, for a cut or for a restored game.

use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use meshblade::ObjectId;

use super::aftermath::{Aftermath, Gone};
use super::levels::Levels;
use super::parts::{Fitting, Parts, Source};
use super::work::{Made, Order};
use super::{SliceSettings, SlicedPiece, children};
use crate::convert::narrow;
use crate::index::{Index, Solid, owner_in};
use crate::saving::{Origin, record_cut};
use crate::sliceable::Piece;

/// A solid that has left the index.
pub struct Parent {
    pub solid: Solid,
    pub owner: Entity,
    pub in_world: GlobalTransform,
    skin: Option<SkinnedMesh>,
    levels: Levels,
    origin: Option<Origin>,
}

/// How a rigid piece moves.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Loose,
    /// It is what a tool or a blow left of its parent, and so moves only if that did.
    Heir,
    Fixed,
}

/// A piece that is in the scene, and has no entity yet.
pub struct Birth {
    pub object: ObjectId,
    pub made: Made,
    /// In the world.
    pub mass: meshblade::Mass,
    pub push: Vec3,
    pub joint: Option<usize>,
    pub role: Role,
}

pub struct Family<'a> {
    pub parent: Parent,
    pub order: &'a Order,
    /// The parent's, in the world.
    #[cfg_attr(not(feature = "avian3d"), expect(dead_code, reason = "only bodies have a mass to share"))]
    pub volume: f64,
    pub births: Vec<Birth>,
}

impl Parent {
    /// `None` if it has been despawned or disabled.
    pub fn find(world: &mut World, index: &Index, solid: Solid) -> Option<Self> {
        let owner = owner_in(world, solid.parts[0].entity).filter(|_| solid.is_enabled(world))?;
        let (in_world, origin) = (*world.get(solid.frame())?, record_cut(world, &solid, owner));
        let (skin, levels) = (solid.skin(|part| world.get(part)).cloned(), Levels::of(world, index, &solid, owner));
        Some(Self { solid, owner, in_world, skin, levels, origin })
    }

    /// Places a piece, and returns the transform of its parts.
    fn place(&self, world: &mut World, piece: Entity, made: &Made) -> Transform {
        if made.is_animated() {
            let is_piece = world.entity(self.solid.node).contains::<Piece>();
            let holder = world.get(self.solid.node).filter(|_| is_piece).map_or(self.solid.node, ChildOf::parent);
            let local = self.in_world.reparented_to(world.get(holder).unwrap_or(&GlobalTransform::IDENTITY));
            world.entity_mut(piece).insert((ChildOf(holder), local, self.in_world));
            return Transform::IDENTITY;
        }
        // The scale goes to the parts, since physics wants a body with none.
        let (center, (scale, rotation, _)) =
            (narrow(made.mass.center()), self.in_world.to_scale_rotation_translation());
        let placement =
            Transform::from_translation(self.in_world.transform_point(center)).with_rotation(rotation.normalize());
        world.entity_mut(piece).insert((placement, GlobalTransform::from(placement)));
        Transform::from_translation(-center * scale).with_scale(scale)
    }

    fn source<'a>(&self, submesh: usize, order: &'a Order, settings: &'a SliceSettings) -> Source<'a> {
        if let Some(part) = self.solid.part_for(submesh) {
            return Source::Same(part);
        }
        let inside = order.format.submesh(submesh).inside.as_ref();
        let surface = inside.and_then(|(surface, _)| self.solid.part_for(*surface));
        let material = inside.map(|(_, material)| material).or(order.sliceable.cap_material.as_ref());
        Source::NewCap(surface.unwrap_or(self.solid.parts[0].entity), material.or(settings.cap_material.as_ref()))
    }

    fn spawn_piece(
        &self,
        world: &mut World,
        index: &mut Index,
        (order, settings): (&Order, &SliceSettings),
        birth: &mut Birth,
    ) -> SlicedPiece {
        let name =
            world.get::<Name>(self.solid.node).or(world.get(self.owner)).cloned().unwrap_or_else(|| "Piece".into());
        let entity = world.spawn((order.sliceable.clone(), name)).id();
        self.origin.iter().for_each(|origin| _ = world.entity_mut(entity).insert(origin.clone()));
        let fitting = Fitting {
            piece: entity,
            transform: self.place(world, entity, &birth.made),
            in_world: self.in_world,
            is_animated: birth.made.is_animated(),
            model_skin: self.skin.as_ref().filter(|_| self.solid.whole.is_some()),
            keeps_range: self.levels.far.is_empty(),
        };
        let parts = world.resource_scope(|world, mut pool: Mut<Parts>| {
            let sourced = birth.made.drawn.drain(..).map(|drawn| (self.source(drawn.submesh, order, settings), drawn));
            sourced.map(|(source, drawn)| pool.spawn(world, index, drawn, source, &fitting)).collect()
        });
        let built = Some((birth.object, order.format.clone()));
        index.insert(Solid { node: entity, parts, is_sliceable: true, whole: None, built });
        let joint = birth.joint.and_then(|joint| self.skin.as_ref()?.joints.get(joint).copied());
        SlicedPiece { entity, mass: birth.mass, push: birth.push, mesh: birth.made.final_mesh().clone(), joint }
    }
}

/// Returns each family's pieces, in the order of its births.
pub fn replace_all(
    world: &mut World,
    index: &mut Index,
    settings: &SliceSettings,
    mut families: Vec<Family<'_>>,
    aftermath: &mut Aftermath,
) -> Vec<Vec<SlicedPiece>> {
    #[cfg(feature = "avian3d")]
    let bodies = crate::avian::Bodies::of(world, index, &families);
    let mut broods = Vec::new();
    for Family { parent, order, births, .. } in &mut families {
        let spawn = |birth| parent.spawn_piece(world, index, (order, settings), birth);
        let pieces: Vec<_> = births.iter_mut().map(spawn).collect();
        #[cfg(feature = "avian3d")]
        for (piece, birth) in pieces.iter().zip(&*births) {
            bodies.share(world, &parent.solid, piece.entity, birth, settings.push_speed);
        }
        broods.push(pieces);
    }
    // Every piece stands before the hierarchy changes, since one parent may sit on another.
    for (Family { parent, births, .. }, pieces) in families.into_iter().zip(&broods) {
        parent.levels.keep_only_nearest(world);
        // The children of what goes on animating may be its joints.
        let keeps_rig = births.iter().any(|birth| birth.made.is_animated());
        if !keeps_rig {
            let homes: Vec<_> = births.iter().zip(pieces).map(|(birth, piece)| (birth.object, piece.entity)).collect();
            children::hand_over(world, index, &parent.solid, &homes);
        }
        let mark =
            |piece: &SlicedPiece| Piece { times_cut: piece.mesh.times_cut(), is_animated: piece.mesh.pose().is_some() };
        aftermath.pieces.extend(pieces.iter().map(|piece| (piece.entity, mark(piece))));
        aftermath.gone.push(Gone { solid: parent.solid, owner: parent.owner, keeps_rig });
    }
    #[cfg(feature = "avian3d")]
    aftermath.remainders.extend(bodies.remainders);
    broods
}
