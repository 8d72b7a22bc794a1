//! What a physics engine needs of a piece: mass, motion, a hull and colliders.

mod body;
mod colliders;
mod hull;
mod mass;
mod moments;
mod outermost;
mod quickhull;

pub use body::{ParentBody, PieceBody};
pub use hull::Hull;
pub use mass::{Mass, Motion};
