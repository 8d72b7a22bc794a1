use std::time::Duration;

use bevy::prelude::*;
use meshblade::{Outlines, Pattern, Plane, Reason, Report, Shape, Tool};

#[derive(Clone, Debug)]
pub(super) enum Means {
    Shape(Shape),
    /// Its inside is not kept.
    Tool(Shape),
    /// Its cells are drawn when its turn comes.
    Pattern(Pattern),
}

/// Which pieces count as what is left of the thing that was cut.
#[derive(Clone, Copy)]
pub(super) enum Remainder {
    None,
    Largest,
    OutsideCells,
}

/// A plane in the world.
#[derive(Clone, Copy, Debug)]
pub(super) struct Anchor {
    point: Vec3,
    normal: Vec3,
}

impl Anchor {
    /// Whether a point is behind the plane, or on it but for rounding.
    pub fn pins(&self, point: Vec3) -> bool {
        (point - self.point).dot(self.normal) <= 16.0 * f32::EPSILON * point.abs().max_element().max(1.0)
    }
}

/// Asks for a cut of everything [`Sliceable`](crate::Sliceable) that a shape reaches. Cuts happen in the order asked,
/// and their pieces appear in the next frame, or as soon after as the work is done.
#[derive(Message, Clone, Debug)]
#[must_use]
pub struct Slice {
    pub(super) means: meshblade::Result<Means>,
    pub(super) anchor: Option<Anchor>,
    pub(super) only: Option<Vec<Entity>>,
}

impl Slice {
    fn by(means: meshblade::Result<Means>) -> Self {
        Self { means, anchor: None, only: None }
    }

    /// By an endless plane in the world.
    pub fn plane(point: Vec3, normal: Vec3) -> Self {
        Self::by(Plane::from_point_normal(point.to_array(), normal.to_array()).map(|plane| Means::Shape(plane.into())))
    }

    /// By any shape in the world: several planes, a finite blade, a swipe, a stroke or cells.
    pub fn new(shape: impl Into<Shape>) -> Self {
        Self::by(Ok(Means::Shape(shape.into())))
    }

    /// Takes away what is inside a tool, which `place` puts in the world. The largest piece that is left moves only
    /// if its parent did, and takes its place in a structure.
    pub fn carve(tool: &Tool, place: Transform) -> Self {
        let to_world = meshblade::Transform::from_columns(place.to_matrix().to_cols_array_2d());
        Self::by(to_world.map(|to_world| Means::Tool(tool.placed(&to_world))))
    }

    /// Breaks things into the cells of a pattern in the world, which they share. What an impact leaves is treated as
    /// what a [carve](Self::carve) does. An even pattern reaches everything, so use [`only`](Self::only) with it.
    pub fn shatter(pattern: Pattern) -> Self {
        Self::by(Ok(Means::Pattern(pattern)))
    }

    /// The shards of each solid stand as a structure until [`Damage`](crate::Damage) loosens them. Those that touch a
    /// plane or reach behind it hold up the rest: for the ground, its normal points up.
    pub fn anchored(self, point: Vec3, normal: Vec3) -> Self {
        let means = Plane::from_point_normal(point.to_array(), normal.to_array()).and(self.means);
        Self { means, anchor: Some(Anchor { point, normal: normal.normalize_or_zero() }), ..self }
    }

    pub(super) fn remainder(&self) -> Remainder {
        match self.means {
            Ok(Means::Tool(_)) => Remainder::Largest,
            Ok(Means::Pattern(_)) => Remainder::OutsideCells,
            _ => Remainder::None,
        }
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
    /// For a limb that a [whole](crate::Sliceable::whole) character lost, the joint that carried most of it.
    pub joint: Option<Entity>,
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
