//! From a region to a cap's triangles.

use crate::edit::CapTriangle;
use crate::polygon::{FlatPoints, Loops, Region, RegionTriangulator};

/// Triangulates regions for caps.
#[derive(Default)]
pub(super) struct Filler {
    triangulator: RegionTriangulator,
    /// Places among a region's points.
    triangles: Vec<[u32; 3]>,
    /// Drawn triangles that fold or overlap, so far.
    pub folded: usize,
}

impl Filler {
    /// The region's triangles, whose corners are places among its points.
    pub fn fill(
        &mut self,
        loops: &Loops,
        region: &Region,
        flat: &FlatPoints,
        noise: f64,
        is_hidden: bool,
    ) -> impl Iterator<Item = CapTriangle> {
        let folded = self.triangulator.triangulate(loops, region, flat, noise, &mut self.triangles);
        self.folded += if is_hidden { 0 } else { folded };
        self.triangles.iter().map(move |&corners| CapTriangle { corners, is_hidden, is_bent: false })
    }
}
