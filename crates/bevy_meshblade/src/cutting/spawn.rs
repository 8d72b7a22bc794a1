//! From a finished cut to entities.

use bevy::prelude::*;
use meshblade::{NewPiece, ObjectCut};

use super::aftermath::{Aftermath, Succession};
use super::parts::{Fitting, Parts};
use super::work::{Done, Made, Order, Workshop};
use super::{Limited, SliceSettings, Sliced, SlicedPiece, children};
use crate::convert::narrow;
use crate::index::{Index, Solid, owner_in};
use crate::sliceable::Piece;

/// One solid that was cut.
struct Parent {
    solid: Solid,
    owner: Entity,
    in_world: GlobalTransform,
}

pub fn commit(
    world: &mut World,
    index: &mut Index,
    settings: &SliceSettings,
    mut done: Done,
    aftermath: &mut Aftermath,
) -> Workshop {
    let changes = &mut done.workshop.changes;
    for (id, order) in &done.orders {
        index.scene.get_mut(*id).into_iter().for_each(|object| object.importance = order.sliceable.importance);
    }
    index.scene.commit(done.job, changes);
    let dropped = changes.dropped().iter().map(|dropped| (dropped.0, dropped.2));
    for (object, reason) in changes.skipped().iter().chain(changes.retired()).copied().chain(dropped) {
        let solid = index.solid_of(object);
        solid.map(|solid| {
            world
                .write_message(Limited { entity: owner_in(world, solid.parts[0].entity).unwrap_or(solid.node), reason })
        });
    }
    // Every parent is known before the hierarchy changes, since one may sit on another.
    let mut cuts = Vec::new();
    for cut in changes.cuts() {
        match index
            .remove_gone(cut.object)
            .and_then(|solid| Parent::find(world, solid))
            .zip(done.orders.get(&cut.object))
        {
            Some((parent, order)) => cuts.push((parent, cut, order)),
            // It was despawned in this frame.
            None => cut.pieces.iter().for_each(|piece| _ = index.scene.remove(piece.object)),
        }
    }
    #[cfg(feature = "avian3d")]
    let bodies = crate::avian::Bodies::of(
        world,
        index,
        cuts.iter().map(|(parent, cut, _)| (parent.solid.node, changes.cut_volume(cut))),
    );
    let mut replaced = Vec::new();
    for (parent, cut, order) in &cuts {
        let pieces = parent.replace(world, index, settings, (cut, order), &mut done.made);
        #[cfg(feature = "avian3d")]
        for (piece, _, made) in &pieces {
            made.collider.iter().for_each(|collider| {
                bodies.share(world, parent.solid.node, piece, collider.clone(), settings.push_speed)
            });
        }
        let line =
            std::iter::successors(Some(parent.solid.parts[0].entity), |entity| world.get(*entity).map(ChildOf::parent));
        aftermath.successions.push(Succession {
            object: cut.object,
            line: line.collect(),
            pieces: pieces.iter().map(|piece| (piece.1.object, piece.0.entity)).collect(),
        });
        replaced.push(pieces);
    }
    for ((parent, cut, _), pieces) in cuts.into_iter().zip(replaced) {
        // The children of what goes on animating may be its joints.
        let keeps_rig = pieces.iter().any(|piece| piece.2.is_animated());
        if !keeps_rig {
            let homes: Vec<_> = pieces.iter().map(|piece| (piece.1.object, piece.0.entity)).collect();
            children::hand_over(world, index, &parent.solid, &homes);
        }
        let (pieces, outlines) = (pieces.into_iter().map(|piece| piece.0).collect(), cut.outlines.clone());
        aftermath.events.push(Sliced {
            entity: parent.owner,
            pieces,
            outlines,
            mesh_to_world: parent.in_world,
            report: cut.report,
            work: done.time,
        });
        aftermath.gone.push((parent.solid, parent.owner, keeps_rig));
    }
    aftermath.retired.extend(changes.retired().iter().filter_map(|retired| index.remove_gone(retired.0)));
    done.workshop
}

impl Parent {
    fn find(world: &World, solid: Solid) -> Option<Self> {
        let owner = owner_in(world, solid.parts[0].entity)
            .filter(|_| solid.parts.iter().all(|part| world.get_entity(part.entity).is_ok()))?;
        Some(Self { in_world: *world.get(solid.parts[0].entity)?, owner, solid })
    }

    fn replace(
        &self,
        world: &mut World,
        index: &mut Index,
        settings: &SliceSettings,
        (cut, order): (&ObjectCut<'_>, &Order),
        made: &mut Vec<Made>,
    ) -> Vec<(SlicedPiece, NewPiece, Made)> {
        let spawn = |new: &NewPiece| {
            let cut_mesh = index.scene.get(new.object).ok()?.mesh().clone();
            let mut ready = made.swap_remove(made.iter().position(|candidate| candidate.mesh.is_same(&cut_mesh))?);
            let mesh = ready.baked.clone().unwrap_or(cut_mesh);
            // The mesh has stood at this transform, so it cannot be refused.
            _ = index.scene.set_mesh(new.object, mesh.clone());
            let (entity, mass) = (
                self.spawn_piece(world, index, settings, (new, order), &mut ready),
                ready.mass.transformed(cut.mesh_to_world),
            );
            Some((SlicedPiece { entity, mass, push: narrow(new.push), mesh }, *new, ready))
        };
        cut.pieces.iter().filter_map(spawn).collect()
    }

    fn spawn_piece(
        &self,
        world: &mut World,
        index: &mut Index,
        settings: &SliceSettings,
        (new, order): (&NewPiece, &Order),
        made: &mut Made,
    ) -> Entity {
        let is_animated = made.is_animated();
        let name =
            world.get::<Name>(self.solid.node).or(world.get(self.owner)).cloned().unwrap_or_else(|| "Piece".into());
        let entity = world.spawn((order.sliceable.clone(), name)).id();
        let transform = if is_animated {
            let is_piece = world.entity(self.solid.node).contains::<Piece>();
            let holder = world.get(self.solid.node).filter(|_| is_piece).map_or(self.solid.node, ChildOf::parent);
            let local = self.in_world.reparented_to(world.get(holder).unwrap_or(&GlobalTransform::IDENTITY));
            world.entity_mut(entity).insert((ChildOf(holder), local, self.in_world));
            Transform::IDENTITY
        } else {
            // The scale goes to the parts, since physics wants a body with none.
            let (center, (scale, rotation, _)) =
                (narrow(made.mass.center()), self.in_world.to_scale_rotation_translation());
            let placement =
                Transform::from_translation(self.in_world.transform_point(center)).with_rotation(rotation.normalize());
            world.entity_mut(entity).insert((placement, GlobalTransform::from(placement)));
            Transform::from_translation(-center * scale).with_scale(scale)
        };
        let cap_material = order.sliceable.cap_material.as_ref().or(settings.cap_material.as_ref());
        let fitting = Fitting { piece: entity, transform, in_world: self.in_world, is_animated, cap_material };
        let parts: Vec<_> = world.resource_scope(|world, mut pool: Mut<Parts>| {
            let source =
                |submesh| self.solid.part_for(submesh).map_or((self.solid.parts[0].entity, true), |part| (part, false));
            let sourced = made.drawn.drain(..).map(|drawn| (source(drawn.submesh), drawn));
            sourced.map(|(source, drawn)| pool.spawn(world, index, drawn, source, &fitting)).collect()
        });
        index.insert(Solid {
            node: entity,
            parts,
            is_sliceable: true,
            built: Some((new.object, order.format.clone())),
        });
        entity
    }
}
