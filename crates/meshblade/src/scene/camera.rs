//! Cameras, which turn pixels into rays and strokes into blades.

use crate::error::{Error, Result, require};
use crate::math::vector::{Vec3, add, cross, dot, is_finite, length, scale, sub, to_f64, unit};
use crate::math::{Bounds, Plane, Ray, Transform};
use crate::query::Query;
use crate::tools::{Blade, Reach, Shape};

/// How a camera made by [`Camera::look_at`] flattens the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// With this vertical field of view, in radians.
    Perspective(f64),
    /// Showing this height of the world.
    Orthographic(f64),
}

/// The depths that an engine's projection matrix gives to its near and far planes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DepthRange {
    /// OpenGL, three.js, and Unity's `Camera.projectionMatrix`.
    MinusOneToOne,
    /// Direct3D, Vulkan and WebGPU.
    ZeroToOne,
    /// Reversed depth, as in Bevy.
    OneToZero,
}

/// A value that varies linearly over the screen: `[at the centre, to the right edge, to the top edge]`.
type OverScreen = [Vec3; 3];

/// Turns pixels into rays and strokes into blades. Pixels are continuous, and count from the top-left corner.
///
/// ```
/// use meshblade::{Camera, Projection};
///
/// let camera = Camera::look_at([0, 0, 5], [0, 0, 0], [0, 1, 0], Projection::Perspective(0.8), [800, 600])?;
/// assert_eq!(camera.ray([400, 300]).at(5.0), [0.0; 3]);
/// let down_the_middle = camera.swipe([400, 0], [400, 600]);
/// assert_eq!(down_the_middle.as_planes()[0].distance([0, 0, 0]), 0.0);
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    origins: OverScreen,
    /// Each advances one unit of depth.
    directions: OverScreen,
    forward: Vec3,
    size: [f64; 2],
    near: f64,
    far: f64,
}

fn invalid(why: &'static str) -> Error {
    Error::Invalid { what: "camera", why }
}

impl Camera {
    /// A right-handed camera at `eye`, with an image of `size` pixels, that sees from the eye outward without end.
    pub fn look_at<T: Into<f64>>(
        eye: [T; 3],
        target: [T; 3],
        up: [T; 3],
        projection: Projection,
        size: [impl Into<f64>; 2],
    ) -> Result<Self> {
        let (eye, size) = (to_f64(eye), checked_size(size)?);
        let forward = unit(sub(to_f64(target), eye)).ok_or(invalid("its eye and target are equal, or not finite"))?;
        let right = unit(cross(forward, to_f64(up))).ok_or(invalid("its up direction lies along the line of sight"))?;
        let spread = |half: f64| [scale(right, half * size[0] / size[1]), scale(cross(right, forward), half)];
        let (shift, turn) = match projection {
            Projection::Perspective(fov) => {
                require(fov > 0.0 && fov < std::f64::consts::PI, "camera", "its field of view is not within 0..180°")?;
                (spread(0.0), spread(libm::tan(fov / 2.0)))
            }
            Projection::Orthographic(height) => {
                require(height > 0.0 && height.is_finite(), "camera", "its height is not a positive number")?;
                (spread(height / 2.0), spread(0.0))
            }
        };
        let (origins, directions) = ([eye, shift[0], shift[1]], [forward, turn[0], turn[1]]);
        Ok(Self { origins, directions, forward, size, near: 0.0, far: f64::INFINITY })
    }

    /// From an engine's view (world to camera) and projection matrices, each as four columns. Either handedness,
    /// an off-centre view and a far plane at infinity all work. The range is that of the projection.
    pub fn from_matrices<T: Into<f64> + Copy>(
        view: [[T; 4]; 4],
        projection: [[T; 4]; 4],
        depth: DepthRange,
        size: [impl Into<f64>; 2],
    ) -> Result<Self> {
        let (to_world, size) = (Transform::from_columns(view)?.inverse(), checked_size(size)?);
        let row = |r: usize| projection.map(|column| column[r].into());
        let [x, y, z, w] = [row(0), row(1), row(2), row(3)];
        let (near_depth, far_depth) = match depth {
            DepthRange::MinusOneToOne => (-1.0, 1.0),
            DepthRange::ZeroToOne => (0.0, 1.0),
            DepthRange::OneToZero => (1.0, 0.0),
        };
        // Rows x and y with the row w, or with z when w is constant, map camera space to the screen and along the ray.
        let perspective = w[..3] != [0.0; 3];
        let to_camera = Transform::from_rows([x, y, if perspective { w } else { z }])
            .map_err(|_| invalid("its projection matrix cannot be inverted"))?
            .inverse();
        let unproject = to_camera.then(&to_world)?;
        let [right, up, ahead] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map(|axis| unproject.vector(axis));
        let facing = unit(cross(right, up)).ok_or(invalid("its projection matrix cannot be inverted"))?;
        let step = dot(facing, ahead);
        let camera = if perspective {
            let depth_row = [z[0], z[1], z[2]];
            let (at_eye, slope) =
                (dot(depth_row, to_camera.point([0; 3])) + z[3], dot(depth_row, to_camera.vector([0, 0, 1])));
            let distance = |depth: f64| (at_eye / (depth - slope) * step).abs();
            Self {
                origins: [unproject.point([0; 3]), [0.0; 3], [0.0; 3]],
                directions: [ahead, right, up].map(|v| scale(v, 1.0 / step.abs())),
                forward: scale(facing, step.signum()),
                size,
                near: distance(near_depth),
                far: distance(far_depth),
            }
        } else {
            let span = (far_depth - near_depth) * w[3];
            Self {
                origins: [unproject.point([0.0, 0.0, near_depth * w[3]]), scale(right, w[3]), scale(up, w[3])],
                directions: [scale(ahead, span.signum() / step.abs()), [0.0; 3], [0.0; 3]],
                forward: scale(facing, (step * span).signum()),
                size,
                near: 0.0,
                far: (span * step).abs(),
            }
        };
        require(
            camera.near < camera.far,
            "camera",
            "its near plane is not before its far plane; check the depth range",
        )?;
        Ok(camera)
    }

    /// The same camera, with rays and swipes that reach only from depth `near` to depth `far`.
    pub fn with_range(self, near: f64, far: f64) -> Result<Self> {
        require(0.0 <= near && near < far, "camera", "its range needs 0 <= near < far")?;
        Ok(Self { near, far, ..self })
    }

    pub(super) fn size(&self) -> [f64; 2] {
        self.size
    }

    /// The least and the greatest depth.
    pub(super) fn range(&self) -> [f64; 2] {
        [self.near, self.far]
    }

    /// The map from the world to a point's pixel and depth, and whether the pixel has yet to be divided by that depth.
    pub(super) fn to_view(self) -> Result<(Transform, bool)> {
        let is_perspective = self.directions[1] != [0.0; 3];
        let [_, right, up] = if is_perspective { self.directions } else { self.origins };
        let (x, y) = (scale(right, 2.0 / self.size[0]), scale(up, -2.0 / self.size[1]));
        let (origin, direction) = self.line([0.0; 2]);
        let to_world = Transform::from_rows([0, 1, 2].map(|k| [x[k], y[k], direction[k], origin[k]]));
        Ok((to_world.map_err(|_| invalid("its pixels are too small or too large"))?.inverse(), is_perspective))
    }

    /// A pixel's origin, and its direction for one unit of depth.
    fn line(&self, [x, y]: [f64; 2]) -> (Vec3, Vec3) {
        let (right, up) = (2.0 * x / self.size[0] - 1.0, 1.0 - 2.0 * y / self.size[1]);
        let at = |v: &OverScreen| add(v[0], add(scale(v[1], right), scale(v[2], up)));
        (at(&self.origins), at(&self.directions))
    }

    /// The ray through a pixel, with a unit direction. A pixel that is not finite gives a ray that hits nothing.
    pub fn ray(&self, pixel: [impl Into<f64>; 2]) -> Ray {
        let (origin, direction) = self.line(pixel.map(Into::into));
        let stretch = length(direction);
        if !(is_finite(origin) && stretch.is_finite()) {
            return Ray { origin: self.origins[0], direction: self.forward, near: 1.0, far: 0.0 };
        }
        Ray { origin, direction: scale(direction, 1.0 / stretch), near: self.near * stretch, far: self.far * stretch }
    }

    /// The ray through a pixel, made as thick as a circle of `radius` pixels on the screen.
    pub fn finger(&self, pixel: [impl Into<f64>; 2], radius: f64) -> Result<Query> {
        let [shift, turn] = [self.origins, self.directions].map(|v| length(v[2]) * 2.0 * radius / self.size[1]);
        let ray = self.ray(pixel);
        Query::from(ray).thick(shift, turn * dot(ray.direction, self.forward))
    }

    /// The blade that a stroke sweeps through the camera's range. Its front is to the left of the stroke on a
    /// right-handed camera's screen. A stroke of no length, or one that is not finite, cuts nothing.
    pub fn swipe<T: Into<f64>>(&self, from: [T; 2], to: [T; 2]) -> Shape {
        self.blade(from.map(Into::into), to.map(Into::into)).map_or(Shape::nothing(), Shape::from)
    }

    /// What a path on the screen sweeps through the camera's range. It may bend, close or cross itself, and cuts just
    /// where it passes, as [`Shape::stroke`] does. `kerf` is its width in the world, or 0.
    pub fn stroke<T: Into<f64> + Copy>(&self, pixels: &[[T; 2]], kerf: f64) -> Result<Shape> {
        self.stroke_through(pixels.iter().map(|pixel| pixel.map(Into::into)), kerf)
    }

    pub(super) fn stroke_through(&self, pixels: impl ExactSizeIterator<Item = [f64; 2]>, kerf: f64) -> Result<Shape> {
        let lines = pixels.map(|pixel| self.line(pixel)).map(|(origin, direction)| [origin, add(origin, direction)]);
        Shape::swept(lines, Some(Reach { forward: self.forward, near: self.near, far: self.far }), kerf)
    }

    pub(crate) fn blade(&self, from: [f64; 2], to: [f64; 2]) -> Option<Blade> {
        let ((start, first), (end, last)) = (self.line(from), self.line(to));
        let stroke = add(sub(end, start), sub(last, first));
        let normal = unit(cross(stroke, first))?;
        let through = |point: Vec3, normal: Vec3| Plane::from_point_normal(point, normal).ok();
        let depth = |depth: f64| add(start, scale(first, depth));
        let edges = [
            through(start, cross(first, normal))?,
            through(end, cross(normal, last))?,
            through(depth(self.near), self.forward)?,
        ];
        let far = through(depth(self.far), scale(self.forward, -1.0));
        Some(Blade::bounded(through(start, normal)?, edges, far, depth(self.near)))
    }

    /// What the camera sees, for [`Limits::visible_from`](crate::Limits::visible_from).
    pub fn frustum(&self) -> Frustum {
        let [width, height] = self.size;
        let corners = [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]];
        let inside = add(self.origins[0], self.directions[0]);
        let mut planes = [None; 6];
        for k in 0..4 {
            let plane = self.blade(corners[k], corners[(k + 1) % 4]).map(|blade| blade.plane);
            planes[k] = plane.map(|plane| if plane.distance(inside) < 0.0 { plane.flipped() } else { plane });
        }
        let depth =
            |depth: f64| Plane::from_point_normal(add(self.origins[0], scale(self.forward, depth)), self.forward);
        planes[4] = depth(self.near).ok();
        planes[5] = depth(self.far).ok().map(|plane| plane.flipped());
        Frustum { planes }
    }
}

fn checked_size(size: [impl Into<f64>; 2]) -> Result<[f64; 2]> {
    let size = size.map(Into::into);
    require(size.iter().all(|x| *x > 0.0 && x.is_finite()), "camera", "its image has no width or no height")?;
    Ok(size)
}

/// The part of the world that a camera sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    pub(crate) planes: [Option<Plane>; 6],
}

impl Frustum {
    /// False only if nothing in the box can be seen.
    pub fn may_see(&self, bounds: &Bounds) -> bool {
        self.planes.iter().flatten().all(|plane| plane.span(bounds).1 >= 0.0)
    }
}
