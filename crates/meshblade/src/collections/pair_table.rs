use super::{OptionalId, refill};

/// Numbers pairs of ids in the order first seen.
#[derive(Default)]
pub struct PairTable {
    slots: Vec<OptionalId<u32>>,
    keys: Vec<[u32; 2]>,
    shift: u32,
}

impl PairTable {
    /// Forgets everything, and makes room for `most` pairs, which must not be exceeded.
    pub fn reset(&mut self, most: usize) {
        let size = (most * 2).next_power_of_two().max(4);
        refill(&mut self.slots, size, OptionalId::NONE);
        self.keys.clear();
        self.shift = 64 - size.trailing_zeros();
    }

    /// The pair's number, and whether it is new.
    #[inline(always)]
    pub fn number(&mut self, key: [u32; 2]) -> (usize, bool) {
        let hash = (u64::from(key[0]) << 32 | u64::from(key[1])).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut at = ((hash ^ hash >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> self.shift) as usize;
        loop {
            let Some(number) = self.slots[at].get() else {
                self.slots[at] = (self.keys.len() as u32).into();
                self.keys.push(key);
                return (self.keys.len() - 1, true);
            };
            if self.keys[number as usize] == key {
                return (number as usize, false);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }
}
