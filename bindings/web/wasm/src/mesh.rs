//! Building and posing a mesh.

use meshblade::{Attribute, Indices, Mesh, Pose};
use wasm_bindgen::prelude::*;

use crate::Outcome;
use crate::arguments::{attributes, columns};

#[wasm_bindgen]
#[derive(Default)]
pub struct RawBuilder(Vec<(Attribute, usize, Vec<f32>)>);

#[wasm_bindgen]
impl RawBuilder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Positions come first.
    pub fn add(&mut self, kind: usize, index: u16, width: usize, values: Vec<f32>) -> Outcome<()> {
        let attribute = attributes(index).get(kind).copied().ok_or_else(|| JsError::new("unknown attribute"))?;
        self.0.push((attribute, width, values));
        Ok(())
    }

    pub fn build(&self, indices: Option<Vec<u32>>, submeshes: &[usize], mend_seams: bool) -> Outcome<RawMesh> {
        let positions = self.0.first().map_or(&[][..], |channel| channel.2.as_chunks().0);
        let builder =
            Mesh::builder(positions, indices.as_ref().map_or(Indices::None, Into::into)).mend_seams(mend_seams);
        let builder =
            self.0.iter().fold(builder, |builder, (kind, width, values)| builder.attribute(*kind, *width, values));
        Ok(RawMesh(if submeshes.is_empty() { builder } else { builder.submeshes(submeshes) }.build()?))
    }
}

#[wasm_bindgen]
pub struct RawMesh(pub(crate) Mesh);

pub fn pose(joints: &[f64], morphs: &[f32]) -> Outcome<Pose> {
    let joints = joints.chunks(16).map(columns).collect::<Outcome<Vec<_>>>()?;
    Ok(Pose::new().with_joints(&joints)?.with_morphs(morphs)?)
}

#[wasm_bindgen]
impl RawMesh {
    pub fn triangle_count(&self) -> usize {
        self.0.triangle_count()
    }

    pub fn times_cut(&self) -> u32 {
        self.0.times_cut()
    }

    pub fn cap_submesh(&self) -> usize {
        self.0.cap_submesh()
    }

    pub fn is_closed(&self) -> bool {
        self.0.is_closed()
    }

    pub fn posed(&self, joints: &[f64], morphs: &[f32]) -> Outcome<RawMesh> {
        Ok(Self(self.0.posed(&pose(joints, morphs)?)?))
    }

    pub fn baked(&self) -> Outcome<RawMesh> {
        Ok(Self(self.0.try_baked()?))
    }

    pub fn with_insides(&self, submeshes: &[usize]) -> Outcome<RawMesh> {
        Ok(Self(self.0.with_insides(submeshes)?))
    }

    pub fn share(&self) -> RawMesh {
        Self(self.0.clone())
    }
}
