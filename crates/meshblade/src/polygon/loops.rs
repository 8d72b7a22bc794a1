//! Loops of points, and the regions that they bound.

use std::ops::Range;

use crate::collections::IdVec;
use crate::ids::CutPointId;
use crate::math::Aabb;
use crate::math::vector::Vec2;

/// Where each point lies. The coordinates are f32 values, so that products of two are exact.
pub type FlatPoints = IdVec<CutPointId, Vec2>;

#[derive(Clone)]
pub struct Loop {
    /// In [`Loops::points`]. The first point is not repeated.
    pub range: Range<usize>,
    /// Positive when it runs anticlockwise.
    pub doubled_area: f64,
    pub bounds: Aabb<2>,
    pub is_bridged: bool,
    pub is_hole: bool,
}

/// An outer loop, and then its holes.
pub type Region = [Loop];

#[derive(Default)]
pub struct Loops {
    pub points: Vec<CutPointId>,
    /// Once they are nested, each outer loop is followed by its holes.
    pub closed: Vec<Loop>,
    /// Chains that nothing closed.
    pub open: Vec<Loop>,
}

impl Loops {
    pub fn clear(&mut self) {
        self.points.clear();
        self.closed.clear();
        self.open.clear();
    }

    #[inline(always)]
    pub fn points_of(&self, ring: &Loop) -> &[CutPointId] {
        &self.points[ring.range.clone()]
    }

    /// The edge that leaves a loop's point with this place.
    #[inline(always)]
    pub fn edge(&self, ring: &Loop, place: usize) -> [CutPointId; 2] {
        let points = self.points_of(ring);
        [points[place], points[if place + 1 == points.len() { 0 } else { place + 1 }]]
    }

    pub fn regions(&self) -> impl Iterator<Item = &Region> {
        self.closed.chunk_by(|_, next| next.is_hole)
    }

    /// Loop after loop.
    pub fn points_of_region(&self, region: &Region) -> impl Iterator<Item = CutPointId> + Clone {
        region.iter().flat_map(|ring| self.points_of(ring)).copied()
    }

    /// Adds a closed loop of other loops, as a region by itself.
    pub fn copy(&mut self, others: &Self, ring: &Loop) {
        let start = self.points.len();
        self.points.extend(others.points_of(ring));
        self.closed.push(Loop { range: start..self.points.len(), is_hole: false, ..*ring });
    }

    /// Turns the closed loop with this place round.
    pub(super) fn reverse(&mut self, place: usize) {
        let ring = &mut self.closed[place];
        self.points[ring.range.clone()].reverse();
        ring.doubled_area = -ring.doubled_area;
    }

    /// Makes a loop of the points from `start` to the end.
    pub(super) fn measure(&self, start: usize, flat: &FlatPoints) -> Loop {
        let points = &self.points[start..];
        let origin = flat[points[0]];
        let from_origin = |point: CutPointId| [flat[point][0] - origin[0], flat[point][1] - origin[1]];
        let wedges = points.windows(2).map(|pair| (from_origin(pair[0]), from_origin(pair[1])));
        Loop {
            range: start..self.points.len(),
            doubled_area: wedges.map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum(),
            bounds: Aabb::around(points.iter().map(|point| flat[*point])),
            is_bridged: false,
            is_hole: false,
        }
    }
}
