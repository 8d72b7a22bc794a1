use super::Hit;
use crate::error::{Result, require};

/// What a texture does beyond its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wrap {
    /// It tiles.
    #[default]
    Repeat,
    /// Its edge goes on.
    Clamp,
    /// It tiles, with every other tile mirrored.
    Mirror,
}

impl Wrap {
    /// The texel that stands at a whole coordinate, in a row of `size` texels (at least one).
    pub fn texel(self, at: i64, size: usize) -> usize {
        let size = size.clamp(1, u32::MAX as usize) as i64;
        (match self {
            Self::Repeat => at.rem_euclid(size),
            Self::Clamp => at.clamp(0, size - 1),
            Self::Mirror => at.rem_euclid(2 * size).min(2 * size - 1 - at.rem_euclid(2 * size)),
        }) as usize
    }
}

/// A texture's alpha, for filters that let a click pass through the clear pixels of a leaf or a fence.
#[derive(Clone, Debug)]
#[must_use]
pub struct AlphaMask {
    alpha: Vec<u8>,
    size: [usize; 2],
    cutoff: f32,
    wrap: [Wrap; 2],
    uv_set: u8,
    uv_rows: [[f32; 3]; 2],
}

impl AlphaMask {
    /// From one byte for each pixel, in rows, with the first row at v = 0. What is at least `cutoff` is solid,
    /// where 1 is opaque.
    pub fn new(alpha: Vec<u8>, width: usize, height: usize, cutoff: f32) -> Result<Self> {
        let sized = !alpha.is_empty() && width.checked_mul(height) == Some(alpha.len());
        require(sized, "alpha mask", "it needs width × height bytes, and at least one")?;
        require(!cutoff.is_nan(), "alpha mask", "its cutoff is not a number")?;
        let uv_rows = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
        Ok(Self { alpha, size: [width, height], cutoff, wrap: [Wrap::Repeat; 2], uv_set: 0, uv_rows })
    }

    /// How it wraps along u and v. It repeats by default.
    pub fn wrap(self, u: Wrap, v: Wrap) -> Self {
        Self { wrap: [u, v], ..self }
    }

    /// Which UV set it reads (0 by default), and the two rows of an affine map that is applied to `(u, v, 1)` first.
    pub fn mapping(self, uv_set: u8, uv_rows: [[f32; 3]; 2]) -> Self {
        Self { uv_set, uv_rows, ..self }
    }

    /// Whether the hit is on a solid pixel, with bilinear filtering. A mesh with no such UV set is solid.
    pub fn is_solid(&self, hit: &Hit<'_>) -> bool {
        hit.uv(self.uv_set).is_none_or(|uv| self.alpha_at(uv) >= self.cutoff)
    }

    fn alpha_at(&self, [u, v]: [f32; 2]) -> f32 {
        let [(x, right), (y, down)] = [0, 1].map(|k| {
            let [a, b, c] = self.uv_rows[k];
            let at = f64::from(a * u + b * v + c) * self.size[k] as f64 - 0.5;
            let texel = |step: i64| self.wrap[k].texel((at.floor() as i64).saturating_add(step), self.size[k]);
            ([texel(0), texel(1)], (at - at.floor()) as f32)
        });
        let mix = |[a, b]: [f32; 2], share: f32| a + (b - a) * share;
        mix(y.map(|y| mix(x.map(|x| self.alpha[y * self.size[0] + x].into()), right)), down) / 255.0
    }
}
