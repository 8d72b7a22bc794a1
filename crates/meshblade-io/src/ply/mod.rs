//! PLY: text, and binary in either byte order.

mod body;
mod header;
mod read;
mod write;

pub use read::read;
pub use write::write;
