//! Bounding volume hierarchies: how they are built, and the one walker that any query steers through them.
//!
//! Meshes and scenes have eight-wide trees of [`Node`]s. What a cut needs only for a moment goes in [`MedianTrees`].

mod beam;
mod binary;
mod bundle;
mod dynamic;
mod heading;
mod median;
mod morton;
mod node;
mod prisms;
mod sah;
mod shear;
mod simd_ray;
mod triangles;
mod walk;

pub(crate) use beam::Beam;
pub(crate) use binary::{BinaryTree, BranchId};
pub(crate) use bundle::{BUNDLE_SIZE, Bundle, GivenRays, Lanes, load, load_three};
pub(crate) use dynamic::DynamicTree;
pub(crate) use heading::{Axis, Heading};
pub(crate) use median::{MedianTree, MedianTrees, split_at_median};
pub(crate) use morton::MortonBuilder;
pub(crate) use node::{Boxes, CLUSTER_SIZE, Child, Leaf, Node, Subtree, WIDTH};
pub(crate) use prisms::PrismTree;
pub(crate) use sah::SahBuilder;
pub(crate) use shear::{Shear, TriangleHit, TriangleHits, may_meet, shear_corner};
pub(crate) use simd_ray::{RayScale, SimdRay, TargetBox};
pub(crate) use triangles::{IndexedTriangles, PaddedPoint, SimdBox, pad};
pub(crate) use walk::{DEEPEST_TREE, Guide, Walk, for_each_item};

/// Stores a group of triangles, given by their numbers, and returns the item that it has become, with its box.
pub(crate) type Pack<'a> = &'a mut dyn FnMut(&[u32]) -> (u32, crate::math::Aabb);
