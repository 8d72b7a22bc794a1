//! Questions asked of one mesh.
//!
//! Rays are answered by `trace`, alone, or by `batch`. `search` has all other questions, each with a file of its own. Those
//! that must be quickest see the mesh in f32 from a `vantage`, and the others see it in f64 as `placed`.

mod batch;
mod hit;
mod kernel;
mod mask;
mod nearest;
mod placed;
mod ray_query;
mod search;
mod sweep;
mod thick;
mod touch;
mod trace;
mod vantage;
mod volume;
mod winding;

pub(crate) use batch::{FEWEST_RAYS, Goal, WAVE_SIZE, Wave, answer_on_threads};
pub use hit::{Hit, Sample};
pub(crate) use kernel::Place;
pub use mask::{AlphaMask, Wrap};
pub(crate) use nearest::{NearestPoint, NearestSearch};
pub(crate) use placed::rounded_down;
pub use ray_query::Query;
pub use search::Search;
pub(crate) use search::{check_reach, checked_point, winds_round};
pub use sweep::{Sweep, Touch};
pub(crate) use thick::Cone;
pub(crate) use trace::{Filter, Target, sort_and_merge};
pub(crate) use volume::Cuboid;
pub use volume::{Capsule, Volume};

use crate::mesh::Mesh;

impl Mesh {
    /// The nearest hit of a [`Ray`](crate::Ray) or a [`Query`], in the mesh's own space. Ties go to the lowest triangle.
    #[inline]
    pub fn pick<'a>(&'a self, query: impl Into<Query>) -> Option<Hit<'a>> {
        Target::alone(self).nearest(&query.into(), None)
    }

    /// The nearest hit that `accept` allows. It may be asked about hits in any order.
    pub fn pick_where<'a>(
        &'a self,
        query: impl Into<Query>,
        mut accept: impl FnMut(&Hit<'a>) -> bool,
    ) -> Option<Hit<'a>> {
        Target::alone(self).nearest(&query.into(), Some(&mut accept))
    }

    /// The nearest hit of each query, found on up to `threads` threads. They are the hits that [`pick`](Self::pick) gives,
    /// several times as fast, and fastest if rays that run side by side are next to each other.
    pub fn pick_batch(&self, queries: &[impl Into<Query> + Copy + Sync], threads: usize) -> Vec<Option<Hit<'_>>> {
        answer_on_threads(queries, threads, |queries, hits| self.pick_each(queries, |at, hit| hits[at] = hit))
    }

    /// The same on this thread, with no allocation. `answer` gets each query's place and its hit, in order.
    #[inline]
    pub fn pick_each<'a>(&'a self, queries: &[impl Into<Query> + Copy], answer: impl FnMut(usize, Option<Hit<'a>>)) {
        Target::alone(self).trace_batch(Goal::Nearest, queries, answer);
    }

    /// Whether each query hits anything, as for shadows and lines of sight, found on up to `threads` threads.
    pub fn hits_any_batch(&self, queries: &[impl Into<Query> + Copy + Sync], threads: usize) -> Vec<bool> {
        answer_on_threads(queries, threads, |queries, hits| self.hits_any_each(queries, |at, hit| hits[at] = hit))
    }

    /// The same on this thread, with no allocation. `answer` gets each query's place and whether it hits, in order.
    #[inline]
    pub fn hits_any_each(&self, queries: &[impl Into<Query> + Copy], mut answer: impl FnMut(usize, bool)) {
        Target::alone(self).trace_batch(Goal::Any, queries, |at, hit| answer(at, hit.is_some()));
    }

    /// Whether anything is hit. It stops at the first hit that it finds.
    pub fn hits_any(&self, query: impl Into<Query>) -> bool {
        Target::alone(self).any(&query.into(), None).is_some()
    }

    /// Whether anything that `accept` allows is hit.
    pub fn hits_any_where<'a>(&'a self, query: impl Into<Query>, mut accept: impl FnMut(&Hit<'a>) -> bool) -> bool {
        Target::alone(self).any(&query.into(), Some(&mut accept)).is_some()
    }

    /// Replaces `hits` with every hit, nearest first. A ray through a shared edge or vertex counts once.
    pub fn pick_all<'a>(&'a self, query: impl Into<Query>, hits: &mut Vec<Hit<'a>>) {
        hits.clear();
        Target::alone(self).all(&query.into(), &mut |hit| hits.push(hit));
        sort_and_merge(hits, |hit| (0, hit));
    }
}
