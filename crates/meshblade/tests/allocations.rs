//! Once warm, picks and cuts allocate nothing.

use std::alloc::System;

use meshblade::{
    Arrays, Camera, Capsule, Changes, CutOptions, Cutter, Decal, DecalBox, Exporter, Pieces, Projection, Scene, Sweep,
    Tool, Transform,
};
use meshblade_testkit::Random;
use meshblade_testkit::shapes::{bumpy_sphere, torus_knot};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// The allocations of a round, once the same round has grown every buffer.
fn when_warm(mut round: impl FnMut()) -> usize {
    (0..8).for_each(|_| round());
    let region = Region::new(ALLOCATOR);
    round();
    region.change().allocations + region.change().reallocations
}

/// One test, since the count covers every thread.
#[test]
fn warm_picks_cuts_and_exports_allocate_nothing() {
    let mesh = torus_knot(3000).and(bumpy_sphere(1000, 0.1).mapped(|[x, y, z]| [x + 1.0, y, z])).textured_mesh();
    let (mut cutter, mut exporter, mut arrays) = (Cutter::new(), Exporter::new(), Arrays::default());
    let (mut pieces, mut smaller, mut options) = (Pieces::new(), Pieces::new(), CutOptions::default());
    options.islands = true;
    let cycle = || {
        let mut random = Random::new(0);
        for _ in 0..50 {
            cutter.cut(&mesh, &random.plane_near(&mesh.bounds(), 0.3).into(), &options, &mut pieces).unwrap();
            cutter
                .cut(&pieces[0].mesh, &random.plane_near(&pieces[0].mesh.bounds(), 0.3).into(), &options, &mut smaller)
                .unwrap();
            pieces.iter().chain(&smaller).for_each(|piece| exporter.prepare(&piece.mesh).fill(&mut arrays));
        }
    };
    assert_eq!(when_warm(cycle), 0);

    let ball = Tool::ball(0.5).unwrap();
    let carves = || {
        let mut random = Random::new(0);
        for _ in 0..50 {
            let place = random.within(&mesh.bounds(), 0.7);
            cutter.cut(&mesh, &ball.at(place).unwrap(), &options, &mut pieces).unwrap();
        }
    };
    assert_eq!(when_warm(carves), 0);

    let (mut scene, mut changes) = (Scene::new(), Changes::new());
    let camera = Camera::look_at([0, 0, 20], [0, 0, 0], [0, 1, 0], Projection::Perspective(0.6), [800, 600]).unwrap();
    let frame = || {
        scene.insert(mesh.clone(), Transform::IDENTITY).unwrap();
        scene.cut(&mut cutter, &camera.swipe([0, 200], [800, 400]), &options, &mut changes).unwrap();
        assert!(
            changes.pieces().len() >= 2
                && (0..800).any(|x| scene.pick(camera.ray([x, 250])).is_some_and(|hit| hit.uv(0).is_some()))
        );
        changes.pieces().iter().for_each(|piece| drop(scene.remove(piece.object).unwrap()));
    };
    assert_eq!(when_warm(frame), 0);

    let mut open = bumpy_sphere(1000, 0.1);
    open.triangles.pop();
    [mesh.clone(), open.mesh()].into_iter().for_each(|mesh| _ = scene.insert(mesh, Transform::IDENTITY).unwrap());
    assert_eq!(allocations_of_warm_queries(&scene, &camera), 0);
}

fn allocations_of_warm_queries(scene: &Scene, camera: &Camera) -> usize {
    let (search, ball) = (scene.search(), Capsule::ball([0, 0, 1], 0.5).unwrap());
    let lasso = camera.marquee([380, 280], [420, 320]).unwrap().visible_only().unwrap();
    let decal_box = DecalBox::new([0, 0, 1], [0, 0, -1], [0, 1, 0], [1, 1, 1]).unwrap();
    let rays: Vec<_> = (0..800).map(|x| camera.ray([x, 300])).collect();
    let (mut hits, mut objects, mut decal) = (Vec::new(), Vec::new(), Decal::new());
    when_warm(|| {
        let mut found = 0;
        scene.pick_each(&rays, |_, hit| found += usize::from(hit.is_some()));
        scene.hits_any_each(&rays, |_, is_hit| found -= usize::from(is_hit));
        assert!(found == 0 && search.signed_distance([0.0, 0.1, 0.2]).unwrap() < 0.0);
        assert!(search.sweep(&Sweep::new(ball, [1, 0, 0], 9.0).unwrap()).is_some());
        search.overlapping(ball, &mut hits);
        search.select(&lasso, &mut hits);
        search.objects_touching(&hits[0].mesh().search(), &mut objects);
        search.decals(&decal_box, &mut decal, |_, decal| found += decal.uvs().len());
        assert!(found > 0 && objects.len() == 2);
    })
}
