//! Transforms, poses and visibility.

use bevy::ecs::system::SystemParam;
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use meshblade::Pose;

use super::{Index, PICKED, SLICED};
use crate::convert::placement;
use crate::sliceable::{Piece, Sliceable};

#[derive(SystemParam)]
pub struct Rigs<'w, 's> {
    rigs: Query<
        'w,
        's,
        (Entity, Option<&'static SkinnedMesh>, Option<&'static MeshMorphWeights>),
        Or<(With<SkinnedMesh>, With<MeshMorphWeights>)>,
    >,
    transforms: Query<'w, 's, &'static GlobalTransform>,
    weights: Query<'w, 's, &'static MorphWeights>,
    bind_poses: Option<Res<'w, Assets<SkinnedMeshInverseBindposes>>>,
}

impl Rigs<'_, '_> {
    fn pose(&self, entity: Entity, skin: Option<&SkinnedMesh>, morphs: Option<&MeshMorphWeights>) -> Option<Pose> {
        let mut pose = Pose::new();
        if let Some(skin) = skin {
            // Bevy's joints lead to the world, and the core's to the mesh's space.
            let to_mesh = self.transforms.get(entity).ok()?.to_matrix().as_dmat4().inverse();
            let matrix = |(joint, bind): (&Entity, &Mat4)| {
                Some(
                    (to_mesh * self.transforms.get(*joint).ok()?.to_matrix().as_dmat4() * bind.as_dmat4())
                        .to_cols_array_2d(),
                )
            };
            let binds = self.bind_poses.as_ref()?.get(&skin.inverse_bindposes)?;
            pose = pose
                .with_joints(&skin.joints.iter().zip(binds.iter()).map(matrix).collect::<Option<Vec<_>>>()?)
                .ok()?;
        }
        match morphs {
            Some(MeshMorphWeights::Value { weights }) => pose.with_morphs(weights).ok(),
            Some(MeshMorphWeights::Reference(holder)) => {
                pose.with_morphs(self.weights.get(*holder).ok()?.weights()).ok()
            }
            None => Some(pose),
        }
    }
}

pub fn follow(
    mut index: ResMut<Index>,
    changed: Query<Entity, (With<Mesh3d>, Or<(Changed<GlobalTransform>, Changed<InheritedVisibility>)>)>,
    visibilities: Query<&InheritedVisibility>,
    pieces: Query<(&Sliceable, &Children), (With<Piece>, Changed<Sliceable>)>,
    rigs: Rigs,
) {
    let Index { scene, solids, unplaced, .. } = &mut *index;
    for key in changed.iter().chain(unplaced.drain(..)) {
        let Some((solid, (id, _))) = solids.get(&key).and_then(|solid| Some((solid, solid.built.as_ref()?))) else {
            continue;
        };
        let is_placed = rigs
            .transforms
            .get(key)
            .ok()
            .and_then(placement)
            .is_some_and(|to_world| scene.set_transform(*id, to_world).is_ok());
        let Ok(object) = scene.get_mut(*id) else { continue };
        object.layers = [0, PICKED, PICKED | SLICED][usize::from(is_placed) * (1 + usize::from(solid.is_sliceable))];
        object.visible =
            solid.parts.iter().any(|part| visibilities.get(part.entity).is_ok_and(|visibility| visibility.get()));
    }
    for (sliceable, children) in &pieces {
        let object = children.iter().find_map(|child| solids.get(&child)?.built.as_ref());
        object
            .and_then(|built| scene.get_mut(built.0).ok())
            .into_iter()
            .for_each(|object| object.importance = sliceable.importance);
    }
    for (key, skin, morphs) in &rigs.rigs {
        let built = solids.get(&key).and_then(|solid| solid.built.as_ref());
        // A rig that is broken or still loading leaves the last pose.
        built.and_then(|built| scene.set_pose(built.0, &rigs.pose(key, skin, morphs)?).ok());
    }
}
