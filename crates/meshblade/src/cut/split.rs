//! Where the plane meets the triangles: section points, the stops that lead to them, and runs of fragments.

use std::ops::Range;

use super::{BACK, FRONT, Pass};
use crate::collections::{NONE, PairTable, bits, fetch};
use crate::geometry::vector::{V3, area_vector, distance_squared, dot, lerp, narrow, nearest_along, wide};
use crate::mesh::Triangle;

/// A run is triangulated in quadratic time at worst, so a longer one is divided.
const LONGEST_RUN: usize = 64;

/// A point of the section: an on point, or where an edge between two points crosses.
#[derive(Clone, Copy)]
pub(super) struct Point {
    /// As posed.
    pub position: [f32; 3],
    /// The first stop that led here.
    pub stop: u32,
    pub shell: u32,
    /// The point that it is welded to, or itself.
    alias: u32,
    uses: u32,
}

/// A section point as one pair of vertices sees it. Across a seam, two stops share a point.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    /// The edge's front and back vertex, or an on vertex twice.
    pub ends: [u32; 2],
    /// From the front end.
    pub t: f64,
    pub point: u32,
    /// A weld has moved it off its edge.
    pub moved: bool,
    /// The triangles whose edges go up to the front here, and down to the back.
    up: u32,
    down: u32,
}

impl Stop {
    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.ends[0] == self.ends[1]
    }
}

#[derive(Clone, Copy)]
pub(super) enum Meeting {
    /// It has corners on both sides, and these stops.
    Crosses { up: u32, down: u32 },
    /// It belongs to one side, and has a stop at each on corner.
    Touches { side: usize, stops: [u32; 3] },
}

/// A triangle that is not wholly beyond the band.
#[derive(Clone, Copy)]
pub(super) struct Met {
    pub triangle: Triangle,
    pub part: u32,
    pub lane: u8,
    pub meeting: Meeting,
    /// It may be part of a flat polygon that an earlier cut made, in any pose.
    mergeable: bool,
    in_run: bool,
}

impl Met {
    pub fn stops(&self) -> impl Iterator<Item = u32> + use<> {
        let stops = match self.meeting {
            Meeting::Crosses { up, down } => [up, down, NONE],
            Meeting::Touches { stops, .. } => stops,
        };
        stops.into_iter().filter(|stop| *stop != NONE)
    }
}

/// Crossed triangles that make one flat polygon. Only its first and last stop become vertices.
#[derive(Clone)]
pub(super) struct Run {
    pub met: u32,
    /// In `run_stops`, from up to down.
    pub stops: Range<u32>,
}

#[derive(Default)]
pub(super) struct Split {
    pub points: Vec<Point>,
    pub stops: Vec<Stop>,
    pub met: Vec<Met>,
    pub runs: Vec<Run>,
    run_stops: Vec<u32>,
    stop_table: PairTable,
    point_table: PairTable,
}

struct Corner {
    vertex: u32,
    position: V3,
    height: f64,
}

impl Split {
    pub fn run(&mut self, pass: &Pass<'_>, met: &[(u32, u64)]) {
        let count: usize = met.iter().map(|(_, lanes)| lanes.count_ones() as usize).sum();
        self.stop_table.reset(3 * count);
        self.point_table.reset(3 * count);
        self.points.clear();
        self.stops.clear();
        self.met.clear();
        for &(part, lanes) in met {
            let (block, cluster) = pass.data.cluster(&pass.data.parts[part as usize]);
            let triangles = bits(lanes).map(|lane| block.triangle(cluster, lane));
            fetch(triangles.map(|own| u32::from(own.face.submesh) ^ pass.data.link(own.vertices[0]).point));
        }
        for &(part, lanes) in met {
            bits(lanes).for_each(|lane| self.meet(pass, part as usize, lane));
        }
        self.find_runs(pass);
        if pass.options.weld > 0.0 {
            self.weld(pass.options.weld * pass.unit);
        }
    }

    #[inline(always)]
    fn meet(&mut self, pass: &Pass<'_>, part: usize, lane: usize) {
        let (triangle, positions) = (pass.data.triangle(part, lane), pass.mesh.corners(part, lane).map(wide));
        let corner = |k: usize| Corner {
            vertex: triangle.vertices[k],
            position: positions[k],
            height: pass.plane.distance(positions[k]),
        };
        let corners = [corner(0), corner(1), corner(2)];
        let lanes =
            |beyond: &dyn Fn(f64) -> bool| (0..3).fold(0, |mask, k| mask | usize::from(beyond(corners[k].height)) << k);
        let (front, back) = (lanes(&|height| height > pass.band), lanes(&|height| height < -pass.band));
        let number = self.met.len() as u32;
        let meeting = if front != 0 && back != 0 {
            // Going round the triangle, there is one way from a side to the other: an edge, or an on corner.
            let mut stop = |from: usize, to: usize, is_down: bool| {
                let edges = from & (to >> 1 | to << 2);
                let k = if edges != 0 { edges } else { !(from | to) }.trailing_zeros() as usize % 3;
                let (start, end) = (&corners[k], &corners[if edges != 0 { (k + 1) % 3 } else { k }]);
                if is_down { self.stop(pass, start, end) } else { self.stop(pass, end, start) }
            };
            let (up, down) = (stop(back, front, false), stop(front, back, true));
            self.stops[up as usize].up = number;
            self.stops[down as usize].down = number;
            Meeting::Crosses { up, down }
        } else {
            // A face in the plane goes to the piece that it faces away from.
            let is_front = front != 0 || (back == 0 && dot(area_vector(positions), pass.plane.normal()) < 0.0);
            let stops = [0, 1, 2]
                .map(|k| if (front | back) >> k & 1 == 0 { self.stop(pass, &corners[k], &corners[k]) } else { NONE });
            Meeting::Touches { side: if is_front { FRONT } else { BACK }, stops }
        };
        let width = pass.data.layout.point_width;
        let rigging = |k: usize| &pass.data.record(triangle.vertices[k])[3..width];
        let is_flat = triangle.face.made && !triangle.face.bent;
        let mergeable = is_flat && (width == 3 || (rigging(0) == rigging(1) && rigging(0) == rigging(2)));
        self.met.push(Met { triangle, part: part as u32, lane: lane as u8, meeting, mergeable, in_run: false });
    }

    /// An edge is always split from its front end, so that neighbours get the same point.
    #[inline(always)]
    fn stop(&mut self, pass: &Pass<'_>, front: &Corner, back: &Corner) -> u32 {
        let ends = [front.vertex, back.vertex];
        let (stop, is_new) = self.stop_table.number(ends);
        if is_new {
            let t = if ends[0] == ends[1] { 0.0 } else { front.height / (front.height - back.height) };
            let (from, to) = (pass.data.link(ends[0]), pass.data.link(ends[1]));
            let (point, is_new) = self.point_table.number([from.point, to.point]);
            if is_new {
                let position = narrow(lerp(front.position, back.position, t));
                self.points.push(Point {
                    position,
                    stop: stop as u32,
                    shell: from.shell,
                    alias: point as u32,
                    uses: 0,
                });
            }
            self.stops.push(Stop { ends, t, point: point as u32, moved: false, up: NONE, down: NONE });
        }
        self.points[self.stops[stop].point as usize].uses += 1;
        stop as u32
    }

    /// Whether the stop is on an edge inside a flat polygon, where no vertex is needed.
    #[inline(always)]
    fn is_inner(&self, stop: u32) -> bool {
        let stop = &self.stops[stop as usize];
        let (Some(a), Some(b)) = (self.met.get(stop.up as usize), self.met.get(stop.down as usize)) else {
            return false;
        };
        let alike = a.mergeable && b.mergeable && a.triangle.face == b.triangle.face;
        alike && !stop.is_on() && self.points[stop.point as usize].uses == 2
    }

    fn find_runs(&mut self, pass: &Pass<'_>) {
        self.runs.clear();
        self.run_stops.clear();
        // The second round takes what is left of long runs, and rings that have no first triangle.
        for anywhere in [false, true] {
            for first in 0..self.met.len() {
                let Met { meeting: Meeting::Crosses { up, .. }, in_run: false, mergeable, .. } = self.met[first] else {
                    continue;
                };
                if !anywhere && mergeable && self.is_inner(up) {
                    continue;
                }
                let (start, mut at) = (self.run_stops.len(), first);
                self.run_stops.push(up);
                while let Met { meeting: Meeting::Crosses { down, .. }, in_run: false, .. } = self.met[at] {
                    self.met[at].in_run = true;
                    self.run_stops.push(down);
                    if !mergeable || !self.is_inner(down) || self.run_stops.len() - start > LONGEST_RUN {
                        break;
                    }
                    at = self.stops[down as usize].up as usize;
                }
                self.add_straight_runs(first as u32, start, self.run_stops.len() - 1, pass.noise / 2.0);
            }
        }
    }

    /// Keeps the stops that stray from the line between their neighbours (Douglas and Peucker, 1973).
    fn add_straight_runs(&mut self, met: u32, first: usize, last: usize, tolerance: f64) {
        let position = |at: usize| wide(self.points[self.stops[self.run_stops[at] as usize].point as usize].position);
        let stray = |at: usize| {
            let (a, b, point) = (position(first), position(last), position(at));
            distance_squared(lerp(a, b, nearest_along(a, b, point)), point)
        };
        match (first + 1..last).map(|at| (stray(at), at)).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((stray, at)) if stray > tolerance * tolerance => {
                self.add_straight_runs(met, first, at, tolerance);
                self.add_straight_runs(met, at, last, tolerance);
            }
            _ => self.runs.push(Run { met, stops: first as u32..last as u32 + 1 }),
        }
    }

    #[inline(always)]
    pub fn stops_of(&self, run: &Run) -> &[u32] {
        &self.run_stops[run.stops.start as usize..run.stops.end as usize]
    }

    /// The run's points where the outline of the back piece's cap starts and ends.
    #[inline(always)]
    pub fn edge_of(&self, run: &Run) -> [u32; 2] {
        let point = |at: u32| self.stops[self.run_stops[at as usize] as usize].point;
        [point(run.stops.end - 1), point(run.stops.start)]
    }

    /// Collapses short outline edges. On points stay, and a point that has taken in another does not move again.
    fn weld(&mut self, distance: f64) {
        self.points.iter_mut().for_each(|point| point.uses = self.stops[point.stop as usize].is_on().into());
        for run in 0..self.runs.len() {
            let ends = self.edge_of(&self.runs[run]).map(|point| self.points[point as usize].alias as usize);
            let [a, b] = ends.map(|point| self.points[point]);
            let near = distance_squared(wide(a.position), wide(b.position)) < distance * distance;
            if near && ends[0] != ends[1] && a.uses + b.uses < 2 {
                let [moved, fixed] = if a.uses == 0 { ends } else { [ends[1], ends[0]] };
                self.points[moved].alias = fixed as u32;
                self.points[fixed].uses = 1;
            }
        }
        for stop in &mut self.stops {
            let alias = self.points[stop.point as usize].alias;
            (stop.moved, stop.point) = (alias != stop.point, alias);
        }
    }
}
