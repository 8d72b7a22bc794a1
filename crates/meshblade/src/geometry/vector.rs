//! Arithmetic on plain arrays. The order of operations is fixed, so results match on every platform.

pub type V3 = [f64; 3];

#[inline(always)]
pub fn wide(v: [impl Into<f64>; 3]) -> V3 {
    let [x, y, z] = v;
    [x.into(), y.into(), z.into()]
}

#[inline(always)]
pub fn narrow(v: V3) -> [f32; 3] {
    [v[0] as f32, v[1] as f32, v[2] as f32]
}

#[inline(always)]
pub fn add(a: V3, b: V3) -> V3 {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

#[inline(always)]
pub fn sub(a: V3, b: V3) -> V3 {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
pub fn scale(a: V3, k: f64) -> V3 {
    [a[0] * k, a[1] * k, a[2] * k]
}

#[inline(always)]
pub fn dot(a: V3, b: V3) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
pub fn cross(a: V3, b: V3) -> V3 {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline(always)]
pub fn length(a: V3) -> f64 {
    dot(a, a).sqrt()
}

#[inline(always)]
pub fn distance_squared(a: V3, b: V3) -> f64 {
    dot(sub(a, b), sub(a, b))
}

#[inline(always)]
pub fn lerp(a: V3, b: V3, t: f64) -> V3 {
    add(a, scale(sub(b, a), t))
}

/// Twice the triangle's area, along its normal.
#[inline(always)]
pub fn area_vector([a, b, c]: [V3; 3]) -> V3 {
    cross(sub(b, a), sub(c, a))
}

#[inline(always)]
pub fn is_finite(a: V3) -> bool {
    a[0].is_finite() && a[1].is_finite() && a[2].is_finite()
}

#[inline(always)]
pub fn largest_axis(a: V3) -> usize {
    let (x, y, z) = (a[0].abs(), a[1].abs(), a[2].abs());
    let of_two = usize::from(y > x);
    if z > x && z > y { 2 } else { of_two }
}

#[inline(always)]
pub fn largest(a: V3) -> f64 {
    let larger = |a: f64, b: f64| if a > b { a } else { b };
    larger(larger(a[0].abs(), a[1].abs()), a[2].abs())
}

/// The unit vector, at any magnitude; `None` for zero or a vector that is not finite.
#[inline]
pub fn unit(a: V3) -> Option<V3> {
    let norm = length(a);
    if (1e-100..1e100).contains(&norm) { Some([a[0] / norm, a[1] / norm, a[2] / norm]) } else { extreme_unit(a) }
}

#[cold]
fn extreme_unit(a: V3) -> Option<V3> {
    let size = largest(a);
    let a = a.map(|x| x / size);
    let norm = length(a);
    norm.is_finite().then(|| a.map(|x| x / norm))
}

/// Unit vectors `u` and `v` with `u × v = normal`.
pub fn basis(normal: V3) -> [V3; 2] {
    let up = if normal[1].abs() < 0.9 { [0.0, 1.0, 0.0] } else { [0.0, 0.0, -1.0] };
    let u = unit(cross(up, normal)).unwrap_or([1.0, 0.0, 0.0]);
    [u, cross(normal, u)]
}

/// Where the segment from `a` to `b` comes nearest to `point`, from 0 to 1.
pub fn nearest_along(a: V3, b: V3, point: V3) -> f64 {
    let along = sub(b, a);
    let span = dot(along, along);
    if span > 0.0 { (dot(sub(point, a), along) / span).clamp(0.0, 1.0) } else { 0.0 }
}

pub type V2 = [f64; 2];

/// Twice the signed area of a flat triangle: positive when it turns left. The sign is exact.
#[inline(always)]
pub fn turn(a: V2, b: V2, c: V2) -> f64 {
    let point = |[x, y]: V2| robust::Coord { x, y };
    robust::orient2d(point(a), point(b), point(c))
}

#[inline(always)]
pub fn flat_distance_squared(a: V2, b: V2) -> f64 {
    (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])
}
