//! One core mesh for each list of mesh assets, which instances share.

use std::sync::Arc;

use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::tasks::{AsyncComputeTaskPool, Task, futures::check_ready};

use super::{Index, PICKED, SLICED, Solid};
use crate::convert::{Format, Gathered, Unusable};

/// A mesh with no more triangles is built at once, in under a millisecond. Others go to the task pool.
const SMALL: usize = 2000;

/// A fault comes with the place of the part that has it.
type Built = Result<Option<(meshblade::Mesh, Arc<Format>)>, (usize, Unusable)>;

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

impl Build {
    /// `None` until the assets are loaded.
    fn start(solid: &Solid, assets: &Assets<Mesh>) -> Option<Self> {
        let meshes = solid.parts.iter().map(|part| assets.get(part.asset)).collect::<Option<Vec<_>>>()?;
        let mut gathered = Gathered::default();
        let added = meshes.iter().enumerate().try_for_each(|(at, mesh)| gathered.add(mesh).map_err(|why| (at, why)));
        let is_small = added.is_err() || gathered.triangle_count() <= SMALL;
        let build = move || added.and_then(|()| gathered.build().map_err(|why| (0, why)));
        let state = if is_small {
            State::Done(build())
        } else {
            State::Running(AsyncComputeTaskPool::get().spawn(async { build() }))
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
            build.is_outdated |= key.iter().any(|id| edited.contains(id));
            let is_useless = build.is_outdated && matches!(build.state, State::Done(_));
            !is_useless && !key.iter().any(|id| gone.contains(id))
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
        let ids = solid.assets();
        if !builds.contains_key(&ids) {
            builds.extend(Build::start(solid, &assets).map(|build| (ids.clone(), build)));
        }
        let Some(build) = builds.get_mut(&ids) else { return true };
        let is_outdated = build.is_outdated;
        let Some(built) = build.poll() else { return true };
        solid.built.take().into_iter().for_each(|built| _ = (scene.remove(built.0), keys_by_object.remove(&built.0)));
        match built {
            Ok(Some((mesh, format))) => {
                let Ok(id) = scene.insert(mesh.clone(), meshblade::Transform::IDENTITY) else { return false };
                scene
                    .get_mut(id)
                    .into_iter()
                    .for_each(|object| object.layers = PICKED | if solid.is_sliceable { SLICED } else { 0 });
                solid.parts.iter_mut().enumerate().for_each(|(at, part)| part.submesh = at);
                solid.built = Some((id, format.clone()));
                keys_by_object.insert(id, *key);
                unplaced.push(*key);
            }
            Err((at, why)) if warned.insert(ids[*at]) => {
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
