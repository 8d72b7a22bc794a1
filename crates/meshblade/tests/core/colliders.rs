//! Convex hulls that cover a piece.

use meshblade::{Mesh, Model, Transform};
use meshblade_testkit::concave::{bulk, height_above, mug, point_on, points_inside, solid, tilted_u, torus};
use meshblade_testkit::shapes::{bumpy_sphere, cube, cuboid, fork, tube};
use meshblade_testkit::vector::{length, wide};
use meshblade_testkit::{Random, Soup, check, hostile, rig};

use crate::{cut, for_seeds, keeping, plane};

/// Checks what holds for any mesh: the limits, that each hull is a convex solid, and that the surface is covered.
fn colliders(mesh: &Mesh, limit: usize) -> Vec<Soup> {
    let hulls: Vec<_> = mesh.colliders(limit).unwrap().into_iter().map(solid).collect();
    assert!((1..=limit).contains(&hulls.len()));
    let (surface, slack, mut random) = (Soup::of(mesh), slack(mesh), Random::new(0));
    for hull in hulls.chunks(1) {
        assert!((4..=64).contains(&hull[0].positions.len()));
        assert!(check::open_edges(&hull[0]) == 0 && check::volume(&hull[0]) > 0.0);
        assert!(hull[0].positions.iter().all(|point| height_above(hull, wide(*point)) <= slack));
    }
    let vertices = surface.positions.iter().step_by(1 + surface.positions.len() / 200).map(|point| wide(*point));
    for point in vertices.chain((0..100).map(|_| point_on(&surface, &mut random))) {
        let height = height_above(&hulls, point);
        assert!(height <= slack, "{point:?} is {height} outside, and {slack} is allowed");
    }
    hulls
}

fn slack(mesh: &Mesh) -> f64 {
    4.0 * mesh.tolerance() + 1e-5 * length(mesh.bounds().size())
}

fn assert_filled(mesh: &Mesh, hulls: &[Soup], random: &mut Random) {
    for point in points_inside(&Soup::of(mesh), 200, random) {
        assert!(height_above(hulls, point) <= slack(mesh), "{point:?} is inside, and not covered");
    }
}

fn turned(soup: Soup, random: &mut Random) -> Soup {
    let [x, y, z] = random.point(1.0);
    soup.transformed(&Transform::from_parts(random.point(3.0), [x, y, z, 0.5], [1.0; 3]).unwrap())
}

#[test]
fn sixteen_hulls_fit_a_u_a_torus_and_a_mug_at_any_angle_and_their_pieces() {
    for (shape, most_bulk) in [(tilted_u(), 1.1), (torus(), 1.2), (mug(), 1.5)] {
        assert_eq!(check::open_edges(&shape), 0);
        for_seeds(4, |random| {
            let whole = turned(shape.clone(), random).mesh();
            let pieces = cut(&whole, random.plane_near(&whole.bounds(), 0.3));
            for mesh in pieces.iter().map(|piece| &piece.mesh).chain([&whole]) {
                let hulls = colliders(mesh, 16);
                assert_filled(mesh, &hulls, random);
                let found = bulk(&hulls, &Soup::of(mesh));
                assert!(found <= most_bulk, "{found} times the volume");
            }
        });
    }
}

#[test]
fn a_u_takes_three_hulls_even_inside_out() {
    for shape in [tilted_u(), tilted_u().inverted()] {
        let hulls = colliders(&shape.mesh(), 16);
        assert!(hulls.len() == 3 && bulk(&hulls, &shape) < 1.001);
    }
}

#[test]
fn a_convex_piece_gets_one_hull() {
    for_seeds(30, |random| {
        let ball = bumpy_sphere(20 + random.below(3000), 0.0);
        let shape = if random.below(2) == 0 { cube() } else { ball };
        let stretch = [(); 3].map(|()| random.between(0.1, 2.0));
        let whole = turned(shape.mapped(|point| [0, 1, 2].map(|k| point[k] * stretch[k])), random).mesh();
        let pieces = cut(&whole, random.plane_near(&whole.bounds(), 0.5));
        for mesh in pieces.iter().map(|piece| &piece.mesh).chain([&whole]) {
            let hulls = colliders(mesh, 16);
            assert_eq!(hulls.len(), 1);
            assert!(bulk(&hulls, &Soup::of(mesh)) < 1.2);
        }
    });
}

#[test]
fn the_collider_of_half_a_ball_keeps_to_its_side_of_the_cut() {
    let halves = cut(&bumpy_sphere(5000, 0.0).mesh(), plane(1.0, 0.0, 0.0, 0.0));
    assert!(colliders(&halves[0].mesh, 1)[0].positions.iter().all(|point| point[0] > -1e-4));
}

#[test]
fn any_solid_is_filled_at_any_limit() {
    for_seeds(60, |random| {
        let mesh = hostile::clean_solid(random).transformed(&hostile::placement(random)).mesh();
        let hulls = colliders(&mesh, random.choose(&[1, 2, 3, 8, 16, 40]));
        assert_filled(&mesh, &hulls, random);
    });
}

#[test]
fn any_dirty_mesh_is_covered() {
    for_seeds(200, |random| {
        let mesh = hostile::dirty_mesh(random).transformed(&hostile::placement(random)).mesh();
        colliders(&mesh, 1 + random.below(12));
    });
}

#[test]
fn flat_and_open_pieces_get_hulls_that_are_no_lumps() {
    let sheet = keeping(fork(), |corners| corners.iter().all(|corner| corner[2] == 0.0));
    let volume = |soup: &Soup| colliders(&soup.mesh(), 16).iter().map(check::volume).sum::<f64>();
    assert!(volume(&sheet) < 0.3);
    assert!(volume(&keeping(fork(), |corners| corners.iter().any(|corner| corner[1] > 0.0))) < 7.1);
    assert!(volume(&tube(4, 16)) < 6.3);
    for size in [[0.0, 1.0, 0.0], [0.0; 3]] {
        assert!(volume(&cuboid([2.0; 3], size.map(|x| x + 2.0))) < 0.001);
    }
}

#[test]
fn a_spike_too_thin_to_sample_gets_a_hull_of_its_own() {
    let mast = cube().and(cuboid([0.5, 0.5, 1.0], [0.501, 0.501, 3.0]));
    assert!(bulk(&colliders(&mast.mesh(), 4), &mast) < 1.01);
}

#[test]
fn crumbs_that_lie_far_apart_are_not_joined_by_a_rod() {
    let crumb = |x: f64| cuboid([x, 0.5, 0.5], [x + 0.01, 0.51, 0.51]);
    let shape = cuboid([0.0; 3], [10.0, 1.0, 1.0]).and(crumb(-0.5)).and(crumb(10.5));
    for hull in colliders(&shape.mesh(), 2) {
        assert!(check::volume(&hull) > 10.0 || length(hull.mesh().bounds().size()) < 1.0);
    }
}

#[test]
fn many_loose_shells_share_the_hulls() {
    let at = |at: i32| [at % 6, at / 6 % 6, at / 36].map(|x| f64::from(2 * x));
    let crumbs = (0..216).map(at).fold(Soup::default(), |all, min| all.and(cuboid(min, min.map(|x| x + 1.0))));
    assert_eq!(colliders(&crumbs.mesh(), 8).len(), 8);
    assert!(bulk(&colliders(&crumbs.mesh(), 256), &crumbs) < 1.1);
}

#[test]
fn colliders_follow_the_pose() {
    let bar = meshblade_testkit::shapes::voxels([12, 1, 1], |_| true).mapped(|point| point.map(|x| x / 6.0));
    let rigged = rig::chain(&bar, 4, [0.0, 2.0]);
    for_seeds(10, |random| {
        let posed = rigged.posed(&rig::bend(4, random.between(0.4, 0.8), 0.0)).unwrap();
        let hulls = colliders(&posed, 8);
        assert_filled(&posed, &hulls, random);
        assert!(hulls.len() > 1 && bulk(&hulls, &Soup::of(&posed)) < 1.3);
    });
}

#[test]
fn a_model_of_overlapping_parts_is_filled() {
    let parts = [cuboid([0.0; 3], [3.0, 1.0, 1.0]), cuboid([1.0, 0.5, 0.25], [2.0, 4.0, 0.75])];
    let builder = parts.iter().fold(Model::builder(), |model, part| model.part(&part.mesh(), Transform::default()));
    let model = builder.build().unwrap();
    let hulls = colliders(&model, 8);
    assert_filled(&model, &hulls, &mut Random::new(0));
    assert!(hulls.iter().map(check::volume).sum::<f64>() < 4.8);
}

#[test]
fn a_limit_of_none_or_of_too_many_is_an_error() {
    for limit in [0, 257, usize::MAX] {
        assert!(cube().mesh().colliders(limit).unwrap_err().to_string().contains("from 1 to 256"));
    }
}
