//! Wavefront OBJ. A file is one object, since groups often divide one solid.

mod library;
mod read;
mod write;

pub use library::texture;
pub use read::read;
pub use write::write;
