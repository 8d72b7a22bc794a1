//! The stages after the seam, driven by edits that no tool wrote.

use meshblade_testkit::shapes::{bumpy_sphere, cube, cuboid};

use super::*;
use crate::ids::{CutPointId, ShellId};
use crate::math::vector::basis;
use crate::mesh::Pose;
use crate::testing::mesh_of;

/// Keeps every triangle, on the side that its first corner gives it.
fn sorting(mesh: &Mesh, side_of: impl Fn([f32; 3]) -> Side) -> Edit {
    let mut edit = Edit { parts_sides: true, push: Some([1.0, 0.0, 0.0]), ..Edit::default() };
    for (id, live) in mesh.data.clusters.with_ids() {
        let mut kept = BySide::new(0, 0);
        bits(live.lanes).for_each(|lane| kept[side_of(mesh.corners(id, lane)[0])] |= 1 << lane);
        edit.kept.push(kept);
    }
    edit.vertices.reset(mesh, &mut CutPoints::default(), true);
    edit
}

fn pieces(mesh: &Mesh, edit: &mut Edit, options: PieceOptions) -> Vec<BuiltPiece> {
    let mut pieces = Vec::new();
    PieceBuilder::default().build(mesh, edit, &options, |piece| pieces.push(piece)).unwrap();
    pieces
}

fn sizes(pieces: &[BuiltPiece]) -> Vec<usize> {
    pieces.iter().map(|piece| piece.mesh.triangle_count()).collect()
}

#[test]
fn a_large_piece_shares_its_parents_block_and_a_crumb_frees_it() {
    let mesh = mesh_of(&bumpy_sphere(2000, 0.0).mapped(|[x, y, z]| [x + 5.0, y, z]).and(cube()));
    let mut edit = sorting(&mesh, |[x, ..]| if x > 2.0 { Side::Front } else { Side::Back });
    let [large, crumb] = &pieces(&mesh, &mut edit, PieceOptions::default())[..] else { panic!("two sides") };
    let shares_block = |piece: &BuiltPiece| std::sync::Arc::ptr_eq(&piece.mesh.data.blocks[0], &mesh.data.blocks[0]);
    assert!(shares_block(large) && !shares_block(crumb));
    assert!(large.mesh.bounds().min[0] > 3.9 && crumb.mesh.bounds().max == [1.0; 3]);
    assert_eq!((large.push, crumb.push), ([1.0, 0.0, 0.0], [-1.0, 0.0, 0.0]));
}

#[test]
fn shells_that_touch_or_nest_are_one_island_and_a_distant_one_is_another() {
    let (touching, void) = (cuboid([1.0, 0.2, 0.2], [2.0, 0.8, 0.8]), cuboid([0.2; 3], [0.6; 3]).inverted());
    let mesh = mesh_of(&cube().and(touching).and(void).and(cuboid([2.5, 0.0, 0.0], [3.0; 3])));
    let islands = |contact| {
        let options = PieceOptions { seeks_islands: true, contact, ..PieceOptions::default() };
        sizes(&pieces(&mesh, &mut sorting(&mesh, |_| Side::Front), options))
    };
    assert_eq!((islands(0.0), islands(0.6)), (vec![36, 12], vec![48]));
}

#[test]
fn a_vertex_blends_three_others_and_lands_on_its_point_in_the_pose() {
    let (positions, uvs) = ([[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]], [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
    let weights = [[1.0, 0.0, 0.0]; 3];
    let rest = Mesh::builder(&positions, &[0u16, 1, 2]).uvs(0, &uvs).skin(&[[0, 0, 0], [1, 0, 0], [2, 0, 0]], &weights);
    let raised = |z: f64| [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, z, 1.0]];
    let mesh = rest.build().unwrap().posed(&Pose::new().with_joints(&[0.0, 2.0, 8.0].map(raised)).unwrap()).unwrap();

    let (blend, mut vertices) = (Blend::in_triangle([0, 1, 2].map(VertexId), 0.5, 0.125), NewVertices::default());
    let point = CutPoint {
        position: [2.0, 0.5, 2.0],
        blend,
        shell: ShellId(0),
        triangle: (ClusterId(0), 0),
        heir: Side::Front,
    };
    vertices.reset(&mesh, &mut [point].into_iter().collect(), true);
    let [front, back] = Side::BOTH.map(|side| vertices.add_on_surface(&mesh, CutPointId(0), &blend, side));
    assert_eq!(vertices.record(&mesh, front), [2.0, 0.5, 0.0, 1.0, 0.0, 2.0, 0.5, 0.375, 0.125, 0.5, 0.125]);
    assert_eq!(mesh.pose().unwrap().position(&mesh.data.layout, back, vertices.record(&mesh, back)), point.position);
    assert_ne!(vertices.topology(&mesh, front).point, vertices.topology(&mesh, back).point);
}

#[test]
fn a_cap_takes_its_normal_and_uvs_from_the_face_of_the_tool() {
    let mesh = mesh_of(&cube());
    let mut edit = sorting(&mesh, |_| Side::Front);
    let point = CutPoint {
        position: [0.25, 0.5, 0.0],
        blend: Blend::on_edge([0, 1].map(VertexId), 0.5),
        shell: ShellId(0),
        triangle: (ClusterId(0), 0),
        heir: Side::Front,
    };
    edit.vertices.reset(&mesh, &mut [point].into_iter().collect(), true);
    let (vertex, normal) = (edit.vertices.vertex_end(), [0.0, 0.0, 1.0]);
    let (sides, face) = (BySide::new(true, false), ToolFace { normal, axes: basis(normal) });
    edit.caps.points.push(CutPointId(0));
    edit.caps.list.push(CapPatch {
        sides,
        outline: 0..1,
        points: 0..1,
        triangles: 0..0,
        face,
        is_inside_out: false,
        curvature: None,
    });
    let cap = Cap { uv: CapUv::Scale(2.0), ..Cap::default() };
    CapWriter::default().write_caps(&mesh, &mut edit, &cap, &Transform::IDENTITY, &mesh.data);
    assert_eq!(edit.vertices.record(&mesh, vertex)[3..], [0.0, 0.0, -1.0, 0.5, 1.0]);
}
