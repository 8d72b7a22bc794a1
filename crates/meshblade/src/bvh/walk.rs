//! The one walker of eight-wide trees.
//!
//! A query steers it with a [`Guide`], which says which boxes matter and how far away each is. The walker yields the
//! items below those boxes, roughly nearest first, and skips what lies beyond a limit that the query may lower.

use std::mem::MaybeUninit;

use super::{Boxes, Child, Node, WIDTH};
use crate::math::Aabb;

pub trait Guide {
    /// A bit for each of a node's boxes to enter, and for those a distance that is not negative. An unused lane is never
    /// entered.
    fn choose(&self, node: usize, boxes: &Boxes, far: f32) -> (u32, [f32; WIDTH]);
}

/// The plainest guide looks at one box at a time, and gives its distance if it matters.
impl<F: Fn(&Aabb) -> Option<f32>> Guide for F {
    #[inline(always)]
    fn choose(&self, _: usize, boxes: &Boxes, far: f32) -> (u32, [f32; WIDTH]) {
        let (mut lanes, mut distances) = (0, [0.0; WIDTH]);
        for lane in (0..WIDTH).filter(|lane| boxes.0[0][*lane] != f32::INFINITY) {
            if let Some(distance) = self(&boxes.get(lane)).filter(|distance| *distance <= far) {
                (lanes, distances[lane]) = (lanes | 1 << lane, distance);
            }
        }
        (lanes, distances)
    }
}

/// Visits the items that a guide leads to, and that are no farther than `far`. `visit` returns the new `far`, which is
/// negative to stop.
#[inline(always)]
pub fn for_each_item(
    nodes: &[Node],
    root: Child,
    guide: &impl Guide,
    mut far: f32,
    mut visit: impl FnMut(usize) -> f32,
) {
    let mut stack = Walk::STACK;
    let mut walk = Walk::new(&mut stack);
    let mut next = walk.first(root, nodes, guide, far);
    while let Some(item) = next {
        far = visit(item);
        next = walk.next(nodes, guide, far);
    }
}

/// The builders keep trees under 64 levels, to which each of a mesh's blocks adds at most one.
pub const DEEPEST_TREE: usize = 72;
/// A level leaves at most seven entries behind.
const CAPACITY: usize = (WIDTH - 1) * DEEPEST_TREE + WIDTH;

/// A child in the low half, and the bits of its entry distance in the high, so that the nearer is the lesser.
type Entry = u64;

/// Clearing it would cost a ray a fifth of its time. It is apart from the walk, so that the walk's length can stay in
/// a register.
pub type Stack = [MaybeUninit<Entry>; CAPACITY];

/// The state of a walk, for a query that needs to do something between its steps.
pub struct Walk<'a> {
    /// The entries below `len` are initialised.
    stack: &'a mut Stack,
    len: usize,
}

impl<'a> Walk<'a> {
    pub const STACK: Stack = [const { MaybeUninit::uninit() }; CAPACITY];

    #[inline(always)]
    pub fn new(stack: &'a mut Stack) -> Self {
        Self { stack, len: 0 }
    }

    /// Adds an entry among those from `base` on, which are kept farthest first.
    #[inline(always)]
    fn insert(&mut self, base: usize, entry: Entry) {
        let mut at = self.len;
        while at > base && self.entry(at - 1) < entry {
            self.stack[at] = self.stack[at - 1];
            at -= 1;
        }
        self.stack[at].write(entry);
        self.len += 1;
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    fn entry(&self, at: usize) -> Entry {
        debug_assert!(at < self.len);
        // SAFETY: every caller passes `at < len`, and `len` only grows past an entry that has just been written.
        unsafe { self.stack[at].assume_init() }
    }

    #[inline(always)]
    fn pop(&mut self, far: f32) -> Option<Child> {
        while self.len > 0 {
            let entry = self.entry(self.len - 1);
            self.len -= 1;
            if f32::from_bits((entry >> 32) as u32) <= far {
                return Some(Child(entry as u32));
            }
        }
        None
    }

    /// The first item from a child on that starts before `far`.
    #[inline(always)]
    pub fn first(&mut self, mut child: Child, nodes: &[Node], guide: &impl Guide, far: f32) -> Option<usize> {
        while !child.is_item() {
            let node = &nodes[child.0 as usize];
            let (mut met, distances) = guide.choose(child.0 as usize, &node.boxes, far);
            if met == 0 {
                child = self.pop(far)?;
                continue;
            }
            let lane = |met: u32| met.trailing_zeros() as usize % WIDTH;
            if met & (met - 1) == 0 {
                child = node.children[lane(met)];
                continue;
            }
            let entry =
                |met: u32| u64::from(distances[lane(met)].to_bits()) << 32 | u64::from(node.children[lane(met)].0);
            let (base, first, second) = (self.len, entry(met), entry(met & (met - 1)));
            let mut nearest = first.min(second);
            self.insert(base, first.max(second));
            met &= met - 1;
            met &= met - 1;
            while met != 0 {
                self.insert(base, nearest.max(entry(met)));
                nearest = nearest.min(entry(met));
                met &= met - 1;
            }
            child = Child(nearest as u32);
        }
        Some(child.index())
    }

    #[inline(always)]
    pub fn next(&mut self, nodes: &[Node], guide: &impl Guide, far: f32) -> Option<usize> {
        let child = self.pop(far)?;
        self.first(child, nodes, guide, far)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bvh::DynamicTree;

    #[test]
    fn a_guide_leads_to_the_items_that_a_plain_loop_finds_and_a_limit_prunes_them() {
        let (mut tree, place) = (DynamicTree::default(), |item: usize| (item * 37 % 200) as f32);
        (0..200).for_each(|item| tree.insert(item, Aabb::at([place(item), 0.0, 0.0])));
        let beyond_50 = |bounds: &Aabb| (bounds.max[0] >= 50.0).then_some(bounds.min[0]);
        let mut found = Vec::new();
        for_each_item(&tree.nodes, tree.root(), &beyond_50, 60.0, |item| {
            found.push(item);
            60.0
        });
        found.sort_unstable();
        assert_eq!(found, (0..200).filter(|item| (50.0..=60.0).contains(&place(*item))).collect::<Vec<_>>());

        let mut places = Vec::new();
        for_each_item(&tree.nodes, tree.root(), &beyond_50, f32::INFINITY, |item| {
            places.push(place(item));
            place(item)
        });
        assert!(places.len() < 10 && places.last() == Some(&50.0), "{places:?}");
    }
}
