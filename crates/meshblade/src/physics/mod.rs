//! What a physics engine needs of a piece: mass, motion, a hull and colliders; and of shards, what holds them up.

mod body;
mod colliders;
mod hull;
mod mass;
mod moments;
mod outermost;
mod quickhull;
mod structure;

pub use body::{ParentBody, PieceBody};
pub use hull::Hull;
pub use mass::{Mass, Motion};
pub(crate) use structure::ShardState;
pub use structure::{ShardGroup, Structure};
