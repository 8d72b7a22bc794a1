//! Lists the edges of an open mesh, and turns its flipped triangles round.
//!
//! In: the surface. Out: the same, wound alike wherever just two triangles share an edge, and the edges that are left
//! open.
//!
//! Triangles that agree form patches, and a patch that disagrees with its neighbour is turned. Of the two ways to wind
//! what is connected so, the one that turns the lesser area wins.

use super::surface::{ClipPointId, Surface, TriangleId};
use crate::collections::{Id, PairTable, UnionFind, refill};

#[derive(Clone, Copy)]
struct Edge {
    ends: [ClipPointId; 2],
    /// How often triangles run from the first end to the second, less the reverse.
    balance: i32,
    uses: u32,
    /// The first and the last that use it.
    triangles: [TriangleId; 2],
}

#[derive(Default)]
pub(super) struct Winder {
    edges: Vec<Edge>,
    by_ends: PairTable,
    /// Each triangle is two members: as it is, and then turned. A set holds members that agree.
    choices: UnionFind<u32>,
    /// At each set's name, the area that it leaves as it is.
    unturned_areas: Vec<f64>,
}

impl Winder {
    pub fn wind_alike(&mut self, surface: &mut Surface) {
        self.count_edges(surface);
        if self.edges.iter().any(|edge| edge.uses == 2 && edge.balance != 0) {
            self.turn_flipped_triangles(surface);
            self.count_edges(surface);
        }
    }

    /// The edges that no reverse cancels, each as often as it is in excess.
    pub fn open_edges(&self) -> impl Iterator<Item = [ClipPointId; 2]> {
        self.edges.iter().flat_map(|&Edge { ends: [a, b], balance, .. }| {
            std::iter::repeat_n(if balance > 0 { [a, b] } else { [b, a] }, balance.unsigned_abs() as usize)
        })
    }

    fn count_edges(&mut self, surface: &Surface) {
        self.edges.clear();
        self.by_ends.reset(3 * surface.corners.len());
        for (triangle, &[a, b, c]) in surface.corners.with_ids() {
            for [from, to] in [[a, b], [b, c], [c, a]].into_iter().filter(|[from, to]| from != to) {
                let (place, is_new) = self.by_ends.number([from.min(to).raw(), from.max(to).raw()]);
                if is_new {
                    self.edges.push(Edge { ends: [from, to], balance: 0, uses: 0, triangles: [triangle; 2] });
                }
                let edge = &mut self.edges[place];
                edge.balance += if edge.ends[0] == from { 1 } else { -1 };
                (edge.uses, edge.triangles[1]) = (edge.uses + 1, triangle);
            }
        }
    }

    /// In a Möbius band both choices end in one set, and nothing is turned.
    fn turn_flipped_triangles(&mut self, surface: &mut Surface) {
        let Self { edges, choices, unturned_areas, .. } = self;
        let member = |triangle: TriangleId, is_turned: bool| 2 * triangle.raw() + u32::from(is_turned);
        choices.reset(2 * surface.corners.len());
        for &Edge { balance, triangles: [a, b], .. } in edges.iter().filter(|edge| edge.uses == 2) {
            for is_turned in [false, true] {
                choices.join(member(a, is_turned), member(b, is_turned != (balance != 0)));
            }
        }
        refill(unturned_areas, 2 * surface.corners.len(), 0.0);
        for triangle in surface.corners.ids() {
            unturned_areas[choices.find(member(triangle, false)).index()] += surface.area(triangle);
        }
        for triangle in surface.corners.ids() {
            let [as_it_is, turned] = [false, true].map(|is_turned| choices.find(member(triangle, is_turned)));
            if (unturned_areas[turned.index()], as_it_is) > (unturned_areas[as_it_is.index()], turned) {
                surface.flip(triangle);
            }
        }
    }
}
