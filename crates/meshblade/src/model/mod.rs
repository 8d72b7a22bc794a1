//! Several parts, cut as one; and the rules for meshes that belong together, which every binding needs.
//!
//! A model is one mesh. Its parts are placed in one space, a rigid part on a joint becomes a skin of one influence, and
//! its layout remembers which triangles were whose. So picks, tools and scenes need no second path for it.

mod builder;
mod extract;
mod merge;
mod missed;
mod records;
mod rig;
mod solids;

pub use rig::{Rig, RigJoint};
pub use solids::Primitive;

use std::ops::{Deref, Range};

pub use builder::ModelBuilder;

use crate::error::{Error, Result};
use crate::mesh::{Mesh, PartLayout, Pose};

/// Many parts that are picked and cut as one thing: skinned meshes, rigid props on joints, and shells that overlap,
/// float or are open. It is used as a [`Mesh`], and each of its pieces is a model again.
///
/// Unlike a plain mesh:
/// - Whatever floats stays with what is nearest to it, and so does dust. Every piece has mass.
/// - Faces that are doubled in reverse enclose a solid.
/// - Where caps overlap, only the smallest is exported and picked. The rest is hidden, and keeps its shell closed.
/// - A cap takes its shell's own submesh and colour, unless the options name a submesh or it has an
///   [inside](Mesh::with_insides).
///
/// ```
/// use meshblade::{CutOptions, Cutter, Model, Pieces, Plane, Ray, Transform};
///
/// # let cube = meshblade_testkit::shapes::cube().mesh();
/// let on_top = Transform::from_parts([0.25, 1.0, 0.25], [0.0, 0.0, 0.0, 1.0], [0.5; 3])?;
/// let cake = Model::builder().part(&cube, Transform::IDENTITY).part(&cube, on_top).build()?;
/// assert_eq!(cake.pick(Ray::new([0.4, 9.0, 0.5], [0, -1, 0])?).unwrap().part(), 1);
///
/// let mut pieces = Pieces::new();
/// Cutter::new().cut(&cake, &Plane::new([0, 1, 0], 0.5)?.into(), &CutOptions::default(), &mut pieces)?;
/// let bottom = Model::try_from(pieces[1].mesh.clone())?;
/// assert!(pieces.len() == 2 && matches!(bottom.part_meshes()[..], [Some(_), None]));
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Model(Mesh);

impl Model {
    /// Starts a model with no parts.
    pub fn builder() -> ModelBuilder {
        ModelBuilder::default()
    }

    /// The parts that it was built from. A piece may have nothing of some.
    pub fn part_count(&self) -> usize {
        self.0.data.layout.parts().len()
    }

    fn part(&self, part: usize) -> Option<&PartLayout> {
        self.0.data.layout.parts().get(part)
    }

    /// The numbers that a part's triangles have in the model, as [`Hit::triangle`](crate::Hit::triangle) gives them.
    pub fn part_triangles(&self, part: usize) -> Option<Range<usize>> {
        self.part(part).map(|part| part.triangles.clone())
    }

    /// The numbers that a part's submeshes have in the model.
    pub fn part_submeshes(&self, part: usize) -> Option<Range<usize>> {
        self.part(part).map(|part| part.submeshes.clone())
    }

    /// The numbers that a part's morph targets have in the model, and so in its pose.
    pub fn part_morphs(&self, part: usize) -> Option<Range<usize>> {
        self.part(part).map(|part| part.morphs.clone())
    }

    /// As [`Mesh::posed`]. A joint's matrix takes the model's rest space to its posed space.
    pub fn posed(&self, pose: &Pose) -> Result<Self> {
        self.0.posed(pose).map(Self)
    }

    /// As [`Mesh::with_insides`].
    pub fn with_insides(&self, submeshes: &[usize]) -> Result<Self> {
        self.0.with_insides(submeshes).map(Self)
    }
}

impl Deref for Model {
    type Target = Mesh;

    fn deref(&self) -> &Mesh {
        &self.0
    }
}

impl From<Model> for Mesh {
    fn from(model: Model) -> Self {
        model.0
    }
}

impl TryFrom<Mesh> for Model {
    type Error = Error;

    /// For a piece of a model, or a scene's mesh that was one.
    fn try_from(mesh: Mesh) -> Result<Self> {
        match mesh.data.layout.model {
            Some(_) => Ok(Self(mesh)),
            None => Err(Error::Invalid { what: "model", why: "the mesh was not built as one" }),
        }
    }
}
