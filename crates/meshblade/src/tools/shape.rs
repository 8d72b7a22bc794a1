//! What a mesh is cut with.

use std::sync::Arc;

use super::carving::CARVING;
use super::method::Method;
use super::shattering::SHATTERING;
use super::slicing::SLICING;
use super::stroke::Stroke;
use super::{Blade, Cells, Sides, Tool};
use crate::error::{Error, Result};
use crate::math::{Bounds, Plane, Transform};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Plane(Plane),
    Planes(Arc<[Plane]>),
    Blade(Blade),
    Solid(Tool, Transform),
    Stroke(Arc<Stroke>),
    Cells(Cells),
    Nothing,
}

/// A plane, several planes, a [`Blade`], a [swipe](crate::Camera::swipe), a placed [`Tool`], a [stroke](Self::stroke)
/// or [`Cells`]. A clone allocates nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(pub(super) Kind, pub(super) &'static Method);

impl From<Plane> for Shape {
    fn from(plane: Plane) -> Self {
        Self(Kind::Plane(plane), &SLICING)
    }
}

impl From<Blade> for Shape {
    fn from(blade: Blade) -> Self {
        Self(Kind::Blade(blade), &SLICING)
    }
}

impl From<Cells> for Shape {
    fn from(cells: Cells) -> Self {
        Self(Kind::Cells(cells), &SHATTERING)
    }
}

impl Shape {
    /// Up to 128 planes. Each cuts all that the ones before it left.
    pub fn planes(planes: &[Plane]) -> Result<Self> {
        if planes.len() > Sides::MOST {
            return Err(Error::TooMany { what: "planes in one cut", limit: Sides::MOST });
        }
        Ok(Self(Kind::Planes(planes.into()), &SLICING))
    }

    pub(super) fn solid(tool: Tool, to_world: Transform) -> Self {
        Self(Kind::Solid(tool, to_world), &CARVING)
    }

    pub(super) fn of_stroke(stroke: Stroke) -> Self {
        Self(Kind::Stroke(Arc::new(stroke)), &CARVING)
    }

    pub(crate) fn nothing() -> Self {
        Self(Kind::Nothing, &SLICING)
    }

    /// Whether it divides all of space into sides, as a blade does not.
    pub(crate) fn is_endless(&self) -> bool {
        matches!(self.0, Kind::Plane(_) | Kind::Planes(_) | Kind::Solid(..) | Kind::Cells(..))
    }

    pub(super) fn blade(&self) -> Option<&Blade> {
        if let Kind::Blade(blade) = &self.0 { Some(blade) } else { None }
    }

    pub(super) fn cells(&self) -> Option<&Cells> {
        if let Kind::Cells(cells) = &self.0 { Some(cells) } else { None }
    }

    /// The planes that it cuts along, in order. None for a tool, a stroke, cells, or a swipe of no length.
    pub fn as_planes(&self) -> &[Plane] {
        match &self.0 {
            Kind::Plane(plane) | Kind::Blade(Blade { plane, .. }) => std::slice::from_ref(plane),
            Kind::Planes(planes) => planes,
            Kind::Solid(..) | Kind::Stroke(_) | Kind::Cells(..) | Kind::Nothing => &[],
        }
    }

    /// False only if it cannot cut anything in the box.
    pub fn may_reach(&self, bounds: &Bounds) -> bool {
        match &self.0 {
            Kind::Blade(blade) => blade.may_reach(bounds),
            Kind::Solid(tool, to_world) => tool.bounds().transformed(to_world).overlaps(bounds),
            Kind::Stroke(stroke) => stroke.may_reach(bounds),
            Kind::Cells(cells) => cells.may_reach(bounds),
            _ => self.as_planes().iter().any(|plane| plane.crosses(bounds)),
        }
    }
}
