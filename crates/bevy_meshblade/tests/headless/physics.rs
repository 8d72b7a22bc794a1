use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_meshblade::meshblade::Pattern;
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

#[test]
fn a_body_of_child_colliders_keeps_the_rest_of_its_mass_and_passes_on_their_surface() {
    for (own_mass, each) in [(0.0, 1.0), (9.0, 4.0)] {
        let mut stage = Stage::with(PhysicsPlugins::default());
        let body = (RigidBody::Dynamic, Mass(own_mass), Friction::new(0.1), GravityScale(0.0));
        let root = stage.world_mut().spawn((Sliceable::default(), body)).id();
        let surface = (CollisionLayers::new(2, 4), Friction::new(0.9), Restitution::new(0.7));
        for x in [0.0, 3.0, 6.0] {
            let collider = (Collider::cuboid(1.0, 1.0, 1.0), surface);
            stage.spawn(Cuboid::default(), (collider, Transform::from_xyz(x, 0.0, 0.0), ChildOf(root)));
        }
        (0..4).for_each(|_| stage.update());
        let piece = stage.slice(Vec3::X * 6.0, Vec3::X).pieces[0].entity;
        (0..4).for_each(|_| stage.update());
        let [left, cut] = [root, piece].map(|body| stage.get::<ComputedMass>(body).value());
        assert!(near(left, 2.0 * each) && near(cut, 0.5 * each), "{left} {cut}");
        assert_eq!((*stage.get(piece), *stage.get(piece), *stage.get(piece)), surface);
    }
}

#[test]
fn a_compound_collider_leaves_a_hollow_empty() {
    for (hulls, is_filled) in [(1, true), (8, false), (0, true)] {
        let mut stage = Stage::new();
        stage.spawn(Torus::default(), Sliceable::default().with_colliders(hulls));
        let half = stage.slice(Vec3::ZERO, Vec3::X).pieces[0].entity;
        let (collider, place) = (stage.get::<Collider>(half), stage.get::<Transform>(half).translation);
        assert_eq!(collider.contains_point(place, Quat::IDENTITY, Vec3::X * 0.2), is_filled);
    }
}

#[test]
fn shards_fall_only_once_they_are_loose_and_as_one_body() {
    let mut stage = Stage::with(PhysicsPlugins::default());
    stage.add_pillar();
    let drums = crate::tools::shatter_pillar(&mut stage);
    (0..20).for_each(|_| stage.update());
    assert!(near(stage.get::<GlobalTransform>(drums[3]).translation().y, 3.5));
    stage.world_mut().despawn(drums[1]);
    let top = stage.next_loose().remove(0).entity;
    (0..100).for_each(|_| stage.update());
    let heights = [0, 2, 3].map(|at| stage.get::<GlobalTransform>(drums[at]).translation().y);
    assert!(Vec3::from(heights).abs_diff_eq(Vec3::new(0.5, 1.5, 2.5), 0.05), "{heights:?}");
    assert!(near(stage.get::<ComputedMass>(top).value(), 2.0));
}

#[test]
fn what_an_impact_leaves_moves_only_if_its_parent_did() {
    for kind in [RigidBody::Static, RigidBody::Dynamic] {
        let mut stage = Stage::new();
        stage.spawn(Cuboid::new(4.0, 4.0, 0.2), (Sliceable::default(), kind));
        let (rest, shards): (Vec<_>, Vec<_>) = (stage.cut(Slice::shatter(Pattern::impact(8, [0, 0, 0], 0.5))).pieces)
            .into_iter()
            .partition(|piece| piece.mass.volume() > 2.0);
        assert!(*stage.get::<RigidBody>(rest[0].entity) == kind && shards.len() > 3);
        assert!(shards.iter().all(|shard| stage.get::<RigidBody>(shard.entity).is_dynamic()));
    }
}
