//! The camera that the flags describe.

use glam::DVec3;
use meshblade::{Camera, Projection, Scene};

use crate::args::View;
use crate::workspace::Failure;

/// The share of the image that a fitted model may fill.
const FILL: f64 = 0.88;
/// With more objects than this, a view is fitted to their boxes, and not their hulls.
const MOST_HULLS: usize = 200;

#[derive(Clone, Copy)]
pub struct Viewpoint {
    pub camera: Camera,
    /// Unit vectors to the image's right, to its top, and toward the viewer.
    pub axes: [DVec3; 3],
    /// The world's up.
    pub up: DVec3,
}

/// Points that reach about as far as the scene does in every direction.
pub fn extremes(scene: &Scene) -> Vec<DVec3> {
    let mut points = Vec::new();
    for (_, object) in scene.iter() {
        let (to_world, bounds) = (object.mesh_to_world(), object.mesh().bounds());
        let corner = |at: usize| [0, 1, 2].map(|k| if at >> k & 1 == 0 { bounds.min[k] } else { bounds.max[k] });
        match (scene.len() <= MOST_HULLS).then(|| object.mesh().hull(200).ok()).flatten() {
            Some(hull) => points.extend(hull.points.iter().map(|point| DVec3::from(to_world.point(*point)))),
            None => points.extend((0..8).map(|at| DVec3::from(to_world.point(corner(at))))),
        }
    }
    if points.is_empty() { vec![DVec3::ONE, -DVec3::ONE] } else { points }
}

/// The least and greatest coordinates of points along three axes.
pub fn span(points: impl Iterator<Item = DVec3>, axes: [DVec3; 3]) -> [DVec3; 2] {
    let seen = points.map(|point| DVec3::from(axes.map(|axis| axis.dot(point))));
    seen.fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[low, high], point| [low.min(point), high.max(point)])
}

impl Viewpoint {
    pub fn new(view: &View, scene: &Scene) -> Result<Self, Failure> {
        let up = DVec3::from(view.up.unwrap_or([0.0, 1.0, 0.0]))
            .try_normalize()
            .ok_or(Failure::Usage("--up has no length".into()))?;
        let points = if view.eye.is_some() && view.target.is_some() { Vec::new() } else { extremes(scene) };
        let middle = |axes: [DVec3; 3]| {
            let [low, high] = span(points.iter().copied(), axes);
            (0..3).map(|k| axes[k] * (low[k] + high[k]) / 2.0).sum()
        };
        let (eye, target) = match view.eye {
            Some(eye) => (eye.into(), view.target.map_or_else(|| middle(DVec3::AXES), DVec3::from)),
            None => {
                let ahead = if up.z.abs() < 0.9 { DVec3::Z } else { DVec3::NEG_Y }.reject_from(up).normalize();
                let axes = frame((ahead + 0.45 * up.cross(ahead) + 0.45 * up).normalize(), up);
                let (target, height) =
                    (view.target.map_or_else(|| middle(axes), DVec3::from), (view.fov.to_radians() / 2.0).tan() * FILL);
                let width = height * f64::from(view.size[0]) / f64::from(view.size[1]);
                let needed = |point: &DVec3| {
                    let [x, y, z] = axes.map(|axis| axis.dot(*point - target));
                    z + (x.abs() / width).max(y.abs() / height)
                };
                (target + axes[2] * points.iter().map(needed).fold(1e-30, f64::max), target)
            }
        };
        // Looking straight down is common, and should not need --up.
        let is_vertical = view.up.is_none() && (eye - target).normalize_or_zero().cross(up).length() < 1e-9;
        let image_up = if is_vertical { DVec3::NEG_Z } else { up };
        let projection = Projection::Perspective(view.fov.to_radians());
        let camera = Camera::look_at(eye.to_array(), target.to_array(), image_up.to_array(), projection, view.size)?;
        Ok(Self { camera, axes: frame((eye - target).normalize(), image_up), up })
    }
}

fn frame(toward_viewer: DVec3, up: DVec3) -> [DVec3; 3] {
    let right = up.cross(toward_viewer).normalize();
    [right, toward_viewer.cross(right), toward_viewer]
}
