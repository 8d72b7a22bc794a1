//! What a physics engine needs, and structures.

use meshblade::{Bond, Mass, Motion, ParentBody, ShardGroup, Structure};
use wasm_bindgen::prelude::*;

use crate::arguments::{transform, vectors};
use crate::mesh::RawMesh;
use crate::record::{Record, record};
use crate::{Outcome, needs_full};

impl RawMesh {
    fn placed_mass(&self, matrix: &[f64]) -> Outcome<Mass> {
        Ok(self.0.mass().transformed(&transform(matrix)?))
    }
}

#[wasm_bindgen]
impl RawMesh {
    pub fn mass(&self, matrix: &[f64]) -> Outcome<Vec<f64>> {
        let mass = self.placed_mass(matrix)?;
        Ok(record(|record| record.mass(&mass)))
    }

    /// From its parent's centre and velocities, and its own push: its mass, moments, their rotation and its motion.
    pub fn body(&self, matrix: &[f64], density: f64, motion_and_push: &[f64], speed: f64) -> Outcome<Vec<f64>> {
        let [center, linear, angular, push] = vectors(motion_and_push)?;
        let body =
            ParentBody::new(density, Motion { center, linear, angular }).piece(&self.placed_mass(matrix)?, push, speed);
        let Motion { center, linear, angular } = body.motion;
        Ok([&[body.mass][..], &body.moments, &body.rotation, &center, &linear, &angular].concat())
    }

    pub fn hull(&self, limit: usize) -> Outcome<Vec<f32>> {
        Ok(self.0.hull(limit)?.points.into_flattened())
    }

    pub fn colliders(&self, limit: usize) -> Outcome<Vec<f64>> {
        needs_full("concave colliders")?;
        let hulls = self.0.colliders(limit)?;
        Ok(record(|record| record.list(&hulls, |record, hull| record.points(&hull.points))))
    }
}

/// The masses of a structure that is being made.
#[wasm_bindgen]
#[derive(Default)]
pub struct RawShards(Vec<Mass>);

#[wasm_bindgen]
impl RawShards {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, mesh: &RawMesh, matrix: &[f64]) -> Outcome<()> {
        self.0.push(mesh.placed_mass(matrix)?);
        Ok(())
    }

    /// Each bond is nine numbers, as a record has it.
    pub fn bonded(&self, bonds: &[f64]) -> Outcome<RawStructure> {
        needs_full("structures")?;
        let bond = |&[[first, second, area], centroid, normal]: &[[f64; 3]; 3]| {
            Bond::new([first as usize, second as usize], area, centroid, normal)
        };
        let bonds: Vec<_> = bonds.as_chunks().0.as_chunks().0.iter().map(bond).collect();
        Ok(RawStructure(Structure::new(self.0.iter().copied(), &bonds)?))
    }
}

#[wasm_bindgen]
pub struct RawStructure(pub(crate) Structure);

fn groups(groups: &[ShardGroup]) -> Vec<f64> {
    record(|record| {
        record.list(groups, |record, group| {
            record.list(&group.shards, |record, shard| record.add(&[*shard as f64]));
            record.mass(&group.mass);
        });
    })
}

#[wasm_bindgen]
impl RawStructure {
    pub fn anchor(&mut self, shard: usize) -> Outcome<()> {
        Ok(self.0.anchor(shard)?)
    }

    pub fn holds(&self, shard: usize) -> bool {
        self.0.holds(shard)
    }

    pub fn bonds(&self) -> Vec<f64> {
        record(|record| record.list(self.0.bonds(), Record::bond))
    }

    pub fn damage(&mut self, point: &[f64], radius: f64, amount: f64) -> Outcome<Vec<f64>> {
        needs_full("structures")?;
        Ok(groups(&self.0.damage(vectors::<1>(point)?[0], radius, amount)?))
    }

    pub fn remove(&mut self, shard: usize) -> Outcome<Vec<f64>> {
        needs_full("structures")?;
        Ok(groups(&self.0.remove(shard)?))
    }
}
