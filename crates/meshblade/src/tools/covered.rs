//! Makes the cap of a region that smaller ones cover in part.
//!
//! In: a model's regions. Out: for such a region, triangles that are drawn, and hidden ones for what is covered.
//!
//! Two caps in one place would fight for its pixels. Leaving one out would leave its shell open, so the covered part
//! stays, hidden. The two parts share their points, and together have just the region's own outline.

use super::filler::Filler;
use super::rigid::influences_of;
use crate::collections::{Id, Numbering};
use crate::edit::{CapTriangle, Caps, NewVertices};
use crate::ids::{CutPointId, ShellId};
use crate::math::vector::{distance_squared, lerp, to_f32, to_f64};
use crate::mesh::{Influences, Mesh};
use crate::polygon::{Chainer, CoverFinder, DirectedEdge, FlatPoints, Loops, Nester, NodeId, NodeOrigin, Stretch};

/// Points of an outline that are tried as the nearest to another.
const SAMPLES: usize = 16;

#[derive(Default)]
pub(super) struct CoveredCaps {
    finder: CoverFinder,
    influences: Vec<Influences>,
    /// Numbers the nodes of one cap. Its loops use those numbers as their point ids.
    nodes: Numbering<NodeId>,
    flat: FlatPoints,
    /// What is drawn, and what is hidden.
    parts: [Loops; 2],
    places: Vec<CutPointId>,
    chainer: Chainer,
    nester: Nester,
}

impl CoveredCaps {
    /// `size_of` ranks a region by its place and its doubled area. The smaller is drawn.
    pub fn find_covers(
        &mut self,
        mesh: &Mesh,
        loops: &Loops,
        flat: &FlatPoints,
        vertices: &NewVertices,
        size_of: impl Fn(usize, f64) -> f64,
    ) {
        self.finder.divide(loops, flat, mesh.noise(), &size_of);
        self.influences.clear();
        self.influences
            .extend(loops.regions().map(|region| influences_of(mesh, &vertices.points, loops.points_of(&region[0]))));
    }

    /// Adds the points and triangles of the region with this place and outer loop. Adds nothing, and returns false, if it is uncovered.
    pub fn fill_if_covered(
        &mut self,
        mesh: &Mesh,
        (region, outline): (usize, &[CutPointId]),
        filler: &mut Filler,
        vertices: &mut NewVertices,
        caps: &mut Caps,
    ) -> bool {
        if self.finder.stretches_of(region).is_empty() || !self.chain_parts(region, mesh.noise()) {
            return false;
        }
        for (loops, is_hidden) in self.parts.iter().zip([false, true]) {
            for part in loops.regions() {
                self.places.clear();
                self.places.extend(loops.points_of_region(part));
                // A part that runs backwards comes of an outline that crosses itself, and is better not seen.
                let triangles =
                    filler.fill(loops, part, &self.flat, mesh.noise(), is_hidden || part[0].doubled_area < 0.0);
                let in_cap = |triangle: CapTriangle| CapTriangle {
                    corners: triangle.corners.map(|place| self.places[place as usize].raw()),
                    ..triangle
                };
                caps.triangles.extend(triangles.map(in_cap));
            }
        }
        for joint in self.finder.joints_of(region) {
            let corners = joint.map(|node| self.nodes.number(node).raw());
            caps.triangles.push(CapTriangle { corners, is_hidden: true, is_bent: false });
        }
        for &node in self.nodes.keys() {
            caps.points.push(self.cut_point(mesh, region, node, outline, vertices));
        }
        true
    }

    /// False if rounding has left either part's edges out of balance.
    fn chain_parts(&mut self, region: usize, noise: f64) -> bool {
        let Self { finder, nodes, flat, parts, chainer, nester, .. } = self;
        let stretches = finder.stretches_of(region);
        nodes.reset(finder.nodes.next_id());
        stretches.iter().for_each(|stretch| nodes.renumber(&mut { stretch.ends }));
        flat.clear();
        flat.extend(nodes.keys().iter().map(|node| finder.nodes[*node].at.map(|x| f64::from(x as f32))));
        let counts: [fn(&Stretch) -> i32; 2] = [|stretch| stretch.drawn, |stretch| stretch.hidden];
        parts.iter_mut().zip(counts).all(|(loops, count)| {
            let edges = stretches.iter().map(|stretch| DirectedEdge {
                ends: stretch.ends.map(|node| CutPointId(nodes.number(node).raw())),
                count: count(stretch),
                is_rim: false,
                is_doubled: false,
            });
            let is_balanced = chainer.chain(edges, flat, loops).is_empty();
            nester.group_into_regions(loops, flat, |_| ShellId::default(), noise);
            is_balanced
        })
    }

    /// The region's own point, or a new one of its shell on an edge. One on another region's edge takes that one's skin
    /// only if the two move together, since the cap would otherwise be stretched between them.
    fn cut_point(
        &self,
        mesh: &Mesh,
        region: usize,
        node: NodeId,
        outline: &[CutPointId],
        vertices: &mut NewVertices,
    ) -> CutPointId {
        let ([from, to], owner, along) = match self.finder.nodes[node].origin {
            NodeOrigin::Point { point, region: owner } if owner == region => return point,
            NodeOrigin::Point { point, region: owner } => ([point; 2], owner, 0.0),
            NodeOrigin::Crossing(edges) => edges[usize::from(edges[1].1 == region)],
        };
        let position_of = |point: CutPointId| to_f64(vertices.points[point].position);
        let position = lerp(position_of(from), position_of(to), along);
        let (among, share) = if owner == region || self.influences[owner].moves_with(&self.influences[region]) {
            ([from, to, from], along)
        } else {
            let distance = |point: &CutPointId| distance_squared(position_of(*point), position).to_bits();
            let nearest =
                outline.iter().step_by(outline.len().div_ceil(SAMPLES)).copied().min_by_key(distance).unwrap_or(from);
            ([nearest, from, nearest], 0.0)
        };
        vertices.add_point_among(mesh, among, [share, 0.0], to_f32(position), outline[0])
    }
}
