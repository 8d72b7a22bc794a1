//! Tests on triangles in space.

use super::vector::{Vec3, area_vector, cross, dot, length, orient2d, sub, to_f64};

#[inline(always)]
pub fn relative_to([a, b, c]: [[f32; 3]; 3], origin: Vec3) -> [Vec3; 3] {
    [sub(to_f64(a), origin), sub(to_f64(b), origin), sub(to_f64(c), origin)]
}

fn edges(corners: &[Vec3; 3]) -> [Vec3; 3] {
    [0, 1, 2].map(|k| sub(corners[(k + 1) % 3], corners[k]))
}

/// Whether two triangles come within about `gap` of each other: no separating axis parts them by more.
pub fn touch(a: &[Vec3; 3], b: &[Vec3; 3], gap: f64) -> bool {
    let separates = |axis: Vec3| {
        let span = |corners: &[Vec3; 3]| {
            let [x, y, z] = corners.map(|corner| dot(sub(corner, a[0]), axis));
            (x.min(y).min(z), x.max(y).max(z))
        };
        let (first, second) = (span(a), span(b));
        (first.0 - second.1).max(second.0 - first.1) > gap * length(axis)
    };
    let separates_across = |edges: [Vec3; 3], other: Vec3| edges.iter().any(|edge| separates(cross(*edge, other)));
    let normals = [area_vector(*a), area_vector(*b)];
    !(normals.into_iter().any(separates)
        || separates_across(edges(a), normals[0])
        || separates_across(edges(b), normals[1])
        || edges(b).into_iter().any(|edge| separates_across(edges(a), edge)))
}

/// Where a line along an axis passes through a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AxisCrossing {
    /// From the line's point, along the axis.
    pub offset: f64,
    /// 1 if the triangle faces along the axis, and otherwise -1.
    pub sign: i32,
}

/// Where the line through `point` along `axis` crosses a triangle.
pub fn cross_along_axis(corners: &[Vec3; 3], point: Vec3, axis: usize) -> Option<AxisCrossing> {
    let flat = |point: Vec3| [point[(axis + 1) % 3], point[(axis + 2) % 3]];
    let shares = [1, 2, 0].map(|k| orient2d(flat(corners[k]), flat(corners[(k + 1) % 3]), flat(point)));
    let sign = if shares[0] > 0.0 { 1 } else { -1 };
    shares.iter().all(|share| share * f64::from(sign) > 0.0).then(|| {
        let offsets = corners.map(|corner| corner[axis] - point[axis]);
        AxisCrossing { offset: dot(shares, offsets) / (shares[0] + shares[1] + shares[2]), sign }
    })
}
