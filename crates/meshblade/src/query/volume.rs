//! Balls, capsules and boxes, and the triangles that they overlap.

use crate::error::{Result, require};
use crate::math::triangle::{barycentric, nearest_to_segment};
use crate::math::vector::{Vec3, add, is_in_world, length, sub, to_f64};
use crate::math::{Bounds, ClippedTriangle, Transform};

/// All that is within a radius of a segment. A ball is one whose ends are equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    pub(super) ends: [Vec3; 2],
    pub(super) radius: f64,
}

impl Capsule {
    /// From the centres of its two round ends.
    pub fn new<T: Into<f64>>(from: [T; 3], to: [T; 3], radius: f64) -> Result<Self> {
        let ends = [to_f64(from), to_f64(to)];
        require(ends.into_iter().all(is_in_world), "ball or capsule", "a coordinate is not finite, or over 1e18")?;
        require((0.0..1e18).contains(&radius), "ball or capsule", "its radius is negative, not finite, or over 1e18")?;
        Ok(Self { ends, radius })
    }

    /// A ball.
    pub fn ball(center: [impl Into<f64>; 3], radius: f64) -> Result<Self> {
        let center = to_f64(center);
        Self::new(center, center, radius)
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds::around(&self.ends).grown(self.radius)
    }

    /// False only if it misses the box.
    fn may_overlap(&self, bounds: &Bounds) -> bool {
        let axis = Bounds::around(&self.ends);
        let gaps = [0, 1, 2].map(|k| (bounds.min[k] - axis.max[k]).max(axis.min[k] - bounds.max[k]).max(0.0));
        let [from, to] = self.ends;
        length(gaps) <= self.radius && entry(&bounds.grown(self.radius), from, sub(to, from), [0.0, 1.0]).is_some()
    }

    /// With its ends moved by `shift`: the shares of a triangle's corners in its nearest point, and the way from that
    /// to the axis.
    pub(super) fn nearest_on(&self, corners: [Vec3; 3], shift: Vec3) -> (Vec3, Vec3) {
        let start = add(self.ends[0], shift);
        let corners = corners.map(|corner| sub(corner, start));
        let [on_axis, on_triangle] = nearest_to_segment(&corners, [[0.0; 3], sub(self.ends[1], self.ends[0])]);
        (barycentric(&corners, on_triangle), sub(on_axis, on_triangle))
    }
}

/// Where the points `from + t · way` enter a box, within a range of `t`. It errs towards meeting the box.
pub(super) fn entry(bounds: &Bounds, from: Vec3, way: Vec3, [mut enter, mut leave]: [f64; 2]) -> Option<f64> {
    for k in 0..3 {
        let slack = 1e-14 * (from[k].abs() + bounds.min[k].abs() + bounds.max[k].abs());
        let [low, high] = [bounds.min[k] - from[k] - slack, bounds.max[k] - from[k] + slack];
        if way[k] != 0.0 {
            let (a, b) = (low / way[k], high / way[k]);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        } else if low > 0.0 || high < 0.0 {
            return None;
        }
    }
    (enter <= leave).then_some(enter)
}

/// A region that triangles are sought in: a [`Capsule`], a ball or a box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volume(Kind);

#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "a query must not allocate")]
enum Kind {
    Capsule(Capsule),
    Cuboid(Cuboid),
}

impl From<Capsule> for Volume {
    fn from(capsule: Capsule) -> Self {
        Self(Kind::Capsule(capsule))
    }
}

/// A box in a space of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cuboid {
    extent: Bounds,
    from_world: Transform,
    in_world: Bounds,
}

impl Cuboid {
    pub fn new(extent: Bounds, placement: &Transform) -> Result<Self> {
        require(is_in_world(extent.min) && is_in_world(extent.max), "box", "a coordinate is not finite, or over 1e18")?;
        require((0..3).all(|k| extent.min[k] <= extent.max[k]), "box", "its size is negative")?;
        Ok(Self { extent, from_world: placement.inverse(), in_world: extent.transformed(placement) })
    }

    /// False only if it misses the other box.
    pub fn may_overlap(&self, bounds: &Bounds) -> bool {
        self.in_world.overlaps(bounds) && self.extent.overlaps(&bounds.transformed(&self.from_world))
    }

    /// What of a triangle is in it, and that triangle's corners in its own space.
    pub fn clip(&self, corners: [Vec3; 3]) -> Option<(ClippedTriangle, [Vec3; 3])> {
        let corners = corners.map(|corner| self.from_world.point(corner));
        Some((ClippedTriangle::in_box(corners, self.extent.min, self.extent.max)?, corners))
    }
}

impl Volume {
    /// A box, which `placement` may then move, turn and stretch.
    pub fn cuboid(extent: Bounds, placement: &Transform) -> Result<Self> {
        Ok(Self(Kind::Cuboid(Cuboid::new(extent, placement)?)))
    }

    /// False only if it misses the box.
    pub(crate) fn may_overlap(&self, bounds: &Bounds) -> bool {
        match &self.0 {
            Kind::Capsule(capsule) => capsule.may_overlap(bounds),
            Kind::Cuboid(cuboid) => cuboid.may_overlap(bounds),
        }
    }

    /// The shares of a triangle's corners in a point of it that is in the volume, and that point's distance from a
    /// capsule's axis.
    pub(super) fn overlap(&self, corners: [Vec3; 3]) -> Option<(Vec3, f64)> {
        match &self.0 {
            Kind::Capsule(capsule) if capsule.bounds().overlaps(&Bounds::around(&corners)) => {
                let (shares, way) = capsule.nearest_on(corners, [0.0; 3]);
                // An axis that pierces a triangle is off it by rounding.
                (length(way) <= capsule.radius + resolution(capsule, corners)).then(|| (shares, length(way)))
            }
            Kind::Capsule(_) => None,
            Kind::Cuboid(cuboid) => cuboid.clip(corners).map(|(polygon, _)| (polygon.middle(), 0.0)),
        }
    }
}

/// A distance between the two that is less than this is rounding.
pub(super) fn resolution(capsule: &Capsule, corners: [Vec3; 3]) -> f64 {
    1e-13 * (capsule.bounds().magnitude() + Bounds::around(&corners).magnitude())
}
