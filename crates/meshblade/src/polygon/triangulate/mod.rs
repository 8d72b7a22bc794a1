//! Fills a region with triangles.
//!
//! In: an outer loop and its holes. Out: triangles whose corners are places among the region's points.
//!
//! There are two moves only, splicing a hole in and clipping a corner off. Both keep every outline edge, so each
//! appears in the result exactly once, and a cap is closed whatever its outline does. Triangulation crates merge,
//! drop or add points, which is why none is used.

mod blockers;
mod ears;
mod holes;
mod polygon;
mod queue;

pub use polygon::Triangulator;

use self::ears::EarClipper;
use self::holes::HoleSplicer;
use super::{FlatPoints, Loops, Region};
use crate::collections::{IdVec, id_type};
use crate::math::vector::Vec2;

id_type! {
    /// A corner of the polygon that is left to fill.
    CornerId,
}

/// Material is on the left of the way from `previous` to `next`.
#[derive(Clone, Copy)]
struct Corner {
    at: Vec2,
    /// Its place among the region's points, loop after loop. The two ends of a splice have two corners each.
    place: u32,
    previous: CornerId,
    next: CornerId,
}

type Corners = IdVec<CornerId, Corner>;

/// Appends a ring of corners.
fn add_ring(corners: &mut Corners, points: impl ExactSizeIterator<Item = Vec2>) {
    let (first, last) = (corners.len() as u32, (corners.len() + points.len()) as u32 - 1);
    corners.extend(points.zip(first..).map(|(at, place)| Corner {
        at,
        place,
        previous: CornerId(if place == first { last } else { place - 1 }),
        next: CornerId(if place == last { first } else { place + 1 }),
    }));
}

#[derive(Default)]
pub struct RegionTriangulator {
    corners: Corners,
    splicer: HoleSplicer,
    clipper: EarClipper,
}

impl RegionTriangulator {
    /// Replaces `triangles` with ones that run the way the outer loop does. Returns how many of them fold or overlap,
    /// as some must when an outline crosses itself.
    pub fn triangulate(
        &mut self,
        loops: &Loops,
        region: &Region,
        flat: &FlatPoints,
        noise: f64,
        triangles: &mut Vec<[u32; 3]>,
    ) -> usize {
        let mirror = if region[0].doubled_area >= 0.0 { 1.0 } else { -1.0 };
        self.corners.clear();
        for ring in region {
            add_ring(
                &mut self.corners,
                loops.points_of(ring).iter().map(|point| [flat[*point][0], flat[*point][1] * mirror]),
            );
        }
        if region.len() > 1 {
            self.splicer.splice_holes(&mut self.corners, region.iter().map(|ring| ring.range.len()));
        }
        triangles.clear();
        self.clipper.clip_ears(&mut self.corners, noise, triangles)
    }
}

#[cfg(test)]
mod tests {
    use super::RegionTriangulator;
    use crate::math::vector::orient2d;
    use crate::polygon::Bridge;
    use crate::polygon::drawing::{Drawing, NOISE};

    /// The triangles' signed areas, and how many were forced.
    fn fill(drawing: &Drawing) -> (Vec<f64>, usize) {
        let (loops, mut triangles) = (drawing.loops(Bridge::Never), Vec::new());
        let forced =
            RegionTriangulator::default().triangulate(&loops, &loops.closed, &drawing.flat, NOISE, &mut triangles);
        let points: Vec<_> = loops.points_of_region(&loops.closed).map(|point| drawing.flat[point]).collect();
        let corners = triangles.iter().map(|places| places.map(|place| points[place as usize]));
        (corners.map(|[a, b, c]| orient2d(a, b, c) / 2.0).collect(), forced)
    }

    #[test]
    fn a_region_with_holes_is_covered_once() {
        let (areas, forced) = fill(&Drawing::default().solid([0, 0], [9, 5]).hole([1, 1], [3, 3]).hole([5, 1], [8, 4]));
        assert_eq!((areas.len(), areas.iter().sum::<f64>(), forced), (14, 32.0, 0));
        assert!(areas.iter().all(|area| *area >= 0.0));
    }

    #[test]
    fn an_outline_that_crosses_itself_is_filled_and_reported() {
        let (areas, forced) = fill(&Drawing::default().path(&[[0, 0], [4, 0], [1, 3], [3, 3], [0, 0]]));
        assert!(areas.len() == 2 && areas.iter().sum::<f64>() == 3.0 && forced > 0);
    }
}
