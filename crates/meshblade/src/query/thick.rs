//! Thick rays. They are measured in the world, where an uneven scale does not bend them.

use std::cell::Cell;
use std::ops::ControlFlow;

use super::Hit;
use super::kernel::Next;
use super::trace::Target;
use crate::math::vector::{Vec3, distance_squared, dot, length, lerp, nearest_along, scale, sub};
use crate::math::{Bounds, Ray};

#[derive(Clone, Copy)]
pub(crate) struct Cone {
    pub ray: Ray,
    pub thickness: [f64; 2],
}

impl Cone {
    /// The ray's `t` beside a point, and the point's offset from the ray there.
    fn beside(&self, point: Vec3) -> (f64, Vec3) {
        let (offset, direction) = (sub(point, self.ray.origin), self.ray.direction);
        let t = dot(offset, direction) / dot(direction, direction);
        (t, sub(offset, scale(direction, t)))
    }

    fn radius(&self, t: f64) -> f64 {
        self.thickness[0] + self.thickness[1] * t
    }

    /// False only if the cone misses the ball around the box.
    pub fn may_reach(&self, bounds: &Bounds) -> bool {
        let ((t, offset), ball) = (self.beside(bounds.center()), length(bounds.size()) * 0.500_001);
        let along = ball / length(self.ray.direction);
        t + along >= self.ray.near && t - along <= self.ray.far && length(offset) <= ball + self.radius(t + along)
    }

    /// The `t` and the corners' shares of the triangle's point that is nearest to the ray, if the cone holds it.
    fn touch(&self, corners: [Vec3; 3]) -> Option<(f64, [f32; 3])> {
        if let Some([t, u, v]) = self.ray.hit_triangle(corners) {
            return Some((t, [(1.0 - u - v) as f32, u as f32, v as f32]));
        }
        let beside = corners.map(|corner| self.beside(corner));
        let on_edge = |k: usize| {
            let ((from_t, from), (to_t, to)) = (beside[k], beside[(k + 1) % 3]);
            let share = nearest_along(from, to, [0.0; 3]);
            let (t, mut weights) = (from_t + (to_t - from_t) * share, [0.0; 3]);
            (weights[k], weights[(k + 1) % 3]) = ((1.0 - share) as f32, share as f32);
            (distance_squared(lerp(from, to, share), [0.0; 3]).sqrt(), t, weights)
        };
        let (gap, t, weights) = (0..3).map(on_edge).min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
        (self.ray.near <= t && t <= self.ray.far && gap <= self.radius(t)).then_some((t, weights))
    }
}

impl<'a> Target<'a> {
    pub(super) fn trace_thick(&self, ray: &Ray, thickness: [f64; 2], visit: &mut dyn FnMut(Hit<'a>) -> Next) {
        let cone = Cell::new(Cone { ray: *ray, thickness });
        self.for_each_triangle_in(&|bounds| cone.get().may_reach(bounds), &mut |place, corners| {
            if let Some((t, weights)) = cone.get().touch(corners) {
                match visit(self.hit(place, weights, t)) {
                    Next::Ignore => {}
                    Next::Narrow => cone.set(Cone { ray: Ray { far: t, ..*ray }, thickness }),
                    Next::Stop => return ControlFlow::Break(()),
                }
            }
            ControlFlow::Continue(())
        });
    }
}
