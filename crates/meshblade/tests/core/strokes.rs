//! Paths that cut just where they pass.

use meshblade::{Camera, Changes, Cutter, Mesh, Model, Pieces, Projection, Scene, Shape, Tracker, Transform};
use meshblade_testkit::check::{self, skin_and_caps, surface};
use meshblade_testkit::shapes::{cuboid, voxels};

use crate::{assert_near, for_seeds, options};

fn slab() -> Mesh {
    cuboid([0.0; 3], [4.0, 4.0, 1.0]).mesh()
}

/// Of a long blade that points along z.
fn path(points: &[[f64; 2]], kerf: f64) -> Shape {
    Shape::stroke(&points.iter().map(|&[x, y]| [[x, y, -1.0], [x, y, 2.0]]).collect::<Vec<_>>(), kerf).unwrap()
}

fn cut(mesh: &Mesh, shape: &Shape) -> Pieces {
    check::stroke(&mut Cutter::new(), mesh, shape, &options(|_| {}))
}

/// Least first, to two decimals.
fn volumes<'a>(meshes: impl Iterator<Item = &'a Mesh>) -> Vec<f64> {
    let mut all: Vec<_> = meshes.map(|mesh| (mesh.mass().volume() * 100.0).round() / 100.0).collect();
    all.sort_by(f64::total_cmp);
    all
}

fn volumes_after(mesh: &Mesh, shape: &Shape) -> Vec<f64> {
    volumes(cut(mesh, shape).iter().map(|piece| &piece.mesh))
}

#[test]
fn a_path_may_bend_close_or_cross_itself() {
    let after = |points: &[[f64; 2]]| volumes_after(&slab(), &path(points, 0.0));
    assert_eq!(after(&[[0.0, 6.0], [2.0, 2.0], [4.0, 6.0]]), [2.0, 14.0]);
    assert_eq!(after(&[[1.0, 1.0], [3.0, 1.0], [3.0, 3.0], [1.0, 3.0], [1.0, 1.0]]), [4.0, 12.0]);
    assert_eq!(after(&[[-1.0, 1.0], [3.0, 1.0], [3.0, 3.0], [1.0, 3.0], [1.0, -1.0]]), [1.0, 4.0, 11.0]);
}

#[test]
fn a_path_that_stops_leaves_a_slit_that_a_second_one_finishes() {
    let slit = cut(&slab(), &path(&[[-1.0, 1.0], [2.5, 1.0]], 0.0));
    assert_near([slit.len() as f64, surface(&skin_and_caps(&slit[0].mesh)[1])], [1.0, 5.0], 1e-3);
    assert_eq!(volumes_after(&slit[0].mesh, &path(&[[2.5, 1.0], [5.0, 1.0]], 0.0)), [4.0, 12.0]);
}

#[test]
fn a_kerf_takes_its_width_and_the_halves_move_apart() {
    assert_eq!(volumes_after(&slab(), &path(&[[-1.0, 1.0], [3.0, 1.0], [3.0, 2.0]], 0.2)), [15.2]);
    let halves = cut(&slab(), &path(&[[-1.0, 2.0], [5.0, 2.0]], 0.5));
    assert!(halves.iter().all(|half| half.push()[1] == (half.mesh.mass().center()[1] - 2.0).signum()));
    assert_eq!(volumes(halves.iter().map(|half| &half.mesh)), [7.0, 7.0]);
}

#[test]
fn a_scribble_loses_no_volume_and_leaves_no_piece_inside_out() {
    for_seeds(60, |random| {
        let points: Vec<_> =
            (0..2 + random.below(12)).map(|_| [(); 2].map(|()| random.below(13) as f64 / 2.0 - 1.0)).collect();
        let pieces = cut(&voxels([4, 4, 1], |_| true).mesh(), &path(&points, 0.0));
        let found: Vec<_> = pieces.iter().map(|piece| piece.mesh.mass().volume()).collect();
        assert!(found.is_empty() || (found.iter().sum::<f64>() - 16.0).abs() < 0.016, "{found:?}");
        assert!(found.iter().all(|volume| *volume > 1e-6), "{found:?}");
    });
}

#[test]
fn a_sword_may_swing_about_its_hilt_or_turn_about_its_middle() {
    let turning = |hilt: f64, turn: f64| {
        let edge = |step: i32| {
            let (sin, cos) = (turn * f64::from(step) / 12.0).sin_cos();
            [hilt, 9.0].map(|reach| [2.0 + reach * cos, 2.0 + reach * sin, 0.25])
        };
        Shape::stroke(&(0..=12).map(edge).collect::<Vec<_>>(), 0.0).unwrap()
    };
    assert_eq!(volumes_after(&slab(), &turning(0.0, 6.5)), [4.0, 12.0]);
    assert_eq!(volumes_after(&slab(), &turning(-9.0, 3.3)), [4.0, 12.0]);
    assert_eq!(volumes_after(&slab(), &turning(-9.0, 2.0)), [16.0]);
}

#[test]
fn shells_that_touch_do_not_hold_a_slit_shut() {
    let plywood = cuboid([0.0; 3], [4.0, 4.0, 0.5]).and(cuboid([0.5, 0.5, 0.5], [3.5, 3.5, 1.0])).mesh();
    assert_eq!(volumes_after(&plywood, &path(&[[1.0, -1.0], [1.0, 5.0]], 0.0)), [2.75, 9.75]);
}

#[test]
fn a_severed_hand_does_not_hang_on_the_hip_that_it_touched() {
    let (body, shoulder) = (cuboid([0.0; 3], [2.0, 6.0, 1.0]), cuboid([1.5, 5.0, 0.1], [3.1, 5.9, 0.9]));
    let (arm, hand) = (cuboid([2.5, 1.5, 0.2], [3.0, 5.5, 0.8]), cuboid([1.9, 1.0, 0.1], [3.1, 2.0, 0.9]));
    let model = [(body, 0), (shoulder, 1), (arm, 1), (hand, 2)]
        .iter()
        .fold(Model::builder().skeleton(&[None, Some(0), Some(1)]), |model, (part, joint)| {
            model.part_on_joint(&part.mesh(), Transform::IDENTITY, *joint)
        });
    let mut pieces = Pieces::new();
    Cutter::new()
        .cut(&model.build().unwrap(), &path(&[[2.2, 3.0], [4.0, 3.0]], 0.0), &options(|_| {}), &mut pieces)
        .unwrap();
    assert_eq!(pieces.len(), 2);
}

#[test]
fn a_stroke_on_the_screen_reaches_from_the_eye_outward() {
    let square = [[150, 150], [250, 150], [250, 250], [150, 250], [150, 150]];
    let after = |eye: f64, projection| {
        let camera =
            Camera::look_at([2.0, 2.0, eye], [2.0, 2.0, -9.0], [0.0, 1.0, 0.0], projection, [400, 400]).unwrap();
        volumes_after(&slab(), &camera.stroke(&square, 0.0).unwrap())
    };
    let wide = Projection::Perspective(std::f64::consts::FRAC_PI_2);
    assert_eq!([after(5.0, Projection::Orthographic(4.0)), after(3.0, wide)], [[1.0, 15.0], [1.58, 14.42]]);
    assert_eq!((after(0.9, wide), after(-1.0, wide)), (vec![0.06, 15.94], vec![]));
}

#[test]
fn a_bad_stroke_is_an_error_and_a_dot_cuts_nothing() {
    let edge = [[1.0, 1.0, -1.0], [1.0, 1.0, 2.0]];
    assert!(cut(&slab(), &Shape::stroke(&[edge; 3], 0.1).unwrap()).is_empty());
    assert!(Shape::stroke(&[edge, [[f64::NAN; 3]; 2]], 0.0).is_err() && Shape::stroke(&[edge; 2], -1.0).is_err());
    assert!(Shape::stroke(&vec![edge; 5000], 0.0).is_err());
}

#[test]
fn a_tracker_gives_the_path_that_was_drawn_each_time_that_it_passes() {
    let (mut scene, mut changes, mut cutter) = (Scene::new(), Changes::new(), Cutter::new());
    scene.insert(slab(), Transform::IDENTITY).unwrap();
    let mut tracker = Tracker::new(0.1).unwrap().curved(0.0).unwrap();
    for [x, y] in [[0.0, 6.0], [1.5, 3.0], [2.0, 2.0], [4.0, 6.0], [6.0, 1.0], [2.0, 1.0], [-2.0, 1.0]] {
        let strikes = tracker.sword(&scene, [x, y, -1.0], [x, y, 2.0], 0.02).unwrap();
        let job = scene.plan_strikes(strikes, &options(|_| {})).unwrap();
        scene.commit(job.run(&mut cutter), &mut changes);
    }
    assert_eq!(volumes(scene.iter().map(|(_, object)| object.mesh())), [2.0, 4.0, 10.0]);
}
