//! Which loops are holes, and in what.
//!
//! A loop is a hole when it lies wholly inside a loop of the opposite sign that still has material there. Every
//! other loop gets a cap of its own sign, so overlapping shells are filled, and volumes add up.

use std::ops::Range;

use super::{Loop, Loops};
use crate::collections::{BoxTrees, NONE, Rect, refill, sort_short};
use crate::geometry::vector::{V2, flat_distance_squared, turn};

/// Edges in a leaf of a loop's tree.
const STRETCH: usize = 8;
/// Points of a loop that are tested to decide whether it is inside another.
const SAMPLES: usize = 12;

#[derive(Default)]
pub(in crate::cut) struct Grouper {
    loop_trees: BoxTrees<2>,
    edge_trees: BoxTrees<2>,
    /// The tree of the loop that starts at each place in `Loops::points`, once it is needed.
    edge_tree_of: Vec<Option<Range<u32>>>,
    parents: Vec<u32>,
    nearby: Vec<usize>,
    order: Vec<(u32, u32)>,
    unsorted: Vec<Loop>,
}

impl Grouper {
    pub fn run(&mut self, loops: &mut Loops, flat: &[V2], shell: impl Fn(u32) -> u32, noise: f64) {
        self.edge_trees.clear();
        self.edge_tree_of.clear();
        let positive = loops.closed.iter().filter(|own| own.area > 0.0).count();
        if positive == 0 || positive == loops.closed.len() {
            return;
        }
        let by_size =
            |a: &Loop, b: &Loop| b.area.abs().total_cmp(&a.area.abs()).then(a.range.start.cmp(&b.range.start));
        sort_short(&mut loops.closed, by_size);
        self.loop_trees.clear();
        let tree = self.loop_trees.build(loops.closed.iter().zip(0..).map(|(own, at)| (own.rect.grown(noise), at)));
        refill(&mut self.parents, loops.closed.len(), NONE);
        let mut nearby = std::mem::take(&mut self.nearby);
        for (at, own) in loops.closed.iter().enumerate() {
            nearby.clear();
            self.loop_trees.for_each(
                &tree,
                |rect| rect.contains(&own.rect),
                |other| nearby.extend((other < at).then_some(other)),
            );
            let own_shell = shell(loops.points_of(own)[0]);
            let mut best = None;
            // Its own shell first, then the smallest.
            let rank =
                |other: usize| (shell(loops.points_of(&loops.closed[other])[0]) != own_shell, usize::MAX - other);
            sort_short(&mut nearby, |a, b| rank(*a).cmp(&rank(*b)));
            for &other in &nearby {
                let opposite = self.parents[other] == NONE && loops.closed[other].area * own.area < 0.0;
                if opposite && self.has_material(loops, flat, other, &nearby, own, noise) {
                    best = Some(other as u32);
                    break;
                }
            }
            self.parents[at] = best.unwrap_or(NONE);
        }
        self.nearby = nearby;
        self.order.clear();
        self.order.extend(self.parents.iter().zip(0..).map(|(parent, at)| (at.min(*parent), at)));
        sort_short(&mut self.order, Ord::cmp);
        self.unsorted.clone_from(&loops.closed);
        loops.closed.clear();
        let sorted =
            self.order.iter().map(|&(outer, at)| Loop { is_hole: outer != at, ..self.unsorted[at as usize].clone() });
        loops.closed.extend(sorted);
    }

    /// Whether `own` is inside the loop `outer`, and outside that one's holes.
    fn has_material(
        &mut self,
        loops: &Loops,
        flat: &[V2],
        outer: usize,
        nearby: &[usize],
        own: &Loop,
        noise: f64,
    ) -> bool {
        let points = loops.points_of(own);
        let edge = |at: usize| [points[at], points[(at + 1) % points.len()]].map(|point| flat[point as usize]);
        // A step inside the loop keeps a sample off any outline that touches it there.
        let sample = |[a, b]: [V2; 2]| {
            let length = flat_distance_squared(a, b).sqrt();
            let step = noise.copysign(own.area) / length;
            (length > noise)
                .then(|| [(a[0] + b[0]) / 2.0 - (b[1] - a[1]) * step, (a[1] + b[1]) / 2.0 + (b[0] - a[0]) * step])
        };
        let mut samples = (0..points.len()).step_by(points.len().div_ceil(SAMPLES)).map(edge).filter_map(sample);
        let first = samples.next().unwrap_or(edge(0)[0]);
        let inside =
            [first].into_iter().chain(samples).all(|point| self.encloses(loops, flat, &loops.closed[outer], point));
        inside
            && !nearby.iter().any(|&hole| {
                self.parents[hole] == outer as u32 && self.encloses(loops, flat, &loops.closed[hole], first)
            })
    }

    /// Visits the edges of a loop that may be in the `wanted` boxes, until `visit` returns true.
    pub fn any_edge(
        &mut self,
        loops: &Loops,
        flat: &[V2],
        own: &Loop,
        wanted: impl Fn(&Rect<2>) -> bool,
        mut visit: impl FnMut(V2, V2) -> bool,
    ) -> bool {
        let points = loops.points_of(own);
        let at = |place: usize| flat[points[if place == points.len() { 0 } else { place }] as usize];
        if points.len() <= 4 * STRETCH {
            return (0..points.len()).any(|place| visit(at(place), at(place + 1)));
        }
        let end = |start: usize| (start + STRETCH).min(points.len());
        self.edge_tree_of.resize(self.edge_tree_of.len().max(own.range.start + 1), None);
        let tree = self.edge_tree_of[own.range.start].get_or_insert_with(|| {
            let starts = (0..points.len()).step_by(STRETCH);
            self.edge_trees.build(starts.map(|start| (Rect::around((start..=end(start)).map(at)), start as u32)))
        });
        let search = |start: usize| (start..end(start)).any(|place| visit(at(place), at(place + 1))).then_some(());
        self.edge_trees.find(tree, wanted, search).is_some()
    }

    /// Whether the loop winds round the point.
    pub fn encloses(&mut self, loops: &Loops, flat: &[V2], own: &Loop, point: V2) -> bool {
        let mut winding = 0;
        let level = |rect: &Rect<2>| {
            f64::from(rect.min[1]) <= point[1] && point[1] <= rect.max[1].into() && point[0] <= rect.max[0].into()
        };
        self.any_edge(loops, flat, own, level, |a, b| {
            let rises = b[1] > point[1];
            if (a[1] > point[1]) != rises && (turn(a, b, point) > 0.0) == rises {
                winding += if rises { 1 } else { -1 };
            }
            false
        });
        winding != 0
    }
}
