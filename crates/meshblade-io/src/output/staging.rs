//! Files that replace others all together, and that can be taken back until they are kept.
//!
//! A file is written under a hidden name in its target's folder, and renamed onto the target. What was there stays
//! under a second hidden name until then. Each change to the disk is made and recorded under one lock, so that another
//! thread can undo all of them at any moment.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tempfile::{NamedTempFile, TempPath};

use crate::error::{Error, Result};
use crate::source::folder_of;

/// A hidden file is removed when its `TempPath` is dropped.
#[derive(Debug)]
enum Step {
    Staged(TempPath),
    /// With what it replaced.
    InPlace(Option<TempPath>),
}

#[derive(Debug, Default)]
struct Changes {
    files: Vec<(PathBuf, Step)>,
    /// Each after its parent.
    new_folders: Vec<PathBuf>,
}

/// The changes that an [`Output`](super::Output) has made to the disk. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct StagedFiles(Arc<Mutex<Changes>>);

fn hidden_beside<T>(target: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(".meshblade-").make_in(folder_of(target), make)
}

/// A rename asks only the folder's leave, so the file's is asked here.
fn require_replaceable(target: &Path, existing: &Metadata) -> io::Result<()> {
    if !existing.is_file() {
        Err(io::Error::other("it is not an ordinary file"))
    } else if existing.permissions().readonly() {
        Err(io::Error::other("it is read-only"))
    } else {
        File::options().write(true).open(target).map(drop)
    }
}

/// A second name for a file, or a copy where the file system has no links. `None` if there is no such file.
fn back_up(target: &Path) -> io::Result<Option<TempPath>> {
    let link_or_copy = |backup: &Path| match fs::hard_link(target, backup) {
        Err(cause) if cause.kind() != ErrorKind::AlreadyExists => fs::copy(target, backup).map(drop),
        linked => linked,
    };
    target.exists().then(|| Ok(hidden_beside(target, link_or_copy)?.into_temp_path())).transpose()
}

impl Step {
    fn put_at(self, target: &Path) -> io::Result<Self> {
        let Self::Staged(staged) = self else { return Ok(self) };
        let replaced = back_up(target)?;
        staged.persist(target)?;
        Ok(Self::InPlace(replaced))
    }

    fn undo(self, target: &Path) {
        match self {
            Self::Staged(staged) => drop(staged),
            Self::InPlace(None) => _ = fs::remove_file(target),
            // If it cannot be put back, it stays under its hidden name, and is not lost.
            Self::InPlace(Some(replaced)) => _ = replaced.persist(target).map_err(|failed| failed.path.keep()),
        }
    }
}

impl StagedFiles {
    fn lock(&self) -> MutexGuard<'_, Changes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn count(&self) -> usize {
        self.lock().files.len()
    }

    /// Drops the files that were staged after the first `count`.
    pub(super) fn keep_first(&self, count: usize) {
        self.lock().files.truncate(count);
    }

    /// A link is written through, and a file that is replaced keeps its permissions.
    pub(super) fn stage<T>(&self, path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let existing = fs::metadata(&target).ok();
        existing.iter().try_for_each(|existing| require_replaceable(&target, existing))?;

        let mut changes = self.lock();
        let (file, staged) = hidden_beside(&target, |path| File::create_new(path))?.into_parts();
        let staged_before = changes.files.len();
        changes.files.push((target, Step::Staged(staged)));
        drop(changes);

        let fill = || {
            existing.iter().try_for_each(|existing| file.set_permissions(existing.permissions()))?;
            let mut out = BufWriter::with_capacity(1 << 16, &file);
            write(&mut out).and_then(|written| out.flush().and(Ok(written)))
        };
        fill().inspect_err(|_| self.keep_first(staged_before))
    }

    /// Makes a folder and those above it. Undoing removes the ones that were not there.
    pub fn make_folder(&self, folder: &Path) -> Result<()> {
        let mut changes = self.lock();
        let missing = folder.ancestors().take_while(|folder| !folder.as_os_str().is_empty() && !folder.exists());
        changes.new_folders.extend(missing.collect::<Vec<_>>().into_iter().rev().map(PathBuf::from));
        fs::create_dir_all(folder).map_err(|cause| Error::new(folder, format!("it cannot be made: {cause}")))
    }

    /// Moves every file into place. Until the output is committed, that can still be undone.
    pub fn put_in_place(&self) -> Result<()> {
        let mut changes = self.lock();
        for (target, step) in std::mem::take(&mut changes.files) {
            let placed = step.put_at(&target).map_err(|cause| super::unwritable(&target, cause))?;
            changes.files.push((target, placed));
        }
        Ok(())
    }

    /// Lets go of what was replaced.
    pub(super) fn keep(&self) {
        *self.lock() = Changes::default();
    }

    /// Leaves the disk as it was, and calls `last` before any thread can change it again.
    pub fn undo_then(&self, last: impl FnOnce()) {
        let mut changes = self.lock();
        changes.files.drain(..).rev().for_each(|(target, step)| step.undo(&target));
        // Only an empty folder is removed.
        changes.new_folders.drain(..).rev().for_each(|folder| _ = fs::remove_dir(folder));
        last();
    }
}
