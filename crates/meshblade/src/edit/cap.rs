//! Caps, as users choose their looks and as tools describe them.

use std::ops::Range;

use crate::ids::VertexId;
use crate::math::Side;
use crate::math::vector::Vec3;
use crate::mesh::Layout;

/// How cut faces look. A cap has every attribute of its mesh; custom channels are 0 there.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cap {
    /// The submesh, and so the material. `None` is [`Mesh::cap_submesh`](crate::Mesh::cap_submesh).
    pub submesh: Option<u16>,
    /// RGBA, for every colour set.
    pub color: [f32; 4],
    /// For every UV set. The two faces of a cut get the same UVs, and a tangent frame that follows +u and +v.
    pub uv: CapUv,
}

impl Default for Cap {
    fn default() -> Self {
        Self { submesh: None, color: [1.0; 4], uv: CapUv::Scale(1.0) }
    }
}

/// How a cap's texture coordinates are laid out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum CapUv {
    /// This many repeats for each unit of the mesh's own space.
    Scale(f64),
    /// Each region is centred in this rectangle of an atlas, as large as fits, with its proportions kept.
    Fit {
        /// One corner.
        min: [f32; 2],
        /// The opposite corner.
        max: [f32; 2],
    },
}

impl Cap {
    pub(crate) fn is_usable(&self) -> bool {
        let has_usable_uvs = match self.uv {
            CapUv::Scale(scale) => scale.abs() < 1e15,
            CapUv::Fit { min, max } => min.iter().chain(&max).all(|x| x.abs() < 1e15),
        };
        has_usable_uvs && self.color.iter().all(|x| x.is_finite())
    }

    pub(crate) fn submesh_in(&self, layout: &Layout) -> u16 {
        self.submesh.unwrap_or(layout.source_submeshes as u16)
    }
}

/// A flat face of a tool.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ToolFace {
    /// A unit vector from the back to the front.
    pub normal: Vec3,
    /// Where a texture's u and v run: unit vectors whose cross product is the normal.
    pub axes: [Vec3; 2],
}

/// The cap of one region on one side.
#[derive(Clone, Debug)]
pub(crate) struct CapPatch {
    pub side: Side,
    /// New vertices that only it uses. The tool leaves their looks unset.
    pub vertices: Range<VertexId>,
    /// The face of the tool that made it.
    pub face: ToolFace,
    /// It closes a shell that is inside out, and so faces into its piece.
    pub is_inside_out: bool,
}
