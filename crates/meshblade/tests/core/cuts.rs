use meshblade::{CutOptions, Cutter, Mesh, Outcome, OutlineKind, Outlines, Pieces, Shape, Side, Transform};
use meshblade_testkit::check::{self, volumes};
use meshblade_testkit::shapes::{bumpy_sphere, cube, cuboid, fork, torus_knot, voxels};
use meshblade_testkit::{Random, Soup};

use crate::{assert_near, cut, cut_with, plane};

fn cap_area(mesh: &Mesh) -> f64 {
    check::surface(&check::skin_and_caps(mesh)[1])
}

#[test]
fn a_cube_is_cut_through_faces_edges_and_corners() {
    let mesh = cube().mesh();
    assert_eq!(volumes(&cut(&mesh, plane(1.0, 0.0, 0.0, 0.25))), [0.25, 0.75]);
    assert_eq!(volumes(&cut(&mesh, plane(1.0, -1.0, 0.0, 0.0))), [0.5, 0.5]);
    assert_eq!(volumes(&cut(&mesh, plane(1.0, 1.0, 1.0, 1.0))), [0.1667, 0.8333]);
}

#[test]
fn a_miss_builds_nothing_and_names_the_side() {
    let (mesh, mut pieces) = (cube().mesh(), Pieces::new());
    let touching = [
        (plane(1.0, 0.0, 0.0, 1.0), Side::Back),
        (plane(1.0, 1.0, 1.0, 1e-7), Side::Front),
        (plane(0.0, 1.0, 0.0, -5.0), Side::Front),
    ];
    for (plane, side) in touching {
        let outcome = Cutter::new().cut(&mesh, &plane.into(), &CutOptions::default(), &mut pieces).unwrap();
        assert!(matches!(outcome, Outcome::Missed(sides) if sides.get(0) == Some(side)) && pieces.is_empty());
    }
}

#[test]
fn the_same_plane_twice_cuts_once() {
    let slanted = plane(0.3, 0.5, -0.7, 0.1);
    assert!(cut(&torus_knot(2000).mesh(), slanted).iter().all(|piece| cut(&piece.mesh, slanted).is_empty()));
}

#[test]
fn a_face_in_the_plane_goes_to_the_piece_that_it_faces_away_from() {
    let pieces = cut(&fork().mesh(), plane(0.0, 1.0, 0.0, 1.0));
    assert_eq!(volumes(&pieces), [3.0, 4.0]);
    assert_eq!(pieces.iter().map(|piece| cap_area(&piece.mesh)).collect::<Vec<_>>(), [2.0, 2.0]);
}

#[test]
fn nested_holes_are_left_open_and_marked() {
    let boxed = |low: f64| cuboid([low; 3], [8.0 - low; 3]);
    let mesh = boxed(0.0).and(boxed(1.0).inverted()).and(boxed(2.0)).and(boxed(3.0).inverted()).mesh();
    let (level, mut outlines) = (plane(0.0, 0.0, 1.0, 4.0), Outlines::new());
    let pieces = cut(&mesh, level);
    assert_eq!(cap_area(&pieces[0].mesh), 64.0 - 36.0 + 16.0 - 4.0);
    let report = Cutter::new()
        .section(&mesh, &Transform::IDENTITY, &level.into(), &CutOptions::default(), &mut outlines)
        .unwrap();
    assert!(report == pieces.report() && report.capped == 4 && outlines.iter().eq(pieces.outlines().iter()));
    let signed_area = |points: &[[f32; 3]]| {
        (0..points.len())
            .map(|at| (points[at], points[(at + 1) % points.len()]))
            .map(|(a, b)| a[0] * b[1] - a[1] * b[0])
            .sum::<f32>()
            / 2.0
    };
    let found: Vec<_> = outlines.iter().map(|outline| (outline.kind, signed_area(outline.points))).collect();
    assert_eq!(
        found,
        [(OutlineKind::Outer, 64.0), (OutlineKind::Hole, -36.0), (OutlineKind::Outer, 16.0), (OutlineKind::Hole, -4.0)]
    );
}

#[test]
fn ten_thousand_holes_are_capped_exactly() {
    let holes = (0..10_000).map(|at| [f64::from(at % 100), f64::from(at / 100), 0.0]);
    let mesh = holes
        .fold(cuboid([-1.0; 3], [101.0, 101.0, 2.0]), |all, [x, y, z]| {
            all.and(cuboid([x, y, z], [x + 0.5, y + 0.5, 1.0]).inverted())
        })
        .mesh();
    let pieces = cut(&mesh, plane(0.0, 0.0, 1.0, 0.4));
    assert_eq!((pieces.report().capped, pieces.report().forced_ears), (10_001, 0));
    assert_near([cap_area(&pieces[0].mesh)], [102.0 * 102.0 - 2500.0], 1e-3);
}

#[test]
fn a_comb_of_a_hundred_thousand_points_is_capped_exactly() {
    let pieces = cut(&voxels([12_500, 4, 1], |[x, y, _]| y == 0 || x % 2 == 0).mesh(), plane(0.0, 0.0, 1.0, 0.5));
    assert!(pieces.outlines().iter().next().unwrap().points.len() > 100_000);
    assert_near([cap_area(&pieces[0].mesh)], [12_500.0 * 2.5], 1e-3);
}

#[test]
fn several_planes_cut_in_one_call_and_one_side_can_be_kept() {
    let (mesh, planes) = (
        cube().mesh(),
        Shape::planes(&[plane(1.0, 0.0, 0.0, 0.5), plane(0.0, 1.0, 0.0, 0.25), plane(0.0, 0.0, 1.0, -1.0)]).unwrap(),
    );
    assert_eq!(volumes(&cut(&mesh, planes.clone())), [0.125, 0.125, 0.375, 0.375]);
    let kept = cut_with(&mesh, planes, |options| options.keep = Some(Side::Front));
    assert_eq!((volumes(&kept), kept[0].sides.iter().collect()), (vec![0.375], vec![Side::Front; 3]));
    assert!(Shape::planes(&[plane(1.0, 0.0, 0.0, 0.0); 129]).is_err());
}

#[test]
fn welding_removes_slivers_and_keeps_pieces_closed() {
    let (mesh, level) = (voxels([6, 6, 6], |_| true).mesh(), plane(0.0, 0.0, 1.0, 3.004));
    let count = |weld: f64| {
        cut_with(&mesh, level, |options| options.weld = weld)
            .iter()
            .map(|piece| piece.mesh.triangle_count())
            .sum::<usize>()
    };
    assert!(count(0.01) + 96 <= count(0.0));
    let welded = cut_with(&bumpy_sphere(3000, 0.1).mesh(), plane(0.3, 0.2, 1.0, 0.1), |options| options.weld = 0.02);
    let points = welded.outlines().iter().next().unwrap().points;
    let short =
        points.windows(2).filter(|pair| (0..3).map(|k| (pair[0][k] - pair[1][k]).powi(2)).sum::<f32>() < 1e-4).count();
    assert_eq!(short, 0);
}

/// Cuts the piece with the most volume through its middle, again and again.
fn dice(soup: &Soup, cuts: usize) -> Vec<Mesh> {
    let (mut random, mut cutter, mut pieces) = (Random::new(7), Cutter::new(), Pieces::new());
    let mut all = vec![(soup.textured_mesh().mass(), soup.textured_mesh())];
    while all.len() <= cuts {
        let largest = (0..all.len()).max_by(|a, b| all[*a].0.volume().total_cmp(&all[*b].0.volume())).unwrap();
        let through = meshblade::Plane::from_point_normal(all[largest].0.center(), random.direction()).unwrap();
        assert_eq!(
            cutter.cut(&all.swap_remove(largest).1, &through.into(), &CutOptions::default(), &mut pieces),
            Ok(Outcome::Cut)
        );
        all.extend(pieces.drain().map(|piece| (piece.mesh.mass(), piece.mesh)));
    }
    all.into_iter().map(|entry| entry.1).collect()
}

#[test]
fn a_thousand_cuts_leave_closed_pieces_that_add_up() {
    let soup = torus_knot(4800);
    let pieces: Vec<_> = dice(&soup, 1000).iter().map(Soup::of).collect();
    assert!(pieces.len() == 1001 && pieces.iter().all(|piece| check::open_edges(piece) == 0));
    assert_near([pieces.iter().map(check::volume).sum::<f64>() / check::volume(&soup)], [1.0], 1e-5);
}

#[test]
fn five_hundred_cuts_breed_no_needless_vertices() {
    let triangles: usize = dice(&bumpy_sphere(4800, 0.05), 500).iter().map(Mesh::triangle_count).sum();
    // Manifold holds 27,000 to 27,600, by the planes. A slicer that splits every made edge holds over 100,000.
    assert!(triangles <= 27_500, "{triangles}");
}

#[test]
fn bad_options_are_errors() {
    let cut = |change: fn(&mut CutOptions)| {
        Cutter::new().cut(
            &cube().mesh(),
            &plane(1.0, 0.0, 0.0, 0.5).into(),
            &crate::options(change),
            &mut Pieces::new(),
        )
    };
    assert!(cut(|options| options.weld = f64::NAN).is_err() && cut(|options| options.contact = -1.0).is_err());
}
