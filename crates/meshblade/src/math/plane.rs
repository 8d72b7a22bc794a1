use super::vector::{Vec3, area_vector, dot, largest, length, lerp, scale, to_f64};
use super::{Bounds, Side, Transform};
use crate::error::{Result, require};

/// The points where `normal · point = offset`. The front is where that product is larger.
///
/// ```
/// use meshblade::{Plane, Side};
///
/// let table = Plane::from_point_normal([0, 1, 0], [0, 2, 0])?;
/// assert_eq!(table.distance([5, 4, 5]), 3.0);
/// assert_eq!(table.side([0, 0, 0], 1e-6), Some(Side::Back));
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    normal: Vec3,
    offset: f64,
}

impl Plane {
    /// The plane `normal · point = offset`. The normal need not be a unit vector.
    pub fn new(normal: [impl Into<f64>; 3], offset: impl Into<f64>) -> Result<Self> {
        let (normal, offset) = (to_f64(normal), offset.into());
        require(normal.iter().all(|x| x.is_finite()) && offset.is_finite(), "plane", "a number is not finite")?;
        require(normal != [0.0; 3], "plane", "its normal has no length")?;
        let plane = Self::normalized(normal, offset);
        require(plane.offset.is_finite(), "plane", "it is too far from the origin")?;
        Ok(plane)
    }

    /// The plane through a point.
    pub fn from_point_normal(point: [impl Into<f64>; 3], normal: [impl Into<f64>; 3]) -> Result<Self> {
        let normal = to_f64(normal);
        Self::new(normal, dot(normal, to_f64(point)))
    }

    /// The plane through three points, which run anticlockwise when seen from its front.
    pub fn from_points<T: Into<f64>>(a: [T; 3], b: [T; 3], c: [T; 3]) -> Result<Self> {
        let corners = [a, b, c].map(to_f64);
        let normal = area_vector(corners);
        require(normal != [0.0; 3], "plane", "its three points lie on one line")?;
        Self::from_point_normal(corners[0], normal)
    }

    /// With just these numbers.
    pub(crate) fn from_unit_normal(normal: Vec3, offset: f64) -> Self {
        Self { normal, offset }
    }

    fn normalized(normal: Vec3, offset: f64) -> Self {
        let size = largest(normal);
        let normal = normal.map(|x| x / size);
        let norm = length(normal);
        Self { normal: normal.map(|x| x / norm), offset: offset / size / norm }
    }

    /// The unit normal.
    pub fn normal(&self) -> [f64; 3] {
        self.normal
    }

    /// The distance from the origin, along the normal.
    pub fn offset(&self) -> f64 {
        self.offset
    }

    /// The same plane with front and back exchanged.
    pub fn flipped(&self) -> Self {
        Self { normal: scale(self.normal, -1.0), offset: -self.offset }
    }

    /// The signed distance of a point: positive in front.
    #[inline(always)]
    pub fn distance(&self, point: [impl Into<f64>; 3]) -> f64 {
        dot(self.normal, to_f64(point)) - self.offset
    }

    /// The side that a point is on, or `None` within `tolerance` of the plane.
    pub fn side(&self, point: [impl Into<f64>; 3], tolerance: f64) -> Option<Side> {
        let height = self.distance(point);
        (height.abs() > tolerance).then_some(if height > 0.0 { Side::Front } else { Side::Back })
    }

    /// Where a segment meets the plane: the fraction of the way from `a` to `b`, and the point.
    /// A segment that lies in the plane has no one such place, and gives `None`.
    #[doc(hidden)]
    pub fn crossing<T: Into<f64>>(&self, a: [T; 3], b: [T; 3]) -> Option<(f64, [f64; 3])> {
        let (a, b) = (to_f64(a), to_f64(b));
        let (from, to) = (self.distance(a), self.distance(b));
        let t = from / (from - to);
        (0.0..=1.0).contains(&t).then(|| (t, lerp(a, b, t)))
    }

    /// The plane through the transformed points of this one. What was in front stays in front, under a mirror too.
    pub fn transformed(&self, transform: &Transform) -> Self {
        self.pulled_back(&transform.inverse()).0
    }

    /// This world plane in an object's space, and the world length of one unit of distance from it there.
    pub(crate) fn pulled_back(&self, to_world: &Transform) -> (Self, f64) {
        let rows = to_world.rows();
        let column = |k: usize| dot(self.normal, [rows[0][k], rows[1][k], rows[2][k]]);
        let normal = [column(0), column(1), column(2)];
        (Self::normalized(normal, self.offset - column(3)), length(normal))
    }

    pub(crate) fn crosses(&self, bounds: &Bounds) -> bool {
        let (low, high) = self.span(bounds);
        low <= 0.0 && 0.0 <= high
    }

    /// The least and greatest distance of any point in a box. Rounding is monotonic, so these bound what
    /// [`Self::distance`] returns exactly.
    #[inline(always)]
    pub(crate) fn span(&self, bounds: &Bounds) -> (f64, f64) {
        let (mut low, mut high) = (bounds.min, bounds.max);
        for k in 0..3 {
            if self.normal[k] < 0.0 {
                std::mem::swap(&mut low[k], &mut high[k]);
            }
        }
        (self.distance(low), self.distance(high))
    }
}
