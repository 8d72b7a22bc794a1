//! What every subcommand starts from: the model, posed, in a scene.

use std::fmt;
use std::io::Write;
use std::path::Path;
use std::time::Instant;

use meshblade::{Camera, Mesh, ObjectId, Scene, SceneHit, Transform};
use meshblade_io::{Model, Object, Output, ReadOptions};
use serde_json::{Value, json};

use crate::args::Common;
use crate::view::Viewpoint;
use crate::{interrupt, progress, table};

/// The scene's layers. Cuts take objects on any, and every object is on the first.
const EVERY_OBJECT: u32 = 1;
pub const VISIBLE: u32 = 2;
pub const SELECTABLE: u32 = 4;

pub enum Failure {
    /// Exit code 1.
    File(String),
    /// Exit code 2.
    Usage(String),
}

impl From<meshblade_io::Error> for Failure {
    fn from(error: meshblade_io::Error) -> Self {
        Self::File(error.to_string())
    }
}

/// Once a model is in its scene, only a flag or a lack of memory can be at fault.
impl From<meshblade::Error> for Failure {
    fn from(error: meshblade::Error) -> Self {
        match error {
            meshblade::Error::OutOfMemory { .. } => Self::File(error.to_string()),
            _ => Self::Usage(error.to_string()),
        }
    }
}

/// Seconds.
#[derive(Clone, Copy, Default)]
pub struct Timings {
    pub read: f64,
    pub prepare: f64,
    pub work: f64,
    pub export: f64,
    pub write: f64,
}

pub fn timed<T>(seconds: &mut f64, work: impl FnOnce() -> T) -> T {
    let (start, result) = (Instant::now(), work());
    *seconds += start.elapsed().as_secs_f64();
    result
}

impl Timings {
    pub fn json(&self) -> Value {
        json!({"read": self.read, "prepare": self.prepare, "work": self.work, "export": self.export, "write": self.write})
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [read, prepare, work, export, write] =
            [self.read, self.prepare, self.work, self.export, self.write].map(|seconds| seconds * 1e3);
        write!(
            f,
            "read {read:.2} ms, prepare {prepare:.2} ms, work {work:.2} ms, export {export:.2} ms, write {write:.2} ms"
        )
    }
}

pub struct Workspace<'a> {
    pub common: &'a Common,
    pub model: Model,
    /// Each object's tag is its place in the model.
    pub scene: Scene,
    pub ids: Vec<ObjectId>,
    pub threads: usize,
    pub timings: Timings,
    pub output: Output,
}

pub fn warn(file: &Path, warning: &str) {
    _ = writeln!(std::io::stderr(), "warning: {}", table::printable(&format!("{}: {warning}", file.display())));
}

fn read(common: &Common) -> Result<Model, Failure> {
    let mut options = ReadOptions::default();
    options.confine = common.confine;
    let spinner = progress::start("Reading", None);
    let model = Model::read_with(&common.model, &options)?;
    drop(spinner);
    model.warnings().iter().for_each(|warning| warn(&common.model, warning));
    if model.objects().is_empty() {
        warn(&common.model, "it has no triangles");
    }
    Ok(model)
}

/// Puts one of the model's objects, or a piece of it, into a scene.
pub fn insert(
    scene: &mut Scene,
    model: &Model,
    object: usize,
    mesh: &Mesh,
    to_world: Transform,
) -> meshblade::Result<ObjectId> {
    let (id, source) = (scene.insert(mesh.clone(), to_world)?, &model.objects()[object]);
    let inserted = scene.get_mut(id)?;
    inserted.tag = object as u64;
    inserted.layers =
        EVERY_OBJECT | (VISIBLE * u32::from(source.is_visible())) | (SELECTABLE * u32::from(source.is_selectable()));
    Ok(id)
}

fn animate(model: &mut Model, common: &Common) -> Result<(), Failure> {
    let names = model.animations();
    let animation = match &common.animation {
        Some(wanted) => {
            let found =
                names.iter().position(|name| name == wanted).or(wanted.parse().ok().filter(|at| *at < names.len()));
            found.ok_or_else(|| {
                Failure::Usage(format!("{} has no animation {wanted:?}; it has {names:?}", common.model.display()))
            })?
        }
        None if common.time.is_none() => return Ok(()),
        None if names.is_empty() => {
            warn(&common.model, "it has no animation, so --time changes nothing");
            return Ok(());
        }
        None => 0,
    };
    Ok(model.animate(animation, common.time.unwrap_or(0.0))?)
}

impl<'a> Workspace<'a> {
    pub fn open(common: &'a Common) -> Result<Self, Failure> {
        let (mut timings, mut scene) = (Timings::default(), Scene::new());
        let mut model = timed(&mut timings.read, || read(common))?;
        let ids = timed(&mut timings.prepare, || {
            animate(&mut model, common)?;
            let objects = model.objects().iter().enumerate();
            let ids = objects.map(|(at, object)| insert(&mut scene, &model, at, object.mesh(), *object.transform()));
            ids.collect::<meshblade::Result<_>>()
                .map_err(|cause| Failure::File(format!("{}: {cause}", common.model.display())))
        })?;
        let threads =
            common.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from);
        let output = Output::new();
        interrupt::undo_on_signal(output.staged_files());
        Ok(Self { common, model, scene, ids, threads, timings, output })
    }

    pub fn viewpoint(&self) -> Result<Viewpoint, Failure> {
        Viewpoint::new(&self.common.view, &self.scene)
    }

    pub fn camera(&self) -> Result<Camera, Failure> {
        Ok(self.viewpoint()?.camera)
    }
}

/// The model's object that a hit is on, or on a piece of.
pub fn object_of<'m>(model: &'m Model, scene: &Scene, hit: &SceneHit<'_>) -> &'m Object {
    &model.objects()[scene.get(hit.object).map_or(0, |object| object.tag as usize)]
}
