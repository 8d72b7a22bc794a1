//! Rays, planes, transforms and cameras, all in f64.

mod bounds;
mod camera;
mod plane;
mod ray;
mod transform;
pub(crate) mod vector;

pub(crate) use bounds::Aabb;
pub use bounds::Bounds;
pub use camera::{Camera, DepthRange, Frustum, Projection};
pub use plane::{Plane, Side};
pub use ray::Ray;
pub use transform::Transform;
