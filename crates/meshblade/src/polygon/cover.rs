//! Divides regions that overlap, so that each point is drawn by just one: the smallest that holds it.
//!
//! In: regions. Out: for each one that others cover, the edges round what it draws and round what it hides.
//!
//! ```text
//!   +-------+           +-------+
//!   |     +-+-+         | drawn +        +-+
//!   |     | | |    ->   |     +-+   and  | | hidden
//!   |     +-+-+         |     +-+        +-+
//!   +-------+           +-------+
//! ```
//!
//! Edges are split where they cross, and each stretch counts for a region by the winding numbers beside it. A region
//! holds what it winds round at least once, so one that overlaps itself is drawn once too. Artists make edges coincide,
//! so each region is first grown by a hair, a smaller one by more. Then no edges tie, and no sliver is left to draw.

use std::ops::Range;

use super::locate::{crossing_sign, is_on_ray};
use super::{FlatPoints, Loops};
use crate::bvh::{MedianTree, MedianTrees};
use crate::collections::{Id, IdVec, id_type, refill, scramble, sort_short};
use crate::ids::CutPointId;
use crate::math::Aabb;
use crate::math::vector::{Vec2, distance_squared_2d, orient2d};

/// Edges in a leaf of the tree.
const LEAF_SIZE: usize = 4;
/// Crossings for each edge, beyond which a tangle is left undivided.
const MOST_CROSSINGS: usize = 16;

id_type! {
    /// A place in [`Loops::points`], or after those a crossing.
    NodeId,
}

#[derive(Clone, Copy)]
pub enum NodeOrigin {
    /// A point of a region.
    Point { point: CutPointId, region: usize },
    /// Where two edges cross: each with its region, and the share of the way along it.
    Crossing([([CutPointId; 2], usize, f64); 2]),
}

#[derive(Clone, Copy)]
pub struct Node {
    /// As grown.
    pub at: Vec2,
    pub origin: NodeOrigin,
}

/// A stretch of an edge, with how often it runs round what a region draws, and round what that hides.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub region: usize,
    pub ends: [NodeId; 2],
    pub drawn: i32,
    pub hidden: i32,
}

/// An edge passes into a region (1) or out of it (-1).
#[derive(Clone, Copy)]
struct Passage {
    /// The node that the edge starts at.
    edge: NodeId,
    along: f64,
    node: NodeId,
    region: usize,
    step: i32,
}

/// A few edges in a row of one loop.
struct Run {
    starts: Range<usize>,
    region: usize,
    bounds: Aabb<2>,
}

#[derive(Default)]
pub struct CoverFinder {
    pub nodes: IdVec<NodeId, Node>,
    /// By region. Only those that are partly covered have any.
    stretches: Vec<Stretch>,
    /// Triangles of no area that join a split edge to its stretches, by region.
    joints: Vec<(usize, [NodeId; 3])>,
    /// The node that follows each point in its loop.
    next: IdVec<NodeId, NodeId>,
    /// For each region that takes part, its place among them, smallest first.
    ranks: Vec<Option<usize>>,
    is_covered: Vec<bool>,
    by_size: Vec<(f64, usize)>,
    /// In the order of their starts.
    runs: Vec<Run>,
    /// By start, with room for the growth.
    edge_boxes: Vec<Aabb<2>>,
    trees: MedianTrees<2>,
    passages: Vec<Passage>,
    /// The regions that wind round what is just to the right of the current stretch, smallest first, with how often.
    windings: Vec<(usize, i32)>,
}

impl CoverFinder {
    /// Regions that are inside out take no part. `size_of` ranks the others, by their places and doubled areas.
    pub fn divide(&mut self, loops: &Loops, flat: &FlatPoints, noise: f64, size_of: &dyn Fn(usize, f64) -> f64) {
        self.stretches.clear();
        self.joints.clear();
        self.rank_regions(loops, size_of);
        refill(&mut self.is_covered, self.ranks.len(), false);
        if self.by_size.is_empty() {
            return;
        }
        self.grow_regions(loops, flat, noise);
        self.trees.clear();
        self.runs.sort_unstable_by_key(|run| run.starts.start);
        let tree = self.trees.build(self.runs.iter().zip(0..).map(|(run, at)| (run.bounds, at)));
        if self.find_crossings(&tree).is_none() {
            return;
        }
        for (region, rings) in loops.regions().enumerate() {
            if self.ranks[region].is_none() {
                continue;
            }
            for ring in rings {
                self.count_windings(&tree, NodeId::new(ring.range.start), noise);
                ring.range.clone().for_each(|start| self.follow_edge(region, NodeId::new(start)));
            }
        }
        self.stretches.retain(|stretch| self.is_covered[stretch.region]);
        self.stretches.sort_unstable_by_key(|stretch| (stretch.region, stretch.ends));
    }

    /// Empty for a region that nothing covers.
    pub fn stretches_of(&self, region: usize) -> &[Stretch] {
        let start = self.stretches.partition_point(|stretch| stretch.region < region);
        &self.stretches[start..self.stretches.partition_point(|stretch| stretch.region <= region)]
    }

    /// With these, the drawn and hidden parts of a region together have its own edges, unsplit, as their boundary.
    pub fn joints_of(&self, region: usize) -> impl Iterator<Item = [NodeId; 3]> {
        let later = &self.joints[self.joints.partition_point(|joint| joint.0 < region)..];
        later.iter().take_while(move |joint| joint.0 == region).map(|joint| joint.1)
    }

    fn rank_regions(&mut self, loops: &Loops, size_of: &dyn Fn(usize, f64) -> f64) {
        let Self { by_size, ranks, .. } = self;
        let areas = loops.regions().map(|rings| rings.iter().map(|ring| ring.doubled_area).sum());
        by_size.clear();
        by_size.extend(
            areas.zip(0..).filter(|(area, _)| *area > 0.0).map(|(area, region)| (size_of(region, area), region)),
        );
        sort_short(by_size, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        refill(ranks, loops.regions().count(), None);
        by_size.iter().enumerate().for_each(|(rank, (_, region))| ranks[*region] = Some(rank));
    }

    fn grow_regions(&mut self, loops: &Loops, flat: &FlatPoints, noise: f64) {
        let unused = Node { at: [0.0; 2], origin: NodeOrigin::Point { point: CutPointId(0), region: 0 } };
        refill(&mut self.nodes, loops.points.len(), unused);
        refill(&mut self.next, loops.points.len(), NodeId(0));
        refill(&mut self.edge_boxes, loops.points.len(), Aabb::EMPTY);
        self.runs.clear();
        for (region, rings) in loops.regions().enumerate() {
            let Some(rank) = self.ranks[region] else { continue };
            let growth = noise * (3.0 - 2.5 * rank as f64 / self.by_size.len() as f64);
            for ring in rings {
                let (points, start) = (loops.points_of(ring), ring.range.start);
                let at = |place: usize| flat[points[if place < points.len() { place } else { place - points.len() }]];
                for (place, &point) in points.iter().enumerate() {
                    let outward = mitre(at(place + points.len() - 1), at(place), at(place + 1));
                    // A far smaller shift of its own breaks the ties that are left.
                    let random = scramble((start + place) as u64 + 1);
                    let shift = [random as u32, (random >> 32) as u32]
                        .map(|bits| f64::from(bits) / f64::from(u32::MAX) * noise / 1024.0);
                    let grown = [0, 1].map(|k| at(place)[k] + outward[k] * growth + shift[k]);
                    self.nodes[NodeId::new(start + place)] =
                        Node { at: grown, origin: NodeOrigin::Point { point, region } };
                    self.edge_boxes[start + place] = Aabb::around([at(place), at(place + 1)]).grown(16.0 * noise);
                    self.next[NodeId::new(start + place)] = NodeId::new(start + (place + 1) % points.len());
                }
                for first in (0..points.len()).step_by(LEAF_SIZE) {
                    let end = (first + LEAF_SIZE).min(points.len());
                    let bounds =
                        self.edge_boxes[start + first..start + end].iter().copied().fold(Aabb::EMPTY, Aabb::union);
                    self.runs.push(Run { starts: start + first..start + end, region, bounds });
                }
            }
        }
    }

    fn edge(&self, start: usize) -> [Node; 2] {
        [self.nodes[NodeId::new(start)], self.nodes[self.next[NodeId::new(start)]]]
    }

    /// `None` if there are too many.
    fn find_crossings(&mut self, tree: &MedianTree) -> Option<()> {
        let (runs, trees) = (std::mem::take(&mut self.runs), std::mem::take(&mut self.trees));
        let most = 2 * (MOST_CROSSINGS * self.next.len() + 4096);
        self.passages.clear();
        let is_tangle = runs.iter().enumerate().any(|(at, run)| {
            let cross_with = |other: usize| {
                if other <= at {
                    self.cross_runs(run, &runs[other]);
                }
            };
            trees.for_each(tree, |bounds| bounds.overlaps(&run.bounds), cross_with);
            self.passages.len() > most
        });
        (self.runs, self.trees) = (runs, trees);
        sort_short(&mut self.passages, |a, b| {
            a.edge.cmp(&b.edge).then(a.along.total_cmp(&b.along)).then(a.node.cmp(&b.node))
        });
        (!is_tangle).then_some(())
    }

    /// Each pair of edges is taken once, and neighbours in a loop not at all.
    fn cross_runs(&mut self, later: &Run, earlier: &Run) {
        for first in later.starts.clone() {
            let bounds = self.edge_boxes[first];
            if !bounds.overlaps(&earlier.bounds) {
                continue;
            }
            for second in earlier.starts.start..earlier.starts.end.min(first) {
                let follows = |a: usize, b: usize| self.next[NodeId::new(a)].index() == b;
                if bounds.overlaps(&self.edge_boxes[second]) && !follows(first, second) && !follows(second, first) {
                    self.cross_edges([(first, later.region), (second, earlier.region)]);
                }
            }
        }
    }

    /// Each edge is given by its start, with its region.
    #[inline]
    fn cross_edges(&mut self, edges: [(usize, usize); 2]) {
        let ends = edges.map(|(start, _)| self.edge(start));
        let sides = |of: usize| ends[of].map(|end| orient2d(ends[1 - of][0].at, ends[1 - of][1].at, end.at));
        let straddles = |[from, to]: [f64; 2]| (from > 0.0) != (to > 0.0);
        if !(straddles(sides(0)) && straddles(sides(1))) {
            return;
        }
        let along = [sides(0), sides(1)].map(|[from, to]| from / (from - to));
        let at = [0, 1].map(|k| ends[0][0].at[k] + (ends[0][1].at[k] - ends[0][0].at[k]) * along[0]);
        let point = |node: Node| if let NodeOrigin::Point { point, .. } = node.origin { point } else { CutPointId(0) };
        let node = self
            .nodes
            .add(Node { at, origin: NodeOrigin::Crossing([0, 1].map(|k| (ends[k].map(point), edges[k].1, along[k]))) });
        for k in 0..2 {
            let step = if sides(k)[1] > 0.0 { 1 } else { -1 };
            self.passages.push(Passage {
                edge: NodeId::new(edges[k].0),
                along: along[k],
                node,
                region: edges[1 - k].1,
                step,
            });
        }
    }

    /// Starts `windings` beside the first stretch of an edge, from the edges that a ray to the right crosses.
    fn count_windings(&mut self, tree: &MedianTree, start: NodeId, noise: f64) {
        let [a, b] = self.edge(start.index()).map(|end| end.at);
        let along = self.passages_on(start).next().map_or(1.0, |first| self.passages[first].along) / 2.0;
        let aside = 1e-7 * noise / distance_squared_2d(a, b).sqrt();
        let point = [
            a[0] + (b[0] - a[0]) * along + (b[1] - a[1]) * aside,
            a[1] + (b[1] - a[1]) * along - (b[0] - a[0]) * aside,
        ];
        let mut windings = std::mem::take(&mut self.windings);
        windings.clear();
        let add_run = |run: usize| {
            let Run { starts, region, .. } = &self.runs[run];
            let step = starts.clone().map(|start| crossing_sign(self.edge(start).map(|end| end.at), point)).sum();
            wind(&mut windings, &self.ranks, *region, step);
        };
        self.trees.for_each(tree, |bounds| is_on_ray(bounds, point), add_run);
        self.windings = windings;
    }

    fn passages_on(&self, start: NodeId) -> Range<usize> {
        let first = self.passages.partition_point(|passage| passage.edge < start);
        first..first + self.passages[first..].iter().take_while(|passage| passage.edge == start).count()
    }

    fn follow_edge(&mut self, region: usize, start: NodeId) {
        let (mut from, end) = (start, self.next[start]);
        for at in self.passages_on(start) {
            let Passage { node, region: other, step, .. } = self.passages[at];
            self.add_stretch(region, [from, node]);
            self.joints.push((region, [from, end, node]));
            wind(&mut self.windings, &self.ranks, other, step);
            from = node;
        }
        self.add_stretch(region, [from, end]);
    }

    /// A stretch of a region's outline is hidden if a smaller region holds it. Otherwise it is drawn, and it also edges a
    /// hole in the smallest region that holds it, whose hidden part fills that hole.
    fn add_stretch(&mut self, region: usize, ends: [NodeId; 2]) {
        let is_boundary = self.windings.iter().all(|(other, _)| *other != region);
        let smallest_holder = self.windings.iter().find(|(_, winding)| *winding > 0).map(|(holder, _)| *holder);
        let is_drawn = is_boundary && smallest_holder.is_none_or(|holder| self.ranks[holder] > self.ranks[region]);
        self.stretches.push(Stretch { region, ends, drawn: is_drawn.into(), hidden: (!is_drawn).into() });
        self.is_covered[region] |= !is_drawn;
        if let Some(holder) = smallest_holder.filter(|_| is_drawn) {
            self.stretches.push(Stretch { region: holder, ends, drawn: -1, hidden: 1 });
            self.is_covered[holder] = true;
        }
    }
}

fn wind(windings: &mut Vec<(usize, i32)>, ranks: &[Option<usize>], region: usize, step: i32) {
    match windings.binary_search_by_key(&ranks[region], |(other, _)| ranks[*other]) {
        _ if step == 0 => {}
        Ok(at) if windings[at].1 == -step => _ = windings.remove(at),
        Ok(at) => windings[at].1 += step,
        Err(at) => windings.insert(at, (region, step)),
    }
}

/// The way that a corner moves when both its edges move one unit to their right. A sharp one moves less.
fn mitre(before: Vec2, at: Vec2, after: Vec2) -> Vec2 {
    let [first, second] = [[before, at], [at, after]].map(|[a, b]| {
        let length = distance_squared_2d(a, b).sqrt().max(f64::MIN_POSITIVE);
        [(b[1] - a[1]) / length, (a[0] - b[0]) / length]
    });
    let spread = (1.0 + first[0] * second[0] + first[1] * second[1]).max(0.25);
    [0, 1].map(|k| (first[k] + second[k]) / spread)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::polygon::Bridge;
    use crate::polygon::drawing::{Drawing, NOISE};

    /// The area that each region draws and hides, or `None` if nothing covers it.
    fn areas(drawing: Drawing) -> Vec<Option<[f64; 2]>> {
        let (loops, mut finder) = (drawing.loops(Bridge::Never), CoverFinder::default());
        finder.divide(&loops, &drawing.flat, NOISE, &|_, area| area);
        let wedge = |stretch: &Stretch| {
            orient2d([0.0; 2], finder.nodes[stretch.ends[0]].at, finder.nodes[stretch.ends[1]].at) / 2.0
        };
        let area = |stretches: &[Stretch], count: fn(&Stretch) -> i32| {
            (stretches.iter().map(|stretch| wedge(stretch) * f64::from(count(stretch))).sum::<f64>() * 100.0).round()
                / 100.0
        };
        let divided =
            (0..loops.regions().count()).map(|region| Some(finder.stretches_of(region)).filter(|all| !all.is_empty()));
        divided
            .map(|all| all.map(|all| [area(all, |stretch| stretch.drawn), area(all, |stretch| stretch.hidden)]))
            .collect()
    }

    #[test]
    fn the_smallest_region_draws_what_several_hold() {
        let drawing = Drawing::default().solid([0, 0], [6, 6]).solid([4, 1], [8, 5]).solid([3, 2], [7, 3]);
        assert_eq!(areas(drawing), [Some([27.0, 9.0]), Some([13.0, 3.0]), None]);
    }

    #[test]
    fn a_loop_that_overlaps_itself_draws_each_point_once() {
        let coil = Drawing::default().path(&[[0, 0], [4, 0], [4, 3], [1, 3], [1, 1], [5, 1], [5, 5], [0, 5], [0, 0]]);
        assert_eq!(areas(coil), [Some([24.0, 6.0])]);
    }

    #[test]
    fn a_region_that_is_flush_inside_another_leaves_no_sliver() {
        assert_eq!(areas(Drawing::default().solid([0, 0], [4, 4]).solid([1, 0], [3, 4])), [Some([8.0, 8.0]), None]);
    }
}
