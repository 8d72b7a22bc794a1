//! Chains directed edges by point id. Each edge is used exactly once, so a closed mesh leaves no open chain, however
//! its points were rounded.

use std::ops::Range;

use super::bridge::Bridger;
use super::{Edge, Loops};
use crate::collections::{NONE, refill, sort_short};
use crate::cut::Pass;
use crate::geometry::vector::V2;

#[derive(Clone, Copy)]
struct Arc {
    from: u32,
    to: u32,
    next: u32,
    /// Which copy of a doubled edge it is.
    layer: u32,
    has_previous: bool,
    /// The other side's outline does not have it, so it is a rim of the mesh.
    is_rim: bool,
    used: bool,
}

#[derive(Clone, Copy)]
struct Degree {
    leaving: u32,
    arriving: u32,
    /// An arc that leaves; later, the point's place in the chain that is being walked.
    slot: u32,
}

/// An arc's end at a point where several meet.
#[derive(Clone, Copy)]
struct Spoke {
    point: u32,
    angle: f64,
    /// Breaks ties, so that doubled edges nest like brackets.
    rank: i64,
    arc: u32,
    leaves: bool,
}

#[derive(Default)]
pub(in crate::cut) struct Chainer {
    arcs: Vec<Arc>,
    degrees: Vec<Degree>,
    spokes: Vec<Spoke>,
    unmatched: Vec<u32>,
    chain_points: Vec<u32>,
    chains: Vec<Range<usize>>,
    bridger: Bridger,
}

/// Grows with the angle from the x axis, from 0 to 4, with no trigonometry.
fn pseudo_angle([x, y]: V2) -> f64 {
    let rise = if x == 0.0 && y == 0.0 { 0.0 } else { y / (x.abs() + y.abs()) };
    if x < 0.0 {
        2.0 - rise
    } else if y < 0.0 {
        4.0 + rise
    } else {
        rise + 0.0
    }
}

impl Chainer {
    pub fn run(&mut self, pass: &Pass<'_>, edges: &[Edge], side: usize, flat: &[V2], loops: &mut Loops) {
        self.arcs.clear();
        refill(&mut self.degrees, flat.len(), Degree { leaving: 0, arriving: 0, slot: NONE });
        for edge in edges {
            let [from, to] = if edge.counts[side] > 0 { edge.ends } else { [edge.ends[1], edge.ends[0]] };
            for layer in 0..edge.counts[side].unsigned_abs() {
                self.degrees[from as usize].slot = self.arcs.len() as u32;
                self.degrees[from as usize].leaving += 1;
                self.degrees[to as usize].arriving += 1;
                let is_rim = edge.counts[1 - side] == 0;
                self.arcs.push(Arc { from, to, next: NONE, layer, has_previous: false, is_rim, used: false });
            }
        }
        self.link(flat);
        loops.points.clear();
        loops.closed.clear();
        loops.open.clear();
        self.chain_points.clear();
        self.chains.clear();
        for first in 0..self.arcs.len() {
            if !self.arcs[first].has_previous {
                self.walk_open(first as u32, flat, loops);
            }
        }
        (0..self.arcs.len() as u32).for_each(|first| self.walk_closed(first, flat, loops));
        if !self.chains.is_empty() {
            self.bridger.run(pass, &self.chain_points, &self.chains, flat, loops);
        }
    }

    fn follow(arcs: &mut [Arc], arc: u32, next: u32) {
        arcs[arc as usize].next = next;
        arcs[next as usize].has_previous = true;
    }

    fn link(&mut self, flat: &[V2]) {
        self.spokes.clear();
        for arc in 0..self.arcs.len() as u32 {
            let Arc { from, to, layer, .. } = self.arcs[arc as usize];
            for (point, other, leaves) in [(from, to, true), (to, from, false)] {
                let degree = self.degrees[point as usize];
                if degree.leaving > 1 || degree.arriving > 1 {
                    let (at, toward) = (flat[point as usize], flat[other as usize]);
                    let angle = pseudo_angle([toward[0] - at[0], toward[1] - at[1]]);
                    let rank = if leaves { i64::from(layer) } else { -1 - i64::from(layer) };
                    self.spokes.push(Spoke { point, angle, rank, arc, leaves });
                } else if !leaves && degree.leaving == 1 {
                    Self::follow(&mut self.arcs, arc, degree.slot);
                }
            }
        }
        if !self.spokes.is_empty() {
            self.link_junctions(flat);
        }
    }

    /// Going anticlockwise round a point, material starts at an arc that leaves and ends at one that arrives.
    /// Matching them like brackets gives loops that touch and never cross.
    fn link_junctions(&mut self, flat: &[V2]) {
        let origin = flat[self.arcs[0].from as usize];
        let wedge = |arc: &Arc| crate::geometry::vector::turn(origin, flat[arc.from as usize], flat[arc.to as usize]);
        if self.arcs.iter().map(wedge).sum::<f64>() < 0.0 {
            // The mesh is inside out, and its material is on the right.
            self.spokes.iter_mut().for_each(|spoke| spoke.angle = -spoke.angle);
        }
        sort_short(&mut self.spokes, |a, b| {
            a.point.cmp(&b.point).then(a.angle.total_cmp(&b.angle)).then((a.rank, a.arc).cmp(&(b.rank, b.arc)))
        });
        for around in self.spokes.chunk_by(|a, b| a.point == b.point) {
            self.unmatched.clear();
            for (spoke, first_turn) in
                [true, false].into_iter().flat_map(|first| around.iter().map(move |s| (s, first)))
            {
                if spoke.leaves && first_turn {
                    self.unmatched.push(spoke.arc);
                } else if !spoke.leaves && self.arcs[spoke.arc as usize].next == NONE {
                    self.unmatched.pop().into_iter().for_each(|next| Self::follow(&mut self.arcs, spoke.arc, next));
                }
            }
        }
    }

    /// Where the chain comes back to a point, as round a solid with a fin, the stretch between is a loop.
    fn walk_open(&mut self, first: u32, flat: &[V2], loops: &mut Loops) {
        let (start, mut at, mut all_rim) = (self.chain_points.len(), first, true);
        let mut point = self.arcs[first as usize].from;
        loop {
            let place = self.degrees[point as usize].slot as usize;
            if place >= start && self.chain_points.get(place) == Some(&point) {
                let loop_start = loops.points.len();
                loops.points.extend(self.chain_points.drain(place..));
                loops.closed.push(loops.measure(loop_start, flat, false));
            }
            self.degrees[point as usize].slot = self.chain_points.len() as u32;
            self.chain_points.push(point);
            let Some(arc) = self.arcs.get_mut(at as usize) else { break };
            (arc.used, point, at, all_rim) = (true, arc.to, arc.next, all_rim & arc.is_rim);
        }
        if !all_rim && self.chain_points.len() - start > 1 {
            self.chains.push(start..self.chain_points.len());
        }
    }

    fn walk_closed(&mut self, mut at: u32, flat: &[V2], loops: &mut Loops) {
        let (start, mut all_rim) = (loops.points.len(), true);
        while !self.arcs[at as usize].used {
            let arc = &mut self.arcs[at as usize];
            loops.points.push(arc.from);
            (arc.used, at, all_rim) = (true, arc.next, all_rim & arc.is_rim);
        }
        // An opening that the mesh already had stays open.
        if all_rim { loops.points.truncate(start) } else { loops.closed.push(loops.measure(start, flat, false)) }
    }
}
