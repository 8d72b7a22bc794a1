//! Whole apps with no window and no renderer.

mod cuts;
#[cfg(feature = "avian3d")]
mod physics;
mod picks;
mod rigs;
mod stage;
mod swings;
