//! Every question about a scene that is not a ray. Each walks the scene's tree, and asks the objects that it finds.

use std::fmt;
use std::ops::ControlFlow;

use super::{Object, ObjectId, Scene, SceneHit};
use crate::bvh::for_each_item;
use crate::edit::{Decal, DecalBox};
use crate::error::Result;
use crate::math::vector::Vec3;
use crate::math::{Aabb, Bounds};
use crate::query::{Hit, Search, Sweep, Touch, Volume, check_reach, checked_point, rounded_down, winds_round};

/// A scene, to be asked all that a mesh's [`Search`] is, in the world. Ties go to the lowest object.
///
/// ```
/// use meshblade::{Capsule, Scene, Transform};
///
/// # let cube = meshblade_testkit::shapes::cube().mesh();
/// let mut scene = Scene::new();
/// let player = scene.insert(cube.clone(), Transform::IDENTITY)?;
/// let barrel = scene.insert(cube, Transform::from_translation([3, 0, 0])?)?;
///
/// let nearest = scene.search().objects(&|id, _| id != player).nearest([0, 0, 0], 10.0)?.unwrap();
/// assert_eq!((nearest.object, nearest.t()), (barrel, 3.0));
///
/// let mut caught = Vec::new();
/// scene.search().objects_overlapping(Capsule::ball([5, 0, 0], 1.5)?, &mut caught);
/// assert_eq!(caught, [barrel]);
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct SceneSearch<'a, 'f> {
    pub(super) scene: &'a Scene,
    pub(super) layers: u32,
    object_filter: Option<ObjectFilter<'f>>,
    filter: Option<&'f dyn Fn(&SceneHit<'a>) -> bool>,
}

type ObjectFilter<'f> = &'f dyn Fn(ObjectId, &Object) -> bool;

impl fmt::Debug for SceneSearch<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SceneSearch").field("scene", self.scene).field("layers", &self.layers).finish_non_exhaustive()
    }
}

impl Scene {
    /// Starts a query that is not a ray. It costs nothing.
    pub fn search<'f>(&self) -> SceneSearch<'_, 'f> {
        SceneSearch { scene: self, layers: u32::MAX, object_filter: None, filter: None }
    }
}

impl Object {
    /// Starts a query of this object alone, where it stands.
    pub fn search<'f>(&self) -> Search<'_, 'f> {
        self.mesh.search().placed(&self.to_world)
    }
}

impl<'a, 'f> SceneSearch<'a, 'f> {
    /// Of only the objects that are on one of these layers.
    pub fn layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Of only the objects that `accept` allows.
    pub fn objects(self, accept: &'f dyn Fn(ObjectId, &Object) -> bool) -> Self {
        Self { object_filter: Some(accept), ..self }
    }

    /// As [`Search::filter`].
    pub fn filter(self, accept: &'f dyn Fn(&SceneHit<'a>) -> bool) -> Self {
        Self { filter: Some(accept), ..self }
    }

    fn takes(&self, id: ObjectId, object: &Object) -> bool {
        object.layers & self.layers != 0 && self.object_filter.is_none_or(|accept| accept(id, object))
    }

    /// Whether a ray's hit passes both filters.
    pub(super) fn accepts(&self, hit: &SceneHit<'a>) -> bool {
        let is_taken = self.scene.get(hit.object).is_ok_and(|object| self.takes(hit.object, object));
        is_taken && self.filter.is_none_or(|accept| accept(hit))
    }

    /// Visits the objects in the boxes that `distance` gives one for, roughly nearest first. `visit` returns the distance
    /// beyond which nothing is wanted any more.
    fn for_each_by(
        &self,
        distance: &dyn Fn(&Aabb) -> Option<f64>,
        visit: &mut dyn FnMut(ObjectId, Search<'a, '_>) -> f64,
    ) {
        let (tree, mut far) = (&self.scene.tree, f32::INFINITY);
        for_each_item(&tree.nodes, tree.root(), &|bounds: &Aabb| distance(bounds).map(rounded_down), far, |slot| {
            if let Some((id, object)) = self.scene.at(slot).filter(|(id, object)| self.takes(*id, object)) {
                let filter = self.filter.map(|accept| move |hit: &Hit<'a>| accept(&SceneHit { object: id, hit: *hit }));
                far =
                    visit(id, filter.as_ref().map_or(object.search(), |accept| object.search().filter(accept))) as f32;
            }
            far
        });
    }

    /// Visits the objects in the boxes that are `wanted`.
    pub(super) fn for_each_in(
        &self,
        wanted: &dyn Fn(&Bounds) -> bool,
        visit: &mut dyn FnMut(ObjectId, Search<'a, '_>),
    ) {
        self.for_each_by(&|bounds| wanted(&bounds.to_bounds()).then_some(0.0), &mut |id, search| {
            visit(id, search);
            0.0
        });
    }

    /// As [`Search::nearest`].
    pub fn nearest(&self, point: [impl Into<f64>; 3], within: f64) -> Result<Option<SceneHit<'a>>> {
        check_reach(within)?;
        Ok(self.nearest_to(checked_point(point)?, within))
    }

    fn nearest_to(&self, point: Vec3, within: f64) -> Option<SceneHit<'a>> {
        let mut best: Option<SceneHit<'a>> = None;
        let distance = |bounds: &Aabb| Some(bounds.distance_squared(point).sqrt()).filter(|gap| *gap <= within);
        self.for_each_by(&distance, &mut |object, search| {
            if let Some(hit) = search.nearest_to(point, best.map_or(within, |best| best.t())) {
                best =
                    best.filter(|best| (best.t(), best.object) < (hit.t(), object)).or(Some(SceneHit { object, hit }));
            }
            best.map_or(within, |best| best.t())
        });
        best
    }

    /// The sum of all objects' [winding numbers](Search::winding_number), so that six walls enclose a room. Since an open
    /// object counts from afar, it takes a step for every object. [`objects_containing`](Self::objects_containing) does not.
    pub fn winding_number(&self, point: [impl Into<f64>; 3]) -> Result<f64> {
        let (point, mut sum) = (checked_point(point)?, Ok(0.0));
        self.for_each_in(&|_| true, &mut |_, search| {
            sum = sum.clone().and_then(|sum| Ok(sum + search.winding_number(point)?));
        });
        sum
    }

    /// Whether the [winding number](Self::winding_number) is over a half.
    pub fn is_inside(&self, point: [impl Into<f64>; 3]) -> Result<bool> {
        self.winding_number(point).map(winds_round)
    }

    /// As [`Search::signed_distance`]. It is infinite in an empty scene.
    pub fn signed_distance(&self, point: [impl Into<f64>; 3]) -> Result<f64> {
        let point = checked_point(point)?;
        let distance = self.nearest_to(point, f64::INFINITY).map_or(f64::INFINITY, |hit| hit.t());
        Ok(if self.is_inside(point)? { -distance } else { distance })
    }

    /// Replaces `objects` with those that a point is [inside](Search::is_inside) of, each by itself, in order.
    pub fn objects_containing(&self, point: [impl Into<f64>; 3], objects: &mut Vec<ObjectId>) -> Result<()> {
        let (point, mut outcome) = (checked_point(point)?, Ok(()));
        self.list_objects(objects, &|bounds| bounds.overlaps(&Bounds::around(&[point])), &mut |search| {
            search.is_inside(point).map_err(|error| outcome = Err(error)) == Ok(true)
        });
        outcome
    }

    /// As [`Search::sweep`].
    pub fn sweep(&self, sweep: &Sweep) -> Option<Touch<SceneHit<'a>>> {
        let rank = |touch: &Touch<SceneHit<'a>>| (touch.hit.t(), -touch.depth, touch.hit.object);
        let (mut first, mut shortened): (Option<Touch<SceneHit<'a>>>, _) = (None, *sweep);
        self.for_each_by(&|bounds| sweep.reaches(&bounds.to_bounds()), &mut |object, search| {
            if let Some(Touch { hit, normal, depth }) = search.sweep(&shortened) {
                let touch = Touch { hit: SceneHit { object, hit }, normal, depth };
                first = first.filter(|first| rank(first) < rank(&touch)).or(Some(touch));
                shortened.distance = hit.t();
            }
            shortened.distance
        });
        first
    }

    /// As [`Search::overlapping`], in the order of the objects.
    pub fn overlapping(&self, volume: impl Into<Volume>, hits: &mut Vec<SceneHit<'a>>) {
        let volume = volume.into();
        hits.clear();
        self.for_each_in(&|bounds| volume.may_overlap(bounds), &mut |object, search| {
            search.for_each_overlap(&volume, &mut |hit| {
                hits.push(SceneHit { object, hit });
                ControlFlow::Continue(())
            });
        });
        hits.sort_unstable_by_key(SceneHit::order);
    }

    /// Replaces `objects` with those that have a triangle that [overlaps](Search::overlaps) a volume, in order.
    pub fn objects_overlapping(&self, volume: impl Into<Volume>, objects: &mut Vec<ObjectId>) {
        let volume = volume.into();
        self.list_objects(objects, &|bounds| volume.may_overlap(bounds), &mut |search| search.overlaps(volume));
    }

    /// Replaces `objects` with those that [touch](Search::touches) a mesh, in order. If that is one of them, it is listed
    /// too, unless [`objects`](Self::objects) leaves it out.
    pub fn objects_touching(&self, other: &Search<'_, '_>, objects: &mut Vec<ObjectId>) {
        let region = other.bounds();
        self.list_objects(objects, &|bounds| bounds.overlaps(&region), &mut |search| other.touches(&search));
    }

    fn list_objects(
        &self,
        objects: &mut Vec<ObjectId>,
        wanted: &dyn Fn(&Bounds) -> bool,
        is_listed: &mut dyn FnMut(Search<'a, '_>) -> bool,
    ) {
        objects.clear();
        self.for_each_in(wanted, &mut |id, search| objects.extend(is_listed(search).then_some(id)));
        objects.sort_unstable();
    }

    /// Visits each object that a decal box draws on, with its [decal](Search::decal). `decal` is the memory for them.
    pub fn decals(&self, decal_box: &DecalBox, decal: &mut Decal, mut visit: impl FnMut(ObjectId, &Decal)) {
        self.for_each_in(&|bounds| decal_box.cuboid.may_overlap(bounds), &mut |id, search| {
            search.decal(decal_box, decal);
            if !decal.is_empty() {
                visit(id, decal);
            }
        });
    }
}
