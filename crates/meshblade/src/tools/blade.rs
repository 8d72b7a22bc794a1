//! A plane that reaches only so far.

use crate::error::{Error, Result, require};
use crate::math::vector::{Vec3, add, area_vector, cross, distance_squared, scale, sub, to_f64, unit};
use crate::math::{Bounds, Plane, Transform};

/// A flat convex polygon. It severs, whole, each region of the section that it touches, and leaves the others joined.
///
/// ```
/// use meshblade::{Blade, CutOptions, Cutter, Pieces};
/// # use meshblade_testkit::shapes::cuboid;
///
/// # let two_posts = cuboid([0.0; 3], [1.0, 4.0, 1.0]).and(cuboid([3.0, 0.0, 0.0], [4.0, 4.0, 1.0])).mesh();
/// let across_the_first = Blade::new(&[[-1, 2, -1], [2, 2, -1], [2, 2, 2], [-1, 2, 2]])?;
/// let mut pieces = Pieces::new();
/// Cutter::new().cut(&two_posts, &across_the_first.into(), &CutOptions::default(), &mut pieces)?;
/// assert_eq!(pieces.len(), 3);
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blade {
    pub(crate) plane: Plane,
    /// The blade is the part of the plane in front of all of these.
    pub(crate) edges: [Option<Plane>; 4],
    /// A point of the blade.
    pub(crate) anchor: Vec3,
}

impl Blade {
    /// From three or four corners in order. The front is the side from which they run anticlockwise.
    /// Four corners may be off one plane by a hundredth of the blade's size.
    pub fn new<T: Into<f64> + Copy>(corners: &[[T; 3]]) -> Result<Self> {
        require(matches!(corners.len(), 3 | 4), "blade", "it needs three or four corners")?;
        let points = [0, 1, 2, corners.len() - 1].map(|k| to_f64(corners[k]));
        require(points.as_flattened().iter().all(|x| x.abs() < 1e30), "blade", "a number is not finite")?;
        let [a, b, c, d] = points;
        let flat = Error::Invalid { what: "blade", why: "its corners enclose no area" };
        let normal = unit(add(area_vector([a, b, c]), area_vector([a, c, d]))).ok_or(flat)?;
        let anchor = scale(points.into_iter().fold([0.0; 3], add), 0.25);
        let plane = Plane::from_point_normal(anchor, normal)?;
        let size = points.iter().map(|point| distance_squared(*point, anchor)).fold(0.0, f64::max).sqrt();
        let level = points.iter().all(|point| plane.distance(*point).abs() <= size * 0.01);
        require(level, "blade", "its corners do not lie in one plane")?;
        let edges = [0, 1, 2, 3].map(|k| {
            let along = sub(points[(k + 1) % 4], points[k]);
            Plane::from_point_normal(points[k], cross(normal, along)).ok()
        });
        let convex = edges.iter().flatten().all(|edge| points.iter().all(|p| edge.distance(*p) >= -size * 1e-3));
        require(convex, "blade", "its corners do not make a convex polygon in this order")?;
        Ok(Self { plane, edges, anchor })
    }

    pub(crate) fn bounded(plane: Plane, [a, b, c]: [Plane; 3], far: Option<Plane>, anchor: Vec3) -> Self {
        Self { plane, edges: [Some(a), Some(b), Some(c), far], anchor }
    }

    /// The plane that it lies in.
    pub fn plane(&self) -> Plane {
        self.plane
    }

    pub(crate) fn pulled_back(&self, to_world: &Transform) -> Self {
        let pull = |plane: Plane| plane.pulled_back(to_world).0;
        Self {
            plane: pull(self.plane),
            edges: self.edges.map(|edge| edge.map(pull)),
            anchor: to_world.local_point(self.anchor),
        }
    }

    /// The range of a segment, from 0 to 1, that is within `slack` of the blade's edges or inside them.
    pub(crate) fn clip(&self, a: Vec3, b: Vec3, slack: f64) -> Option<[f64; 2]> {
        let mut range = [0.0f64, 1.0];
        for edge in self.edges.iter().flatten() {
            let (from, to) = (edge.distance(a) + slack, edge.distance(b) + slack);
            match (from < 0.0, to < 0.0) {
                (true, true) => return None,
                (true, false) => range[0] = range[0].max(from / (from - to)),
                (false, true) => range[1] = range[1].min(from / (from - to)),
                (false, false) => {}
            }
        }
        (range[0] <= range[1]).then_some(range)
    }

    pub(crate) fn may_reach(&self, bounds: &Bounds) -> bool {
        self.plane.crosses(bounds) && self.edges.iter().flatten().all(|edge| edge.span(bounds).1 >= 0.0)
    }
}
