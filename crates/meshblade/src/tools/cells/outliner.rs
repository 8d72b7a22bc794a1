//! From directed edges in a plane to regions.
//!
//! In: edges that balance at every point. Out: loops in regions, on points that are numbered afresh, so that the work
//! follows the edges and not the mesh.

use super::surface::{ClipPointId, Surface};
use crate::collections::{Id, Numbering, PairTable};
use crate::ids::{CutPointId, ShellId};
use crate::math::vector::{Vec3, flatten, to_f32, to_f64};
use crate::mesh::Mesh;
use crate::polygon::{Chainer, DirectedEdge, FlatPoints, Loop, Loops, Nester};

#[derive(Default)]
pub(super) struct Outliner {
    /// Its points are places in `points`.
    pub loops: Loops,
    pub flat: FlatPoints,
    pub points: Numbering<ClipPointId>,
    edges: Vec<DirectedEdge>,
    by_ends: PairTable,
    chainer: Chainer,
    nester: Nester,
}

impl Outliner {
    /// Opposite edges cancel. Anticlockwise is as seen from where the normal points.
    pub fn chain(&mut self, edges: &[[ClipPointId; 2]], surface: &Surface, normal: Vec3) {
        self.points.reset(surface.positions.next_id());
        self.by_ends.reset(edges.len());
        self.edges.clear();
        for &(mut ends) in edges.iter().filter(|[from, to]| from != to) {
            self.points.renumber(&mut ends);
            let [from, to] = ends.map(|place| CutPointId(place.raw()));
            match self.by_ends.number([from.min(to).raw(), from.max(to).raw()]) {
                (_, true) => {
                    self.edges.push(DirectedEdge { ends: [from, to], count: 1, is_rim: false, is_doubled: false })
                }
                (place, false) => self.edges[place].count += if self.edges[place].ends[0] == from { 1 } else { -1 },
            }
        }
        self.flat.clear();
        let rounded = |point: &ClipPointId| to_f64(to_f32(surface.positions[*point]));
        self.flat.extend(self.points.keys().iter().map(|point| flatten(normal, rounded(point))));
        self.chainer.chain(self.edges.iter().copied(), &self.flat, &mut self.loops);
    }

    /// Chains the edges, and finds which loops are holes.
    pub fn find_regions(&mut self, edges: &[[ClipPointId; 2]], mesh: &Mesh, surface: &Surface, normal: Vec3) {
        self.chain(edges, surface, normal);
        let shell_of = |place: CutPointId| -> ShellId {
            let source = surface.sources[surface.origins[self.points.keys()[place.index()]].triangle];
            mesh.data.topology(mesh.data.triangle(source.cluster, source.lane.into()).vertices[0]).shell
        };
        self.nester.group_into_regions(&mut self.loops, &self.flat, shell_of, mesh.noise());
    }

    pub fn points_of<'a>(&'a self, ring: &Loop) -> impl Iterator<Item = ClipPointId> + Clone + use<'a> {
        self.loops.points_of(ring).iter().map(|place| self.points.keys()[place.index()])
    }
}
