//! Tests on triangles in space.

use super::Aabb;
use super::vector::{
    Vec3, add, area_vector, cross, distance_squared, dot, length, lerp, nearest_along, orient2d, place_of_greatest,
    scale, sub, to_f64,
};

#[inline(always)]
pub fn relative_to([a, b, c]: [[f32; 3]; 3], origin: Vec3) -> [Vec3; 3] {
    [sub(to_f64(a), origin), sub(to_f64(b), origin), sub(to_f64(c), origin)]
}

pub fn edges(corners: &[Vec3; 3]) -> [Vec3; 3] {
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

/// The point of a triangle that is nearest to another point.
pub fn nearest_point(corners: &[Vec3; 3], point: Vec3) -> Vec3 {
    let (normal, edges) = (area_vector(*corners), edges(corners));
    let squared_area = dot(normal, normal);
    let is_beyond = |k: &usize| squared_area == 0.0 || dot(cross(edges[*k], sub(point, corners[*k])), normal) < 0.0;
    let on_edge = |k: usize| add(corners[k], scale(edges[k], nearest_along(corners[k], corners[(k + 1) % 3], point)));
    let nearer = |a: Vec3, b: Vec3| if distance_squared(a, point) <= distance_squared(b, point) { a } else { b };
    let on_face = || sub(point, scale(normal, dot(sub(point, corners[0]), normal) / squared_area));
    (0..3).filter(is_beyond).map(on_edge).reduce(nearer).unwrap_or_else(on_face)
}

/// The points of a segment and of a triangle that are nearest to each other.
pub fn nearest_to_segment(corners: &[Vec3; 3], [from, to]: [Vec3; 2]) -> [Vec3; 2] {
    let under = |point: Vec3| [point, nearest_point(corners, point)];
    if from == to {
        return under(from);
    }
    let [start, end] = [from, to].map(|point| dot(sub(point, corners[0]), area_vector(*corners)));
    let piercing = ((start < 0.0) != (end < 0.0)).then(|| under(lerp(from, to, start / (start - end))));
    let at_edges = (0..3).map(|k| nearest_of_segments([from, to], [corners[k], corners[(k + 1) % 3]]));
    let gap = |[a, b]: [Vec3; 2]| distance_squared(a, b);
    let pairs = [under(to)].into_iter().chain(piercing).chain(at_edges);
    pairs.fold(under(from), |nearest, pair| if gap(pair) < gap(nearest) { pair } else { nearest })
}

/// From where their lines come nearest, each point moves to the other's nearest in turn.
fn nearest_of_segments([a, b]: [Vec3; 2], [c, d]: [Vec3; 2]) -> [Vec3; 2] {
    let normal = cross(sub(b, a), sub(d, c));
    let share = dot(cross(sub(c, a), sub(d, c)), normal) / dot(normal, normal);
    let on_first = lerp(a, b, if share > 0.0 { share.min(1.0) } else { 0.0 });
    let on_second = lerp(c, d, nearest_along(c, d, on_first));
    [lerp(a, b, nearest_along(a, b, on_second)), on_second]
}

/// The signed solid angle of a triangle about the origin, which is positive behind it.
pub fn solid_angle([a, b, c]: [Vec3; 3]) -> f64 {
    let [to_a, to_b, to_c] = [a, b, c].map(length);
    let spread = to_a * to_b * to_c + dot(a, b) * to_c + dot(b, c) * to_a + dot(c, a) * to_b;
    2.0 * libm::atan2(dot(a, area_vector([a, b, c])), spread)
}

/// The shares of a triangle's corners in a point of its plane. One with no area counts as its longest edge.
pub fn barycentric(corners: &[Vec3; 3], point: Vec3) -> [f64; 3] {
    let (normal, edges) = (area_vector(*corners), edges(corners));
    let (squared_area, squared_lengths) = (dot(normal, normal), edges.map(|edge| dot(edge, edge)));
    let longest = place_of_greatest(squared_lengths);
    if squared_area > 1e-24 * squared_lengths[longest] * squared_lengths[longest] {
        return [1, 2, 0].map(|k| dot(cross(edges[k], sub(point, corners[k])), normal) / squared_area);
    }
    let (mut shares, along) = ([0.0; 3], nearest_along(corners[longest], corners[(longest + 1) % 3], point));
    (shares[longest], shares[(longest + 1) % 3]) = (1.0 - along, along);
    shares
}

/// Finds whether a surface surrounds a point, from its winding numbers along four rays: both ways on x, and on y.
/// All four must agree, so an open cup surrounds nothing.
pub struct Surroundings {
    point: Vec3,
    windings: [[i32; 2]; 2],
}

impl Surroundings {
    pub fn of(point: Vec3) -> Self {
        Self { point, windings: [[0; 2]; 2] }
    }

    /// False only if no ray meets the box.
    #[inline]
    pub fn may_meet(&self, bounds: &Aabb) -> bool {
        let spans = |k: usize| f64::from(bounds.min[k]) <= self.point[k] && self.point[k] <= bounds.max[k].into();
        spans(2) && (spans(0) || spans(1))
    }

    #[inline]
    pub fn add(&mut self, corners: [[f32; 3]; 3]) {
        if self.may_meet(&Aabb::of_triangle(corners)) {
            (0..2).for_each(|axis| self.add_crossing(corners.map(to_f64), axis));
        }
    }

    fn add_crossing(&mut self, corners: [Vec3; 3], axis: usize) {
        let flat = |point: Vec3| [point[(axis + 1) % 3], point[(axis + 2) % 3]];
        let edges = [1, 2, 0].map(|k| [flat(corners[k]), flat(corners[(k + 1) % 3])]);
        let shares = edges.map(|[a, b]| orient2d(a, b, flat(self.point)));
        // A ray through an edge is moved off it by (ε, ε²), so that it counts for just one of the two triangles there.
        let sides = [0, 1, 2].map(|k| {
            let [a, b] = edges[k];
            [shares[k], a[1] - b[1], b[0] - a[0]]
                .into_iter()
                .find(|term| *term != 0.0)
                .map_or(0, |term| term.signum() as i32)
        });
        if sides[0] == sides[1] && sides[0] == sides[2] {
            let is_ahead =
                dot(shares, corners.map(|corner| corner[axis] - self.point[axis])) * f64::from(sides[0]) > 0.0;
            self.windings[axis][usize::from(is_ahead)] += sides[0];
        }
    }

    pub fn is_inside(&self) -> bool {
        !self.windings.as_flattened().contains(&0)
    }
}

/// A point well within a triangle.
pub fn centroid([a, b, c]: [Vec3; 3]) -> Vec3 {
    scale(add(add(a, b), c), 1.0 / 3.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rays_through_edges_and_corners_count_once() {
        let block = meshblade_testkit::shapes::voxels([2; 3], |_| true);
        let surrounds = |point: Vec3| {
            let mut surroundings = Surroundings::of(point);
            block.triangles.iter().for_each(|corners| surroundings.add(corners.map(|at| block.positions[at as usize])));
            surroundings.is_inside()
        };
        assert!([[1.0; 3], [0.5; 3], [1.0, 0.5, 1.0]].into_iter().all(surrounds));
        assert!(![[3.0, 1.0, 1.0], [1.0, -1.0, 0.0]].into_iter().any(surrounds));
    }

    #[test]
    fn the_nearest_point_is_on_the_face_an_edge_or_a_corner() {
        let nearest = |point| nearest_point(&[[0.0; 3], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]], point);
        assert_eq!(
            [[0.5, 0.5, 3.0], [2.0, 2.0, 1.0], [5.0, -1.0, 0.0]].map(nearest),
            [[0.5, 0.5, 0.0], [1.0, 1.0, 0.0], [2.0, 0.0, 0.0]]
        );
    }
}
