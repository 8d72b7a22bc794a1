//! A long game: swipes through a scene with a budget of pieces. Does it slow down, or grow?
//!
//! A time is that of a whole swipe, however many objects it cuts, since that is what a frame waits for.

use meshblade::{Camera, Changes, CutOptions, Cutter, Mesh, Projection, Scene, Transform};
use meshblade_testkit::Random;
use meshblade_testkit::shapes::{bumpy_sphere, torus_knot};

use super::Bench;
use crate::memory::resident_bytes;
use crate::report::Row;
use crate::timing::{mean, seconds};

const SWIPES_PER_TENTH: usize = 10_000;
const SWIPES_PER_NEW_OBJECT: usize = 5;
const PIECE_BUDGET: usize = 500;
const CASE: &str = "100k swipes";

#[derive(Clone, Copy)]
struct TimedSwipe {
    seconds: f64,
    objects_cut: usize,
}

pub fn measure(Bench { report, .. }: &mut Bench) {
    let mut game = Game::new();
    // Written in full beforehand, so that the record does not count as growth.
    let mut swipes = vec![TimedSwipe { seconds: f64::NAN, objects_cut: 0 }; 10 * SWIPES_PER_TENTH];
    let (mut mean_times, mut megabytes) = (Vec::new(), Vec::new());
    for tenth in swipes.chunks_mut(SWIPES_PER_TENTH) {
        tenth.iter_mut().enumerate().for_each(|(turn, swipe)| *swipe = game.play(turn));
        mean_times.push(mean(tenth.iter().map(|swipe| swipe.seconds)));
        megabytes.push(resident_bytes() / 1e6);
    }
    // The scene is still filling in the first tenth.
    let last_tenth = |work| Row::cost(work, "the second tenth's").with(CASE);
    report.add(last_tenth("soak, last tenth's swipe"), &[mean_times[9]], &[mean_times[1]]);
    report.add(last_tenth("soak, last memory").unit("MB"), &[megabytes[9]], &[megabytes[1]]);

    swipes.retain(|swipe| swipe.objects_cut > 0);
    swipes.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let quantile = |share: f64| swipes[((swipes.len() - 1) as f64 * share) as usize];
    for (work, swipe) in [("soak, 99th percentile", quantile(0.99)), ("soak, slowest swipe", quantile(1.0))] {
        let note = format!("objects cut: {}", swipe.objects_cut);
        let row = Row::cost(work, "the median that cuts").with(CASE).note(&note);
        report.add(row, &[swipe.seconds], &[quantile(0.5).seconds]);
    }
}

struct Game {
    meshes: [Mesh; 2],
    camera: Camera,
    scene: Scene,
    cutter: Cutter,
    changes: Changes,
    random: Random,
}

impl Game {
    fn new() -> Self {
        let small_knot = torus_knot(2000).mapped(|point| point.map(|x| x / 3.0));
        let meshes = [bumpy_sphere(2000, 0.05).textured_mesh(), small_knot.textured_mesh()];
        let camera =
            Camera::look_at([0, 0, 30], [0; 3], [0, 1, 0], Projection::Perspective(0.8), [1000, 1000]).unwrap();
        let mut scene = Scene::new();
        scene.limits_mut().max_pieces = Some(PIECE_BUDGET);
        Self { meshes, camera, scene, cutter: Cutter::new(), changes: Changes::new(), random: Random::new(4) }
    }

    fn play(&mut self, turn: usize) -> TimedSwipe {
        if turn.is_multiple_of(SWIPES_PER_NEW_OBJECT) {
            let place = Transform::from_translation(self.random.point(8.0)).unwrap();
            self.scene.insert(self.meshes[turn % 2].clone(), place).unwrap();
        }
        let from = [(); 2].map(|()| self.random.between(50.0, 950.0));
        let stroke = self.camera.swipe(from, from.map(|x| x + self.random.between(-80.0, 80.0)));
        let taken =
            seconds(|| self.scene.cut(&mut self.cutter, &stroke, &CutOptions::default(), &mut self.changes).unwrap());
        for piece in self.changes.pieces() {
            assert_eq!(self.scene.get(piece.object).unwrap().mesh().inspect().open_edges, 0, "a piece is open");
        }
        TimedSwipe { seconds: taken, objects_cut: self.changes.cuts().len() }
    }
}
