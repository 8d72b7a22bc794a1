//! Mends an outline whose edges do not chain, because faces are flipped or doubled, or an inner wall shares its edges.
//!
//! In: edges. Out: the same edges with new counts, and later the loops that they make, turned to suit their nesting.
//!
//! ```text
//!   +--<--+-->--+        +--<--+--<--+
//!   v     ^     ^   ->   v           ^
//!   +-->--+--<--+        +-->--+-->--+
//! ```
//!
//! What is solid is a question of the figure, and not of the artist's winding. Each connected figure with a fault is
//! taken as a planar graph, and its faces are traced. Bounded faces are solid, unless their edges say plainly that they
//! are a courtyard. An edge between solid and air is directed to have the solid on its left, and one with solid on
//! both sides is dropped. One with air on both sides is a sheet, and is left for the bridger.

use super::nest::lies_in_material;
use super::{DirectedEdge, FlatPoints, Locator, Loops};
use crate::bvh::MedianTrees;
use crate::collections::{Id, IdVec, UnionFind, id_type, refill, sort_short};
use crate::ids::{CutPointId, ShellId};
use crate::math::vector::{distance_squared_2d, orient2d, pseudo_angle};

/// A face is a courtyard when the edges that turn their backs on it are this share of its perimeter.
const COURTYARD: f64 = 0.75;

id_type! {
    /// Twice an edge's place, and one more for the way back.
    HalfEdgeId,
    /// A face of the graph.
    FaceId,
}

impl HalfEdgeId {
    fn twin(self) -> Self {
        Self(self.0 ^ 1)
    }

    fn edge(self) -> usize {
        self.index() / 2
    }

    /// 1 if it runs as its edge's ends do, and otherwise -1.
    fn sign(self) -> i32 {
        1 - 2 * (self.0 & 1) as i32
    }

    fn ends(self, edges: &[DirectedEdge]) -> [CutPointId; 2] {
        let [a, b] = edges[self.edge()].ends;
        if self.sign() > 0 { [a, b] } else { [b, a] }
    }
}

/// What is known of a connected figure, kept at its first point.
#[derive(Clone, Copy, Default)]
struct Figure {
    has_fault: bool,
    has_doubled_edge: bool,
    has_directed_edge: bool,
    has_rim: bool,
    /// A doubled edge of it bounds something solid.
    needs_doubled_edges: bool,
    /// The length of its sheets that run as they were traced, less that of those that run the other way.
    sheet_agreement: f64,
    /// The same for the edges round its solid faces.
    outline_agreement: f64,
}

impl Figure {
    fn is_traced(&self) -> bool {
        !self.has_rim && (self.has_fault || self.has_doubled_edge)
    }

    fn is_mended(&self) -> bool {
        self.is_traced() && (self.has_fault || self.needs_doubled_edges || !self.has_directed_edge)
    }
}

#[derive(Clone, Copy, Default)]
struct HalfEdge {
    /// The next one round the face on its left.
    next: HalfEdgeId,
    face: Option<FaceId>,
    /// It was reached before its twin.
    is_first: bool,
}

#[derive(Clone, Copy, Default)]
struct Face {
    doubled_area: f64,
    perimeter: f64,
    /// The length of the edges that have their material on their other side.
    backs: f64,
    is_solid: bool,
    borders_outside: bool,
}

#[derive(Default)]
pub struct Repairer {
    connected: UnionFind<CutPointId>,
    figures: IdVec<CutPointId, Figure>,
    balances: IdVec<CutPointId, i32>,
    degrees: IdVec<CutPointId, u32>,
    /// The half-edges that leave each point, anticlockwise.
    spokes: Vec<(CutPointId, f64, HalfEdgeId)>,
    half_edges: IdVec<HalfEdgeId, HalfEdge>,
    faces: IdVec<FaceId, Face>,
    locator: Locator,
    loop_tree: MedianTrees<2>,
    to_reverse: Vec<usize>,
}

fn is_present(edge: &DirectedEdge) -> bool {
    edge.count != 0 || edge.is_doubled
}

fn length_of(edge: &DirectedEdge, flat: &FlatPoints) -> f64 {
    distance_squared_2d(flat[edge.ends[0]], flat[edge.ends[1]]).sqrt()
}

impl Repairer {
    /// Changes the counts of the edges of each figure that has a fault.
    pub fn mend(&mut self, edges: &mut [DirectedEdge], flat: &FlatPoints, noise: f64) {
        self.find_figures(edges, flat.len());
        self.link_half_edges(edges, flat);
        self.trace_faces(edges, flat, noise);
        self.open_courtyards();
        self.weigh_directions(edges, flat);
        self.redirect(edges);
    }

    /// Whether the last call changed the figure that a point is in.
    pub fn has_mended(&mut self, point: CutPointId) -> bool {
        self.figure(point).is_mended()
    }

    fn figure(&mut self, point: CutPointId) -> &mut Figure {
        &mut self.figures[self.connected.find(point)]
    }

    fn find_figures(&mut self, edges: &[DirectedEdge], point_count: usize) {
        self.connected.reset(point_count);
        refill(&mut self.figures, point_count, Figure::default());
        refill(&mut self.balances, point_count, 0);
        refill(&mut self.degrees, point_count, 0);
        for &DirectedEdge { ends: [a, b], count, .. } in edges.iter().filter(|edge| is_present(edge)) {
            self.connected.join(a, b);
            for (point, flow) in [(a, count), (b, -count)] {
                self.balances[point] += flow;
                self.degrees[point] += 1;
            }
        }
        for edge in edges.iter().filter(|edge| is_present(edge)) {
            let has_fault = edge.ends.iter().any(|point| self.balances[*point] != 0 && self.degrees[*point] > 1);
            let figure = self.figure(edge.ends[0]);
            figure.has_fault |= has_fault;
            figure.has_doubled_edge |= edge.count == 0;
            figure.has_directed_edge |= edge.count != 0;
            figure.has_rim |= edge.is_rim && edge.count != 0;
        }
    }

    /// A face goes on from a half-edge with the one that is next clockwise from its twin.
    fn link_half_edges(&mut self, edges: &[DirectedEdge], flat: &FlatPoints) {
        self.spokes.clear();
        for (place, edge) in edges.iter().enumerate() {
            if is_present(edge) && self.figure(edge.ends[0]).is_traced() {
                self.spokes.extend([2 * place, 2 * place + 1].map(HalfEdgeId::new).map(|half| {
                    let [from, to] = half.ends(edges);
                    (from, pseudo_angle([flat[to][0] - flat[from][0], flat[to][1] - flat[from][1]]), half)
                }));
            }
        }
        sort_short(&mut self.spokes, |a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        refill(&mut self.half_edges, 2 * edges.len(), HalfEdge::default());
        for around in self.spokes.chunk_by(|a, b| a.0 == b.0) {
            for (at, (.., half)) in around.iter().enumerate() {
                self.half_edges[half.twin()].next = around[(at + around.len() - 1) % around.len()].2;
            }
        }
    }

    fn trace_faces(&mut self, edges: &[DirectedEdge], flat: &FlatPoints, noise: f64) {
        self.faces.clear();
        // A face is traced from a loose end or a junction if it has one, so that a sheet is first met from end to end.
        for may_start_midway in [false, true] {
            for &(point, _, first) in &self.spokes {
                if self.half_edges[first].face.is_some() || (!may_start_midway && self.degrees[point] == 2) {
                    continue;
                }
                let (mut face, mut half) = (Face::default(), first);
                while self.half_edges[half].face.is_none() {
                    let ([from, to], edge) = (half.ends(edges), &edges[half.edge()]);
                    face.doubled_area += orient2d(flat[point], flat[from], flat[to]);
                    face.perimeter += length_of(edge, flat);
                    face.backs += if edge.count * half.sign() < 0 { length_of(edge, flat) } else { 0.0 };
                    self.half_edges[half].is_first = self.half_edges[half.twin()].face.is_none();
                    self.half_edges[half].face = Some(self.faces.next_id());
                    half = self.half_edges[half].next;
                }
                self.faces.push(Face { is_solid: face.doubled_area > noise * face.perimeter, ..face });
            }
        }
    }

    fn open_courtyards(&mut self) {
        for (.., half) in &self.spokes {
            if let (Some(left), Some(right)) = (self.half_edges[*half].face, self.half_edges[half.twin()].face) {
                self.faces[left].borders_outside |= !self.faces[right].is_solid;
            }
        }
        for face in self.faces.iter_mut() {
            face.is_solid &= face.borders_outside || face.backs < COURTYARD * face.perimeter;
        }
    }

    /// Whether there is solid on the left of an edge and on its right, if its figure was traced.
    fn solid_beside(&self, edge: usize) -> Option<[bool; 2]> {
        let is_solid = |half: usize| Some(self.faces[self.half_edges[HalfEdgeId::new(half)].face?].is_solid);
        Some([is_solid(2 * edge)?, is_solid(2 * edge + 1)?])
    }

    fn traced_direction(&self, edge: usize) -> i32 {
        if self.half_edges[HalfEdgeId::new(2 * edge)].is_first { 1 } else { -1 }
    }

    fn weigh_directions(&mut self, edges: &[DirectedEdge], flat: &FlatPoints) {
        for (place, edge) in edges.iter().enumerate() {
            let Some([left, right]) = self.solid_beside(place) else { continue };
            let (along, traced) =
                (f64::from(edge.count.signum()) * length_of(edge, flat), self.traced_direction(place));
            let figure = self.figure(edge.ends[0]);
            if left != right {
                figure.needs_doubled_edges |= edge.count == 0;
                figure.outline_agreement += if left { along } else { -along };
            } else if !left {
                figure.sheet_agreement += f64::from(traced) * along;
            }
        }
    }

    fn redirect(&mut self, edges: &mut [DirectedEdge]) {
        for (place, edge) in edges.iter_mut().enumerate() {
            let figure = *self.figure(edge.ends[0]);
            let Some(solid) = self.solid_beside(place).filter(|_| figure.is_mended()) else { continue };
            edge.is_rim = false;
            edge.count = match solid {
                [true, false] => 1,
                [false, true] => -1,
                [true, true] => 0,
                [false, false] => self.traced_direction(place) * if figure.sheet_agreement < 0.0 { -1 } else { 1 },
            };
        }
    }

    /// Turns each mended loop to be a hole or not. It is one when an odd number of its own shell's loops are round it,
    /// or when another shell's is and most of its edges said so.
    pub fn orient_by_nesting(
        &mut self,
        loops: &mut Loops,
        flat: &FlatPoints,
        shell_of: impl Fn(CutPointId) -> ShellId,
        noise: f64,
    ) {
        let (mut search, rings) = (self.locator.search(loops, flat), &loops.closed);
        self.loop_tree.clear();
        let tree = self.loop_tree.build(rings.iter().zip(0..).map(|(ring, at)| (ring.bounds.grown(noise), at)));
        self.to_reverse.clear();
        for (at, ring) in rings.iter().enumerate() {
            let first = loops.points_of(ring)[0];
            let figure = self.figures[self.connected.find(first)];
            if !figure.is_mended() {
                continue;
            }
            let (mut is_in_shell, mut is_in_another) = (false, false);
            self.loop_tree.for_each(
                &tree,
                |bounds| bounds.contains(&ring.bounds),
                |other| {
                    let outer = &rings[other];
                    if outer.doubled_area.abs() > ring.doubled_area.abs()
                        && lies_in_material(&mut search, ring, outer, [].iter(), noise)
                    {
                        let is_same_shell = shell_of(loops.points_of(outer)[0]) == shell_of(first);
                        (is_in_shell, is_in_another) = (is_in_shell ^ is_same_shell, is_in_another | !is_same_shell);
                    }
                },
            );
            let most_ran_clockwise = if ring.is_bridged {
                ring.doubled_area < 0.0 && figure.has_directed_edge
            } else {
                figure.outline_agreement < 0.0
            };
            if (is_in_shell || (is_in_another && most_ran_clockwise)) != (ring.doubled_area < 0.0) {
                self.to_reverse.push(at);
            }
        }
        self.to_reverse.iter().for_each(|place| loops.reverse(*place));
    }
}

#[cfg(test)]
mod tests {
    use super::Repairer;
    use crate::polygon::Bridge;
    use crate::polygon::drawing::{Drawing, NOISE};

    fn mended(mut drawing: Drawing, change: impl Fn(usize, &mut super::DirectedEdge)) -> Vec<Vec<f64>> {
        drawing.edges.iter_mut().enumerate().for_each(|(place, edge)| change(place, edge));
        Repairer::default().mend(&mut drawing.edges, &drawing.flat, NOISE);
        drawing.areas(Bridge::Short)
    }

    #[test]
    fn flipped_edges_are_turned_and_an_inner_wall_is_dropped() {
        let long_walls_flipped =
            |place, edge: &mut super::DirectedEdge| edge.count = if place % 2 == 0 { -1 } else { 1 };
        assert_eq!(mended(Drawing::default().solid([0, 0], [9, 1]), long_walls_flipped), [[9.0]]);
        let rooms =
            Drawing::default().path(&[[0, 0], [1, 0], [2, 0], [2, 1], [1, 1], [0, 1], [0, 0]]).path(&[[1, 0], [1, 1]]);
        assert_eq!(mended(rooms, |_, _| {}), [[2.0]]);
    }

    #[test]
    fn a_doubled_loop_is_solid_and_a_doubled_sheet_is_not() {
        let doubled = |_, edge: &mut super::DirectedEdge| (edge.count, edge.is_doubled) = (0, true);
        assert_eq!(mended(Drawing::default().solid([0, 0], [2, 3]), doubled), [[6.0]]);
        assert!(mended(Drawing::default().path(&[[0, 0], [3, 1], [6, 0]]), doubled).is_empty());
    }

    #[test]
    fn a_sheet_between_two_solids_runs_one_way() {
        let halves = Drawing::default().path(&[[5, 0], [2, 0]]).path(&[[5, 0], [9, 0]]);
        let mut drawing = halves.solid([0, 0], [2, 2]).solid([9, 0], [11, 2]);
        Repairer::default().mend(&mut drawing.edges, &drawing.flat, NOISE);
        assert_eq!([drawing.edges[0].count, drawing.edges[1].count], [-1, 1]);
    }

    #[test]
    fn a_courtyard_behind_a_wall_stays_open() {
        let ring = Drawing::default().solid([0, 0], [9, 9]).hole([3, 3], [6, 6]).path(&[[0, 0], [3, 3]]);
        assert_eq!(mended(ring, |_, _| {}), [[81.0, -9.0]]);
    }
}
