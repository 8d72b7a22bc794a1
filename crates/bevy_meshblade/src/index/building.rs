//! One core mesh for each list of mesh assets, which instances share.

use std::sync::Arc;

use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::tasks::{AsyncComputeTaskPool, Task, futures::check_ready};

use super::{Index, Solid, Whole};
use crate::convert::{Format, Gathered, Unusable};

/// A mesh with no more triangles is built at once, in under a millisecond. Others go to the task pool.
const SMALL: usize = 2000;

/// A fault comes with the place of the part that has it.
type Built = Result<Option<(meshblade::Mesh, Arc<Format>)>, (usize, Unusable)>;

/// What a mesh is built from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub assets: Vec<AssetId<Mesh>>,
    /// The signature of a whole model.
    pub model: Option<u64>,
}

enum State {
    Running(Task<Built>),
    Done(Built),
}

pub struct Build {
    state: State,
    /// An asset has changed since. The build is finished all the same, or a mesh that is edited in every frame
    /// would never have one.
    is_outdated: bool,
}

impl State {
    fn begin(triangles: usize, build: impl FnOnce() -> Built + Send + 'static) -> Self {
        if triangles <= SMALL {
            return Self::Done(build());
        }
        Self::Running(AsyncComputeTaskPool::get().spawn(async { build() }))
    }

    fn of_primitives(meshes: &[&Mesh]) -> Self {
        let mut gathered = Gathered::default();
        match meshes.iter().enumerate().try_for_each(|(at, mesh)| gathered.add(mesh).map_err(|why| (at, why))) {
            Ok(()) => Self::begin(gathered.triangle_count(), || gathered.build().map_err(|why| (0, why))),
            Err(fault) => Self::Done(Err(fault)),
        }
    }

    fn of_model(whole: &Whole, rig: meshblade::Result<meshblade::Rig>, meshes: &[&Mesh]) -> Self {
        match rig.map_err(|cause| (0, cause.to_string())).and_then(|rig| whole.gather(rig, meshes)) {
            Ok(model) => {
                Self::begin(model.parts.iter().map(|part| part.mesh.triangle_count()).sum(), || model.build().map(Some))
            }
            Err(fault) => Self::Done(Err(fault)),
        }
    }
}

impl Build {
    /// `None` until the assets are loaded.
    fn start(
        solid: &Solid,
        assets: &Assets<Mesh>,
        binds: Option<&Assets<SkinnedMeshInverseBindposes>>,
    ) -> Option<Self> {
        let meshes = solid.parts.iter().map(|part| assets.get(part.asset)).collect::<Option<Vec<_>>>()?;
        let state = match &solid.whole {
            Some(whole) => State::of_model(whole, whole.rig(binds)?, &meshes),
            None => State::of_primitives(&meshes),
        };
        Some(Self { state, is_outdated: false })
    }

    fn poll(&mut self) -> Option<&Built> {
        if let State::Running(task) = &mut self.state {
            self.state = State::Done(check_ready(task)?);
        }
        if let State::Done(built) = &self.state { Some(built) } else { None }
    }
}

pub fn build(
    mut index: ResMut<Index>,
    mut events: MessageReader<AssetEvent<Mesh>>,
    assets: Res<Assets<Mesh>>,
    mut binds: Option<ResMut<Assets<SkinnedMeshInverseBindposes>>>,
    names: Query<NameOrEntity>,
    mut warned: Local<HashSet<AssetId<Mesh>>>,
) {
    let Index { scene, solids, keys_by_asset, keys_by_object, waiting, unplaced, builds, refilled, .. } = &mut *index;
    let (mut edited, mut gone) = (HashSet::new(), HashSet::new());
    for event in events.read() {
        match event {
            AssetEvent::Modified { id } if !refilled.remove(id) => _ = edited.insert(*id),
            AssetEvent::Removed { id } | AssetEvent::Unused { id } => {
                _ = (gone.insert(*id), warned.remove(id), refilled.remove(id))
            }
            _ => {}
        }
    }
    if !gone.is_empty() || !edited.is_empty() {
        builds.retain(|key, build| {
            build.is_outdated |= key.assets.iter().any(|id| edited.contains(id));
            let is_useless = build.is_outdated && matches!(build.state, State::Done(_));
            !is_useless && !key.assets.iter().any(|id| gone.contains(id))
        });
        waiting.extend(edited.iter().chain(&gone).filter_map(|id| keys_by_asset.get(id)).flatten());
        for key in gone.iter().filter_map(|id| keys_by_asset.get(id)).flatten() {
            if let Some(solid) = solids.get_mut(key) {
                solid
                    .built
                    .take()
                    .into_iter()
                    .for_each(|built| _ = (scene.remove(built.0), keys_by_object.remove(&built.0)));
            }
        }
    }

    waiting.retain(|key| {
        let Some(solid) = solids.get_mut(key) else { return false };
        let recipe = solid.recipe();
        if !builds.contains_key(&recipe) {
            builds.extend(Build::start(solid, &assets, binds.as_deref()).map(|build| (recipe.clone(), build)));
        }
        let Some(build) = builds.get_mut(&recipe) else { return true };
        let is_outdated = build.is_outdated;
        let Some(built) = build.poll() else { return true };
        solid.built.take().into_iter().for_each(|built| _ = (scene.remove(built.0), keys_by_object.remove(&built.0)));
        match built {
            Ok(Some((mesh, format))) => {
                let Ok(id) = scene.insert(mesh.clone(), meshblade::Transform::IDENTITY) else { return false };
                if let (Some(whole), Some(model), Some(binds)) = (&mut solid.whole, &format.model, &mut binds) {
                    whole.bind(&model.joints, binds);
                }
                solid.parts.iter_mut().enumerate().for_each(|(at, part)| part.submesh = at);
                solid.built = Some((id, format.clone()));
                keys_by_object.insert(id, *key);
                unplaced.push(*key);
            }
            Err((at, why)) if warned.insert(recipe.assets[*at]) => {
                let entity = solid.parts[*at].entity;
                let name = names
                    .get(entity)
                    .ok()
                    .and_then(|named| named.name)
                    .map_or(String::new(), |name| format!(" ({:?})", name.as_str()));
                warn!("The mesh of entity {entity}{name} cannot be picked or cut: {why}");
            }
            _ => {}
        }
        is_outdated
    });
    if !waiting.is_empty() {
        builds.retain(|_, build| !build.is_outdated || matches!(build.state, State::Running(_)));
    }
}
