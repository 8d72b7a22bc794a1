//! The ways into a kind of cutting. A shape carries its own, so a program links only the kinds whose shapes it makes.

use std::fmt;

use super::{CutOptions, Cutter, Outcome, Outlines, Pieces, Report, Shape};
use crate::error::Result;
use crate::math::Transform;
use crate::mesh::Mesh;

/// What one call asks for.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub mesh: &'a Mesh,
    pub to_world: &'a Transform,
    pub shape: &'a Shape,
    pub options: &'a CutOptions,
}

/// Its outputs start empty.
pub(super) struct Method {
    pub cut: fn(&mut Cutter, Request<'_>, &mut Pieces) -> Result<Outcome>,
    pub section: fn(&mut Cutter, Request<'_>, &mut Outlines) -> Result<Report>,
}

/// A shape's kind decides its method, which so adds nothing to tell shapes apart.
impl PartialEq for Method {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}
