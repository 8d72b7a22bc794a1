//! Questions about what is drawn that are not rays.

use bevy::ecs::system::SystemParam;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use meshblade::{Decal, DecalBox, Lasso, Object, ObjectId, SceneHit, SceneSearch, Sweep, Volume};

use crate::convert::{export_decal, narrow};
use crate::index::{Index, PICKED};
use crate::picking::{MeshHit, Shown};

/// Where a moving ball or capsule first touches a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshTouch {
    /// The point of the mesh. Its distance is how far the shape has moved.
    pub hit: MeshHit,
    /// The unit direction to slide by, from the mesh to the shape.
    pub normal: Vec3,
    /// How deep the shape already is at its start.
    pub depth: f32,
}

/// The triangles of one solid that a decal box draws on, with the picture's UVs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MeshDecal {
    /// Spawn the mesh as a child of this, with `Pickable::IGNORE` and a material that has a depth bias.
    pub parent: Entity,
    /// In the parent's space, at rest.
    pub mesh: Mesh,
    /// Add this too, if there is one.
    pub skin: Option<SkinnedMesh>,
}

/// Asks about the visible meshes as they were last drawn, in the world. Both faces of a triangle count.
///
/// Each call sees only the mesh entities that `accept` allows. A point that is not finite, or a negative distance, is an
/// error.
#[derive(SystemParam)]
pub struct MeshSearch<'w, 's> {
    index: Res<'w, Index>,
    shown: Shown<'w, 's>,
    skins: Query<'w, 's, &'static SkinnedMesh>,
}

impl MeshSearch<'_, '_> {
    fn entity(&self, hit: &SceneHit<'_>) -> Option<Entity> {
        self.index.solid_of(hit.object)?.part_for(hit.submesh())
    }

    fn described(&self, hit: &SceneHit<'_>) -> Option<MeshHit> {
        Some(MeshHit::new(self.entity(hit)?, hit))
    }

    /// Of the triangles of the meshes that are shown and accepted.
    fn ask<'a, T>(&'a self, accept: impl Fn(Entity) -> bool, question: impl FnOnce(SceneSearch<'a, '_>) -> T) -> T {
        let takes = |hit: &SceneHit<'_>| self.entity(hit).is_some_and(|mesh| self.shown.contains(mesh) && accept(mesh));
        question(self.index.scene.search().layers(PICKED).filter(&takes))
    }

    /// The nearest point of any surface that is `within` a distance.
    pub fn nearest(
        &self,
        point: Vec3,
        within: f32,
        accept: impl Fn(Entity) -> bool,
    ) -> meshblade::Result<Option<MeshHit>> {
        let hit = self.ask(accept, |search| search.nearest(point.to_array(), within.into()))?;
        Ok(hit.and_then(|hit| self.described(&hit)))
    }

    /// For each solid that a point is inside of, one of its meshes.
    pub fn objects_containing(&self, point: Vec3, accept: impl Fn(Entity) -> bool) -> meshblade::Result<Vec<Entity>> {
        let mesh_of = |id: ObjectId| {
            let mut meshes = self.index.solid_of(id)?.parts.iter().map(|part| part.entity);
            meshes.find(|mesh| self.shown.contains(*mesh) && accept(*mesh))
        };
        let (takes, mut objects) = (|id, _: &Object| mesh_of(id).is_some(), Vec::new());
        self.index.scene.search().layers(PICKED).objects(&takes).objects_containing(point.to_array(), &mut objects)?;
        Ok(objects.into_iter().filter_map(mesh_of).collect())
    }

    /// Where a moving ball or capsule first touches.
    pub fn sweep(&self, sweep: &Sweep, accept: impl Fn(Entity) -> bool) -> Option<MeshTouch> {
        let touch = self.ask(accept, |search| search.sweep(sweep))?;
        Some(MeshTouch { hit: self.described(&touch.hit)?, normal: narrow(touch.normal), depth: touch.depth as f32 })
    }

    /// The meshes that have a triangle in a ball, a capsule or a box.
    pub fn objects_overlapping(&self, volume: impl Into<Volume>, accept: impl Fn(Entity) -> bool) -> Vec<Entity> {
        let mut hits = Vec::new();
        self.ask(accept, |search| search.overlapping(volume, &mut hits));
        let mut meshes: Vec<_> = hits.iter().filter_map(|hit| self.entity(hit)).collect();
        meshes.sort_unstable();
        meshes.dedup();
        meshes
    }

    /// A hit for each triangle in a lasso or a marquee, which [`view_of`](crate::view_of) a camera makes.
    pub fn select(&self, lasso: &Lasso, accept: impl Fn(Entity) -> bool) -> Vec<MeshHit> {
        let mut hits = Vec::new();
        self.ask(accept, |search| search.select(lasso, &mut hits));
        hits.iter().filter_map(|hit| self.described(hit)).collect()
    }

    /// A mesh for each solid that a decal box draws on.
    pub fn decals(&self, decal_box: &DecalBox, accept: impl Fn(Entity) -> bool) -> Vec<MeshDecal> {
        let mut decals = Vec::new();
        let add = |object, decal: &Decal| {
            let Some(solid) = self.index.solid_of(object) else { return };
            let skin = solid.skin(|part| self.skins.get(part).ok()).cloned();
            decals.push(MeshDecal { parent: solid.frame(), mesh: export_decal(decal, skin.is_some()), skin });
        };
        self.ask(accept, |search| search.decals(decal_box, &mut Decal::new(), add));
        decals
    }
}
