//! Cuts a model of many objects a batch at a time, so that each batch's pieces are written and dropped before the next
//! is made. The report and the files are those of one cut.

use std::path::Path;

use meshblade::{Changes, ObjectId, Scene, Shape};
use meshblade_io::{Format, Model, Output};

use super::report::Summary;
use super::write::PieceFiles;
use super::{Cutting, Entry, Places, Stage};
use crate::answer::Answer;
use crate::progress;
use crate::workspace::{Failure, Timings, Workspace, timed, warn};

/// Enough objects to keep every thread busy.
const BATCH_SIZE: usize = 1024;

/// A preview and a budget each need all the pieces at once.
pub fn are_possible(cutting: &Cutting<'_>) -> bool {
    let has_budget = cutting.flags.limits.max_pieces.is_some() || cutting.flags.limits.max_triangles.is_some();
    cutting.subjects.len() > BATCH_SIZE && cutting.viewpoint.is_none() && !has_budget
}

pub fn cut_and_write(
    workspace: &mut Workspace<'_>,
    cutting: &Cutting<'_>,
    shape: &Shape,
    places: Places,
) -> Result<Answer, Failure> {
    let Workspace { model, scene, ids, threads, timings, output, .. } = workspace;
    let batches = Batches { cutting, shape, model, scene, ids, threads: *threads };
    let (flags, mut summary) = (&cutting.flags.output, Summary::new(cutting, model.objects(), places));
    output.set_baked(flags.bake);
    match (&flags.file, &flags.out_dir) {
        (Some(file), _) => batches.write_one_file(file, output, &mut summary, timings)?,
        (None, Some(folder)) => batches.write_a_file_each(folder, output, &mut summary, timings)?,
        (None, None) => {
            let _spinner = progress::start("Cutting", None);
            batches.cut_each(timings).try_for_each(|batch| batch?.add_to(&mut summary))?;
        }
    }
    if let Some(path) = flags.file.as_ref().or(flags.out_dir.as_ref()) {
        output.warnings().iter().for_each(|warning| warn(path, warning));
    }
    Ok(summary.answer())
}

/// The uncut subjects, which stay as they are.
struct Batches<'a> {
    cutting: &'a Cutting<'a>,
    shape: &'a Shape,
    model: &'a Model,
    scene: &'a Scene,
    ids: &'a [ObjectId],
    threads: usize,
}

struct Batch {
    first_subject: usize,
    /// Those that its subjects had in its own scene.
    ids: Vec<ObjectId>,
    entries: Vec<Entry>,
    changes: Changes,
}

impl Batch {
    fn add_to(&self, summary: &mut Summary<'_>) -> Result<(), Failure> {
        summary.add(&self.entries, &self.changes, self.first_subject, &self.ids)
    }
}

impl Batches<'_> {
    fn cut_each(&self, timings: &mut Timings) -> impl Iterator<Item = Result<Batch, Failure>> {
        (0..self.ids.len()).step_by(BATCH_SIZE).map(move |first_subject| self.cut(first_subject, timings))
    }

    fn cut(&self, first_subject: usize, timings: &mut Timings) -> Result<Batch, Failure> {
        let (mut scene, mut ids) = (Scene::new(), Vec::new());
        *scene.limits_mut() = *self.scene.limits();
        for id in self.ids[first_subject..].iter().take(BATCH_SIZE) {
            let subject = self.scene.get(*id)?;
            let id = scene.insert(subject.mesh().clone(), *subject.mesh_to_world())?;
            let copy = scene.get_mut(id)?;
            (copy.tag, copy.layers) = (subject.tag, subject.layers);
            ids.push(id);
        }
        let stage = Stage { model: self.model, scene: &mut scene, ids: &ids, threads: self.threads, timings };
        let (entries, changes) = self.cutting.cut(stage, self.shape)?;
        Ok(Batch { first_subject, ids, entries, changes })
    }

    /// The writer asks for parts, and so drives the cutting.
    fn write_one_file(
        &self,
        file: &Path,
        output: &mut Output,
        summary: &mut Summary<'_>,
        timings: &mut Timings,
    ) -> Result<(), Failure> {
        let (_spinner, mut outcome) = (progress::start("Cutting and writing", None), Ok(()));
        let (mut batches, mut all_seconds, mut cutting_seconds) = (self.cut_each(timings), 0.0, 0.0);
        let next_entries = || {
            timed(&mut cutting_seconds, || {
                let entries = batches.next()?.and_then(|batch| batch.add_to(summary).map(|()| batch.entries));
                entries.map_err(|failure| outcome = Err(failure)).ok()
            })
        };
        let parts = std::iter::from_fn(next_entries).flatten().flat_map(|entry| entry.parts);
        timed(&mut all_seconds, || output.add_model_as_made(self.model, parts, file))?;
        drop(batches);
        timings.write += all_seconds - cutting_seconds;
        outcome
    }

    /// The names' width depends on how many there are, so a first pass counts them.
    fn write_a_file_each(
        &self,
        folder: &Path,
        output: &mut Output,
        summary: &mut Summary<'_>,
        timings: &mut Timings,
    ) -> Result<(), Failure> {
        let spinner = progress::start("Cutting", None);
        let count = self.cut_each(timings).map(|batch| Ok(batch?.entries.len())).sum::<Result<_, Failure>>()?;
        drop(spinner);
        let mut files =
            PieceFiles::new(folder, self.cutting.flags.output.format.unwrap_or(Format::Glb), count, output)?;
        timed(&mut timings.write, || {
            self.cut_each(&mut Timings::default()).try_for_each(|batch| {
                let mut batch = batch?;
                batch.entries.iter_mut().try_for_each(|entry| files.add(self.model, &self.cutting.subjects, entry))?;
                batch.add_to(summary)
            })
        })
    }
}
