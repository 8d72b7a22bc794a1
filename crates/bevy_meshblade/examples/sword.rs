//! A turning sword cuts down a ring of posts, and avian makes the pieces fall.

use avian3d::prelude::*;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_meshblade::prelude::*;

fn main() -> AppExit {
    let plugins = (DefaultPlugins, PhysicsPlugins::default(), MeshbladePlugin::default());
    App::new().add_plugins(plugins).add_systems(Startup, setup).add_systems(Update, swing).run()
}

fn setup(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    let view = Transform::from_xyz(0.0, 5.0, 8.0).looking_at(Vec3::Y, Vec3::Y);
    commands.spawn((Camera3d::default(), Tonemapping::Reinhard, DirectionalLight::default(), view));
    commands.spawn((RigidBody::Static, Collider::half_space(Vec3::Y)));
    let (post, wood) = (meshes.add(Cylinder::new(0.3, 3.0)), materials.add(Color::srgb(0.3, 0.6, 0.2)));
    for step in 0..8 {
        let place = Quat::from_rotation_y(0.4 + step as f32 * 0.785) * Vec3::new(2.5, 1.5, 0.0);
        let look = (Mesh3d(post.clone()), MeshMaterial3d(wood.clone()));
        commands.spawn((look, Transform::from_translation(place), Sliceable::default()));
    }
    let sword = Cuboid::new(3.2, 0.02, 0.2).mesh().build().translated_by(Vec3::X * 1.6);
    let look = (Mesh3d(meshes.add(sword)), MeshMaterial3d(materials.add(Color::WHITE)));
    commands.spawn((look, Blade::new(Vec3::ZERO, Vec3::X * 3.2)));
}

fn swing(time: Res<Time>, mut sword: Single<&mut Transform, With<Blade>>) {
    let seconds = time.elapsed_secs();
    sword.rotation = Quat::from_rotation_z(0.15) * Quat::from_rotation_y(3.2 * seconds.sin());
    sword.translation.y = (2.4 - seconds * 0.1).max(0.6);
}
