//! Strings together the crossed triangles that lie in one flat polygon.
//!
//! In: the crossings. Out: strips, each of which gives the outline one edge.
//!
//! ```text
//!   +-----+-----+
//!   | \   |   / |
//! --*--o--o--o--*--     Only the two ends of a strip become vertices.
//!   |    \|/    |
//!   +-----+-----+
//! ```
//!
//! An earlier cut's cap, or what it left of a triangle, is many triangles in one plane. Splitting each of them would
//! breed vertices with every cut. A triangle of the source mesh is a strip by itself.

use std::ops::Range;

use super::crossings::{Contact, CrossingId, Crossings, MetTriangleId};
use crate::collections::{IdVec, refill};
use crate::ids::CutPointId;
use crate::math::vector::{distance_squared, lerp, nearest_along, to_f64};

/// A strip is triangulated in quadratic time at worst, so a longer one is divided.
const LONGEST_STRIP: usize = 64;

pub(super) struct CoplanarStrip {
    /// One of its triangles. All have the same face.
    pub triangle: MetTriangleId,
    /// In `Strips::crossings`.
    range: Range<u32>,
}

#[derive(Default)]
pub(super) struct Strips {
    pub list: Vec<CoplanarStrip>,
    crossings: Vec<CrossingId>,
    is_taken: IdVec<MetTriangleId, bool>,
}

/// The next triangle of a strip, if the crossing is on an edge inside a flat polygon, where no vertex is needed.
#[inline(always)]
fn triangle_beyond(crossings: &Crossings, crossing: CrossingId) -> Option<MetTriangleId> {
    let edge = &crossings.edges[crossing];
    let (a, b) = (edge.up.look_up(&crossings.triangles)?, edge.down.look_up(&crossings.triangles)?);
    let are_alike = a.is_in_flat_polygon && b.is_in_flat_polygon && a.triangle.face == b.triangle.face;
    if are_alike && !edge.is_at_vertex() && crossings.uses[edge.point] == 2 { edge.up.get() } else { None }
}

impl Strips {
    /// No crossing that is left out is farther than `tolerance` from its strip's edge.
    pub fn find(&mut self, crossings: &Crossings, tolerance: f64) {
        self.list.clear();
        self.crossings.clear();
        refill(&mut self.is_taken, crossings.triangles.len(), false);
        // The second round takes what is left of long strips, and rings, which have no first triangle.
        for starts_anywhere in [false, true] {
            for (first, triangle) in crossings.triangles.with_ids() {
                let (Contact::Crosses { up, .. }, false) = (triangle.contact, self.is_taken[first]) else { continue };
                if starts_anywhere || !triangle.is_in_flat_polygon || triangle_beyond(crossings, up).is_none() {
                    let start = self.crossings.len();
                    self.crossings.push(up);
                    self.follow_strip(crossings, first, start);
                    self.add_straight_parts(crossings, first, [start, self.crossings.len() - 1], tolerance);
                }
            }
        }
    }

    #[inline(always)]
    fn follow_strip(&mut self, crossings: &Crossings, first: MetTriangleId, start: usize) {
        let mut next = Some(first);
        while let Some(id) = next.filter(|id| !self.is_taken[*id])
            && let Contact::Crosses { down, .. } = crossings.triangles[id].contact
        {
            self.is_taken[id] = true;
            self.crossings.push(down);
            let may_go_on = crossings.triangles[id].is_in_flat_polygon && self.crossings.len() - start <= LONGEST_STRIP;
            next = if may_go_on { triangle_beyond(crossings, down) } else { None };
        }
    }

    /// Divides a strip at the crossings that stray from the line between its ends (Douglas and Peucker, 1973).
    fn add_straight_parts(
        &mut self,
        crossings: &Crossings,
        triangle: MetTriangleId,
        [first, last]: [usize; 2],
        tolerance: f64,
    ) {
        let position = |at: usize| to_f64(crossings.points[crossings.point_of(self.crossings[at])].position);
        let squared_stray = |at: usize| {
            let (a, b, point) = (position(first), position(last), position(at));
            distance_squared(lerp(a, b, nearest_along(a, b, point)), point)
        };
        match (first + 1..last).map(|at| (squared_stray(at), at)).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((squared_stray, at)) if squared_stray > tolerance * tolerance => {
                self.add_straight_parts(crossings, triangle, [first, at], tolerance);
                self.add_straight_parts(crossings, triangle, [at, last], tolerance);
            }
            _ => self.list.push(CoplanarStrip { triangle, range: first as u32..last as u32 + 1 }),
        }
    }

    /// From where the strip's boundary goes up to where it goes down.
    #[inline(always)]
    pub fn crossings_of(&self, strip: &CoplanarStrip) -> &[CrossingId] {
        &self.crossings[strip.range.start as usize..strip.range.end as usize]
    }

    /// Each strip's edge of the outline, directed as in the back piece's cap.
    #[inline(always)]
    pub fn outline_edges(&self, crossings: &Crossings) -> impl Iterator<Item = [CutPointId; 2]> {
        let point = |at: u32| crossings.point_of(self.crossings[at as usize]);
        self.list.iter().map(move |strip| [point(strip.range.end - 1), point(strip.range.start)])
    }
}
