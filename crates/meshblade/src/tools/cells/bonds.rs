//! Finds the bonds between shards.
//!
//! In: the caps on each wall, as its lower cell has them, and the pieces. Out: one bond for each pair of pieces.
//!
//! A cap is connected, so on each side it belongs to one piece. Where a cell has several, that is the one that has a
//! point of the cap on its surface.

use crate::edit::{CapPatch, Edit};
use crate::math::triangle::centroid;
use crate::math::vector::{Vec3, add, area_vector, dot, largest, length, scale, to_f64, unit};
use crate::math::{Aabb, Transform};
use crate::query::NearestSearch;
use crate::tools::Piece;

/// The faces that two shards share.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bond {
    /// Their places among the pieces, the lower first.
    pub pieces: [usize; 2],
    /// Above 0.
    pub area: f64,
    /// The centre of that area.
    pub centroid: [f64; 3],
    /// The unit direction from the first piece to the second: the mean, if the faces do not lie in one plane.
    pub normal: [f64; 3],
}

impl Bond {
    /// A bond of your own, or one that was kept elsewhere, for a [`Structure`](crate::Structure).
    pub fn new(pieces: [usize; 2], area: f64, centroid: [f64; 3], normal: [f64; 3]) -> Self {
        Self { pieces, area, centroid, normal }
    }

    /// The same bond once its pieces are transformed. Under an uneven scale, its area is exact only if it is flat.
    pub(crate) fn transformed(&self, transform: &Transform) -> Self {
        let growth = length(transform.covector(self.normal)) * transform.determinant().abs();
        let (centroid, normal) = (transform.point(self.centroid), transform.normal(self.normal));
        Self { area: self.area * growth, centroid, normal, ..*self }
    }
}

/// What is drawn of one cap.
#[derive(Clone, Copy)]
pub(super) struct SharedFace {
    /// In the world, and between two seeds.
    bond: Bond,
    /// The middle of its largest triangle, in the mesh's space.
    sample: Vec3,
}

impl SharedFace {
    /// `None` for a cap that is no wider than the tolerance.
    pub fn measure(
        seeds: [usize; 2],
        patch: &CapPatch,
        edit: &Edit,
        tolerance: f64,
        to_world: &Transform,
    ) -> Option<Self> {
        let (points, normal) = (&edit.caps.points[patch.points.clone()], patch.face.normal);
        let position = |place: u32| to_f64(edit.vertices.points[points[place as usize]].position);
        let (mut area, mut moment, mut largest_triangle) = (0.0, [0.0; 3], (0.0, [0.0; 3]));
        for triangle in edit.caps.triangles[patch.triangles.clone()].iter().filter(|triangle| !triangle.is_hidden) {
            let corners = triangle.corners.map(position);
            let share = dot(area_vector(corners), normal) * if patch.is_inside_out { -0.5 } else { 0.5 };
            (area, moment) = (area + share, add(moment, scale(centroid(corners), share)));
            if share > largest_triangle.0 {
                largest_triangle = (share, centroid(corners));
            }
        }
        let extent = largest(Aabb::around((0..points.len() as u32).map(position)).size());
        (area > 0.0 && area > tolerance * extent).then(|| Self {
            bond: Bond { pieces: seeds, area, centroid: scale(moment, 1.0 / area), normal }.transformed(to_world),
            sample: largest_triangle.1,
        })
    }
}

/// `pieces` are in the order of their cells, and those of no cell come last, as the seeds from `cell_count` on do.
pub(super) fn join_into_bonds(shared: &[SharedFace], pieces: &[Piece], cell_count: usize, bonds: &mut Vec<Bond>) {
    let cell_of = |piece: &Piece| piece.sides.cell().unwrap_or(cell_count);
    let piece_at = |seed: usize, sample: Vec3| {
        let cell = seed.min(cell_count);
        let mut places = pieces.partition_point(|piece| cell_of(piece) < cell)
            ..pieces.partition_point(|piece| cell_of(piece) <= cell);
        let distance = |place: &usize| {
            let nearest = NearestSearch::on(&pieces[*place].mesh, sample).find(f64::INFINITY, &|_| true);
            nearest.map_or(u64::MAX, |nearest| nearest.distance.to_bits())
        };
        if places.len() > 1 { places.min_by_key(distance) } else { places.next() }
    };
    bonds.extend(shared.iter().filter_map(|&SharedFace { bond, sample }| {
        Some(Bond { pieces: [piece_at(bond.pieces[0], sample)?, piece_at(bond.pieces[1], sample)?], ..bond })
    }));
    bonds.sort_by_key(|bond| bond.pieces);
    let sum = |faces: &[Bond]| {
        let area: f64 = faces.iter().map(|face| face.area).sum();
        let mean = |of: fn(&Bond) -> Vec3| {
            faces.iter().fold([0.0; 3], |sum, face| add(sum, scale(of(face), face.area / area)))
        };
        let normal = unit(mean(|face| face.normal)).unwrap_or(faces[0].normal);
        Bond { area, centroid: mean(|face| face.centroid), normal, ..faces[0] }
    };
    let (mut first, mut count) = (0, 0);
    while first < bonds.len() {
        let end = first + bonds[first..].iter().take_while(|bond| bond.pieces == bonds[first].pieces).count();
        bonds[count] = sum(&bonds[first..end]);
        (first, count) = (end, count + 1);
    }
    bonds.truncate(count);
}
