//! Cuts: they are asked for, wait their turn, run on the task pool, and become entities.

mod aftermath;
mod children;
mod commit;
mod family;
mod levels;
mod messages;
mod parts;
mod queue;
mod request;
mod work;

use std::time::Duration;

use bevy::prelude::*;
use meshblade::{Cap, CapUv, CutOptions, Limits};

pub use aftermath::Aftermath;
pub use family::{Birth, Family, Parent, Role, replace_all};
#[cfg(feature = "avian3d")]
pub use levels::is_far_level;
pub use messages::{Limited, ReleaseMemory, Slice, Sliced, SlicedPiece};
pub use parts::CopyToPieces;
pub use queue::{Queue, finish, read_messages, run_between_cuts, start};
pub use work::{Order, Workshop};

/// How everything is cut.
#[derive(Resource, Clone, Debug)]
#[non_exhaustive]
pub struct SliceSettings {
    /// At first, islands are on, and each cap is fitted to its texture. The plugin sets the layers, the pivots and
    /// the cap's submesh itself.
    pub options: CutOptions,
    /// What stops fragments from multiplying. At first, there are at most 500 pieces.
    pub limits: Limits,
    /// The main thread's time for spawning, in each frame. One finished cut is always spawned.
    pub budget: Duration,
    /// For what has no cap material of its own, and is not a whole model. `None` is a plain, warm one.
    pub cap_material: Option<Handle<StandardMaterial>>,
    /// With the `avian3d` feature: the speed at which pieces part, in world units a second.
    pub push_speed: f32,
}

impl Default for SliceSettings {
    fn default() -> Self {
        let (mut options, mut cap, mut limits) = (CutOptions::default(), Cap::default(), Limits::default());
        cap.uv = CapUv::Fit { min: [0.0; 2], max: [1.0; 2] };
        (options.islands, options.cap, limits.max_pieces) = (true, Some(cap), Some(500));
        Self { options, limits, budget: Duration::from_millis(2), cap_material: None, push_speed: 0.5 }
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<SliceSettings>()
        .init_resource::<Queue>()
        .init_resource::<parts::Parts>()
        .add_message::<Slice>()
        .add_message::<ReleaseMemory>()
        .add_systems(Last, queue::release_memory)
        .add_message::<Sliced>()
        .add_message::<Limited>();
}
