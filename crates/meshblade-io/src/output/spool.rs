//! Bytes that must wait for a header that counts them.

use std::io::{self, BufWriter, Seek, Write};

use tempfile::SpooledTempFile;

use super::Request;
use crate::source::folder_of;

const MOST_IN_MEMORY: usize = 4 << 20;

/// Holds a little in memory, and more in a file that has no name, and so is never left behind.
pub struct Spool {
    file: BufWriter<SpooledTempFile>,
    length: usize,
}

impl Spool {
    /// It spills beside the output, since the system's temporary folder may be in memory.
    pub fn new(request: &Request<'_>) -> Self {
        let file = match request.path {
            Some(path) => {
                let target = if path.is_symlink() { path.canonicalize().ok() } else { None };
                SpooledTempFile::new_in(MOST_IN_MEMORY, folder_of(target.as_deref().unwrap_or(path)))
            }
            None => SpooledTempFile::new(usize::MAX),
        };
        Self { file: BufWriter::new(file), length: 0 }
    }

    pub fn length(&self) -> usize {
        self.length
    }

    pub fn drain_into(self, out: &mut dyn Write) -> io::Result<()> {
        let mut file = self.file.into_inner()?;
        file.rewind()?;
        io::copy(&mut file, out).map(drop)
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).inspect(|written| self.length += written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
