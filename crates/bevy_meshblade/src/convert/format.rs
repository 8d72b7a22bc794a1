//! What the Bevy meshes of one solid had, so that its pieces get the same.

use std::ops::Range;

use bevy::mesh::MeshVertexAttribute;
use bevy::prelude::*;
use meshblade::{Attribute, RigJoint};

#[derive(Clone, Debug, Default)]
pub struct SubmeshFormat {
    pub(super) attributes: Vec<(MeshVertexAttribute, Attribute)>,
    /// The core's numbers for its morph targets. Targets that move nothing may be missing from the end.
    pub morphs: Range<u16>,
    /// How many targets Bevy expects.
    pub(super) morph_count: u16,
    /// It is a mirrored part of a model. The core has turned its triangles round, but its material has not changed.
    pub(super) is_turned: bool,
    /// For an inside: the submesh whose caps it holds, and their material.
    pub inside: Option<(usize, Handle<StandardMaterial>)>,
}

#[derive(Debug)]
pub struct ModelFormat {
    pub joints: Vec<RigJoint>,
    /// A skin or a clip moves it, so a cut leaves a body that goes on animating.
    pub is_character: bool,
}

#[derive(Debug, Default)]
pub struct Format {
    /// The surfaces, then the caps, then the insides.
    pub(super) submeshes: Vec<SubmeshFormat>,
    pub(super) cap: usize,
    pub model: Option<ModelFormat>,
}

impl Format {
    pub fn submesh(&self, submesh: usize) -> &SubmeshFormat {
        self.submeshes.get(submesh).unwrap_or(&self.submeshes[self.cap])
    }

    pub fn is_character(&self) -> bool {
        self.model.as_ref().is_some_and(|model| model.is_character)
    }

    /// Whether a submesh is drawn with the core's winding reversed. Under a mirror, Bevy needs a material that culls
    /// front faces; caps are wound the other way instead, so that one cap material serves all.
    pub fn is_reversed(&self, submesh: usize, is_mirrored: bool) -> bool {
        if submesh >= self.cap { is_mirrored } else { self.submeshes[submesh].is_turned }
    }
}
