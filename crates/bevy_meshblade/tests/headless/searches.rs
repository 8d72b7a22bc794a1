use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_meshblade::meshblade::{Capsule, DecalBox, Sweep};
use bevy_meshblade::{MeshSearch, view_of};

use crate::stage::{Stage, near};

#[test]
fn every_question_sees_what_is_shown_and_accepted() {
    let mut stage = Stage::new();
    let [left, right] = [-1.0, 2.0].map(|x| stage.spawn(Cuboid::default(), Transform::from_xyz(x, 0.0, 0.0)));
    stage.spawn(Cuboid::default(), Visibility::Hidden);
    stage.camera(());
    stage.update();
    let ask = move |search: MeshSearch, camera: Single<(&Camera, &GlobalTransform)>| {
        let nearest = search.nearest(Vec3::ZERO, 9.0, |mesh| mesh != left).unwrap().unwrap();
        assert!(nearest.entity == right && near(nearest.distance, 1.5));
        assert!(search.nearest(Vec3::NAN, 1.0, |_| true).is_err());
        assert_eq!(
            [0.0, 2.0].map(|x| search.objects_containing(Vec3::X * x, |_| true).unwrap()),
            [vec![], vec![right]]
        );
        let sweep = Sweep::new(Capsule::ball([0, 0, 0], 0.25).unwrap(), [1, 0, 0], 9.0).unwrap();
        let touch = search.sweep(&sweep, |_| true).unwrap();
        assert!(near(touch.hit.distance, 1.25) && touch.normal.abs_diff_eq(Vec3::NEG_X, 1e-5));
        assert_eq!(search.objects_overlapping(Capsule::ball([0, 0, 0], 1.0).unwrap(), |_| true), [left]);
        let marquee = view_of(camera.0, camera.1).unwrap().marquee([420, 0], [800, 600]).unwrap();
        assert_eq!(search.select(&marquee, |_| true).iter().map(|hit| hit.entity).collect::<Vec<_>>(), [right; 12]);
        let decals = search
            .decals(&DecalBox::new([2.0, 0.0, 0.5], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0], [0.5; 3]).unwrap(), |_| true);
        let area: f32 = decals[0].mesh.triangles().unwrap().map(|triangle| triangle.area()).sum();
        assert!(decals.len() == 1 && decals[0].parent == right && near(area, 0.25));
    };
    stage.world_mut().run_system_once(ask).unwrap();
}
