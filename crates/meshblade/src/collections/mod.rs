//! Small containers that keep their memory between uses, and whose order never depends on a hash.

mod id;
mod numbering;
mod pair_table;
mod sort;
mod union_find;

pub(crate) use id::id_type;
pub use id::{Id, IdVec, OptionalId};
pub use numbering::Numbering;
pub use pair_table::PairTable;
pub use sort::{sort_rarely, sort_short};
pub use union_find::UnionFind;

/// A value that is worked out when it is first needed. Threads that ask at once each work it out and one result is
/// kept, so none ever waits, and a process that is forked meanwhile cannot deadlock.
pub type Cache<T> = once_cell::race::OnceBox<T>;

/// The places of the set bits, lowest first.
#[inline(always)]
pub fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        place
    })
}

/// Makes a vector hold `len` copies of `value`.
#[inline]
pub fn refill<T: Clone>(vector: &mut Vec<T>, len: usize, value: T) {
    vector.clear();
    vector.resize(len, value);
}

/// Spreads every bit of a key over the result (the SplitMix64 finaliser).
#[inline(always)]
pub fn scramble(mut key: u64) -> u64 {
    key = (key ^ (key >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    key = (key ^ (key >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    key ^ (key >> 31)
}

/// Brings scattered values into the cache. In a loop with no other work, the processor waits for many at once.
#[inline(always)]
pub fn prefetch(values: impl Iterator<Item = u32>) {
    std::hint::black_box(values.fold(0, |all, value| all ^ value));
}
