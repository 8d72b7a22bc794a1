//! The core's saves, with what Python's meshes have beside their geometry.
//!
//! A save's own bytes are a `Sidecar`, which `docs/saving.md` describes. Its types are a stored format.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use meshblade::{Indices, Mesh, Restored, Save};
use meshblade_io::{Format, Model};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use crate::files::unusable;
use crate::look::{Look, Paint, Palette};
use crate::refused;
use crate::scene::{Scene, World};
use crate::structure::Structure;

const MARK: &[u8] = b"python 1";

#[derive(Serialize, Deserialize)]
struct Sidecar {
    /// A GLB that has every material, or nothing.
    materials: Vec<u8>,
    /// By each object's number.
    looks: BTreeMap<u64, SavedLook>,
    next_number: u64,
    /// Python's JSON.
    details: String,
}

#[derive(Serialize, Deserialize)]
struct SavedLook {
    /// Each submesh's material.
    paints: BTreeMap<u64, u64>,
    insides: Vec<u64>,
    parts: Vec<String>,
    has_file_uvs: bool,
    lacks_normals: bool,
    lacks_uvs: bool,
}

fn sidecar(world: &World, details: String) -> PyResult<Sidecar> {
    let mut palette = Palette::new();
    let saved = |(number, (_, look)): (&usize, &(_, Arc<Look>))| {
        let &Look { has_file_uvs, lacks_normals, lacks_uvs, .. } = &**look;
        let paints =
            look.paints.iter().map(|(submesh, paint)| (*submesh as u64, palette.number(paint) as u64)).collect();
        let insides = look.insides.iter().map(|submesh| *submesh as u64).collect();
        (
            *number as u64,
            SavedLook { paints, insides, parts: look.parts.clone(), has_file_uvs, lacks_normals, lacks_uvs },
        )
    };
    let looks = world.members.iter().map(saved).collect();
    let (mut library, mut materials) = (palette.model, Vec::new());
    if !library.materials().is_empty() {
        // A file must have a triangle.
        library.add_object("", Mesh::builder(&[[0.0; 3]; 3], Indices::None).build().map_err(refused)?, &[]);
        materials = library.encode(&library.parts(), Format::Glb).map_err(unusable)?;
    }
    Ok(Sidecar { materials, looks, next_number: world.next_number as u64, details })
}

#[pyfunction]
pub fn dump(
    py: Python<'_>,
    scene: &Bound<'_, Scene>,
    structures: Vec<Bound<'_, Structure>>,
    details: String,
) -> PyResult<Vec<u8>> {
    let world = scene.borrow().world.clone();
    let structures: Vec<_> = structures.iter().map(|structure| structure.borrow().0.clone()).collect();
    py.detach(|| {
        let extra = postcard::to_extend(&sidecar(&world, details)?, MARK.to_vec()).map_err(|_| damaged())?;
        structures
            .iter()
            .fold(Save::new().scene(&world.scene).extra(&extra), Save::structure)
            .to_bytes()
            .map_err(refused)
    })
}

fn damaged() -> PyErr {
    PyValueError::new_err("invalid saved data: its names and materials are damaged")
}

fn looks(Sidecar { materials, looks, .. }: &Sidecar) -> PyResult<BTreeMap<u64, Arc<Look>>> {
    let library = if materials.is_empty() { Ok(Model::new()) } else { Model::from_bytes("materials.glb", materials) };
    let library = Arc::new(library.map_err(unusable)?);
    let identity = BuildHasherDefault::<DefaultHasher>::default().hash_one(materials);
    let count = library.materials().len() as u64;
    let look = |(number, saved): (&u64, &SavedLook)| {
        let &SavedLook { has_file_uvs, lacks_normals, lacks_uvs, .. } = saved;
        let known =
            saved.paints.iter().filter(|(submesh, material)| **material < count && **submesh <= u16::MAX.into());
        let paints = known.map(|(submesh, material)| {
            (*submesh as usize, Paint { library: library.clone(), material: *material as usize, identity })
        });
        let (paints, parts) = (paints.collect(), saved.parts.clone());
        let insides = saved.insides.iter().map(|submesh| *submesh as usize).collect();
        (*number, Arc::new(Look { origin: None, paints, insides, parts, has_file_uvs, lacks_normals, lacks_uvs }))
    };
    Ok(looks.iter().map(look).collect())
}

/// What another binding saved has no looks, and tags of its own. Its meshes join its scene.
fn foreign(mut scene: meshblade::Scene, meshes: Vec<Mesh>) -> PyResult<World> {
    for mesh in meshes {
        scene.insert(mesh, meshblade::Transform::IDENTITY).map_err(refused)?;
    }
    let ids: Vec<_> = scene.iter().map(|(id, _)| id).collect();
    let mut world = World { scene, ..World::default() };
    ids.into_iter().try_for_each(|id| world.enrol(id, Arc::default()).map(drop))?;
    Ok(world)
}

/// The scene with its objects' numbers, the structures, and Python's JSON if Python saved it.
type Opened = (Scene, Vec<usize>, Vec<Structure>, Option<String>);

#[pyfunction]
pub fn restore(py: Python<'_>, bytes: &[u8]) -> PyResult<Opened> {
    py.detach(|| {
        let Restored { scene, meshes, structures, extra, .. } = Restored::from_bytes(bytes).map_err(refused)?;
        let (scene, structures) = (scene.unwrap_or_default(), structures.into_iter().map(Structure).collect());
        let (world, details) = match extra.strip_prefix(MARK) {
            None => (foreign(scene, meshes)?, None),
            Some(bytes) => {
                let sidecar: Sidecar = postcard::from_bytes(bytes).map_err(|_| damaged())?;
                let looks = looks(&sidecar)?;
                let member = |(id, object): (_, &meshblade::Object)| {
                    let look =
                        looks.get(&object.tag).filter(|_| object.tag < sidecar.next_number).ok_or_else(damaged)?;
                    Ok((object.tag as usize, (id, look.clone())))
                };
                let members = scene.iter().map(member).collect::<PyResult<_>>()?;
                let next_number = u32::try_from(sidecar.next_number).map_err(|_| damaged())? as usize;
                (World { scene, members, next_number }, Some(sidecar.details))
            }
        };
        let numbers = world.members.keys().copied().collect();
        Ok((Scene { world: Arc::new(world) }, numbers, structures, details))
    })
}
