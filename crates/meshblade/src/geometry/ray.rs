use super::Transform;
use super::vector::{V3, add, dot, is_finite, scale, wide};
use crate::error::{Result, require};

/// The points `origin + t · direction`, for `t` in a range that starts at 0 or later.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub(crate) origin: V3,
    pub(crate) direction: V3,
    pub(crate) near: f64,
    pub(crate) far: f64,
}

impl Ray {
    /// A ray with no end. The direction may have any length but zero; `t` counts in multiples of it.
    #[inline]
    pub fn new(origin: [impl Into<f64>; 3], direction: [impl Into<f64>; 3]) -> Result<Self> {
        let (origin, direction) = (wide(origin), wide(direction));
        // One test passes nearly every ray.
        let (speed, place) = (dot(direction, direction), dot(origin, origin));
        if !(speed > 0.0 && speed + place < f64::INFINITY) {
            require(is_finite(origin) && is_finite(direction), "ray", "a number is not finite")?;
            require(direction.iter().any(|x| x.is_normal()), "ray", "its direction has no length")?;
        }
        Ok(Self { origin, direction, near: 0.0, far: f64::INFINITY })
    }

    /// The part of this ray from `t = near` to `t = far`, both included.
    pub fn between(self, near: f64, far: f64) -> Result<Self> {
        require(near.is_finite() && 0.0 <= near && near <= far, "ray", "its range needs 0 <= near <= far")?;
        Ok(Self { near, far, ..self })
    }

    /// Where `t` is 0.
    pub fn origin(&self) -> [f64; 3] {
        self.origin
    }

    /// The direction, as it was given.
    pub fn direction(&self) -> [f64; 3] {
        self.direction
    }

    /// The least and the greatest `t`.
    pub fn range(&self) -> [f64; 2] {
        [self.near, self.far]
    }

    /// The point at `t`.
    #[inline]
    pub fn at(&self, t: f64) -> [f64; 3] {
        add(self.origin, scale(self.direction, t))
    }

    /// The transformed ray. Each `t` names the same point as before.
    pub fn transformed(&self, transform: &Transform) -> Self {
        Self { origin: transform.point(self.origin), direction: transform.vector(self.direction), ..*self }
    }

    pub(crate) fn pulled_back(&self, to_world: &Transform) -> Self {
        Self { origin: to_world.local_point(self.origin), direction: to_world.local_vector(self.direction), ..*self }
    }
}
