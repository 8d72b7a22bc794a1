//! Many rays at once.
//!
//! One ray is a chain of steps that each wait for the last. A batch breaks the chain in one of two ways, and chooses for
//! itself, sixteen rays at a time:
//!
//! - Rays that run side by side, as a camera's do, go down the tree together as a `packet`.
//! - All others join a `stream`, which takes each step for hundreds of rays in turn.
//!
//! Both only choose which triangles a ray tries. The watertight test decides, so every hit is the one that the ray
//! gives alone. What neither can trace, such as a thick ray, does go alone.

mod packet;
mod stream;
mod trials;
mod wave;

pub(crate) use wave::{WAVE_SIZE, Wave};

use super::{Hit, Query, Target};
use crate::bvh::BUNDLE_SIZE;
use crate::mesh::Faces;
use crate::threads::share_out;

/// Queries that a thread takes at a time. Fewer than this are not worth a thread's start.
const SHARE: usize = 2048;
/// Fewer rays than this are not worth clearing a wave for.
pub(crate) const FEWEST_RAYS: usize = 32;

/// Which of a ray's hits is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Goal {
    Nearest,
    Any,
}

/// Gives each query its answer, on up to `threads` threads. `answer_all` gets some queries and their answers' places.
pub(crate) fn answer_on_threads<Q: Sync, A: Clone + Default + Send>(
    queries: &[Q],
    threads: usize,
    answer_all: impl Fn(&[Q], &mut [A]) + Sync,
) -> Vec<A> {
    let mut answers = vec![A::default(); queries.len()];
    let shares = queries.chunks(SHARE).zip(answers.chunks_mut(SHARE));
    share_out(shares, &mut vec![(); threads.clamp(1, 1024)], |(), (queries, answers)| answer_all(queries, answers));
    answers
}

// Targets and queries are passed by value here. Once the address of one is taken, every ray is written to memory.
impl<'a> Target<'a> {
    /// Answers in order.
    #[inline(always)]
    pub fn trace_batch(
        self,
        goal: Goal,
        queries: &[impl Into<Query> + Copy],
        mut answer: impl FnMut(usize, Option<Hit<'a>>),
    ) {
        let mut wave = if queries.len() < FEWEST_RAYS { None } else { Some(Wave::default()) };
        for (queries, first) in queries.chunks(WAVE_SIZE).zip((0..).step_by(WAVE_SIZE)) {
            if let Some(wave) = &mut wave {
                self.trace_wave(wave, goal, queries.len(), |at| Some(queries[at].into()));
            }
            for (at, query) in queries.iter().enumerate() {
                let found = match &wave {
                    Some(wave) => wave.found(at),
                    None => self.trace_alone(goal, &(*query).into()).map(|hit| (hit.place(), hit.weights, hit.t)),
                };
                answer(first + at, found.map(|(place, weights, t)| self.hit(place, weights, t)));
            }
        }
    }

    /// Leaves the hits of up to [`WAVE_SIZE`] queries in the wave. One that is `None` misses.
    #[inline(always)]
    pub fn trace_wave(self, wave: &mut Wave, goal: Goal, count: usize, query: impl Fn(usize) -> Option<Query> + Copy) {
        let (mesh_culls_faces, mut culls_faces) = (!self.mesh.data.layout.faces.is_empty(), false);
        wave.start(self.mesh, goal);
        for first in (0..count).step_by(BUNDLE_SIZE) {
            let (mut thin, mut thick) = (0, 0);
            for lane in 0..BUNDLE_SIZE.min(count - first) {
                let Some(query) = query(first + lane) else { continue };
                match self.to_world {
                    Some(to_world) => wave.given.set(lane, query.ray.pulled_back(to_world)),
                    None => wave.given.set(lane, query.ray),
                }
                thin |= u32::from(query.thickness.is_none()) << lane;
                thick |= u32::from(query.thickness.is_some()) << lane;
                culls_faces |= query.faces.map_or(mesh_culls_faces, |faces| faces != Faces::Both);
            }
            wave.add_bundle(self.mesh, thin, thick);
        }
        wave.finish(self.mesh);
        // The nearest hit of either face is also the nearest of its own kind.
        let is_wanted = move |at: usize, hit: &Hit<'a>| query(at).is_some_and(|query| self.shows_face(&query, hit));
        wave.settle(self, culls_faces.then_some(is_wanted), &move |at| self.trace_alone(goal, &query(at)?));
    }

    #[inline(never)]
    fn trace_alone(self, goal: Goal, query: &Query) -> Option<Hit<'a>> {
        match goal {
            Goal::Nearest => self.nearest(query, None),
            Goal::Any => self.any(query, None),
        }
    }
}
