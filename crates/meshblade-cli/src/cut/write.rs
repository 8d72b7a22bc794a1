//! Stages the files of a cut's pieces.

use std::path::Path;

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
    output.staged_files().make_folder(folder)?;
    let (bar, digits) = (progress::start("Writing", Some(entries.len())), entries.len().to_string().len());
    for (entry, number) in entries.iter_mut().zip(1..) {
        let name = safe_file_name(&subjects[entry.subject].name);
        let file = format!("{name}-{number:0digits$}.{}", format.extension());
        output.add_parts(model, &entry.parts, folder.join(&file))?;
        entry.file = Some(file);
        bar.inc(1);
    }
    Ok(())
}
