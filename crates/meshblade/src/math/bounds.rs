use super::Transform;
use super::vector::{add, largest, scale, sub};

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

    /// Of one point or more.
    pub(crate) fn around(points: &[[f64; 3]]) -> Self {
        let at = |point: &[f64; 3]| Self { min: *point, max: *point };
        points[1..].iter().fold(at(&points[0]), |bounds, point| bounds.union(&at(point)))
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        (0..3).all(|k| self.min[k] <= other.max[k] && other.min[k] <= self.max[k])
    }

    pub(crate) fn grown(&self, margin: f64) -> Self {
        Self { min: self.min.map(|x| x - margin), max: self.max.map(|x| x + margin) }
    }

    /// The largest coordinate, which sets the size of a rounding step.
    pub(crate) fn magnitude(&self) -> f64 {
        largest(self.min).max(largest(self.max))
    }
}
