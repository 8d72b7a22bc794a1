//! Scenes, swipes, a long session, and characters.

use std::cell::RefCell;

use meshblade::{Attribute, Camera, Changes, CutOptions, Cutter, Mesh, Pose, Projection, Ray, Scene, Transform};
use meshblade_testkit::shapes::{bumpy_sphere, torus_knot};
use meshblade_testkit::vector::mix;
use meshblade_testkit::{Random, rig};

use crate::cuts::{Kitchen, middle_plane};
use crate::label;
use crate::report::{Contestant, Report, Target, quantile, seconds, timed};
use crate::scaling::resident_bytes;

fn camera(eye: [f64; 3], target: [f64; 3]) -> Camera {
    Camera::look_at(eye, target, [0.0, 1.0, 0.0], Projection::Perspective(0.8), [1000, 1000]).unwrap()
}

pub fn run(report: &mut Report) {
    scale(report);
    for size in [10_000, 100_000] {
        for (name, soup) in [("sphere", bumpy_sphere(size, 0.05)), ("knot", torus_knot(size))] {
            let (mesh, [mut by_swipe, mut by_plane]) = (soup.textured_mesh(), [(); 2].map(|()| Kitchen::default()));
            let swipe = camera([0.0, 0.0, 10.0], [0.0; 3]).swipe([0, 380], [1000, 610]);
            let ours = timed(20, || {
                by_swipe.cut(&mesh, swipe.clone()).export();
                by_swipe.pieces.iter().map(|piece| piece.mesh.mass().volume()).sum::<f64>()
            });
            let theirs = timed(20, || by_plane.cut(&mesh, swipe.as_planes()[0]).export());
            report.duel(
                ["swipe, mass and export", &format!("{name} {}", label(size)), "a plane and export"],
                ours,
                theirs,
                Target::Cost(Some(3.0)),
            );
        }
    }
    soak(report);
}

/// Instances at one density, a hundredth of which move in each frame.
struct Crowd {
    scene: Scene,
    ids: Vec<meshblade::ObjectId>,
    reach: f64,
    random: Random,
}

impl Crowd {
    fn new(count: usize) -> Self {
        let (mut scene, mut random, mesh, reach) =
            (Scene::new(), Random::new(3), bumpy_sphere(500, 0.05).textured_mesh(), 2.5 * (count as f64).cbrt());
        let ids = (0..count)
            .map(|_| scene.insert(mesh.clone(), Transform::from_translation(random.point(reach)).unwrap()).unwrap())
            .collect();
        Self { scene, ids, reach, random }
    }

    fn step(&mut self) {
        for _ in 0..self.ids.len() / 100 {
            let id = self.random.choose(&self.ids);
            let place = mix(self.scene.get(id).unwrap().transform().point([0; 3]), 1.0, self.random.point(0.3), 1.0);
            self.scene.set_transform(id, Transform::from_translation(place).unwrap()).unwrap();
        }
    }

    /// From the crowd's edge, toward its middle.
    fn view(&mut self) -> Camera {
        camera([0.0, 0.0, self.reach], self.random.point(0.1 * self.reach))
    }
}

fn scale(report: &mut Report) {
    let crowds = [1000, 10_000, 100_000].map(|count| RefCell::new(Crowd::new(count)));
    let mut cutter = Cutter::new();
    let pick = |crowd: &mut Crowd| {
        let view = crowd.view();
        let rays: Vec<_> = (0..20).map(|_| view.ray([(); 2].map(|()| crowd.random.between(0.0, 1000.0)))).collect();
        seconds(|| rays.iter().filter_map(|ray| crowd.scene.pick(*ray)).count()) / 20.0
    };
    // The job is not committed, so that the crowd stays as it is.
    let swipe = |crowd: &mut Crowd| {
        let shape = crowd.view().with_range(0.0, 30.0).unwrap().swipe([100, 400], [900, 600]);
        seconds(|| crowd.scene.plan(&shape, &CutOptions::default()).unwrap().run(&mut cutter))
    };
    let moving = |crowd: &mut Crowd| seconds(|| crowd.step()) / (crowd.ids.len() / 100) as f64;
    type Work<'a> = RefCell<Box<dyn FnMut(&mut Crowd) -> f64 + 'a>>;
    let works: [(_, Work<'_>, _); 3] = [
        ("scene pick", RefCell::new(Box::new(pick)), Some(4.0)),
        ("scene swipe", RefCell::new(Box::new(swipe)), None),
        ("move an object", RefCell::new(Box::new(moving)), None),
    ];
    for (name, work, limit) in &works {
        let frame = |crowd: &mut Crowd| {
            crowd.step();
            work.borrow_mut()(crowd)
        };
        let mut contestants = crowds.each_ref().map(|crowd| {
            Box::new(|| (0..100).map(|_| frame(&mut crowd.borrow_mut())).sum::<f64>() / 100.0) as Contestant<'_>
        });
        let times = report.race(&mut contestants);
        report.add([name, "10k objects", "itself at 1k"], &times[1], &times[0], "s", Target::Cost(None));
        report.add([name, "100k objects", "itself at 1k"], &times[2], &times[0], "s", Target::Cost(*limit));
    }
}

fn soak(report: &mut Report) {
    const TENTH: usize = 10_000;
    let meshes = [
        bumpy_sphere(2000, 0.05).textured_mesh(),
        torus_knot(2000).mapped(|point| point.map(|x| x / 3.0)).textured_mesh(),
    ];
    let (mut scene, mut cutter, mut changes, mut random) =
        (Scene::new(), Cutter::new(), Changes::new(), Random::new(4));
    scene.limits_mut().max_pieces = Some(500);
    let view = camera([0.0, 0.0, 30.0], [0.0; 3]);
    let mut tenth = || {
        let (mut times, mut total, mut cuts) = (Vec::new(), 0.0, 0);
        for swipe in 0..TENTH {
            if swipe % 5 == 0 {
                scene
                    .insert(meshes[swipe % 2].clone(), Transform::from_translation(random.point(8.0)).unwrap())
                    .unwrap();
            }
            let from = [(); 2].map(|()| random.between(50.0, 950.0));
            let shape = view.swipe(from, from.map(|x| x + random.between(-80.0, 80.0)));
            let taken = seconds(|| scene.cut(&mut cutter, &shape, &CutOptions::default(), &mut changes));
            let count = changes.cuts().len();
            (total, cuts) = (total + taken, cuts + count);
            times.extend((count > 0).then(|| taken / count as f64));
            for piece in changes.pieces() {
                assert_eq!(scene.get(piece.object).unwrap().mesh().inspect().open_edges, 0, "a piece is open");
            }
        }
        (total / cuts as f64, resident_bytes(), times)
    };
    let tenths: Vec<_> = (0..10).map(|_| tenth()).collect();
    let (case, second, last) = ("100k swipes", &tenths[1], &tenths[9]);
    report.add(
        ["soak, last tenth's cut", case, "the second tenth's"],
        &[last.0],
        &[second.0],
        "s",
        Target::Cost(Some(1.2)),
    );
    report.add(
        ["soak, last memory", case, "the second tenth's"],
        &[last.1 / 1e6],
        &[second.1 / 1e6],
        "MB",
        Target::Cost(Some(1.2)),
    );
    let all: Vec<_> = tenths.iter().flat_map(|own| own.2.iter().copied()).collect();
    for (name, share) in [("soak, 99th percentile", 0.99), ("soak, slowest cut", 1.0)] {
        report.add(
            [name, case, "the median cut"],
            &[quantile(&all, share)],
            &[quantile(&all, 0.5)],
            "s",
            Target::Cost(None),
        );
    }
}

const JOINTS: u16 = 32;

/// Positions only, with four influences in f32, as an engine would.
fn skin_all(arrays: &meshblade::Arrays, joints: &[[[f32; 4]; 4]], out: &mut Vec<[f32; 4]>) {
    let [ids, weights] =
        [Attribute::Joints, Attribute::Weights].map(|own| arrays.attribute(own).unwrap().as_chunks::<4>().0);
    out.clear();
    out.extend(arrays.positions().iter().zip(ids).zip(weights).map(|(([x, y, z], ids), weights)| {
        ids.iter().zip(weights).fold([0.0; 4], |sum, (id, weight)| {
            let [a, b, c, d] = &joints[*id as usize];
            std::array::from_fn(|k| sum[k] + weight * (a[k] * x + b[k] * y + c[k] * z + d[k]))
        })
    }));
}

pub fn posed(report: &mut Report) {
    let soup = bumpy_sphere(20_000, 0.05).mapped(|[x, y, z]| [x, 0.3 * y, 0.3 * z]);
    let (figure, mut scene, mut random) = (rig::chain(&soup, JOINTS, [-1.0, 1.0]), Scene::new(), Random::new(5));
    let place = |at: u32| [f64::from(at % 10) * 2.5, f64::from(at / 10) * 2.5, 0.0];
    let ids: Vec<_> = (0..100)
        .map(|at| scene.insert(figure.clone(), Transform::from_translation(place(at)).unwrap()).unwrap())
        .collect();
    let bend = |key: u32| rig::turns((0..JOINTS).map(|joint| f64::from(key) * f64::from(joint) * 3e-4), [0.0; 3]);
    let keys: Vec<Vec<_>> =
        (0..101).map(|key| bend(key).iter().map(|own| own.map(|column| column.map(|x| x as f32))).collect()).collect();
    let (arrays, mut skinned) = (figure.to_arrays(), Vec::new());
    let ours = timed(20, || {
        ids.iter().for_each(|id| {
            scene.set_pose(*id, &Pose::new().with_joints(&keys[random.below(keys.len())]).unwrap()).unwrap()
        });
        scene
            .pick(Ray::new(mix(place(random.below(100) as u32), 1.0, [0.05, 0.02, 9.0], 1.0), [0, 0, -1]).unwrap())
            .unwrap()
            .t()
    });
    let theirs = timed(2, || {
        keys[..100].iter().for_each(|joints| skin_all(&arrays, joints, std::hint::black_box(&mut skinned)))
    });
    report.duel(["pose all, and pick", "100 × 20k", "skinning them all"], ours, theirs, Target::Speed(Some(20.0)));

    let pose = Pose::new().with_joints(&keys[80]).unwrap();
    let rigid: Mesh = figure.posed(&pose).unwrap().baked();
    let (plane, [mut first, mut second]) = (middle_plane(&rigid), [(); 2].map(|()| Kitchen::default()));
    let (ours, theirs) = (
        timed(50, || first.cut(&figure.posed(&pose).unwrap(), plane).export()),
        timed(50, || second.cut(&rigid, plane).export()),
    );
    report.duel(["posed cut and export", "20k", "the same shape, rigid"], ours, theirs, Target::Cost(Some(3.0)));
}
