//! Slice, shoot and smash the samples, or any glTF files that are named or dropped on the window.

mod figure;
mod hud;
mod models;
mod pointer;
mod weapons;

use avian3d::prelude::*;
use bevy::asset::UnapprovedPathMode;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, save_to_disk};
use bevy_meshblade::ShardGroup;
use bevy_meshblade::prelude::*;

const BACKDROP: Color = Color::srgb(0.09, 0.11, 0.16);

#[derive(Resource, Clone, Copy, Default, PartialEq)]
enum Mode {
    #[default]
    Table,
    Toss,
}

#[derive(Component)]
struct Table;

fn main() -> AppExit {
    let window = Window { title: "meshblade playground".into(), ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(AssetPlugin { unapproved_path_mode: UnapprovedPathMode::Allow, ..default() });
    let mut settings = SliceSettings::default();
    (settings.push_speed, settings.limits.max_pieces, settings.limits.min_volume) = (1.3, Some(250), 2e-5);
    App::new()
        .add_plugins((plugins, PhysicsPlugins::default(), MeshbladePlugin::default()))
        .add_plugins((figure::plugin, hud::plugin, models::plugin, pointer::plugin, weapons::plugin))
        .insert_resource(settings)
        .insert_resource(ClearColor(BACKDROP))
        .insert_resource(GlobalAmbientLight { brightness: 500.0, ..default() })
        .init_resource::<Mode>()
        .add_systems(Startup, build_stage)
        .add_systems(Update, (read_keys, sweep_up))
        .run()
}

fn build_stage(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let view = Transform::from_xyz(0.0, 3.0, 8.0).looking_at(Vec3::new(0.0, 1.3, 0.0), Vec3::Y);
    commands.spawn((Camera3d::default(), Tonemapping::None, view, SwipeSlicer::default()));
    commands.spawn((
        DirectionalLight {
            illuminance: 2600.0,
            shadow_maps_enabled: true,
            color: Color::srgb(1.0, 0.96, 0.9),
            ..default()
        },
        CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 18.0, ..default() }.build(),
        Transform::from_xyz(-3.0, 7.0, 5.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    let rim = DirectionalLight { illuminance: 900.0, color: Color::srgb(0.6, 0.75, 1.0), ..default() };
    commands.spawn((rim, Transform::from_xyz(5.0, 3.0, -4.0).looking_at(Vec3::ZERO, Vec3::Y)));
    commands.spawn((
        Mesh3d(meshes.add(Cylinder::new(5.6, 1.0).mesh().resolution(96))),
        MeshMaterial3d(
            materials.add(StandardMaterial { perceptual_roughness: 0.9, ..Color::srgb(0.33, 0.38, 0.47).into() }),
        ),
        (
            Transform::from_xyz(0.0, -0.5, -0.8),
            RigidBody::Static,
            Collider::cylinder(5.6, 1.0),
            Pickable::IGNORE,
            Table,
        ),
    ));
}

fn read_keys(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    mut mode: ResMut<Mode>,
    (mut gravity, table): (ResMut<Gravity>, Single<Entity, With<Table>>),
    things: Query<Entity, (Or<(With<Sliceable>, With<ShardGroup>)>, Without<ChildOf>)>,
) {
    if keys.any_just_pressed([KeyCode::Space, KeyCode::KeyR]) {
        things.iter().for_each(|thing| commands.entity(thing).despawn());
        *mode = if keys.just_pressed(KeyCode::Space) && *mode == Mode::Table { Mode::Toss } else { Mode::Table };
        gravity.0.y = if *mode == Mode::Toss { -5.0 } else { -9.81 };
        match *mode {
            Mode::Toss => commands.entity(*table).insert((Visibility::Hidden, ColliderDisabled)),
            Mode::Table => commands.entity(*table).insert(Visibility::Inherited).remove::<ColliderDisabled>(),
        };
    }
    if keys.just_pressed(KeyCode::KeyS) {
        commands.spawn(Screenshot::primary_window()).observe(save_to_disk("playground.png"));
    }
}

fn sweep_up(mut commands: Commands, bodies: Query<(Entity, &Transform), With<RigidBody>>) {
    bodies.iter().filter(|body| body.1.translation.y < -12.0).for_each(|body| commands.entity(body.0).despawn());
}
