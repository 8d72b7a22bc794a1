//! Types of the Bevy features that a game may have and the plugin does not ask for. They are found in the type
//! registry, which has them if the game does.

use std::any::TypeId;

use bevy::ecs::archetype::Archetype;
use bevy::ecs::component::ComponentId;
use bevy::prelude::*;

#[derive(Resource, Default)]
pub struct OptionalTypes {
    animated_by: Option<ComponentId>,
    backfaces: Option<ComponentId>,
    picking_camera: Option<ComponentId>,
    simplified_mesh: Option<ComponentId>,
    /// `MeshPickingSettings::require_markers`.
    pub requires_markers: bool,
}

fn has(archetype: &Archetype, component: Option<ComponentId>) -> bool {
    component.is_some_and(|component| archetype.contains(component))
}

impl OptionalTypes {
    /// Whether a clip may write the entity's transform.
    pub fn is_animated(&self, archetype: &Archetype) -> bool {
        has(archetype, self.animated_by)
    }

    pub fn picks_backfaces(&self, archetype: &Archetype) -> bool {
        has(archetype, self.backfaces)
    }

    pub fn may_pick_from(&self, camera: &Archetype) -> bool {
        !self.requires_markers || has(camera, self.picking_camera)
    }
}

fn requires_markers(world: &World, settings: TypeId) -> Option<bool> {
    let holder = world.resource_entities().get(world.components().get_id(settings)?)?;
    world.get_reflect(holder, settings).ok()?.path::<bool>("require_markers").ok().copied()
}

pub fn find(world: &mut World) {
    let Some(registry) = world.get_resource::<AppTypeRegistry>().cloned() else { return };
    let type_of = |path| Some(registry.read().get_with_type_path(path)?.type_id());
    let component = |path| world.components().get_id(type_of(path)?);
    let settings = type_of("bevy_picking::mesh_picking::MeshPickingSettings");
    let found = OptionalTypes {
        animated_by: component("bevy_animation::AnimatedBy"),
        backfaces: component("bevy_picking::mesh_picking::ray_cast::RayCastBackfaces"),
        picking_camera: component("bevy_picking::mesh_picking::MeshPickingCamera"),
        simplified_mesh: component("bevy_picking::mesh_picking::ray_cast::SimplifiedMesh"),
        requires_markers: settings.and_then(|settings| requires_markers(world, settings)).unwrap_or(false),
    };
    *world.resource_mut() = found;
}

/// Names, once each, what `MeshPickingPlugin` would pick and this plugin does not.
pub fn warn_of_unpicked(world: &mut World, mut has_warned: Local<[bool; 2]>) {
    let unpicked = [
        (world.component_id::<Mesh2d>(), "Mesh2d is not picked by MeshbladePlugin; add MeshPickingPlugin for it"),
        (
            world.resource::<OptionalTypes>().simplified_mesh,
            "SimplifiedMesh is ignored by MeshbladePlugin, which picks the entity's Mesh3d",
        ),
    ];
    for ((component, warning), has_warned) in unpicked.into_iter().zip(&mut *has_warned) {
        let is_used = |archetype: &Archetype| !archetype.is_empty() && has(archetype, component);
        if !*has_warned && component.is_some() && world.archetypes().iter().any(is_used) {
            warn!("{warning}");
            *has_warned = true;
        }
    }
}
