//! Rays against a scene. The ray moves into each object's space, and vertices never move.

use std::ops::Deref;

use fearless_simd::{Simd, dispatch};

use super::{Object, ObjectId, Scene};
use crate::bvh::{Aim, Probe, Walk, simd};
use crate::geometry::Aabb;
use crate::pick::{Cone, Filter, Target, pick_batch, sort_and_merge};
use crate::{Hit, Query, Ray};

/// A [`Hit`] on an object, in the world.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SceneHit<'a> {
    /// The object.
    pub object: ObjectId,
    /// Where it was hit. Its methods can be called on the `SceneHit`.
    pub hit: Hit<'a>,
}

impl<'a> Deref for SceneHit<'a> {
    type Target = Hit<'a>;

    fn deref(&self) -> &Hit<'a> {
        &self.hit
    }
}

impl Scene {
    /// The nearest hit of a [`Ray`](crate::Ray) or a [`Query`]. Ties go to the lowest id, then the lowest triangle.
    pub fn pick(&self, query: impl Into<Query>) -> Option<SceneHit<'_>> {
        self.nearest(&query.into(), None)
    }

    /// The nearest hit that `accept` allows. It may be asked about hits in any order.
    pub fn pick_where<'a>(
        &'a self,
        query: impl Into<Query>,
        mut accept: impl FnMut(&SceneHit<'a>) -> bool,
    ) -> Option<SceneHit<'a>> {
        self.nearest(&query.into(), Some(&mut accept))
    }

    /// The nearest hit of each query, found on up to `threads` threads.
    pub fn pick_batch(&self, queries: &[impl Into<Query> + Copy + Sync], threads: usize) -> Vec<Option<SceneHit<'_>>> {
        pick_batch(queries, threads, |query| self.pick(*query))
    }

    /// Whether anything is hit. It stops at the first hit that it finds.
    pub fn hits_any(&self, query: impl Into<Query>) -> bool {
        self.hits_any_where(query, |_| true)
    }

    /// Whether anything that `accept` allows is hit.
    pub fn hits_any_where<'a>(
        &'a self,
        query: impl Into<Query>,
        mut accept: impl FnMut(&SceneHit<'a>) -> bool,
    ) -> bool {
        let (query, mut found) = (query.into(), false);
        self.for_each_target(&query, &mut |object, target| {
            found = found || target.any(&query, Some(&mut |hit| accept(&SceneHit { object, hit: *hit })));
            if found { f64::NEG_INFINITY } else { f64::INFINITY }
        });
        found
    }

    /// Replaces `hits` with every hit, nearest first. A ray through a shared edge or vertex counts once.
    pub fn pick_all<'a>(&'a self, query: impl Into<Query>, hits: &mut Vec<SceneHit<'a>>) {
        let query = query.into();
        hits.clear();
        self.for_each_target(&query, &mut |object, target| {
            target.all(&query, &mut |hit| hits.push(SceneHit { object, hit }));
            f64::INFINITY
        });
        sort_and_merge(hits, |entry| (entry.object.index, &entry.hit));
    }

    fn nearest<'a>(
        &'a self,
        query: &Query,
        mut accept: Option<&mut dyn FnMut(&SceneHit<'a>) -> bool>,
    ) -> Option<SceneHit<'a>> {
        let (mut best, mut narrowed): (Option<SceneHit<'a>>, _) = (None, *query);
        self.for_each_target(query, &mut |object, target| {
            let mut filter = accept.as_mut().map(|accept| move |hit: &Hit<'a>| accept(&SceneHit { object, hit: *hit }));
            let filter: Filter<'_, 'a> = filter.as_mut().map(|filter| filter as _);
            let found = target.nearest(&narrowed, filter);
            if let Some(hit) = found.filter(|hit| best.is_none_or(|best| (hit.t(), object) < (best.t(), best.object))) {
                best = Some(SceneHit { object, hit });
                // The slack lets ties be found, whatever the order of the objects.
                narrowed.ray.far = query.ray.far.min(hit.t() * 1.000_01);
            }
            narrowed.ray.far
        });
        best
    }

    /// `visit` returns the `t` beyond which nothing is wanted any more.
    fn for_each_target<'a>(&'a self, query: &Query, visit: &mut impl FnMut(ObjectId, Target<'a>) -> f64) {
        let mut visit_slot = |index: usize| {
            let on_layer = |(_, object): &(ObjectId, &Object)| object.layers & query.layers != 0;
            let (id, object) = self.at(index).filter(on_layer)?;
            Some(visit(id, Target { mesh: &object.mesh, to_world: Some(&object.to_world) }))
        };
        if let Some(thickness) = query.thickness {
            let cone = Cone { ray: query.ray, thickness };
            self.tree.search(&|bounds: &Aabb| cone.may_reach(&bounds.wide()), &mut |index| _ = visit_slot(index));
        } else if let Some(bounds) = self.tree.bounds() {
            dispatch!(simd::level(), simd => self.walk(simd, &query.ray, &Aim::at(&bounds.wide()), &mut visit_slot));
        }
    }

    #[inline(always)]
    fn walk<S: Simd>(&self, simd: S, ray: &Ray, aim: &Aim, visit: &mut impl FnMut(usize) -> Option<f64>) {
        let Some(probe) = &Probe::new(simd, ray, aim) else { return };
        let (mut stack, mut far) = (Walk::STACK, probe.far);
        let mut walk = Walk::new(&mut stack);
        let mut next = walk.first(self.tree.root, &self.tree.nodes, probe, far);
        while let Some(index) = next {
            far = visit(index).map_or(far, |t| far.min(probe.clock.measure(t).next_up()));
            next = walk.next(&self.tree.nodes, probe, far);
        }
    }
}
