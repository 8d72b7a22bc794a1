//! The meshes of a character or a prop, as one of the core's models.

use std::sync::Arc;

use bevy::prelude::*;
use meshblade::{Attribute, Model, Rig};

use super::format::{Format, ModelFormat, SubmeshFormat};
use super::import::{Gathered, Unusable, cap_attributes, is_skin};

/// Bevy draws no skin with more.
const MOST_JOINTS: usize = 256;

/// What moves a part.
#[derive(Clone, Copy, Hash)]
pub enum Mount {
    Node(usize),
    Skin(usize),
}

pub struct ModelPart {
    pub mesh: Gathered,
    pub mount: Mount,
    pub is_mirrored: bool,
    pub inside: Option<Handle<StandardMaterial>>,
}

/// A model that is ready to be built on any thread.
pub struct GatheredModel {
    /// With its nodes and skins, and no parts yet.
    pub rig: Rig,
    pub parts: Vec<ModelPart>,
    pub is_character: bool,
}

fn unusable(cause: meshblade::Error) -> Unusable {
    format!("{cause}; mend the model, or leave the mesh out of it with Pickable::IGNORE")
}

impl ModelPart {
    /// Returns the formats of its surface, and of its inside if it has one.
    fn add_to(self, rig: &mut Rig, submesh: usize) -> Result<(SubmeshFormat, Option<SubmeshFormat>), Unusable> {
        let (mesh, format) = self.mesh.build()?.ok_or("it has no triangles; add Pickable::IGNORE")?;
        let added = match self.mount {
            Mount::Node(node) => rig.add_part(&mesh, node, meshblade::Transform::IDENTITY.to_columns()),
            Mount::Skin(skin) => rig.add_skinned_part(&mesh, skin),
        };
        added.map_err(unusable)?;
        let surface = SubmeshFormat { is_turned: self.is_mirrored, ..format.submesh(0).clone() };
        let inside = |material| SubmeshFormat { inside: Some((submesh, material)), ..format.submesh(1).clone() };
        Ok((surface, self.inside.map(inside)))
    }
}

/// In a model, morph targets are numbered through all parts, and a rigid part has a skin if any part does.
fn fit_to_model(format: &mut SubmeshFormat, model: &Model, part: usize) {
    let morphs = model.part_morphs(part).unwrap_or_default();
    format.morphs = morphs.start as u16..morphs.end as u16;
    format.attributes.retain(|(_, attribute)| !is_skin(*attribute));
    format
        .attributes
        .extend([(Mesh::ATTRIBUTE_JOINT_INDEX, Attribute::Joints), (Mesh::ATTRIBUTE_JOINT_WEIGHT, Attribute::Weights)]);
}

impl GatheredModel {
    /// Each part is one submesh. A fault comes with the place of the part that has it.
    pub fn build(mut self) -> Result<(meshblade::Mesh, Arc<Format>), (usize, Unusable)> {
        let (mut submeshes, mut insides, mut filled) = (Vec::new(), Vec::new(), Vec::new());
        for (at, part) in self.parts.into_iter().enumerate() {
            let (surface, inside) = part.add_to(&mut self.rig, at).map_err(|why| (at, why))?;
            submeshes.push(surface);
            filled.extend(inside.is_some().then_some(at));
            insides.extend(inside);
        }
        let (model, joints) = self.rig.build().map_err(|cause| (0, unusable(cause)))?;
        if joints.len() >= MOST_JOINTS {
            return Err((0, format!("its model has over {MOST_JOINTS} joints, which Bevy cannot draw as one skin")));
        }
        let model = if filled.is_empty() { Ok(model) } else { model.with_insides(&filled) };
        let model = model.map_err(|cause| (0, unusable(cause)))?;
        submeshes.iter_mut().enumerate().for_each(|(part, format)| fit_to_model(format, &model, part));
        insides.iter_mut().zip(filled).for_each(|(format, part)| fit_to_model(format, &model, part));

        let cap = submeshes.len();
        let attributes = cap_attributes(|wanted| model.attributes().any(|(attribute, _)| attribute == wanted));
        submeshes.push(SubmeshFormat { attributes, ..default() });
        submeshes.extend(insides);
        // The first call finds the integrals, which would otherwise fall to the main thread.
        model.mass();
        let format = Format { submeshes, cap, model: Some(ModelFormat { joints, is_character: self.is_character }) };
        Ok((model.into(), Arc::new(format)))
    }
}
