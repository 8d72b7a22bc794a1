use crate::error::{Result, require};
use crate::math::Ray;
use crate::mesh::Faces;

/// A ray, and what it may hit.
///
/// ```
/// use meshblade::{Faces, Query, Ray};
///
/// # let cube = meshblade_testkit::shapes::cube().mesh();
/// let ray = Ray::new([0.3, 0.4, -1.0], [0, 0, 1])?;
/// assert_eq!(cube.pick(Query::from(ray).faces(Faces::Back)).unwrap().t(), 2.0);
///
/// let beside = Ray::new([1.05, 0.4, -1.0], [0, 0, 1])?;
/// assert!(!cube.hits_any(beside) && cube.hits_any(Query::from(beside).thick(0.1, 0.0)?));
/// # Ok::<(), meshblade::Error>(())
/// ```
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
