//! What a mesh is cut with.

use std::sync::Arc;

use super::{Blade, Sides};
use crate::error::{Error, Result};
use crate::math::{Bounds, Plane};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Plane(Plane),
    Planes(Arc<[Plane]>),
    Blade(Blade),
    Nothing,
}

/// A plane, several planes, a [`Blade`] or a [swipe](crate::Camera::swipe). A clone allocates nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(pub(super) Kind);

impl From<Plane> for Shape {
    fn from(plane: Plane) -> Self {
        Self(Kind::Plane(plane))
    }
}

impl From<Blade> for Shape {
    fn from(blade: Blade) -> Self {
        Self(Kind::Blade(blade))
    }
}

impl Shape {
    /// Up to 128 planes. Each cuts all that the ones before it left.
    pub fn planes(planes: &[Plane]) -> Result<Self> {
        if planes.len() > Sides::MOST {
            return Err(Error::TooMany { what: "planes in one cut", limit: Sides::MOST });
        }
        Ok(Self(Kind::Planes(planes.into())))
    }

    pub(crate) fn nothing() -> Self {
        Self(Kind::Nothing)
    }

    /// Whether it is all of its planes, as a blade is not.
    pub(crate) fn is_endless(&self) -> bool {
        matches!(self.0, Kind::Plane(_) | Kind::Planes(_))
    }

    pub(super) fn blade(&self) -> Option<&Blade> {
        if let Kind::Blade(blade) = &self.0 { Some(blade) } else { None }
    }

    /// The planes that it cuts along, in order. None for a swipe of no length.
    pub fn as_planes(&self) -> &[Plane] {
        match &self.0 {
            Kind::Plane(plane) | Kind::Blade(Blade { plane, .. }) => std::slice::from_ref(plane),
            Kind::Planes(planes) => planes,
            Kind::Nothing => &[],
        }
    }

    /// False only if it cannot cut anything in the box.
    pub fn may_reach(&self, bounds: &Bounds) -> bool {
        match self.blade() {
            Some(blade) => blade.may_reach(bounds),
            None => self.as_planes().iter().any(|plane| plane.crosses(bounds)),
        }
    }
}
