//! Vectors, boxes, planes, rays, transforms and exact predicates. Nothing here knows of a mesh.

mod aabb;
mod bounds;
mod clipped;
pub(crate) mod crossing;
pub(crate) mod matrix;
mod moments;
mod plane;
mod ray;
mod side;
mod transform;
pub(crate) mod triangle;
pub(crate) mod vector;

pub(crate) use aabb::Aabb;
pub use bounds::Bounds;
pub(crate) use clipped::ClippedTriangle;
pub(crate) use moments::Moments;
pub use plane::Plane;
pub use ray::Ray;
pub(crate) use side::BySide;
pub use side::Side;
pub use transform::Transform;
