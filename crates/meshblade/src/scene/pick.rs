//! Rays against a scene. The ray moves into each object's space, and vertices never move.

use std::ops::Deref;

use fearless_simd::{Simd, dispatch};

use super::{Object, ObjectId, Scene};
use crate::bvh::{SimdRay, TargetBox, for_each_item};
use crate::math::Ray;
use crate::query::{Cone, Filter, Hit, Place, Query, Target, sort_and_merge};
use crate::simd;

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

impl SceneHit<'_> {
    /// A tie goes to the lower object.
    #[inline]
    pub(super) fn or_nearer(self, other: Option<Self>) -> Self {
        other.filter(|other| (other.t(), other.object) < (self.t(), self.object)).unwrap_or(self)
    }

    /// By object, and then by triangle.
    pub(super) fn order(&self) -> (ObjectId, (u32, Place)) {
        (self.object, self.hit.tie_order())
    }
}

impl Query {
    /// With a little slack, which lets ties be found whatever the order of the objects.
    #[inline]
    pub(super) fn no_farther_than(&self, hit: &Hit<'_>) -> Self {
        Self { ray: Ray { far: self.ray.far.min(hit.t() * 1.000_01), ..self.ray }, ..*self }
    }
}

impl Scene {
    /// The nearest hit of a [`Ray`] or a [`Query`]. Ties go to the lowest id, then the lowest triangle.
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
        self.any(&query.into(), &mut accept).is_some()
    }

    pub(super) fn any<'a>(
        &'a self,
        query: &Query,
        accept: &mut dyn FnMut(&SceneHit<'a>) -> bool,
    ) -> Option<SceneHit<'a>> {
        let mut found = None;
        self.for_each_target(query, &mut |object, target| {
            let mut filter = |hit: &Hit<'a>| accept(&SceneHit { object, hit: *hit });
            found = found.or_else(|| target.any(query, Some(&mut filter)).map(|hit| SceneHit { object, hit }));
            if found.is_some() { f64::NEG_INFINITY } else { f64::INFINITY }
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
            if let Some(hit) = target.nearest(&narrowed, filter) {
                let nearer = SceneHit { object, hit }.or_nearer(best);
                (best, narrowed) = (Some(nearer), query.no_farther_than(&nearer));
            }
            narrowed.ray.far
        });
        best
    }

    /// `visit` returns the `t` beyond which nothing is wanted any more.
    fn for_each_target<'a>(&'a self, query: &Query, visit: &mut impl FnMut(ObjectId, Target<'a>) -> f64) {
        let mut visit_object = |id: ObjectId, object: &'a Object| {
            let target = Target { mesh: &object.mesh, to_world: Some(&object.to_world) };
            (object.layers & query.layers != 0).then(|| visit(id, target))
        };
        if let Some(thickness) = query.thickness {
            let cone = Cone { ray: query.ray, thickness };
            self.for_each_in(|bounds| cone.may_reach(bounds), |id, object| _ = visit_object(id, object));
        } else if let Some(bounds) = self.tree.bounds() {
            let target_box = TargetBox::at(&bounds.to_bounds());
            dispatch!(simd::level(), simd => self.follow_ray(simd, &query.ray, &target_box, &mut visit_object));
        }
    }

    #[inline(always)]
    fn follow_ray<'a, S: Simd>(
        &'a self,
        simd: S,
        ray: &Ray,
        target_box: &TargetBox,
        visit: &mut impl FnMut(ObjectId, &'a Object) -> Option<f64>,
    ) {
        let Some(simd_ray) = &SimdRay::new(simd, ray, target_box) else { return };
        let mut far = simd_ray.far;
        for_each_item(
            &self.tree.nodes,
            self.tree.root(),
            simd_ray,
            far,
            #[inline(always)]
            |slot| {
                if let Some(t) = self.at(slot).and_then(|(id, object)| visit(id, object)) {
                    far = far.min(simd_ray.t_scale.range(t, t)[1].next_up());
                }
                far
            },
        );
    }
}
