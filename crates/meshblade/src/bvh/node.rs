//! The layouts of an eight-wide tree, in which one SIMD test covers eight boxes or eight triangles.

use crate::math::Aabb;

/// Children of a node, and triangles of a leaf.
pub const WIDTH: usize = 8;
/// The most triangles in a cluster: one bit each in a `u64`.
pub const CLUSTER_SIZE: usize = WIDTH * WIDTH;

/// What a lane of a node leads to: another node, or one of the tree's items (a mesh's cluster, a scene's object).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Child(pub(super) u32);

impl Child {
    const ITEM_BIT: u32 = 1 << 31;
    /// In a lane that leads nowhere. It passes for an item beyond all others.
    pub const UNUSED: Self = Self(u32::MAX);

    #[inline(always)]
    pub fn node(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline(always)]
    pub fn item(index: usize) -> Self {
        Self(index as u32 | Self::ITEM_BIT)
    }

    /// The root of a tree whose children come before their parents.
    #[inline(always)]
    pub fn last_of(nodes: &[Node]) -> Self {
        Self::node(nodes.len() - 1)
    }

    #[inline(always)]
    pub fn to_bits(self) -> u32 {
        self.0
    }

    #[inline(always)]
    pub fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub fn is_item(self) -> bool {
        self.0 & Self::ITEM_BIT != 0
    }

    /// Among the nodes, or among the items.
    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 & !Self::ITEM_BIT) as usize
    }
}

/// A child, and the box around it.
pub type Subtree = (Child, Aabb);

/// Eight boxes, as rows: the three minima, then the three maxima. An unused lane is inside out, so nothing hits it.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Boxes(pub [[f32; WIDTH]; 6]);

impl Boxes {
    pub const EMPTY: Self = {
        let (low, high) = ([f32::INFINITY; WIDTH], [f32::NEG_INFINITY; WIDTH]);
        Self([low, low, low, high, high, high])
    };

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Aabb {
        let rows = &self.0;
        Aabb { min: [rows[0][lane], rows[1][lane], rows[2][lane]], max: [rows[3][lane], rows[4][lane], rows[5][lane]] }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, bounds: Aabb) {
        for k in 0..3 {
            self.0[k][lane] = bounds.min[k];
            self.0[k + 3][lane] = bounds.max[k];
        }
    }

    #[inline]
    pub fn total(&self) -> Aabb {
        // Halving keeps the chain of comparisons short, and compiles to SIMD.
        let best = |row: usize| {
            let (values, pick) = (&self.0[row], |a: f32, b: f32| if (a < b) == (row < 3) { a } else { b });
            let four: [f32; 4] = std::array::from_fn(|k| pick(values[k], values[k + 4]));
            pick(pick(four[0], four[2]), pick(four[1], four[3]))
        };
        Aabb { min: [best(0), best(1), best(2)], max: [best(3), best(4), best(5)] }
    }
}

/// The used lanes come first.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Node {
    pub boxes: Boxes,
    pub children: [Child; WIDTH],
}

impl Node {
    pub const EMPTY: Self = Self { boxes: Boxes::EMPTY, children: [Child::UNUSED; WIDTH] };

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.children.iter().filter(|child| **child != Child::UNUSED).count()
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, child: Child, bounds: Aabb) {
        self.children[lane] = child;
        self.boxes.set(lane, bounds);
    }

    /// Takes a subtree whose top, if it is a node, is the last of `nodes`. That node is dissolved into this one if
    /// its children fit, so that cut after cut does not deepen a tree.
    pub fn adopt(&mut self, (child, bounds): Subtree, nodes: &mut Vec<Node>) {
        let used = self.len();
        match nodes.pop_if(|top| !child.is_item() && used + top.len() <= WIDTH) {
            Some(top) => (0..top.len()).for_each(|lane| self.set(used + lane, top.children[lane], top.boxes.get(lane))),
            None => self.set(used, child, bounds),
        }
    }

    /// As `adopt`, for a node that may be full. The subtree then shares a new node with the child that it swells
    /// least, so that only the rays that come near it pay for that level.
    pub fn graft(&mut self, subtree: Subtree, nodes: &mut Vec<Node>) {
        if self.len() < WIDTH {
            return self.adopt(subtree, nodes);
        }
        let area = |lane: usize| self.boxes.get(lane).union(subtree.1).half_area();
        let lane = (1..WIDTH).fold(0, |best, lane| if area(lane) < area(best) { lane } else { best });
        let mut shared = Self::EMPTY;
        shared.set(0, self.children[lane], self.boxes.get(lane));
        shared.adopt(subtree, nodes);
        self.set(lane, Child::node(nodes.len()), shared.boxes.total());
        nodes.push(shared);
    }

    /// Returns the whole tree's box.
    pub fn finish_as_root(self, nodes: &mut Vec<Node>) -> Aabb {
        nodes.push(self);
        self.boxes.total()
    }
}

/// Eight triangles, indexed by corner, axis and lane.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Leaf(pub [[[f32; WIDTH]; 3]; 3]);

impl Leaf {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> [[f32; 3]; 3] {
        let corner = |c: usize| [self.0[c][0][lane], self.0[c][1][lane], self.0[c][2][lane]];
        [corner(0), corner(1), corner(2)]
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, corners: [[f32; 3]; 3]) {
        for c in 0..3 {
            for k in 0..3 {
                self.0[c][k][lane] = corners[c][k];
            }
        }
    }
}
