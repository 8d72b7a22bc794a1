//! From the motion of a sword or a finger to one cut for each object and swing.

use super::{Camera, Object, ObjectId, Scene};
use crate::error::{Result, require};
use crate::math::vector::{Vec3, add, area_vector, cross, dot, is_finite, length, scale, sub, to_f64, unit};
use crate::math::{Plane, Ray};
use crate::tools::{Blade, Shape, check_kerf};

/// A cut that a swing has earned.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Strike {
    /// What to cut.
    pub object: ObjectId,
    /// The blade or stroke that the swing swept while it was at the object.
    pub shape: Shape,
}

/// Follows one sword or finger. Give it the pose in each frame, and pass what it returns to
/// [`Scene::plan_strikes`]. An object is struck when the edge leaves its box or the swing ends, and neither it nor
/// its pieces are struck again in that swing. A swing ends when it slows down or turns back.
#[derive(Clone, Debug)]
pub struct Tracker {
    min_speed: f64,
    /// Set if it gives strokes, and not flat blades.
    strokes: Option<Strokes>,
    /// The two ends of the edge in each frame of this swing. A finger's are both its pixel.
    trail: Vec<[Vec3; 2]>,
    /// The camera, if the trail is a finger's.
    camera: Option<Camera>,
    /// Pieces that were born after this belong to the swing.
    births: u64,
    /// Objects that the edge is at, each with the frame before it came.
    entered: Vec<(ObjectId, usize)>,
    struck: Vec<ObjectId>,
    strikes: Vec<Strike>,
}

/// A swing that lasts this many frames, as a fan's does, starts anew.
const LONGEST_SWING: usize = 1024;
/// An edge touches a box when it is within this many of the mesh's tolerances.
const TOUCHING_TOLERANCES: f64 = 100.0;

impl Tracker {
    /// Slower motion cuts nothing. The speed is in world units a second for a sword, and pixels for a finger.
    pub fn new(min_speed: f64) -> Result<Self> {
        require(min_speed >= 0.0 && min_speed.is_finite(), "tracker", "its least speed is negative, or not finite")?;
        let (trail, entered, struck, strikes) = Default::default();
        Ok(Self { min_speed, strokes: None, trail, camera: None, births: 0, entered, struck, strikes })
    }

    /// The same tracker, but it gives the [stroke](Shape::stroke) that was really drawn, with this kerf, and not the flat
    /// blade that fits it. A swing may then turn back, and strikes an object each time that it passes through.
    pub fn curved(self, kerf: f64) -> Result<Self> {
        check_kerf(kerf)?;
        Ok(Self { strokes: Some(Strokes { kerf, make: stroke_along }), ..self })
    }

    /// The sword's edge is now from `base` to `tip`, this many `seconds` after the last call.
    pub fn sword<T: Into<f64>>(&mut self, scene: &Scene, base: [T; 3], tip: [T; 3], seconds: f64) -> Result<&[Strike]> {
        self.advance(scene, [to_f64(base), to_f64(tip)], None, seconds)
    }

    /// The finger is now down on a pixel, this many `seconds` after the last call.
    pub fn finger(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        pixel: [impl Into<f64>; 2],
        seconds: f64,
    ) -> Result<&[Strike]> {
        let [x, y] = pixel.map(Into::into);
        self.advance(scene, [[x, y, 0.0]; 2], Some(*camera), seconds)
    }

    /// Ends the swing, as when the finger lifts or the sword is moved by a teleport.
    pub fn lift(&mut self, scene: &Scene) -> &[Strike] {
        self.strikes.clear();
        self.end_swing(scene);
        self.trail.clear();
        &self.strikes
    }

    fn advance(&mut self, scene: &Scene, edge: [Vec3; 2], camera: Option<Camera>, seconds: f64) -> Result<&[Strike]> {
        let usable = edge.into_iter().all(is_finite) && seconds >= 0.0 && seconds.is_finite();
        require(usable, "tracker", "a position or time is not finite, or the time is negative")?;
        self.strikes.clear();
        if camera.is_some() != self.camera.is_some() {
            self.lift(scene);
        }
        self.camera = camera;
        let step = |from: &[Vec3; 2], to: &[Vec3; 2]| [sub(to[0], from[0]), sub(to[1], from[1])];
        let moved = self.trail.last().map_or([[0.0; 3]; 2], |last| step(last, &edge));
        let distance = length(moved[0]).max(length(moved[1]));
        if distance == 0.0 && seconds == 0.0 && !self.trail.is_empty() {
            return Ok(&self.strikes);
        }
        let too_slow = distance == 0.0 || distance < self.min_speed * seconds;
        let turns_back =
            matches!(&self.trail[..], [.., a, b] if (0..2).map(|k| dot(step(a, b)[k], moved[k])).sum::<f64>() < 0.0);
        if too_slow || (turns_back && self.strokes.is_none()) || self.trail.len() >= LONGEST_SWING {
            self.end_swing(scene);
        }
        if too_slow {
            self.trail.clear();
        } else if self.trail.len() == 1 {
            self.births = scene.births;
        }
        self.trail.push(edge);
        if !too_slow {
            self.sweep(scene);
        }
        Ok(&self.strikes)
    }

    fn sweep(&mut self, scene: &Scene) {
        let before = self.trail.len() - 2;
        if let Some(swept) = self.stroke(before).or_else(|| self.blade(before).map(Shape::from)) {
            scene.for_each_near(&swept, |id, object| {
                let is_spent = self.struck.contains(&id) || (object.is_piece() && object.birth > self.births);
                if !((is_spent && self.strokes.is_none()) || self.entered.iter().any(|entry| entry.0 == id)) {
                    self.entered.push((id, before));
                }
            });
        }
        let [base, tip] = self.trail[before + 1];
        let edge = match &self.camera {
            Some(camera) => camera.ray([tip[0], tip[1]]),
            None => Ray { origin: base, direction: sub(tip, base), near: 0.0, far: 1.0 },
        };
        self.strike(scene, |object| !is_in_box(&edge, object));
    }

    fn end_swing(&mut self, scene: &Scene) {
        self.strike(scene, |_| true);
        self.struck.clear();
        self.trail.drain(..self.trail.len().saturating_sub(1));
    }

    fn strike(&mut self, scene: &Scene, is_due: impl Fn(&Object) -> bool) {
        let mut entered = std::mem::take(&mut self.entered);
        entered.sort_unstable();
        entered.retain(|&(id, since)| {
            let Ok(object) = scene.get(id) else { return false };
            if !is_due(object) {
                return true;
            }
            // A box is met sooner than its mesh, so a blade that reaches nothing leaves the object open to the swing.
            let reaches = |blade: &Blade| blade.pulled_back(&object.to_world).may_reach(&object.mesh.bounds());
            if let Some(shape) = self.stroke(since).or_else(|| self.blade(since).filter(reaches).map(Shape::from)) {
                self.strikes.push(Strike { object: id, shape });
                self.struck.push(id);
            }
            false
        });
        self.entered = entered;
    }

    /// The trail from a frame to now, if the tracker gives strokes.
    fn stroke(&self, since: usize) -> Option<Shape> {
        let Strokes { kerf, make } = self.strokes?;
        Some(make(&self.trail[since..], self.camera.as_ref(), kerf))
    }

    /// The flat blade that best fits the trail from a frame to now, and holds all of it.
    fn blade(&self, since: usize) -> Option<Blade> {
        let trail = &self.trail[since..];
        let (first, last) = (trail.first()?, trail.last()?);
        if let Some(camera) = &self.camera {
            return camera.blade([first[0][0], first[0][1]], [last[0][0], last[0][1]]);
        }
        // A sword that turns about its middle sweeps two halves that face opposite ways.
        let halves = trail
            .windows(2)
            .flat_map(|pair| [[pair[0][0], pair[0][1], pair[1][1]], [pair[0][0], pair[1][1], pair[1][0]]]);
        let normal = unit(
            halves
                .map(area_vector)
                .fold([0.0; 3], |sum, area| if dot(sum, area) < 0.0 { sub(sum, area) } else { add(sum, area) }),
        )?;
        let points = trail.as_flattened();
        let anchor = scale(points.iter().copied().fold([0.0; 3], add), 1.0 / points.len() as f64);
        let support = |inward: Vec3| {
            Plane::new(inward, points.iter().map(|point| dot(inward, *point)).fold(f64::INFINITY, f64::min)).ok()
        };
        let corners = [first[0], first[1], last[1], last[0]];
        let mut edges = [0, 1, 2, 3].map(|k| cross(normal, sub(corners[(k + 1) % 4], corners[k])));
        if edges[3] == [0.0; 3] {
            edges[3] = scale(edges[1], -1.0);
        }
        Some(Blade { plane: Plane::from_point_normal(anchor, normal).ok()?, edges: edges.map(support), anchor })
    }
}

/// How a tracker makes strokes. Through the pointer, a program that asks for none links none of their code.
#[derive(Clone, Copy, Debug)]
struct Strokes {
    kerf: f64,
    make: fn(&[[Vec3; 2]], Option<&Camera>, f64) -> Shape,
}

fn stroke_along(trail: &[[Vec3; 2]], camera: Option<&Camera>, kerf: f64) -> Shape {
    let stroke = match camera {
        Some(camera) => camera.stroke_through(trail.iter().map(|[[x, y, _], _]| [*x, *y]), kerf),
        None => Shape::stroke(trail, kerf),
    };
    stroke.unwrap_or(Shape::nothing())
}

/// An edge that only touches the box is in it, or a stroke that ended there would nick the mesh.
fn is_in_box(edge: &Ray, object: &Object) -> bool {
    let margin = TOUCHING_TOLERANCES * object.mesh.tolerance();
    let (ray, bounds) = (edge.pulled_back(&object.to_world), object.mesh.bounds().grown(margin));
    let (enter, leave) = (0..3).fold((ray.near, ray.far), |(enter, leave), k| {
        let [a, b] = [bounds.min[k], bounds.max[k]].map(|side| (side - ray.origin[k]) / ray.direction[k]);
        (enter.max(a.min(b)), leave.min(a.max(b)))
    });
    enter <= leave
}
