//! Models of several meshes: which are cut as one, and what becomes of those that a cut misses.

mod missed;
mod solids;

pub use solids::Primitive;
