//! Models that stand far from the origin, as surveys and buildings on a map do.
//!
//! A mesh holds `f32`, whose steps are half a metre at a northing of 5,600 km. So such a mesh is stored about an origin
//! of its own, and its transform, which is `f64`, takes it back.

use meshblade::Bounds;

/// At this many times its size from the origin, a model has lost ten of an `f32`'s 24 bits.
const FAR_FOR_ANY_UNIT: f64 = 1024.0;
/// From here an `f32` steps by a thousandth of a unit, so a smaller loss counts too.
const MAP_DISTANCE: f64 = 8192.0;
const FAR_ON_A_MAP: f64 = 16.0;

/// A point near a model that is too far from the origin for `f32`. `None` for any other model.
pub fn far_origin(bounds: &Bounds) -> Option<[f64; 3]> {
    let largest = |vector: [f64; 3]| vector.into_iter().map(f64::abs).fold(0.0, f64::max);
    let (distance, size) = (largest(bounds.center()), largest(bounds.size()));
    let far = if distance < MAP_DISTANCE { FAR_FOR_ANY_UNIT } else { FAR_ON_A_MAP };
    // A transform holds no number over 1e20.
    let is_far = size.is_normal() && distance > far * size && distance < 1e19;
    // A multiple of a power of two is taken from each coordinate with no rounding.
    let step = libm::ldexp(1.0, libm::frexp(size).1 - 1);
    is_far.then(|| bounds.center().map(|x| if x.abs() > size { (x / step).round() * step } else { 0.0 }))
}
