//! Front-to-back traversal of a wide tree.

use std::mem::MaybeUninit;

use fearless_simd::Simd;

use super::{ITEM, Node, Probe, WIDTH};

/// A level leaves at most seven entries behind, and the builders keep trees under 72 levels.
const CAPACITY: usize = 512;

/// Children with their entry distances. Clearing it would cost a ray a fifth of its time. It is apart from the walk,
/// so that the walk's length can stay in a register.
pub type Stack = [MaybeUninit<(u32, f32)>; CAPACITY];

/// Yields the items whose boxes a probe meets, roughly nearest first.
pub struct Walk<'a> {
    /// The entries below `len` are initialised.
    stack: &'a mut Stack,
    len: usize,
}

impl<'a> Walk<'a> {
    pub const STACK: Stack = [const { MaybeUninit::uninit() }; CAPACITY];

    #[inline(always)]
    pub fn new(stack: &'a mut Stack, root: u32) -> Self {
        stack[0].write((root, f32::NEG_INFINITY));
        Self { stack, len: 1 }
    }

    /// Adds an entry among those from `base` on, which are kept farthest first.
    #[inline(always)]
    fn insert(&mut self, base: usize, child: u32, distance: f32) {
        let mut at = self.len;
        while at > base && self.entry(at - 1).1 < distance {
            self.stack[at] = self.stack[at - 1];
            at -= 1;
        }
        self.stack[at].write((child, distance));
        self.len += 1;
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    fn entry(&self, at: usize) -> (u32, f32) {
        debug_assert!(at < self.len);
        // SAFETY: every caller passes `at < len`, and `len` only grows past an entry that has just been written.
        unsafe { self.stack[at].assume_init() }
    }

    /// The next item that starts before `far`.
    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S, nodes: &[Node], probe: &Probe, far: f32) -> Option<usize> {
        'stack: while self.len > 0 {
            let (mut child, distance) = self.entry(self.len - 1);
            self.len -= 1;
            if distance > far {
                continue;
            }
            while child & ITEM == 0 {
                let node = &nodes[child as usize];
                let (mut met, distances) = probe.boxes(simd, &node.boxes, far);
                if met == 0 {
                    continue 'stack;
                }
                let base = self.len;
                let mut lane = met.trailing_zeros() as usize % WIDTH;
                met &= met - 1;
                while met != 0 {
                    let other = met.trailing_zeros() as usize % WIDTH;
                    met &= met - 1;
                    let (nearer, farther) =
                        if distances[other] < distances[lane] { (other, lane) } else { (lane, other) };
                    lane = nearer;
                    self.insert(base, node.children[farther], distances[farther]);
                }
                child = node.children[lane];
            }
            return Some((child & !ITEM) as usize);
        }
        None
    }
}
