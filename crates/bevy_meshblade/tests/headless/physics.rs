use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_meshblade::prelude::*;

use crate::stage::{Stage, near};

#[test]
fn pieces_share_the_mass_and_inherit_the_motion() {
    let mut stage = Stage::new();
    stage.settings().push_speed = 0.5;
    let body =
        (RigidBody::Dynamic, Mass(8.0), LinearVelocity(Vec3::Z), AngularVelocity(Vec3::Z * 2.0), Friction::new(0.9));
    stage.spawn(Cuboid::default(), (Sliceable::default(), Transform::from_scale(Vec3::new(4.0, 1.0, 1.0)), body));
    let cut = stage.slice(Vec3::X, Vec3::X);
    for (piece, (mass, velocity, length)) in
        cut.pieces.iter().zip([(2.0, [0.5, 3.0, 1.0], 1.0), (6.0, [-0.5, -1.0, 1.0], 3.0)])
    {
        let entity = stage.world().entity(piece.entity);
        assert!(near(entity.get::<Mass>().unwrap().0, mass) && entity.get() == Some(&Friction::new(0.9)));
        assert!(entity.get::<LinearVelocity>().unwrap().abs_diff_eq(velocity.into(), 1e-4));
        assert!(
            entity
                .get::<Collider>()
                .unwrap()
                .aabb(Vec3::ZERO, Quat::IDENTITY)
                .max
                .abs_diff_eq(Vec3::new(length, 1.0, 1.0) / 2.0, 1e-3)
        );
        assert!(near((entity.get::<AngularInertia>().unwrap().tensor() * Vec3::X).x, mass / 6.0));
    }
}

#[test]
fn pieces_fall_and_come_to_rest_on_the_floor() {
    let mut stage = Stage::with(PhysicsPlugins::default());
    stage.world_mut().spawn((RigidBody::Static, Collider::half_space(Vec3::Y)));
    stage.spawn(Cuboid::new(4.0, 1.0, 1.0), (Sliceable::default(), Transform::from_xyz(0.0, 1.5, 0.0)));
    let cut = stage.slice(Vec3::ZERO, Vec3::X);
    (0..150).for_each(|_| stage.update());
    let places: Vec<_> = cut.pieces.iter().map(|piece| stage.get::<Transform>(piece.entity).translation).collect();
    assert!(places.iter().all(|place| (place.y - 0.5).abs() < 0.03) && places[0].x - places[1].x > 2.1, "{places:?}");
}

#[test]
fn the_nodes_of_one_body_share_its_mass_and_leave_no_collider_behind() {
    let mut stage = Stage::new();
    let root = stage.world_mut().spawn((Sliceable::default(), RigidBody::Dynamic, Mass(9.0))).id();
    let [outer, beside] =
        [0.0, 5.0].map(|x| stage.spawn(Cuboid::default(), (Transform::from_xyz(x, 0.0, 0.0), ChildOf(root))));
    let inner = stage.spawn(Cuboid::default(), (Transform::from_xyz(0.0, 2.0, 0.0), ChildOf(outer)));
    let stand_in =
        stage.world_mut().spawn((Collider::cuboid(1.0, 1.0, 1.0), Transform::default(), ChildOf(inner))).id();
    stage.world_mut().write_message(Slice::plane(Vec3::ZERO, Vec3::X));
    let cuts = stage.cuts(2);
    assert!(
        cuts.iter().all(
            |cut| cut.entity == root && cut.pieces.iter().all(|piece| near(stage.get::<Mass>(piece.entity).0, 1.5))
        )
    );
    assert!(
        near(stage.get::<Mass>(root).0, 3.0)
            && stage.exists(beside)
            && !stage.exists(stand_in)
            && stage.count::<Collider>() == 4
    );
}

#[test]
fn a_dropped_piece_takes_its_share_of_the_mass_with_it() {
    let mut stage = Stage::new();
    stage.settings().limits.min_volume = 0.3;
    stage.spawn(Cuboid::default(), (Sliceable::default(), RigidBody::Dynamic, Mass(8.0)));
    let cut = stage.slice(Vec3::X * 0.25, Vec3::X);
    assert!(cut.pieces.len() == 1 && near(stage.get::<Mass>(cut.pieces[0].entity).0, 6.0));
}
