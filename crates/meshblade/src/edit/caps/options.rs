//! How users choose the looks of caps.

/// How cut faces look. A cap has every attribute of its mesh; custom channels are 0 there.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cap {
    /// The submesh, and so the material. `None` is [`Mesh::cap_submesh`](crate::Mesh::cap_submesh); but in a
    /// [`Model`](crate::Model), unless UVs are by depth, each cap then takes the submesh and colour of its own shell.
    /// A shell with an [inside](crate::Mesh::with_insides) takes that in any case.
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
    /// The first set's u is the depth below the uncut surface, as a share of this distance in the shape's space, and at
    /// most 1; its v is a half. A ramp texture that is clamped at its edges then draws a rind, a crust or skin over
    /// flesh. Other sets are as for `Scale(1.0)`.
    ///
    /// Caps get inner vertices, and pieces keep the uncut mesh alive. Use it from a mesh's first cut on: depth knows
    /// nothing of surface that was cut away before.
    Depth(f64),
}

impl Cap {
    pub(crate) fn is_usable(&self) -> bool {
        let has_usable_uvs = match self.uv {
            CapUv::Scale(scale) => scale.abs() < 1e15,
            CapUv::Depth(depth) => (1e-15..1e15).contains(&depth),
            CapUv::Fit { min, max } => min.iter().chain(&max).all(|x| x.abs() < 1e15),
        };
        has_usable_uvs && self.color.iter().all(|x| x.is_finite())
    }
}
