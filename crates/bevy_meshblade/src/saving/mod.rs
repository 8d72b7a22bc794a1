//! What cuts have done to a level, to bytes and back.
//!
//! The core saves the pieces' meshes and the structures. Materials, joints and bodies are not saved: a piece takes them
//! from its source in the freshly spawned level, just as it did when it was cut.

mod origins;
mod restore;
mod save;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub use origins::{CutOrigins, Origin, record_cut};
pub use restore::{Restore, arrange, replace_sources};
pub use save::save;

/// The save's own bytes are this, and then a list of [`SavedSource`] in postcard's encoding.
const MAGIC: &[u8] = b"bevy 1";

/// A solid of the level that has been cut.
#[derive(Debug, Serialize, Deserialize)]
struct SavedSource {
    origin: Origin,
    /// Of a whole character's body. They depend on the pose in which its model was built.
    inverse_binds: Vec<[f32; 16]>,
    pieces: Vec<SavedPiece>,
}

#[derive(Debug, Serialize, Deserialize)]
struct SavedPiece {
    /// Its id in the saved scene.
    object: u64,
    translation: [f32; 3],
    rotation: [f32; 4],
    /// Linear and angular, of the piece or of its group. `None` for a static body.
    velocities: Option<[[f32; 3]; 2]>,
    /// A number that the shards of one group share.
    group: Option<u64>,
    /// The structure that holds it, and its place there.
    shard: Option<(usize, usize)>,
}

fn invalid(why: &str) -> BevyError {
    format!("invalid saved level: {why}").into()
}
