use bevy::picking::pointer::PointerId;
use bevy::prelude::*;
use bevy_meshblade::prelude::*;

use crate::stage::{Stage, volumes};

#[test]
fn a_drag_cuts_what_it_crosses_once_and_a_click_cuts_nothing() {
    for (pointer, steps) in [(PointerId::Mouse, 1), (PointerId::Touch(1), 30)] {
        let mut stage = Stage::new();
        stage.camera(SwipeSlicer::default());
        let [cube, above] = [0.0, 1.8]
            .map(|y| stage.spawn(Cuboid::default(), (Sliceable::default(), Transform::from_xyz(0.0, y, 0.0))));
        stage.drag(pointer, &[[400.0, 300.0], [403.0, 302.0]]);
        assert!(stage.drain().is_empty());
        stage.drag(
            pointer,
            &(0..=steps).map(|step| [400.0, 170.0 + 300.0 * step as f32 / steps as f32]).collect::<Vec<_>>(),
        );
        let cuts = stage.drain();
        assert_eq!(cuts.iter().map(|cut| (cut.entity, volumes(cut))).collect::<Vec<_>>(), [(cube, vec![0.5, 0.5])]);
        assert!(stage.exists(above));
    }
}

#[test]
fn a_sword_cuts_once_what_it_reaches_if_it_is_fast() {
    for (steps, min_speed, count) in [(1, 1.0, 1), (30, 1.0, 1), (30, 50.0, 0)] {
        let mut stage = Stage::new();
        for z in [0.0, -4.0] {
            stage.spawn(Cuboid::default(), (Sliceable::default(), Transform::from_xyz(0.0, 0.0, z)));
        }
        let mut blade = Blade::new(Vec3::Z, -Vec3::Z);
        blade.min_speed = min_speed;
        let sword = stage.world_mut().spawn(blade).id();
        for step in [0].into_iter().chain(0..=steps) {
            stage.insert(sword, Transform::from_xyz(0.25, 2.0 - 4.0 * step as f32 / steps as f32, 0.0));
            stage.update();
        }
        let cuts = stage.drain();
        assert!(cuts.len() == count && cuts.iter().all(|cut| volumes(cut).contains(&0.25)));
    }
}

#[test]
fn a_sword_that_physics_moves_in_only_some_frames_cuts_once() {
    let mut stage = Stage::new();
    stage.spawn(Cuboid::default(), Sliceable::default());
    let sword = stage.world_mut().spawn(Blade::new(Vec3::Z, -Vec3::Z)).id();
    for frame in 0..40 {
        let step = (frame / 2) as f32;
        stage.insert(sword, Transform::from_xyz(0.01 * step * step - 0.9, 2.0 - 0.2 * step, 0.0));
        stage.update();
    }
    assert_eq!(stage.drain().len(), 1);
}

#[test]
fn the_readme_runs() {
    let mut stage = Stage::new();
    let (melon, [rind, flesh]) =
        (stage.add::<Mesh>(Cuboid::default()), [Color::WHITE; 2].map(|color| stage.add::<StandardMaterial>(color)));
    let mut commands = stage.world_mut().commands();
    commands.spawn((Camera3d::default(), Transform::from_xyz(0.0, 0.0, 5.0), SwipeSlicer::default()));
    commands
        .spawn((Mesh3d(melon), MeshMaterial3d(rind), Sliceable::with_cap(flesh)))
        .observe(|click: On<Pointer<Click>>| info!("clicked at {:?}", click.hit.position));
    stage.world_mut().flush();
    let camera = stage.world_mut().query_filtered::<Entity, With<SwipeSlicer>>().single(stage.world()).unwrap();
    stage.give_window(camera);
    stage.drag(PointerId::Mouse, &[[400.0, 100.0], [400.0, 500.0]]);
    assert_eq!(volumes(&stage.cuts(1)[0]), [0.5, 0.5]);
}

#[test]
fn a_curved_swipe_takes_out_a_corner() {
    let mut stage = Stage::new();
    stage.camera(SwipeSlicer::default().curved(0.0));
    stage.spawn(Cuboid::default(), Sliceable::default());
    stage.drag(PointerId::Mouse, &[[400.0, 100.0], [400.0, 200.0], [400.0, 300.0], [500.0, 300.0], [600.0, 300.0]]);
    let found = volumes(&stage.drain()[0]);
    assert!(found.len() == 2 && found.iter().any(|volume| (volume - 0.25).abs() < 0.01), "{found:?}");
}
