/// Numbers keys in the order first seen, and empties in constant time (Briggs and Torczon's sparse set, 1993).
#[derive(Default)]
pub struct Numbering {
    /// May be stale: an entry counts only if `keys` points back at it.
    numbers: Vec<u32>,
    keys: Vec<u32>,
}

impl Numbering {
    /// Forgets everything, and makes room for keys below `limit`.
    pub fn reset(&mut self, limit: u32) {
        if self.numbers.len() < limit as usize {
            // Zeroed pages cost nothing until they are touched.
            self.numbers = vec![0; (limit as usize).next_power_of_two()];
        }
        self.keys.clear();
    }

    #[inline(always)]
    pub fn number(&mut self, key: u32) -> u32 {
        let number = &mut self.numbers[key as usize];
        if self.keys.get(*number as usize) != Some(&key) {
            *number = self.keys.len() as u32;
            self.keys.push(key);
        }
        *number
    }

    /// Readies these keys for `number`.
    pub fn expect(&self, keys: impl Iterator<Item = u32>) {
        super::fetch(keys.map(|key| self.numbers[key as usize]));
    }

    #[inline(always)]
    pub fn keys(&self) -> &[u32] {
        &self.keys
    }
}
