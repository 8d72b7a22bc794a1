use meshblade::{Camera, Changes, CutOptions, Cutter, Projection, Scene, Strike, Tracker};
use meshblade_testkit::shapes::{cube, fork};

use crate::scenes::at;

struct Game {
    scene: Scene,
    tracker: Tracker,
    volumes: Vec<Vec<f64>>,
}

impl Game {
    /// Three cubes along x, the last of them out of a sword's reach.
    fn new(min_speed: f64) -> Self {
        let mut scene = Scene::new();
        for (x, z) in [(0.0, 0.0), (3.0, 0.0), (1.5, -9.0)] {
            scene.insert(cube().mesh(), at(x, 0.0, z)).unwrap();
        }
        Self { scene, tracker: Tracker::new(min_speed).unwrap(), volumes: Vec::new() }
    }

    fn apply(&mut self, strikes: &[Strike]) {
        let (finished, mut changes) =
            (self.scene.plan_strikes(strikes, &CutOptions::default()).unwrap().run(&mut Cutter::new()), Changes::new());
        self.scene.commit(finished, &mut changes);
        let volume = |piece: &meshblade::NewPiece| (piece.mass.volume() * 100.0).round() / 100.0;
        self.volumes.extend(changes.cuts().map(|cut| cut.pieces.iter().map(volume).collect()));
    }

    /// Moves the sword's edge, a function of the share of one second.
    fn swing(&mut self, frames: u32, edge: impl Fn(f64) -> [[f64; 3]; 2]) {
        for frame in 0..=frames {
            let [base, tip] = edge(f64::from(frame) / f64::from(frames));
            let strikes = self.tracker.sword(&self.scene, base, tip, 1.0 / f64::from(frames)).unwrap().to_vec();
            self.apply(&strikes);
        }
    }

    fn sorted(mut self) -> Vec<Vec<f64>> {
        let strikes = self.tracker.lift(&self.scene).to_vec();
        self.apply(&strikes);
        self.volumes.iter_mut().for_each(|volumes| volumes.sort_by(f64::total_cmp));
        self.volumes
    }
}

fn level(from: f64, to: f64, y: f64) -> impl Fn(f64) -> [[f64; 3]; 2] {
    move |share| [2.0, -1.0].map(|z| [from + (to - from) * share, y, z])
}

#[test]
fn each_object_is_cut_once_however_many_frames_the_swing_takes() {
    for frames in [1, 2, 7, 30] {
        let mut game = Game::new(1.0);
        game.swing(frames, level(-1.0, 5.0, 0.25));
        assert_eq!(game.sorted(), [[0.25, 0.75]; 2], "{frames} frames");
    }
}

#[test]
fn a_sword_that_turns_about_the_hand_cuts_what_its_arc_passes() {
    for frames in [3, 30] {
        let mut game = Game::new(1.0);
        game.swing(frames, |share| {
            [0.2, 5.0].map(|reach| [2.0 - reach * (share * 3.0).cos(), 0.25, 2.0 - reach * (share * 3.0).sin()])
        });
        assert_eq!(game.sorted(), [[0.25, 0.75]; 2], "{frames} frames");
    }
}

#[test]
fn a_slow_sword_cuts_nothing_and_a_back_swing_cuts_again() {
    let mut slow = Game::new(7.0);
    slow.swing(30, level(-1.0, 5.0, 0.25));
    assert!(slow.sorted().is_empty());
    let mut game = Game::new(1.0);
    game.swing(20, |share| if share <= 0.5 { level(-1.0, 5.0, 0.25)(share) } else { level(5.0, -1.0, 0.5)(share) });
    assert_eq!(game.sorted(), [[0.25, 0.75], [0.25, 0.5]]);
}

#[test]
fn a_swing_that_stops_between_two_prongs_takes_one() {
    let mut game = Game::new(1.0);
    game.scene.insert(fork().mesh(), at(0.0, 5.0, 0.0)).unwrap();
    game.swing(10, level(-1.0, 1.5, 7.5));
    assert_eq!(game.sorted(), [[0.5, 6.5]]);
}

#[test]
fn a_finger_cuts_all_that_is_under_its_trail_once() {
    let camera =
        Camera::look_at([2.0, 0.25, 9.0], [2.0, 0.25, 0.0], [0.0, 1.0, 0.0], Projection::Perspective(0.8), [800, 600])
            .unwrap();
    for frames in [1, 30] {
        let mut game = Game::new(100.0);
        for frame in 0..=frames {
            let strikes =
                game.tracker.finger(&game.scene, &camera, [800 * frame / frames, 300], 0.016).unwrap().to_vec();
            game.apply(&strikes);
        }
        assert_eq!(game.sorted(), [[0.25, 0.75]; 3]);
    }
    assert!(
        Tracker::new(f64::NAN).is_err()
            && Tracker::new(0.0).unwrap().sword(&Scene::new(), [0; 3], [1; 3], -1.0).is_err()
    );
}
