//! Panics unless this platform gives the pinned hashes.

use meshblade_testkit::pinned::{HASHES, hashes};

fn main() {
    assert_eq!(hashes(), HASHES);
}
