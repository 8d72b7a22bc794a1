//! A hover ray beside Bevy's own, and what a cut costs the main thread.

use std::time::{Duration, Instant};

use bevy::picking::mesh_picking::ray_cast::{MeshRayCast, MeshRayCastSettings, RayCastVisibility};
use bevy::prelude::*;
use bevy_meshblade::MeshbladeSystems;
use bevy_meshblade::prelude::*;
use meshblade_testkit::Random;
use meshblade_testkit::shapes::bumpy_sphere;

const ROUNDS: usize = 21;

/// When the plugin's systems last began, and the time in them so far.
#[derive(Resource)]
struct Watch(Instant, Duration);

fn app(triangles: usize) -> (App, Mesh3d) {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        TransformPlugin,
        AssetPlugin::default(),
        bevy::mesh::MeshPlugin,
        bevy::camera::CameraPlugin,
        MeshbladePlugin::default(),
    ));
    let soup = bumpy_sphere(triangles, 0.05);
    let (normals, uvs) = soup.attributes();
    let mesh = Mesh::new(default(), default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, soup.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_indices(bevy::mesh::Indices::U32(soup.triangles.into_flattened()));
    let mesh = app.init_asset::<StandardMaterial>().world_mut().resource_mut::<Assets<Mesh>>().add(mesh);
    (app, Mesh3d(mesh))
}

fn spread(mut values: Vec<f64>, digits: usize) -> String {
    values.sort_by(f64::total_cmp);
    format!("{:.digits$} ({:.digits$} to {:.digits$})", values[values.len() / 2], values[0], values[values.len() - 1])
}

/// Microseconds for a ray of ours, and for one of Bevy's.
fn hover(In(rays): In<Vec<Ray3d>>, ours: MeshPicker, mut theirs: MeshRayCast) -> Option<[f64; 2]> {
    let begun = Instant::now();
    let found: Vec<_> = rays.iter().map(|ray| ours.pick(*ray).map(|hit| hit.distance)).collect::<Option<_>>()?;
    let (own, begun) = (begun.elapsed(), Instant::now());
    for (ray, distance) in rays.iter().zip(found).take(20) {
        let hits = theirs.cast_ray(*ray, &MeshRayCastSettings::default().with_visibility(RayCastVisibility::Visible));
        assert!((hits[0].1.distance - distance).abs() < 1e-3, "the two differ");
    }
    Some([own.as_secs_f64() * 1e6 / rays.len() as f64, begun.elapsed().as_secs_f64() * 1e6 / 20.0])
}

fn rays() {
    let ((mut app, mesh), mut random, mut rounds) = (app(100_000), Random::new(1), Vec::new());
    app.world_mut().spawn(mesh);
    while rounds.len() < ROUNDS {
        app.update();
        let aim = |_| Dir3::new(Vec3::from(random.point(0.55).map(|x| x as f32)) - Vec3::Z * 4.0).ok();
        let rays = (0..10_000).filter_map(aim).map(|aim| Ray3d::new(Vec3::Z * 4.0, aim)).collect();
        rounds.extend(app.world_mut().run_system_cached_with(hover, rays).expect("the app has all that it needs"));
    }
    let column = |value: fn(&[f64; 2]) -> f64, digits| spread(rounds.iter().map(value).collect(), digits);
    println!("hover, 100k triangles: {} µs; MeshRayCast {} µs", column(|own| own[0], 2), column(|own| own[1], 0));
    println!("  times as fast: {}, target 1000", column(|own| own[1] / own[0], 0));
}

fn cuts() {
    let (mut app, mesh) = app(50_000);
    let start = |world: &mut World| world.resource_mut::<Watch>().0 = Instant::now();
    let stop = |world: &mut World| {
        let watch = world.resource_mut::<Watch>().into_inner();
        watch.1 += watch.0.elapsed();
    };
    let settled = start
        .after(TransformSystems::Propagate)
        .after(bevy::camera::visibility::VisibilitySystems::MarkNewlyHiddenEntitiesInvisible);
    app.add_systems(PreUpdate, (start.before(MeshbladeSystems::Spawn), stop.after(MeshbladeSystems::Spawn)))
        .add_systems(PostUpdate, (settled.before(MeshbladeSystems::Follow), stop.after(MeshbladeSystems::Follow)));
    let mut round = |_| {
        let prop = app
            .insert_resource(Watch(Instant::now(), Duration::ZERO))
            .world_mut()
            .spawn((mesh.clone(), Sliceable::default()))
            .id();
        app.world_mut().write_message(Slice::plane(Vec3::splat(0.02), Vec3::new(0.8, 0.5, 0.3)).only(prop));
        while app.world().get_entity(prop).is_ok() {
            std::thread::sleep(Duration::from_millis(16));
            app.update();
        }
        let cut = app.world_mut().resource_mut::<Messages<Sliced>>().drain().last().expect("the prop was cut");
        cut.pieces.iter().for_each(|piece| _ = app.world_mut().despawn(piece.entity));
        [app.world().resource::<Watch>().1, cut.work].map(|own| own.as_secs_f64() * 1e3)
    };
    // The first round builds the mesh.
    let rounds: Vec<_> = (0..=ROUNDS).map(&mut round).skip(1).collect();
    let column = |value: fn(&[f64; 2]) -> f64| spread(rounds.iter().map(value).collect(), 2);
    println!(
        "cut, 50k triangles: {} ms in the frame; {} ms on the task pool",
        column(|own| own[0]),
        column(|own| own[1])
    );
    println!("  the frame's share: {}", column(|own| own[0] / (own[0] + own[1])));
}

fn main() {
    rays();
    cuts();
}
