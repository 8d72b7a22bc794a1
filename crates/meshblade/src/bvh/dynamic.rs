//! A wide tree whose items come, go and move: an R-tree (Guttman, 1984), so it stays balanced with no rebuild, and
//! so with no hitch.

use super::{Child, Node, Subtree, WIDTH};
use crate::math::Aabb;

/// The fewest children that a split leaves in a node.
const FEWEST: usize = 3;

#[derive(Clone)]
pub struct DynamicTree {
    pub nodes: Vec<Node>,
    root: usize,
    /// The node that lists each node, and each item. The root's entry means nothing.
    node_parents: Vec<usize>,
    item_parents: Vec<usize>,
    free: Vec<usize>,
}

impl Default for DynamicTree {
    fn default() -> Self {
        Self { nodes: vec![Node::EMPTY], root: 0, node_parents: vec![0], item_parents: Vec::new(), free: Vec::new() }
    }
}

impl DynamicTree {
    pub fn root(&self) -> Child {
        Child::node(self.root)
    }

    pub fn bounds(&self) -> Option<Aabb> {
        let root = &self.nodes[self.root];
        (root.len() > 0).then(|| root.boxes.total())
    }

    pub fn insert(&mut self, item: usize, bounds: Aabb) {
        if self.item_parents.len() <= item {
            self.item_parents.resize(item + 1, 0);
        }
        let mut best = (f64::INFINITY, self.root);
        self.find_home(self.root, &bounds, 0.0, &mut best, &mut 24);
        self.add_child(best.1, Child::item(item), bounds);
    }

    /// Looks for the lowest-level node that takes a box for the least added area, opening at most `budget` more nodes
    /// after the first descent.
    fn find_home(&self, at: usize, bounds: &Aabb, cost: f64, best: &mut (f64, usize), budget: &mut u32) {
        let node = &self.nodes[at];
        if node.children[0].is_item() {
            *best = (cost, at);
            return;
        }
        let mut lanes = [(f64::INFINITY, 0); WIDTH];
        for lane in 0..node.len() {
            let child = node.boxes.get(lane);
            // The small share of the whole area prefers the tighter of two boxes that both hold it already.
            lanes[lane] = (cost + child.union(*bounds).half_area() - 0.99 * child.half_area(), lane);
        }
        lanes.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for (cost, lane) in lanes {
            if cost >= best.0 || (*budget == 0 && best.0.is_finite()) {
                return;
            }
            *budget = budget.saturating_sub(1);
            self.find_home(node.children[lane].index(), bounds, cost, best, budget);
        }
    }

    pub fn remove(&mut self, item: usize) {
        let (mut child, mut at) = (Child::item(item), self.item_parents[item]);
        loop {
            let node = &mut self.nodes[at];
            let (lane, last) = (lane_of(node, child), node.len() - 1);
            node.set(lane, node.children[last], node.boxes.get(last));
            node.set(last, Child::UNUSED, Aabb::EMPTY);
            if last > 0 || at == self.root {
                break;
            }
            self.free.push(at);
            (child, at) = (Child::node(at), self.node_parents[at]);
        }
        self.refit(at);
        while let [only, Child::UNUSED, ..] = self.nodes[self.root].children
            && !only.is_item()
        {
            self.free.push(self.root);
            self.root = only.index();
        }
    }

    /// An item that stays within its node's box keeps its place.
    pub fn update(&mut self, item: usize, bounds: Aabb) {
        let at = self.item_parents[item];
        let node = &mut self.nodes[at];
        if node.boxes.total().contains(&bounds) {
            node.boxes.set(lane_of(node, Child::item(item)), bounds);
            self.refit(at);
        } else {
            self.remove(item);
            self.insert(item, bounds);
        }
    }

    fn add_child(&mut self, at: usize, child: Child, bounds: Aabb) {
        let node = self.nodes[at];
        if node.len() < WIDTH {
            self.adopt(at, &[(child, bounds)]);
            return self.refit(at);
        }
        let mut entries = [(child, bounds); WIDTH + 1];
        (0..WIDTH).for_each(|lane| entries[lane] = (node.children[lane], node.boxes.get(lane)));
        let middle = order_for_split(&mut entries);
        let sibling = self.new_node();
        self.nodes[at] = Node::EMPTY;
        self.adopt(at, &entries[..middle]);
        self.adopt(sibling, &entries[middle..]);
        if at == self.root {
            self.root = self.new_node();
            self.adopt(self.root, &[(Child::node(at), total(&entries[..middle]))]);
        }
        self.refit(at);
        self.add_child(self.node_parents[at], Child::node(sibling), total(&entries[middle..]));
    }

    fn adopt(&mut self, at: usize, entries: &[Subtree]) {
        for &(child, bounds) in entries {
            let node = &mut self.nodes[at];
            node.set(node.len(), child, bounds);
            let parents = if child.is_item() { &mut self.item_parents } else { &mut self.node_parents };
            parents[child.index()] = at;
        }
    }

    fn new_node(&mut self) -> usize {
        let at = self.free.pop().unwrap_or_else(|| {
            self.nodes.push(Node::EMPTY);
            self.node_parents.push(0);
            self.nodes.len() - 1
        });
        self.nodes[at] = Node::EMPTY;
        at
    }

    fn refit(&mut self, mut at: usize) {
        while at != self.root {
            let (bounds, above) = (self.nodes[at].boxes.total(), self.node_parents[at]);
            let parent = &mut self.nodes[above];
            let lane = lane_of(parent, Child::node(at));
            if parent.boxes.get(lane) == bounds {
                return;
            }
            parent.boxes.set(lane, bounds);
            at = above;
        }
    }
}

fn lane_of(node: &Node, child: Child) -> usize {
    node.children.iter().position(|&other| other == child).expect("a parent lists its child")
}

fn total(entries: &[Subtree]) -> Aabb {
    entries.iter().fold(Aabb::EMPTY, |total, entry| total.union(entry.1))
}

/// Sorts along the axis that gives the two halves the least area, and returns the size of the first.
fn order_for_split(entries: &mut [Subtree; WIDTH + 1]) -> usize {
    let mut best = (f64::INFINITY, FEWEST, *entries);
    for axis in 0..3 {
        let middle = |entry: &Subtree| entry.1.min[axis] + entry.1.max[axis];
        entries.sort_unstable_by(|a, b| middle(a).total_cmp(&middle(b)).then(a.0.cmp(&b.0)));
        for first in FEWEST..=entries.len() - FEWEST {
            let cost = total(&entries[..first]).half_area() + total(&entries[first..]).half_area();
            if cost < best.0 {
                best = (cost, first, *entries);
            }
        }
    }
    *entries = best.2;
    best.1
}
