use crate::math::{Bounds, Transform};
use crate::mesh::Mesh;

/// Names an object in its scene. Once the object is removed or cut, using the id is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId {
    pub(super) index: u32,
    pub(super) generation: u32,
}

impl ObjectId {
    pub(super) fn of(key: thunderdome::Index) -> Self {
        Self::from_bits(key.to_bits())
    }

    /// `None` for a number that no object ever had.
    pub(super) fn key(self) -> Option<thunderdome::Index> {
        thunderdome::Index::from_bits(self.to_bits())
    }

    /// The id as a number, which is never 0.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.index)
    }

    /// The id that [`to_bits`](Self::to_bits) gave this number for.
    pub fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PieceState {
    /// In the scene's list of pieces.
    pub place: u32,
    /// In the mesh's own space.
    pub volume: f64,
    pub is_stump: bool,
}

/// A mesh in a scene. Pieces inherit their parent's layers, visibility, importance and tag.
#[derive(Clone, Debug)]
pub struct Object {
    pub(crate) mesh: Mesh,
    pub(crate) to_world: Transform,
    pub(crate) pivot: [f64; 3],
    pub(crate) birth: u64,
    pub(crate) piece: Option<PieceState>,
    /// A bit for each layer that it is on. Picks and cuts take a mask.
    pub layers: u32,
    /// The engine's word on whether it is seen. One that is not is never cut, and is retired first. It can be picked.
    pub visible: bool,
    /// A budget retires the pieces with the least volume times importance. Infinity keeps a piece for good.
    pub importance: f32,
    /// Yours, to find your entity by.
    pub tag: u64,
}

impl Object {
    pub(super) fn new(mesh: Mesh, to_world: Transform) -> Self {
        Self {
            mesh,
            to_world,
            pivot: [0.0; 3],
            birth: 0,
            piece: None,
            layers: 1,
            visible: true,
            importance: 1.0,
            tag: 0,
        }
    }

    /// Its mesh, as posed.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// The point of the mesh's space that is the object's origin. It is zero unless a cut
    /// [centred it](crate::CutOptions::center_pivots); then [export about it](crate::Export::about).
    pub fn pivot(&self) -> [f64; 3] {
        self.pivot
    }

    /// The transform for your engine: it places the mesh as exported about the pivot.
    pub fn transform(&self) -> Transform {
        self.to_world.about(self.pivot)
    }

    /// From the mesh's own space to the world, whatever the pivot.
    pub fn mesh_to_world(&self) -> &Transform {
        &self.to_world
    }

    /// The box around it in the world.
    pub fn bounds(&self) -> Bounds {
        self.mesh.bounds().transformed(&self.to_world)
    }

    /// Whether a cut made it.
    pub fn is_piece(&self) -> bool {
        self.piece.is_some()
    }

    /// Whether it is the body that was left when [its limbs came off](crate::CutOptions::drops_limbs). No limit drops it,
    /// and no budget retires it.
    pub fn is_stump(&self) -> bool {
        self.piece.is_some_and(|piece| piece.is_stump)
    }
}
