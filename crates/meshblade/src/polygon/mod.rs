//! Polygons in two dimensions: from directed edges to loops, from loops to regions with holes, and from regions to
//! triangles. Nothing here knows of a mesh or a tool.
//!
//! ```text
//! edges --chain--> loops and open chains --bridge--> loops --nest--> regions --triangulate--> triangles
//! ```
//!
//! `repair` mends edges that do not chain, `cover` divides regions that overlap, and `refine` adds inner points.
//!
//! Points are named by id, and coordinates only choose among results that all use each edge exactly once. Material
//! is on the left of an edge. `noise` is everywhere the size below which detail is rounding.

mod bridge;
mod chain;
mod cover;
mod locate;
mod loops;
mod nest;
mod refine;
mod repair;
mod solids;
mod triangulate;

pub use bridge::Bridge;
pub(crate) use bridge::Bridger;
pub(crate) use chain::{Chainer, DirectedEdge};
pub(crate) use cover::{CoverFinder, NodeId, NodeOrigin, Stretch};
pub(crate) use locate::{Locator, LoopSearch};
pub(crate) use loops::{FlatPoints, Loop, Loops, Region};
pub(crate) use nest::Nester;
pub(crate) use refine::{Field, Refiner};
pub(crate) use repair::Repairer;
pub(crate) use triangulate::RegionTriangulator;
pub use triangulate::Triangulator;

#[cfg(test)]
pub(crate) mod drawing;
