//! To bytes and back, in the format that every binding has.

use std::sync::{Arc, RwLock};

use meshblade::{Restored, Save};

use crate::handles::{self, Entry, MeshbladeMesh, MeshbladeScene, MeshbladeStructure, with_scene, with_structure};
use crate::pointers::{fill, growing, read, room, slice, slice_mut, write};
use crate::status::{MeshbladeStatus, Step, guard};

/// What is saved together. Any of it may be left out.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeSaved {
    pub size: u32,
    pub reserved: u32,
    pub scene: MeshbladeScene,
    pub meshes: *mut MeshbladeMesh,
    pub mesh_count: usize,
    pub structures: *mut MeshbladeStructure,
    pub structure_count: usize,
    /// Bytes of your own.
    pub extra: *mut u8,
    pub extra_length: usize,
}
growing!(MeshbladeSaved, extra_length: usize);

/// What the meshes share is stored once. `length` is always set, and `bytes` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_save(
    things: *const MeshbladeSaved,
    bytes: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> MeshbladeStatus {
    guard(|| {
        let given = read(things, "things")?;
        let meshes = slice(given.meshes, given.mesh_count, "meshes")?.iter().map(|mesh| handles::mesh(*mesh));
        let copy =
            |structure: &MeshbladeStructure| with_structure(*structure, |standing| Ok(standing.structure.clone()));
        let structures = slice(given.structures, given.structure_count, "structures")?.iter().map(copy);
        let (meshes, structures) = (meshes.collect::<Step<Vec<_>>>()?, structures.collect::<Step<Vec<_>>>()?);
        let save = meshes.iter().fold(Save::new().extra(slice(given.extra, given.extra_length, "extra")?), Save::mesh);
        let save = structures.iter().fold(save, Save::structure);
        let saved = match given.scene {
            0 => save.to_bytes()?,
            scene => with_scene(scene, |scene| Ok(save.clone().scene(scene).to_bytes()?))?,
        };
        fill(&saved, bytes, capacity, length, "bytes")
    })
}

/// The counts in `things` say what room there is, and are then set to what was saved. If there is too little, it gives
/// MESHBLADE_SHORT_BUFFER and makes no handle. Otherwise each handle is yours to release.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_restore(
    bytes: *const u8,
    length: usize,
    things: *mut MeshbladeSaved,
) -> MeshbladeStatus {
    guard(|| {
        let given = read(things, "things")?;
        let Restored { scene, meshes, structures, extra, .. } = Restored::from_bytes(slice(bytes, length, "bytes")?)?;
        let (mesh_count, structure_count, extra_length) = (meshes.len(), structures.len(), extra.len());
        let found = MeshbladeSaved { scene: 0, mesh_count, structure_count, extra_length, ..given };
        write(things, found, "things")?;
        room(mesh_count, given.mesh_count, "meshes")?;
        room(structure_count, given.structure_count, "structures")?;
        room(extra_length, given.extra_length, "extra")?;
        slice_mut(given.extra, extra_length, "extra")?.copy_from_slice(&extra);
        let mesh_places = slice_mut(given.meshes, mesh_count, "meshes")?;
        let structure_places = slice_mut(given.structures, structure_count, "structures")?;
        mesh_places.iter_mut().zip(meshes).for_each(|(place, mesh)| *place = handles::add(Entry::Mesh(mesh)));
        structure_places
            .iter_mut()
            .zip(structures)
            .for_each(|(place, structure)| *place = crate::structures::add(structure));
        let scene = scene.map_or(0, |scene| handles::add(Entry::Scene(Arc::new(RwLock::new(scene)))));
        write(things, MeshbladeSaved { scene, ..found }, "things")
    })
}
