//! Pick triangle meshes with no colliders, and cut them at run time into closed, textured pieces.
//!
//! ```
//! use meshblade::{CutOptions, Cutter, Mesh, Pieces, Plane, Ray};
//!
//! let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
//! let mesh = Mesh::builder(&positions, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]).build()?;
//!
//! let hit = mesh.pick(Ray::new([0.25, 0.25, -2.0], [0.0, 0.0, 1.0])?).unwrap();
//! assert_eq!((hit.triangle(), hit.t()), (Some(0), 2.0));
//!
//! let (mut cutter, mut pieces) = (Cutter::new(), Pieces::new());
//! cutter.cut(&mesh, &Plane::new([0.0, 1.0, 0.0], 0.5)?.into(), &CutOptions::default(), &mut pieces)?;
//! for piece in &pieces {
//!     assert!(piece.mesh.is_closed());
//!     let arrays = piece.mesh.to_arrays(); // for the GPU
//! }
//! # Ok::<(), meshblade::Error>(())
//! ```
//!
//! - A [`Mesh`] is built from arrays, picked with a [`Ray`] or a [`Query`], posed with a [`Pose`], and written out
//!   by an [`Exporter`].
//! - Its [`Search`] finds what is near, inside, in a [`Sweep`]'s way, in a [`Volume`] or a [`Lasso`], or under a [`Decal`].
//! - A [`Cutter`] cuts it with a [`Shape`] into [`Pieces`], each of which is a `Mesh` with a [`Mass`] and a [`Hull`].
//!   The shape is a plane, a [`Blade`], a solid [`Tool`] or a [stroke](Shape::stroke).
//! - [`Cells`], which a [`Pattern`] draws, shatter it. A [`Structure`] holds the shards up by their [`Bond`]s.
//! - A [`Model`] is many parts that are cut as one, such as a character with its props. It is used as a `Mesh`.
//!   A [`Rig`] builds one from an engine's nodes.
//! - A [`Scene`] holds many, with [`Limits`]. A [`Camera`] makes its rays and swipes, and a [`Tracker`] follows a
//!   sword or a finger.
//! - A [`Save`] turns meshes, a scene and structures into bytes, from which they are [`Restored`].
//!
//! Vertex data is f32. Rays, planes, transforms and mass are f64, and accept f32. Within one version, results are
//! the same to the bit on every platform, instruction set and thread count.

// Each module uses only those above it, which `cargo xtask lint` checks. Blank lines keep this order.
mod attribute;
mod collections;
mod error;
mod ids;
mod memory;
mod simd;
mod threads;

mod math;

mod bvh;

mod polygon;

mod mesh;

mod query;

mod edit;

mod tools;

mod physics;

mod model;

mod scene;

mod save;

#[cfg(test)]
mod testing;

pub use attribute::Attribute;
pub use edit::{Cap, CapUv, Decal, DecalBox};
pub use error::{Error, Result};
pub use math::{Bounds, Plane, Ray, Side, Transform};
#[doc(hidden)]
pub use memory::ask_for as ask_for_memory;
pub use mesh::{Arrays, Export, Exporter, Faces, Indices, Inspection, Mesh, MeshBuilder, Pose};
pub use model::{Model, ModelBuilder, Primitive, Rig, RigJoint};
pub use physics::{Hull, Mass, Motion, ParentBody, PieceBody, ShardGroup, Structure};
pub use polygon::{Bridge, Triangulator};
pub use query::{AlphaMask, Capsule, Hit, Query, Sample, Search, Sweep, Touch, Volume, Wrap};
pub use save::{Restored, Save};
pub use scene::{
    Camera, Changes, DepthRange, FinishedJob, Frustum, Job, Lasso, Limits, NewPiece, Object, ObjectCut, ObjectId,
    PolledTracker, Projection, Reason, Scene, SceneHit, SceneSearch, Strike, Tracker,
};
pub use tools::{
    Blade, Bond, Cells, CutOptions, Cutter, Outcome, Outline, OutlineKind, Outlines, Pattern, Piece, Pieces, Report,
    Shape, Sides, Tool,
};
