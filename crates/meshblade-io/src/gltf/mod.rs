//! glTF 2.0. The JSON is kept as it came, so that what is not understood passes through to the output.

mod accessor;
mod animation;
mod document;
mod draco;
pub mod json;
mod mesh;
mod names;
mod nodes;
mod read;
mod write;

pub use document::Document;
pub use nodes::Trs;
pub use read::read;
pub use write::write;
