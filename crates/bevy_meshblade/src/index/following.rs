//! Transforms, poses and visibility.

use bevy::ecs::system::SystemParam;
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use meshblade::Pose;

use super::{Index, QueryAll, Solid};
use crate::convert::{Format, placement};
use crate::sliceable::{Piece, Sliceable};
use crate::structures::Shard;

#[derive(SystemParam)]
pub struct Rigs<'w, 's> {
    rigged: Query<'w, 's, Entity, Or<(With<SkinnedMesh>, With<MeshMorphWeights>)>>,
    skins: Query<'w, 's, &'static SkinnedMesh>,
    morphs: Query<'w, 's, &'static MeshMorphWeights>,
    transforms: QueryAll<'w, 's, &'static GlobalTransform>,
    weights: Query<'w, 's, &'static MorphWeights>,
    bind_poses: Option<Res<'w, Assets<SkinnedMeshInverseBindposes>>>,
}

impl Rigs<'_, '_> {
    /// Bevy's joints lead to the world, and the core's to the mesh's space, which is that of `frame`.
    fn joints(&self, frame: Entity, skin: &SkinnedMesh) -> Option<Vec<[[f64; 4]; 4]>> {
        let in_world = |entity| Some(self.transforms.get(entity).ok()?.to_matrix().as_dmat4());
        let (to_mesh, binds) = (in_world(frame)?.inverse(), self.bind_poses.as_ref()?.get(&skin.inverse_bindposes)?);
        let matrix =
            |(joint, bind): (&Entity, &Mat4)| Some((to_mesh * in_world(*joint)? * bind.as_dmat4()).to_cols_array_2d());
        skin.joints.iter().zip(binds.iter()).map(matrix).collect()
    }

    fn weights_of(&self, part: Entity) -> Option<&[f32]> {
        match self.morphs.get(part).ok()? {
            MeshMorphWeights::Value { weights } => Some(weights),
            MeshMorphWeights::Reference(holder) => Some(self.weights.get(*holder).ok()?.weights()),
        }
    }

    /// In a model, each part has weights of its own.
    fn morph_weights(&self, solid: &Solid, format: &Format) -> Vec<f32> {
        if format.model.is_none() {
            return self.weights_of(solid.parts[0].entity).unwrap_or_default().into();
        }
        let mut all = Vec::new();
        for part in &solid.parts {
            let Some(weights) = self.weights_of(part.entity) else { continue };
            let targets = format.submesh(part.submesh).morphs.clone();
            all.resize(all.len().max(targets.end.into()), 0.0);
            targets.zip(weights).for_each(|(target, weight)| all[usize::from(target)] = *weight);
        }
        all
    }

    /// `None` for what is rigid, and for a rig that is broken or still loading.
    fn pose(&self, solid: &Solid, format: &Format) -> Option<Pose> {
        let weights = self.morph_weights(solid, format);
        let pose = match solid.skin(|part| self.skins.get(part).ok()) {
            Some(skin) => Pose::new().with_joints(&self.joints(solid.frame(), skin)?).ok()?,
            None => (!weights.is_empty()).then(Pose::new)?,
        };
        pose.with_morphs(&weights).ok()
    }
}

pub fn follow(
    mut index: ResMut<Index>,
    changed: QueryAll<Entity, (With<Mesh3d>, Or<(Changed<GlobalTransform>, Changed<InheritedVisibility>)>)>,
    visibilities: QueryAll<&InheritedVisibility>,
    pieces: Query<(&Sliceable, &Children, Has<Shard>), (With<Piece>, Changed<Sliceable>)>,
    rigs: Rigs,
) {
    let Index { scene, solids, unplaced, wholes, .. } = &mut *index;
    let built = |key: Entity| solids.get(&key).and_then(|solid| Some((solid, solid.built.as_ref()?)));
    let is_apart = |key: &Entity| !wholes.contains(key);
    let moved = changed.iter().chain(unplaced.drain(..)).filter(is_apart).chain(wholes.iter().copied());
    for (solid, (id, _)) in moved.filter_map(built) {
        let to_world = rigs.transforms.get(solid.frame()).ok().and_then(placement);
        let is_placed = to_world.is_some_and(|to_world| scene.set_transform(*id, to_world).is_ok());
        let Ok(object) = scene.get_mut(*id) else { continue };
        object.layers = if is_placed { solid.layers() } else { 0 };
        object.visible =
            solid.parts.iter().any(|part| visibilities.get(part.entity).is_ok_and(|visibility| visibility.get()));
    }
    for (sliceable, children, is_held) in &pieces {
        if let Some(object) = children.iter().find_map(built).and_then(|(_, (id, _))| scene.get_mut(*id).ok()) {
            // The budget must not retire what stands.
            object.importance = if is_held { f32::INFINITY } else { sliceable.importance };
        }
    }
    for (solid, (id, format)) in rigs.rigged.iter().filter(is_apart).chain(wholes.iter().copied()).filter_map(built) {
        // Without a new pose, the last one stays.
        rigs.pose(solid, format).and_then(|pose| scene.set_pose(*id, &pose).ok());
    }
}
