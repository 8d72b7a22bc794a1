//! Keeps a small file from asking for great memory.

use std::cell::Cell;

use crate::error::Step;

const FLOOR: usize = 32 << 20;
/// Two images of 4096 × 4096, which take next to nothing in a file if they are of one colour.
const PIXEL_FLOOR: usize = 128 << 20;
/// Draco reaches about a hundred.
const PER_INPUT_BYTE: usize = 500;

/// The bytes that may still be decoded. Each is charged before it is allocated.
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn new(input_bytes: usize) -> Self {
        let budget = Self(Cell::new(FLOOR));
        budget.earn(input_bytes);
        budget
    }

    /// For images that are decoded to be looked at.
    pub fn for_pixels(input_bytes: usize) -> Self {
        let budget = Self(Cell::new(PIXEL_FLOOR));
        budget.earn(input_bytes);
        budget
    }

    pub fn earn(&self, input_bytes: usize) {
        self.0.set(self.left().saturating_add(input_bytes.saturating_mul(PER_INPUT_BYTE)));
    }

    pub fn left(&self) -> usize {
        self.0.get()
    }

    pub fn spend(&self, count: usize, bytes_each: usize, what: &str) -> Step<()> {
        let left = count.checked_mul(bytes_each).and_then(|bytes| self.left().checked_sub(bytes));
        self.0.set(left.ok_or_else(|| format!("{count} {what} are far more than a file of this size can hold"))?);
        Ok(())
    }
}
