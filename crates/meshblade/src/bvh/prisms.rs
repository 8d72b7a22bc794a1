//! A tree for finding the triangles that touch a triangle, however long and slanted they are.
//!
//! Boxes along the axes all overlap for slanted rods, or for shells within shells, and a search among them takes
//! quadratic time. Here each node is bounded by a prism that is turned to fit its largest triangle: one slab along that
//! triangle's normal, and one across each edge (compare Gottschalk, Lin and Manocha, "OBBTree", 1996).

use std::ops::Range;

use crate::collections::sort_short;
use crate::math::Aabb;
use crate::math::triangle::edges;
use crate::math::vector::{Vec3, area_vector, cross, dot, to_f64, unit};

const LEAF_SIZE: usize = 4;
/// The branches over a packet, which has up to four leaves.
const PACKET_BRANCHES: usize = 7;
/// Where thousands of triangles pass through one place, each search ends early, and must not first list them all.
const MOST_SUBTREES: usize = 64;

type Corners = [[f32; 3]; 3];

struct Slab {
    axis: Vec3,
    range: [f64; 2],
}

fn span(axis: Vec3, corners: &[Vec3; 3]) -> [f64; 2] {
    let [a, b, c] = [dot(axis, corners[0]), dot(axis, corners[1]), dot(axis, corners[2])];
    [a.min(b).min(c), a.max(b).max(c)]
}

struct Branch<L> {
    slabs: [Slab; 4],
    bounds: Aabb,
    /// The label that all its triangles have, if they have one.
    label: Option<L>,
    /// Its places among the items, if it is a leaf.
    items: Range<usize>,
    /// The branch after its subtree.
    after: usize,
}

/// A triangle in the tree. A search passes over those with its own label.
#[derive(Clone, Copy)]
pub struct Item<L> {
    pub corners: Corners,
    pub label: L,
    pub number: u32,
}

/// Stored in preorder.
pub struct PrismTree<L> {
    items: Vec<Item<L>>,
    branches: Vec<Branch<L>>,
}

fn prism_around<L>(items: &[Item<L>]) -> [Slab; 4] {
    let triangles = items.iter().map(|item| item.corners.map(to_f64));
    let size = |corners: &[Vec3; 3]| edges(corners).iter().map(|edge| dot(*edge, *edge)).sum::<f64>();
    let largest = triangles.clone().zip(items).map(|(corners, item)| (size(&corners).to_bits(), item.number, corners));
    let largest = largest.max_by_key(|entry| (entry.0, entry.1)).unwrap_or_default().2;
    let normal = unit(area_vector(largest)).unwrap_or([0.0, 0.0, 1.0]);
    let [a, b, c] = edges(&largest).map(|edge| unit(cross(edge, normal)));
    let axes = [normal, a.unwrap_or([1.0, 0.0, 0.0]), b.unwrap_or([0.0, 1.0, 0.0]), c.unwrap_or([1.0, 0.0, 0.0])];
    let mut slabs = axes.map(|axis| Slab { axis, range: [f64::INFINITY, f64::NEG_INFINITY] });
    for corners in triangles {
        for Slab { axis, range } in &mut slabs {
            let [low, high] = span(*axis, &corners);
            *range = [range[0].min(low), range[1].max(high)];
        }
    }
    slabs
}

fn divide<L: Copy + Eq>(items: &mut [Item<L>], first: usize, branches: &mut Vec<Branch<L>>) {
    let (at, is_leaf) = (branches.len(), items.len() <= LEAF_SIZE);
    let label = Some(items[0].label).filter(|label| items.iter().all(|item| item.label == *label));
    branches.push(Branch {
        slabs: prism_around(items),
        bounds: items.iter().fold(Aabb::EMPTY, |all, item| all.union(Aabb::of_triangle(item.corners))),
        label,
        items: first..first + if is_leaf { items.len() } else { 0 },
        after: 0,
    });
    if is_leaf {
        // The selections leave a leaf's triangles in an order that is not specified.
        sort_short(items, |a, b| a.number.cmp(&b.number));
    } else {
        let middle = |item: &Item<L>| [0, 1, 2].map(|k| item.corners[0][k] + item.corners[1][k] + item.corners[2][k]);
        let spread = items.iter().fold(Aabb::EMPTY, |spread, item| spread.with_point(middle(item)));
        let (axis, half) = (spread.longest_axis(), items.len() / 2);
        items.select_nth_unstable_by(half, |a, b| {
            middle(a)[axis].total_cmp(&middle(b)[axis]).then(a.number.cmp(&b.number))
        });
        let (left, right) = items.split_at_mut(half);
        divide(left, first, branches);
        divide(right, first + half, branches);
    }
    branches[at].after = branches.len();
}

impl<L: Copy + Eq> PrismTree<L> {
    /// From triangles with their labels and numbers. The numbers must differ.
    pub fn new(triangles: impl Iterator<Item = (Corners, L, u32)>) -> Self {
        let mut items: Vec<_> = triangles.map(|(corners, label, number)| Item { corners, label, number }).collect();
        let mut branches = Vec::new();
        if !items.is_empty() {
            divide(&mut items, 0, &mut branches);
        }
        Self { items, branches }
    }

    /// For each triangle, visits those with another label that may be within `gap` of it. `visit` gets the two, and
    /// says whether they touch. A triangle's search ends once it has touched `most`.
    ///
    /// Neighbours take much the same way down, so a packet of them goes through the top of the tree together.
    pub fn for_each_near_pair(&self, gap: f64, most: usize, mut visit: impl FnMut(&Item<L>, &Item<L>) -> bool) {
        let (mut packets, mut probes, mut subtrees) = (Vec::new(), Vec::new(), Vec::new());
        self.find_small_subtrees(|_| true, usize::MAX, &mut packets);
        for packet in packets {
            let items = self.branches[packet].iter().flat_map(|branch| &self.items[branch.items.clone()]);
            probes.clear();
            probes.extend(items.map(|item| Probe::new(item, gap)));
            self.find_small_subtrees(
                |branch| probes.iter().any(|probe| probe.meets(branch)),
                MOST_SUBTREES,
                &mut subtrees,
            );
            for probe in &probes {
                let mut touched = 0;
                subtrees.iter().all(|subtree| {
                    self.search(probe, subtree.clone(), |other| {
                        touched += usize::from(visit(probe.item, other));
                        touched < most
                    })
                });
            }
        }
    }

    /// Lists the ranges of branches of the subtrees that are `wanted`, each of a packet's size. Once it has `most`, one
    /// last range has the rest of the tree.
    fn find_small_subtrees(&self, wanted: impl Fn(&Branch<L>) -> bool, most: usize, subtrees: &mut Vec<Range<usize>>) {
        subtrees.clear();
        let mut at = 0;
        while let Some(branch) = self.branches.get(at) {
            if subtrees.len() == most {
                return subtrees.push(at..self.branches.len());
            } else if !wanted(branch) {
                at = branch.after;
            } else if branch.after - at > PACKET_BRANCHES {
                at += 1;
            } else {
                subtrees.push(at..branch.after);
                at = branch.after;
            }
        }
    }

    /// Stops, and returns false, when `visit` does.
    fn search(&self, probe: &Probe<'_, L>, branches: Range<usize>, mut visit: impl FnMut(&Item<L>) -> bool) -> bool {
        let mut at = branches.start;
        while at < branches.end {
            let branch = &self.branches[at];
            if !probe.meets(branch) {
                at = branch.after;
                continue;
            }
            if !self.items[branch.items.clone()].iter().filter(|other| other.label != probe.item.label).all(&mut visit)
            {
                return false;
            }
            at += 1;
        }
        true
    }
}

/// A triangle that is searching the tree.
struct Probe<'a, L> {
    item: &'a Item<L>,
    corners: [Vec3; 3],
    /// Grown by the gap.
    bounds: Aabb,
    prism: [Slab; 4],
    gap: f64,
}

impl<'a, L: Copy + Eq> Probe<'a, L> {
    fn new(item: &'a Item<L>, gap: f64) -> Self {
        let (bounds, prism) = (Aabb::of_triangle(item.corners).grown(gap), prism_around(std::slice::from_ref(item)));
        Self { item, corners: item.corners.map(to_f64), bounds, prism, gap }
    }

    fn meets(&self, branch: &Branch<L>) -> bool {
        branch.label != Some(self.item.label)
            && self.bounds.overlaps(&branch.bounds)
            && self.prism_meets(&branch.bounds)
            && branch.slabs.iter().all(|slab| self.reaches(slab))
    }

    fn reaches(&self, slab: &Slab) -> bool {
        let [low, high] = span(slab.axis, &self.corners);
        low - self.gap <= slab.range[1] && slab.range[0] <= high + self.gap
    }

    /// A long triangle is also kept out by its own prism, as from the small ends of its neighbours.
    fn prism_meets(&self, bounds: &Aabb) -> bool {
        let (center, size) = (bounds.to_bounds().center(), bounds.size());
        self.prism.iter().all(|Slab { axis, range }| {
            let (middle, reach) = (dot(*axis, center), dot(axis.map(f64::abs), size) / 2.0 + self.gap);
            middle - reach <= range[1] && range[0] <= middle + reach
        })
    }
}

#[cfg(test)]
mod tests {
    use meshblade_testkit::Random;

    use super::*;
    use crate::math::triangle::touch;

    #[test]
    fn the_pairs_that_touch_are_those_that_a_plain_loop_finds() {
        let mut random = Random::new(0);
        // The large triangles meet more subtrees than a packet lists.
        for (count, size) in [(0, 0.1), (300, 0.1), (1200, 1.0)] {
            let mut triangle = |number: u32| {
                let middle = random.direction();
                let corners = [(); 3]
                    .map(|()| random.direction())
                    .map(|way| [0, 1, 2].map(|k| (middle[k] + size * way[k]) as f32));
                (corners, number % 5, number)
            };
            let tree = PrismTree::new((0..count).map(&mut triangle));
            let touches = |a: &Item<u32>, b: &Item<u32>| touch(&a.corners.map(to_f64), &b.corners.map(to_f64), 1e-6);
            for most in [3, usize::MAX] {
                let mut found = Vec::new();
                tree.for_each_near_pair(1e-6, most, |a, b| {
                    touches(a, b).then(|| found.push([a.number, b.number])).is_some()
                });
                let plain = tree.items.iter().flat_map(|a| {
                    let others = tree.items.iter().filter(|b| a.label != b.label && touches(a, b));
                    others.take(most).map(|b| [a.number, b.number])
                });
                assert!(found == plain.collect::<Vec<_>>() && found.is_empty() == (count == 0));
            }
        }
    }
}
