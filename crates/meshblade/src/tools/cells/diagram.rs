//! The Voronoi diagram within a mesh's box.
//!
//! In: the seeds, and the mesh's box and placement. Out: each cell that is not empty, with its walls and its box.
//!
//! A cell starts as the box, and is clipped by the bisectors of the seeds near it. A seed cannot cut it from farther away
//! than twice its farthest corner. The walls only say which planes the mesh is clipped by, so one too many does no harm.

use std::cell::RefCell;
use std::ops::Range;

use super::convex::{CellCorner, ConvexCell};
use super::seeds::Seeds;
use crate::bvh::{MedianTree, MedianTrees};
use crate::collections::sort_short;
use crate::error::Result;
use crate::math::vector::{Vec3, add, distance_squared, dot, length, lerp, sub};
use crate::math::{Aabb, Bounds, Plane, Transform};

/// The box is larger than the mesh by this share of its diagonal, so that its faces touch nothing.
const PADDING: f64 = 0.02;
/// A bisector that cuts less than this share of the box's diagonal off a cell is passed over, as those of a grid's
/// diagonals are.
const SLACK: f64 = 1e-11;
/// Once a cell has tried this many seeds it must be a long one, and its corners rule out more than its radius does.
const MANY_TRIES: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct Wall {
    /// The seed beyond it.
    pub neighbour: usize,
    /// In the mesh's space, with the cell at its back. The neighbour's is its exact opposite.
    pub plane: Plane,
}

pub(super) struct Cell {
    pub seed: usize,
    /// In the mesh's space.
    pub bounds: Aabb,
    walls: Range<usize>,
    corners: Range<usize>,
}

#[derive(Default)]
pub(super) struct Diagram {
    pub cells: Vec<Cell>,
    walls: Vec<Wall>,
    /// In the mesh's space. A face is named by the seed beyond it, and those of the box come after all seeds.
    corners: Vec<CellCorner>,
    /// In the metric's space, and from the box's centre, as the convex cell is.
    seeds: Vec<Vec3>,
    trees: MedianTrees<3>,
    convex: ConvexCell,
    neighbours: Vec<usize>,
}

impl Diagram {
    pub fn build(&mut self, seeds: &Seeds, bounds: &Bounds, tolerance: f64, to_world: &Transform) -> Result<()> {
        let (center, padded) = (bounds.center(), bounds.grown(PADDING * length(bounds.size()) + 100.0 * tolerance));
        let origin = to_world.point(center);
        let mut rows = *to_world.then(&seeds.metric)?.rows();
        rows.iter_mut().for_each(|row| row[3] = -dot([row[0], row[1], row[2]], center));
        let to_metric = Transform::from_rows(rows)?;

        self.seeds.clear();
        self.seeds.extend(seeds.points.iter().map(|seed| seeds.metric.vector(sub(*seed, origin))));
        self.trees.clear();
        let boxes = self.seeds.iter().map(|&seed| Aabb::enclosing(&Bounds { min: seed, max: seed }));
        let tree = self.trees.build(boxes.zip(0..));
        let start = ConvexCell::corners_of_box(&padded, self.seeds.len() as u32)
            .map(|corner| CellCorner { position: to_metric.point(corner.position), ..corner });
        let slack = SLACK * length(to_metric.vector(padded.size()));

        self.cells.clear();
        self.walls.clear();
        self.corners.clear();
        for seed in 0..seeds.cell_count {
            self.convex.corners.clear();
            self.convex.corners.extend(start);
            self.clip_by_neighbours(seed, &tree, slack);
            if !self.convex.corners.is_empty() {
                self.add_cell(seed, &to_metric);
            }
        }
        Ok(())
    }

    /// The nearest first.
    pub fn walls_of(&self, cell: &Cell) -> &[Wall] {
        &self.walls[cell.walls.clone()]
    }

    pub fn corners_of(&self, cell: &Cell) -> &[CellCorner] {
        &self.corners[cell.corners.clone()]
    }

    fn clip_by_neighbours(&mut self, seed: usize, tree: &MedianTree, slack: f64) {
        let Self { seeds, trees, convex, .. } = self;
        let center = seeds[seed];
        let squared_reach = |convex: &ConvexCell| {
            convex
                .corners
                .iter()
                .fold(-1.0, |most: f64, corner| most.max(4.0 * distance_squared(corner.position, center)))
        };
        let mut limit = squared_reach(convex);
        let search = RefCell::new((convex, 0));
        let least = |bounds: &Aabb| {
            let (convex, tries) = &*search.borrow();
            let may_take = |corner: &CellCorner| {
                bounds.distance_squared(corner.position) <= distance_squared(corner.position, center)
            };
            (*tries < MANY_TRIES || convex.corners.iter().any(may_take)).then(|| bounds.distance_squared(center))
        };
        trees.best(tree, limit, least, |other| {
            let (convex, tries) = &mut *search.borrow_mut();
            let normal = sub(seeds[other], center);
            *tries += 1;
            if other < seed && normal == [0.0; 3] {
                convex.corners.clear();
                limit = -1.0;
            } else if convex.clip(
                normal,
                dot(normal, lerp(center, seeds[other], 0.5)),
                slack * length(normal),
                other as u32,
            ) {
                limit = squared_reach(convex);
            }
            limit
        });
    }

    fn add_cell(&mut self, seed: usize, to_metric: &Transform) {
        let Self { cells, walls, corners, seeds, convex, neighbours, .. } = self;
        let (first_wall, first_corner) = (walls.len(), corners.len());
        neighbours.clear();
        neighbours.extend(convex.corners.iter().flat_map(|corner| corner.faces).map(|face| face as usize));
        neighbours.sort_unstable();
        neighbours.dedup();
        neighbours.retain(|face| *face < seeds.len());
        let rank = |other: usize| (distance_squared(seeds[seed], seeds[other]).to_bits(), other);
        sort_short(neighbours, |a, b| rank(*a).cmp(&rank(*b)));
        walls.extend(neighbours.iter().filter_map(|&neighbour| {
            let (from, to) = (seeds[seed], seeds[neighbour]);
            let bisector = Plane::new(sub(to, from), dot(sub(to, from), add(from, to)) / 2.0).ok()?;
            Some(Wall { neighbour, plane: bisector.pulled_back(to_metric).0 })
        }));
        let in_mesh = |corner: &CellCorner| CellCorner { position: to_metric.local_point(corner.position), ..*corner };
        corners.extend(convex.corners.iter().map(in_mesh));
        let bounds = Aabb::around(corners[first_corner..].iter().map(|corner| corner.position));
        cells.push(Cell { seed, bounds, walls: first_wall..walls.len(), corners: first_corner..corners.len() });
    }
}
