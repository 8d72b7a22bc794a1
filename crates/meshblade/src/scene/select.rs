//! Selection by a lasso, of a mesh or a scene.
//!
//! In: a lasso. Out: a hit on each triangle that it selects.
//!
//! What is visible is found by rays: one through every pixel, which finds each part that is a pixel wide, and one at the
//! middle of every triangle, which finds those of a mesh that is finer than the pixels.

use std::ops::ControlFlow;

use super::{Lasso, ObjectId, SceneHit, SceneSearch};
use crate::math::vector::Vec2;
use crate::mesh::Faces;
use crate::query::{Goal, Hit, Place, Query, Search};

/// Pixels are looked through in tiles of this size, so that their rays make packets.
const TILE: usize = 4;
const RAYS_AT_A_TIME: usize = 512;

/// What selection needs of a mesh or a scene.
trait Selectable<'a> {
    type Hit: Copy;

    /// Each triangle that has a part in the lasso.
    fn for_each_caught(&self, lasso: &Lasso, visit: &mut dyn FnMut(Self::Hit));

    /// The nearest hit that passes the filters, for each query that has one.
    fn for_each_seen(&self, queries: &mut [Query], visit: &mut dyn FnMut(Self::Hit));

    /// It is equal only for hits on one triangle.
    fn order(hit: &Self::Hit) -> (Option<ObjectId>, (u32, Place));

    fn point(hit: &Self::Hit) -> [f64; 3];
}

fn select<'a, S: Selectable<'a>>(source: &S, lasso: &Lasso, hits: &mut Vec<S::Hit>) {
    hits.clear();
    if !lasso.is_visible_only {
        source.for_each_caught(lasso, &mut |hit| hits.push(hit));
        return hits.sort_unstable_by_key(S::order);
    }
    let mut tidy_count = 0;
    let tidy = |hits: &mut Vec<S::Hit>| {
        hits.sort_unstable_by_key(S::order);
        hits.dedup_by_key(|hit| S::order(hit));
        hits.len()
    };
    let mut keep = |hit: S::Hit| {
        if hits.last().is_none_or(|last| S::order(last) != S::order(&hit)) {
            hits.push(hit);
        }
        if hits.len() > 2 * tidy_count + RAYS_AT_A_TIME {
            tidy_count = tidy(hits);
        }
    };
    let (mut queries, mut count) = ([Query::from(lasso.camera.ray([0, 0])); RAYS_AT_A_TIME], 0);
    let mut look_through = |pixel: Vec2| {
        if lasso.outline.contains(pixel) {
            (queries[count], count) = (Query::from(lasso.camera.ray(pixel)).faces(Faces::Both), count + 1);
        }
        if count == RAYS_AT_A_TIME {
            source.for_each_seen(&mut queries[..std::mem::take(&mut count)], &mut keep);
        }
    };
    let mut is_empty = true;
    source.for_each_caught(lasso, &mut |hit| {
        is_empty = false;
        look_through(lasso.pixel_of(S::point(&hit)));
    });
    if !is_empty {
        pixels_in(lasso.window).for_each(&mut look_through);
    }
    source.for_each_seen(&mut queries[..count], &mut keep);
    tidy(hits);
}

/// The centres of the pixels in a box, tile by tile.
fn pixels_in([min, max]: [Vec2; 2]) -> impl Iterator<Item = Vec2> {
    let [columns, rows] = [0, 1].map(|k| (min[k] - 0.5).ceil() as usize..(max[k] + 0.5).floor() as usize);
    let (right, bottom) = (columns.end, rows.end);
    let tiles = rows.step_by(TILE).flat_map(move |y| columns.clone().step_by(TILE).map(move |x| [x, y]));
    let pixels = tiles.flat_map(|[x, y]| (0..TILE * TILE).map(move |at| [x + at % TILE, y + at / TILE]));
    pixels.filter(move |[x, y]| *x < right && *y < bottom).map(|pixel| pixel.map(|x| x as f64 + 0.5))
}

impl<'a> Selectable<'a> for Search<'a, '_> {
    type Hit = Hit<'a>;

    fn for_each_caught(&self, lasso: &Lasso, visit: &mut dyn FnMut(Hit<'a>)) {
        self.target.for_each_triangle_in(&|bounds| lasso.may_hold(bounds), &mut |place, corners| {
            if let Some(hit) = lasso.catch(corners).and_then(|(shares, t)| self.accepted(place, shares, t)) {
                visit(hit);
            }
            ControlFlow::Continue(())
        });
    }

    fn for_each_seen(&self, queries: &mut [Query], visit: &mut dyn FnMut(Hit<'a>)) {
        let accepts = |hit: &Hit<'a>| self.filter.is_none_or(|accept| accept(hit));
        self.target.trace_batch(Goal::Nearest, queries, |at, hit| {
            let behind = || self.target.nearest(&queries[at], Some(&mut |hit| accepts(hit)));
            hit.and_then(|hit| Some(hit).filter(accepts).or_else(behind)).into_iter().for_each(&mut *visit);
        });
    }

    fn order(hit: &Hit<'a>) -> (Option<ObjectId>, (u32, Place)) {
        (None, hit.tie_order())
    }

    fn point(hit: &Hit<'a>) -> [f64; 3] {
        hit.point()
    }
}

impl<'a> Selectable<'a> for SceneSearch<'a, '_> {
    type Hit = SceneHit<'a>;

    fn for_each_caught(&self, lasso: &Lasso, visit: &mut dyn FnMut(SceneHit<'a>)) {
        self.for_each_in(&|bounds| lasso.may_hold(bounds), &mut |object, search| {
            search.for_each_caught(lasso, &mut |hit| visit(SceneHit { object, hit }));
        });
    }

    fn for_each_seen(&self, queries: &mut [Query], visit: &mut dyn FnMut(SceneHit<'a>)) {
        queries.iter_mut().for_each(|query| query.layers = self.layers);
        self.scene.pick_each(queries, |at, hit| {
            let behind = || self.scene.pick_where(queries[at], |hit| self.accepts(hit));
            hit.and_then(|hit| Some(hit).filter(|hit| self.accepts(hit)).or_else(behind))
                .into_iter()
                .for_each(&mut *visit);
        });
    }

    fn order(hit: &SceneHit<'a>) -> (Option<ObjectId>, (u32, Place)) {
        (Some(hit.object), hit.tie_order())
    }

    fn point(hit: &SceneHit<'a>) -> [f64; 3] {
        hit.point()
    }
}

impl<'a> Search<'a, '_> {
    /// Replaces `hits` with one for each triangle that a lasso selects, in the order of the triangles. Its `t` is its
    /// distance from the camera. What the filter refuses hides nothing.
    pub fn select(&self, lasso: &Lasso, hits: &mut Vec<Hit<'a>>) {
        select(self, lasso, hits);
    }
}

impl<'a> SceneSearch<'a, '_> {
    /// As [`Search::select`], in the order of the objects. Those on other layers hide nothing.
    pub fn select(&self, lasso: &Lasso, hits: &mut Vec<SceneHit<'a>>) {
        select(self, lasso, hits);
    }
}
