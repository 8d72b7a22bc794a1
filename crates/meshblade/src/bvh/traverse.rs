//! Front-to-back traversal of a wide tree.

use std::mem::MaybeUninit;

use fearless_simd::Simd;

use super::{ITEM, Node, Probe, WIDTH};

/// A level leaves at most seven entries behind, and the builders keep trees under 72 levels.
const CAPACITY: usize = 512;

/// Yields the items whose boxes a probe meets, roughly nearest first.
pub struct Walk {
    /// Children with their entry distances. Those below `len` are initialised; clearing all would cost a ray a fifth
    /// of its time.
    stack: [MaybeUninit<(u32, f32)>; CAPACITY],
    len: usize,
}

impl Walk {
    #[inline(always)]
    pub fn new() -> Self {
        Self { stack: [const { MaybeUninit::uninit() }; CAPACITY], len: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, child: u32, distance: f32) {
        self.stack[self.len].write((child, distance));
        self.len += 1;
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    fn entry(&self, at: usize) -> (u32, f32) {
        debug_assert!(at < self.len);
        // SAFETY: every caller passes `at < len`, and `len` only grows past an entry that `push` has just written.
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
                    self.push(node.children[farther], distances[farther]);
                    let mut at = self.len - 1;
                    while at > base && self.entry(at - 1).1 < distances[farther] {
                        self.stack.swap(at, at - 1);
                        at -= 1;
                    }
                }
                child = node.children[lane];
            }
            return Some((child & !ITEM) as usize);
        }
        None
    }
}
