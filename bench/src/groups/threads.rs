//! What a second thread gains. These rows are by the clock on the wall, so they need two idle cores.

use std::hint::black_box;
use std::time::Instant;

use meshblade::{CutOptions, Cutter, Mesh, Plane, Scene, Transform};
use meshblade_testkit::Random;

use super::Bench;
use crate::cases::Case;
use crate::report::Row;
use crate::timing::Contender;

fn by_the_wall_clock<'a, T>(mut work: impl FnMut() -> T + 'a) -> Contender<'a> {
    Box::new(move |_| {
        let start = Instant::now();
        let _result = black_box(work());
        start.elapsed().as_secs_f64()
    })
}

pub fn measure(Bench { report, .. }: &mut Bench) {
    let [small, large] = [100_000, 1_000_000].map(Case::sphere);
    let [two, one] = [2, 1].map(|threads| {
        let builder = Mesh::builder(&large.soup.positions, &large.soup.triangles).threads(threads);
        by_the_wall_clock(move || builder.clone().build())
    });
    report.duel(Row::speed("build, 2 threads", "1 thread").on(&large), two, one);

    let (mesh, mut random) = (&small.soup.textured_mesh(), Random::new(6));
    let rays = &(0..200_000).map(|_| random.ray_into(&mesh.bounds())).collect::<Vec<_>>();
    let [two, one] = [2, 1].map(|threads| by_the_wall_clock(move || mesh.pick_batch(rays, threads)));
    report.duel(Row::speed("ray batch, 2 threads", "1 thread").on(&small), two, one);

    let [two, one] = [2, 1].map(|threads| {
        let mut scene = Scene::new();
        for place in 0..16 {
            scene.insert(mesh.clone(), Transform::from_translation([3 * place, 0, 0]).unwrap()).unwrap();
        }
        let mut cutters: Vec<_> = (0..threads).map(|_| Cutter::new()).collect();
        let through_all = Plane::new([0.0, 1.0, 0.2], 0.1).unwrap().into();
        by_the_wall_clock(move || scene.plan(&through_all, &CutOptions::default()).unwrap().run_parallel(&mut cutters))
    });
    report.duel(Row::speed("16 objects, 2 threads", "1 thread").on(&small), two, one);
}
