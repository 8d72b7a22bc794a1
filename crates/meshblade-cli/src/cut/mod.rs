//! `meshblade cut`, and the steps that `shatter` shares with it.

mod batches;
mod materials;
mod report;
mod setup;
mod subjects;
mod write;

use meshblade::{
    Arrays, Changes, CutOptions, Cutter, Exporter, Mass, Mesh, NewPiece, ObjectId, Outcome, Pieces, Reason, Scene,
    Shape, Sides, Transform,
};

use meshblade_io::{Model, Part};

pub use self::report::Places;
use self::report::Summary;
use self::subjects::Subject;
use crate::answer::Answer;
use crate::args::{Cut, PieceFlags};
use crate::view::Viewpoint;
use crate::workspace::{Failure, Timings, Workspace, timed};
use crate::{preview, progress};

/// A piece, or an object that was not cut.
pub struct Entry {
    /// What it comes from: a place among the subjects.
    pub subject: usize,
    pub mesh: Mesh,
    /// The same, object by object.
    pub parts: Vec<Part>,
    pub sides: Sides,
    pub is_cut: bool,
    pub push: [f64; 3],
    pub mass: Mass,
    file: Option<String>,
}

/// The steps that `cut` and `shatter` share, once the model is ready.
pub struct Cutting<'a> {
    flags: &'a PieceFlags,
    subjects: Vec<Subject>,
    pub options: CutOptions,
    /// The camera before the cut, if there is to be a preview.
    pub viewpoint: Option<Viewpoint>,
    pub entries: Vec<Entry>,
    pub changes: Changes,
}

/// A scene of some or all of the subjects, with what is needed to cut it.
struct Stage<'a> {
    model: &'a Model,
    scene: &'a mut Scene,
    ids: &'a [ObjectId],
    threads: usize,
    timings: &'a mut Timings,
}

pub fn run(workspace: &mut Workspace<'_>, args: &Cut) -> Result<Answer, Failure> {
    let shape = setup::shape(workspace, args)?;
    let mut cutting = Cutting::prepare(workspace, &args.pieces)?;
    cutting.options = setup::cut_options(args, cutting.options);
    let places = Places::Sides(args.side_count());
    if batches::are_possible(&cutting) {
        return batches::cut_and_write(workspace, &cutting, &shape, places);
    }
    cutting.make_pieces(workspace, &shape)?;
    if let Some(viewpoint) = &cutting.viewpoint {
        let scene = preview::opened(&workspace.model, &cutting.entries, shape.as_planes(), viewpoint)?;
        preview::of_pieces(workspace, &scene, viewpoint)?;
    }
    cutting.finish(workspace, places)
}

impl<'a> Cutting<'a> {
    /// Leaves what is to be cut in the workspace's scene.
    pub fn prepare(workspace: &mut Workspace<'_>, flags: &'a PieceFlags) -> Result<Self, Failure> {
        let limits = setup::limits(workspace, flags)?;
        let viewpoint = flags.common.view.preview.as_ref().map(|_| workspace.viewpoint()).transpose()?;
        materials::choose(&mut workspace.model, flags)?;
        let subjects = subjects::stage(workspace, flags)?;
        *workspace.scene.limits_mut() = limits;
        let whole = workspace.scene.iter().next().filter(|_| flags.whole && materials::names_cap_material(&flags.cap));
        let options = setup::options(flags, whole.map(|(_, whole)| whole.mesh().cap_submesh() as u16));
        Ok(Self { flags, subjects, options, viewpoint, entries: Vec::new(), changes: Changes::new() })
    }

    /// Fills `entries`, subject by subject.
    pub fn make_pieces(&mut self, workspace: &mut Workspace<'_>, shape: &Shape) -> Result<(), Failure> {
        let (Workspace { model, scene, ids, threads, timings, .. }, _spinner) =
            (workspace, progress::start("Cutting", None));
        (self.entries, self.changes) = self.cut(Stage { model, scene, ids, threads: *threads, timings }, shape)?;
        Ok(())
    }

    fn cut(&self, mut stage: Stage<'_>, shape: &Shape) -> Result<(Vec<Entry>, Changes), Failure> {
        let changes = cut_scene(&mut stage, shape, &self.options)?;
        let mut entries = pieces(stage.scene, &changes)?;
        entries.extend(uncut_objects(&stage, shape, &self.options)?);
        entries.sort_by_key(|entry| entry.subject);
        for entry in &mut entries {
            entry.parts = self.subjects[entry.subject].parts(stage.model, &entry.mesh)?;
        }
        if self.flags.common.timings {
            timed(&mut stage.timings.export, || export(&entries));
        }
        Ok((entries, changes))
    }

    pub fn to_world(&self, entry: &Entry) -> &Transform {
        &self.subjects[entry.subject].to_world
    }

    /// Stages the files, and says what was done.
    pub fn finish(mut self, workspace: &mut Workspace<'_>, places: Places) -> Result<Answer, Failure> {
        write::pieces(workspace, &self.flags.output, &self.subjects, &mut self.entries)?;
        let mut summary = Summary::new(&self, workspace.model.objects(), places);
        summary.add(&self.entries, &self.changes, 0, &workspace.ids)?;
        Ok(summary.answer())
    }
}

/// Replaces the scene's objects by their pieces.
fn cut_scene(stage: &mut Stage<'_>, shape: &Shape, options: &CutOptions) -> Result<Changes, Failure> {
    let Stage { scene, timings, ids, threads, .. } = stage;
    let mut cutters: Vec<_> = (0..ids.len().clamp(1, *threads)).map(|_| Cutter::new()).collect();
    timed(&mut timings.work, || {
        let mut changes = Changes::new();
        let finished = scene.plan(shape, options)?.run_parallel(&mut cutters);
        scene.commit(finished, &mut changes);
        if changes.skipped().iter().any(|(_, reason)| *reason == Reason::Memory) {
            return Err(Failure::File("could not cut an object: out of memory".into()));
        }
        Ok(changes)
    })
}

fn pieces(scene: &Scene, changes: &Changes) -> Result<Vec<Entry>, Failure> {
    let entry = |&NewPiece { object, sides, push, mass, .. }: &NewPiece| {
        let piece = scene.get(object)?;
        Ok(Entry {
            subject: piece.tag as usize,
            parts: Vec::new(),
            mesh: piece.mesh().clone(),
            sides,
            is_cut: true,
            push,
            mass,
            file: None,
        })
    };
    changes.pieces().iter().map(entry).collect()
}

/// The model's objects that are still in the scene, and on the side that is kept.
fn uncut_objects(stage: &Stage<'_>, shape: &Shape, options: &CutOptions) -> Result<Vec<Entry>, Failure> {
    let (mut entries, mut cutter) = (Vec::new(), Cutter::new());
    for id in stage.ids {
        let Ok(whole) = stage.scene.get(*id) else { continue };
        let (mesh, to_world) = (whole.mesh().clone(), whole.mesh_to_world());
        // An object that a limit left whole may cross the planes, and then has no sides.
        let outcome = cutter.cut_placed(&mesh, to_world, shape, options, &mut Pieces::new())?;
        if let Some(sides) =
            if outcome == Outcome::Cut { Some(Sides::default()) } else { outcome.kept_whole(shape, options) }
        {
            let mass = mesh.mass().transformed(to_world);
            entries.push(Entry {
                subject: whole.tag as usize,
                mesh,
                parts: Vec::new(),
                sides,
                is_cut: false,
                push: [0.0; 3],
                mass,
                file: None,
            });
        }
    }
    Ok(entries)
}

/// Makes the flat arrays that an engine would want, so that `--timings` can say how long that takes.
fn export(entries: &[Entry]) {
    let (mut exporter, mut arrays) = (Exporter::new(), Arrays::default());
    entries.iter().for_each(|entry| exporter.prepare(&entry.mesh).fill(&mut arrays));
}
