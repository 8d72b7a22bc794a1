//! The hole that an impact's cells leave.
//!
//! In: the diagram. Out: the union of its cells as a tool, which carves the rest of the mesh in one piece.
//!
//! Its surface is the faces that have no cell beyond them. A corner is named by the four cells or faces of the box
//! that meet there, so the cells that share it use one position.

use std::collections::BTreeMap;

use super::convex::CellCorner;
use super::diagram::Diagram;
use crate::error::Result;
use crate::math::vector::to_f32;
use crate::mesh::Mesh;
use crate::tools::Tool;

/// The corners of one face, anticlockwise from outside.
fn round_face<'a>(corners: &'a [CellCorner], first: &'a CellCorner, face: u32) -> impl Iterator<Item = &'a CellCorner> {
    let next = move |corner: &&CellCorner| {
        let before = corner.face_after(corner.face_after(face)?)?;
        corners.iter().find(|next| next.face_after(face) == Some(before)).filter(|next| next.faces != first.faces)
    };
    std::iter::successors(Some(first), next).take(corners.len())
}

/// In the mesh's space. Faces from `cell_count` on are the guards' and the box's.
pub(super) fn tool_of(diagram: &Diagram, cell_count: usize) -> Result<Tool> {
    let (mut numbers, mut positions, mut triangles) = (BTreeMap::new(), Vec::new(), Vec::new());
    for cell in &diagram.cells {
        let corners = diagram.corners_of(cell);
        let mut number_of = |corner: &CellCorner| {
            let mut name = [corner.faces[0], corner.faces[1], corner.faces[2], cell.seed as u32];
            name.sort_unstable();
            *numbers.entry(name).or_insert_with(|| {
                positions.push(to_f32(corner.position));
                positions.len() as u32 - 1
            })
        };
        for (place, first) in corners.iter().enumerate() {
            let is_new = |face: &u32| !corners[..place].iter().any(|earlier| earlier.faces.contains(face));
            for face in first.faces.into_iter().filter(|face| *face as usize >= cell_count).filter(is_new) {
                let polygon: Vec<_> = round_face(corners, first, face).map(&mut number_of).collect();
                triangles.extend(polygon.windows(2).skip(1).map(|pair| [polygon[0], pair[0], pair[1]]));
            }
        }
    }
    Tool::new(&Mesh::builder(&positions, &triangles[..]).build()?)
}
