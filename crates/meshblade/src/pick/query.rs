use crate::error::{Result, require};
use crate::geometry::Ray;

/// Which faces of a triangle can be hit. The front is where its corners run anticlockwise in the mesh's own space,
/// so the outside of a solid stays its front under a mirror.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Faces {
    /// Either.
    #[default]
    Both,
    /// Only those that face the ray's origin.
    Front,
    /// Only those that face away.
    Back,
}

/// A ray, and what it may hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Query {
    pub(crate) ray: Ray,
    pub(crate) faces: Option<Faces>,
    pub(crate) layers: u32,
    /// The radius at `t = 0`, and its growth for each unit of `t`.
    pub(crate) thickness: Option<[f64; 2]>,
}

impl From<Ray> for Query {
    #[inline]
    fn from(ray: Ray) -> Self {
        Self { ray, faces: None, layers: u32::MAX, thickness: None }
    }
}

impl Query {
    /// Hits these faces, whatever each submesh was built with.
    pub fn faces(self, faces: Faces) -> Self {
        Self { faces: Some(faces), ..self }
    }

    /// In a scene, hits only objects that are on one of these layers.
    pub fn layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Makes the ray thick, for a finger or a controller: `radius + growth · t` wide on each side. A triangle is
    /// hit at its point nearest to the ray, if that is within the radius. [`Camera::finger`](crate::Camera::finger)
    /// takes a radius in pixels.
    pub fn thick(self, radius: f64, growth: f64) -> Result<Self> {
        let usable = [radius, growth].iter().all(|x| (0.0..1e30).contains(x));
        require(usable, "thick ray", "its radius or growth is negative, or not finite")?;
        Ok(Self { thickness: Some([radius, growth]).filter(|_| radius + growth > 0.0), ..self })
    }

    /// Its radius and growth, which are zero unless it is [`thick`](Self::thick).
    pub fn thickness(&self) -> [f64; 2] {
        self.thickness.unwrap_or_default()
    }

    /// The ray.
    pub fn ray(&self) -> Ray {
        self.ray
    }
}
