//! The same rays through `MeshPicker` and Bevy's `MeshRayCast`, which needs no tree; and what our tree costs first.

use bevy::picking::mesh_picking::ray_cast::{MeshRayCast, MeshRayCastSettings, RayCastVisibility};
use bevy::prelude::*;
use bevy_meshblade::prelude::*;
use meshblade_testkit::Random;
use meshblade_testkit::shapes::bumpy_sphere;

use crate::{clock, spread, stage};

const ROUNDS: usize = 5;
const RAYS_PER_ROUND: usize = 1000;
const EYE: Vec3 = Vec3::new(0.0, 0.0, 4.0);

/// In milliseconds.
struct Round {
    first_pick: f64,
    our_ray: f64,
    their_ray: f64,
}

pub fn measure(triangles: usize) {
    let (mut app, soup, mut random) = (stage::app(), bumpy_sphere(triangles, 0.05), Random::new(1));
    let play = |_| {
        let mesh = stage::add_mesh(&mut app, &soup);
        let prop = app.world_mut().spawn(mesh).id();
        let first_pick = stage::run_until(&mut app, |world| world.run_system_cached(can_pick).unwrap());
        let mut at_prop = || Vec3::from(random.point(0.5).map(|x| x as f32)) - EYE;
        let rays = (0..RAYS_PER_ROUND).map(|_| Ray3d::new(EYE, Dir3::new(at_prop()).unwrap())).collect();
        let [our_ray, their_ray] = app.world_mut().run_system_cached_with(time_rays, rays).unwrap();
        app.world_mut().despawn(prop);
        app.update();
        Round { first_pick, our_ray, their_ray }
    };
    // The first round only warms up.
    let rounds: Vec<_> = (0..=ROUNDS).map(play).collect();
    let column = |value: fn(&Round) -> f64| spread(rounds[1..].iter().map(value));
    println!("picks, {triangles} triangles");
    println!("  a ray, µs: {}", column(|round| 1e3 * round.our_ray));
    println!("  times as fast as MeshRayCast: {}", column(|round| round.their_ray / round.our_ray));
    println!("  from a new asset to its first pick, ms: {}", column(|round| round.first_pick));
    println!("  the same, in MeshRayCast's rays: {}", column(|round| round.first_pick / round.their_ray));
}

fn can_pick(picker: MeshPicker) -> bool {
    picker.pick(Ray3d::new(EYE, Dir3::NEG_Z)).is_some()
}

/// Milliseconds for a ray of ours, and for one of Bevy's. Each gives a whole hit.
fn time_rays(In(rays): In<Vec<Ray3d>>, ours: MeshPicker, mut theirs: MeshRayCast) -> [f64; 2] {
    let settings = MeshRayCastSettings::default().with_visibility(RayCastVisibility::Visible);
    let time = |distance_along: &mut dyn FnMut(Ray3d) -> Option<f32>| {
        let start = clock::this_thread();
        let distances: Vec<_> = rays.iter().map(|ray| distance_along(*ray)).collect();
        ((clock::this_thread() - start) / rays.len() as f64, distances)
    };
    let (our_time, our_distances) = time(&mut |ray| Some(ours.pick(ray)?.distance));
    let (their_time, their_distances) = time(&mut |ray| Some(theirs.cast_ray(ray, &settings).first()?.1.distance));
    let agree =
        |(ours, theirs): &(Option<f32>, Option<f32>)| ours.zip(*theirs).is_some_and(|(a, b)| (a - b).abs() < 1e-3);
    // Bevy's test is not watertight, so it may lose a ray at an edge.
    let agreed = our_distances.into_iter().zip(their_distances).filter(agree).count();
    assert!(agreed + 1 >= rays.len(), "only {agreed} of {} hits agree", rays.len());
    [our_time, their_time]
}
