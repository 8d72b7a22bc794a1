use std::fmt;
use std::path::{Path, PathBuf};

/// A file that cannot be used, and why.
#[derive(Clone, Debug)]
pub struct Error {
    path: PathBuf,
    cause: String,
}

/// The result of reading or writing a file.
pub type Result<T> = std::result::Result<T, Error>;

/// The result of a step that does not know its file's name. The error is the cause.
pub(crate) type Step<T> = std::result::Result<T, String>;

impl Error {
    pub(crate) fn new(path: &Path, cause: impl fmt::Display) -> Self {
        Self { path: path.into(), cause: cause.to_string() }
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What is wrong with it, with the line or byte where there is one. The wording may change.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// Whether the file may be sound, and memory ran out.
    pub fn is_out_of_memory(&self) -> bool {
        // The core's message ends so, as does the standard library's. A file's own text is always in quotes.
        self.cause.ends_with("out of memory")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path.display(), self.cause)
    }
}

impl std::error::Error for Error {}

/// A file's own text for a message: quoted, escaped and cut short.
pub(crate) fn quoted(text: &str) -> String {
    let start: String = text.chars().take(60).collect();
    format!("{start:?}{}", if start.len() < text.len() { "…" } else { "" })
}

/// What was missing or left out. Each is given once, and there are no more than a reader can take in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Warnings(Vec<String>);

impl Warnings {
    const MOST: usize = 50;

    pub fn add(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if self.0.len() < Self::MOST && !self.0.contains(&warning) {
            self.0.push(warning);
        }
    }

    pub fn as_slice(&self) -> &[String] {
        &self.0
    }
}
