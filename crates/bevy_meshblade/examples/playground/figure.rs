//! A skinned dancer, made of capsules that overlap, in rigid boots, mittens and a hat. It is cut as one model.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy_meshblade::prelude::*;

use crate::Mode;

/// Each limb's two ends in the plane of the figure, its radius, and how far it swings. The trunk is first.
const LIMBS: [([f32; 2], [f32; 2], f32, f32); 6] = [
    ([0.0, 1.25], [0.0, 1.9], 0.3, 0.13),
    ([0.0, 2.45], [0.0, 2.52], 0.28, 0.2),
    ([0.25, 1.98], [1.2, 1.98], 0.11, 0.55),
    ([-0.25, 1.98], [-1.2, 1.98], 0.11, 0.55),
    ([0.16, 1.1], [0.3, 0.14], 0.14, 0.1),
    ([-0.16, 1.1], [-0.3, 0.14], 0.14, 0.1),
];

/// The limb that wears each, its middle and its size.
const CLOTHES: [(usize, [f32; 3], [f32; 3]); 5] = [
    (1, [0.0, 2.8, 0.0], [0.5, 0.25, 0.5]),
    (2, [1.2, 1.98, 0.0], [0.3; 3]),
    (3, [-1.2, 1.98, 0.0], [0.3; 3]),
    (4, [0.3, 0.14, 0.08], [0.34, 0.3, 0.5]),
    (5, [-0.3, 0.14, 0.08], [0.34, 0.3, 0.5]),
];

#[derive(Component)]
struct Sway {
    angle: f32,
    lag: f32,
}

pub fn plugin(app: &mut App) {
    let is_laid = |mode: Res<Mode>| mode.is_changed() && *mode == Mode::Table;
    app.add_systems(Update, (spawn.run_if(is_laid).after(crate::read_keys), dance));
}

/// It bends at its middle, from one joint to the next.
fn limb(from: Vec3, to: Vec3, radius: f32, joint: u16) -> Mesh {
    let mesh = Capsule3d::new(radius, from.distance(to)).mesh().rings(12).build();
    let heights = mesh.attribute(Mesh::ATTRIBUTE_POSITION).and_then(|values| values.as_float3()).unwrap_or_default();
    let weights: Vec<_> = heights
        .iter()
        .map(|point| (point[1] * 2.5 + 0.5).clamp(0.0, 1.0))
        .map(|far| [1.0 - far, far, 0.0, 0.0])
        .collect();
    let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize());
    mesh.with_inserted_attribute(
        Mesh::ATTRIBUTE_JOINT_INDEX,
        VertexAttributeValues::Uint16x4(vec![[joint, joint + 1, 0, 0]; weights.len()]),
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, weights)
    .transformed_by(Transform::from_translation(from.midpoint(to)).with_rotation(turn))
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut bind_poses: ResMut<Assets<SkinnedMeshInverseBindposes>>,
) -> Result {
    let dough = materials.add(StandardMaterial { perceptual_roughness: 0.45, ..Color::srgb(1.0, 0.72, 0.2).into() });
    let jam = Sliceable::whole().with_inside(&dough, materials.add(Color::srgb(0.95, 0.25, 0.55)));
    let root = commands.spawn((jam, Name::new("dancer"), Transform::from_xyz(-2.9, 0.0, -1.6))).id();
    let (mut joints, mut limbs): (Vec<(Entity, Vec3)>, _) = (Vec::new(), Vec::new());
    for (from, to, radius, angle) in LIMBS {
        let [from, to] = [from, to].map(|end| Vec2::from(end).extend(0.0));
        limbs.push(limb(from, to, radius, joints.len() as u16));
        let mut parent = joints.get(1).copied().filter(|_| from.y > 1.5).unwrap_or((root, Vec3::ZERO));
        for (place, lag) in [(from, 0.0), (from.midpoint(to), 0.9)] {
            let local = (Transform::from_translation(place - parent.1), Visibility::Inherited);
            let joint = (local, Sway { angle, lag }, ChildOf(parent.0));
            parent = (commands.spawn(joint).id(), place);
            joints.push(parent);
        }
    }
    let mut body = limbs.remove(0);
    limbs.iter().try_for_each(|limb| body.merge(limb))?;
    let binds: Vec<_> = joints.iter().map(|joint| Mat4::from_translation(-joint.1)).collect();
    let skin =
        SkinnedMesh { inverse_bindposes: bind_poses.add(binds), joints: joints.iter().map(|joint| joint.0).collect() };
    let felt = materials.add(Color::srgb(0.15, 0.45, 0.85));
    for (limb, place, size) in CLOTHES {
        let (joint, joint_place) = joints[2 * limb + 1];
        let look = (Mesh3d(meshes.add(Cuboid::from_size(size.into()))), MeshMaterial3d(felt.clone()));
        commands.spawn((look, Transform::from_translation(Vec3::from(place) - joint_place), ChildOf(joint)));
    }
    commands.spawn((Mesh3d(meshes.add(body)), MeshMaterial3d(dough), skin, NoFrustumCulling, ChildOf(root)));
    Ok(())
}

fn dance(time: Res<Time>, mut joints: Query<(&Sway, &mut Transform)>) {
    for (sway, mut transform) in &mut joints {
        transform.rotation = Quat::from_rotation_z(sway.angle * (4.0 * time.elapsed_secs() - sway.lag).sin());
    }
}
