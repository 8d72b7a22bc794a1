//! Rays against one mesh.

mod batch;
mod hit;
mod kernel;
mod mask;
mod query;
mod thick;
mod trace;

pub(crate) use batch::pick_batch;
pub use hit::{Hit, Sample};
pub use mask::{AlphaMask, Wrap};
pub use query::{Faces, Query};
pub(crate) use thick::Cone;
pub(crate) use trace::{Filter, Target, sort_and_merge};

use crate::geometry::Ray;
use crate::geometry::vector::{dot, largest_axis, sub, turn, wide};
use crate::mesh::Mesh;

impl Mesh {
    /// The nearest hit of a [`Ray`] or a [`Query`], in the mesh's own space. Ties go to the lowest triangle.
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

impl Ray {
    /// Where the ray meets either face of one triangle: `[t, u, v]`, with the point at `a + u(b − a) + v(c − a)`.
    /// Edges count, so no ray passes between neighbours, and there is no least size.
    pub fn hit_triangle<T: Into<f64>>(&self, corners: [[T; 3]; 3]) -> Option<[f64; 3]> {
        // Each corner is sheared alone, so that neighbours agree on it, and the signs of the result are exact.
        let z = largest_axis(self.direction);
        let corners = corners.map(|corner| sub(wide(corner), self.origin));
        let [a, b, c] = corners.map(|corner| {
            let across = |k: usize| corner[k % 3] - corner[z] * (self.direction[k % 3] / self.direction[z]);
            [across(z + 1), across(z + 2)]
        });
        let weights = [turn(b, c, [0.0; 2]), turn(c, a, [0.0; 2]), turn(a, b, [0.0; 2])];
        let weights = weights.map(|weight| weight / (weights[0] + weights[1] + weights[2]));
        let t = dot(weights, corners.map(|corner| corner[z])) / self.direction[z];
        let inside = weights.iter().all(|weight| (0.0..=1.0).contains(weight));
        (inside && self.near <= t && t <= self.far).then_some([t, weights[1], weights[2]])
    }
}
