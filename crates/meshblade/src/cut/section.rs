//! The section of one plane: the stages up to the outlines, which a cut and a section query share.

use super::label::Labels;
use super::outline::{Chainer, Edge, Grouper, Loops};
use super::sever::Sever;
use super::split::{Meeting, Met, Split};
use super::{BACK, FRONT, OutlineKind, Outlines, Pass, Report};
use crate::collections::{NONE, PairTable};
use crate::geometry::vector::{V2, V3, largest_axis, wide};
use crate::geometry::{Plane, Side};

#[derive(Default)]
pub(super) struct Section {
    pub labels: Labels,
    pub split: Split,
    /// Each section point, flattened. Anticlockwise here is anticlockwise from the plane's front.
    pub flat: Vec<V2>,
    /// Every edge in the plane, cancelled ones too.
    pub edges: Vec<Edge>,
    /// The front's loops are in use only where they differ from the back's: where an open mesh's rim is in the plane.
    loops: [Loops; 2],
    pub sides_differ: bool,
    /// A blade left some of what its plane meets uncut.
    pub spares_some: bool,
    edge_table: PairTable,
    chainer: Chainer,
    grouper: Grouper,
    sever: Sever,
}

/// Drops the normal's largest axis, which keeps coordinates exact.
pub(super) fn flatten(plane: &Plane, point: V3) -> V2 {
    let axis = largest_axis(plane.normal());
    let (u, v) = (point[(axis + 1) % 3], point[(axis + 2) % 3]);
    if plane.normal()[axis] > 0.0 { [u, v] } else { [v, u] }
}

impl Section {
    /// For a miss, returns the side that the mesh is on, if it is on one.
    pub fn run(&mut self, pass: &Pass<'_>) -> Result<(), Option<Side>> {
        if let Some(side) = self.labels.run(pass) {
            return Err(Some(side));
        }
        self.trace(pass);
        self.spares_some = false;
        if pass.blade.is_some() {
            let Self { sever, split, edges, flat, loops, grouper, labels, .. } = self;
            if !sever.choose(pass, split, edges, &loops[BACK], flat, grouper) {
                return Err(None);
            } else if sever.spare(split, labels) {
                self.spares_some = true;
                self.trace(pass);
            }
        }
        Ok(())
    }

    pub fn loops(&self, side: usize) -> &Loops {
        &self.loops[if self.sides_differ { side } else { BACK }]
    }

    /// Whether the plane met the mesh nowhere but along its closed loops.
    pub fn is_all_in_loops(&self) -> bool {
        let crosses = |met: &Met| matches!(met.meeting, Meeting::Crosses { .. });
        let loops = &self.loops[BACK];
        loops.open.is_empty() && loops.points.len() == self.split.runs.len() && self.split.met.iter().all(crosses)
    }

    fn trace(&mut self, pass: &Pass<'_>) {
        self.split.run(pass, &self.labels.met);
        self.flat.clear();
        self.flat.extend(self.split.points.iter().map(|point| flatten(&pass.plane, wide(point.position))));
        self.count_edges();
        self.sides_differ = self.edges.iter().any(|edge| edge.counts[FRONT] != edge.counts[BACK]);
        for side in [FRONT, BACK].into_iter().filter(|side| self.sides_differ || *side == BACK) {
            self.chainer.run(pass, &self.edges, side, &self.flat, &mut self.loops[side]);
            let shell = |point: u32| self.split.points[point as usize].shell;
            self.grouper.run(&mut self.loops[side], &self.flat, shell, pass.noise);
        }
    }

    fn count_edges(&mut self) {
        let Self { split, edges, edge_table, .. } = self;
        edges.clear();
        edge_table.reset(split.runs.len() + 3 * (split.met.len().saturating_sub(split.runs.len())));
        let mut add = |[a, b]: [u32; 2], counts: [i32; 2]| {
            if a != b {
                let (at, is_new) = edge_table.number([a.min(b), a.max(b)]);
                if is_new {
                    edges.push(Edge { ends: [a, b], counts: [0; 2] });
                }
                let (sign, edge) = (if edges[at].ends[0] == a { 1 } else { -1 }, &mut edges[at]);
                edge.counts = [FRONT, BACK].map(|side| edge.counts[side] + sign * counts[side]);
            }
        };
        split.runs.iter().for_each(|run| add(split.edge_of(run), [1, 1]));
        for met in &split.met {
            let Meeting::Touches { side, stops } = met.meeting else { continue };
            for ends in (0..3).map(|k| [stops[k], stops[(k + 1) % 3]]).filter(|ends| !ends.contains(&NONE)) {
                add(ends.map(|stop| split.stops[stop as usize].point), if side == FRONT { [1, 0] } else { [0, -1] });
            }
        }
    }

    /// Adds this section to a cut's outlines and report.
    pub fn publish(&self, plane: usize, outlines: &mut Outlines, report: &mut Report) {
        let fuller = if self.loops(FRONT).points.len() > self.loops(BACK).points.len() { FRONT } else { BACK };
        let loops = self.loops(fuller);
        let closed =
            loops.closed.iter().map(|own| (own, if own.is_hole { OutlineKind::Hole } else { OutlineKind::Outer }));
        for (own, kind) in closed.chain(loops.open.iter().map(|own| (own, OutlineKind::Open))) {
            let points = loops.points_of(own).iter().map(|point| self.split.points[*point as usize].position);
            outlines.push(points, kind, own.bridged, plane);
            report.bridged += usize::from(own.bridged);
        }
        report.capped += loops.closed.len();
        report.open += loops.open.len();
    }
}
