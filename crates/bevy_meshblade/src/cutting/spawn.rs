//! From a finished cut to entities.

use bevy::prelude::*;
use meshblade::{NewPiece, ObjectCut};

use super::parts::{Fitting, Parts};
use super::work::{Done, Made, Order, Workshop};
use super::{Limited, SliceSettings, Sliced, SlicedPiece, children};
use crate::convert::narrow;
use crate::index::{Index, Solid, descendants, owner_in};
use crate::sliceable::Piece;

/// What is left to do once the pieces stand.
#[derive(Default)]
pub struct Aftermath {
    events: Vec<Sliced>,
    /// Each with the entity whose `Sliceable` covered it, and whether its pieces need its rig.
    gone: Vec<(Solid, Entity, bool)>,
}

/// One solid that was cut.
struct Parent {
    solid: Solid,
    owner: Entity,
    in_world: GlobalTransform,
}

pub fn commit(world: &mut World, index: &mut Index, settings: &SliceSettings, mut done: Done, aftermath: &mut Aftermath) -> Workshop {
    let changes = &mut done.workshop.changes;
    for (id, order) in &done.orders {
        index.scene.get_mut(*id).into_iter().for_each(|object| object.importance = order.sliceable.importance);
    }
    index.scene.commit(done.job, changes);
    let dropped = changes.dropped().iter().map(|own| (own.0, own.2));
    for (object, reason) in changes.skipped().iter().chain(changes.retired()).copied().chain(dropped) {
        let solid = index.solid_of(object);
        solid.map(|solid| world.write_message(Limited { entity: owner_in(world, solid.parts[0].entity).unwrap_or(solid.node), reason }));
    }
    for cut in changes.cuts() {
        let found = index.remove_gone(cut.object).zip(done.orders.get(&cut.object));
        let Some((parent, order)) = found.and_then(|(solid, order)| Some((Parent::find(world, solid)?, order))) else {
            // It was despawned in this frame.
            cut.pieces.iter().for_each(|piece| _ = index.scene.remove(piece.object));
            continue;
        };
        let pieces = parent.replace(world, index, settings, (&cut, order), &mut done.made);
        let keeps_rig = pieces.iter().any(|own| own.mesh.pose().is_some());
        let (outlines, report) = (cut.outlines.clone(), cut.report);
        aftermath.events.push(Sliced { entity: parent.owner, pieces, outlines, mesh_to_world: parent.in_world, report, work: done.time });
        aftermath.gone.push((parent.solid, parent.owner, keeps_rig));
    }
    for solid in changes.retired().iter().filter_map(|own| index.remove_gone(own.0)) {
        let node = solid.node;
        aftermath.gone.push((solid, node, false));
    }
    done.workshop
}

impl Parent {
    fn find(world: &World, solid: Solid) -> Option<Self> {
        let owner = owner_in(world, solid.parts[0].entity).filter(|_| solid.parts.iter().all(|part| world.get_entity(part.entity).is_ok()))?;
        Some(Self { in_world: *world.get(solid.parts[0].entity)?, owner, solid })
    }

    fn replace(&self, world: &mut World, index: &mut Index, settings: &SliceSettings, (cut, order): (&ObjectCut<'_>, &Order), made: &mut Vec<Made>) -> Vec<SlicedPiece> {
        #[cfg(feature = "avian3d")]
        let body = crate::avian::Body::of(world, index, self.solid.node, cut.pieces);
        let (mut pieces, mut loose) = (Vec::new(), Vec::new());
        for new in cut.pieces {
            let Ok(object) = index.scene.get(new.object) else { continue };
            let Some(mut own) = made.iter().position(|own| own.mesh.is_same(object.mesh())).map(|at| made.swap_remove(at)) else { continue };
            
            let mesh = own.baked.clone().unwrap_or_else(|| object.mesh().clone());
            // The mesh has stood at this transform, so it cannot be refused.
            _ = index.scene.set_mesh(new.object, mesh.clone());
            let (entity, mass) = (self.spawn_piece(world, index, settings, (new, order), &mut own), own.mass.transformed(cut.mesh_to_world));
            pieces.push(SlicedPiece { entity, mass, push: narrow(new.push), mesh });
            loose.extend((!own.is_animated()).then_some((*new, entity)));
            #[cfg(feature = "avian3d")]
            own.collider.into_iter().for_each(|collider| body.share(world, &pieces[pieces.len() - 1], collider, settings.push_speed));
        }
        // The children of what goes on animating may be its joints.
        if loose.len() == pieces.len() {
            children::hand_over(world, index, &self.solid, &order.shape, &loose);
        }
        pieces
    }

    fn spawn_piece(&self, world: &mut World, index: &mut Index, settings: &SliceSettings, (new, order): (&NewPiece, &Order), made: &mut Made) -> Entity {
        let is_animated = made.is_animated();
        let name = world.get::<Name>(self.solid.node).or(world.get(self.owner)).cloned().unwrap_or_else(|| "Piece".into());
        let entity = world.spawn((Piece { times_cut: made.mesh.times_cut(), is_animated }, order.sliceable.clone(), name)).id();
        let transform = if is_animated {
            let is_piece = world.entity(self.solid.node).contains::<Piece>();
            let holder = world.get(self.solid.node).filter(|_| is_piece).map_or(self.solid.node, ChildOf::parent);
            let local = self.in_world.reparented_to(world.get(holder).unwrap_or(&GlobalTransform::IDENTITY));
            world.entity_mut(entity).insert((ChildOf(holder), local, self.in_world));
            Transform::IDENTITY
        } else {
            // The scale goes to the parts, since physics wants a body with none.
            let (center, (scale, rotation, _)) = (narrow(made.mass.center()), self.in_world.to_scale_rotation_translation());
            let own = Transform::from_translation(self.in_world.transform_point(center)).with_rotation(rotation.normalize());
            world.entity_mut(entity).insert((own, GlobalTransform::from(own)));
            Transform::from_translation(-center * scale).with_scale(scale)
        };
        let cap_material = order.sliceable.cap_material.as_ref().or(settings.cap_material.as_ref());
        let fitting = Fitting { piece: entity, transform, in_world: self.in_world, is_animated, cap_material };
        let parts: Vec<_> = world.resource_scope(|world, mut pool: Mut<Parts>| {
            let source = |submesh| self.solid.part_for(submesh).map_or((self.solid.parts[0].entity, true), |own| (own, false));
            let sourced = made.drawn.drain(..).map(|drawn| (source(drawn.submesh), drawn));
            sourced.map(|(source, drawn)| pool.spawn(world, index, drawn, source, &fitting)).collect()
        });
        index.insert(Solid { node: entity, parts, is_sliceable: true, built: Some((new.object, order.format.clone())) });
        entity
    }
}

fn holds_anything(world: &World, root: Entity) -> bool {
    descendants(world, root).into_iter().map(|own| world.entity(own)).any(|own| {
        let is_light = own.contains::<PointLight>() || own.contains::<SpotLight>() || own.contains::<DirectionalLight>();
        is_light || own.contains::<Mesh3d>() || own.contains::<Camera>()
    })
}

impl Aftermath {
    pub fn apply(self, world: &mut World) {
        for event in self.events {
            world.trigger(event.clone());
            world.write_message(event);
        }
        for (solid, owner, keeps_rig) in self.gone {
            world.resource_scope(|world, mut pool: Mut<Parts>| {
                for part in &solid.parts {
                    match world.get_entity_mut(part.entity) {
                        Ok(mut node) if keeps_rig && (part.entity == solid.node || node.contains::<Children>()) => _ = node.remove::<Mesh3d>(),
                        _ => pool.release(world, part.entity),
                    }
                }
            });
            if world.get_entity(owner).is_ok() && !holds_anything(world, owner) {
                world.despawn(owner);
            }
        }
    }
}
