//! A closed path on the screen, and what is drawn within it.

use crate::math::vector::{Vec2, orient2d};

/// The path's edges are listed by the bands of the screen that they reach into, so that a test looks at few of them.
const BANDS: usize = 32;

/// A point is within it if the path winds round that point, so one that overlaps itself leaves no hole.
#[derive(Clone, Debug)]
pub(super) struct ScreenOutline {
    pub min: Vec2,
    pub max: Vec2,
    bands: Vec<Vec<[Vec2; 2]>>,
}

fn edges(corners: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    (0..corners.len()).map(|at| [corners[at], corners[(at + 1) % corners.len()]])
}

fn extent(points: &[Vec2]) -> [Vec2; 2] {
    [f64::min, f64::max].map(|pick| points.iter().fold(points[0], |all, at| [pick(all[0], at[0]), pick(all[1], at[1])]))
}

fn extents_overlap([a, b]: [[Vec2; 2]; 2]) -> bool {
    (0..2).all(|k| a[0][k] <= b[1][k] && b[0][k] <= a[1][k])
}

/// Of the edges that cross the level line from a point to its right.
fn winding_number(edges: impl Iterator<Item = [Vec2; 2]>, point: Vec2) -> i32 {
    let turn = |[a, b]: [Vec2; 2]| match (a[1] <= point[1], b[1] <= point[1]) {
        (true, false) => i32::from(orient2d(a, b, point) > 0.0),
        (false, true) => -i32::from(orient2d(a, b, point) < 0.0),
        _ => 0,
    };
    edges.map(turn).sum()
}

fn segments_meet(first: [Vec2; 2], second: [Vec2; 2]) -> bool {
    let straddles = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| orient2d(a, b, c) * orient2d(a, b, d) <= 0.0;
    extents_overlap([extent(&first), extent(&second)]) && straddles(first, second) && straddles(second, first)
}

impl ScreenOutline {
    /// Of one corner or more.
    pub fn new(corners: &[Vec2]) -> Self {
        let [min, max] = extent(corners);
        let mut outline = Self { min, max, bands: vec![Vec::new(); BANDS] };
        for edge in edges(corners) {
            let [low, high] = extent(&edge).map(|point| outline.band_of(point));
            outline.bands[low..=high].iter_mut().for_each(|band| band.push(edge));
        }
        outline
    }

    fn band_of(&self, [_, y]: Vec2) -> usize {
        (((y - self.min[1]) / (self.max[1] - self.min[1]) * BANDS as f64) as usize).min(BANDS - 1)
    }

    pub fn contains(&self, point: Vec2) -> bool {
        winding_number(self.bands[self.band_of(point)].iter().copied(), point) != 0
    }

    /// Whether it has any part of a polygon.
    pub fn meets(&self, polygon: &[Vec2]) -> bool {
        let around = extent(polygon);
        let reaches = |edge: &[Vec2; 2]| {
            extents_overlap([extent(edge), around])
                && (edges(polygon).any(|side| segments_meet(side, *edge))
                    || winding_number(edges(polygon), edge[0]) != 0)
        };
        self.contains(polygon[0])
            || self.bands[self.band_of(around[0])..=self.band_of(around[1])].iter().flatten().any(reaches)
    }
}
