//! Memory that one call after another reuses.

use std::cell::Cell;

/// A call takes the value out, and puts it back when it ends. A trap, as when memory runs out, ends a call with no
/// unwinding, so a borrow would stay for good. This way the next call finds nothing, and starts afresh.
#[derive(Default)]
pub struct Scratch<T>(Cell<Option<Box<T>>>);

impl<T: Default> Scratch<T> {
    pub fn lend<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let mut value = self.0.take().unwrap_or_default();
        let result = work(&mut value);
        self.0.set(Some(value));
        result
    }

    pub fn release(&self) {
        self.0.take();
    }
}
