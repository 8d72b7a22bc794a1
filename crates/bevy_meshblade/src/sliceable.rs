//! The components of what is cut.

use bevy::prelude::*;

/// Lets an entity be cut. On an entity with a mesh it covers that mesh, and on any other, such as the root of a glTF
/// scene, every mesh below. Sibling meshes with one transform, such as a node's primitives, are cut as one solid, and with
/// [`whole`](Self::whole) all of them are.
///
/// The entity is despawned once all its meshes are cut away, unless it holds a camera or a light. Pieces inherit this.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct Sliceable {
    /// The material of cut faces. `None` is [`SliceSettings::cap_material`](crate::SliceSettings::cap_material), or
    /// in a whole model the colour of the surface around each.
    pub cap_material: Option<Handle<StandardMaterial>>,
    /// A budget retires the pieces with the least volume times importance.
    pub importance: f32,
    /// Of a skinned or morphed mesh, only the largest piece goes on animating. The others come loose, as they were.
    pub drops_limbs: bool,
    /// All the meshes that it covers are one model. See [`whole`](Self::whole).
    pub whole: bool,
    /// In a whole model, the material of cut faces by that of their surface. They are chosen at its first cut.
    pub insides: Vec<(AssetId<StandardMaterial>, Handle<StandardMaterial>)>,
    /// With the `avian3d` feature: the most hulls in a piece's collider, up to 256. It is 1 at first.
    pub colliders: usize,
}

impl Default for Sliceable {
    fn default() -> Self {
        Self {
            cap_material: None,
            importance: 1.0,
            drops_limbs: false,
            whole: false,
            insides: Vec::new(),
            colliders: 1,
        }
    }
}

impl Sliceable {
    /// With this material on cut faces.
    pub fn with_cap(material: Handle<StandardMaterial>) -> Self {
        Self { cap_material: Some(material), ..default() }
    }

    /// For the root of a character or a prop. Its own mesh and all below are cut as one model, but for those that are
    /// hidden or have `Pickable::IGNORE`. If a skin or a clip moves it, its largest piece goes on animating as a child of
    /// the root, and the others come loose.
    pub fn whole() -> Self {
        Self { whole: true, drops_limbs: true, ..default() }
    }

    /// With one more of the [`insides`](Self::insides).
    #[must_use]
    pub fn with_inside(
        mut self,
        surface: impl Into<AssetId<StandardMaterial>>,
        inside: Handle<StandardMaterial>,
    ) -> Self {
        self.insides.push((surface.into(), inside));
        self
    }

    /// With compound [`colliders`](Self::colliders), which follow a hollow or bent piece.
    #[must_use]
    pub fn with_colliders(self, colliders: usize) -> Self {
        Self { colliders, ..self }
    }

    /// With [`drops_limbs`](Self::drops_limbs).
    #[must_use]
    pub fn dropping_limbs(self) -> Self {
        Self { drops_limbs: true, ..self }
    }
}

/// An entity that a cut made. A loose piece has no parent, and its origin is its centre of mass.
///
/// It has a child for each material. The plugin reuses those, so put your own components on the piece.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Piece {
    /// How many cuts made it.
    pub times_cut: u32,
    /// It follows a skin or morphs, and so stays where its parent was in the hierarchy.
    pub is_animated: bool,
}

/// The child of a [`Piece`] that draws its cut faces, unless they are in their surface's own material.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Cap;

/// A child that draws one material of a piece.
#[derive(Component)]
pub(crate) struct PiecePart;
