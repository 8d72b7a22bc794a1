//! Drag across the ring to slice it. With no physics engine, the pieces are moved apart by hand.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_meshblade::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, MeshbladePlugin::default()))
        .add_systems(Startup, setup)
        .add_observer(part)
        .run()
}

fn setup(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    let view = Transform::from_xyz(0.0, 3.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((
        Camera3d::default(),
        Tonemapping::Reinhard,
        DirectionalLight::default(),
        view,
        SwipeSlicer::default(),
    ));
    let look = (Mesh3d(meshes.add(Torus::new(0.4, 1.2))), MeshMaterial3d(materials.add(Color::WHITE)));
    commands.spawn((look, Sliceable::with_cap(materials.add(Color::srgb(0.9, 0.1, 0.3)))));
}

fn part(sliced: On<Sliced>, mut transforms: Query<&mut Transform>) -> Result {
    for piece in &sliced.pieces {
        transforms.get_mut(piece.entity)?.translation += piece.push * 0.12;
    }
    Ok(())
}
