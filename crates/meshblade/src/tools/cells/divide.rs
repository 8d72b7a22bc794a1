//! Shares a mesh out among the cells.
//!
//! In: the surface and the diagram. Out: each cell's portion, one at a time.
//!
//! Clipping the whole mesh for every cell would cost their product. So the cells are halved again and again, and for
//! each half the portion is trimmed to a box round its cells. A cell then starts from a small closed portion, whether
//! or not the surface passes through it. Its own walls cut off all that the trimming made.

use std::ops::Range;

use super::clip::{ClipPlane, Clipper};
use super::diagram::{Cell, Diagram};
use super::portion::{BatchMask, Portion};
use super::surface::{ClipPointId, Surface, TriangleId};
use crate::bvh::split_at_median;
use crate::collections::Id;
use crate::error::Result;
use crate::math::{Aabb, Plane};
use crate::memory::{ask_for, bytes};
use crate::mesh::Mesh;

/// A trim must take this share of a box's width, and the portion must have this size, to be worth its cost.
const WORTH_TRIMMING: (f32, usize) = (0.2, 48);
/// A trim keeps this many tolerances clear of the cells.
const CLEARANCE: f64 = 64.0;

/// What the walk over the cells works with.
pub(super) struct Workbench<'a> {
    pub mesh: &'a Mesh,
    pub diagram: &'a Diagram,
    pub surface: &'a mut Surface,
    pub clipper: &'a mut Clipper,
}

#[derive(Default)]
pub(super) struct Divider {
    /// The groups of cells that wait, the next last.
    groups: Vec<Group>,
    boxes: Vec<(Aabb, u32)>,
    /// The portions of the groups that hold the next one, the largest first, each with the end of its points.
    stack: Vec<(Portion, ClipPointId)>,
    spare: Vec<Portion>,
    /// The memory that was found free since the last cell, whose pieces may have taken what was free before.
    asked_for: u64,
}

struct Group {
    /// In `boxes`.
    cells: Range<usize>,
    /// How much of the stack is of groups that hold it.
    depth: usize,
    /// The box that the last of those was trimmed to.
    extent: Aabb,
}

impl Divider {
    pub fn start(&mut self, mesh: &Mesh, surface: &Surface, diagram: &Diagram) {
        self.spare.extend(self.stack.drain(..).map(|(portion, _)| portion));
        let mut whole = self.spare.pop().unwrap_or_default();
        whole.clear();
        let lanes_from =
            |first: TriangleId| u8::MAX >> (first.index() + u8::BITS as usize).saturating_sub(surface.corners.len());
        whole.whole.extend(surface.boxes.ids().map(|batch| BatchMask { batch, lanes: lanes_from(batch.triangle(0)) }));
        self.stack.push((whole, surface.positions.next_id()));
        self.boxes.clear();
        self.boxes.extend(diagram.cells.iter().map(|cell| cell.bounds).zip(0..));
        self.groups.clear();
        if !self.boxes.is_empty() {
            self.groups.push(Group { cells: 0..self.boxes.len(), depth: 1, extent: Aabb::enclosing(&mesh.bounds()) });
        }
    }

    /// The next cell that has any of the mesh, and its portion.
    pub fn next<'a>(&mut self, bench: &mut Workbench<'a>) -> Result<Option<(&'a Cell, &mut Portion)>> {
        self.asked_for = 0;
        while let Some(Group { cells, depth, mut extent }) = self.groups.pop() {
            self.spare.extend(self.stack.drain(depth..).map(|(portion, _)| portion));
            bench.surface.truncate_points(self.stack[depth - 1].1);
            if let [(_, place)] = self.boxes[cells.clone()] {
                let cell = &bench.diagram.cells[place.index()];
                self.clip_by_walls(bench, cell, depth)?;
                if self.top().size() > 0 {
                    return Ok(self.stack.last_mut().map(|(portion, _)| (cell, portion)));
                }
                continue;
            }
            let bounds = self.boxes[cells.clone()].iter().fold(Aabb::EMPTY, |all, (bounds, _)| all.union(*bounds));
            self.trim(bench, &bounds.grown(CLEARANCE * bench.mesh.tolerance()), &mut extent, depth)?;
            let middle = cells.start + cells.len() / 2;
            split_at_median(&mut self.boxes[cells.clone()], &bounds, cells.len() / 2);
            if self.top().size() > 0 {
                let halves = [middle..cells.end, cells.start..middle];
                self.groups.extend(halves.map(|cells| Group { cells, depth: self.stack.len(), extent }));
            }
        }
        Ok(None)
    }

    fn top(&self) -> &Portion {
        &self.stack[self.stack.len() - 1].0
    }

    fn clip_by_walls(&mut self, bench: &mut Workbench<'_>, cell: &Cell, depth: usize) -> Result<()> {
        for wall in bench.diagram.walls_of(cell) {
            let plane = ClipPlane {
                plane: wall.plane,
                half_width: bench.mesh.tolerance(),
                neighbour: Some(wall.neighbour as u32),
                wins_ties: cell.seed < wall.neighbour,
            };
            self.clip(bench, &plane, depth)?;
        }
        Ok(())
    }

    /// Shrinks `extent` towards `bounds`, where that is worth it.
    fn trim(&mut self, bench: &mut Workbench<'_>, bounds: &Aabb, extent: &mut Aabb, depth: usize) -> Result<()> {
        let (least_share, least_size) = WORTH_TRIMMING;
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let width = extent.max[axis] - extent.min[axis];
            let (now, wanted) = if sign < 0.0 {
                (&mut extent.min[axis], bounds.min[axis])
            } else {
                (&mut extent.max[axis], bounds.max[axis])
            };
            if sign * (*now - wanted) > least_share * width.max(0.0) && self.top().size() >= least_size {
                let plane = Plane::new([0, 1, 2].map(|k| if k == axis { sign } else { 0.0 }), sign * wanted)?;
                self.clip(bench, &ClipPlane { plane, half_width: 0.0, neighbour: None, wins_ties: true }, depth)?;
                *now = wanted;
            }
        }
        Ok(())
    }

    /// Clips the top of the stack. The first `depth` portions stay, since other groups start from them.
    fn clip(&mut self, bench: &mut Workbench<'_>, plane: &ClipPlane, depth: usize) -> Result<()> {
        let Workbench { mesh, surface, clipper, .. } = bench;
        let mut kept = self.spare.pop().unwrap_or_default();
        let met_edges = clipper.classify(surface, self.top(), plane, &mut kept);
        let new_points = surface.positions.len() - surface.first_new_point.index() + met_edges;
        let needed = bytes(new_points.next_power_of_two(), 800 + 16 * mesh.data.layout.stride)
            + bytes(self.top().whole.len().next_power_of_two(), 256);
        if needed > self.asked_for {
            ask_for(needed)?;
            self.asked_for = needed;
        }
        clipper.split(mesh, surface, self.top(), (plane, met_edges), &mut kept);
        self.spare.extend(self.stack.drain(depth..).map(|(portion, _)| portion));
        self.stack.push((kept, surface.positions.next_id()));
        Ok(())
    }
}
