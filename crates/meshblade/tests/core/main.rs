//! The library's tests, in one binary.

mod art;
mod attributes;
mod batches;
mod blades;
mod camera;
mod carves;
mod colliders;
mod cuts;
mod decals;
mod heirs;
mod insides;
mod memory;
mod meshes;
mod models;
mod physics;
mod picks;
mod polled;
mod poses;
mod properties;
mod saves;
mod scenes;
mod searches;
mod selections;
mod shatters;
mod strokes;
mod structures;
mod subjects;
mod swings;

use meshblade::{CutOptions, Cutter, Mesh, Pieces, Plane, Shape};
use meshblade_testkit::{Soup, check};

fn plane(a: f64, b: f64, c: f64, d: f64) -> Plane {
    Plane::new([a, b, c], d).unwrap()
}

fn options(change: impl FnOnce(&mut CutOptions)) -> CutOptions {
    let mut options = CutOptions::default();
    change(&mut options);
    options
}

fn cut_with(mesh: &Mesh, shape: impl Into<Shape>, change: impl FnOnce(&mut CutOptions)) -> Pieces {
    check::cut(&mut Cutter::new(), mesh, &shape.into(), &options(change))
}

fn cut(mesh: &Mesh, shape: impl Into<Shape>) -> Pieces {
    cut_with(mesh, shape, |_| {})
}

fn keeping(soup: Soup, is_kept: impl Fn([[f64; 3]; 3]) -> bool) -> Soup {
    let kept = soup.triangles.iter().zip(soup.corners()).filter(|(_, corners)| is_kept(*corners));
    Soup { triangles: kept.map(|(triangle, _)| *triangle).collect(), positions: soup.positions.clone() }
}

#[track_caller]
fn assert_near<const N: usize>(found: [impl Into<f64>; N], wanted: [f64; N], tolerance: f64) {
    let found = found.map(Into::into);
    assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() <= tolerance), "{found:?} is not {wanted:?}");
}

/// Runs a property on each seed, and names the one that fails. `MESHBLADE_SEEDS` multiplies their number.
fn for_seeds(count: u64, mut property: impl FnMut(&mut meshblade_testkit::Random)) {
    let factor = std::env::var("MESHBLADE_SEEDS").map_or(1, |factor| factor.parse().unwrap());
    for seed in 0..count * factor {
        let run = std::panic::AssertUnwindSafe(|| property(&mut meshblade_testkit::Random::new(seed)));
        assert!(std::panic::catch_unwind(run).is_ok(), "seed {seed} fails");
    }
}
