pub type V3 = [f64; 3];

pub fn wide(v: [f32; 3]) -> V3 {
    v.map(f64::from)
}

pub fn mix(a: V3, a_share: f64, b: V3, b_share: f64) -> V3 {
    [0, 1, 2].map(|k| a[k] * a_share + b[k] * b_share)
}

pub fn sub(a: V3, b: V3) -> V3 {
    mix(a, 1.0, b, -1.0)
}

pub fn dot(a: V3, b: V3) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn cross(a: V3, b: V3) -> V3 {
    [1, 2, 0].map(|k| a[k] * b[(k + 1) % 3] - a[(k + 1) % 3] * b[k])
}

pub fn length(a: V3) -> f64 {
    dot(a, a).sqrt()
}

pub fn unit(a: V3) -> V3 {
    a.map(|x| x / length(a))
}

/// The area along the normal.
pub fn area([a, b, c]: [V3; 3]) -> V3 {
    cross(sub(b, a), sub(c, a)).map(|x| x / 2.0)
}
