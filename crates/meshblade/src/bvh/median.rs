//! Short-lived binary trees of boxes, for the searches that a cut makes among its own loops and triangles.

use std::ops::Range;

use crate::collections::OptionalId;
use crate::math::Aabb;

/// One of the trees in a [`MedianTrees`]: its range of branches.
pub type MedianTree = Range<u32>;

/// A box, and the number that a search gives for it.
type Item<const D: usize> = (Aabb<D>, u32);

/// The axis along which to split some items, given the box around them.
type AxisRule<'a, const D: usize> = &'a dyn Fn(&[Item<D>], &Aabb<D>) -> usize;

#[derive(Clone, Copy)]
struct Branch<const D: usize> {
    bounds: Aabb<D>,
    /// None above the leaves.
    item: OptionalId<u32>,
    /// The branch after this one's subtree.
    after: u32,
}

/// Trees that are split at medians, and stored in preorder, one after another.
#[derive(Default)]
pub struct MedianTrees<const D: usize> {
    branches: Vec<Branch<D>>,
    items: Vec<Item<D>>,
}

impl<const D: usize> MedianTrees<D> {
    pub fn clear(&mut self) {
        self.branches.clear();
    }

    pub fn build(&mut self, items: impl Iterator<Item = Item<D>>) -> MedianTree {
        self.build_split_by(items, &|_, bounds| bounds.longest_axis())
    }

    fn build_split_by(&mut self, items: impl Iterator<Item = Item<D>>, axis_of: AxisRule<'_, D>) -> MedianTree {
        self.items.clear();
        self.items.extend(items);
        let start = self.branches.len() as u32;
        if !self.items.is_empty() {
            divide(&mut self.items, axis_of, &mut self.branches);
        }
        start..self.branches.len() as u32
    }

    /// Visits the items whose boxes, and all boxes above them, are `wanted`, until `visit` returns something.
    #[inline(always)]
    pub fn find<T>(
        &self,
        tree: &MedianTree,
        wanted: impl Fn(&Aabb<D>) -> bool,
        mut visit: impl FnMut(usize) -> Option<T>,
    ) -> Option<T> {
        let mut at = tree.start;
        while at < tree.end {
            let branch = &self.branches[at as usize];
            let entered = wanted(&branch.bounds);
            at = if entered { at + 1 } else { branch.after };
            if entered
                && let Some(item) = branch.item.get()
                && let found @ Some(_) = visit(item as usize)
            {
                return found;
            }
        }
        None
    }

    #[inline(always)]
    pub fn for_each(&self, tree: &MedianTree, wanted: impl Fn(&Aabb<D>) -> bool, mut visit: impl FnMut(usize)) {
        self.find::<()>(tree, wanted, |item| {
            visit(item);
            None
        });
    }

    /// Visits items best first. `least` bounds the cost of anything in a box, or rules it out; `visit` returns the
    /// cost beyond which nothing is wanted any more.
    pub fn best(
        &self,
        tree: &MedianTree,
        mut limit: f64,
        least: impl Fn(&Aabb<D>) -> Option<f64>,
        mut visit: impl FnMut(usize) -> f64,
    ) {
        let entry = |at: u32| least(&self.branches[at as usize].bounds).map(|cost| (cost, at));
        // A median split of 2^32 items is 32 levels deep.
        let (mut stack, mut len) = ([(0.0, 0); 34], 0);
        if let Some(root) = tree.clone().next().and_then(entry) {
            (stack[0], len) = (root, 1);
        }
        while len > 0 {
            len -= 1;
            let (cost, at) = stack[len];
            match self.branches[at as usize].item.get() {
                _ if cost > limit => {}
                None => {
                    let mut halves = [entry(self.branches[at as usize + 1].after), entry(at + 1)];
                    if halves[0] < halves[1] {
                        halves.swap(0, 1);
                    }
                    for half in halves.into_iter().flatten() {
                        (stack[len], len) = (half, len + 1);
                    }
                }
                Some(item) => limit = visit(item as usize),
            }
        }
    }
}

impl MedianTrees<2> {
    /// A tree for rays that run along one axis. Items are split across the rays until one ray could meet them all, and
    /// only then along. So a ray down a long corridor passes its two walls at once, where in an ordinary tree each box
    /// would hold some of both.
    pub fn build_for_rays(&mut self, along: usize, items: impl Iterator<Item = Item<2>>) -> MedianTree {
        let across = 1 - along;
        self.build_split_by(items, &|items, bounds| {
            let last_start = items.iter().fold(bounds.min[across], |last, item| last.max(item.0.min[across]));
            if items.iter().any(|item| item.0.max[across] < last_start) { across } else { along }
        })
    }
}

fn divide<const D: usize>(items: &mut [Item<D>], axis_of: AxisRule<'_, D>, branches: &mut Vec<Branch<D>>) {
    let at = branches.len();
    let bounds = items.iter().fold(Aabb::EMPTY, |bounds, item| bounds.union(item.0));
    branches.push(Branch {
        bounds,
        item: if items.len() == 1 { items[0].1.into() } else { OptionalId::NONE },
        after: 0,
    });
    if items.len() > 1 {
        let (left, right) = split_along(items, axis_of(items, &bounds), items.len() / 2);
        divide(left, axis_of, branches);
        divide(right, axis_of, branches);
    }
    branches[at].after = branches.len() as u32;
}

/// Moves to the front the `count` items that come first along the longest axis of `total`, the box around them all.
pub fn split_at_median<'a, const D: usize>(
    items: &'a mut [Item<D>],
    total: &Aabb<D>,
    count: usize,
) -> (&'a mut [Item<D>], &'a mut [Item<D>]) {
    split_along(items, total.longest_axis(), count)
}

fn split_along<const D: usize>(items: &mut [Item<D>], axis: usize, count: usize) -> (&mut [Item<D>], &mut [Item<D>]) {
    let middle = |item: &Item<D>| item.0.min[axis] + item.0.max[axis];
    // The order is total, so the result does not depend on how the selection is implemented.
    items.select_nth_unstable_by(count, |a, b| middle(a).total_cmp(&middle(b)).then(a.1.cmp(&b.1)));
    items.split_at_mut(count)
}
