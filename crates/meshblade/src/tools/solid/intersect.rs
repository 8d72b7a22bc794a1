//! Finds whether two triangles cross, and which of their edges end the segment that they share.
//!
//! Each must reach through the other's plane, and then has two edges that do. Four tests of one such edge against
//! another order the four passages along the planes' common line (Guigue and Devillers, 2003). Each test is worked in
//! plain f64, and again exactly only if rounding could have changed its sign.

use crate::math::crossing::{Nudged, passage, side_of_edge, side_of_triangle};
use crate::math::vector::{Vec3, cross, dot, sub};

/// A triple product of vectors whose components are at most 1 is rounded by less than this.
const ROUNDING: f64 = 1e-14;

/// An end of a segment before it has a name: an edge of one of the two triangles, and how that passes the other.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct End {
    pub is_on_tool_edge: bool,
    pub edge: usize,
    pub passage: i32,
}

impl End {
    /// A segment starts where the mesh's edge leaves the tool, or where the tool's edge enters the mesh.
    fn put_in(self, ends: &mut Option<[Self; 2]>) {
        ends.get_or_insert_default()[usize::from((self.passage > 0) != self.is_on_tool_edge)] = self;
    }
}

/// One of the mesh's triangles, ready for the tool's.
pub(super) struct Intersector {
    corners: [Vec3; 3],
    normal: Vec3,
    /// The sign of a larger volume is right.
    doubt: f64,
}

#[inline(always)]
fn normal_of([a, b, c]: [Vec3; 3]) -> Vec3 {
    cross(sub(b, a), sub(c, a))
}

/// The two edges that pass through a plane, given their triangle's corners' sides of it.
#[inline(always)]
fn passing_edges([a, b, c]: [i32; 3]) -> Option<[usize; 2]> {
    match (a != b, b != c) {
        (true, true) => Some([0, 1]),
        (true, false) => Some([0, 2]),
        (false, true) => Some([1, 2]),
        (false, false) => None,
    }
}

#[inline(always)]
fn edge_of(corners: [Vec3; 3], edge: usize) -> [Vec3; 2] {
    [corners[edge], corners[if edge == 2 { 0 } else { edge + 1 }]]
}

impl Intersector {
    /// No two corners of it and the tool differ by more than `reach` on any axis.
    #[inline]
    pub fn new(corners: [Vec3; 3], reach: f64) -> Self {
        Self { corners, normal: normal_of(corners), doubt: ROUNDING * reach * reach * reach + f64::MIN_POSITIVE }
    }

    /// The start and end of the segment along which it crosses a triangle of the tool.
    #[inline]
    pub fn intersect(&self, tool: [Vec3; 3]) -> Option<[End; 2]> {
        let tool_sides = self.sides_of(tool, (self.corners, self.normal), Nudged::Segment);
        if tool_sides[0] == 0 {
            return intersect_edge_by_edge(self.corners, tool);
        }
        let tool_edges = passing_edges(tool_sides)?;
        let sides = self.sides_of(self.corners, (tool, normal_of(tool)), Nudged::Triangle);
        if sides[0] == 0 {
            return intersect_edge_by_edge(self.corners, tool);
        }
        let (edges, mut turns, mut ends) = (passing_edges(sides)?, [[0; 2]; 2], None);
        for (row, column) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            turns[row][column] = self.turn(edge_of(self.corners, edges[row]), edge_of(tool, tool_edges[column]));
        }
        for k in 0..2 {
            let (passage, tool_passage) = (sides[edges[k]], tool_sides[tool_edges[k]]);
            if turns[k] == [-passage; 2] {
                End { is_on_tool_edge: false, edge: edges[k], passage }.put_in(&mut ends);
            }
            if [turns[0][k], turns[1][k]] == [-tool_passage; 2] {
                End { is_on_tool_edge: true, edge: tool_edges[k], passage: tool_passage }.put_in(&mut ends);
            }
        }
        ends
    }

    #[inline(always)]
    fn sign(&self, volume: f64, exactly: impl FnOnce() -> i32) -> i32 {
        if volume.abs() > self.doubt { 1 - 2 * i32::from(volume < 0.0) } else { exactly() }
    }

    #[inline(always)]
    fn sides_of(&self, [a, b, c]: [Vec3; 3], (triangle, normal): ([Vec3; 3], Vec3), nudged: Nudged) -> [i32; 3] {
        let volume = |point: Vec3| dot(normal, sub(point, triangle[0]));
        [
            self.sign(volume(a), || side_of_triangle(triangle, a, nudged)),
            self.sign(volume(b), || side_of_triangle(triangle, b, nudged)),
            self.sign(volume(c), || side_of_triangle(triangle, c, nudged)),
        ]
    }

    /// The way in which two edges pass each other, which is the same as seen from either.
    #[inline(always)]
    fn turn(&self, [from, to]: [Vec3; 2], [a, b]: [Vec3; 2]) -> i32 {
        self.sign(dot(normal_of([from, to, a]), sub(b, from)), || side_of_edge([from, to], [a, b], Nudged::Triangle))
    }
}

/// The plain way, which also serves a triangle that has no plane.
#[cold]
fn intersect_edge_by_edge(triangle: [Vec3; 3], tool: [Vec3; 3]) -> Option<[End; 2]> {
    let mut ends = None;
    for (corners, other, nudged) in [(triangle, tool, Nudged::Triangle), (tool, triangle, Nudged::Segment)] {
        for edge in 0..3 {
            let passage = passage(edge_of(corners, edge), other, nudged);
            if passage != 0 {
                End { is_on_tool_edge: nudged == Nudged::Segment, edge, passage }.put_in(&mut ends);
            }
        }
    }
    ends
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tenths are not exact, so on their grid rounding decides.
    #[test]
    fn it_agrees_with_the_plain_way_on_ties_and_near_ties() {
        let (mut random, mut crossed) = (meshblade_testkit::Random::new(0), 0);
        for step in [1.0, 0.1].repeat(10_000) {
            let [triangle, tool] = [(); 2].map(|()| [(); 3].map(|()| [(); 3].map(|()| step * random.below(4) as f64)));
            let found = Intersector::new(triangle, 3.0 * step).intersect(tool);
            assert_eq!(found, intersect_edge_by_edge(triangle, tool));
            assert!(found.into_iter().flatten().all(|end| end.passage != 0));
            crossed += usize::from(found.is_some());
        }
        assert!(crossed > 2000);
    }
}
