#![allow(unsafe_code, reason = "an allocator is a foreign boundary")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use bevy::prelude::*;
use bevy_meshblade::meshblade::Reason;
use bevy_meshblade::prelude::*;
use bevy_meshblade::{Limited, ReleaseMemory};

use crate::stage::Stage;

/// Refuses a block that is larger than any other test needs, and counts the bytes in those of a megabyte or more.
struct Wary;

static LARGE_BYTES: AtomicIsize = AtomicIsize::new(0);

fn count(layout: Layout, sign: isize) {
    if layout.size() >= 1 << 20 {
        LARGE_BYTES.fetch_add(sign * layout.size() as isize, Relaxed);
    }
}

// SAFETY: every call is passed on to the system's allocator, or refused.
unsafe impl GlobalAlloc for Wary {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > 100 << 20 {
            return std::ptr::null_mut();
        }
        count(layout, 1);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(layout, -1);
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Wary = Wary;

fn spawn_rod(stage: &mut Stage, sides: u32) -> Entity {
    stage.spawn(Cylinder::default().mesh().resolution(sides).build(), Sliceable::default())
}

#[test]
fn a_cut_that_runs_out_of_memory_leaves_its_entity_whole_and_memory_can_be_released() {
    let mut stage = Stage::new();
    let huge = spawn_rod(&mut stage, 40_000);
    stage.world_mut().write_message(Slice::plane(Vec3::ZERO, Vec3::Y));
    stage.until(|stage| !stage.world().resource::<Messages<Limited>>().is_empty());
    let limited = stage.world_mut().resource_mut::<Messages<Limited>>().drain().next().unwrap();
    assert!(limited.entity == huge && limited.reason == Reason::Memory && stage.pick(0.1, 0.1).is_some());
    stage.world_mut().despawn(huge);

    spawn_rod(&mut stage, 16_000);
    assert_eq!(stage.slice(Vec3::ZERO, Vec3::Y).pieces.len(), 2);
    stage.update();
    let held = LARGE_BYTES.load(Relaxed);
    stage.world_mut().write_message(ReleaseMemory);
    stage.update();
    assert!(held - LARGE_BYTES.load(Relaxed) > 8 << 20, "{held} bytes became {LARGE_BYTES:?}");
}
