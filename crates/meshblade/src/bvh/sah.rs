//! The builder for new meshes: the binned surface area heuristic (Wald, "On fast Construction of SAH-based
//! Bounding Volume Hierarchies", 2007), with the bins of a large range filled from a sample.

use super::{BinaryTree, BranchId, CLUSTER_SIZE, Pack, WIDTH};
use crate::collections::sort_short;
use crate::math::Aabb;
use crate::threads::share_out;

const BINS: usize = 16;
const SAMPLES: usize = 512;
/// A range this short is not worth its bins.
const FEW: usize = 16;
/// Deeper than this, ranges are halved, which bounds the traversal stack.
const FREE_DEPTH: u32 = 32;

/// A box with a fourth lane, so that each of its corners is one SIMD register.
type PaddedBox = Aabb<4>;

#[inline(always)]
fn half_area(bounds: &PaddedBox) -> f32 {
    let size: [f32; 4] = std::array::from_fn(|k| bounds.max[k] - bounds.min[k]);
    size[0] * size[1] + size[1] * size[2] + size[2] * size[0]
}

/// A triangle's box. The fourth lanes hold the halves of its number, as exact floats that are safe to compute with.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Reference(PaddedBox);

impl Reference {
    fn new(number: u32, Aabb { min, max }: Aabb) -> Self {
        Self(Aabb {
            min: [min[0], min[1], min[2], (number & 0xffff) as f32],
            max: [max[0], max[1], max[2], (number >> 16) as f32],
        })
    }

    fn number(&self) -> u32 {
        self.0.min[3] as u32 | (self.0.max[3] as u32) << 16
    }

    #[inline(always)]
    fn middle(&self) -> [f32; 4] {
        self.0.doubled_center()
    }
}

/// The box around the references' middles.
fn middles<'a>(references: impl Iterator<Item = &'a Reference>) -> PaddedBox {
    let mut spread = PaddedBox::EMPTY;
    references.for_each(|reference| spread = spread.with_point(reference.middle()));
    spread
}

/// A subtree with fewer triangles is not worth a thread.
const LEAST_FOR_A_THREAD: usize = 16_384;

/// Keeps its memory between builds.
#[derive(Default)]
pub struct SahBuilder {
    references: Vec<Reference>,
    order: Vec<u32>,
    splits: Vec<usize>,
}

impl SahBuilder {
    /// Puts boxes into groups of up to `GROUP`, each ordered so that every eight make a compact leaf. `pack` stores a
    /// group and returns its item number and box. Returns the root.
    pub fn build<const GROUP: usize>(
        &mut self,
        boxes: impl Iterator<Item = Aabb>,
        threads: usize,
        tree: &mut BinaryTree,
        pack: Pack<'_>,
    ) -> BranchId {
        self.references.clear();
        self.references.extend(boxes.zip(0..).map(|(bounds, number)| Reference::new(number, bounds)));
        self.order.resize(self.references.len(), 0);
        self.splits.clear();
        arrange::<GROUP>(&mut self.references, &mut self.order, 0, threads, &mut self.splits);
        replay::<GROUP>(&self.order, &mut self.splits.iter(), tree, pack)
    }
}

/// Writes the triangles' numbers in their final order, and the size of each branch's first half in preorder.
fn arrange<const GROUP: usize>(
    range: &mut [Reference],
    order: &mut [u32],
    depth: u32,
    threads: usize,
    splits: &mut Vec<usize>,
) {
    if range.len() <= GROUP {
        order.iter_mut().zip(0..).for_each(|(place, number)| *place = number);
        order_leaves(range, order);
        return order.iter_mut().for_each(|k| *k = range[*k as usize].number());
    }
    let middle = match range.len() {
        ..=FEW => split_few(range),
        _ if depth < FREE_DEPTH => split(range),
        _ => 0,
    };
    let middle = if middle % range.len() == 0 { range.len() / 2 } else { middle };
    splits.push(middle);
    let ((left, right), (left_order, right_order)) = (range.split_at_mut(middle), order.split_at_mut(middle));
    if threads < 2 || left.len().min(right.len()) < LEAST_FOR_A_THREAD {
        arrange::<GROUP>(left, left_order, depth + 1, threads, splits);
        return arrange::<GROUP>(right, right_order, depth + 1, threads, splits);
    }
    let mut later = Vec::new();
    let mut halves = [(left, left_order, &mut *splits), (right, right_order, &mut later)];
    share_out(halves.iter_mut(), &mut [(); 2], |(), (range, order, splits)| {
        arrange::<GROUP>(range, order, depth + 1, threads.div_ceil(2), splits)
    });
    splits.append(&mut later);
}

fn replay<const GROUP: usize>(
    order: &[u32],
    splits: &mut std::slice::Iter<'_, usize>,
    tree: &mut BinaryTree,
    pack: Pack<'_>,
) -> BranchId {
    if let Some(&middle) = (order.len() > GROUP).then(|| splits.next()).flatten() {
        let halves = [
            replay::<GROUP>(&order[..middle], splits, tree, pack),
            replay::<GROUP>(&order[middle..], splits, tree, pack),
        ];
        return tree.join(halves);
    }
    let (item, bounds) = pack(order);
    tree.item(item, bounds)
}

/// Too few for bins: orders them along their longest axis, to be halved.
fn split_few(range: &mut [Reference]) -> usize {
    let axis = middles(range.iter()).longest_axis();
    sort_short(range, |a, b| a.middle()[axis].total_cmp(&b.middle()[axis]).then(a.number().cmp(&b.number())));
    range.len() / 2
}

/// Partitions at the cheapest bin boundary, and returns the size of the first half.
fn split(range: &mut [Reference]) -> usize {
    let step = range.len().div_ceil(SAMPLES) | 1;
    let spread = middles(range.iter().step_by(step));
    let per_unit: [f32; 4] = std::array::from_fn(|k| (BINS as f32 * 0.999 / (spread.max[k] - spread.min[k])).min(1e30));
    let (mut boxes, mut counts) = ([[PaddedBox::EMPTY; BINS]; 3], [[0u32; BINS]; 3]);
    for reference in range.iter().step_by(step) {
        let middle = reference.middle();
        // Adding 2^23 leaves the nearest integer in the low bits.
        let bins: [u32; 4] =
            std::array::from_fn(|k| (((middle[k] - spread.min[k]) * per_unit[k] - 0.499) + 12_582_912.0).to_bits());
        for axis in 0..3 {
            let bin = bins[axis] as usize % BINS;
            boxes[axis][bin] = boxes[axis][bin].union(reference.0);
            counts[axis][bin] += 1;
        }
    }
    let Some((axis, bin)) = cheapest_boundary(&boxes, &counts) else { return 0 };
    let boundary = spread.min[axis] + bin as f32 / per_unit[axis];
    let mut first_half = 0;
    for at in 0..range.len() {
        let before = range[at].0.min[axis] + range[at].0.max[axis] < boundary;
        range.swap(at, first_half);
        first_half += usize::from(before);
    }
    first_half
}

/// The axis, and the first bin of the second half.
fn cheapest_boundary(boxes: &[[PaddedBox; BINS]; 3], counts: &[[u32; BINS]; 3]) -> Option<(usize, usize)> {
    let (mut least, mut best) = (f32::INFINITY, None);
    for axis in 0..3 {
        let mut after = [0.0; BINS];
        let (mut bounds, mut count) = (PaddedBox::EMPTY, 0);
        for bin in (1..BINS).rev() {
            bounds = bounds.union(boxes[axis][bin]);
            count += counts[axis][bin];
            after[bin] = half_area(&bounds) * count as f32;
        }
        (bounds, count) = (PaddedBox::EMPTY, 0);
        for bin in 1..BINS {
            bounds = bounds.union(boxes[axis][bin - 1]);
            count += counts[axis][bin - 1];
            // An empty half costs NaN, and is never the least.
            let cost = half_area(&bounds) * count as f32 + after[bin];
            if cost < least {
                (least, best) = (cost, Some((axis, bin)));
            }
        }
    }
    best
}

/// Halves along the longest axis, at multiples of eight, so that every leaf but the last is full.
fn order_leaves(range: &[Reference], order: &mut [u32]) {
    if order.len() <= WIDTH {
        return;
    }
    let spread = middles(order.iter().map(|&k| &range[k as usize]));
    let axis = spread.longest_axis();
    let per_unit = (1e6 / (spread.max[axis] - spread.min[axis])).min(1e30);
    let mut keys = [i32::MAX; CLUSTER_SIZE];
    for (key, &k) in keys.iter_mut().zip(order.iter()) {
        *key = (((range[k as usize].middle()[axis] - spread.min[axis]) * per_unit) as i32) << 6 | k as i32;
    }
    // Counting the smaller keys has no branches, and beats sorting at this size.
    let padded = &keys[..order.len().next_multiple_of(WIDTH)];
    for &key in &keys[..order.len()] {
        let rank: u32 = padded.iter().map(|&other| u32::from(other < key)).sum();
        order[rank as usize] = key as u32 % CLUSTER_SIZE as u32;
    }
    let (left, right) = order.split_at_mut(order.len().div_ceil(WIDTH) / 2 * WIDTH);
    order_leaves(range, left);
    order_leaves(range, right);
}
