//! Objects with transforms under one tree, for picks and cuts.

mod batch;
mod camera;
mod carrier;
mod changes;
mod commit;
mod heirs;
mod job;
mod lasso;
mod limits;
mod object;
mod outline;
mod pick;
mod plan;
mod polled;
mod search;
mod select;
mod slots;
mod tracker;

pub use camera::{Camera, DepthRange, Frustum, Projection};
pub use changes::{Changes, NewPiece, ObjectCut};
pub use job::{FinishedJob, Job};
pub use lasso::Lasso;
pub use limits::{Limits, Reason};
pub(crate) use object::PieceState;
pub use object::{Object, ObjectId};
pub use pick::SceneHit;
pub use polled::PolledTracker;
pub use search::SceneSearch;
pub use tracker::{Strike, Tracker};

use thunderdome::Arena;

use crate::bvh::{DynamicTree, TargetBox, for_each_item};
use crate::error::{Error, Result, require};
use crate::math::{Aabb, Bounds, Transform};
use crate::mesh::{Mesh, Pose};

/// Objects to pick and cut. Adding, moving and removing one takes logarithmic time, and nothing is ever rebuilt.
///
/// ```
/// use meshblade::{Changes, CutOptions, Cutter, Plane, Ray, Scene, Transform};
///
/// # let cube = meshblade_testkit::shapes::cube().mesh();
/// let (mut scene, mut changes) = (Scene::new(), Changes::new());
/// let block = scene.insert(cube, Transform::from_translation([10, 0, 0])?)?;
/// assert_eq!(scene.pick(Ray::new([0.0, 0.3, 0.4], [1, 0, 0])?).unwrap().object, block);
///
/// scene.cut(&mut Cutter::new(), &Plane::new([1, 0, 0], 10.5)?.into(), &CutOptions::default(), &mut changes)?;
/// assert!(scene.get(block).is_err() && changes.pieces().len() == 2);
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Default)]
pub struct Scene {
    objects: Arena<Object>,
    /// Its items are the slots of the objects.
    tree: DynamicTree,
    limits: Limits,
    /// The slots of the objects that cuts made, which the budget counts.
    pieces: Vec<u32>,
    piece_triangles: usize,
    /// How many objects have ever been added.
    pub(crate) births: u64,
    /// The ids that the arena's vacant slots last had. It fills the last first, and does not tell, so a save needs this.
    pub(crate) vacancies: Vec<ObjectId>,
    spare_job: Option<Job>,
    retiring: Vec<std::cmp::Reverse<limits::Rank>>,
}

/// A clone shares its meshes, and gives the same ids.
impl Clone for Scene {
    fn clone(&self) -> Self {
        Self {
            objects: self.objects.clone(),
            tree: self.tree.clone(),
            pieces: self.pieces.clone(),
            vacancies: self.vacancies.clone(),
            spare_job: None,
            retiring: Vec::new(),
            ..*self
        }
    }
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scene").field("objects", &self.len()).field("limits", &self.limits).finish_non_exhaustive()
    }
}

/// A ray is rounded in the mesh's own space, and so may hit it a little outside its box. This one holds those hits too.
fn padded_bounds(mesh: &Mesh, to_world: &Transform) -> Bounds {
    mesh.bounds().grown(TargetBox::at(&mesh.bounds()).padding.into()).transformed(to_world)
}

fn world_box(mesh: &Mesh, to_world: &Transform) -> Result<Aabb> {
    let bounds = padded_bounds(mesh, to_world);
    require(bounds.magnitude() < 1e18, "transform", "it moves the mesh beyond 1e18")?;
    Ok(Aabb::enclosing(&bounds))
}

impl Scene {
    /// An empty scene with no limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an object, visible and on layer 1. Instances share their mesh: clone it.
    pub fn insert(&mut self, mesh: Mesh, transform: Transform) -> Result<ObjectId> {
        let bounds = world_box(&mesh, &transform)?;
        // Integrals are made now, at load time, so that the first cut has no hitch.
        mesh.data.blocks[0].moments();
        Ok(self.add(Object::new(mesh, transform), bounds))
    }

    /// As [`insert`](Self::insert), for a piece that was cut elsewhere or saved by itself. The budget counts it.
    pub fn insert_piece(&mut self, mesh: Mesh, transform: Transform) -> Result<ObjectId> {
        let bounds = world_box(&mesh, &transform)?;
        let piece = Some(PieceState { place: 0, volume: mesh.mass().volume(), is_stump: false });
        Ok(self.add(Object { piece, ..Object::new(mesh, transform) }, bounds))
    }

    fn add(&mut self, object: Object, bounds: Aabb) -> ObjectId {
        self.births += 1;
        self.vacancies.pop();
        let key = self.objects.insert(Object { birth: self.births, ..object });
        self.enlist(key, bounds)
    }

    /// Puts an object of the arena into the tree and the budget.
    fn enlist(&mut self, key: thunderdome::Index, bounds: Aabb) -> ObjectId {
        let Object { piece, mesh, .. } = &mut self.objects[key];
        if let Some(piece) = piece {
            piece.place = self.pieces.len() as u32;
            self.pieces.push(key.slot());
            self.piece_triangles += mesh.triangle_count();
        }
        self.tree.insert(key.slot() as usize, bounds);
        ObjectId::of(key)
    }

    /// Removes an object. Its id is stale from then on, and names no other until its slot has had 2³² objects.
    pub fn remove(&mut self, id: ObjectId) -> Result<Object> {
        let object = id.key().and_then(|key| self.objects.remove(key)).ok_or(Error::StaleObject)?;
        self.vacancies.push(id);
        self.tree.remove(id.index as usize);
        if let Some(piece) = &object.piece {
            self.piece_triangles -= object.mesh.triangle_count();
            self.pieces.swap_remove(piece.place as usize);
            if let Some(slot) = self.pieces.get(piece.place as usize)
                && let Some((_, Object { piece: Some(moved), .. })) = self.objects.get_by_slot_mut(*slot)
            {
                moved.place = piece.place;
            }
        }
        Ok(object)
    }

    /// An object, unless it was removed or cut.
    pub fn get(&self, id: ObjectId) -> Result<&Object> {
        id.key().and_then(|key| self.objects.get(key)).ok_or(Error::StaleObject)
    }

    /// An object, to set its layers, visibility, importance or tag.
    pub fn get_mut(&mut self, id: ObjectId) -> Result<&mut Object> {
        id.key().and_then(|key| self.objects.get_mut(key)).ok_or(Error::StaleObject)
    }

    #[inline(always)]
    fn at(&self, slot: usize) -> Option<(ObjectId, &Object)> {
        self.objects.get_by_slot(slot as u32).map(|(key, object)| (ObjectId::of(key), object))
    }

    /// Visits the objects whose boxes in the tree, and all boxes above those, are `wanted`.
    fn for_each_in<'a>(&'a self, wanted: impl Fn(&Bounds) -> bool, mut visit: impl FnMut(ObjectId, &'a Object)) {
        let guide = |bounds: &Aabb| wanted(&bounds.to_bounds()).then_some(0.0);
        for_each_item(&self.tree.nodes, self.tree.root(), &guide, 0.0, |slot| {
            if let Some((id, object)) = self.at(slot) {
                visit(id, object);
            }
            0.0
        });
    }

    /// Every object.
    pub fn iter(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        self.objects.iter().map(|(key, object)| (ObjectId::of(key), object))
    }

    /// The number of objects.
    pub fn len(&self) -> usize {
        self.objects.len()
    }

    /// Whether there is no object.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The box around every object.
    pub fn bounds(&self) -> Option<Bounds> {
        self.iter().map(|(_, object)| object.bounds()).reduce(|a, b| a.union(&b))
    }

    /// Moves an object. The transform places its [pivot](Object::pivot).
    pub fn set_transform(&mut self, id: ObjectId, transform: Transform) -> Result<()> {
        let object = self.get_mut(id)?;
        let to_world = transform.about(object.pivot.map(|x| -x));
        let bounds = world_box(&object.mesh, &to_world)?;
        object.to_world = to_world;
        self.tree.update(id.index as usize, bounds);
        Ok(())
    }

    /// Poses an object, as [`Mesh::posed`] does.
    pub fn set_pose(&mut self, id: ObjectId, pose: &Pose) -> Result<()> {
        self.set_mesh(id, self.get(id)?.mesh.posed(pose)?)
    }

    /// Gives an object another mesh. A job that was cutting the old one is dropped when it is committed.
    pub fn set_mesh(&mut self, id: ObjectId, mesh: Mesh) -> Result<()> {
        let object = self.get_mut(id)?;
        let (bounds, triangles) = (world_box(&mesh, &object.to_world)?, mesh.triangle_count());
        let old = std::mem::replace(&mut object.mesh, mesh);
        if object.piece.is_some() {
            self.piece_triangles = self.piece_triangles - old.triangle_count() + triangles;
        }
        self.tree.update(id.index as usize, bounds);
        Ok(())
    }

    /// The limits on cuts.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The limits, to change them. They apply from the next cut.
    pub fn limits_mut(&mut self) -> &mut Limits {
        &mut self.limits
    }
}
