//! Strokes: the surface that a line sweeps as it moves, which cuts just where it passes.
//!
//! In: the line's places, and a mesh's box. Out: thin solids, which are carved away one after another.
//!
//! A slit, a plug and a curve then need no special case. A path may cross itself, and a solid must not, so the path is
//! divided into `runs` that are too straight to, and each becomes a `slab`. Slabs overlap where they meet.

mod runs;
mod slab;

use self::runs::Step;
use super::Shape;
use super::solid::Polyhedron;
use crate::error::{Error, Result, require};
use crate::math::vector::{Vec3, distance_squared, dot, length, lerp, sub, to_f64};
use crate::math::{Bounds, Transform};
use crate::memory::{ask_for, bytes};
use crate::mesh::Mesh;

/// Each can cost a carve of every piece.
const MOST_LINES: usize = 4096;
/// A step that twists makes four slabs.
const MOST_BYTES_FOR_A_LINE: usize = 40_000;
/// The least width, in a mesh's tolerances. A slit's walls must stay too far apart to be welded, or to count as touching.
const HAIR: f64 = 24.0;

/// The base and the tip of a line.
type Line = [Vec3; 2];

/// The depths that a camera's lines reach over. Each line's base is at depth 0, and its tip at 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reach {
    pub forward: Vec3,
    pub near: f64,
    pub far: f64,
}

#[derive(Debug, PartialEq)]
pub(super) struct Stroke {
    lines: Vec<Line>,
    reach: Option<Reach>,
    kerf: f64,
}

impl Shape {
    /// The surface that a blade sweeps, from the base and the tip of its edge at each moment. It may bend, twist, close
    /// or cross itself, and cuts just where it passes: if it stops half way, it leaves a slit. A `kerf` above 0 is the
    /// width of what it takes away. As with a [`Blade`](crate::Blade), each part that falls apart is a piece.
    ///
    /// ```
    /// use meshblade::{CutOptions, Cutter, Pieces, Shape};
    ///
    /// # let cube = meshblade_testkit::shapes::cube().mesh();
    /// let notch = [[0.2, 2.0], [0.5, 0.5], [0.8, 2.0]].map(|[x, y]| [[x, y, -1.0], [x, y, 2.0]]);
    /// let mut pieces = Pieces::new();
    /// Cutter::new().cut(&cube, &Shape::stroke(&notch, 0.0)?, &CutOptions::default(), &mut pieces)?;
    /// assert_eq!(pieces.len(), 2);
    /// # Ok::<(), meshblade::Error>(())
    /// ```
    pub fn stroke<T: Into<f64> + Copy>(edges: &[[[T; 3]; 2]], kerf: f64) -> Result<Self> {
        Self::swept(edges.iter().map(|edge| edge.map(to_f64)), None, kerf)
    }

    pub(crate) fn swept(lines: impl ExactSizeIterator<Item = Line>, reach: Option<Reach>, kerf: f64) -> Result<Self> {
        if lines.len() > MOST_LINES {
            return Err(Error::TooMany { what: "points in one stroke", limit: MOST_LINES });
        }
        check_kerf(kerf)?;
        let mut lines: Vec<_> = lines.collect();
        require(
            lines.as_flattened().as_flattened().iter().all(|x| x.abs() < 1e20),
            "stroke",
            "a number is not finite",
        )?;
        lines.dedup();
        Ok(if lines.len() < 2 { Self::nothing() } else { Self::of_stroke(Stroke { lines, reach, kerf }) })
    }
}

pub(crate) fn check_kerf(kerf: f64) -> Result<()> {
    require((0.0..1e20).contains(&kerf), "stroke", "its kerf is negative, or not finite")
}

impl Stroke {
    /// False only if it cannot cut anything in the box.
    pub fn may_reach(&self, bounds: &Bounds) -> bool {
        self.steps_near(bounds, self.kerf).any(|(_, step)| step.is_some())
    }

    /// The solids that it carves from a mesh, in the world.
    pub fn slabs(&self, mesh: &Mesh, to_world: &Transform) -> Result<Vec<Polyhedron>> {
        ask_for(bytes(self.lines.len(), MOST_BYTES_FOR_A_LINE))?;
        let hair = HAIR * mesh.tolerance() / to_world.inverse().least_stretch();
        let (bounds, width, last) = (mesh.bounds().transformed(to_world), self.kerf.max(hair), self.lines.len() - 2);
        let is_closed =
            [0, 1].iter().all(|&end| distance_squared(self.lines[0][end], self.lines[last + 1][end]) <= hair * hair);
        // Only the two ends of an open path stop where they are drawn.
        let overlap = |is_end: bool| if is_end && !is_closed { hair / 2.0 } else { width / 2.0 };
        let mut steps = Vec::new();
        for (place, step) in self.steps_near(&bounds, width) {
            if let Some(lines) = step {
                Step::add(lines, [overlap(place == 0), overlap(place == last)], &mut steps);
            }
        }
        runs::divide(&steps, width / 2.0).map(|run| slab::thicken(run, width / 2.0)).collect()
    }

    /// Each step's place, and its two lines if it may come within `margin` of a box. They reach right through that.
    fn steps_near(&self, bounds: &Bounds, margin: f64) -> impl Iterator<Item = (usize, Option<[Line; 2]>)> {
        let bounds = bounds.grown(margin + 0.01 * length(bounds.size()));
        let range = self.reach.map_or([0.0, 1.0], |Reach { forward, near, far }| {
            let middle = dot(forward, sub(bounds.center(), self.lines[0][0]));
            let half = dot(forward.map(f64::abs), bounds.size()) / 2.0;
            [near.max(middle - half), far.min(middle + half)]
        });
        self.lines.windows(2).enumerate().map(move |(place, pair)| {
            let lines = [pair[0], pair[1]]
                .map(|line| if self.reach.is_some() { range.map(|depth| lerp(line[0], line[1], depth)) } else { line });
            let is_beyond = |axis: usize| {
                let mut coordinates = lines.as_flattened().iter().map(|point| point[axis]);
                coordinates.clone().all(|x| x < bounds.min[axis]) || coordinates.all(|x| x > bounds.max[axis])
            };
            (place, (range[0] < range[1] && !(0..3).any(is_beyond)).then_some(lines))
        })
    }
}
