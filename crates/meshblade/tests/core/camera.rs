use meshblade::{Camera, DepthRange, Plane, Projection, Scene, Side, Transform};
use meshblade_testkit::shapes::cuboid;
use meshblade_testkit::vector::unit;

use crate::{assert_near, cut, plane};

const SIZE: [f64; 2] = [800.0, 400.0];

fn camera(projection: Projection) -> Camera {
    Camera::look_at([0, 0, 10], [0, 0, 0], [0, 1, 0], projection, SIZE).unwrap()
}

#[test]
fn pixels_count_from_the_top_left() {
    assert_near(
        camera(Projection::Perspective(90f64.to_radians())).ray([0, 0]).direction(),
        unit([-2.0, 1.0, -1.0]),
        1e-12,
    );
    assert_near(camera(Projection::Orthographic(4.0)).ray([800, 400]).at(10.0), [4.0, -2.0, 0.0], 1e-12);
}

#[test]
fn engines_matrices_give_the_rays_of_a_look_at() {
    let view = Transform::from_translation([0, 0, -10]).unwrap().to_columns();
    let perspective =
        |zz: f64, zw: f64| [[0.5, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, zz, -1.0], [0.0, 0.0, zw, 0.0]];
    let orthographic =
        |zz: f64, zw: f64| [[0.25, 0.0, 0.0, 0.0], [0.0, 0.5, 0.0, 0.0], [0.0, 0.0, zz, 0.0], [0.0, 0.0, zw, 1.0]];
    let (wide, flat) = (camera(Projection::Perspective(90f64.to_radians())), camera(Projection::Orthographic(4.0)));
    // Each sees from depth 1; the reversed perspective has no far plane, and the others end at depth 21.
    let cases = [
        (perspective(-1.1, -2.1), DepthRange::MinusOneToOne, wide, false),
        (perspective(-1.05, -1.05), DepthRange::ZeroToOne, wide, false),
        (perspective(0.0, 1.0), DepthRange::OneToZero, wide, true),
        (orthographic(-0.1, -1.1), DepthRange::MinusOneToOne, flat, false),
        (orthographic(0.05, 1.05), DepthRange::OneToZero, flat, false),
    ];
    let slab = |z: f64| cuboid([-99.0, -99.0, z - 0.1], [99.0, 99.0, z]).mesh();
    for (projection, depth, wanted, is_endless) in cases {
        let found = Camera::from_matrices(view, projection, depth, SIZE).unwrap();
        let point = |camera: &Camera, z: f64| slab(z).pick(camera.ray([123, 321])).map(|hit| hit.point());
        assert_near(point(&found, 0.0).unwrap(), point(&wanted, 0.0).unwrap(), 1e-4);
        assert_eq!([9.2, 8.9, -10.9, -11.1].map(|z| point(&found, z).is_some()), [false, true, true, is_endless]);
    }
}

#[test]
fn a_swipe_cuts_within_its_stroke_and_range_and_its_front_is_on_its_left() {
    let block = cuboid([-1.0; 3], [1.0; 3]).mesh();
    for camera in [camera(Projection::Perspective(0.8)), camera(Projection::Orthographic(6.0))] {
        let pieces = cut(&block, camera.swipe([0, 200], [800, 200]));
        assert_eq!(pieces[0].sides.get(0), Some(Side::Front));
        assert_near(pieces[0].push(), [0.0, 1.0, 0.0], 1e-12);
        assert_near(pieces[0].mesh.mass().center(), [0.0, 0.5, 0.0], 1e-6);
        assert!(cut(&block, camera.swipe([0, 200], [200, 200])).is_empty());
        assert!(cut(&block, camera.swipe([400, 200], [400, 200])).is_empty());
        assert!(cut(&block, camera.swipe([f64::NAN, 0.0], [400.0, 200.0])).is_empty());
        let within = |near, far| cut(&block, camera.with_range(near, far).unwrap().swipe([0, 200], [800, 200])).len();
        assert_eq!([within(0.0, 8.0), within(8.0, 12.0), within(12.0, 50.0)], [0, 2, 0]);
    }
}

#[test]
fn a_finger_has_its_radius_in_pixels() {
    let mut scene = Scene::new();
    scene.insert(cuboid([0.0, -1.0, -0.001], [0.001, 1.0, 0.0]).mesh(), Transform::IDENTITY).unwrap();
    for camera in [camera(Projection::Perspective(0.8)), camera(Projection::Orthographic(6.0))] {
        assert_eq!([9.0, 11.0].map(|radius| scene.hits_any(camera.finger([390, 200], radius).unwrap())), [false, true]);
    }
}

#[test]
fn planes_know_sides_and_crossings_and_survive_a_mirror() {
    let level = Plane::from_points([0, 2, 0], [0, 2, 1], [1, 2, 0]).unwrap();
    assert_eq!(level, plane(0.0, 3.0, 0.0, 6.0));
    assert_eq!([3.0, 2.05, 1.0].map(|y| level.side([0.0, y, 0.0], 0.1)), [Some(Side::Front), None, Some(Side::Back)]);
    assert_eq!(level.crossing([0, 0, 0], [4, 8, 0]), Some((0.25, [1.0, 2.0, 0.0])));
    assert_eq!(level.crossing([0, 0, 0], [4, 1, 0]), None);
    let mirror = Transform::from_parts([0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0], [1.0, -2.0, 1.0]).unwrap();
    assert_near([level.transformed(&mirror).distance(mirror.point([5, 3, 5]))], [2.0], 1e-12);
    assert!(Plane::from_points([0, 0, 0], [1, 1, 1], [2, 2, 2]).is_err() && Plane::new([0, 0, 0], 1).is_err());
}
