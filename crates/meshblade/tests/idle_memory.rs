//! Memory that a cutter no longer needs goes back.

use std::alloc::System;

use meshblade::{CutOptions, Cutter, Mesh, Pieces, Plane};
use meshblade_testkit::Random;
use meshblade_testkit::shapes::{bumpy_sphere, cube, tube};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn megabytes() -> f64 {
    let stats = ALLOCATOR.stats();
    (stats.bytes_allocated - stats.bytes_deallocated) as f64 / 1e6
}

fn cut(cutter: &mut Cutter, mesh: &Mesh, plane: Plane) -> Pieces {
    let mut pieces = Pieces::new();
    cutter.cut(mesh, &plane.into(), &CutOptions::default(), &mut pieces).unwrap();
    pieces
}

fn cut_cubes(cutter: &mut Cutter) {
    let (mesh, mut random) = (cube().mesh(), Random::new(0));
    (0..512).for_each(|_| drop(cut(cutter, &mesh, random.plane_near(&mesh.bounds(), 0.3))));
}

fn dropped_pieces_are_freed_with_no_further_call() {
    let (mut cutter, mut random, start) = (Cutter::new(), Random::new(0), megabytes());
    let mesh = bumpy_sphere(20_000, 0.1).textured_mesh();
    let pieces: Vec<_> = (0..500).map(|_| cut(&mut cutter, &mesh, random.plane_near(&mesh.bounds(), 0.3))).collect();
    let with_pieces = megabytes() - start;
    drop((pieces, mesh));
    let idle = megabytes() - start;
    assert!(with_pieces > 100.0 && idle < 22.0, "{with_pieces} MB became {idle}");
    cut_cubes(&mut cutter);
    assert!(megabytes() - start < 4.0, "{} MB", megabytes() - start);
}

fn a_large_cut_is_forgotten(forget: impl FnOnce(&mut Cutter), megabytes_left: f64) {
    let (mut cutter, start) = (Cutter::new(), megabytes());
    drop(cut(&mut cutter, &tube(2, 20_000).textured_mesh(), Plane::new([1, 0, 0], 0.3).unwrap()));
    let held = megabytes() - start;
    forget(&mut cutter);
    let left = megabytes() - start;
    assert!(held > 10.0 && left <= megabytes_left, "{held} MB became {left}");
}

fn a_cutter_does_not_hold_a_source_mesh() {
    let (mut cutter, start) = (Cutter::new(), megabytes());
    drop(cut(&mut cutter, &bumpy_sphere(100_000, 0.0).textured_mesh(), Plane::new([1, 0, 0], 0.9).unwrap()));
    assert!(megabytes() - start < 3.0, "{} MB", megabytes() - start);
}

/// One test, since the count covers every thread.
#[test]
fn idle_memory_is_bounded_and_decays() {
    dropped_pieces_are_freed_with_no_further_call();
    a_large_cut_is_forgotten(cut_cubes, 0.2);
    a_large_cut_is_forgotten(Cutter::release_memory, 0.0);
    a_cutter_does_not_hold_a_source_mesh();
}
