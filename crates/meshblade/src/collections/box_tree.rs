use std::ops::Range;

use super::NONE;

/// A box of `D` dimensions.
#[derive(Clone, Copy, Debug)]
pub struct Rect<const D: usize> {
    pub min: [f32; D],
    pub max: [f32; D],
}

impl<const D: usize> Rect<D> {
    pub const EMPTY: Self = Self { min: [f32::INFINITY; D], max: [f32::NEG_INFINITY; D] };

    /// The points are f32 values, held as f64.
    #[inline(always)]
    pub fn around(points: impl IntoIterator<Item = [f64; D]>) -> Self {
        let of = |point: [f64; D]| Self { min: point.map(|x| x as f32), max: point.map(|x| x as f32) };
        points.into_iter().fold(Self::EMPTY, |rect, point| rect.union(&of(point)))
    }

    #[inline(always)]
    pub fn union(mut self, other: &Self) -> Self {
        for k in 0..D {
            self.min[k] = if other.min[k] < self.min[k] { other.min[k] } else { self.min[k] };
            self.max[k] = if other.max[k] > self.max[k] { other.max[k] } else { self.max[k] };
        }
        self
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min.map(|x| x - margin as f32), max: self.max.map(|x| x + margin as f32) }
    }

    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..D).fold(true, |all, k| all & (self.min[k] <= other.max[k]) & (other.min[k] <= self.max[k]))
    }

    pub fn contains(&self, other: &Self) -> bool {
        (0..D).all(|k| self.min[k] <= other.min[k] && other.max[k] <= self.max[k])
    }

    pub fn distance_squared(&self, point: [f64; D]) -> f64 {
        let gap = |k: usize| (f64::from(self.min[k]) - point[k]).max(point[k] - f64::from(self.max[k])).max(0.0);
        (0..D).map(|k| gap(k) * gap(k)).sum()
    }
}

#[derive(Clone, Copy)]
struct Branch<const D: usize> {
    rect: Rect<D>,
    /// `NONE` above the leaves.
    item: u32,
    /// The branch after this one's subtree.
    after: u32,
}

/// Short-lived binary trees of boxes, split at medians and stored in preorder. A tree is named by its range.
#[derive(Default)]
pub struct BoxTrees<const D: usize> {
    branches: Vec<Branch<D>>,
    items: Vec<(Rect<D>, u32)>,
}

impl<const D: usize> BoxTrees<D> {
    pub fn clear(&mut self) {
        self.branches.clear();
    }

    pub fn build(&mut self, items: impl Iterator<Item = (Rect<D>, u32)>) -> Range<u32> {
        self.items.clear();
        self.items.extend(items);
        let start = self.branches.len() as u32;
        if !self.items.is_empty() {
            divide(&mut self.items, &mut self.branches);
        }
        start..self.branches.len() as u32
    }

    /// Visits the items whose boxes, and all boxes above them, are `wanted`, until `visit` returns something.
    #[inline(always)]
    pub fn find<T>(
        &self,
        tree: &Range<u32>,
        wanted: impl Fn(&Rect<D>) -> bool,
        mut visit: impl FnMut(usize) -> Option<T>,
    ) -> Option<T> {
        let mut at = tree.start;
        while at < tree.end {
            let branch = &self.branches[at as usize];
            let entered = wanted(&branch.rect);
            at = if entered { at + 1 } else { branch.after };
            if entered
                && branch.item != NONE
                && let found @ Some(_) = visit(branch.item as usize)
            {
                return found;
            }
        }
        None
    }

    #[inline(always)]
    pub fn for_each(&self, tree: &Range<u32>, wanted: impl Fn(&Rect<D>) -> bool, mut visit: impl FnMut(usize)) {
        self.find::<()>(tree, wanted, |item| {
            visit(item);
            None
        });
    }

    /// Visits items best first. `least` bounds the cost of anything in a box, or rules it out; `visit` returns the
    /// cost beyond which nothing is wanted any more.
    pub fn best(
        &self,
        tree: &Range<u32>,
        mut limit: f64,
        least: impl Fn(&Rect<D>) -> Option<f64>,
        mut visit: impl FnMut(usize) -> f64,
    ) {
        let entry = |at: u32| least(&self.branches[at as usize].rect).map(|cost| (cost, at));
        // A median split of 2^32 items is 32 levels deep.
        let (mut stack, mut len) = ([(0.0, 0); 34], 0);
        if let Some(root) = tree.clone().next().and_then(entry) {
            (stack[0], len) = (root, 1);
        }
        while len > 0 {
            len -= 1;
            let (cost, at) = stack[len];
            match self.branches[at as usize].item {
                _ if cost > limit => {}
                NONE => {
                    let mut halves = [entry(self.branches[at as usize + 1].after), entry(at + 1)];
                    if halves[0] < halves[1] {
                        halves.swap(0, 1);
                    }
                    for half in halves.into_iter().flatten() {
                        (stack[len], len) = (half, len + 1);
                    }
                }
                item => limit = visit(item as usize),
            }
        }
    }
}

fn divide<const D: usize>(items: &mut [(Rect<D>, u32)], branches: &mut Vec<Branch<D>>) {
    let at = branches.len();
    let rect = items.iter().fold(Rect::EMPTY, |rect, item| rect.union(&item.0));
    branches.push(Branch { rect, item: if items.len() == 1 { items[0].1 } else { NONE }, after: 0 });
    if items.len() > 1 {
        let size = |axis: usize| rect.max[axis] - rect.min[axis];
        let axis = (1..D).fold(0, |best, axis| if size(axis) > size(best) { axis } else { best });
        let middle = |item: &(Rect<D>, u32)| item.0.min[axis] + item.0.max[axis];
        // The order is total, so the tree does not depend on how the selection is implemented.
        items.select_nth_unstable_by(items.len() / 2, |a, b| middle(a).total_cmp(&middle(b)).then(a.1.cmp(&b.1)));
        let (left, right) = items.split_at_mut(items.len() / 2);
        divide(left, branches);
        divide(right, branches);
    }
    branches[at].after = branches.len() as u32;
}
