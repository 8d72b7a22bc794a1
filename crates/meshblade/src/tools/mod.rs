//! Tools, each of which turns a mesh and a shape into an [`Edit`](crate::edit::Edit), and the [`Cutter`] that runs
//! them.

mod blade;
mod carving;
mod cells;
mod covered;
mod cutter;
mod filler;
mod method;
mod options;
mod outlines;
mod pieces;
mod plane;
mod rigid;
mod shape;
mod shattering;
mod slicing;
mod solid;
mod stroke;

pub use blade::Blade;
pub use cells::{Bond, Cells, Pattern};
pub use cutter::Cutter;
pub use options::CutOptions;
pub use outlines::{Outline, OutlineKind, Outlines, Report};
pub use pieces::{Outcome, Piece, Pieces, Sides};
pub use shape::Shape;
pub use solid::Tool;
pub(crate) use stroke::{Reach, check_kerf};
