//! Questions asked of one mesh: what a ray hits, and what is nearest to a point.

mod batch;
mod hit;
mod kernel;
mod mask;
mod nearest;
mod ray_query;
mod thick;
mod trace;

pub(crate) use batch::pick_batch;
pub use hit::{Hit, Sample};
pub use mask::{AlphaMask, Wrap};
pub(crate) use nearest::NearestSearch;
pub use ray_query::Query;
pub(crate) use thick::Cone;
pub(crate) use trace::{Filter, Target, sort_and_merge};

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

    /// The nearest hit of each query, found on up to `threads` threads.
    pub fn pick_batch(&self, queries: &[impl Into<Query> + Copy + Sync], threads: usize) -> Vec<Option<Hit<'_>>> {
        pick_batch(queries, threads, |query| self.pick(*query))
    }

    /// Whether anything is hit. It stops at the first hit that it finds.
    pub fn hits_any(&self, query: impl Into<Query>) -> bool {
        Target::alone(self).any(&query.into(), None)
    }

    /// Whether anything that `accept` allows is hit.
    pub fn hits_any_where<'a>(&'a self, query: impl Into<Query>, mut accept: impl FnMut(&Hit<'a>) -> bool) -> bool {
        Target::alone(self).any(&query.into(), Some(&mut accept))
    }

    /// Replaces `hits` with every hit, nearest first. A ray through a shared edge or vertex counts once.
    pub fn pick_all<'a>(&'a self, query: impl Into<Query>, hits: &mut Vec<Hit<'a>>) {
        hits.clear();
        Target::alone(self).all(&query.into(), &mut |hit| hits.push(hit));
        sort_and_merge(hits, |hit| (0, hit));
    }
}
