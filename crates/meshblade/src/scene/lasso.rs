//! A region of a camera's picture, and the part of a triangle that is drawn in it.

use super::Camera;
use super::outline::ScreenOutline;
use crate::error::{Result, require};
use crate::math::vector::{Vec2, Vec3, dot, mix, sub};
use crate::math::{Bounds, ClippedTriangle, Transform};

/// Seeing what is visible takes a ray for each pixel.
const MOST_PIXELS: f64 = (1 << 28) as f64;

/// A box or a loop on the screen, which [selects](crate::Search::select) every triangle that has any part drawn in it,
/// whichever way that faces.
///
/// ```
/// use meshblade::{Camera, Projection};
///
/// # let cube = meshblade_testkit::shapes::cube().mesh();
/// let camera = Camera::look_at([0.5, 0.5, 5.0], [0.5; 3], [0.0, 1.0, 0.0], Projection::Perspective(0.8), [800, 600])?;
/// let (everything, mut hits) = (camera.marquee([0, 0], [800, 600])?, Vec::new());
/// cube.search().select(&everything, &mut hits);
/// assert_eq!(hits.len(), 12);
/// cube.search().select(&everything.visible_only()?, &mut hits);
/// assert_eq!(hits.len(), 2);
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Lasso {
    pub(super) camera: Camera,
    pub(super) outline: ScreenOutline,
    /// The outline's box, within the picture.
    pub(super) window: [Vec2; 2],
    pub(super) is_visible_only: bool,
    /// To a pixel's coordinates times its [weight](Self::weight), and its depth.
    to_view: Transform,
    is_perspective: bool,
}

impl Camera {
    /// The region within a path of three pixels or more, which is closed for you. It may be concave or cross itself.
    pub fn lasso<T: Into<f64> + Copy>(&self, pixels: &[[T; 2]]) -> Result<Lasso> {
        let corners: Vec<Vec2> = pixels.iter().map(|pixel| pixel.map(Into::into)).collect();
        require(corners.len() >= 3, "lasso", "it needs three pixels or more")?;
        require(corners.as_flattened().iter().all(|x| x.abs() < 1e18), "lasso", "a pixel is not finite, or over 1e18")?;
        let (outline, (to_view, is_perspective)) = (ScreenOutline::new(&corners), self.to_view()?);
        let window = [outline.min.map(|x| x.max(0.0)), [0, 1].map(|k| outline.max[k].min(self.size()[k]))];
        Ok(Lasso { camera: *self, outline, window, is_visible_only: false, to_view, is_perspective })
    }

    /// The box between two opposite corners.
    pub fn marquee<T: Into<f64> + Copy>(&self, from: [T; 2], to: [T; 2]) -> Result<Lasso> {
        self.lasso(&[from, [to[0], from[1]], to, [from[0], to[1]]])
    }
}

impl Lasso {
    /// Selects only the triangles of which some part in the region is not hidden. That takes a ray for each of the
    /// region's pixels, and a part under a pixel wide may be missed.
    pub fn visible_only(self) -> Result<Self> {
        let [width, height] = [0, 1].map(|k| (self.window[1][k] - self.window[0][k]).max(1.0));
        require(width * height <= MOST_PIXELS, "lasso", "it has over 2^28 pixels to look through")?;
        Ok(Self { is_visible_only: true, ..self })
    }

    /// What a point of the view is divided by to give its pixel.
    fn weight(&self, [_, _, depth]: Vec3) -> f64 {
        if self.is_perspective { depth } else { 1.0 }
    }

    fn pixel(&self, point: Vec3) -> Vec2 {
        [point[0] / self.weight(point), point[1] / self.weight(point)]
    }

    /// How far a point of the view is within each wall of the window's frustum.
    fn heights(&self, point @ [x, y, depth]: Vec3) -> [f64; 6] {
        let ([[left, top], [right, bottom]], weight, [near, far]) =
            (self.window, self.weight(point), self.camera.range());
        [x - left * weight, right * weight - x, y - top * weight, bottom * weight - y, depth - near, far - depth]
    }

    /// False only if it has nothing of a box.
    pub(super) fn may_hold(&self, bounds: &Bounds) -> bool {
        let corner = |at: usize| [0, 1, 2].map(|k| if at >> k & 1 == 0 { bounds.min[k] } else { bounds.max[k] });
        let mut is_reached = [false; 6];
        for heights in (0..8).map(|at| self.heights(self.to_view.point(corner(at)))) {
            (0..6).for_each(|wall| is_reached[wall] |= heights[wall] >= 0.0);
        }
        is_reached == [true; 6]
    }

    /// If any part of a triangle is drawn in it: the shares of its corners in a point of it within the window, and the
    /// distance of that from the camera.
    pub(super) fn catch(&self, corners: [Vec3; 3]) -> Option<(Vec3, f64)> {
        let in_view = corners.map(|corner| self.to_view.point(corner));
        let heights = in_view.map(|corner| self.heights(corner));
        let polygon = ClippedTriangle::within((0..6).map(|wall| heights.map(|corner| corner[wall])))?;
        let (mut pixels, mut count) = ([[0.0; 2]; ClippedTriangle::MOST_CORNERS], 0);
        // The eye itself is drawn nowhere.
        for point in polygon.corners().iter().map(|shares| mix(in_view, *shares)).filter(|at| self.weight(*at) > 0.0) {
            (pixels[count], count) = (self.pixel(point), count + 1);
        }
        (count > 0 && self.outline.meets(&pixels[..count])).then(|| {
            let ray = self.camera.ray(self.pixel(mix(in_view, polygon.middle())));
            (polygon.middle(), dot(sub(mix(corners, polygon.middle()), ray.origin), ray.direction))
        })
    }

    pub(super) fn pixel_of(&self, point: Vec3) -> Vec2 {
        self.pixel(self.to_view.point(point))
    }
}
