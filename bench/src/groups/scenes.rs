//! How the cost of a pick, a swipe and a move grows with the objects in a scene.

use meshblade::{Camera, CutOptions, Cutter, ObjectId, Projection, Scene, Transform};
use meshblade_testkit::Random;
use meshblade_testkit::shapes::bumpy_sphere;
use meshblade_testkit::vector::mix;

use super::Bench;
use crate::report::Row;
use crate::timing::{Contender, mean, race, seconds};

const FRAMES_PER_ROUND: usize = 100;
const PICKS_PER_FRAME: usize = 20;

pub fn measure(Bench { report, .. }: &mut Bench) {
    let mut crowds = [1000, 10_000, 100_000].map(Crowd::new);
    let works = [
        ("scene pick", Crowd::time_a_pick as fn(&mut Crowd) -> f64),
        ("scene swipe", Crowd::time_a_swipe),
        ("move an object", Crowd::time_a_move),
    ];
    for (work, time) in works {
        let mut contenders = crowds.each_mut().map(|crowd| -> Contender<'_> {
            Box::new(move |_| {
                mean((0..FRAMES_PER_ROUND).map(|_| {
                    crowd.move_some();
                    time(crowd)
                }))
            })
        });
        let times = race(report.rounds, &mut contenders);
        report.add(Row::cost(work, "itself at 1k").with("10k objects"), &times[1], &times[0]);
        report.add(Row::cost(work, "itself at 1k").with("100k objects"), &times[2], &times[0]);
    }
}

/// Instances at one density, a hundredth of which move in each frame.
struct Crowd {
    scene: Scene,
    objects: Vec<ObjectId>,
    /// Half the side of the cube that they fill.
    reach: f64,
    random: Random,
    cutter: Cutter,
}

impl Crowd {
    fn new(count: usize) -> Self {
        let (mut scene, mut random) = (Scene::new(), Random::new(3));
        let (mesh, reach) = (bumpy_sphere(500, 0.05).textured_mesh(), 2.5 * (count as f64).cbrt());
        let objects = (0..count)
            .map(|_| scene.insert(mesh.clone(), Transform::from_translation(random.point(reach)).unwrap()).unwrap())
            .collect();
        Self { scene, objects, reach, random, cutter: Cutter::new() }
    }

    fn moves_per_frame(&self) -> usize {
        self.objects.len() / 100
    }

    fn move_some(&mut self) {
        for _ in 0..self.moves_per_frame() {
            let object = self.random.choose(&self.objects);
            let place = self.scene.get(object).unwrap().transform().point([0; 3]);
            let moved = Transform::from_translation(mix(place, 1.0, self.random.point(0.3), 1.0)).unwrap();
            self.scene.set_transform(object, moved).unwrap();
        }
    }

    /// From the crowd's edge, toward its middle.
    fn camera(&mut self) -> Camera {
        let (eye, target) = ([0.0, 0.0, self.reach], self.random.point(0.1 * self.reach));
        Camera::look_at(eye, target, [0.0, 1.0, 0.0], Projection::Perspective(0.8), [1000, 1000]).unwrap()
    }

    fn time_a_pick(&mut self) -> f64 {
        let camera = self.camera();
        let rays = [(); PICKS_PER_FRAME].map(|()| camera.ray([(); 2].map(|()| self.random.between(0.0, 1000.0))));
        seconds(|| rays.iter().filter_map(|ray| self.scene.pick(*ray)).count()) / PICKS_PER_FRAME as f64
    }

    /// The job is not committed, so that the crowd stays as it is.
    fn time_a_swipe(&mut self) -> f64 {
        let stroke = self.camera().with_range(0.0, 30.0).unwrap().swipe([100, 400], [900, 600]);
        seconds(|| self.scene.plan(&stroke, &CutOptions::default()).unwrap().run(&mut self.cutter))
    }

    fn time_a_move(&mut self) -> f64 {
        seconds(|| self.move_some()) / self.moves_per_frame() as f64
    }
}
