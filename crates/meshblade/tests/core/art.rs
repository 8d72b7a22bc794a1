//! Meshes that are not clean solids.

use meshblade::{Bridge, OutlineKind, Pieces};
use meshblade_testkit::check::{self, volumes};
use meshblade_testkit::shapes::{cube, cuboid, tube, voxels};
use meshblade_testkit::{Random, Soup};

use crate::{assert_near, cut, cut_with, plane};

fn cap_area(pieces: &Pieces) -> f64 {
    check::surface(&check::skin_and_caps(&pieces[0].mesh)[1])
}

fn without(mut soup: Soup, gone: impl Fn([f32; 3]) -> bool) -> Soup {
    soup.triangles.retain(|triangle| !triangle.iter().all(|at| gone(soup.positions[*at as usize])));
    soup
}

#[test]
fn a_tube_gets_caps_across_and_none_along() {
    let mesh = tube(4, 32).mesh();
    assert_near([cap_area(&cut(&mesh, plane(1.0, 0.0, 0.0, 0.7)))], [3.1214], 1e-3);
    let along = cut(&mesh, plane(0.0, 1.0, 0.0, 0.1));
    assert_eq!((cap_area(&along), along.report().open), (0.0, 2));
    assert!(along.outlines().iter().all(|outline| outline.kind == OutlineKind::Open));
}

#[test]
fn a_sheet_stays_a_sheet_even_when_every_gap_may_be_bridged() {
    let sheet = without(voxels([4, 4, 1], |_| true), |_| false);
    let sheet = Soup {
        triangles: sheet
            .triangles
            .iter()
            .copied()
            .filter(|triangle| triangle.iter().all(|at| sheet.positions[*at as usize][2] == 0.0))
            .collect(),
        ..sheet
    };
    for mesh in [sheet.mesh(), sheet.clone().and(sheet.inverted()).mesh()] {
        let pieces = cut_with(&mesh, plane(1.0, 0.2, 0.0, 1.7), |options| options.bridge = Bridge::Always);
        assert_eq!((pieces.len(), cap_area(&pieces)), (2, 0.0));
    }
}

#[test]
fn gaps_are_bridged_as_the_option_says() {
    let torn =
        |width: f32| without(voxels([9; 3], |_| true), |[x, _, z]| z == 0.0 && (0.0..=width).contains(&x)).mesh();
    let capped = |width: f32, bridge: Bridge| {
        let pieces = cut_with(&torn(width), plane(0.0, 1.0, 0.0, 4.5), |options| options.bridge = bridge);
        assert_eq!(pieces.report().bridged + pieces.report().open, 1);
        cap_area(&pieces)
    };
    assert_eq!(
        [Bridge::Never, Bridge::Short, Bridge::UpTo(0.9), Bridge::UpTo(1.1)].map(|bridge| capped(1.0, bridge)),
        [0.0, 81.0, 0.0, 81.0]
    );
    let trough = without(voxels([9, 9, 1], |_| true), |[_, _, z]| z == 0.0).mesh();
    let areas = [Bridge::Short, Bridge::Always]
        .map(|bridge| cap_area(&cut_with(&trough, plane(0.0, 1.0, 0.0, 4.5), |options| options.bridge = bridge)));
    assert_eq!(areas, [0.0, 9.0]);
}

#[test]
fn seams_that_differ_by_rounding_get_a_whole_cap() {
    let (mut soup, mut random) = (voxels([5; 3], |_| true).unshared(), Random::new(1));
    soup.positions.as_flattened_mut().iter_mut().for_each(|x| *x += random.between(-1e-5, 1e-5) as f32);
    let pieces = cut(&soup.mesh(), plane(0.0, 0.0, 1.0, 2.3));
    assert_near([cap_area(&pieces)], [25.0], 1e-3);
    assert_eq!((pieces.report().bridged, pieces.report().open), (1, 0));
}

#[test]
fn t_junctions_and_a_flipped_face_get_a_whole_cap() {
    let fine_lid = without(voxels([4; 3], |_| true), |[_, _, z]| z != 4.0);
    let fine_lid = Soup {
        triangles: fine_lid
            .triangles
            .iter()
            .copied()
            .filter(|triangle| triangle.iter().all(|at| fine_lid.positions[*at as usize][2] == 4.0))
            .collect(),
        ..fine_lid
    };
    let junctions = without(cuboid([0.0; 3], [4.0; 3]), |[_, _, z]| z == 4.0).and(fine_lid);
    assert_near([cap_area(&cut(&junctions.mesh(), plane(1.0, 0.0, 0.0, 1.3)))], [16.0], 1e-4);
    let mut flipped = voxels([6; 3], |_| true);
    let crossed = flipped
        .corners()
        .position(|corners| corners.iter().any(|p| p[0] == 2.0) && corners.iter().any(|p| p[0] == 3.0))
        .unwrap();
    flipped.triangles[crossed].swap(0, 1);
    assert_near([cap_area(&cut(&flipped.mesh(), plane(1.0, 0.0, 0.0, 2.4)))], [36.0], 1e-4);
}

#[test]
fn overlapping_doubled_and_inside_out_shells_are_filled() {
    let level = plane(0.0, 0.0, 1.0, 0.5);
    let overlapping = cuboid([0.0; 3], [2.0, 2.0, 1.0]).and(cuboid([0.5, 0.5, 0.25], [1.5, 1.5, 0.75]));
    assert_eq!(cap_area(&cut(&overlapping.mesh(), level)), 5.0);
    assert_eq!(volumes(&cut(&cube().and(cube()).mesh(), level)), [1.0, 1.0]);
    let inside_out = cut(&cube().inverted().mesh(), level);
    assert_eq!((volumes(&inside_out), cap_area(&inside_out)), (vec![-0.5, -0.5], 1.0));
}

#[test]
fn a_fin_on_a_solid_leaves_its_cap_whole() {
    let fin = Soup { positions: vec![[1.0, 1.0, 0.0], [1.0, 1.0, 1.0], [3.0, 2.0, 0.9]], triangles: vec![[0, 1, 2]] };
    for soup in [cube().and(fin.clone()), cube().and(fin.inverted())] {
        let pieces = cut(&soup.mesh(), plane(0.0, 0.0, 1.0, 0.5));
        assert_eq!((cap_area(&pieces), pieces.report().open), (1.0, 1));
    }
}

#[test]
fn an_outline_that_crosses_itself_is_reported_and_still_closes() {
    let twisted = cube().mapped(|[x, y, z]| [if y > 0.5 { 1.0 - x } else { 2.0 * x }, y, z]);
    assert!(cut(&twisted.mesh(), plane(0.0, 0.0, 1.0, 0.3)).report().forced_ears > 0);
}
