//! From a `Slice` message to entities with mesh assets: for a new asset, whose tree is built first, and for a known one.

use std::time::{Duration, Instant};

use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use bevy_meshblade::MeshbladeSystems;
use bevy_meshblade::prelude::*;
use meshblade_testkit::shapes::bumpy_sphere;
use meshblade_testkit::{Random, check};

use crate::{spread, stage};

const ROUNDS: usize = 15;

/// In milliseconds.
struct Cost {
    /// Processor time, on all threads.
    in_all: f64,
    /// How long the plugin's systems held frames up, by the clock on the wall.
    in_frames: f64,
}

pub fn measure(triangles: usize) {
    let (mut app, soup, mut random) = (stage::app(), bumpy_sphere(triangles, 0.05), Random::new(8));
    watch_the_plugin(&mut app);
    let volume = check::volume(&soup);
    let mut random_slice = || {
        let [point, normal] = [random.point(0.5), random.direction()].map(|v| Vec3::from(v.map(|x| x as f32)));
        Slice::plane(point, normal)
    };
    let play = |_| {
        let mesh = stage::add_mesh(&mut app, &soup);
        [(); 2].map(|()| cut_a_prop(&mut app, &mesh, random_slice(), volume))
    };
    // The first round only warms up.
    let rounds: Vec<_> = (0..=ROUNDS).map(play).collect();
    println!("cuts, {triangles} triangles");
    for (at, name) in ["first cut", "prepared cut"].into_iter().enumerate() {
        let column = |value: fn(&Cost) -> f64| spread(rounds[1..].iter().map(|round| value(&round[at])));
        println!("  {name}, ms: {} in all; {} in frames", column(|cost| cost.in_all), column(|cost| cost.in_frames));
    }
}

fn cut_a_prop(app: &mut App, mesh: &Mesh3d, slice: Slice, volume: f64) -> Cost {
    app.insert_resource(Stopwatch::new());
    let prop = app.world_mut().spawn((mesh.clone(), Sliceable::default())).id();
    app.world_mut().write_message(slice.only(prop));
    let in_all = stage::run_until(app, |world| world.get_entity(prop).is_err());
    let in_frames = app.world().resource::<Stopwatch>().total.as_secs_f64() * 1e3;

    let sliced = app.world_mut().resource_mut::<Messages<Sliced>>().drain().last().expect("the prop was cut");
    let volume_left: f64 = sliced.pieces.iter().map(|piece| piece.mass.volume()).sum();
    assert!(sliced.pieces.len() >= 2 && sliced.pieces.iter().all(|piece| piece.mesh.is_closed()));
    assert!((volume_left / volume - 1.0).abs() < 1e-4, "the pieces' volume is {volume_left}, and not {volume}");
    for piece in &sliced.pieces {
        app.world_mut().despawn(piece.entity);
    }
    app.update();
    Cost { in_all, in_frames }
}

#[derive(Resource)]
struct Stopwatch {
    started: Instant,
    total: Duration,
}

impl Stopwatch {
    fn new() -> Self {
        Self { started: Instant::now(), total: Duration::ZERO }
    }
}

/// Runs the stopwatch around each of the plugin's sets of systems.
fn watch_the_plugin(app: &mut App) {
    let start = |world: &mut World| world.resource_mut::<Stopwatch>().started = Instant::now();
    let stop = |world: &mut World| {
        let stopwatch = world.resource_mut::<Stopwatch>().into_inner();
        stopwatch.total += stopwatch.started.elapsed();
    };
    let start_when_settled =
        start.after(TransformSystems::Propagate).after(VisibilitySystems::MarkNewlyHiddenEntitiesInvisible);
    app.add_systems(PreUpdate, (start.before(MeshbladeSystems::Spawn), stop.after(MeshbladeSystems::Spawn)));
    app.add_systems(
        PostUpdate,
        (start_when_settled.before(MeshbladeSystems::Follow), stop.after(MeshbladeSystems::Follow)),
    );
}
