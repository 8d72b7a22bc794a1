//! Volume integrals, which add up over the tetrahedra between an origin and each triangle of a solid.

use std::ops::AddAssign;

use super::vector::{Vec3, add, cross, dot, scale};

/// The integrals of 1, of each coordinate, and of their products.
#[derive(Clone, Copy, Default)]
pub struct Moments {
    pub volume: f64,
    pub first: Vec3,
    pub second: [f64; 6],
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
    /// The pairs of axes in `second`.
    pub const PAIRS: [[usize; 2]; 6] = [[0, 0], [1, 1], [2, 2], [0, 1], [0, 2], [1, 2]];

    pub fn scaled(self, factor: f64) -> Self {
        Self {
            volume: self.volume * factor,
            first: scale(self.first, factor),
            second: self.second.map(|product| product * factor),
        }
    }

    /// Of a simplex with `count` corners and this `volume`. Corners beyond the three are at the origin.
    #[inline(always)]
    pub fn of_simplex([a, b, c]: [Vec3; 3], volume: f64, count: f64) -> Self {
        let (sum, share) = (add(add(a, b), c), volume * (1.0 / (count * (count + 1.0))));
        let mut second = [0.0; 6];
        for (product, [i, j]) in second.iter_mut().zip(Self::PAIRS) {
            *product = (a[i] * a[j] + b[i] * b[j] + c[i] * c[j] + sum[i] * sum[j]) * share;
        }
        Self { volume, first: scale(sum, volume * (1.0 / count)), second }
    }

    /// Of the tetrahedron between the origin and a triangle.
    #[inline(always)]
    pub fn of_tetrahedron(corners: [Vec3; 3]) -> Self {
        Self::of_simplex(corners, dot(corners[0], cross(corners[1], corners[2])) * (1.0 / 6.0), 4.0)
    }
}
