//! Ten million triangles, and a second thread.

use std::time::Instant;

use meshblade::{CutOptions, Cutter, Mesh, Plane, Scene, Transform};
use meshblade_testkit::Random;
use meshblade_testkit::shapes::bumpy_sphere;

use crate::cuts::{Kitchen, middle_plane};
use crate::report::{Contestant, Report, Target, timed};

/// NaN where the system does not say.
pub fn resident_bytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.trim().strip_suffix(" kB")?.parse::<f64>().ok());
    kilobytes.map_or(f64::NAN, |own| own * 1024.0)
}

fn by_the_clock<'a, T>(mut work: impl FnMut() -> T + 'a) -> Contestant<'a> {
    Box::new(move || {
        let start = Instant::now();
        std::hint::black_box(work());
        start.elapsed().as_secs_f64()
    })
}

fn threads(report: &mut Report) {
    let (soup, mut random) = (bumpy_sphere(1_000_000, 0.05), Random::new(6));
    let [two, one] = [2, 1].map(|threads| {
        let builder = Mesh::builder(&soup.positions, &soup.triangles).threads(threads);
        by_the_clock(move || builder.clone().build())
    });
    report.duel(["build, 2 threads", "sphere 1M", "1 thread"], two, one, Target::Speed(None));
    let mesh = &bumpy_sphere(100_000, 0.05).textured_mesh();
    let rays = &(0..200_000).map(|_| random.ray_into(&mesh.bounds())).collect::<Vec<_>>();
    let [two, one] = [2, 1].map(|threads| by_the_clock(move || mesh.pick_batch(rays, threads)));
    report.duel(["ray batch, 2 threads", "sphere 100k", "1 thread"], two, one, Target::Speed(None));
    let [two, one] = [2, 1].map(|threads| {
        let (mut scene, mut cutters): (_, Vec<_>) = (Scene::new(), (0..threads).map(|_| Cutter::new()).collect());
        (0..16).for_each(|x| _ = scene.insert(mesh.clone(), Transform::from_translation([3 * x, 0, 0]).unwrap()));
        let level = Plane::new([0.0, 1.0, 0.2], 0.1).unwrap().into();
        by_the_clock(move || scene.plan(&level, &CutOptions::default()).unwrap().run_parallel(&mut cutters))
    });
    report.duel(["16 objects, 2 threads", "sphere 100k", "1 thread"], two, one, Target::Speed(None));
}

pub fn run(report: &mut Report) {
    threads(report);
    let soups = [10_000_000, 1_000_000].map(|size| bumpy_sphere(size, 0.05));
    let [large, small] = soups.each_ref().map(|soup| timed(1, || soup.mesh()));
    report.duel(["build", "sphere 10M", "itself at 1M"], large, small, Target::Cost(Some(16.0)));
    let meshes = soups.map(|soup| soup.textured_mesh());
    let [large, small] = meshes.each_ref().map(|mesh| {
        let mut kitchen = Kitchen::default();
        timed(2, move || kitchen.cut(mesh, middle_plane(mesh)).export())
    });
    report.duel(["cut and export", "sphere 10M", "itself at 1M"], large, small, Target::Cost(Some(16.0)));
    let [large, small] = meshes.map(|mesh| [mesh.memory().1 as f64 / 1e6]);
    report.add(["memory", "sphere 10M", "itself at 1M"], &large, &small, "MB", Target::Cost(Some(11.0)));
}
