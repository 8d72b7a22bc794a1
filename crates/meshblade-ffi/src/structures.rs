//! Bonds, and the structures that they hold up.

use std::sync::{Arc, Mutex};

use meshblade::{Bond, ShardGroup, Structure};

use crate::handles::{self, Entry, MeshbladeCutter, MeshbladeStructure, with_structure};
use crate::physics::MeshbladeMass;
use crate::pointers::{fill, growing, numbers, place, write};
use crate::results::{item, look};
use crate::status::{MeshbladeStatus, Step, guard};

/// The faces that two shards share, in the shape's space.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeBond {
    pub size: u32,
    pub reserved: u32,
    /// Their places among the cutter's pieces.
    pub pieces: [u32; 2],
    pub area: f64,
    pub centroid: [f64; 3],
    /// From the first to the second.
    pub normal: [f64; 3],
}
growing!(MeshbladeBond, normal: [f64; 3]);

pub(crate) struct Standing {
    pub structure: Structure,
    /// What the last damage or removal loosened.
    loose: Vec<ShardGroup>,
}

pub(crate) fn add(structure: Structure) -> MeshbladeStructure {
    handles::add(Entry::Structure(Arc::new(Mutex::new(Standing { structure, loose: Vec::new() }))))
}

/// One of the last cut's bonds. A scene's come with the commit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_cutter_bond(
    cutter: MeshbladeCutter,
    index: usize,
    bond: *mut MeshbladeBond,
) -> MeshbladeStatus {
    look(cutter, |results| {
        let &Bond { pieces, area, centroid, normal, .. } = item(&results.bonds, index, "bond")?;
        let pieces = pieces.map(|piece| piece as u32);
        write(bond, MeshbladeBond { size: 0, reserved: 0, pieces, area, centroid, normal }, "bond")
    })
}

/// From a cutter's last shatter, once it is committed. A shard is named by its place among the cutter's pieces.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_structure_create(
    cutter: MeshbladeCutter,
    out: *mut MeshbladeStructure,
) -> MeshbladeStatus {
    look(cutter, |results| {
        let out = place(out, "out")?;
        *out = add(Structure::new(results.masses(), &results.bonds)?);
        Ok(())
    })
}

/// Pins a shard, so that it never comes loose and holds up all that is bonded to it.
#[unsafe(no_mangle)]
pub extern "C" fn meshblade_structure_anchor(structure: MeshbladeStructure, shard: usize) -> MeshbladeStatus {
    guard(|| with_structure(structure, |standing| Ok(standing.structure.anchor(shard)?)))
}

unsafe fn loosen(
    structure: MeshbladeStructure,
    group_count: *mut usize,
    change: impl FnOnce(&mut Structure) -> Step<Vec<ShardGroup>>,
) -> MeshbladeStatus {
    guard(|| {
        with_structure(structure, |standing| {
            let count = place(group_count, "group_count")?;
            standing.loose = change(&mut standing.structure)?;
            *count = standing.loose.len();
            Ok(())
        })
    })
}

/// Bonds take `amount` at a point, and less to nothing at the radius; they break at 1. The groups of shards that no anchor
/// holds any more leave the structure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_structure_damage(
    structure: MeshbladeStructure,
    point: *const f64,
    radius: f64,
    amount: f64,
    group_count: *mut usize,
) -> MeshbladeStatus {
    loosen(structure, group_count, |structure| Ok(structure.damage(numbers::<3>(point, "point")?, radius, amount)?))
}

/// Takes a shard out, an anchor too, and with it the groups that it alone held.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_structure_remove(
    structure: MeshbladeStructure,
    shard: usize,
    group_count: *mut usize,
) -> MeshbladeStatus {
    loosen(structure, group_count, |structure| Ok(structure.remove(shard)?))
}

/// One of the groups that the last damage or removal loosened. `count` is always set, and `shards` and `mass` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_structure_group(
    structure: MeshbladeStructure,
    index: usize,
    shards: *mut usize,
    capacity: usize,
    count: *mut usize,
    mass: *mut MeshbladeMass,
) -> MeshbladeStatus {
    guard(|| {
        with_structure(structure, |standing| {
            let group = item(&standing.loose, index, "group")?;
            if !mass.is_null() {
                *place(mass, "mass")? = (&group.mass).into();
            }
            fill(&group.shards, shards, capacity, count, "shards")
        })
    })
}
