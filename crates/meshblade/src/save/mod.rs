//! Meshes, scenes and structures, to bytes and back.
//!
//! ```text
//! the game's values --write--> schema --envelope--> bytes --envelope--> schema --read--> the game's values
//! ```
//!
//! All that a later cut depends on is stored as it is: blocks with their dead triangles, ids, and the shape of each tree.
//! Boxes and caches are worked out again, and come out the same. Reading trusts nothing, since a checksum can be forged.

mod envelope;
mod read;
mod schema;
mod write;

use crate::error::{Error, Result, require};
use crate::mesh::Mesh;
use crate::physics::Structure;
use crate::scene::Scene;

/// What is saved together. Whatever its meshes share is stored once, and is shared again when they are restored.
///
/// ```
/// use meshblade::{Restored, Save, Scene, Transform};
///
/// # let cube = meshblade_testkit::shapes::cube().mesh();
/// let mut scene = Scene::new();
/// let barrel = scene.insert(cube.clone(), Transform::IDENTITY)?;
/// let bytes = Save::new().scene(&scene).mesh(&cube).extra(b"level 3").to_bytes()?;
///
/// let restored = Restored::from_bytes(&bytes)?;
/// assert!(restored.scene.unwrap().get(barrel)?.mesh().is_same(&restored.meshes[0]));
/// assert_eq!(restored.extra, b"level 3");
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Save<'a> {
    meshes: Vec<&'a Mesh>,
    scene: Option<&'a Scene>,
    structures: Vec<&'a Structure>,
    extra: &'a [u8],
}

impl<'a> Save<'a> {
    /// Nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// With one more mesh, model or piece, in its pose.
    pub fn mesh(mut self, mesh: &'a Mesh) -> Self {
        self.meshes.push(mesh);
        self
    }

    /// With a scene's objects and limits. Its ids stay good, and it goes on to give the ids that the original would.
    pub fn scene(self, scene: &'a Scene) -> Self {
        Self { scene: Some(scene), ..self }
    }

    /// With one more structure: its bonds, their damage, and its anchors.
    pub fn structure(mut self, structure: &'a Structure) -> Self {
        self.structures.push(structure);
        self
    }

    /// With bytes of your own, which the checksum covers too.
    pub fn extra(self, extra: &'a [u8]) -> Self {
        Self { extra, ..self }
    }

    /// Bytes that every later version opens, on any platform. The only error is a lack of memory.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        envelope::seal(&write::write(self)?)
    }
}

/// What a [`Save`] held. Each mesh is picked and cut to the same bits as its original.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Restored {
    /// In the order that they were added in. [`Model::try_from`](crate::Model::try_from) makes a model one again.
    pub meshes: Vec<Mesh>,
    /// If there was one.
    pub scene: Option<Scene>,
    /// In the order that they were added in.
    pub structures: Vec<Structure>,
    /// Your own bytes.
    pub extra: Vec<u8>,
}

impl Restored {
    /// Bytes that are damaged, cut short or from a later version are an error that says so.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        read::read(envelope::open(bytes)?)
    }
}

const WHAT: &str = "saved data";

fn fault(why: &'static str) -> Error {
    Error::Invalid { what: WHAT, why }
}

fn check(holds: bool, why: &'static str) -> Result<()> {
    require(holds, WHAT, why)
}
