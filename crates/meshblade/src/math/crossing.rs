//! Exact tests of whether a segment passes through a triangle.
//!
//! Every tie is broken by one rule: one of the two bodies is nudged by (ε, ε², ε³), for an ε that is smaller than any
//! number (Edelsbrunner and Mücke, "Simulation of simplicity", 1990). So all answers describe one real arrangement, in
//! which nothing merely touches.

use super::vector::{Vec3, orient2d};

/// Which of a test's two bodies is nudged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nudged {
    Segment,
    Triangle,
}

/// Six times a tetrahedron's volume: positive when `point` is on the side that the triangle faces. The sign is exact.
#[inline(always)]
pub fn orient3d([a, b, c]: [Vec3; 3], point: Vec3) -> f64 {
    let coord = |[x, y, z]: Vec3| robust::Coord3D { x, y, z };
    -robust::orient3d(coord(a), coord(b), coord(c), coord(point))
}

#[inline(always)]
fn sign(x: f64) -> i32 {
    i32::from(x > 0.0) - i32::from(x < 0.0)
}

/// The sign of a vector's product with the nudge, as it counts for the segment.
#[cold]
fn break_tie(component: impl Fn(usize) -> f64, nudged: Nudged) -> i32 {
    let first = (0..3).map(|axis| sign(component(axis))).find(|sign| *sign != 0).unwrap_or(0);
    if nudged == Nudged::Segment { first } else { -first }
}

fn seen_along(axis: usize, point: Vec3) -> [f64; 2] {
    [point[(axis + 1) % 3], point[(axis + 2) % 3]]
}

/// 1 if a segment's end is above a triangle's plane, and -1 if below. Only a triangle with no area gives 0.
pub fn side_of_triangle(triangle: [Vec3; 3], end: Vec3, nudged: Nudged) -> i32 {
    let normal = |axis: usize| {
        let [a, b, c] = triangle.map(|corner| seen_along(axis, corner));
        orient2d(a, b, c)
    };
    match sign(orient3d(triangle, end)) {
        0 => break_tie(normal, nudged),
        side => side,
    }
}

/// 1 if a segment passes on the inner side of a triangle's edge when it runs the way that the triangle faces.
pub fn side_of_edge([from, to]: [Vec3; 2], [a, b]: [Vec3; 2], nudged: Nudged) -> i32 {
    // A component of the two directions' cross product, found exactly by lifting the edge off the segment's plane.
    let across = |axis: usize| {
        let lifted = |point: Vec3, z: f64| [seen_along(axis, point)[0], seen_along(axis, point)[1], z];
        -orient3d([lifted(from, 0.0), lifted(to, 0.0), lifted(a, 1.0)], lifted(b, 1.0))
    };
    match sign(orient3d([from, to, a], b)) {
        0 => break_tie(across, nudged),
        side => side,
    }
}

/// 1 if a segment passes in through a triangle, against the way that it faces, -1 if it passes out, and 0 if it misses.
#[inline]
pub fn passage(segment: [Vec3; 2], [a, b, c]: [Vec3; 3], nudged: Nudged) -> i32 {
    let [from, to] = segment.map(|end| side_of_triangle([a, b, c], end, nudged));
    let is_within = |edge: [Vec3; 2]| side_of_edge(segment, edge, nudged) == to;
    if from != to && is_within([a, b]) && is_within([b, c]) && is_within([c, a]) { from } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::vector::add;

    #[test]
    fn ties_fall_as_a_real_nudge_makes_them() {
        let (mut random, nudge) = (meshblade_testkit::Random::new(0), [2f64.powi(-10), 2f64.powi(-20), 2f64.powi(-30)]);
        let mut passages = 0;
        for _ in 0..20_000 {
            let [p, q, a, b, c] = [(); 5].map(|()| [(); 3].map(|()| random.below(3) as f64));
            let moved = |point: Vec3| add(point, nudge);
            let found = [Nudged::Segment, Nudged::Triangle].map(|nudged| passage([p, q], [a, b, c], nudged));
            let segment_moved = passage([p, q].map(moved), [a, b, c], Nudged::Triangle);
            assert_eq!(found, [segment_moved, passage([p, q], [a, b, c].map(moved), Nudged::Segment)]);
            passages += found[0].abs();
        }
        assert!(passages > 1000);
    }

    #[test]
    fn a_segment_that_runs_against_the_normal_passes_in() {
        let triangle = [[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [0.0, 3.0, 0.0]];
        let through = |x: f64, z: f64| passage([[x, 1.0, z], [x, 1.0, -z]], triangle, Nudged::Segment);
        assert_eq!([through(1.0, 1.0), through(1.0, -1.0), through(3.0, 1.0)], [1, -1, 0]);
    }
}
