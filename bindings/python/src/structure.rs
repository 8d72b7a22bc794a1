//! Shards that hold to one another until their bonds break.

use meshblade::{Bond, ShardGroup};
use pyo3::prelude::*;

use crate::cut::{BondFields, bond_fields};
use crate::placed::Placed;
use crate::refused;

#[pyclass]
pub struct Structure(pub meshblade::Structure);

/// Each group's shards, volume, centre and inertia.
type Groups = Vec<(Vec<usize>, f64, [f64; 3], [[f64; 3]; 3])>;

fn groups(loose: meshblade::Result<Vec<ShardGroup>>) -> PyResult<Groups> {
    let fields = |ShardGroup { shards, mass, .. }: ShardGroup| (shards, mass.volume(), mass.center(), mass.inertia());
    Ok(loose.map_err(refused)?.into_iter().map(fields).collect())
}

#[pymethods]
impl Structure {
    #[new]
    fn new(shards: Vec<Bound<'_, Placed>>, bonds: Vec<BondFields>) -> PyResult<Self> {
        let masses = shards.iter().map(Bound::get).map(|shard| shard.mesh.mass().transformed(&shard.to_world));
        let bond = |(pieces, area, centroid, normal)| Bond::new(pieces, area, centroid, normal);
        meshblade::Structure::new(masses, &bonds.into_iter().map(bond).collect::<Vec<_>>()).map(Self).map_err(refused)
    }

    fn anchor(&mut self, shard: usize) -> PyResult<()> {
        self.0.anchor(shard).map_err(refused)
    }

    fn holds(&self, shard: usize) -> bool {
        self.0.holds(shard)
    }

    fn bonds(&self) -> Vec<BondFields> {
        self.0.bonds().map(bond_fields).collect()
    }

    fn damage(&mut self, point: [f64; 3], radius: f64, amount: f64) -> PyResult<Groups> {
        groups(self.0.damage(point, radius, amount))
    }

    fn remove(&mut self, shard: usize) -> PyResult<Groups> {
        groups(self.0.remove(shard))
    }
}
