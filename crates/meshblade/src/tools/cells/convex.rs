//! A convex polyhedron that is clipped by one plane after another.
//!
//! It is held as its corners, each with the three faces that meet there (Ray, Sokolov, Lefebvre and Lévy, "Meshless
//! Voronoi on the GPU", 2018). Two corners are joined by an edge when they have two faces in common.

use crate::math::Bounds;
use crate::math::vector::{Vec3, dot, lerp};

#[derive(Clone, Copy)]
pub(super) struct CellCorner {
    pub position: Vec3,
    /// Anticlockwise as seen from outside.
    pub faces: [u32; 3],
}

impl CellCorner {
    /// The face that follows one of its faces.
    #[inline(always)]
    pub fn face_after(&self, face: u32) -> Option<u32> {
        let [a, b, c] = self.faces;
        [(a, b), (b, c), (c, a)].into_iter().find_map(|(from, to)| (from == face).then_some(to))
    }

    #[inline(always)]
    fn has_edge(&self, [from, to]: [u32; 2]) -> bool {
        let [a, b, c] = self.faces;
        (a == from) & (b == to) | (b == from) & (c == to) | (c == from) & (a == to)
    }
}

#[derive(Default)]
pub(super) struct ConvexCell {
    pub corners: Vec<CellCorner>,
    removed: Vec<CellCorner>,
}

impl ConvexCell {
    /// The corners of a box, whose faces are numbered from `first_face` on.
    pub fn corners_of_box(bounds: &Bounds, first_face: u32) -> [CellCorner; 8] {
        std::array::from_fn(|number| {
            let is_high = |axis: usize| number >> axis & 1 == 1;
            let [x, y, z] = [0, 1, 2].map(|axis| first_face + 2 * axis as u32 + u32::from(is_high(axis)));
            CellCorner {
                position: [0, 1, 2].map(|axis| if is_high(axis) { bounds.max[axis] } else { bounds.min[axis] }),
                faces: if number.count_ones() % 2 == 1 { [x, y, z] } else { [x, z, y] },
            }
        })
    }

    /// Cuts off the corners where `normal · corner − offset` is above `slack`, and returns whether there were any.
    pub fn clip(&mut self, normal: Vec3, offset: f64, slack: f64, face: u32) -> bool {
        let Self { corners, removed } = self;
        let height = |corner: &CellCorner| dot(normal, corner.position) - offset;
        if !corners.iter().fold(false, |any, corner| any | (height(corner) > slack)) {
            return false;
        }
        removed.clear();
        removed.extend(corners.extract_if(.., |corner| height(corner) > slack));
        let kept_count = corners.len();
        for outer in removed.iter() {
            for [from, to] in [[0, 1], [1, 2], [2, 0]].map(|edge| edge.map(|at| outer.faces[at])) {
                if let Some(inner) = corners[..kept_count].iter().find(|inner| inner.has_edge([to, from])) {
                    let along = (height(inner) / (height(inner) - height(outer))).max(0.0);
                    let position = lerp(inner.position, outer.position, along);
                    corners.push(CellCorner { position, faces: [from, to, face] });
                }
            }
        }
        true
    }
}
