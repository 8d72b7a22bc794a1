use super::Id;

/// Numbers keys in the order first seen, and empties in constant time.
#[derive(Default)]
pub struct Numbering<K = u32> {
    /// For each key, one more than the tickets given out before its own. Those up to `spent` are stale.
    tickets: Vec<u32>,
    spent: u32,
    /// Those from `len` on mean nothing.
    keys: Vec<K>,
    len: usize,
}

impl<K: Id + Default> Numbering<K> {
    /// Forgets everything, and makes room for keys below `limit`.
    pub fn reset(&mut self, limit: K) {
        self.spent += std::mem::take(&mut self.len) as u32;
        let room = self.tickets.len().max(limit.index());
        if self.tickets.len() < room || u64::from(self.spent) + room as u64 >= u32::MAX.into() {
            // Zeroed pages cost nothing until they are touched.
            (self.tickets, self.spent) = (vec![0; room.next_power_of_two()], 0);
        }
    }

    /// Replaces each key with its number. It has no branch, since whether a key is new cannot be predicted.
    #[inline(always)]
    pub fn renumber(&mut self, keys: &mut [K]) {
        if self.keys.len() < self.len + keys.len() {
            self.keys.resize((self.len + keys.len()).next_power_of_two(), K::default());
        }
        let (tickets, listed, first, mut len) =
            (&mut self.tickets[..], &mut self.keys[..], self.spent + 1, self.len as u32);
        for key in keys {
            let ticket = &mut tickets[key.index()];
            let number = ticket.wrapping_sub(first).min(len);
            (*ticket, listed[len as usize], *key) = (first + number, *key, K::from_raw(number));
            len += u32::from(number == len);
        }
        self.len = len as usize;
    }

    #[inline(always)]
    pub fn number(&mut self, key: K) -> K {
        let mut keys = [key];
        self.renumber(&mut keys);
        keys[0]
    }

    #[inline(always)]
    pub fn keys(&self) -> &[K] {
        &self.keys[..self.len]
    }
}

#[cfg(test)]
mod tests {
    use super::Numbering;

    #[test]
    fn numbers_start_afresh_when_the_tickets_run_out() {
        let mut numbering = Numbering::<u32>::default();
        numbering.reset(8);
        numbering.spent = u32::MAX - 20;
        for round in 0..12 {
            let mut keys = [5, 2, 5, 7, 2].map(|key| (key + round) % 8);
            numbering.reset(8);
            numbering.renumber(&mut keys);
            assert_eq!((keys, numbering.keys()), ([0, 1, 0, 2, 1], &[5, 2, 7].map(|key| (key + round) % 8)[..]));
        }
    }
}
