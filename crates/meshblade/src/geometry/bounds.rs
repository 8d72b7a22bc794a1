use super::Transform;
use super::vector::{V3, add, largest, scale, sub, wide};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the smallest coordinates.
    pub min: [f64; 3],
    /// The corner with the largest coordinates.
    pub max: [f64; 3],
}

impl Bounds {
    /// The middle of the box.
    #[inline]
    pub fn center(&self) -> [f64; 3] {
        scale(add(self.min, self.max), 0.5)
    }

    /// The lengths of its sides.
    #[inline]
    pub fn size(&self) -> [f64; 3] {
        sub(self.max, self.min)
    }

    /// The smallest box around both.
    pub fn union(&self, other: &Self) -> Self {
        Self {
            min: [0, 1, 2].map(|k| self.min[k].min(other.min[k])),
            max: [0, 1, 2].map(|k| self.max[k].max(other.max[k])),
        }
    }

    /// The box around this one once it is transformed.
    pub fn transformed(&self, transform: &Transform) -> Self {
        self.under(transform.rows())
    }

    pub(crate) fn under(&self, rows: &[[f64; 4]; 3]) -> Self {
        let end = |pick: fn(f64, f64) -> f64| {
            rows.map(|row| (0..3).fold(row[3], |sum, k| sum + pick(row[k] * self.min[k], row[k] * self.max[k])))
        };
        Self { min: end(f64::min), max: end(f64::max) }
    }

    pub(crate) fn grown(&self, margin: f64) -> Self {
        Self { min: self.min.map(|x| x - margin), max: self.max.map(|x| x + margin) }
    }

    /// The largest coordinate, which sets the size of a rounding step.
    pub(crate) fn magnitude(&self) -> f64 {
        largest(self.min).max(largest(self.max))
    }
}

/// A box as trees store it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb {
    pub min: [f32; 3],
    pub max: [f32; 3],
}

impl Default for Aabb {
    fn default() -> Self {
        Self::EMPTY
    }
}

#[inline(always)]
fn lower(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn higher(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

impl Aabb {
    pub const EMPTY: Self = Self { min: [f32::INFINITY; 3], max: [f32::NEG_INFINITY; 3] };

    #[inline(always)]
    pub fn of_triangle([a, b, c]: [[f32; 3]; 3]) -> Self {
        Self { min: a, max: a }.with_point(b).with_point(c)
    }

    /// Rounds outward.
    pub fn around(bounds: &Bounds) -> Self {
        Self { min: bounds.min.map(|x| (x as f32).next_down()), max: bounds.max.map(|x| (x as f32).next_up()) }
    }

    #[inline(always)]
    pub fn with_point(self, point: [f32; 3]) -> Self {
        self.union(Self { min: point, max: point })
    }

    #[inline(always)]
    pub fn union(mut self, other: Self) -> Self {
        for k in 0..3 {
            self.min[k] = lower(self.min[k], other.min[k]);
            self.max[k] = higher(self.max[k], other.max[k]);
        }
        self
    }

    pub fn intersection(mut self, other: Self) -> Self {
        for k in 0..3 {
            self.min[k] = higher(self.min[k], other.min[k]);
            self.max[k] = lower(self.max[k], other.max[k]);
        }
        self
    }

    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..3).all(|k| self.min[k] <= other.max[k] && other.min[k] <= self.max[k])
    }

    pub fn contains(&self, other: &Self) -> bool {
        (0..3).all(|k| self.min[k] <= other.min[k] && other.max[k] <= self.max[k])
    }

    #[inline(always)]
    pub fn size(&self) -> V3 {
        sub(wide(self.max), wide(self.min))
    }

    #[inline(always)]
    pub fn half_area(&self) -> f64 {
        let [x, y, z] = self.size();
        x * y + y * z + z * x
    }

    #[inline(always)]
    pub fn wide(&self) -> Bounds {
        Bounds { min: wide(self.min), max: wide(self.max) }
    }
}
