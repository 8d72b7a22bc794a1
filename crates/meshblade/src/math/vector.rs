//! Arithmetic on plain arrays. The order of operations is fixed, so results match on every platform.

pub type Vec3 = [f64; 3];

#[inline(always)]
pub fn to_f64(v: [impl Into<f64>; 3]) -> Vec3 {
    let [x, y, z] = v;
    [x.into(), y.into(), z.into()]
}

#[inline(always)]
pub fn to_f32(v: Vec3) -> [f32; 3] {
    [v[0] as f32, v[1] as f32, v[2] as f32]
}

#[inline(always)]
pub fn add(a: Vec3, b: Vec3) -> Vec3 {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

#[inline(always)]
pub fn sub(a: Vec3, b: Vec3) -> Vec3 {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
pub fn scale(a: Vec3, k: f64) -> Vec3 {
    [a[0] * k, a[1] * k, a[2] * k]
}

#[inline(always)]
pub fn dot(a: Vec3, b: Vec3) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
pub fn cross(a: Vec3, b: Vec3) -> Vec3 {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline(always)]
pub fn length(a: Vec3) -> f64 {
    dot(a, a).sqrt()
}

#[inline(always)]
pub fn distance_squared(a: Vec3, b: Vec3) -> f64 {
    dot(sub(a, b), sub(a, b))
}

#[inline(always)]
pub fn lerp(a: Vec3, b: Vec3, t: f64) -> Vec3 {
    add(a, scale(sub(b, a), t))
}

/// The sum of three points, each by its share.
#[inline(always)]
pub fn mix([a, b, c]: [Vec3; 3], shares: [f64; 3]) -> Vec3 {
    add(add(scale(a, shares[0]), scale(b, shares[1])), scale(c, shares[2]))
}

/// Twice the triangle's area, along its normal.
#[inline(always)]
pub fn area_vector([a, b, c]: [Vec3; 3]) -> Vec3 {
    cross(sub(b, a), sub(c, a))
}

#[inline(always)]
pub fn is_finite(a: Vec3) -> bool {
    a[0].is_finite() && a[1].is_finite() && a[2].is_finite()
}

/// Whether a point is finite, and no farther out than a mesh can be.
#[inline(always)]
pub fn is_in_world(a: Vec3) -> bool {
    a.iter().all(|x| x.abs() < 1e18)
}

#[inline(always)]
pub fn largest_axis(a: Vec3) -> usize {
    place_of_greatest([a[0].abs(), a[1].abs(), a[2].abs()])
}

/// A tie goes to the earlier.
#[inline(always)]
pub fn place_of_greatest<T: PartialOrd>([x, y, z]: [T; 3]) -> usize {
    let of_two = usize::from(y > x);
    if z > x && z > y { 2 } else { of_two }
}

#[inline(always)]
pub fn largest(a: Vec3) -> f64 {
    let larger = |a: f64, b: f64| if a > b { a } else { b };
    larger(larger(a[0].abs(), a[1].abs()), a[2].abs())
}

/// The unit vector, at any magnitude; `None` for zero or a vector that is not finite.
#[inline]
pub fn unit(a: Vec3) -> Option<Vec3> {
    let norm = length(a);
    if (1e-100..1e100).contains(&norm) { Some([a[0] / norm, a[1] / norm, a[2] / norm]) } else { extreme_unit(a) }
}

#[cold]
fn extreme_unit(a: Vec3) -> Option<Vec3> {
    let size = largest(a);
    let a = a.map(|x| x / size);
    let norm = length(a);
    norm.is_finite().then(|| a.map(|x| x / norm))
}

/// Unit vectors `u` and `v` with `u × v = normal`.
pub fn basis(normal: Vec3) -> [Vec3; 2] {
    let up = if normal[1].abs() < 0.9 { [0.0, 1.0, 0.0] } else { [0.0, 0.0, -1.0] };
    let u = unit(cross(up, normal)).unwrap_or([1.0, 0.0, 0.0]);
    [u, cross(normal, u)]
}

/// Where the segment from `a` to `b` comes nearest to `point`, from 0 to 1.
pub fn nearest_along(a: Vec3, b: Vec3, point: Vec3) -> f64 {
    let along = sub(b, a);
    let span = dot(along, along);
    if span > 0.0 { (dot(sub(point, a), along) / span).clamp(0.0, 1.0) } else { 0.0 }
}

pub type Vec2 = [f64; 2];

/// Projects a point along a normal's largest axis, which keeps its coordinates exact. Anticlockwise in the result is
/// anticlockwise as seen from where the normal points.
#[inline(always)]
pub fn flatten(normal: Vec3, point: Vec3) -> Vec2 {
    let axis = largest_axis(normal);
    let (u, v) = (point[(axis + 1) % 3], point[(axis + 2) % 3]);
    if normal[axis] > 0.0 { [u, v] } else { [v, u] }
}

/// Grows with the angle from the x axis, from 0 to 4, with no trigonometry.
pub fn pseudo_angle([x, y]: Vec2) -> f64 {
    let rise = if x == 0.0 && y == 0.0 { 0.0 } else { y / (x.abs() + y.abs()) };
    if x < 0.0 {
        2.0 - rise
    } else if y < 0.0 {
        4.0 + rise
    } else {
        rise + 0.0
    }
}

/// Twice the signed area of a flat triangle: positive when it turns left. The sign is exact.
#[inline(always)]
pub fn orient2d(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    let point = |[x, y]: Vec2| robust::Coord { x, y };
    robust::orient2d(point(a), point(b), point(c))
}

#[inline(always)]
pub fn distance_squared_2d(a: Vec2, b: Vec2) -> f64 {
    (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])
}
