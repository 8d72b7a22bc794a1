//! Cutting, as stages: label, split, outline, sever, fragments, cap, islands, assemble.
//!
//! Topology comes from point ids, and never from comparing computed coordinates. Coordinates only choose among
//! results that are all closed.

mod assemble;
mod cap;
mod contact;
mod cutter;
mod fragments;
mod fresh;
mod islands;
mod joins;
mod label;
mod options;
mod outline;
mod pieces;
mod pool;
mod prune;
mod section;
mod sever;
mod shape;
mod split;

pub use cap::Triangulator;
pub use cutter::Cutter;
pub use options::{Bridge, Cap, CapUv, CutOptions};
pub use pieces::{Outcome, Outline, OutlineKind, Outlines, Piece, Pieces, Report, Sides};
pub use shape::{Blade, Shape};

use crate::geometry::{Plane, Transform};
use crate::mesh::{Mesh, MeshData};

/// Indices into arrays that hold something for each side.
const FRONT: usize = 0;
const BACK: usize = 1;

/// One plane through one mesh. Everything here is in the mesh's space.
struct Pass<'a> {
    mesh: &'a Mesh,
    data: &'a MeshData,
    options: &'a CutOptions,
    plane: Plane,
    blade: Option<Blade>,
    /// Points this near the plane are on it: the mesh's tolerance, or the weld distance.
    band: f64,
    /// Detail below this size is rounding.
    noise: f64,
    /// The mesh's length for one unit of the options' distances.
    unit: f64,
}

impl<'a> Pass<'a> {
    fn new(
        mesh: &'a Mesh,
        to_world: &Transform,
        plane: &Plane,
        blade: Option<&Blade>,
        options: &'a CutOptions,
    ) -> Self {
        let (plane, stretch) = plane.pulled_back(to_world);
        Self {
            mesh,
            data: &mesh.data,
            options,
            plane,
            blade: blade.map(|blade| blade.pulled_back(to_world)),
            band: mesh.tolerance().max(options.weld / stretch),
            noise: 2.0 * mesh.tolerance(),
            unit: 1.0 / libm::cbrt(to_world.determinant().abs()),
        }
    }

    fn wants_islands(&self) -> bool {
        self.options.islands || self.blade.is_some()
    }
}
