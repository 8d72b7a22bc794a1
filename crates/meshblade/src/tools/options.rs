//! The choices that a user has in a cut.

use crate::edit::{Cap, PieceOptions};
use crate::error::{Result, require};
use crate::math::{Side, Transform};
use crate::polygon::Bridge;

/// How to cut. Start from the default, and set fields. Distances are in the shape's space: the world's, for a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CutOptions {
    /// How cut faces look. `None` leaves pieces open.
    pub cap: Option<Cap>,
    /// Which gaps in the outline of an open mesh are closed, so that it gets a cap.
    pub bridge: Bridge,
    /// Makes each part that would fall apart a piece of its own. Blades, swipes and strokes always do.
    pub islands: bool,
    /// Separate shells that come this near stay in one island. The least is four times the mesh's tolerance.
    pub contact: f64,
    /// A blade severs only the regions that it passed right through.
    pub through_only: bool,
    /// Builds only the pieces on this side of every plane, or of a tool. A piece that is on no side is always built.
    pub keep: Option<Side>,
    /// Merges what the cut would leave closer together than this. Closed pieces stay closed.
    pub weld: f64,
    /// In a scene, cuts only objects that are on one of these layers.
    pub layers: u32,
    /// In a scene, moves each piece's [pivot](crate::Object::pivot) to its centre of mass, unless it is skinned.
    pub center_pivots: bool,
    /// In a scene, only the largest piece of a skinned mesh goes on animating, as its [stump](crate::Object::is_stump).
    /// All other pieces are [baked](crate::Mesh::baked), to fly off as rigid bodies.
    pub drops_limbs: bool,
}

impl Default for CutOptions {
    fn default() -> Self {
        Self {
            cap: Some(Cap::default()),
            bridge: Bridge::Short,
            islands: false,
            contact: 0.0,
            through_only: false,
            keep: None,
            weld: 0.0,
            layers: u32::MAX,
            center_pivots: false,
            drops_limbs: false,
        }
    }
}

impl CutOptions {
    /// What the stages after the seam need of them, for a mesh that `to_world` places.
    pub(super) fn for_pieces(&self, to_world: &Transform) -> PieceOptions {
        let Self { cap, islands, contact, keep, .. } = *self;
        PieceOptions { cap, to_world: *to_world, seeks_islands: islands, contact: to_world.local_length(contact), keep }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let gap = if let Bridge::UpTo(gap) = self.bridge { gap } else { 0.0 };
        let distances = [self.contact, self.weld, gap].iter().all(|x| (0.0..1e30).contains(x));
        require(distances, "cut options", "a distance is negative, or not finite")?;
        let has_usable_cap = self.cap.is_none_or(|cap| cap.is_usable());
        require(
            has_usable_cap,
            "cut options",
            "a number for the cap is not finite or over 1e15, or its depth is not above 0",
        )
    }
}
