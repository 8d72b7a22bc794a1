//! Generated meshes and plain, slow checkers. All of it gives the same bits on every platform.

pub mod check;
pub mod concave;
pub mod distance;
pub mod hostile;
pub mod pinned;
pub mod portable;
mod random;
pub mod rig;
pub mod saves;
pub mod shapes;
pub mod shards;
pub mod vector;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/game-loop.md")]
struct GameLoop;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/queries.md")]
struct Queries;

pub use random::Random;
pub use shapes::Soup;
