//! What a physics engine needs of a piece: mass, motion and a hull.

mod body;
mod hull;
mod mass;
mod moments;

pub use body::{ParentBody, PieceBody};
pub use hull::Hull;
pub use mass::{Mass, Motion};
