//! glTF 2.0. What is understood is read through the typed structures of `schema`. The JSON is kept as it came too, so
//! that the rest passes through to the output.

mod accessor;
mod animation;
mod buffers;
mod channel;
mod container;
mod document;
mod draco;
mod extensions;
mod import;
mod instances;
mod json;
mod materials;
mod mesh;
mod names;
mod nodes;
mod primitive;
mod read;
mod rig;
mod schema;
mod write;

pub use document::Document;
pub use instances::Instance;
pub use read::read;
pub use rig::whole_model;
pub use write::write;
