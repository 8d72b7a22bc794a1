//! Many rays against a scene.
//!
//! If a run of rays can meet only a few objects, each of those takes the whole run as a batch of its own. Otherwise
//! shorter runs are tried, and at last the rays go one by one.

use std::ops::Range;

use super::{Scene, SceneHit};
use crate::bvh::for_each_item;
use crate::math::vector::Vec3;
use crate::math::{Aabb, Bounds, Ray};
use crate::query::{FEWEST_RAYS, Goal, Query, Target, WAVE_SIZE, Wave, answer_on_threads, rounded_down};

/// With more objects in a run's way, walking the scene's tree for each ray is quicker.
const MOST_OBJECTS: usize = 8;

/// Holds the points of some rays: at each `t` they are in the box `origins + t · directions`.
struct Sheaf {
    origins: Bounds,
    directions: Bounds,
    far: f64,
}

impl Sheaf {
    /// `None` if one of the rays is thick.
    fn around(queries: &[Query]) -> Option<Self> {
        let first = &queries[0].ray;
        let (origins, directions) = (Bounds::around(&[first.origin]), Bounds::around(&[first.direction]));
        let mut sheaf = Self { origins, directions, far: 0.0 };
        let include = |bounds: &mut Bounds, point: Vec3| {
            for k in 0..3 {
                bounds.min[k] = if point[k] < bounds.min[k] { point[k] } else { bounds.min[k] };
                bounds.max[k] = if point[k] > bounds.max[k] { point[k] } else { bounds.max[k] };
            }
        };
        for Ray { origin, direction, far, .. } in queries.iter().map(|query| query.ray) {
            include(&mut sheaf.origins, origin);
            include(&mut sheaf.directions, direction);
            sheaf.far = if far > sheaf.far { far } else { sheaf.far };
        }
        // A ray's range is rounded to f32, and a distant origin is moved.
        (sheaf.far, sheaf.origins) = (sheaf.far * 1.000_01, sheaf.origins.grown(1e-12 * sheaf.origins.magnitude()));
        queries.iter().all(|query| query.thickness.is_none()).then_some(sheaf)
    }

    /// The least `t` at which it may meet a box.
    fn entry(&self, bounds: &Aabb) -> Option<f64> {
        let (mut enter, mut leave, bounds) = (0f64, self.far, bounds.to_bounds());
        for k in 0..3 {
            // Its upper side must have reached the box's lower one, and its lower side not have passed the upper.
            let upper = (self.directions.max[k], bounds.min[k] - self.origins.max[k]);
            let lower = (-self.directions.min[k], self.origins.min[k] - bounds.max[k]);
            for (speed, gap) in [upper, lower] {
                if speed > 0.0 {
                    enter = enter.max(gap / speed);
                } else if gap > 0.0 {
                    return None;
                } else if speed < 0.0 {
                    leave = leave.min(gap / speed);
                }
            }
        }
        (enter <= leave).then_some(enter)
    }
}

/// Up to [`WAVE_SIZE`] queries, and the best hit of each so far.
struct Run<'a> {
    scene: &'a Scene,
    goal: Goal,
    queries: [Query; WAVE_SIZE],
    hits: [Option<SceneHit<'a>>; WAVE_SIZE],
    wave: Wave,
}

impl Run<'_> {
    fn trace(&mut self, rays: Range<usize>) {
        let mut slots = [0; MOST_OBJECTS];
        if let Some(count) = self.find_objects(rays.clone(), &mut slots) {
            self.hits[rays.clone()].fill(None);
            slots[..count].iter().for_each(|slot| self.trace_object(*slot, rays.clone()));
        } else if rays.len() > FEWEST_RAYS {
            rays.clone().step_by(FEWEST_RAYS).for_each(|first| self.trace(first..rays.end.min(first + FEWEST_RAYS)));
        } else {
            rays.for_each(|at| self.hits[at] = self.scene.trace_alone(self.goal, &self.queries[at]));
        }
    }

    /// Lists the objects that some rays may meet, roughly nearest first, unless there are too many.
    fn find_objects(&self, rays: Range<usize>, slots: &mut [usize; MOST_OBJECTS]) -> Option<usize> {
        let (sheaf, tree, mut count) = (Sheaf::around(&self.queries[rays])?, &self.scene.tree, 0);
        let guide = |bounds: &Aabb| sheaf.entry(bounds).map(rounded_down);
        for_each_item(&tree.nodes, tree.root(), &guide, f32::INFINITY, |slot| {
            slots[count % MOST_OBJECTS] = slot;
            count += 1;
            if count > MOST_OBJECTS { -1.0 } else { f32::INFINITY }
        });
        (count <= MOST_OBJECTS).then_some(count)
    }

    fn trace_object(&mut self, slot: usize, rays: Range<usize>) {
        let Some((id, object)) = self.scene.at(slot) else { return };
        let (queries, hits) = (&self.queries[rays.clone()], &mut self.hits[rays]);
        let target = Target { mesh: &object.mesh, to_world: Some(&object.to_world) };
        target.trace_wave(&mut self.wave, self.goal, queries.len(), |at| match &hits[at] {
            _ if object.layers & queries[at].layers == 0 => None,
            None => Some(queries[at]),
            Some(best) => (self.goal == Goal::Nearest).then(|| queries[at].no_farther_than(best)),
        });
        for (at, best) in hits.iter_mut().enumerate() {
            if let Some((place, weights, t)) = self.wave.found(at) {
                *best = Some(SceneHit { object: id, hit: target.hit(place, weights, t) }.or_nearer(*best));
            }
        }
    }
}

impl Scene {
    /// As [`Mesh::pick_batch`](crate::Mesh::pick_batch).
    pub fn pick_batch(&self, queries: &[impl Into<Query> + Copy + Sync], threads: usize) -> Vec<Option<SceneHit<'_>>> {
        answer_on_threads(queries, threads, |queries, hits| self.pick_each(queries, |at, hit| hits[at] = hit))
    }

    /// As [`Mesh::pick_each`](crate::Mesh::pick_each).
    pub fn pick_each<'a>(
        &'a self,
        queries: &[impl Into<Query> + Copy],
        answer: impl FnMut(usize, Option<SceneHit<'a>>),
    ) {
        self.trace_batch(Goal::Nearest, queries, answer);
    }

    /// As [`Mesh::hits_any_batch`](crate::Mesh::hits_any_batch).
    pub fn hits_any_batch(&self, queries: &[impl Into<Query> + Copy + Sync], threads: usize) -> Vec<bool> {
        answer_on_threads(queries, threads, |queries, hits| self.hits_any_each(queries, |at, hit| hits[at] = hit))
    }

    /// As [`Mesh::hits_any_each`](crate::Mesh::hits_any_each).
    pub fn hits_any_each(&self, queries: &[impl Into<Query> + Copy], mut answer: impl FnMut(usize, bool)) {
        self.trace_batch(Goal::Any, queries, |at, hit| answer(at, hit.is_some()));
    }

    fn trace_alone(&self, goal: Goal, query: &Query) -> Option<SceneHit<'_>> {
        match goal {
            Goal::Nearest => self.pick(*query),
            Goal::Any => self.any(query, &mut |_| true),
        }
    }

    fn trace_batch<'a>(
        &'a self,
        goal: Goal,
        queries: &[impl Into<Query> + Copy],
        mut answer: impl FnMut(usize, Option<SceneHit<'a>>),
    ) {
        if queries.len() < FEWEST_RAYS {
            return (0..queries.len()).for_each(|at| answer(at, self.trace_alone(goal, &queries[at].into())));
        }
        let mut run =
            Run { scene: self, goal, queries: [queries[0].into(); _], hits: [None; _], wave: Wave::default() };
        for (queries, first) in queries.chunks(WAVE_SIZE).zip((0..).step_by(WAVE_SIZE)) {
            run.queries.iter_mut().zip(queries).for_each(|(place, query)| *place = (*query).into());
            run.trace(0..queries.len());
            (0..queries.len()).for_each(|at| answer(first + at, run.hits[at]));
        }
    }
}
