//! Tools, each of which turns a mesh and a shape into an [`Edit`](crate::edit::Edit), and the [`Cutter`] that runs
//! them.

mod blade;
mod cutter;
mod options;
mod outlines;
mod pieces;
mod plane;
mod shape;

pub use blade::Blade;
pub use cutter::Cutter;
pub use options::CutOptions;
pub use outlines::{Outline, OutlineKind, Outlines, Report};
pub use pieces::{Outcome, Piece, Pieces, Sides};
pub use shape::Shape;
