//! Eight-wide bounding volume hierarchies: their nodes, how they are built, and the SIMD tests on them.

mod binary;
mod dynamic;
mod morton;
mod node;
mod probe;
mod sah;
pub(crate) mod simd;
mod sketch;
mod traverse;

pub(crate) use binary::BinaryTree;
pub(crate) use dynamic::DynamicTree;
pub(crate) use morton::MortonOrder;
pub(crate) use node::{Boxes, CLUSTER, ITEM, Leaf, Node, WIDTH};
pub(crate) use probe::{Aim, Clock, Contact, Probe};
pub(crate) use sah::SahOrder;
pub(crate) use sketch::{Extent, Sketch, Spot, spot};
pub(crate) use traverse::Walk;
