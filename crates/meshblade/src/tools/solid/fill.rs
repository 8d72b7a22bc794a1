//! Fills a flat polygon in space, given as directed edges in any order.
//!
//! In: edges between numbered corners, each with a count. Out: triangles that have just those edges as their boundary.

use super::small::SmallPolygon;
use crate::collections::{Id, Numbering, PairTable};
use crate::ids::{CutPointId, ShellId};
use crate::math::vector::{Vec3, flatten, to_f64};
use crate::polygon::{Chainer, DirectedEdge, FlatPoints, Loop, Loops, Nester, RegionTriangulator};

#[derive(Default)]
pub(super) struct PolygonFiller {
    /// Triangles that fold or overlap, so far.
    pub folded: usize,
    /// As they are added.
    edges: Vec<([u32; 2], i32)>,
    /// The polygon's stages know its corners by these numbers.
    corners: Numbering,
    by_ends: PairTable,
    outline: Vec<DirectedEdge>,
    flat: FlatPoints,
    loops: Loops,
    chainer: Chainer,
    nester: Nester,
    triangulator: RegionTriangulator,
    places: Vec<CutPointId>,
    triangles: Vec<[u32; 3]>,
}

impl PolygonFiller {
    /// The polygon is on the edge's left, this many times over.
    #[inline(always)]
    pub fn add_edge(&mut self, ends: [u32; 2], count: i32) {
        if count != 0 && ends[0] != ends[1] {
            self.edges.push((ends, count));
        }
    }

    /// Fills and forgets the edges that were added. Left is as seen from where `normal` points.
    #[inline]
    pub fn fill(
        &mut self,
        normal: Vec3,
        position: impl Fn(u32) -> [f32; 3],
        noise: f64,
        mut emit: impl FnMut([u32; 3]),
    ) {
        if self.edges.is_empty() {
            return;
        }
        let flat = |corner: u32| flatten(normal, to_f64(position(corner)));
        if !SmallPolygon::from_edges(&self.edges).is_some_and(|small| small.fill(flat, noise, &mut emit)) {
            self.find_regions(normal, position, noise);
            self.triangulate(noise, &mut emit);
        }
        self.edges.clear();
    }

    /// As [`fill`](Self::fill), for corners that are cut points, but it adds the regions to `loops` unfilled.
    pub fn outline(&mut self, normal: Vec3, position: impl Fn(u32) -> [f32; 3], noise: f64, loops: &mut Loops) {
        self.find_regions(normal, position, noise);
        for ring in &self.loops.closed {
            let start = loops.points.len();
            loops
                .points
                .extend(self.loops.points_of(ring).iter().map(|place| CutPointId(self.corners.keys()[place.index()])));
            loops.closed.push(Loop { range: start..loops.points.len(), ..*ring });
        }
        self.edges.clear();
    }

    fn find_regions(&mut self, normal: Vec3, position: impl Fn(u32) -> [f32; 3], noise: f64) {
        self.cancel_opposite_edges();
        self.flat.clear();
        self.flat.extend(self.corners.keys().iter().map(|corner| flatten(normal, to_f64(position(*corner)))));
        self.chainer.chain(self.outline.iter().copied(), &self.flat, &mut self.loops);
        self.nester.group_into_regions(&mut self.loops, &self.flat, |_| ShellId::default(), noise);
    }

    fn cancel_opposite_edges(&mut self) {
        self.corners.reset(self.edges.iter().map(|([a, b], _)| a.max(b) + 1).max().unwrap_or(0));
        self.by_ends.reset(self.edges.len());
        self.outline.clear();
        for &(mut ends, count) in &self.edges {
            self.corners.renumber(&mut ends);
            let ([low, high], count) = if ends[0] < ends[1] { (ends, count) } else { ([ends[1], ends[0]], -count) };
            match self.by_ends.number([low, high]) {
                (_, true) => {
                    let ends = [CutPointId(low), CutPointId(high)];
                    self.outline.push(DirectedEdge { ends, count, is_rim: false, is_doubled: false });
                }
                (earlier, false) => self.outline[earlier].count += count,
            }
        }
    }

    fn triangulate(&mut self, noise: f64, emit: &mut dyn FnMut([u32; 3])) {
        let Self { flat, loops, places, triangles, corners, .. } = self;
        for region in loops.regions() {
            self.folded += self.triangulator.triangulate(loops, region, flat, noise, triangles);
            places.clear();
            places.extend(loops.points_of_region(region));
            triangles
                .iter()
                .for_each(|triangle| emit(triangle.map(|place| corners.keys()[places[place as usize].index()])));
        }
    }
}
