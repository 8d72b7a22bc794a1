//! The files that a model names. They are ordinary files near it, and never on a network.

use std::io::Read;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use crate::budget::Budget;
use crate::error::{Step, quoted};

/// What a reader has beside the model's own bytes.
pub struct Source<'a> {
    /// `None` when no other file may be opened.
    pub folder: Option<&'a Path>,
    pub budget: Budget,
    pub warnings: Vec<String>,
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

impl Source<'_> {
    /// Gives each warning once, and no more than a reader can take in.
    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if self.warnings.len() < 50 && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// A relative name is taken from the model's folder. An absolute one is from the author's machine, and could
    /// name a network share, so only its last part is looked for there.
    fn locate(&self, name: &str) -> Option<PathBuf> {
        let (folder, name) = (self.folder?, name.replace('\\', "/"));
        let relative = (!name.starts_with('/') && !name.contains(':')).then_some(name.as_str());
        let last = name.rsplit(['/', ':']).next();
        relative.into_iter().chain(last).map(|name| folder.join(name)).find(|path| path.is_file())
    }

    pub fn read_beside(&self, name: &str, limit: u64) -> Step<Vec<u8>> {
        let path = self.locate(name).ok_or_else(|| format!("{} is not found beside the model", quoted(name)))?;
        read_file(&path, limit).map_err(|cause| format!("{} cannot be read: {cause}", quoted(name)))
    }

    pub fn read_uri(&self, uri: &str, limit: u64) -> Step<Vec<u8>> {
        if let Some((head, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
            let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
            let engine = GeneralPurpose::new(&base64::alphabet::STANDARD, config);
            let data: std::borrow::Cow<'_, [u8]> = percent_decode_str(data).into();
            let bytes = if head.ends_with("base64") { engine.decode(&data) } else { Ok(data.into()) };
            return bytes.map_err(|cause| format!("its data URI is damaged: {cause}"));
        } else if uri.starts_with("//") || (uri.contains("://") && !uri.starts_with("file:")) {
            return Err(format!("{} is on a network, which is never reached; save it beside the model", quoted(uri)));
        }
        self.read_beside(&percent_decode_str(uri).decode_utf8_lossy(), limit)
            .or_else(|cause| self.read_beside(uri, limit).or(Err(cause)))
    }
}
