use meshblade::{Hull, Motion, Transform};
use meshblade_testkit::shapes::{bumpy_sphere, cube, cuboid, torus_knot};
use meshblade_testkit::vector::{area, dot, sub, unit, wide};
use meshblade_testkit::{Soup, check, hostile};

use crate::{assert_near, cut, for_seeds};

fn solid(hull: Hull) -> Soup {
    Soup { positions: hull.points, triangles: hull.triangles }
}

#[test]
fn a_box_has_its_textbook_mass_under_a_mirror_and_a_turn() {
    for_seeds(20, |random| {
        let [x, y, z] = random.point(1.0);
        let transform = Transform::from_parts([1000.0, 0.0, 0.0], [x, y, z, 0.5], [-1.0, 2.0, 3.0]).unwrap();
        let mass = cube().mesh().mass().transformed(&transform);
        assert_near([mass.volume()], [6.0], 1e-9);
        assert_near(mass.center(), transform.point([0.5; 3]), 1e-9);
        let (mut moments, turn) = mass.principal();
        let frame = Transform::from_parts([0.0; 3], turn, [1.0; 3]).unwrap();
        for (axis, moment) in [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map(|axis| frame.vector(axis)).into_iter().zip(moments)
        {
            assert_near(mass.inertia().map(|row| dot(row, axis)), axis.map(|x| x * moment), 1e-9);
        }
        moments.sort_by(f64::total_cmp);
        assert_near(moments, [2.5, 5.0, 6.5], 1e-9);
    });
}

#[test]
fn cached_integrals_give_the_mass_of_a_piece_built_afresh() {
    let mesh = torus_knot(5000).mesh();
    for_seeds(10, |random| {
        for piece in &cut(&mesh, random.plane_near(&mesh.bounds(), 0.5)) {
            let (found, wanted) = (piece.mesh.mass(), Soup::of(&piece.mesh).mesh().mass());
            assert_near([found.volume()], [check::volume(&Soup::of(&piece.mesh))], 1e-9);
            assert_near(found.center(), wanted.center(), 1e-9);
            (0..3).for_each(|k| assert_near(found.inertia()[k], wanted.inertia()[k], 1e-8));
        }
    });
}

#[test]
fn open_meshes_get_sensible_estimates() {
    let mut crate_ = cuboid([5.0; 3], [6.0, 7.0, 8.0]);
    crate_.triangles.truncate(10);
    let mass = crate_.mesh().mass();
    assert!(mass.is_estimate());
    assert_near([mass.volume(), mass.center()[2]], [6.0, 6.5], 1e-9);
    crate_.triangles.truncate(2);
    let sheet = crate_.mesh().mass();
    assert!(sheet.volume() > 0.0 && sheet.volume() < 0.2 && sheet.principal().0.iter().all(|moment| *moment > 0.0));
    assert_near(sheet.center(), [5.0, 6.0, 6.5], 1e-9);
}

#[test]
fn a_piece_inherits_its_spinning_parents_velocity() {
    let parent = Motion { center: [1.0, 0.0, 0.0], linear: [0.0, 0.0, 5.0], angular: [0.0, 0.0, 2.0] };
    assert_eq!(parent.inherited([2.0, 0.0, 0.0]).pushed([4.0, 0.0, 0.0], 3.0).linear, [3.0, 2.0, 5.0]);
}

#[test]
fn a_hull_holds_every_point_when_its_limit_does_not_bind() {
    for_seeds(100, |random| {
        let soup = hostile::clean_solid(random);
        let hull = solid(soup.mesh().hull(4096).unwrap());
        assert_eq!(check::open_edges(&hull), 0);
        assert!(
            hull.corners()
                .all(|face| soup.positions.iter().all(|point| dot(area(face), sub(wide(*point), face[0])) < 1e-5))
        );
    });
    assert_eq!(cube().mesh().hull(Hull::DEFAULT_LIMIT).unwrap().points.len(), 8);
}

#[test]
fn a_limited_hull_keeps_nearly_all_the_volume() {
    let ball = bumpy_sphere(20_000, 0.0);
    let hull = solid(ball.mesh().hull(Hull::DEFAULT_LIMIT).unwrap());
    assert_eq!((hull.positions.len(), hull.triangles.len()), (129, 254));
    assert!(check::volume(&hull) > 0.94 * check::volume(&ball));
    assert!(ball.mesh().hull(3).is_err());
}

#[test]
fn a_flat_shard_a_line_and_a_point_get_hulls_with_volume() {
    for size in [[1.0, 1.0, 0.0], [0.0, 1.0, 0.0], [0.0; 3]] {
        let hull = solid(cuboid([2.0; 3], size.map(|x| x + 2.0)).mesh().hull(20).unwrap());
        assert!(
            (1e-30..0.02).contains(&check::volume(&hull)) && hull.corners().all(|face| unit(area(face))[0].is_finite())
        );
    }
}

#[test]
fn a_large_mesh_keeps_its_tips_and_its_volume_in_a_limited_hull() {
    for_seeds(6, |random| {
        let (stretch, [x, y, z]) = ([(); 3].map(|()| random.choose(&[0.1, 1.0, 5.0])), random.point(1.0));
        let placement = Transform::from_parts(random.point(10.0), [x, y, z, 0.5], stretch).unwrap();
        let mut ball = bumpy_sphere(8000, 0.05);
        let tip = random.below(ball.positions.len());
        ball.positions[tip] = ball.positions[tip].map(|x| 1.5 * x);
        let soup = ball.and(cuboid([-0.4, -0.4, 0.0], [0.4, 0.4, random.choose(&[0.5, 9.0])])).transformed(&placement);
        let [limited, whole] = [Hull::DEFAULT_LIMIT, 4096].map(|limit| solid(soup.mesh().hull(limit).unwrap()));
        assert!(limited.positions.contains(&soup.positions[tip]) || !whole.positions.contains(&soup.positions[tip]));
        assert!(check::volume(&limited) > 0.96 * check::volume(&whole));
    });
}

#[test]
fn a_large_mesh_with_few_corners_gets_them_all() {
    let prism = meshblade_testkit::shapes::tube(60, 48).mesh();
    assert_eq!(prism.hull(Hull::DEFAULT_LIMIT).unwrap(), prism.hull(4096).unwrap());
}

#[test]
fn a_hull_loses_no_corner_of_a_slanting_cap() {
    let ring = meshblade_testkit::concave::torus().mesh();
    for_seeds(100, |random| {
        let plane = meshblade::Plane::new(random.direction(), 0.9).unwrap();
        let piece = &cut(&ring, plane)[0].mesh;
        let (hull, soup) = ([solid(piece.hull(256).unwrap())], Soup::of(piece));
        let height = |point: &[f32; 3]| meshblade_testkit::concave::height_above(&hull, wide(*point));
        assert!(hull[0].positions.len() == 256 || soup.positions.iter().all(|point| height(point) < 1e-3));
    });
}
