//! Wavefront OBJ. A file is one object, since its objects and groups often divide one solid. Their names are kept.

mod library;
mod maps;
mod read;
mod write;
mod write_library;

pub use library::LibraryFile;
pub use maps::texture;
pub use read::read;
pub use write::write;
