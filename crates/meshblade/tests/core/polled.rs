//! Input that is read in each frame.

use meshblade::{Camera, DepthRange, PolledTracker, Scene};
use meshblade_testkit::shapes::cuboid;

use crate::scenes::at;

const FRAME: f64 = 1.0 / 240.0;

/// A cube that fills the pixels from 25 to 75 of `camera`.
fn scene() -> Scene {
    let mut scene = Scene::new();
    scene.insert(cuboid([-0.5; 3], [0.5; 3]).mesh(), at(0.0, 0.0, 0.0)).unwrap();
    scene
}

fn camera() -> Camera {
    let identity = at(0.0, 0.0, 0.0).to_columns();
    Camera::from_matrices(identity, identity, DepthRange::MinusOneToOne, [100, 100]).unwrap()
}

/// How many strikes a drag down the middle gives, with the finger at each of these rows for a frame.
fn strikes_of_drag(rows: impl IntoIterator<Item = f64>) -> usize {
    let (scene, mut tracker) = (scene(), PolledTracker::new(40.0).unwrap());
    let strikes = rows.into_iter().map(|y| tracker.finger(&scene, &camera(), [50.0, y], FRAME).unwrap().len());
    strikes.sum::<usize>() + tracker.lift(&scene).len()
}

#[test]
fn a_press_is_a_click_until_it_has_gone_eight_pixels() {
    assert!(!PolledTracker::is_stroke([10, 10], [15, 16]) && PolledTracker::is_stroke([10, 10], [10, 2]));
    assert_eq!(strikes_of_drag([50.0, 53.0, 57.0, 50.0]), 0);
    assert_eq!(strikes_of_drag([50.0, 53.0, 58.0]), 1);
}

#[test]
fn a_finger_may_rest_before_its_stroke() {
    assert_eq!(strikes_of_drag(std::iter::repeat_n(10.0, 2000).chain([90.0])), 1);
}

#[test]
fn a_swing_goes_on_through_frames_with_no_report_and_ends_at_a_pause() {
    for (frames_at_each, swings) in [(4, 1), (20, 3)] {
        let held = |places: [f64; 4]| places.into_iter().flat_map(|place| std::iter::repeat_n(place, frames_at_each));
        assert_eq!(strikes_of_drag(held([10.0, 40.0, 60.0, 90.0])), swings);

        let (scene, mut tracker) = (scene(), PolledTracker::new(1.0).unwrap());
        let strikes = held([-0.8, -0.2, 0.2, 0.8])
            .map(|y| tracker.sword(&scene, [0.0, y, -1.0], [0.0, y, 1.0], FRAME).unwrap().len());
        assert_eq!(strikes.sum::<usize>(), swings);
    }
}

#[test]
fn bad_input_is_refused_even_while_nothing_moves() {
    let (scene, mut tracker) = (scene(), PolledTracker::new(1.0).unwrap());
    assert!(tracker.finger(&scene, &camera(), [f64::NAN, 0.0], FRAME).is_err());
    assert!(tracker.finger(&scene, &camera(), [0.0, 0.0], -1.0).is_err());
}
