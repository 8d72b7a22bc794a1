//! Objects with transforms under one tree, for picks and cuts.

mod changes;
mod job;
mod limits;
mod object;
mod pick;
mod tracker;

pub use changes::{Changes, NewPiece, ObjectCut};
pub use job::{FinishedJob, Job};
pub use limits::{Limits, Reason};
pub use object::{Object, ObjectId};
pub use pick::SceneHit;
pub use tracker::{Strike, Tracker};

use crate::bvh::DynamicTree;
use crate::error::{Error, Result, require};
use crate::geometry::{Aabb, Bounds, Transform};
use crate::physics::Moments;
use crate::{Mesh, Pose};

#[derive(Clone, Default)]
struct Slot {
    /// Counts the objects that have been here.
    generation: u32,
    object: Option<Object>,
}

/// Objects to pick and cut. Adding, moving and removing one takes logarithmic time, and nothing is ever rebuilt.
#[derive(Default)]
pub struct Scene {
    slots: Vec<Slot>,
    free: Vec<u32>,
    tree: DynamicTree,
    limits: Limits,
    /// The slots of the objects that cuts made, which the budget counts.
    pieces: Vec<u32>,
    piece_triangles: usize,
    /// How many objects have ever been added.
    births: u64,
    spare_job: Option<Job>,
    retiring: Vec<std::cmp::Reverse<limits::Rank>>,
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scene").field("objects", &self.len()).field("limits", &self.limits).finish_non_exhaustive()
    }
}

fn world_box(mesh: &Mesh, to_world: &Transform) -> Result<Aabb> {
    let bounds = mesh.bounds().transformed(to_world);
    require(bounds.magnitude() < 1e18, "transform", "it moves the mesh beyond 1e18")?;
    Ok(Aabb::around(&bounds))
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
        Moments::of_clusters(&mesh.data.blocks[0]);
        Ok(self.add(Object::new(mesh, transform), bounds))
    }

    fn add(&mut self, mut object: Object, bounds: Aabb) -> ObjectId {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            self.slots.len() as u32 - 1
        });
        self.births += 1;
        object.birth = self.births;
        if let Some(piece) = &mut object.piece {
            piece.place = self.pieces.len() as u32;
            self.pieces.push(index);
            self.piece_triangles += object.mesh.triangle_count();
        }
        self.tree.insert(index, bounds);
        let slot = &mut self.slots[index as usize];
        (slot.generation, slot.object) = (slot.generation + 1, Some(object));
        ObjectId { index, generation: slot.generation }
    }

    /// Removes an object. Its id is stale from then on, and never names another.
    pub fn remove(&mut self, id: ObjectId) -> Result<Object> {
        let slot = self.slots.get_mut(id.index as usize).filter(|slot| slot.generation == id.generation);
        let object = slot.and_then(|slot| slot.object.take()).ok_or(Error::StaleObject)?;
        self.tree.remove(id.index);
        self.free.extend((id.generation < u32::MAX).then_some(id.index));
        if let Some(piece) = &object.piece {
            self.piece_triangles -= object.mesh.triangle_count();
            self.pieces.swap_remove(piece.place as usize);
            let moved =
                self.pieces.get(piece.place as usize).and_then(|moved| self.slots[*moved as usize].object.as_mut());
            moved.and_then(|moved| moved.piece.as_mut()).into_iter().for_each(|moved| moved.place = piece.place);
        }
        Ok(object)
    }

    /// An object, unless it was removed or cut.
    pub fn get(&self, id: ObjectId) -> Result<&Object> {
        let slot = self.slots.get(id.index as usize).filter(|slot| slot.generation == id.generation);
        slot.and_then(|slot| slot.object.as_ref()).ok_or(Error::StaleObject)
    }

    /// An object, to set its layers, visibility, importance or tag.
    pub fn get_mut(&mut self, id: ObjectId) -> Result<&mut Object> {
        let slot = self.slots.get_mut(id.index as usize).filter(|slot| slot.generation == id.generation);
        slot.and_then(|slot| slot.object.as_mut()).ok_or(Error::StaleObject)
    }

    #[inline(always)]
    fn at(&self, index: usize) -> Option<(ObjectId, &Object)> {
        let slot = &self.slots[index];
        Some((ObjectId { index: index as u32, generation: slot.generation }, slot.object.as_ref()?))
    }

    /// Every object.
    pub fn iter(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        (0..self.slots.len()).filter_map(|index| self.at(index))
    }

    /// The number of objects.
    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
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
        self.tree.update(id.index, bounds);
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
        self.tree.update(id.index, bounds);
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
