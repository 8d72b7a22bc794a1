//! A priority queue with constant-time steps, which orders its keys only to within a factor of two.

use crate::collections::OptionalId;

const BUCKETS: usize = 256;

pub(super) struct BucketQueue<T> {
    /// Each value, and the entry that was pushed into its bucket before it.
    entries: Vec<(T, OptionalId<u32>)>,
    heads: [u32; BUCKETS],
    occupied: [u64; BUCKETS / 64],
}

impl<T> Default for BucketQueue<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), heads: [0; BUCKETS], occupied: [0; BUCKETS / 64] }
    }
}

impl<T: Copy> BucketQueue<T> {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.occupied = [0; BUCKETS / 64];
    }

    /// The key is not negative.
    #[inline(always)]
    pub fn push(&mut self, key: f64, value: T) {
        let bucket = ((key as f32).to_bits() >> 23) as usize % BUCKETS;
        let (word, bit) = (&mut self.occupied[bucket / 64], 1 << (bucket % 64));
        self.entries.push((value, if *word & bit == 0 { OptionalId::NONE } else { self.heads[bucket].into() }));
        self.heads[bucket] = self.entries.len() as u32 - 1;
        *word |= bit;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        let word = self.occupied.iter().position(|word| *word != 0)?;
        let bucket = word * 64 + self.occupied[word].trailing_zeros() as usize;
        let (value, earlier) = self.entries[self.heads[bucket] as usize];
        match earlier.get() {
            Some(earlier) => self.heads[bucket] = earlier,
            None => self.occupied[word] &= self.occupied[word] - 1,
        }
        Some(value)
    }
}
