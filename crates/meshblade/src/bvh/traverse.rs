//! Front-to-back traversal of a wide tree.

use std::mem::MaybeUninit;

use fearless_simd::Simd;

use super::{ITEM, Node, Probe, WIDTH};

/// A level leaves at most seven entries behind, and the builders keep trees under 64 levels, to which each of
/// a mesh's blocks adds at most one.
const CAPACITY: usize = 512;

/// A child in the low half, and the bits of its entry distance in the high, so that the nearer is the lesser.
type Entry = u64;

/// Clearing it would cost a ray a fifth of its time. It is apart from the walk, so that the walk's length can stay in
/// a register.
pub type Stack = [MaybeUninit<Entry>; CAPACITY];

/// Yields the items whose boxes a probe meets, roughly nearest first.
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
    fn pop(&mut self, far: f32) -> Option<u32> {
        while self.len > 0 {
            let entry = self.entry(self.len - 1);
            self.len -= 1;
            if f32::from_bits((entry >> 32) as u32) <= far {
                return Some(entry as u32);
            }
        }
        None
    }

    /// The first item from a child on that starts before `far`.
    #[inline(always)]
    pub fn first<S: Simd>(&mut self, mut child: u32, nodes: &[Node], probe: &Probe<S>, far: f32) -> Option<usize> {
        while child & ITEM == 0 {
            let node = &nodes[child as usize];
            let (mut met, distances) = probe.boxes(&node.boxes, far);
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
                |met: u32| u64::from(distances[lane(met)].to_bits()) << 32 | u64::from(node.children[lane(met)]);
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
            child = nearest as u32;
        }
        Some((child & !ITEM) as usize)
    }

    #[inline(always)]
    pub fn next<S: Simd>(&mut self, nodes: &[Node], probe: &Probe<S>, far: f32) -> Option<usize> {
        let child = self.pop(far)?;
        self.first(child, nodes, probe, far)
    }
}
