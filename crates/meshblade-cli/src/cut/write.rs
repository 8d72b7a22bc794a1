//! Stages the files of a cut's pieces.

use std::path::Path;

use indicatif::ProgressBar;
use meshblade_io::{Format, Model, Output, safe_file_name};

use super::Entry;
use super::subjects::Subject;
use crate::args::CutOutput;
use crate::progress;
use crate::workspace::{Failure, Workspace, timed, warn};

/// With `--out-dir`, each entry is given its file's name.
pub fn pieces(
    workspace: &mut Workspace<'_>,
    flags: &CutOutput,
    subjects: &[Subject],
    entries: &mut [Entry],
) -> Result<(), Failure> {
    let Some(path) = flags.file.as_ref().or(flags.out_dir.as_ref()) else { return Ok(()) };
    let Workspace { model, output, timings, .. } = workspace;
    output.set_baked(flags.bake);
    timed(&mut timings.write, || match flags.file {
        Some(_) => all_in_one_file(model, entries, path, output),
        None => one_file_each(model, subjects, entries, path, flags.format.unwrap_or(Format::Glb), output),
    })?;
    output.warnings().iter().for_each(|warning| warn(path, warning));
    Ok(())
}

fn all_in_one_file(model: &Model, entries: &[Entry], file: &Path, output: &mut Output) -> meshblade_io::Result<()> {
    let _spinner = progress::start("Writing", None);
    output.add_model(model, &entries.iter().flat_map(|entry| entry.parts.clone()).collect::<Vec<_>>(), file)
}

fn one_file_each(
    model: &Model,
    subjects: &[Subject],
    entries: &mut [Entry],
    folder: &Path,
    format: Format,
    output: &mut Output,
) -> meshblade_io::Result<()> {
    let mut files = PieceFiles::new(folder, format, entries.len(), output)?;
    entries.iter_mut().try_for_each(|entry| files.add(model, subjects, entry))
}

/// A folder with a numbered file for each entry.
pub struct PieceFiles<'a> {
    folder: &'a Path,
    format: Format,
    output: &'a mut Output,
    digits: usize,
    written: usize,
    bar: ProgressBar,
}

impl<'a> PieceFiles<'a> {
    pub fn new(folder: &'a Path, format: Format, count: usize, output: &'a mut Output) -> meshblade_io::Result<Self> {
        output.staged_files().make_folder(folder)?;
        let (bar, digits) = (progress::start("Writing", Some(count)), count.to_string().len());
        Ok(Self { folder, format, output, digits, written: 0, bar })
    }

    /// Gives the entry its file's name.
    pub fn add(&mut self, model: &Model, subjects: &[Subject], entry: &mut Entry) -> meshblade_io::Result<()> {
        self.written += 1;
        let name = safe_file_name(&subjects[entry.subject].name);
        let file = format!("{name}-{:0digits$}.{}", self.written, self.format.extension(), digits = self.digits);
        self.output.add_parts(model, &entry.parts, self.folder.join(&file))?;
        entry.file = Some(file);
        self.bar.inc(1);
        Ok(())
    }
}
