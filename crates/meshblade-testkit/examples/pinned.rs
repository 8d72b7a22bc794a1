//! Panics unless this platform gives the pinned hashes.

use meshblade_testkit::pinned::{HASHES, SHATTER_HASH, hashes, shatter_hash};

fn main() {
    assert_eq!(hashes(), HASHES);
    assert_eq!(shatter_hash(), SHATTER_HASH);
}
