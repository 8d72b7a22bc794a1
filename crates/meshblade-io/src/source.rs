//! The files that a model names. They are ordinary files near it, and never on a network.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use crate::budget::Budget;
use crate::error::{Step, Warnings, quoted};
use crate::images::{self, Image, LARGEST_FILE};

/// How a model's file is read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Opens no file outside the model's folder, with links resolved. Set it for models that others supply.
    pub confine: bool,
}

/// Reads at most `limit` bytes of a regular file. A device or a pipe could block, or never end.
pub fn read_file(path: &Path, limit: u64) -> std::io::Result<Vec<u8>> {
    let metadata = std::fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(std::io::Error::other("it is not an ordinary file"));
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(metadata.len().min(limit) as usize).map_err(|_| std::io::ErrorKind::OutOfMemory)?;
    std::fs::File::open(path)?.take(limit.min(metadata.len())).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The folder that a file is in, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The bytes of a data URI. `None` for any other URI.
pub fn embedded_bytes(uri: &str) -> Option<Step<Vec<u8>>> {
    let (head, data) = uri.strip_prefix("data:")?.split_once(',')?;
    let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let engine = GeneralPurpose::new(&base64::alphabet::STANDARD, config);
    let data: std::borrow::Cow<'_, [u8]> = percent_decode_str(data).into();
    let bytes = if head.ends_with("base64") { engine.decode(&data) } else { Ok(data.into()) };
    Some(bytes.map_err(|cause| format!("its data URI is damaged: {cause}")))
}

/// What a file is wanted for, which decides how hard it is sought.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// Another file of the same name would silently give another shape.
    Geometry,
    /// A texture or a material library, which is often moved. It is sought first in this folder, if one is given.
    Look(Option<&'a Path>),
}

/// A file that a model names, and that may be read.
pub struct Found {
    /// With links resolved.
    pub path: PathBuf,
    pub is_outside: bool,
    name: String,
}

/// What a reader has beside the model's bytes.
pub struct Source {
    /// With links resolved. `None` when no other file may be opened.
    folder: Option<PathBuf>,
    is_confined: bool,
    pub budget: Budget,
    pub warnings: Warnings,
    /// The size of the model, and of each file that was read for it.
    pub input_bytes: usize,
    pub files_read: HashSet<PathBuf>,
    images: HashMap<PathBuf, Step<Image>>,
}

impl Source {
    pub fn new(folder: Option<&Path>, options: &ReadOptions, input_bytes: usize) -> Self {
        Self {
            folder: folder.and_then(|folder| folder.canonicalize().ok()),
            is_confined: options.confine,
            budget: Budget::new(input_bytes),
            warnings: Warnings::default(),
            input_bytes,
            files_read: HashSet::new(),
            images: HashMap::new(),
        }
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.add(warning);
    }

    /// A relative name is taken from the model's folder. An absolute one is from the author's machine, and could
    /// name a network share, so only its last part is looked for.
    pub fn find(&mut self, name: &str, purpose: Purpose<'_>) -> Step<Found> {
        let missing = || format!("{} is not found beside the model", quoted(name));
        let model_folder = self.folder.clone().ok_or_else(missing)?;
        let written = name.replace('\\', "/");
        let is_relative = !written.starts_with('/') && !written.contains(':');
        let last_part = written.rsplit(['/', ':']).next().unwrap_or_default();
        let (first_folder, may_be_moved) = match purpose {
            Purpose::Geometry => (None, !is_relative),
            Purpose::Look(folder) => (folder, true),
        };

        let mut is_refused = false;
        let spellings = is_relative.then_some(written.as_str()).into_iter().chain(may_be_moved.then_some(last_part));
        for spelling in spellings {
            for folder in first_folder.into_iter().chain([model_folder.as_path()]) {
                let candidate = folder.join(spelling);
                // This is refused before the disk is asked, so that a message does not tell what is out there.
                if self.is_confined && !without_dots(&candidate).starts_with(&model_folder) {
                    is_refused = true;
                    continue;
                }
                let Some(path) = candidate.canonicalize().ok().filter(|path| path.is_file()) else { continue };
                let is_outside = !path.starts_with(&model_folder);
                if is_outside && self.is_confined {
                    is_refused = true;
                    continue;
                }
                if is_outside {
                    self.warn(format!("{} is read from outside the model's folder", quoted(name)));
                } else if spelling != written && (is_relative || matches!(purpose, Purpose::Geometry)) {
                    self.warn(format!("{} is not found, so {} is read for it", quoted(name), quoted(spelling)));
                }
                return Ok(Found { path, is_outside, name: name.into() });
            }
        }
        let refusal = || format!("{} is outside the model's folder, to which reading is confined", quoted(name));
        Err(if is_refused { refusal() } else { missing() })
    }

    /// As [`find`](Self::find), for a URI. Some writers leave a `%` in a name as it is.
    pub fn find_uri(&mut self, uri: &str, purpose: Purpose<'_>) -> Step<Found> {
        if uri.starts_with("//") || (uri.contains("://") && !uri.starts_with("file:")) {
            return Err(format!("{} is on a network, which is never reached; save it beside the model", quoted(uri)));
        }
        self.find(&percent_decode_str(uri).decode_utf8_lossy(), purpose)
            .or_else(|cause| self.find(uri, purpose).or(Err(cause)))
    }

    /// A file adds to the budget once, and is charged to it each time that it is read again.
    pub fn read(&mut self, file: &Found, limit: u64) -> Step<Vec<u8>> {
        let unreadable = |cause| format!("{} cannot be read: {cause}", quoted(&file.name));
        let bytes = read_file(&file.path, limit).map_err(unreadable)?;
        if self.files_read.insert(file.path.clone()) {
            self.budget.earn(bytes.len());
            self.input_bytes += bytes.len();
        } else {
            self.budget.spend(bytes.len(), 1, "bytes of a file that is named again and again")?;
        }
        Ok(bytes)
    }

    /// All that name one file share one image.
    pub fn read_image(&mut self, file: &Found) -> Step<Image> {
        if let Some(image) = self.images.get(&file.path) {
            return image.clone();
        }
        let image = self.read(file, LARGEST_FILE).and_then(|bytes| {
            let checked = if file.is_outside { images::require_real(&bytes, Some(&file.path)) } else { Ok(()) };
            checked
                .and_then(|()| Image::new(bytes, &self.budget))
                .map_err(|cause| format!("{} cannot be used: {cause}", quoted(&file.name)))
        });
        self.images.insert(file.path.clone(), image.clone());
        image
    }
}

/// A path with each `..` taken back, whatever is on the disk.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}
