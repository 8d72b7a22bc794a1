use crate::error::{Result, require};
use crate::geometry::Side;

/// How to cut. Start from the default, and set fields. Distances are in the shape's space: the world's, for a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CutOptions {
    /// How cut faces look. `None` leaves pieces open.
    pub cap: Option<Cap>,
    /// Which gaps in the outline of an open mesh are closed, so that it gets a cap.
    pub bridge: Bridge,
    /// Makes each part that would fall apart a piece of its own. Blades and swipes always do.
    pub islands: bool,
    /// Separate shells that come this near stay in one island. The least is four times the mesh's tolerance.
    pub contact: f64,
    /// A blade severs only the regions that it passed right through.
    pub through_only: bool,
    /// Builds only the pieces on this side of every plane. A piece that reaches round a blade is always built.
    pub keep: Option<Side>,
    /// Merges what the cut would leave closer together than this. Closed pieces stay closed.
    pub weld: f64,
    /// In a scene, cuts only objects that are on one of these layers.
    pub layers: u32,
    /// In a scene, moves each piece's [pivot](crate::Object::pivot) to its centre of mass, unless it is skinned.
    pub center_pivots: bool,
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
        }
    }
}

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

/// Which gaps in an open outline are closed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Bridge {
    /// None: only closed outlines get caps.
    Never,
    /// Those that add up to about a quarter of their outline or less, so that tears close and sheets stay sheets.
    Short,
    /// Those of up to this length.
    UpTo(f64),
    /// All that enclose any area.
    Always,
}

impl CutOptions {
    pub(crate) fn check(&self) -> Result<()> {
        let gap = if let Bridge::UpTo(gap) = self.bridge { gap } else { 0.0 };
        let distances = [self.contact, self.weld, gap].iter().all(|x| (0.0..1e30).contains(x));
        require(distances, "cut options", "a distance is negative, or not finite")?;
        let usable = self.cap.is_none_or(|cap| {
            let uv = match cap.uv {
                CapUv::Scale(scale) => scale.abs() < 1e15,
                CapUv::Fit { min, max } => min.iter().chain(&max).all(|x| x.abs() < 1e15),
            };
            uv && cap.color.iter().all(|x| x.is_finite())
        });
        require(usable, "cut options", "a number for the cap is not finite, or over 1e15")
    }
}
