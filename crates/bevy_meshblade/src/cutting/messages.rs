use std::time::Duration;

use bevy::prelude::*;
use meshblade::{Outlines, Plane, Reason, Report, Shape};

/// Asks for a cut of everything [`Sliceable`](crate::Sliceable) that a shape reaches. Cuts happen in the order asked,
/// and their pieces appear in the next frame, or as soon after as the work is done.
#[derive(Message, Clone, Debug)]
#[must_use]
pub struct Slice {
    pub(super) shape: meshblade::Result<Shape>,
    pub(super) only: Option<Vec<Entity>>,
}

impl Slice {
    /// By an endless plane in the world.
    pub fn plane(point: Vec3, normal: Vec3) -> Self {
        Self { shape: Plane::from_point_normal(point.to_array(), normal.to_array()).map(Into::into), only: None }
    }

    /// By any shape in the world: several planes, a finite blade or a swipe.
    pub fn new(shape: impl Into<Shape>) -> Self {
        Self { shape: Ok(shape.into()), only: None }
    }

    /// Cuts only this entity and what is below it, or the pieces that earlier cuts in the queue make of them.
    pub fn only(self, entity: Entity) -> Self {
        Self { only: Some(vec![entity]), ..self }
    }
}

/// Frees the memory that is kept to make later cuts quick, as between levels, once no cut is under way.
#[derive(Message, Clone, Copy, Debug, Default)]
pub struct ReleaseMemory;

/// A solid was cut. It is a message, and also an event for observers of `entity`, which still exists for them.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Sliced {
    /// The entity whose [`Sliceable`](crate::Sliceable) covered it.
    pub entity: Entity,
    /// Its pieces, but for those that the limits dropped.
    pub pieces: Vec<SlicedPiece>,
    /// Where the cut met its surface, in the mesh's space.
    pub outlines: Outlines,
    /// From that space to the world.
    pub mesh_to_world: GlobalTransform,
    /// What was wrong with its mesh.
    pub report: Report,
    /// What the task pool spent on the cut that it was part of.
    pub work: Duration,
}

/// One result of a cut.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SlicedPiece {
    /// The entity with the [`Piece`](crate::Piece).
    pub entity: Entity,
    /// Volume, centre and inertia in the world, at density 1.
    pub mass: meshblade::Mass,
    /// The unit direction away from the cut. Zero if the piece has both faces of it.
    pub push: Vec3,
    /// For its hull, its joints' shares, or its count of triangles. It is in the space of [`Sliced::mesh_to_world`].
    pub mesh: meshblade::Mesh,
}

/// The limits left an entity whole, dropped one of its new pieces, or despawned an old piece.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limited {
    /// The entity, which may be gone.
    pub entity: Entity,
    /// Which limit, or that memory ran out.
    pub reason: Reason,
}
