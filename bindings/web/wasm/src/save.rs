//! What is saved together, on its way to bytes or back.

use meshblade::{Restored, Save};
use wasm_bindgen::prelude::*;

use crate::mesh::RawMesh;
use crate::physics::RawStructure;
use crate::scene::RawScene;
use crate::{Outcome, needs_full};

#[wasm_bindgen]
#[derive(Default)]
pub struct RawSave(Restored);

#[wasm_bindgen]
impl RawSave {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add_mesh(&mut self, mesh: &RawMesh) {
        self.0.meshes.push(mesh.0.clone());
    }

    pub fn add_structure(&mut self, structure: &RawStructure) {
        self.0.structures.push(structure.0.clone());
    }

    pub fn set_scene(&mut self, scene: &RawScene) {
        self.0.scene = Some(scene.0.clone());
    }

    pub fn bytes(&self, extra: &[u8]) -> Outcome<Vec<u8>> {
        needs_full("saves")?;
        let save = self.0.meshes.iter().fold(Save::new().extra(extra), Save::mesh);
        let save = self.0.structures.iter().fold(save, Save::structure);
        Ok(self.0.scene.iter().fold(save, Save::scene).to_bytes()?)
    }

    pub fn from_bytes(bytes: &[u8]) -> Outcome<RawSave> {
        needs_full("saves")?;
        Ok(Self(Restored::from_bytes(bytes)?))
    }

    pub fn take_meshes(&mut self) -> Vec<RawMesh> {
        self.0.meshes.drain(..).map(RawMesh).collect()
    }

    pub fn take_structures(&mut self) -> Vec<RawStructure> {
        self.0.structures.drain(..).map(RawStructure).collect()
    }

    pub fn take_scene(&mut self) -> Option<RawScene> {
        self.0.scene.take().map(RawScene)
    }

    pub fn take_extra(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.0.extra)
    }
}
