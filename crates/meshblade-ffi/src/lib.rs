//! The C ABI. `include/meshblade.h` is generated from this crate, and starts with the rules that every call follows.

#![allow(unsafe_code, reason = "a foreign boundary")]
#![allow(
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "every unsafe step here reads or writes a caller's pointer, under the one contract that `pointers` states"
)]
#![allow(missing_docs, reason = "fields and constants that their names explain")]

mod cuts;
mod export;
mod handles;
mod meshes;
mod models;
mod physics;
mod picks;
mod pointers;
mod results;
mod saves;
mod scenes;
mod searches;
mod shapes;
mod status;
mod streams;
mod structures;
mod tools;
mod trackers;

/// Grows by one whenever functions or fields are added. Nothing is ever removed or changed.
pub const MESHBLADE_ABI_VERSION: u32 = 3;

/// The library's MESHBLADE_ABI_VERSION. It serves any caller that was built with this one or a lower one.
#[unsafe(no_mangle)]
pub extern "C" fn meshblade_abi_version() -> u32 {
    MESHBLADE_ABI_VERSION
}
