//! A wide tree whose items come, go and move: an R-tree (Guttman, 1984), so it stays balanced with no rebuild, and
//! so with no hitch.

use super::{ITEM, Node, WIDTH};
use crate::collections::NONE;
use crate::geometry::Aabb;

/// The fewest children that a split leaves in a node.
const FEWEST: usize = 3;

#[derive(Clone)]
pub struct DynamicTree {
    pub nodes: Vec<Node>,
    pub root: u32,
    node_parents: Vec<u32>,
    item_parents: Vec<u32>,
    free: Vec<u32>,
}

impl Default for DynamicTree {
    fn default() -> Self {
        Self { nodes: vec![Node::EMPTY], root: 0, node_parents: vec![NONE], item_parents: Vec::new(), free: Vec::new() }
    }
}

impl DynamicTree {
    pub fn bounds(&self) -> Option<Aabb> {
        let root = &self.nodes[self.root as usize];
        (root.len() > 0).then(|| root.boxes.total())
    }

    pub fn insert(&mut self, item: u32, bounds: Aabb) {
        if self.item_parents.len() <= item as usize {
            self.item_parents.resize(item as usize + 1, NONE);
        }
        let mut best = (f64::INFINITY, self.root);
        self.find_home(self.root, &bounds, 0.0, &mut best, &mut 24);
        self.add_child(best.1, item | ITEM, bounds);
    }

    /// Looks for the lowest-level node that takes a box for the least added area, opening at most `budget` more nodes
    /// after the first descent.
    fn find_home(&self, at: u32, bounds: &Aabb, cost: f64, best: &mut (f64, u32), budget: &mut u32) {
        let node = &self.nodes[at as usize];
        if node.children[0] & ITEM != 0 {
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
            self.find_home(node.children[lane], bounds, cost, best, budget);
        }
    }

    pub fn remove(&mut self, item: u32) {
        let (mut child, mut at) = (item | ITEM, self.item_parents[item as usize]);
        loop {
            let node = &mut self.nodes[at as usize];
            let (lane, last) = (lane_of(node, child), node.len() - 1);
            node.set(lane, node.children[last], node.boxes.get(last));
            node.set(last, NONE, Aabb::EMPTY);
            if last > 0 || at == self.root {
                break;
            }
            self.free.push(at);
            (child, at) = (at, self.node_parents[at as usize]);
        }
        self.refit(at);
        while let [only, NONE, ..] = self.nodes[self.root as usize].children
            && only & ITEM == 0
        {
            self.free.push(self.root);
            self.root = only;
        }
    }

    /// An item that stays within its node's box keeps its place.
    pub fn update(&mut self, item: u32, bounds: Aabb) {
        let at = self.item_parents[item as usize];
        let node = &mut self.nodes[at as usize];
        if node.boxes.total().contains(&bounds) {
            node.boxes.set(lane_of(node, item | ITEM), bounds);
            self.refit(at);
        } else {
            self.remove(item);
            self.insert(item, bounds);
        }
    }

    /// Calls `visit` with each item whose box, and every box above it, passes `wanted`.
    pub fn search(&self, wanted: &impl Fn(&Aabb) -> bool, visit: &mut impl FnMut(usize)) {
        self.search_from(self.root, wanted, visit);
    }

    fn search_from(&self, at: u32, wanted: &impl Fn(&Aabb) -> bool, visit: &mut impl FnMut(usize)) {
        let node = &self.nodes[at as usize];
        for lane in (0..node.len()).filter(|&lane| wanted(&node.boxes.get(lane))) {
            match node.children[lane] {
                child if child & ITEM != 0 => visit((child & !ITEM) as usize),
                child => self.search_from(child, wanted, visit),
            }
        }
    }

    fn add_child(&mut self, at: u32, child: u32, bounds: Aabb) {
        let node = self.nodes[at as usize];
        if node.len() < WIDTH {
            self.adopt(at, &[(child, bounds)]);
            return self.refit(at);
        }
        let mut entries = [(child, bounds); WIDTH + 1];
        (0..WIDTH).for_each(|lane| entries[lane] = (node.children[lane], node.boxes.get(lane)));
        let middle = order_for_split(&mut entries);
        let sibling = self.new_node();
        self.nodes[at as usize] = Node::EMPTY;
        self.adopt(at, &entries[..middle]);
        self.adopt(sibling, &entries[middle..]);
        if at == self.root {
            self.root = self.new_node();
            self.adopt(self.root, &[(at, total(&entries[..middle]))]);
        }
        self.refit(at);
        self.add_child(self.node_parents[at as usize], sibling, total(&entries[middle..]));
    }

    fn adopt(&mut self, at: u32, entries: &[(u32, Aabb)]) {
        for &(child, bounds) in entries {
            let node = &mut self.nodes[at as usize];
            node.set(node.len(), child, bounds);
            let parents = if child & ITEM != 0 { &mut self.item_parents } else { &mut self.node_parents };
            parents[(child & !ITEM) as usize] = at;
        }
    }

    fn new_node(&mut self) -> u32 {
        let at = self.free.pop().unwrap_or_else(|| {
            self.nodes.push(Node::EMPTY);
            self.node_parents.push(NONE);
            self.nodes.len() as u32 - 1
        });
        self.nodes[at as usize] = Node::EMPTY;
        at
    }

    fn refit(&mut self, mut at: u32) {
        while at != self.root {
            let (bounds, above) = (self.nodes[at as usize].boxes.total(), self.node_parents[at as usize]);
            let parent = &mut self.nodes[above as usize];
            let lane = lane_of(parent, at);
            if parent.boxes.get(lane) == bounds {
                return;
            }
            parent.boxes.set(lane, bounds);
            at = above;
        }
    }
}

fn lane_of(node: &Node, child: u32) -> usize {
    node.children.iter().position(|&other| other == child).expect("a parent lists its child")
}

fn total(entries: &[(u32, Aabb)]) -> Aabb {
    entries.iter().fold(Aabb::EMPTY, |total, entry| total.union(entry.1))
}

/// Sorts along the axis that gives the two halves the least area, and returns the size of the first.
fn order_for_split(entries: &mut [(u32, Aabb); WIDTH + 1]) -> usize {
    let mut best = (f64::INFINITY, FEWEST, *entries);
    for axis in 0..3 {
        let middle = |entry: &(u32, Aabb)| entry.1.min[axis] + entry.1.max[axis];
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
