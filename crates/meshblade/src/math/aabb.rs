//! The box that trees store, in two dimensions or three. Users see its f64 form, [`Bounds`].

use super::Bounds;
use super::vector::{Vec3, sub, to_f64};

/// An axis-aligned box of f32 corners.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb<const D: usize = 3> {
    pub min: [f32; D],
    pub max: [f32; D],
}

impl<const D: usize> Default for Aabb<D> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const D: usize> Aabb<D> {
    /// Inside out, so that it overlaps nothing, and a union ignores it.
    pub const EMPTY: Self = Self { min: [f32::INFINITY; D], max: [f32::NEG_INFINITY; D] };

    #[inline(always)]
    pub fn at(point: [f32; D]) -> Self {
        Self { min: point, max: point }
    }

    /// The points are f32 values, held as f64.
    #[inline(always)]
    pub fn around(points: impl IntoIterator<Item = [f64; D]>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.with_point(point.map(|x| x as f32)))
    }

    #[inline(always)]
    pub fn with_point(self, point: [f32; D]) -> Self {
        self.union(Self::at(point))
    }

    #[inline(always)]
    pub fn union(mut self, other: Self) -> Self {
        for k in 0..D {
            self.min[k] = if self.min[k] < other.min[k] { self.min[k] } else { other.min[k] };
            self.max[k] = if self.max[k] > other.max[k] { self.max[k] } else { other.max[k] };
        }
        self
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            min: std::array::from_fn(|k| self.min[k].max(other.min[k])),
            max: std::array::from_fn(|k| self.max[k].min(other.max[k])),
        }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min.map(|x| x - margin as f32), max: self.max.map(|x| x + margin as f32) }
    }

    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..D).fold(true, |all, k| all & (self.min[k] <= other.max[k]) & (other.min[k] <= self.max[k]))
    }

    pub fn contains(&self, other: &Self) -> bool {
        (0..D).all(|k| self.min[k] <= other.min[k] && other.max[k] <= self.max[k])
    }

    pub fn distance_squared(&self, point: [f64; D]) -> f64 {
        let gap = |k: usize| (f64::from(self.min[k]) - point[k]).max(point[k] - f64::from(self.max[k])).max(0.0);
        (0..D).map(|k| gap(k) * gap(k)).sum()
    }

    /// The squared distance between the nearest points of two boxes.
    pub fn gap_squared(&self, other: &Self) -> f64 {
        let gap = |k: usize| f64::from((self.min[k] - other.max[k]).max(other.min[k] - self.max[k]).max(0.0));
        (0..D).map(|k| gap(k) * gap(k)).sum()
    }

    /// Twice the centre, which orders boxes as well as the centre does.
    #[inline(always)]
    pub fn doubled_center(&self) -> [f32; D] {
        std::array::from_fn(|k| self.min[k] + self.max[k])
    }

    /// Of the first three axes. A tie goes to the earlier.
    #[inline(always)]
    pub fn longest_axis(&self) -> usize {
        let size = |axis: usize| self.max[axis] - self.min[axis];
        (1..D.min(3)).fold(0, |best, axis| if size(axis) > size(best) { axis } else { best })
    }
}

impl Aabb {
    #[inline(always)]
    pub fn of_triangle([a, b, c]: [[f32; 3]; 3]) -> Self {
        Self::at(a).with_point(b).with_point(c)
    }

    pub fn corners(&self) -> [[f32; 3]; 8] {
        std::array::from_fn(|corner| [0, 1, 2].map(|k| if corner >> k & 1 == 0 { self.min[k] } else { self.max[k] }))
    }

    /// Rounds outward.
    pub fn enclosing(bounds: &Bounds) -> Self {
        Self { min: bounds.min.map(|x| (x as f32).next_down()), max: bounds.max.map(|x| (x as f32).next_up()) }
    }

    #[inline(always)]
    pub fn size(&self) -> Vec3 {
        sub(to_f64(self.max), to_f64(self.min))
    }

    #[inline(always)]
    pub fn half_area(&self) -> f64 {
        let [x, y, z] = self.size();
        x * y + y * z + z * x
    }

    #[inline(always)]
    pub fn to_bounds(self) -> Bounds {
        Bounds { min: to_f64(self.min), max: to_f64(self.max) }
    }
}
