//! A tree for finding the triangles that touch a triangle, however long and slanted they are.
//!
//! Boxes along the axes all overlap for slanted rods, or for shells within shells, and a search among them takes
//! quadratic time. Here each node is bounded by a prism that is turned to fit its largest triangle: one slab along that
//! triangle's normal, and one across each edge (compare Gottschalk, Lin and Manocha, "OBBTree", 1996).

use crate::collections::sort_short;
use crate::math::Aabb;
use crate::math::triangle::edges;
use crate::math::vector::{Vec3, area_vector, cross, dot, to_f64, unit};

const LEAF_SIZE: usize = 4;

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
    items: std::ops::Range<usize>,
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
    pub items: Vec<Item<L>>,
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

    /// Visits the triangles with another label that may be within `gap` of this one, until `visit` returns false.
    pub fn for_each_near(&self, item: &Item<L>, gap: f64, mut visit: impl FnMut(&Item<L>) -> bool) {
        let (corners, mut at) = (item.corners.map(to_f64), 0);
        let reaches = |slab: &Slab| {
            let [low, high] = span(slab.axis, &corners);
            low - gap <= slab.range[1] && slab.range[0] <= high + gap
        };
        // A long triangle is also kept out by its own prism, as from the small ends of its neighbours.
        let prism = prism_around(std::slice::from_ref(item));
        let meets = |bounds: &Aabb| {
            let (center, size) = (bounds.to_bounds().center(), bounds.size());
            prism.iter().all(|Slab { axis, range }| {
                let (middle, reach) = (dot(*axis, center), dot(axis.map(f64::abs), size) / 2.0 + gap);
                middle - reach <= range[1] && range[0] <= middle + reach
            })
        };
        while let Some(branch) = self.branches.get(at) {
            if branch.label == Some(item.label) || !meets(&branch.bounds) || !branch.slabs.iter().all(reaches) {
                at = branch.after;
                continue;
            }
            if !self.items[branch.items.clone()].iter().filter(|other| other.label != item.label).all(&mut visit) {
                return;
            }
            at += 1;
        }
    }
}
