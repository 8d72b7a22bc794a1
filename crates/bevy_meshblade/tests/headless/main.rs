//! Whole apps with no window and no renderer.

mod cuts;
mod drawn;
mod memory;
#[cfg(feature = "avian3d")]
mod physics;
mod picks;
mod rigs;
mod saves;
mod searches;
mod stage;
mod swings;
mod tools;
mod wholes;
