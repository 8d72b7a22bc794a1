use bevy::animation::AnimatedBy;
use bevy::mesh::morph::{MeshMorphWeights, MorphAttributes};
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use bevy_meshblade::prelude::*;

use crate::rigs::{arm, piece_at};
use crate::stage::{Stage, near, volumes};

type Paint = MeshMaterial3d<StandardMaterial>;

/// The bent arm, with a rigid glove round its end at (1, 1). Returns the root and the elbow.
pub fn gloved_arm(stage: &mut Stage) -> [Entity; 2] {
    let root = stage.world_mut().spawn((Sliceable::whole(), Name::new("arm"))).id();
    let [bar, elbow] = arm(stage, Sliceable::default());
    stage.world_mut().entity_mut(bar).remove::<Sliceable>().insert(ChildOf(root));
    stage.spawn(Cuboid::from_length(0.4), (Transform::from_xyz(1.0, 0.0, 0.0), ChildOf(elbow)));
    [root, elbow]
}

#[test]
fn a_limb_comes_off_with_its_glove_and_the_body_goes_on() {
    let mut stage = Stage::new();
    let [root, elbow] = gloved_arm(&mut stage);
    let cut = stage.slice(Vec3::Y * 0.95, Vec3::Y);
    let [limb, body] = [0, 1].map(|at| cut.pieces[at].entity);
    assert!(cut.pieces[0].joint == Some(elbow) && stage.world().get::<ChildOf>(limb).is_none());
    assert!(stage.get::<ChildOf>(body).0 == root && stage.get::<Children>(limb).len() == 2);
    assert!(stage.get::<Children>(body).iter().all(|part| stage.get::<SkinnedMesh>(part).joints.contains(&elbow)));

    stage.insert(elbow, Transform::from_xyz(1.0, 0.0, 0.0));
    assert_eq!([piece_at(&mut stage, 1.15, 1.1), piece_at(&mut stage, 1.9, 0.15)], [Some(limb), Some(body)]);
    let again = stage.slice(Vec3::X * 0.25, Vec3::NEG_X);
    assert!(volumes(&again)[0] == 0.01 && stage.get::<ChildOf>(again.pieces[1].entity).0 == root);
}

#[test]
fn a_prop_is_cut_as_one_with_its_insides_and_without_what_is_hidden() {
    let mut stage = Stage::new();
    let [crust, icing, crumb] = [Color::WHITE; 3].map(|color| stage.add::<StandardMaterial>(color));
    let cake = stage.world_mut().spawn(Sliceable::whole().with_inside(&crust, crumb.clone())).id();
    for (y, paint) in [(0.0, &crust), (1.0, &icing)] {
        stage
            .spawn(Cuboid::default(), (MeshMaterial3d(paint.clone()), Transform::from_xyz(0.0, y, 0.0), ChildOf(cake)));
    }
    stage.spawn(Cuboid::from_length(3.0), (Visibility::Hidden, ChildOf(cake)));
    let cut = stage.slice(Vec3::ZERO, Vec3::X);
    assert!(volumes(&cut) == [1.0, 1.0] && !stage.exists(cake));
    let parts = stage.get::<Children>(cut.pieces[0].entity);
    let paints: Vec<_> = parts.iter().filter_map(|part| Some(stage.world().get::<Paint>(part)?.0.clone())).collect();
    assert_eq!(paints, [crust, icing, crumb]);
}

#[test]
fn a_node_that_the_game_or_a_clip_moves_is_followed() {
    for is_animated in [false, true] {
        let mut stage = Stage::new();
        let tank = stage.spawn(Cuboid::default(), Sliceable::whole());
        let turret = stage.spawn(Cuboid::from_length(0.5), (Transform::from_xyz(0.0, 0.7, 0.0), ChildOf(tank)));
        if is_animated {
            stage.insert(turret, AnimatedBy(tank));
        }
        for y in [0.7, 2.0, 3.0] {
            stage.insert(turret, Transform::from_xyz(0.0, y, 0.0));
            assert!(stage.pick(0.0, y).is_some_and(|hit| hit.entity == turret && near(hit.distance, 4.75)));
        }
        let cut = stage.slice(Vec3::X * 0.1, Vec3::X);
        assert_eq!(
            (stage.get::<Piece>(cut.pieces[1].entity).is_animated, stage.exists(tank)),
            (is_animated, is_animated)
        );
    }
}

#[test]
fn each_part_of_a_body_keeps_its_own_morphs() {
    let mut stage = Stage::new();
    let root = stage.world_mut().spawn(Sliceable::whole()).id();
    let [_, second] = [(0.0, 2.0), (1.0, -2.0)].map(|(x, rise)| {
        let weights = stage.world_mut().spawn(MorphWeights::new(vec![0.0], None).unwrap()).id();
        let target = vec![MorphAttributes::new(Vec3::Y * rise, Vec3::ZERO, Vec3::ZERO); 24];
        let node = (MeshMorphWeights::Reference(weights), AnimatedBy(root), Transform::from_xyz(x, 0.0, 0.0));
        stage.spawn(Mesh::from(Cuboid::default()).with_morph_targets(target), (node, ChildOf(root)));
        weights
    });
    let cut = stage.slice(Vec3::Z * 0.25, Vec3::Z);
    let [front, body] = [0, 1].map(|at| cut.pieces[at].entity);
    stage.world_mut().despawn(front);
    stage.insert(second, MorphWeights::new(vec![1.0], None).unwrap());
    let found = [[0.0, 0.0], [1.0, 0.0], [1.0, -2.0]].map(|[x, y]| piece_at(&mut stage, x, y) == Some(body));
    assert_eq!(found, [true, false, true]);
    let drawn = stage.world().resource::<Assets<Mesh>>().get(stage.get::<Mesh3d>(stage.get::<Children>(body)[1]));
    assert!(drawn.unwrap().morph_targets().unwrap().iter().all(|delta| near(delta.position.y, -2.0)));
}

#[test]
fn a_mirrored_part_is_wound_for_the_material_that_it_had() {
    let mut stage = Stage::new();
    let root = stage.world_mut().spawn(Sliceable::whole()).id();
    let inverted = StandardMaterial { cull_mode: Some(bevy::render::render_resource::Face::Front), ..default() };
    let paint = MeshMaterial3d(stage.add::<StandardMaterial>(inverted));
    stage.spawn(Cuboid::default(), (paint, Transform::from_scale(Vec3::new(-1.0, 1.0, 1.0)), ChildOf(root)));
    assert!(near(stage.pick(0.2, 0.0).unwrap().distance, 4.5));
    let half = stage.slice(Vec3::ZERO, Vec3::X).pieces[0].entity;
    assert!(near(stage.drawn(half).mass().volume(), -0.5) && near(stage.pick(0.2, 0.0).unwrap().distance, 4.5));
}
