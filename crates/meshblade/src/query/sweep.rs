//! A ball or a capsule that moves along a line, and where it first touches.
//!
//! Its distance from a triangle is a convex function of the way that it has gone. So Newton's method, started from
//! before the touch, never passes it, and gives up as soon as the distance stops falling. One rule then serves faces,
//! edges and corners (compare van den Bergen, "Ray Casting against General Convex Objects", 2004).

use super::Capsule;
use super::volume::{entry, resolution};
use crate::error::{Result, require};
use crate::math::Bounds;
use crate::math::vector::{Vec3, dot, length, scale, sub, to_f64, unit};

/// A touch that only grazes gains a bit in each step.
const MOST_STEPS: usize = 64;

/// A [`Capsule`] or a ball on its way along a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep {
    capsule: Capsule,
    /// Of unit length.
    direction: Vec3,
    pub(crate) distance: f64,
}

/// Where a [`Sweep`] first touches.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Touch<H> {
    /// The point that is touched. Its `t` is the distance that was gone, and 0 if the sweep starts in touch.
    pub hit: H,
    /// The unit vector from that point to the capsule's axis, which a body slides or bounces by. At an edge or a corner
    /// it is none of the faces' normals.
    pub normal: [f64; 3],
    /// How deep the point lies in a capsule that starts in touch, and otherwise 0.
    pub depth: f64,
}

/// Where it first touches one triangle.
pub(super) struct Contact {
    pub distance: f64,
    pub shares: Vec3,
    /// `None` if the axis itself starts on the triangle.
    pub normal: Option<Vec3>,
    pub depth: f64,
}

impl Sweep {
    /// It goes up to `distance`, which may be infinite, whatever the length of `direction` is.
    pub fn new(capsule: Capsule, direction: [impl Into<f64>; 3], distance: f64) -> Result<Self> {
        let direction = unit(to_f64(direction));
        require(direction.is_some(), "sweep", "its direction has no length, or is not finite")?;
        require(distance >= 0.0, "sweep", "its distance is negative, or not a number")?;
        Ok(Self { capsule, direction: direction.unwrap_or_default(), distance })
    }

    pub(super) fn direction(&self) -> Vec3 {
        self.direction
    }

    /// A distance before which it touches nothing in a box, unless it misses the box.
    pub(crate) fn reaches(&self, bounds: &Bounds) -> Option<f64> {
        let moving = self.capsule.bounds();
        let shifts = Bounds { min: sub(bounds.min, moving.max), max: sub(bounds.max, moving.min) };
        let slack = 1e-12 * (bounds.magnitude() + moving.magnitude());
        entry(&shifts.grown(slack), [0.0; 3], self.direction, [0.0, self.distance])
    }

    /// Unless that is beyond `far`.
    pub(super) fn first_contact(&self, corners: [Vec3; 3], far: f64) -> Option<Contact> {
        let (mut distance, mut normal) = (self.reaches(&Bounds::around(&corners))?, None);
        let (radius, resolution) = (self.capsule.radius, resolution(&self.capsule, corners));
        for _ in 0..MOST_STEPS {
            if !(distance <= far && distance.is_finite()) {
                return None;
            }
            let (shares, way) = self.capsule.nearest_on(corners, scale(self.direction, distance));
            let gap = length(way) - radius;
            // The direction of a way that is hardly longer than its rounding is noise.
            if length(way) > 1e3 * resolution || (normal.is_none() && gap > resolution) {
                normal = unit(way);
            }
            if gap <= resolution {
                let depth = if distance == 0.0 { (-gap).max(0.0) } else { 0.0 };
                return Some(Contact { distance, shares, normal, depth });
            }
            let closing = -dot(normal?, self.direction);
            if closing <= 0.0 {
                return None;
            }
            distance += gap / closing;
        }
        None
    }
}
