//! What pieces take over from their object: its animation, its mass and its children.

use meshblade::{Changes, CutOptions, Cutter, ObjectId, Scene, Shape, Transform};
use meshblade_testkit::rig;
use meshblade_testkit::shapes::{Soup, bumpy_sphere, cube, cuboid, ring};

use crate::scenes::at;
use crate::{assert_near, for_seeds, options, plane};

/// A scene with the pieces of one object, front ones first.
fn pieces_of(soup: &Soup, to_world: Transform, shape: impl Into<Shape>) -> (Scene, Vec<ObjectId>) {
    let (mut scene, mut changes) = (Scene::new(), Changes::new());
    scene.insert(soup.mesh(), to_world).unwrap();
    scene.cut(&mut Cutter::new(), &shape.into(), &options(|options| options.islands = true), &mut changes).unwrap();
    (scene, changes.pieces().iter().map(|piece| piece.object).collect())
}

#[test]
fn the_stump_is_the_piece_with_the_most_volume_and_the_first_of_equals() {
    let mut scene = Scene::new();
    let objects = [(cube(), -0.25), (cube().inverted(), -0.75), (cube(), -0.5)]
        .map(|(soup, x)| scene.insert(soup.mesh(), at(x, 0.0, 0.0)).unwrap());
    let job = scene.plan(&plane(1.0, 0.0, 0.0, 0.0).into(), &CutOptions::default()).unwrap().run(&mut Cutter::new());
    let pushes: Vec<_> = job.stumps().map(|(object, stump)| (object, stump.push()[0])).collect();
    assert_eq!(pushes, [(objects[0], 1.0), (objects[1], -1.0), (objects[2], 1.0)]);
}

#[test]
fn freed_limbs_are_rigid_and_name_their_joint_and_no_limit_takes_the_stump() {
    let (mut scene, mut changes) = (Scene::new(), Changes::new());
    let arm = rig::chain(&cuboid([0.0; 3], [3.0, 1.0, 1.0]), 2, [0.0, 3.0]).posed(&rig::bend(2, 0.0, 0.0)).unwrap();
    scene.insert(arm, Transform::IDENTITY).unwrap();
    let dropping = options(|options| options.drops_limbs = true);
    scene.cut(&mut Cutter::new(), &plane(1.0, 0.0, 0.0, 2.5).into(), &dropping, &mut changes).unwrap();
    let state = |piece: &meshblade::NewPiece| {
        let object = scene.get(piece.object).unwrap();
        (piece.joint, object.is_stump(), object.mesh().pose().is_some())
    };
    assert_eq!(changes.pieces().iter().map(state).collect::<Vec<_>>(), [(Some(1), false, false), (None, true, true)]);

    (scene.limits_mut().max_pieces, scene.limits_mut().min_volume) = (Some(0), 9.0);
    scene.cut(&mut Cutter::new(), &plane(1.0, 0.0, 0.0, 2.0).into(), &dropping, &mut changes).unwrap();
    assert_eq!(scene.iter().map(|(_, object)| object.is_stump()).collect::<Vec<_>>(), [true]);
}

#[test]
fn the_budget_counts_an_inserted_piece_and_not_an_inserted_object() {
    let (mut scene, mut changes) = (Scene::new(), Changes::new());
    let small = |y| Transform::from_parts([5.0, y, 0.0], [0.0, 0.0, 0.0, 1.0], [0.1; 3]).unwrap();
    let object = scene.insert(cube().mesh(), small(0.0)).unwrap();
    let piece = scene.insert_piece(cube().mesh(), small(1.0)).unwrap();
    scene.insert(cube().mesh(), Transform::IDENTITY).unwrap();
    scene.limits_mut().max_pieces = Some(2);
    scene.cut(&mut Cutter::new(), &plane(1.0, 0.0, 0.0, 0.5).into(), &CutOptions::default(), &mut changes).unwrap();
    assert!(scene.get(object).is_ok() && scene.get(piece).is_err() && scene.len() == 3);
}

#[test]
fn the_volume_that_was_cut_counts_dropped_pieces() {
    let (mut scene, mut changes) = (Scene::new(), Changes::new());
    for y in [0, 5] {
        scene.insert(cube().mesh(), Transform::from_parts([0, y, 0], [0, 0, 0, 1], [4, 1, 2]).unwrap()).unwrap();
    }
    scene.limits_mut().min_volume = 3.0;
    scene.cut(&mut Cutter::new(), &plane(1.0, 0.0, 0.0, 1.0).into(), &CutOptions::default(), &mut changes).unwrap();
    assert_eq!((changes.cuts().len(), changes.dropped().len()), (2, 2));
    changes.cuts().for_each(|cut| assert_near([changes.cut_volume(&cut)], [8.0], 1e-6));
}

#[test]
fn a_child_goes_with_the_surface_that_it_sits_on_though_boxes_overlap() {
    // The cut meets the bar's top at x = 7, and its bottom at x = 1.
    let (scene, pieces) = pieces_of(&cuboid([0.0; 3], [8.0, 1.0, 1.0]), at(0.0, 0.0, 0.0), plane(-1.0, 6.0, 0.0, -1.0));
    let carrier = |x: f64, y: f64| scene.carrier(pieces.clone(), [x, y, 0.5]);
    assert_eq!([carrier(6.5, 1.1), carrier(7.5, 1.1)], [pieces[0], pieces[1]].map(Some));
    assert_eq!([carrier(0.5, -0.1), carrier(1.5, -0.1)], [pieces[0], pieces[1]].map(Some));
    // Inside, both caps are as near.
    assert_eq!([carrier(4.0, 0.51), carrier(4.0, 0.49)], [pieces[0], pieces[1]].map(Some));
    assert_eq!(carrier(1e9, 0.5), Some(pieces[1]));
}

#[test]
fn a_child_goes_with_an_island_that_is_within_another() {
    let soup = ring().and(cuboid([1.4, 1.4, 0.0], [1.6, 1.6, 1.0]));
    let (scene, pieces) = pieces_of(&soup, at(0.0, 0.0, 0.0), plane(0.0, 0.0, 1.0, 0.5));
    let width = |point: [f64; 3]| scene.get(scene.carrier(pieces.clone(), point).unwrap()).unwrap().bounds().size()[0];
    assert_near([width([1.35, 1.5, 0.8]), width([1.05, 1.5, 0.8])], [0.2, 3.0], 1e-6);
}

#[test]
fn a_child_on_a_surface_goes_with_that_piece_under_any_transform() {
    for_seeds(20, |random| {
        let scale = [random.between(0.2, 5.0), -1.0, random.between(0.2, 5.0)];
        let to_world = Transform::from_parts(random.point(9.0), [0.1, 0.5, 0.3, random.unit()], scale).unwrap();
        let soup = bumpy_sphere(500, 0.1);
        let bounds = soup.mesh().bounds().transformed(&to_world);
        let (scene, pieces) = pieces_of(&soup, to_world, random.plane_near(&bounds, 0.02));
        let hits: Vec<_> = (0..40).filter_map(|_| scene.pick(random.ray_into(&bounds))).collect();
        assert!(pieces.len() >= 2 && !hits.is_empty());
        for hit in hits.iter().filter(|hit| hit.triangle().is_some()) {
            let above = [0, 1, 2].map(|k| hit.point()[k] + 1e-4 * hit.face_normal()[k]);
            assert_eq!(scene.carrier(pieces.clone(), above), Some(hit.object));
        }
    });
}

#[test]
fn what_has_left_the_scene_carries_nothing() {
    let (mut scene, pieces) = pieces_of(&cube(), at(0.0, 0.0, 0.0), plane(1.0, 0.0, 0.0, 0.5));
    scene.remove(pieces[0]).unwrap();
    assert_eq!(scene.carrier(pieces.clone(), [0.9, 0.5, 0.5]), Some(pieces[1]));
    assert_eq!(scene.carrier([pieces[0]], [0.9, 0.5, 0.5]), None);
    assert_eq!(scene.carrier(pieces, [0.0, 0.0, f64::NAN]), None);
}
