//! Many parts as one mesh.

use meshblade::Rig;
use wasm_bindgen::prelude::*;

use crate::Outcome;
use crate::arguments::{columns, optional};
use crate::mesh::RawMesh;
use crate::record::record;

#[wasm_bindgen]
#[derive(Default)]
pub struct RawRig {
    rig: Rig,
    joints: Vec<f64>,
}

#[wasm_bindgen]
impl RawRig {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add_node(&mut self, parent: f64, local: &[f64], is_animated: bool) -> Outcome<usize> {
        Ok(self.rig.add_node(optional(parent), columns(local)?, is_animated)?)
    }

    pub fn add_skin(&mut self, nodes: &[usize], inverse_binds: &[f64]) -> Outcome<usize> {
        let joints = nodes.iter().zip(inverse_binds.chunks(16)).map(|(node, bind)| Ok((*node, columns(bind)?)));
        Ok(self.rig.add_skin(&joints.collect::<Outcome<Vec<_>>>()?)?)
    }

    pub fn add_part(&mut self, mesh: &RawMesh, node: usize, placement: &[f64]) -> Outcome<()> {
        Ok(self.rig.add_part(&mesh.0, node, columns(placement)?)?)
    }

    pub fn add_skinned_part(&mut self, mesh: &RawMesh, skin: usize) -> Outcome<()> {
        Ok(self.rig.add_skinned_part(&mesh.0, skin)?)
    }

    pub fn build(&mut self) -> Outcome<RawMesh> {
        let (model, joints) = self.rig.build()?;
        self.joints = record(|record| {
            record.list(&joints, |record, joint| {
                record.add(&[joint.node as f64]);
                record.add(joint.inverse_bind.as_flattened());
            });
        });
        Ok(RawMesh(model.into()))
    }

    /// Those of the model that was built: each one's node and inverse bind matrix.
    pub fn joints(&self) -> Vec<f64> {
        self.joints.clone()
    }
}
