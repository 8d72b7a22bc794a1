use bevy::mesh::VertexAttributeValues;
use bevy::mesh::morph::{MeshMorphWeights, MorphAttributes};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy_meshblade::prelude::*;
use meshblade_testkit::shapes::voxels;

use crate::stage::{Stage, near, volumes};

/// A bar along x from 0 to 2, whose forearm points up from x = 1. Returns the mesh's entity, and the elbow.
pub fn arm(stage: &mut Stage, sliceable: Sliceable) -> [Entity; 2] {
    let soup = voxels([10, 1, 1], |_| true).mapped(|[x, y, z]| [x * 0.2, y * 0.2 - 0.1, z * 0.2 - 0.1]);
    let weights: Vec<_> = soup
        .positions
        .iter()
        .map(|point| ((point[0] - 0.8) / 0.4).clamp(0.0, 1.0))
        .map(|far| [1.0 - far, far, 0.0, 0.0])
        .collect();
    let mesh = Mesh::new(default(), default())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_JOINT_INDEX,
            VertexAttributeValues::Uint16x4(vec![[0, 1, 0, 0]; weights.len()]),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, weights)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, soup.positions)
        .with_inserted_indices(bevy::mesh::Indices::U32(soup.triangles.into_flattened()));
    let bar = stage.spawn(mesh, sliceable);
    let shoulder = stage.world_mut().spawn((Transform::default(), ChildOf(bar))).id();
    let bent = Transform::from_xyz(1.0, 0.0, 0.0).with_rotation(Quat::from_rotation_z(90f32.to_radians()));
    let elbow = stage.world_mut().spawn((bent, ChildOf(shoulder))).id();
    let inverse_bindposes =
        stage.add::<SkinnedMeshInverseBindposes>(vec![Mat4::IDENTITY, Mat4::from_translation(-Vec3::X)]);
    stage.insert(bar, SkinnedMesh { inverse_bindposes, joints: vec![shoulder, elbow] });
    [bar, elbow]
}

pub fn piece_at(stage: &mut Stage, x: f32, y: f32) -> Option<Entity> {
    stage.pick(x, y).map(|hit| stage.get::<ChildOf>(hit.entity).0)
}

#[test]
fn skinned_pieces_go_on_animating() {
    let mut stage = Stage::new();
    let [_, elbow] = arm(&mut stage, Sliceable::default());
    assert!(near(stage.pick(1.0, 0.75).unwrap().distance, 4.9) && stage.pick(1.75, 0.0).is_none());
    let cut = stage.slice(Vec3::Y * 0.5, Vec3::Y);
    assert_eq!(volumes(&cut)[0], 0.02);
    for part in cut.pieces.iter().flat_map(|piece| stage.get::<Children>(piece.entity).iter()) {
        let mesh = stage.world().resource::<Assets<Mesh>>().get(stage.get::<Mesh3d>(part)).unwrap();
        assert!(
            mesh.contains_attribute(Mesh::ATTRIBUTE_JOINT_INDEX) && stage.get::<SkinnedMesh>(part).joints[1] == elbow
        );
    }
    stage.insert(elbow, Transform::from_xyz(1.0, 0.0, 0.0));
    let found = [[1.75, 0.0], [1.4, 0.0], [1.0, 0.75]].map(|[x, y]| piece_at(&mut stage, x, y));
    assert_eq!(found, [Some(cut.pieces[0].entity), Some(cut.pieces[1].entity), None]);
    assert_eq!(volumes(&stage.slice(Vec3::X * 1.9, Vec3::X)), [0.004, 0.016]);
    assert!(!stage.exists(cut.pieces[0].entity) && stage.exists(elbow));
}

#[test]
fn a_dropped_limb_keeps_its_pose() {
    let mut stage = Stage::new();
    let [_, elbow] = arm(&mut stage, Sliceable::default().dropping_limbs());
    let cut = stage.slice(Vec3::Y * 0.5, Vec3::Y);
    let [limb, body] = [0, 1].map(|at| cut.pieces[at].entity);
    assert!(!stage.get::<Piece>(limb).is_animated && stage.get::<Piece>(body).is_animated);
    stage.insert(elbow, Transform::from_xyz(1.0, 0.0, 0.0));
    assert_eq!([piece_at(&mut stage, 1.0, 0.75), piece_at(&mut stage, 1.4, 0.0)], [Some(limb), Some(body)]);
    assert!(near(stage.drawn(limb).mass().center()[1], 0.75));
}

#[test]
fn morphs_are_picked_and_kept() {
    let mut stage = Stage::new();
    let targets = [Vec3::ZERO, Vec3::Y * 2.0].map(|shift| [MorphAttributes::new(shift, Vec3::ZERO, Vec3::ZERO); 24]);
    let weights = stage.world_mut().spawn(MorphWeights::new(vec![0.0, 1.0], None).unwrap()).id();
    let mesh = Mesh::from(Cuboid::default()).with_morph_targets(targets.concat());
    stage.spawn(mesh, (Sliceable::default(), MeshMorphWeights::Reference(weights)));
    assert!(stage.pick(0.0, 2.0).is_some() && stage.pick(0.0, 0.0).is_none());
    let cut = stage.slice(Vec3::Y * 2.25, Vec3::Y);
    stage.insert(weights, MorphWeights::new(vec![0.0, 0.0], None).unwrap());
    assert_eq!(piece_at(&mut stage, 0.0, 0.4), Some(cut.pieces[0].entity));
    let cap = stage.get::<Mesh3d>(stage.get::<Children>(cut.pieces[0].entity)[1]);
    let cap = stage.world().resource::<Assets<Mesh>>().get(cap).unwrap();
    assert_eq!(cap.morph_targets().unwrap()[cap.count_vertices()].position, Vec3::Y * 2.0);
}
