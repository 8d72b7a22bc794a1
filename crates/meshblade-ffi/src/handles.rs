//! The table that handles point into. A handle is a slot's number under the count of the slot's uses.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

use meshblade::{Mesh, Scene};

use crate::cuts::Workshop;
use crate::status::{Failure, MESHBLADE_STALE_HANDLE, MeshbladeStatus, Step, guard};
use crate::trackers::Swing;

/// Triangles that are ready to be picked and cut. It never changes.
pub type MeshbladeMesh = u64;
/// Objects with transforms, to be picked and cut together.
pub type MeshbladeScene = u64;
/// Scratch memory, a planned cut, and the result of the last one. Reuse it, and a cut allocates nothing.
pub type MeshbladeCutter = u64;
/// Follows one sword or finger.
pub type MeshbladeTracker = u64;
/// Names an object in its scene, until it is removed or cut. It needs no release.
pub type MeshbladeObject = u64;

#[derive(Clone)]
pub(crate) enum Entry {
    Mesh(Mesh),
    Scene(Arc<RwLock<Scene>>),
    Cutter(Arc<Mutex<Workshop>>),
    Tracker(Arc<Mutex<Swing>>),
}

/// Objects count their slots' uses from zero, so an object is never taken for a handle.
const FIRST_USE: u32 = 1 << 31;

struct Table {
    slots: Vec<(u32, Option<Entry>)>,
    free: Vec<u32>,
}

static TABLE: RwLock<Table> = RwLock::new(Table { slots: Vec::new(), free: Vec::new() });

pub(crate) fn add(entry: Entry) -> u64 {
    let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
    let at = table.free.pop().unwrap_or_else(|| {
        table.slots.push((FIRST_USE, None));
        table.slots.len() as u32 - 1
    });
    let slot = &mut table.slots[at as usize];
    *slot = (slot.0 + 1, Some(entry));
    u64::from(slot.0) << 32 | u64::from(at)
}

/// The entry is returned, and so dropped outside the lock: a cutter releases handles of its own.
pub(crate) fn take(handle: u64) -> Option<Entry> {
    let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
    let (at, uses) = (handle as u32, (handle >> 32) as u32);
    let entry = table.slots.get_mut(at as usize).filter(|slot| slot.0 == uses)?.1.take()?;
    table.free.extend((uses < u32::MAX).then_some(at));
    Some(entry)
}

fn stale(kind: &str) -> Failure {
    Failure(MESHBLADE_STALE_HANDLE, format!("the handle is not that of a live {kind}"))
}

fn find<T>(handle: u64, kind: &str, unwrap: fn(Entry) -> Option<T>) -> Step<T> {
    let table = TABLE.read().unwrap_or_else(PoisonError::into_inner);
    let slot = table.slots.get(handle as u32 as usize).filter(|slot| slot.0 == (handle >> 32) as u32);
    slot.and_then(|slot| unwrap(slot.1.clone()?)).ok_or_else(|| stale(kind))
}

pub(crate) fn mesh(handle: u64) -> Step<Mesh> {
    find(handle, "mesh", |entry| if let Entry::Mesh(mesh) = entry { Some(mesh) } else { None })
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

/// Releases a mesh, scene, cutter or tracker. What uses it, such as a scene or another thread's call, goes on safely.
#[unsafe(no_mangle)]
pub extern "C" fn meshblade_release(handle: u64) -> MeshbladeStatus {
    guard(|| take(handle).map(drop).ok_or_else(|| stale("mesh, scene, cutter or tracker")))
}
