//! Whole apps with no window and no renderer.

mod cuts;
mod memory;
#[cfg(feature = "avian3d")]
mod physics;
mod picks;
mod rigs;
mod stage;
mod swings;
