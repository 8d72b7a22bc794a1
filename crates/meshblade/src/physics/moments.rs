//! Volume integrals, summed over the tetrahedra between an origin and each triangle.

use std::ops::AddAssign;

use crate::bvh::{Leaf, WIDTH};
use crate::collections::bits;
use crate::geometry::vector::{V3, add, area_vector, cross, dot, length, scale, sub, unit, wide};
use crate::mesh::{Block, Mesh};

/// A sheet is given this thickness, as a share of the root of its area.
const SHEET_THICKNESS: f64 = 0.01;

/// The pairs of axes in `Moments::second`.
pub(super) const PAIRS: [[usize; 2]; 6] = [[0, 0], [1, 1], [2, 2], [0, 1], [0, 2], [1, 2]];

/// The integrals of 1, of each coordinate, and of their products.
#[derive(Clone, Copy, Default)]
pub struct Moments {
    pub(super) volume: f64,
    pub(super) first: V3,
    pub(super) second: [f64; 6],
}

impl AddAssign for Moments {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.volume += other.volume;
        self.first = add(self.first, other.first);
        self.second.iter_mut().zip(other.second).for_each(|(sum, term)| *sum += term);
    }
}

impl Moments {
    /// Of a simplex with `count` corners and this `volume`. Corners beyond the three are at the origin.
    #[inline(always)]
    fn of_simplex([a, b, c]: [V3; 3], volume: f64, count: f64) -> Self {
        let (sum, share) = (add(add(a, b), c), volume * (1.0 / (count * (count + 1.0))));
        let mut second = [0.0; 6];
        for (product, [i, j]) in second.iter_mut().zip(PAIRS) {
            *product = (a[i] * a[j] + b[i] * b[j] + c[i] * c[j] + sum[i] * sum[j]) * share;
        }
        Self { volume, first: scale(sum, volume * (1.0 / count)), second }
    }

    #[inline(always)]
    fn of_tetrahedron(corners: [V3; 3]) -> Self {
        Self::of_simplex(corners, dot(corners[0], cross(corners[1], corners[2])) * (1.0 / 6.0), 4.0)
    }

    fn of_lanes(leaves: &[Leaf], lanes: u64, origin: V3) -> Self {
        let mut sum = Self::default();
        bits(lanes).for_each(|lane| sum += Self::of_tetrahedron(about(leaves[lane / WIDTH].get(lane % WIDTH), origin)));
        sum
    }

    /// The cached integrals of each cluster of a block that was built.
    pub fn of_clusters(block: &Block) -> Option<&[Self]> {
        let origin = block.origin?;
        let of = |cluster: &crate::mesh::Cluster| {
            Self::of_lanes(&block.leaves[cluster.first_leaf as usize..], cluster.full, origin)
        };
        Some(block.moments.get_or_init(|| block.clusters.iter().map(of).collect()))
    }

    /// With the origin that they are about.
    pub(super) fn of_solid(mesh: &Mesh) -> (Self, V3) {
        let source = &mesh.data.blocks[0];
        let cached = if mesh.posed.is_none() { Self::of_clusters(source).zip(source.origin) } else { None };
        let (origin, mut sum) = (cached.map_or(mesh.bounds().center(), |cached| cached.1), Self::default());
        for (at, part) in mesh.data.parts.iter().enumerate() {
            sum += match cached {
                Some((whole, _)) if part.block == 0 && part.live == mesh.data.cluster(part).1.full => {
                    whole[part.cluster as usize]
                }
                _ => Self::of_lanes(mesh.geometry(at).1, part.live, origin),
            };
        }
        (sum, origin)
    }

    /// An open mesh is closed by a cone, whose tip is in the opening if there is one flat opening. What then has
    /// next to no volume is taken as a thin sheet.
    pub(super) fn estimate(mesh: &Mesh) -> (Self, V3) {
        let (middle, mut sheet, mut opening, mut flux) =
            (mesh.bounds().center(), Self::default(), [0.0; 3], [[0.0; 3]; 3]);
        mesh.for_each_triangle(|corners| {
            let corners = about(corners, middle);
            let (area, centroid) =
                (scale(area_vector(corners), 0.5), scale(corners.into_iter().fold([0.0; 3], add), 1.0 / 3.0));
            sheet += Self::of_simplex(corners, length(area), 3.0);
            opening = add(opening, area);
            flux = [0, 1, 2].map(|k| add(flux[k], scale(area, centroid[k])));
        });
        let mut tip = if sheet.volume > 0.0 { scale(sheet.first, 1.0 / sheet.volume) } else { [0.0; 3] };
        if let Some(axis) = unit(opening).filter(|_| length(opening) > 0.01 * sheet.volume) {
            // Flux along the opening gives the volume, and the flux that is missing across it gives its height.
            let across = dot(axis, flux.map(|row| dot(row, axis)));
            let volume = (flux[0][0] + flux[1][1] + flux[2][2] - across) / 2.0;
            let reach = length(mesh.bounds().size()) / 2.0;
            tip = add(tip, scale(axis, ((across - volume) / length(opening)).clamp(-reach, reach) - dot(tip, axis)));
        }
        let (origin, mut solid) = (add(middle, tip), Self::default());
        mesh.for_each_triangle(|corners| solid += Self::of_tetrahedron(about(corners, origin)));
        let thickness = SHEET_THICKNESS * sheet.volume.sqrt();
        if solid.volume.abs() > thickness * sheet.volume / 2.0 {
            return (solid, origin);
        }
        let second = sheet.second.map(|product| product * thickness);
        (Self { volume: sheet.volume * thickness, first: scale(sheet.first, thickness), second }, middle)
    }
}

#[inline(always)]
fn about([a, b, c]: [[f32; 3]; 3], origin: V3) -> [V3; 3] {
    [sub(wide(a), origin), sub(wide(b), origin), sub(wide(c), origin)]
}
