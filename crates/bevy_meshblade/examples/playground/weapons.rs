//! A sword that follows a drag, a gun and a hammer that act on a click, and a wall to try them on.

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_meshblade::meshblade::{Pattern, Tool};
use bevy_meshblade::prelude::*;
use bevy_meshblade::{CameLoose, Damage, Shard};

use crate::Mode;

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub enum Weapon {
    #[default]
    Sword,
    Gun,
    Hammer,
}

#[derive(Resource)]
struct Bullet(Tool);

pub fn plugin(app: &mut App) {
    let is_laid = |mode: Res<Mode>| mode.is_changed() && *mode == Mode::Table;
    app.init_resource::<Weapon>()
        .insert_resource(Bullet(Tool::ball(0.3).expect("the radius is positive")))
        .add_observer(strike)
        .add_systems(Update, (choose, scatter, build_wall.run_if(is_laid).after(crate::read_keys)));
}

fn choose(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    mut weapon: ResMut<Weapon>,
    camera: Single<Entity, With<Camera3d>>,
) {
    let choices = [(KeyCode::Digit1, Weapon::Sword), (KeyCode::Digit2, Weapon::Gun), (KeyCode::Digit3, Weapon::Hammer)];
    for (_, choice) in choices.into_iter().filter(|(key, _)| keys.just_pressed(*key)) {
        *weapon = choice;
        info!("holding the {choice:?}");
        match choice {
            Weapon::Sword => commands.entity(*camera).insert(SwipeSlicer::default()),
            _ => commands.entity(*camera).remove::<SwipeSlicer>(),
        };
    }
}

fn strike(
    click: On<Pointer<Click>>,
    mut commands: Commands,
    (weapon, bullet): (Res<Weapon>, Res<Bullet>),
    targets: Query<Has<Shard>, With<Sliceable>>,
) {
    // The click bubbles up from the mesh to what can be cut.
    let (Ok(is_held), Some(point)) = (targets.get(click.entity), click.hit.position) else { return };
    match *weapon {
        Weapon::Sword => return,
        Weapon::Gun => commands.write_message(Slice::carve(&bullet.0, Transform::from_translation(point))),
        Weapon::Hammer if is_held => commands.write_message(Damage::new(point, 1.3, 5.0)),
        Weapon::Hammer => {
            let pattern = Pattern::impact(16, point.to_array(), 0.6).seed(point.x.to_bits().into());
            commands.write_message(Slice::shatter(pattern).only(click.entity))
        }
    };
}

fn build_wall(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let [plaster, brick] = [Color::srgb(0.85, 0.8, 0.7), Color::srgb(0.65, 0.3, 0.2)].map(|color| materials.add(color));
    let look = (Mesh3d(meshes.add(Cuboid::new(2.4, 3.2, 0.3))), MeshMaterial3d(plaster));
    let wall = (look, Sliceable::with_cap(brick), Name::new("wall"), Transform::from_xyz(3.2, 1.6, -1.6));
    let wall = commands.spawn(wall).id();
    commands.write_message(Slice::shatter(Pattern::even(40)).anchored(Vec3::ZERO, Vec3::Y).only(wall));
}

/// Loose shards would stay wedged in their wall, so the blow drives them out.
fn scatter(mut commands: Commands, mut loose: MessageReader<CameLoose>) {
    for group in loose.read() {
        info!("{} shards came loose", group.shards.len());
        commands.entity(group.entity).try_insert(LinearVelocity(Vec3::new(0.0, 1.0, -3.0)));
    }
}
