//! Every question about one mesh that is not a ray.

use std::f64::consts::PI;
use std::fmt;
use std::ops::ControlFlow;

use super::kernel::Place;
use super::{Hit, NearestPoint, NearestSearch, Sweep, Target, Touch, Volume};
use crate::collections::bits;
use crate::error::{Result, require};
use crate::math::triangle::{barycentric, nearest_point, solid_angle};
use crate::math::vector::{Vec3, dot, is_in_world, length, scale, sub, to_f64};
use crate::math::{Bounds, Transform};
use crate::mesh::Mesh;

/// The shares of a triangle's corners in its centroid.
const MIDDLE: Vec3 = [1.0 / 3.0; 3];

/// A mesh as it is drawn, to be asked what is near, inside, in the way, overlapped or selected.
///
/// It follows the mesh's pose, and both faces of a triangle count. Ties go to the lowest triangle.
///
/// ```
/// use meshblade::{Capsule, Sweep, Transform};
///
/// # let cube = meshblade_testkit::shapes::cube().mesh();
/// let raised = Transform::from_translation([0, 2, 0])?;
/// let block = cube.search().placed(&raised);
/// assert_eq!(block.nearest([0.5, 0.0, 0.5], f64::INFINITY)?.unwrap().t(), 2.0);
/// assert_eq!(block.signed_distance([0.5, 2.25, 0.5])?, -0.25);
///
/// let falling = Sweep::new(Capsule::ball([0.5, 5.0, 0.5], 0.5)?, [0, -1, 0], 10.0)?;
/// let touch = block.sweep(&falling).unwrap();
/// assert!((touch.hit.t() - 1.5).abs() < 1e-9 && touch.normal[1] > 0.999);
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Search<'a, 'f> {
    pub(crate) target: Target<'a>,
    pub(crate) filter: Option<&'f dyn Fn(&Hit<'a>) -> bool>,
}

impl fmt::Debug for Search<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("mesh", self.target.mesh).finish_non_exhaustive()
    }
}

impl Mesh {
    /// Starts a query that is not a ray. It costs nothing.
    pub fn search<'f>(&self) -> Search<'_, 'f> {
        Search { target: Target::alone(self), filter: None }
    }
}

pub(crate) fn checked_point(point: [impl Into<f64>; 3]) -> Result<Vec3> {
    let point = to_f64(point);
    require(is_in_world(point), "point", "a coordinate is not finite, or over 1e18")?;
    Ok(point)
}

pub(crate) fn check_reach(within: f64) -> Result<()> {
    require(within >= 0.0, "distance", "it is negative, or not a number")
}

/// Whether a point with this winding number is inside.
pub(crate) fn winds_round(winding_number: f64) -> bool {
    winding_number > 0.5
}

impl<'a, 'f> Search<'a, 'f> {
    /// With the mesh under a transform. Queries and their answers are then in the world.
    pub fn placed(self, to_world: &'a Transform) -> Self {
        Self { target: Target { to_world: Some(to_world), ..self.target }, ..self }
    }

    /// Without the triangles that `accept` refuses. It is shown the hit that each would give, in any order.
    pub fn filter(self, accept: &'f dyn Fn(&Hit<'a>) -> bool) -> Self {
        Self { filter: Some(accept), ..self }
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let bounds = self.target.mesh.bounds();
        self.target.to_world.map_or(bounds, |to_world| bounds.transformed(to_world))
    }

    fn hit(&self, place: Place, shares: Vec3, t: f64) -> Hit<'a> {
        self.target.hit(place, shares.map(|share| share.clamp(0.0, 1.0) as f32), t)
    }

    /// The hit, unless the filter refuses it.
    pub(crate) fn accepted(&self, place: Place, shares: Vec3, t: f64) -> Option<Hit<'a>> {
        Some(self.hit(place, shares, t)).filter(|hit| self.filter.is_none_or(|accept| accept(hit)))
    }

    /// The nearest point of the surface, if it is no farther than `within`, which may be infinite. Its `t` is its distance.
    pub fn nearest(&self, point: [impl Into<f64>; 3], within: f64) -> Result<Option<Hit<'a>>> {
        check_reach(within)?;
        Ok(self.nearest_to(checked_point(point)?, within))
    }

    pub(crate) fn nearest_to(&self, point: Vec3, within: f64) -> Option<Hit<'a>> {
        let Target { mesh, to_world } = self.target;
        let from = to_world.map_or(point, |to_world| to_world.local_point(point));
        let search = NearestSearch { mesh: mesh.into(), from, metric: to_world };
        let offsets = |(cluster, lane): Place| search.offsets(mesh.corners(cluster, lane as usize));
        let passes_filter = |place: Place| {
            let way = nearest_point(&offsets(place), [0.0; 3]);
            self.accepted(place, barycentric(&offsets(place), way), length(way)).is_some()
        };
        let accept = |place @ (cluster, lane): Place| {
            mesh.data.drawn_lanes(cluster) >> lane & 1 == 1 && (self.filter.is_none() || passes_filter(place))
        };
        let NearestPoint { place, distance, way } = search.find(within, &accept)?;
        Some(self.hit(place, barycentric(&offsets(place), way), distance))
    }

    /// How often the surface winds round a point: 1 in a solid, 0 outside it, and 2 where two overlap. It is exact for a
    /// closed mesh. For an open one it passes smoothly from 1 to 0 through each hole, and is right to about 0.05.
    ///
    /// An open mesh's first call, in each pose, takes a step for each triangle. So does every call with a filter, which is
    /// shown each triangle's middle.
    pub fn winding_number(&self, point: [impl Into<f64>; 3]) -> Result<f64> {
        let point = checked_point(point)?;
        if self.filter.is_none() {
            return self.target.winding_number(point);
        }
        let mut sum = 0.0;
        for (cluster, live) in self.target.mesh.data.clusters.with_ids() {
            let hits = bits(live.lanes).map(|lane| self.accepted((cluster, lane as u32), MIDDLE, 0.0));
            sum += hits.flatten().map(|hit| solid_angle(hit.corners().map(|at| sub(at, point)))).sum::<f64>();
        }
        Ok(sum / (4.0 * PI) * self.target.to_world.map_or(1.0, |to_world| to_world.determinant().signum()))
    }

    /// Whether the [winding number](Self::winding_number) is over a half.
    pub fn is_inside(&self, point: [impl Into<f64>; 3]) -> Result<bool> {
        self.winding_number(point).map(winds_round)
    }

    /// The distance to the nearest point of the surface, negative [inside](Self::is_inside). It is infinite if the filter
    /// leaves no triangle.
    pub fn signed_distance(&self, point: [impl Into<f64>; 3]) -> Result<f64> {
        let point = checked_point(point)?;
        let distance = self.nearest_to(point, f64::INFINITY).map_or(f64::INFINITY, |hit| hit.t());
        Ok(if self.is_inside(point)? { -distance } else { distance })
    }

    /// Where a ball or a capsule first touches. Of the triangles that it starts in touch with, the deepest is given.
    pub fn sweep(&self, sweep: &Sweep) -> Option<Touch<Hit<'a>>> {
        let rank = |touch: &Touch<Hit<'a>>| (touch.hit.t(), -touch.depth, touch.hit.tie_order());
        let mut first: Option<Touch<Hit<'a>>> = None;
        self.target.for_each_triangle_by(&|bounds| sweep.reaches(bounds), &mut |place, corners| {
            let far = |first: &Option<Touch<Hit<'a>>>| first.map_or(sweep.distance, |first| first.hit.t());
            if let Some(contact) = sweep.first_contact(corners, far(&first))
                && let Some(hit) = self.accepted(place, contact.shares, contact.distance)
            {
                let against_motion = |normal: Vec3| scale(normal, -dot(normal, sweep.direction()).signum());
                let normal = contact.normal.unwrap_or_else(|| match hit.face_normal() {
                    [0.0, 0.0, 0.0] => scale(sweep.direction(), -1.0),
                    normal => against_motion(normal),
                });
                let touch = Touch { hit, normal, depth: contact.depth };
                first = first.filter(|first| rank(first) < rank(&touch)).or(Some(touch));
            }
            far(&first)
        });
        first
    }

    /// Replaces `hits` with one for each triangle that overlaps a volume, in the order of the triangles. For a ball or a
    /// capsule it is the point nearest to the axis, and `t` is that distance. For a box it is a point in the box.
    pub fn overlapping(&self, volume: impl Into<Volume>, hits: &mut Vec<Hit<'a>>) {
        hits.clear();
        self.for_each_overlap(&volume.into(), &mut |hit| {
            hits.push(hit);
            ControlFlow::Continue(())
        });
        hits.sort_unstable_by_key(Hit::tie_order);
    }

    /// Whether any triangle overlaps a volume. One that is wholly [inside](Self::is_inside) overlaps none.
    pub fn overlaps(&self, volume: impl Into<Volume>) -> bool {
        let mut found = false;
        self.for_each_overlap(&volume.into(), &mut |_| {
            found = true;
            ControlFlow::Break(())
        });
        found
    }

    pub(crate) fn for_each_overlap(&self, volume: &Volume, visit: &mut dyn FnMut(Hit<'a>) -> ControlFlow<()>) {
        self.target.for_each_triangle_in(&|bounds| volume.may_overlap(bounds), &mut |place, corners| {
            let hit = volume.overlap(corners).and_then(|(shares, distance)| self.accepted(place, shares, distance));
            hit.map_or(ControlFlow::Continue(()), &mut *visit)
        });
    }

    /// Whether its surface and another's cross or touch. A mesh that is wholly [inside](Self::is_inside) the other does
    /// not. Filters are shown each triangle's middle.
    pub fn touches(&self, other: &Search<'_, '_>) -> bool {
        let ours = |place: Place| self.accepted(place, MIDDLE, 0.0).is_some();
        let theirs = |place: Place| other.accepted(place, MIDDLE, 0.0).is_some();
        self.target.touches(&other.target, [&ours, &theirs])
    }
}
