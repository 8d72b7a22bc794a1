//! The groups of rows. To add one, write a file with a `measure` function, and list it in [`ALL`].

mod build;
mod carves;
mod colliders;
mod cuts;
mod floor;
mod growth;
mod hulls;
mod islands;
mod pieces;
mod points;
mod posed;
mod rays;
mod scaling;
mod scenes;
mod shatters;
mod soak;
mod swipes;
mod threads;
mod worst;

use crate::cases::Case;
use crate::contenders::Peers;
use crate::report::Report;

/// What every group is given.
pub struct Bench {
    /// The generated meshes, and then the model files.
    pub cases: Vec<Case>,
    pub peers: Peers,
    pub report: Report,
}

pub struct Group {
    /// For `--only`.
    pub name: &'static str,
    pub measure: fn(&mut Bench),
}

pub const ALL: [Group; 24] = [
    // These measure each case.
    Group { name: "rays", measure: rays::measure },
    Group { name: "points", measure: points::measure },
    Group { name: "build", measure: build::measure },
    Group { name: "first-cut", measure: cuts::measure_from_arrays },
    Group { name: "cuts", measure: cuts::measure_prepared },
    Group { name: "floor", measure: floor::measure },
    Group { name: "swipes", measure: swipes::measure },
    Group { name: "islands", measure: islands::measure },
    Group { name: "whole", measure: islands::measure_whole_models },
    Group { name: "worst", measure: worst::measure },
    Group { name: "carves", measure: carves::measure_beside_peers },
    Group { name: "worst-carves", measure: carves::measure_worst },
    // These have meshes of their own.
    Group { name: "pieces", measure: pieces::measure },
    Group { name: "hulls", measure: hulls::measure },
    Group { name: "colliders", measure: colliders::measure },
    Group { name: "carve-chain", measure: carves::measure_chain },
    Group { name: "carve-scaling", measure: carves::measure_scaling },
    Group { name: "shatters", measure: shatters::measure },
    Group { name: "scenes", measure: scenes::measure },
    Group { name: "soak", measure: soak::measure },
    Group { name: "posed", measure: posed::measure },
    Group { name: "scaling", measure: scaling::measure },
    Group { name: "growth", measure: growth::measure },
    Group { name: "threads", measure: threads::measure },
];
