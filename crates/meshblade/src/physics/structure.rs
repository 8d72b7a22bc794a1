//! Shards that hold together until their bonds break.
//!
//! It is a graph of shards and bonds, with no forces. What has no path to an anchor comes loose.

use super::Mass;
use crate::collections::{Id, UnionFind};
use crate::error::{Result, require};
use crate::math::vector::{distance_squared, is_finite, to_f64};
use crate::tools::Bond;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ShardState {
    Held,
    Anchored,
    Gone,
}

/// Shards that have come loose, and still hold to one another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShardGroup {
    /// Their places among the structure's shards, in order.
    pub shards: Vec<usize>,
    /// Of them all, as one body.
    pub mass: Mass,
}

/// A shattered thing that still stands. It says what falls, and leaves the falling to your physics engine.
///
/// ```
/// use meshblade::{Cells, CutOptions, Cutter, Pieces, Structure};
///
/// # let pillar = meshblade_testkit::shapes::cuboid([0.0; 3], [1.0, 4.0, 1.0]).mesh();
/// let drums = Cells::new(&[0.5, 1.5, 2.5, 3.5].map(|y| [0.5, y, 0.5]))?;
/// let mut shards = Pieces::new();
/// Cutter::new().cut(&pillar, &drums.into(), &CutOptions::default(), &mut shards)?;
///
/// let mut structure = Structure::new(shards.iter().map(|shard| shard.mesh.mass()), shards.bonds())?;
/// structure.anchor(0)?;
/// let fallen = structure.damage([0.5, 1.0, 0.0], 0.8, 10.0)?; // a shot at its foot
/// assert_eq!(fallen[0].shards, [1, 2, 3]);
/// assert!((fallen[0].mass.volume() - 3.0).abs() < 1e-6);
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Structure {
    pub(crate) shards: Vec<(Mass, ShardState)>,
    /// Those that hold, each with the damage that it has taken.
    pub(crate) bonds: Vec<(Bond, f64)>,
}

impl Structure {
    /// From each shard's mass, and the bonds between them. Those, and the points of damage, are all in one space.
    pub fn new(masses: impl IntoIterator<Item = Mass>, bonds: &[Bond]) -> Result<Self> {
        let shards: Vec<_> = masses.into_iter().map(|mass| (mass, ShardState::Held)).collect();
        let are_known = bonds.iter().flat_map(|bond| bond.pieces).all(|shard| shard < shards.len());
        require(are_known, "structure", "a bond names a shard that has no mass")?;
        Ok(Self { shards, bonds: bonds.iter().map(|bond| (*bond, 0.0)).collect() })
    }

    /// Pins a shard, so that it never comes loose and holds up all that is bonded to it.
    pub fn anchor(&mut self, shard: usize) -> Result<()> {
        require(self.holds(shard), "shard", "it is not in the structure")?;
        self.shards[shard].1 = ShardState::Anchored;
        Ok(())
    }

    /// Whether a shard is still part of it.
    pub fn holds(&self, shard: usize) -> bool {
        self.shards.get(shard).is_some_and(|(_, state)| *state != ShardState::Gone)
    }

    /// The bonds that still hold.
    pub fn bonds(&self) -> impl ExactSizeIterator<Item = &Bond> {
        self.bonds.iter().map(|(bond, _)| bond)
    }

    /// Damages each bond by its centroid's distance: by `amount` at the point, and evenly less, to nothing at the radius.
    /// A bond breaks once its damage adds up to 1. Returns what no anchor holds any more, which leaves the structure.
    pub fn damage(&mut self, point: [impl Into<f64>; 3], radius: f64, amount: f64) -> Result<Vec<ShardGroup>> {
        let point = to_f64(point);
        require(is_finite(point), "damage", "its point is not finite")?;
        require(radius >= 0.0 && amount >= 0.0, "damage", "its radius or amount is negative, or not a number")?;
        self.bonds.retain_mut(|(bond, damage)| {
            let distance = distance_squared(bond.centroid, point).sqrt();
            if distance < radius {
                *damage += amount * (1.0 - distance / radius);
            }
            *damage < 1.0
        });
        Ok(self.release_loose_groups())
    }

    /// Takes a shard out, an anchor too, as when it is shattered again. Returns what comes loose without it.
    pub fn remove(&mut self, shard: usize) -> Result<Vec<ShardGroup>> {
        require(self.holds(shard), "shard", "it is not in the structure")?;
        self.shards[shard].1 = ShardState::Gone;
        self.bonds.retain(|(bond, _)| !bond.pieces.contains(&shard));
        Ok(self.release_loose_groups())
    }

    /// In the order of their first shards.
    fn release_loose_groups(&mut self) -> Vec<ShardGroup> {
        let (mut sets, ground) = (UnionFind::<u32>::default(), self.shards.len() as u32);
        sets.reset(self.shards.len() + 1);
        self.bonds.iter().for_each(|(bond, _)| sets.join_all(bond.pieces.into_iter().map(u32::new)));
        let in_state = |wanted: ShardState| (0..ground).zip(&self.shards).filter(move |(_, shard)| shard.1 == wanted);
        in_state(ShardState::Anchored).for_each(|(shard, _)| sets.join(shard, ground));

        let ground = sets.find(ground);
        let mut loose: Vec<_> =
            in_state(ShardState::Held).map(|(shard, _)| (sets.find(shard), shard.index())).collect();
        loose.retain(|(set, _)| *set != ground);
        loose.sort_unstable();
        loose.iter().for_each(|(_, shard)| self.shards[*shard].1 = ShardState::Gone);
        self.bonds.retain(|(bond, _)| self.shards[bond.pieces[0]].1 != ShardState::Gone);
        let group = |members: &[(u32, usize)]| {
            let shards: Vec<_> = members.iter().map(|(_, shard)| *shard).collect();
            ShardGroup { mass: Mass::of_all(shards.iter().map(|shard| &self.shards[*shard].0)), shards }
        };
        loose.chunk_by(|a, b| a.0 == b.0).map(group).collect()
    }
}
