//! What the pointer shows: a glow on what it is over, a mark where it clicks, and a trail as it drags.

use std::collections::VecDeque;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::picking::pointer::{PointerInteraction, PointerLocation, PointerPress};
use bevy::prelude::*;
use bevy_meshblade::MeshHit;
use bevy_meshblade::prelude::*;

/// Seconds for which a trail and a cut's outline are drawn.
const FADE: f32 = 0.35;

#[derive(Component)]
struct Glow;

#[derive(Resource, Default)]
pub struct LastClick(pub Option<(String, MeshHit)>);

pub fn plugin(app: &mut App) {
    app.init_resource::<LastClick>()
        .add_observer(mark)
        .add_systems(Startup, set_up)
        .add_systems(Update, (glow, draw_mark, draw_trail, draw_outlines));
}

fn set_up(
    mut commands: Commands,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut gizmos: ResMut<GizmoConfigStore>,
) {
    let light = StandardMaterial { unlit: true, alpha_mode: AlphaMode::Add, ..Color::srgb(0.2, 0.19, 0.14).into() };
    commands.spawn((
        Glow,
        MeshMaterial3d(materials.add(light)),
        Transform::default(),
        Pickable::IGNORE,
        NotShadowCaster,
        NoFrustumCulling,
    ));
    let config = gizmos.config_mut::<DefaultGizmoConfigGroup>().0;
    (config.line.width, config.depth_bias) = (4.0, -0.02);
}

fn glow(
    mut commands: Commands,
    glow: Single<(Entity, Option<&Mesh3d>), With<Glow>>,
    pointers: Query<&PointerInteraction>,
    parts: Query<(&Mesh3d, &GlobalTransform, Option<&SkinnedMesh>)>,
) {
    let hovered = pointers.iter().find_map(|pointer| parts.get(pointer.get_nearest_hit()?.0).ok());
    let mut entity = commands.entity(glow.0);
    if hovered.map(|part| part.0) != glow.1 {
        entity.remove::<(Mesh3d, SkinnedMesh)>();
        hovered.into_iter().for_each(|part| _ = entity.insert(part.0.clone()));
        hovered.and_then(|part| part.2).into_iter().for_each(|skin| _ = entity.insert(skin.clone()));
    }
    hovered.into_iter().for_each(|part| _ = entity.insert(part.1.compute_transform()));
}

fn mark(click: On<Pointer<Click>>, names: Query<&Name, With<Sliceable>>, mut last: ResMut<LastClick>) {
    // The click bubbles up from the mesh to the entity that has the name.
    if let (Ok(name), Some(hit)) = (names.get(click.entity), click.hit.extra_as::<MeshHit>()) {
        info!("picked {:?} at {:.2}", name.as_str(), hit.point);
        last.0 = Some((name.to_string(), *hit));
    }
}

fn draw_mark(mut last: ResMut<LastClick>, mut cuts: MessageReader<Sliced>, mut gizmos: Gizmos) {
    if cuts.read().count() > 0 {
        last.0 = None;
    }
    if let Some((_, hit)) = &last.0 {
        gizmos.circle(Isometry3d::new(hit.point, Quat::from_rotation_arc(Vec3::Z, hit.normal)), 0.08, Color::WHITE);
        gizmos.arrow(hit.point, hit.point + hit.normal * 0.45, Color::srgb(1.0, 0.85, 0.2));
    }
}

fn draw_trail(
    pointers: Query<(&PointerLocation, &PointerPress)>,
    camera: Single<(&Camera, &GlobalTransform)>,
    (time, mut gizmos): (Res<Time>, Gizmos),
    mut trail: Local<VecDeque<(Vec3, f32)>>,
) {
    let (now, held) = (time.elapsed_secs(), pointers.iter().find(|pointer| pointer.1.is_primary_pressed()));
    let ray = held.and_then(|pointer| camera.0.viewport_to_world(camera.1, pointer.0.location()?.position).ok());
    trail.extend(ray.map(|ray| (ray.get_point(1.0), now)));
    trail.retain(|point| now - point.1 < FADE);
    gizmos.linestrip_gradient(
        trail.iter().map(|(point, born)| (*point, Color::srgba(0.8, 0.95, 1.0, 1.0 - (now - born) / FADE))),
    );
}

fn draw_outlines(
    mut cuts: MessageReader<Sliced>,
    time: Res<Time>,
    mut gizmos: Gizmos,
    mut flashes: Local<Vec<(Vec<Vec3>, f32)>>,
) {
    let now = time.elapsed_secs();
    for cut in cuts.read() {
        let placed = |points: &[[f32; 3]]| {
            points
                .iter()
                .chain(points.first())
                .map(|point| cut.mesh_to_world.transform_point((*point).into()))
                .collect()
        };
        flashes.extend(cut.outlines.iter().map(|outline| (placed(outline.points), now)));
    }
    flashes.retain(|flash| now - flash.1 < FADE);
    for (points, born) in &*flashes {
        gizmos.linestrip(points.iter().copied(), Color::srgba(1.0, 0.95, 0.7, 1.0 - (now - born) / FADE));
    }
}
