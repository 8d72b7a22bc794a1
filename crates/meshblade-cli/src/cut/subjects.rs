//! What is cut: each of the model's objects, or all of them as one.

use meshblade::{Mesh, Scene, Transform};
use meshblade_io::{Model, Part};

use crate::args::PieceFlags;
use crate::workspace::{Failure, Workspace, timed};

pub struct Subject {
    pub name: String,
    pub to_world: Transform,
    /// Its place among the model's objects. `None` for the whole.
    object: Option<usize>,
}

impl Subject {
    pub fn is_whole(&self) -> bool {
        self.object.is_none()
    }

    /// What is written and drawn for its mesh, or for a piece of that.
    pub fn parts(&self, model: &Model, mesh: &Mesh) -> Result<Vec<Part>, Failure> {
        Ok(self.object.map_or_else(|| model.parts_of(mesh), |object| Ok(vec![Part::new(object, mesh.clone())]))?)
    }
}

/// Leaves the subjects in the workspace's scene, each with its place among them as its tag.
pub fn stage(workspace: &mut Workspace<'_>, args: &PieceFlags) -> Result<Vec<Subject>, Failure> {
    let Workspace { model, scene, ids, timings, .. } = workspace;
    if args.whole && !ids.is_empty() {
        let (whole, to_world) = timed(&mut timings.prepare, || model.whole())?;
        *scene = Scene::new();
        *ids = vec![scene.insert(whole.into(), to_world)?];
        let name = args.common.model.file_stem().unwrap_or_default().to_string_lossy().into();
        return Ok(vec![Subject { name, to_world, object: None }]);
    }
    if !args.cap.inside.is_empty() {
        ids.iter().zip(model.objects()).try_for_each(|(id, object)| scene.set_mesh(*id, object.mesh().clone()))?;
    }
    let objects = model.objects().iter().enumerate();
    Ok(objects
        .map(|(at, object)| Subject { name: object.name().into(), to_world: *object.transform(), object: Some(at) })
        .collect())
}
