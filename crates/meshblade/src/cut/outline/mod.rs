//! From edges in the plane to loops, grouped into regions with holes.

mod bridge;
mod chain;
mod group;

use std::ops::Range;

pub(super) use chain::Chainer;
pub(super) use group::Grouper;

use crate::collections::Rect;
use crate::geometry::vector::V2;

/// Two section points, and how often each side's outline runs from the first to the second, less the reverse.
/// Outlines run as the back piece's cap does, and the front piece's cap is their reverse.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub ends: [u32; 2],
    pub counts: [i32; 2],
}

#[derive(Clone)]
pub(super) struct Loop {
    /// In `Loops::points`.
    pub range: Range<usize>,
    /// Twice the signed area.
    pub area: f64,
    pub rect: Rect<2>,
    pub bridged: bool,
    pub is_hole: bool,
}

#[derive(Default)]
pub(super) struct Loops {
    /// Section points.
    pub points: Vec<u32>,
    /// Once they are grouped, each outer loop is followed by its holes.
    pub closed: Vec<Loop>,
    pub open: Vec<Loop>,
}

impl Loops {
    #[inline(always)]
    pub fn points_of(&self, own: &Loop) -> &[u32] {
        &self.points[own.range.clone()]
    }

    /// Each outer loop with its holes.
    pub fn regions(&self) -> impl Iterator<Item = &[Loop]> {
        self.closed.chunk_by(|_, next| next.is_hole)
    }

    /// Makes a loop of the points from `start` to the end.
    fn measure(&self, start: usize, flat: &[V2], bridged: bool) -> Loop {
        let points = &self.points[start..];
        let origin = flat[points[0] as usize];
        let from_origin = |point: u32| [flat[point as usize][0] - origin[0], flat[point as usize][1] - origin[1]];
        let wedges = points.windows(2).map(|pair| (from_origin(pair[0]), from_origin(pair[1])));
        let area = wedges.map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum();
        let rect = Rect::around(points.iter().map(|point| flat[*point as usize]));
        Loop { range: start..self.points.len(), area, rect, bridged, is_hole: false }
    }
}
