use super::Transform;
use super::vector::{Vec3, add, dot, is_finite, largest_axis, orient2d, scale, sub, to_f64};
use crate::error::{Result, require};

/// The points `origin + t · direction`, for `t` in a range that starts at 0 or later.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub(crate) origin: Vec3,
    pub(crate) direction: Vec3,
    pub(crate) near: f64,
    pub(crate) far: f64,
}

impl Ray {
    /// A ray with no end. The direction may have any length but zero; `t` counts in multiples of it.
    #[inline]
    pub fn new(origin: [impl Into<f64>; 3], direction: [impl Into<f64>; 3]) -> Result<Self> {
        let (origin, direction) = (to_f64(origin), to_f64(direction));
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

    /// Where the ray meets either face of one triangle: `[t, u, v]`, with the point at `a + u(b − a) + v(c − a)`.
    /// Edges count, so no ray passes between neighbours, and there is no least size.
    pub fn hit_triangle<T: Into<f64>>(&self, corners: [[T; 3]; 3]) -> Option<[f64; 3]> {
        // Each corner is sheared alone, so that neighbours agree on it, and the signs of the result are exact.
        let z = largest_axis(self.direction);
        let corners = corners.map(|corner| sub(to_f64(corner), self.origin));
        let [a, b, c] = corners.map(|corner| {
            let across = |k: usize| corner[k % 3] - corner[z] * (self.direction[k % 3] / self.direction[z]);
            [across(z + 1), across(z + 2)]
        });
        let weights = [orient2d(b, c, [0.0; 2]), orient2d(c, a, [0.0; 2]), orient2d(a, b, [0.0; 2])];
        let weights = weights.map(|weight| weight / (weights[0] + weights[1] + weights[2]));
        let t = dot(weights, corners.map(|corner| corner[z])) / self.direction[z];
        let inside = weights.iter().all(|weight| (0.0..=1.0).contains(weight));
        (inside && self.near <= t && t <= self.far).then_some([t, weights[1], weights[2]])
    }

    #[inline]
    pub(crate) fn pulled_back(&self, to_world: &Transform) -> Self {
        Self { origin: to_world.local_point(self.origin), direction: to_world.local_vector(self.direction), ..*self }
    }
}
