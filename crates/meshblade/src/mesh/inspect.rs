//! Whether a mesh is closed, and what in it would trouble a cut.

use super::{Layout, Mesh, Topology, weld};
use crate::attribute::Attribute;
use crate::collections::{Id, UnionFind, scramble};
use crate::ids::PointId;
use crate::math::vector::{area_vector, dot, length, sub, to_f64};

/// What [`Mesh::inspect`] finds, with equal positions welded.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Inspection {
    /// Edges that are used more often in one direction than in the other. A closed mesh has none.
    pub open_edges: usize,
    /// Edges with more than two triangles.
    pub non_manifold_edges: usize,
    /// Triangles with no area.
    pub degenerate_triangles: usize,
    /// Connected parts.
    pub shells: usize,
    /// Closed shells with a negative volume: voids, and shells that are inside out.
    pub inverted_shells: usize,
}

/// Each edge adds a 64-bit hash that its reverse takes away, so a closed mesh sums to zero.
#[inline(always)]
pub fn add_edge_hashes(sum: u64, [PointId(a), PointId(b), PointId(c)]: [PointId; 3]) -> u64 {
    let edge =
        |a: u32, b: u32| scramble(u64::from(a.min(b)) << 32 | u64::from(a.max(b))).wrapping_mul(a.cmp(&b) as u64);
    sum.wrapping_add(edge(a, b)).wrapping_add(edge(b, c)).wrapping_add(edge(c, a))
}

impl Mesh {
    /// Whether every directed edge is cancelled by a reverse one. Cutting such a mesh gives closed pieces.
    pub fn is_closed(&self) -> bool {
        self.data.closed.get_or_init(|| self.data.has_no_open_edge())
    }

    /// Counts faults in the mesh as posed. This sorts every edge, so it is for tools, and not for each frame.
    pub fn inspect(&self) -> Inspection {
        let mut positions = Vec::with_capacity(self.triangle_count());
        self.for_each_triangle(|corners| positions.push(corners));
        let topology =
            weld(positions.as_flattened().as_flattened(), &Layout::new([(Attribute::Position, 3)].into_iter()));
        let (mut found, mut shells) = (Inspection::default(), UnionFind::default());
        let edges = sorted_edges(&topology, &mut shells);
        // For each shell's root: its volume, which is NaN once it is known to be open.
        let mut volumes = vec![None; topology.len()];
        for uses in edges.chunk_by(|a, b| a >> 1 == b >> 1) {
            found.non_manifold_edges += usize::from(uses.len() > 2);
            if uses.iter().filter(|edge| *edge & 1 == 1).count() * 2 != uses.len() {
                found.open_edges += 1;
                volumes[shells.find(PointId((uses[0] >> 33) as u32)).index()] = Some(f64::NAN);
            }
        }
        for (corners, topology) in positions.iter().zip(topology.chunks_exact(3)) {
            let (corners, root) = (corners.map(to_f64), shells.find(topology[0].point).index());
            let area = area_vector(corners);
            found.degenerate_triangles += usize::from(length(area) == 0.0);
            *volumes[root].get_or_insert(0.0) += dot(area, sub(corners[0], to_f64(positions[root / 3][root % 3])));
        }
        found.shells = volumes.iter().flatten().count();
        found.inverted_shells = volumes.iter().flatten().filter(|volume| **volume < 0.0).count();
        found
    }
}

/// Each use of an edge, as its lower point, its higher point, and a last bit for its direction. It also joins the
/// edges' points into shells.
fn sorted_edges(corners: &[Topology], shells: &mut UnionFind<PointId>) -> Vec<u64> {
    let mut edges = Vec::with_capacity(corners.len());
    shells.reset(corners.len());
    for corners in corners.chunks_exact(3) {
        for (a, b) in (0..3).map(|k| (corners[k].point, corners[(k + 1) % 3].point)).filter(|(a, b)| a != b) {
            shells.join(a, b);
            edges.push(u64::from(a.min(b).raw()) << 33 | u64::from(a.max(b).raw()) << 1 | u64::from(a < b));
        }
    }
    edges.sort_unstable();
    edges
}
