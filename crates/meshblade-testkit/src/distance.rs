//! Distances and winding numbers, by plain loops that share no method with the library's.

use crate::Soup;
use crate::vector::{V3, area, cross, dot, length, mix, sub};

fn to_segment([a, b]: [V3; 2], point: V3) -> f64 {
    let (edge, offset) = (sub(b, a), sub(point, a));
    let share = if a == b { 0.0 } else { (dot(offset, edge) / dot(edge, edge)).clamp(0.0, 1.0) };
    length(mix(offset, 1.0, edge, -share))
}

pub fn to_triangle(corners: [V3; 3], point: V3) -> f64 {
    let (normal, edges) = (area(corners), [0, 1, 2].map(|k| [corners[k], corners[(k + 1) % 3]]));
    if edges.iter().all(|[a, b]| dot(cross(sub(*b, *a), sub(point, *a)), normal) > 0.0) {
        return dot(sub(point, corners[0]), normal).abs() / length(normal);
    }
    edges.into_iter().map(|edge| to_segment(edge, point)).fold(f64::INFINITY, f64::min)
}

pub fn to_soup(soup: &Soup, point: V3) -> f64 {
    soup.corners().map(|corners| to_triangle(corners, point)).fold(f64::INFINITY, f64::min)
}

/// The least value of a convex function from 0 to 1, by ternary search.
pub fn least_of(function: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..40 {
        let (a, b) = (low + (high - low) * 0.45, low + (high - low) * 0.55);
        if function(a) < function(b) { high = b } else { low = a }
    }
    function(low)
}

pub fn segment_to_triangle(corners: [V3; 3], [a, b]: [V3; 2]) -> f64 {
    if a == b { to_triangle(corners, a) } else { least_of(|share| to_triangle(corners, mix(a, 1.0 - share, b, share))) }
}

pub fn winding_number(soup: &Soup, point: V3) -> f64 {
    let half_angle = |corners: [V3; 3]| {
        let [a, b, c] = corners.map(|corner| sub(corner, point)).map(|way| way.map(|x| x / length(way)));
        libm::atan2(dot(a, cross(b, c)), 1.0 + dot(a, b) + dot(b, c) + dot(c, a))
    };
    soup.corners().map(half_angle).sum::<f64>() / std::f64::consts::TAU
}
