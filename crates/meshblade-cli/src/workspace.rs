//! What every subcommand starts from: the model, posed, in a scene.

use std::fmt;
use std::io::Write;
use std::time::Instant;

use meshblade::{AlphaMask, Camera, ObjectId, Scene, SceneHit};
use meshblade_io::{Model, Object, Output};
use serde_json::{Value, json};

use crate::args::Common;
use crate::view::Viewpoint;
use crate::{progress, table};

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

/// Once a model is in its scene, only a flag can be at fault.
impl From<meshblade::Error> for Failure {
    fn from(error: meshblade::Error) -> Self {
        Self::Usage(error.to_string())
    }
}

pub struct Answer {
    pub json: Value,
    pub text: String,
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
            [self.read, self.prepare, self.work, self.export, self.write].map(|own| own * 1e3);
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

fn warn(common: &Common, warning: &str) {
    _ = writeln!(std::io::stderr(), "warning: {}", table::printable(&format!("{}: {warning}", common.model.display())));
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
            warn(common, "it has no animation, so --time changes nothing");
            return Ok(());
        }
        None => 0,
    };
    Ok(model.animate(animation, common.time.unwrap_or(0.0))?)
}

impl<'a> Workspace<'a> {
    pub fn open(common: &'a Common) -> Result<Self, Failure> {
        let (mut timings, mut scene) = (Timings::default(), Scene::new());
        let mut model = timed(&mut timings.read, || {
            let _spinner = progress::start("Reading", None);
            Model::read(&common.model)
        })?;
        model.warnings().iter().for_each(|warning| warn(common, warning));
        if model.objects().is_empty() {
            warn(common, "it has no triangles");
        }
        let ids = timed(&mut timings.prepare, || {
            animate(&mut model, common)?;
            let insert = |(object, tag): (&Object, u64)| {
                let id = scene.insert(object.mesh().clone(), *object.transform())?;
                scene.get_mut(id).map(|own| own.tag = tag).and(Ok(id))
            };
            let ids = model.objects().iter().zip(0..).map(insert).collect::<meshblade::Result<_>>();
            ids.map_err(|cause| Failure::File(format!("{}: {cause}", common.model.display())))
        })?;
        let threads =
            common.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from);
        Ok(Self { common, model, scene, ids, threads, timings, output: Output::new() })
    }

    pub fn viewpoint(&self) -> Result<Viewpoint, Failure> {
        Viewpoint::new(&self.common.view, &self.scene)
    }

    pub fn camera(&self) -> Result<Camera, Failure> {
        Ok(self.viewpoint()?.camera)
    }

    /// Puts every file in place.
    pub fn finish(mut self) -> Result<Timings, Failure> {
        timed(&mut self.timings.write, || self.output.commit())?;
        Ok(self.timings)
    }
}

/// The model's object that a hit is on, or on a piece of.
pub fn object_of<'m>(model: &'m Model, scene: &Scene, hit: &SceneHit<'_>) -> &'m Object {
    &model.objects()[scene.get(hit.object).map_or(0, |object| object.tag as usize)]
}

/// The model's cut-out materials.
pub struct Cutouts<'a> {
    model: &'a Model,
    masks: Vec<Option<AlphaMask>>,
}

impl<'a> Cutouts<'a> {
    /// `None` if it has none.
    pub fn new(model: &'a Model) -> Option<Self> {
        let masks: Vec<_> = model.materials().iter().map(|material| model.alpha_mask(material)).collect();
        masks.iter().any(Option::is_some).then_some(Self { model, masks })
    }

    pub fn is_solid(&self, scene: &Scene, hit: &SceneHit<'_>) -> bool {
        let material = self.model.material_of(object_of(self.model, scene, hit), hit.submesh());
        material.and_then(|material| self.masks[material].as_ref()).is_none_or(|mask| mask.is_solid(hit))
    }
}
