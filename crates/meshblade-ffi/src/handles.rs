//! The table that handles point into. A handle is a generational index, so a stale one names nothing.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

use meshblade::{Mesh, Scene, Tool};
use thunderdome::{Arena, Index};

use crate::cuts::Workshop;
use crate::status::{Failure, MESHBLADE_STALE_HANDLE, MeshbladeStatus, Step, guard};
use crate::structures::Standing;
use crate::trackers::Swing;

/// Triangles that are ready to be picked and cut. It never changes.
pub type MeshbladeMesh = u64;
/// Objects with transforms, to be picked and cut together.
pub type MeshbladeScene = u64;
/// Scratch memory, a planned cut, and the result of the last one. Reuse it, and a cut allocates nothing.
pub type MeshbladeCutter = u64;
/// Follows one sword or finger.
pub type MeshbladeTracker = u64;
/// A solid to carve with. It never changes.
pub type MeshbladeTool = u64;
/// Shards that hold to one another until their bonds break.
pub type MeshbladeStructure = u64;
/// Names an object in its scene, until it is removed or cut. It needs no release.
pub type MeshbladeObject = u64;

#[derive(Clone)]
pub(crate) enum Entry {
    Mesh(Mesh),
    Scene(Arc<RwLock<Scene>>),
    Cutter(Arc<Mutex<Workshop>>),
    Tracker(Arc<Mutex<Swing>>),
    Tool(Tool),
    Structure(Arc<Mutex<Standing>>),
}

/// A scene's objects are such indices too. This bit is flipped in a handle, so that neither is taken for the other.
const HANDLE_BIT: u64 = 1 << 63;

static TABLE: RwLock<Arena<Entry>> = RwLock::new(Arena::new());

fn index_of(handle: u64) -> Option<Index> {
    Index::from_bits(handle ^ HANDLE_BIT)
}

pub(crate) fn add(entry: Entry) -> u64 {
    TABLE.write().unwrap_or_else(PoisonError::into_inner).insert(entry).to_bits() ^ HANDLE_BIT
}

/// The entry is returned, and so dropped outside the lock: a cutter releases handles of its own.
pub(crate) fn take(handle: u64) -> Option<Entry> {
    TABLE.write().unwrap_or_else(PoisonError::into_inner).remove(index_of(handle)?)
}

fn stale(kind: &str) -> Failure {
    Failure(MESHBLADE_STALE_HANDLE, format!("the handle is not that of a live {kind}"))
}

fn find<T>(handle: u64, kind: &str, unwrap: fn(Entry) -> Option<T>) -> Step<T> {
    let table = TABLE.read().unwrap_or_else(PoisonError::into_inner);
    index_of(handle).and_then(|index| unwrap(table.get(index)?.clone())).ok_or_else(|| stale(kind))
}

pub(crate) fn mesh(handle: u64) -> Step<Mesh> {
    find(handle, "mesh", |entry| if let Entry::Mesh(mesh) = entry { Some(mesh) } else { None })
}

pub(crate) fn tool(handle: u64) -> Step<Tool> {
    find(handle, "tool", |entry| if let Entry::Tool(tool) = entry { Some(tool) } else { None })
}

pub(crate) fn with_structure<T>(handle: u64, work: impl FnOnce(&mut Standing) -> Step<T>) -> Step<T> {
    let unwrap = |entry| if let Entry::Structure(standing) = entry { Some(standing) } else { None };
    work(&mut lock(&*find(handle, "structure", unwrap)?))
}

fn scene(handle: u64) -> Step<Arc<RwLock<Scene>>> {
    find(handle, "scene", |entry| if let Entry::Scene(scene) = entry { Some(scene) } else { None })
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

// A call that holds several locks takes them in this order: cutter, tracker, scene.

pub(crate) fn with_cutter<T>(handle: u64, work: impl FnOnce(&mut Workshop) -> Step<T>) -> Step<T> {
    work(&mut lock(&*find(
        handle,
        "cutter",
        |entry| if let Entry::Cutter(cutter) = entry { Some(cutter) } else { None },
    )?))
}

pub(crate) fn with_tracker<T>(handle: u64, work: impl FnOnce(&mut Swing) -> Step<T>) -> Step<T> {
    work(&mut lock(&*find(
        handle,
        "tracker",
        |entry| if let Entry::Tracker(swing) = entry { Some(swing) } else { None },
    )?))
}

pub(crate) fn with_scene<T>(handle: u64, work: impl FnOnce(&Scene) -> Step<T>) -> Step<T> {
    work(&scene(handle)?.read().unwrap_or_else(PoisonError::into_inner))
}

pub(crate) fn with_scene_mut<T>(handle: u64, work: impl FnOnce(&mut Scene) -> Step<T>) -> Step<T> {
    work(&mut scene(handle)?.write().unwrap_or_else(PoisonError::into_inner))
}

/// Releases any handle. What uses it, such as a scene or another thread's call, goes on safely.
#[unsafe(no_mangle)]
pub extern "C" fn meshblade_release(handle: u64) -> MeshbladeStatus {
    guard(|| take(handle).map(drop).ok_or_else(|| stale("mesh, scene, cutter or tracker, or a tool or structure")))
}
