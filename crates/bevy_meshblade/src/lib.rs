//! Click meshes with no colliders, and slice them into closed, textured pieces.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_meshblade::prelude::*;
//!
//! fn setup(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
//!     commands.spawn((Camera3d::default(), Transform::from_xyz(0.0, 0.0, 5.0), SwipeSlicer::default()));
//!     let look = (Mesh3d(meshes.add(Torus::default())), MeshMaterial3d(materials.add(Color::WHITE)));
//!     commands.spawn((look, Sliceable::default())).observe(|_: On<Pointer<Click>>| info!("clicked"));
//! }
//!
//! App::new().add_plugins((DefaultPlugins, MeshbladePlugin::default())).add_systems(Startup, setup).run();
//! ```
//!
//! - Every [`Mesh3d`] gets pointer events, and [`MeshPicker`] answers your own rays. [`MeshSearch`] answers the rest.
//! - What is [`Sliceable`] is cut by a [`Slice`] message, a [`SwipeSlicer`] or a [`Blade`], and [`Sliced`] tells of it.
//! - [`Slice::carve`] and [`Slice::shatter`] make holes and shards, and [`Damage`] brings structures down.
//! - [`save`] and [`Restore`] keep all that for another run.

#[cfg(feature = "avian3d")]
mod avian;
mod convert;
mod cutting;
mod index;
mod masks;
mod optional;
mod picking;
mod saving;
mod search;
mod sliceable;
mod structures;
mod swings;

use bevy::asset::AssetEventSystems;
use bevy::picking::PickingSystems;
use bevy::picking::backend::{PointerHits, ray::RayMap};
use bevy::picking::pointer::PointerInput;
use bevy::prelude::*;
pub use meshblade;

pub use convert::view_of;
pub use cutting::{CopyToPieces, Limited, ReleaseMemory, Slice, SliceSettings, Sliced, SlicedPiece};
pub use picking::{MeshHit, MeshPicker};
pub use saving::{Restore, save};
pub use search::{MeshDecal, MeshSearch, MeshTouch};
pub use sliceable::{Cap, Piece, Sliceable};
pub use structures::{CameLoose, Damage, Shard, ShardGroup};
pub use swings::{Blade, SwipeSlicer};

/// What most games use.
pub mod prelude {
    pub use crate::{Blade, MeshPicker, MeshbladePlugin, Piece, Slice, SliceSettings, Sliceable, Sliced, SwipeSlicer};
}

/// Picking and cutting. It takes the place of Bevy's `MeshPickingPlugin`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MeshbladePlugin {
    /// Sends no pointer hits, for a game that has another picking backend.
    pub without_backend: bool,
}

/// The plugin's systems, for ordering yours.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MeshbladeSystems {
    /// In `PreUpdate`, before picking: finished cuts become entities.
    Spawn,
    /// In `PostUpdate`, once transforms are final: meshes are followed, and cuts start.
    Follow,
}

impl Plugin for MeshbladePlugin {
    fn build(&self, app: &mut App) {
        let follow = (
            (optional::find, index::regroup, index::build, index::follow, masks::update).chain(),
            (swings::follow_blades, swings::follow_swipes, cutting::read_messages, cutting::start).chain(),
        );
        let spawn = (cutting::finish, cutting::run_between_cuts, structures::settle, structures::despawn_empty_groups);
        app.init_resource::<index::Index>()
            .init_resource::<masks::Masks>()
            .init_resource::<optional::OptionalTypes>()
            .init_resource::<saving::CutOrigins>()
            .init_resource::<structures::Structures>()
            .init_resource::<RayMap>()
            .add_message::<Restore>()
            .add_message::<Damage>()
            .add_message::<CameLoose>()
            .add_message::<PointerHits>()
            .add_message::<PointerInput>()
            .add_plugins(cutting::plugin)
            .configure_sets(PreUpdate, MeshbladeSystems::Spawn.before(PickingSystems::Backend))
            .configure_sets(
                PostUpdate,
                MeshbladeSystems::Follow
                    .after(TransformSystems::Propagate)
                    .after(bevy::camera::visibility::VisibilitySystems::VisibilityPropagate)
                    .after(AssetEventSystems),
            )
            .add_systems(PreUpdate, spawn.chain().in_set(MeshbladeSystems::Spawn))
            .add_systems(PostUpdate, follow.chain().in_set(MeshbladeSystems::Follow));
        if !self.without_backend {
            app.add_systems(PreUpdate, picking::send_hits.in_set(PickingSystems::Backend))
                .add_systems(Last, optional::warn_of_unpicked);
        }
    }

    fn finish(&self, app: &mut App) {
        if let Some(sampler) =
            app.get_added_plugins::<ImagePlugin>().first().map(|images| images.default_sampler.clone())
        {
            app.world_mut().resource_mut::<masks::Masks>().default_sampler = sampler;
        }
    }
}
