//! Click a shape to paint it, with no collider.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_meshblade::prelude::*;

fn main() -> AppExit {
    App::new().add_plugins((DefaultPlugins, MeshbladePlugin::default())).add_systems(Startup, setup).run()
}

fn setup(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    let view = Transform::from_xyz(0.0, 4.0, 5.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((Camera3d::default(), Tonemapping::Reinhard, DirectionalLight::default(), view));
    for x in [-2.2, 0.0, 2.2] {
        let look = (Mesh3d(meshes.add(Torus::default())), MeshMaterial3d(materials.add(Color::WHITE)));
        commands.spawn((look, Transform::from_xyz(x, 0.0, 0.0))).observe(paint);
    }
}

fn paint(click: On<Pointer<Click>>, mut commands: Commands, mut materials: ResMut<Assets<StandardMaterial>>) {
    let hue = click.hit.position.map_or(0.0, |point| (point.x * 100.0).rem_euclid(360.0));
    commands.entity(click.entity).insert(MeshMaterial3d(materials.add(Color::hsl(hue, 0.8, 0.5))));
}
