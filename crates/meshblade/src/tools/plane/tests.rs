//! What each stage of the plane tool gives for a cube.

use meshblade_testkit::shapes::{cube, cuboid, voxels};

use super::*;
use crate::testing::mesh_of;
use crate::tools::{Cutter, Pieces};

fn plane(normal: [i32; 3], offset: f64) -> Plane {
    Plane::new(normal, offset).unwrap()
}

fn section(
    mesh: &Mesh,
    plane: Plane,
    blade: Option<Blade>,
    options: CutOptions,
) -> Result<(PlaneTool, PlaneCut), Miss> {
    let (mut tool, cut) =
        (PlaneTool::default(), PlaneCut::new(mesh, &Transform::IDENTITY, &plane, blade.as_ref(), &options));
    tool.find_section(mesh, &cut).map(|()| (tool, cut))
}

fn across(mesh: &Mesh, plane: Plane) -> PlaneTool {
    section(mesh, plane, None, CutOptions::default()).unwrap().0
}

fn count(masks: impl Iterator<Item = u64>) -> u32 {
    masks.map(u64::count_ones).sum()
}

#[test]
fn classify_keeps_the_lid_and_the_floor_and_meets_the_walls() {
    let result = across(&mesh_of(&cube()), plane([0, 0, 1], 0.5)).classifier.result;
    assert_eq!(Side::BOTH.map(|side| count(result.kept.iter().map(|kept| kept[side]))), [2, 2]);
    assert_eq!(count(result.met.iter().map(|mask| mask.lanes)), 8);
}

#[test]
fn classify_calls_a_plane_along_a_face_a_miss() {
    let miss = |offset| section(&mesh_of(&cube()), plane([0, 0, 1], offset), None, CutOptions::default()).err();
    assert_eq!([miss(0.0), miss(1.0)], Side::BOTH.map(|side| Some(Miss { side: Some(side) })));
}

#[test]
fn crossings_on_both_sides_of_a_seam_share_their_point() {
    let crossings = across(&mesh_of(&cube().unshared()), plane([0, 0, 1], 0.25)).crossings;
    assert_eq!((crossings.edges.len(), crossings.points.len()), (16, 8));
    assert!(crossings.edges.iter().all(|crossing| crossing.t == 0.75) && crossings.uses.iter().all(|uses| *uses == 2));
}

#[test]
fn a_strip_crosses_an_earlier_cap_with_one_edge() {
    let mut pieces = Pieces::new();
    Cutter::new()
        .cut(&mesh_of(&voxels([8, 8, 1], |_| true)), &plane([0, 0, 1], 0.5).into(), &CutOptions::default(), &mut pieces)
        .unwrap();
    let PlaneTool { crossings, strips, .. } = across(&pieces[0].mesh, plane([1, 0, 0], 3.3));
    let on_cap: Vec<_> =
        strips.list.iter().filter(|strip| crossings.triangles[strip.triangle].triangle.face.is_cap()).collect();
    assert!(on_cap.len() == 1 && strips.crossings_of(on_cap[0]).len() > 2);
}

#[test]
fn a_weld_leaves_the_outline_no_short_edge() {
    let thin = mesh_of(&cuboid([0.0; 3], [0.1, 0.1, 1.0]));
    let outline_points = |weld| {
        let (tool, _) =
            section(&thin, plane([0, 0, 1], 0.2), None, CutOptions { weld, ..CutOptions::default() }).unwrap();
        tool.section.loops(Side::Back).points.len()
    };
    assert_eq!([outline_points(0.0), outline_points(0.03)], [8, 4]);
}

#[test]
fn the_outline_of_a_ring_is_one_region_with_a_hole() {
    let section = across(&mesh_of(&voxels([3, 3, 1], |[x, y, _]| (x, y) != (1, 1))), plane([0, 0, 1], 0.5)).section;
    let loops: Vec<_> =
        section.loops(Side::Front).closed.iter().map(|ring| (ring.doubled_area, ring.is_hole)).collect();
    assert_eq!(loops, [(18.0, false), (-2.0, true)]);
}

#[test]
fn sever_spares_the_post_that_the_blade_does_not_reach() {
    let posts = mesh_of(&cube().and(cuboid([3.0, 0.0, 0.0], [4.0, 1.0, 1.0])));
    let blade = Blade::new(&[[-1.0, -1.0, 0.5], [0.5, -1.0, 0.5], [0.5, 2.0, 0.5]]).unwrap();
    let (tool, _) = section(&posts, blade.plane, Some(blade), CutOptions::default()).unwrap();
    assert_eq!(tool.section.loops(Side::Back).closed.len(), 1);
    assert_eq!(count(tool.classifier.result.kept.iter().map(|kept| kept.front() & kept.back())), 8);
    let through_only = CutOptions { through_only: true, ..CutOptions::default() };
    assert_eq!(section(&posts, blade.plane, Some(blade), through_only).err(), Some(Miss { side: None }));
}

#[test]
fn fragments_replace_the_walls_and_one_cap_serves_both_sides() {
    let (mesh, mut edit) = (mesh_of(&cube()), Edit::default());
    let (mut tool, cut) = section(&mesh, plane([0, 0, 1], 0.5), None, CutOptions::default()).unwrap();
    assert_eq!(tool.write_edit(&mesh, &cut, &mut edit), 0);
    assert_eq!(Side::BOTH.map(|side| edit.triangles[side].len()), [12, 12]);
    assert_eq!((edit.caps.list.len(), edit.caps.points.len(), edit.caps.triangles.len()), (1, 8, 6));
    assert!(edit.parts_sides && edit.leaves_sides_connected);
}
