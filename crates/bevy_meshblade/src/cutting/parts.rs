//! The entities that draw pieces. Those of a piece that is gone wait, hidden and with their mesh assets, for the next.

use std::sync::Arc;

use bevy::camera::visibility::{
    DynamicSkinnedMeshBounds, NoAutoAabb, NoFrustumCulling, RenderLayers, VisibilityClass, VisibilityRange,
};
use bevy::light::{NotShadowCaster, NotShadowReceiver};
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;

use crate::convert::Drawn;
use crate::index::{Index, Part};
use crate::sliceable::{Cap, PiecePart};

/// More spare parts than this are despawned.
const MOST_SPARE: usize = 64;

/// Makes an entity's component that of a source, or absent if there is none.
type Copier = fn(&mut World, Option<Entity>, Entity);

fn set<C: Component>(world: &mut World, entity: Entity, component: Option<C>) {
    match component {
        Some(component) => _ = world.entity_mut(entity).insert(component),
        None if world.entity(entity).contains::<C>() => _ = world.entity_mut(entity).remove::<C>(),
        None => {}
    }
}

fn copy<C: Component + Clone>(world: &mut World, source: Option<Entity>, entity: Entity) {
    set(world, entity, source.and_then(|source| world.get::<C>(source)).cloned());
}

fn copy_marker<C: Component + Default>(world: &mut World, source: Option<Entity>, entity: Entity) {
    set(world, entity, source.and_then(|source| world.get::<C>(source)).map(|_| C::default()));
}

const FOR_ALL: [Copier; 5] = [
    copy::<RenderLayers>,
    copy::<Pickable>,
    copy_marker::<NotShadowCaster>,
    copy_marker::<NotShadowReceiver>,
    copy_marker::<NoFrustumCulling>,
];
const FOR_ANIMATED: [Copier; 3] =
    [copy::<SkinnedMesh>, copy::<MeshMorphWeights>, copy_marker::<DynamicSkinnedMeshBounds>];

/// Extends [`App`].
pub trait CopyToPieces {
    /// Has the meshes of pieces inherit a component, such as the `MeshMaterial3d` of your own material. Caps do not.
    fn copy_to_pieces<C: Component + Clone>(&mut self) -> &mut Self;
}

impl CopyToPieces for App {
    fn copy_to_pieces<C: Component + Clone>(&mut self) -> &mut Self {
        self.world_mut().get_resource_or_init::<Parts>().user_copiers.push(copy::<C>);
        self
    }
}

#[derive(Resource, Default)]
pub struct Parts {
    spare: Vec<(Entity, Handle<Mesh>)>,
    user_copiers: Vec<Copier>,
    plain_cap: Option<Handle<StandardMaterial>>,
}

/// What the parts of one piece have in common.
pub struct Fitting<'a> {
    pub piece: Entity,
    pub transform: Transform,
    pub in_world: GlobalTransform,
    pub is_animated: bool,
    /// For the first pieces of a model, whose parts had skins of their own, or none.
    pub model_skin: Option<&'a SkinnedMesh>,
    /// No other level of detail took over beyond the parent's range.
    pub keeps_range: bool,
}

/// The part of the parent that a new part takes after.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// It drew the same submesh.
    Same(Entity),
    /// It is beside a cap that the parent did not have, which gets this material or a plain one.
    NewCap(Entity, Option<&'a Handle<StandardMaterial>>),
}

impl Parts {
    pub fn spawn(
        &mut self,
        world: &mut World,
        index: &mut Index,
        drawn: Drawn,
        source: Source<'_>,
        fitting: &Fitting<'_>,
    ) -> Part {
        self.spare.retain(|spare| world.get_entity(spare.0).is_ok());
        let (entity, old) =
            self.spare.pop().map_or_else(|| (world.spawn(PiecePart).id(), None), |spare| (spare.0, Some(spare.1)));
        let (has_morphs, mut assets) = (drawn.mesh.has_morph_targets(), world.resource_mut::<Assets<Mesh>>());
        // An asset that the game still holds must keep what it has.
        let handle = match old.filter(|old| {
            matches!(old, Handle::Strong(strong) if Arc::strong_count(strong) == 1) && assets.contains(old)
        }) {
            Some(handle) => {
                _ = assets.insert(&handle, drawn.mesh);
                index.refill(handle.id());
                handle
            }
            None => assets.add(drawn.mesh),
        };
        let (asset, place) = (handle.id(), (fitting.transform, fitting.in_world, ChildOf(fitting.piece)));
        world.entity_mut(entity).insert((Mesh3d(handle), drawn.bounds, NoAutoAabb, place));
        self.dress(world, entity, source, fitting);
        if !has_morphs {
            set::<MeshMorphWeights>(world, entity, None);
        }
        Part { entity, asset, submesh: drawn.submesh }
    }

    fn dress(&mut self, world: &mut World, entity: Entity, source: Source<'_>, fitting: &Fitting<'_>) {
        let (beside, surface) = match source {
            Source::Same(part) => (part, Some(part)),
            Source::NewCap(part, _) => (part, None),
        };
        match surface.and_then(|surface| world.get(surface)) {
            Some(Visibility::Hidden) => {
                world.entity_mut(entity).insert((Visibility::Hidden, InheritedVisibility::HIDDEN))
            }
            _ => world.entity_mut(entity).insert((Visibility::Inherited, InheritedVisibility::VISIBLE)),
        };
        FOR_ALL.iter().for_each(|copy| copy(world, Some(beside), entity));
        FOR_ANIMATED.iter().for_each(|copy| copy(world, fitting.is_animated.then_some(beside), entity));
        copy::<VisibilityRange>(world, fitting.keeps_range.then_some(beside), entity);
        self.user_copiers.iter().for_each(|copy| copy(world, surface, entity));
        if let Some(skin) = fitting.model_skin.filter(|_| fitting.is_animated) {
            world.entity_mut(entity).insert((skin.clone(), DynamicSkinnedMeshBounds));
        }
        if let Source::NewCap(_, material) = source {
            let material = material.cloned().or_else(|| self.plain_cap(world));
            set(world, entity, material.map(MeshMaterial3d));
            set(world, entity, Some(Cap));
        } else {
            copy::<MeshMaterial3d<StandardMaterial>>(world, surface, entity);
            copy::<Cap>(world, surface, entity);
        }
    }

    fn plain_cap(&mut self, world: &mut World) -> Option<Handle<StandardMaterial>> {
        let mut materials = world.get_resource_mut::<Assets<StandardMaterial>>()?;
        let plain = || StandardMaterial { perceptual_roughness: 0.8, ..Color::linear_rgb(0.85, 0.25, 0.1).into() };
        Some(self.plain_cap.get_or_insert_with(|| materials.add(plain())).clone())
    }

    /// Takes a part out of the picture.
    pub fn release(&mut self, world: &mut World, entity: Entity) {
        let Ok(mut part) = world.get_entity_mut(entity) else { return };
        match (part.contains::<PiecePart>() && self.spare.len() < MOST_SPARE).then(|| part.take::<Mesh3d>()).flatten() {
            Some(Mesh3d(handle)) => {
                // Bevy adds to the class whenever a mesh is added, and would list the part once more for each use.
                part.despawn_related::<Children>().remove::<(
                    ChildOf,
                    MeshMaterial3d<StandardMaterial>,
                    SkinnedMesh,
                    VisibilityClass,
                )>();
                self.spare.push((entity, handle));
            }
            None => part.despawn(),
        }
    }
}
