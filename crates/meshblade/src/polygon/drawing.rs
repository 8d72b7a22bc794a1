//! Small figures for the tests of each stage.

use super::{Bridge, Bridger, Chainer, DirectedEdge, FlatPoints, Loops, Nester};
use crate::collections::Id;
use crate::ids::CutPointId;
use crate::math::vector::Vec2;

pub const NOISE: f64 = 1e-6;

/// Points at one place have one id.
#[derive(Default)]
pub struct Drawing {
    pub flat: FlatPoints,
    pub edges: Vec<DirectedEdge>,
}

impl Drawing {
    fn point(&mut self, at: Vec2) -> CutPointId {
        self.flat.iter().position(|other| *other == at).map(CutPointId::new).unwrap_or_else(|| self.flat.add(at))
    }

    pub fn path(mut self, points: &[[i32; 2]]) -> Self {
        for pair in points.windows(2) {
            let ends = [pair[0], pair[1]].map(|point| self.point(point.map(f64::from)));
            self.edges.push(DirectedEdge { ends, count: 1, is_rim: false, is_doubled: false });
        }
        self
    }

    /// Anticlockwise.
    pub fn solid(self, [left, low]: [i32; 2], [right, high]: [i32; 2]) -> Self {
        self.path(&[[left, low], [right, low], [right, high], [left, high], [left, low]])
    }

    /// Clockwise.
    pub fn hole(self, [left, low]: [i32; 2], [right, high]: [i32; 2]) -> Self {
        self.solid([right, low], [left, high])
    }

    pub fn loops(&self, bridge: Bridge) -> Loops {
        let (mut chainer, mut loops) = (Chainer::default(), Loops::default());
        let chains = chainer.chain(self.edges.iter().copied(), &self.flat, &mut loops);
        Bridger::default().close_gaps(chains, &self.flat, bridge, NOISE, &mut loops);
        Nester::default().group_into_regions(&mut loops, &self.flat, |_| Default::default(), NOISE);
        loops
    }

    /// The area of each loop of each region.
    pub fn areas(&self, bridge: Bridge) -> Vec<Vec<f64>> {
        self.loops(bridge).regions().map(|region| region.iter().map(|ring| ring.doubled_area / 2.0).collect()).collect()
    }
}
