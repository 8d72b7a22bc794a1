//! The seeds that a mesh is shattered by.

use std::sync::Arc;

use crate::error::{Error, Result, require};
use crate::math::vector::{Vec3, to_f64};
use crate::math::{Bounds, Transform};

/// Voronoi cells: each seed has the part of space that is nearer to it than to any other. As a
/// [`Shape`](crate::Shape) they shatter a mesh into the islands of each cell. Give the seeds, or have a
/// [`Pattern`](crate::Pattern) draw them. A clone shares everything.
///
/// ```
/// use meshblade::{Cells, CutOptions, Cutter, Pieces};
///
/// # let cube = meshblade_testkit::shapes::cube().mesh();
/// let cells = Cells::new(&[[0.2, 0.5, 0.5], [0.6, 0.5, 0.5]])?;
/// let mut shards = Pieces::new();
/// Cutter::new().cut(&cube, &cells.into(), &CutOptions::default(), &mut shards)?;
/// assert_eq!(shards[1].sides.cell(), Some(1));
/// assert!((shards[1].mesh.mass().volume() - 0.6).abs() < 1e-6);
/// assert!((shards.bonds()[0].area - 1.0).abs() < 1e-6);
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Cells(pub(super) Arc<Seeds>);

#[derive(Debug, PartialEq)]
pub(super) struct Seeds {
    /// Those from `cell_count` on are guards. They surround an impact, and their cells stay in one piece.
    pub points: Vec<Vec3>,
    pub cell_count: usize,
    /// Distances are measured after it, which makes cells long in the direction that it shortens.
    pub metric: Transform,
    pub impact: Option<Impact>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Impact {
    pub point: Vec3,
    pub radius: f64,
}

pub(super) fn check_count(count: usize) -> Result<()> {
    require(count > 0, "cells", "there must be at least one")?;
    if count > Cells::MOST { Err(Error::TooMany { what: "cells", limit: Cells::MOST }) } else { Ok(()) }
}

pub(super) fn is_usable(point: Vec3) -> bool {
    point.iter().all(|x| x.abs() < 1e18)
}

impl Cells {
    /// The most cells that one shape can have.
    pub const MOST: usize = 10_000;

    /// The cells of these seeds, which may lie anywhere. Of equal seeds, the first has the cell.
    pub fn new<T: Into<f64> + Copy>(seeds: &[[T; 3]]) -> Result<Self> {
        check_count(seeds.len())?;
        let points: Vec<_> = seeds.iter().copied().map(to_f64).collect();
        require(points.iter().copied().all(is_usable), "cells", "a seed is not finite, or over 1e18")?;
        Ok(Self(Arc::new(Seeds { points, cell_count: seeds.len(), metric: Transform::IDENTITY, impact: None })))
    }

    /// In the order that [`Sides::cell`](crate::Sides::cell) counts.
    pub fn seeds(&self) -> &[[f64; 3]] {
        &self.0.points[..self.0.cell_count]
    }

    pub(in crate::tools) fn impact_point(&self) -> Option<Vec3> {
        self.0.impact.map(|impact| impact.point)
    }

    pub(in crate::tools) fn may_reach(&self, bounds: &Bounds) -> bool {
        let reaches = |Impact { point, radius }| Bounds { min: point, max: point }.grown(2.0 * radius).overlaps(bounds);
        self.0.cell_count > 0 && self.0.impact.is_none_or(reaches)
    }
}
