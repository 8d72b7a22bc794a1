//! Models from files, and meshes to files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use meshblade::{Mesh, Transform};
use meshblade_io::{Model, Output, Part, ReadOptions, far_origin};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

use crate::arrays::rebuilt;
use crate::look::{Look, NO_MATERIAL, Origin, Palette};
use crate::placed::Placed;
use crate::refused;

pub fn unusable(error: meshblade_io::Error) -> PyErr {
    if error.is_out_of_memory() {
        PyMemoryError::new_err(error.to_string())
    } else {
        PyValueError::new_err(error.to_string())
    }
}

/// Each object with its name, and the warnings.
type Loaded = (Vec<(Placed, String)>, Vec<String>);

/// An animation's name or place.
#[derive(FromPyObject, Debug)]
pub enum Clip {
    Named(String),
    Numbered(i64),
}

fn animate(file: &mut Model, clip: &Clip, seconds: f64) -> PyResult<()> {
    let names = file.animations();
    let (found, wanted) = match clip {
        Clip::Named(name) => (names.iter().position(|known| known == name), format!("{name:?}")),
        Clip::Numbered(at) => (usize::try_from(*at).ok().filter(|at| *at < names.len()), at.to_string()),
    };
    let at =
        found.ok_or_else(|| PyValueError::new_err(format!("there is no clip {wanted}; the clips are {names:?}")))?;
    file.animate(at, seconds).map_err(unusable)
}

impl Origin {
    /// Uncut, and as the file has it.
    fn mesh(&self) -> PyResult<(Mesh, Transform)> {
        Ok(match self.object.map(|at| &self.file.objects()[at]) {
            Some(object) => (object.mesh().clone(), *object.transform()),
            None => self.file.whole().map(|(model, to_world)| (model.into(), to_world)).map_err(unusable)?,
        })
    }
}

#[pyfunction]
pub fn load(
    py: Python<'_>,
    path: PathBuf,
    confine: bool,
    is_whole: bool,
    pose: Option<(Clip, f64)>,
) -> PyResult<Loaded> {
    let mut options = ReadOptions::default();
    options.confine = confine;
    py.detach(|| {
        let mut file = Model::read_with(&path, &options).map_err(unusable)?;
        pose.iter().try_for_each(|(clip, seconds)| animate(&mut file, clip, *seconds))?;
        let (file, stem) = (Arc::new(file), path.file_stem().unwrap_or_default().to_string_lossy());
        let objects: Vec<_> = if is_whole { vec![None] } else { (0..file.objects().len()).map(Some).collect() };
        let named = |object: Option<usize>| {
            let origin = Origin { file: file.clone(), object, is_animated: pose.is_some() };
            let ((mesh, to_world), name) = (origin.mesh()?, object.map_or(&*stem, |at| file.objects()[at].name()));
            Ok((Placed { mesh, to_world, look: Arc::new(Look::of(origin)) }, name.into()))
        };
        Ok((objects.into_iter().map(named).collect::<PyResult<_>>()?, load_warnings(&file)))
    })
}

#[pyfunction]
pub fn clips(placed: &Placed) -> Vec<String> {
    placed.look.origin.iter().flat_map(|origin| origin.file.animations()).map(String::from).collect()
}

/// A mesh or a piece, as its file's object is at a time. It keeps any move that it was given.
#[pyfunction]
pub fn posed(py: Python<'_>, placed: &Placed, clip: Clip, seconds: f64) -> PyResult<Placed> {
    let before = placed.look.origin.as_ref();
    let before = before.ok_or_else(|| PyValueError::new_err("only a mesh that was loaded from a file has clips"))?;
    py.detach(|| {
        let mut file = Model::clone(&before.file);
        animate(&mut file, &clip, seconds)?;
        let after = Origin { file: Arc::new(file), object: before.object, is_animated: true };
        let ((_, was_at), (uncut, is_at)) = (before.mesh()?, after.mesh()?);
        let mesh = uncut.pose().map_or_else(|| Ok(placed.mesh.at_rest()), |pose| placed.mesh.posed(pose));
        let to_world = match placed.to_world == was_at {
            true => Ok(is_at),
            false => is_at.then(&was_at.inverse()).and_then(|step| step.then(&placed.to_world)),
        };
        let look = Arc::new(Look { origin: Some(after), ..Look::clone(&placed.look) });
        Ok(Placed { mesh: mesh.map_err(refused)?, to_world: to_world.map_err(refused)?, look })
    })
}

/// The file's, and what its objects have that a Python mesh does not.
fn load_warnings(model: &Model) -> Vec<String> {
    let mut warnings = model.warnings().to_vec();
    if let Some(object) = model.objects().iter().find(|object| !object.is_selectable()) {
        warnings.push(format!("KHR_node_selectability is not applied, so {:?} can be picked", object.name()));
    }
    if model.objects().iter().any(|object| object.tint().is_some()) {
        warnings.push("the colours of instances are kept by `save`, and are not in the meshes' `colors`".into());
    }
    warnings
}

/// Objects that all come from one file, with no clip's pose, are written with its nodes, skins and clips. Any others are
/// rigid, in their poses.
/// Returns the warnings.
#[pyfunction]
pub fn save(py: Python<'_>, path: PathBuf, meshes: Vec<(Bound<'_, Placed>, String)>) -> PyResult<Vec<String>> {
    let meshes: Vec<_> = meshes.iter().map(|(placed, name)| (placed.get(), name.as_str())).collect();
    py.detach(|| {
        let origins = meshes.iter().map(|(placed, _)| {
            let Origin { file, object, .. } = placed.look.origin.as_ref().filter(|origin| !origin.is_animated)?;
            Some((file, (*object)?))
        });
        let origins = origins.collect::<Option<Vec<_>>>().unwrap_or_default();
        if let Some((file, _)) =
            origins.first().filter(|(file, _)| origins.iter().all(|other| Arc::ptr_eq(file, other.0)))
        {
            let mut palette = Palette::of(file);
            let parts = meshes.iter().zip(&origins).map(|((placed, name), (_, object))| {
                let object = stand_in(&mut palette, *object, placed, name);
                part_of(&palette.model, object, placed)
            });
            let parts = parts.collect::<PyResult<Vec<_>>>()?;
            return write(&palette.model, &parts, &path);
        }
        let mut palette = Palette::new();
        meshes.iter().try_for_each(|(placed, name)| add_alone(&mut palette, placed, name))?;
        write(&palette.model, &palette.model.parts(), &path)
    })
}

/// The object itself, unless the mesh has another name, or caps with materials of their own.
fn stand_in(palette: &mut Palette, object: usize, placed: &Placed, name: &str) -> usize {
    let caps = placed.look.paints.range(placed.mesh.cap_submesh() + 1..);
    let caps: Vec<_> = caps.map(|(submesh, paint)| (*submesh, palette.number(paint))).collect();
    if caps.is_empty() && name == palette.model.objects()[object].name() {
        return object;
    }
    palette.model.add_stand_in(object, name, caps)
}

/// A mesh that was moved is rebuilt in its object's space.
fn part_of(file: &Model, object: usize, placed: &Placed) -> PyResult<Part> {
    let to_world = file.objects()[object].transform();
    if placed.to_world == *to_world {
        return Ok(Part::new(object, placed.mesh.clone()));
    }
    Ok(Part::new(object, rebuilt(placed, &placed.to_world.then(&to_world.inverse()).map_err(refused)?)?))
}

/// In the world's coordinates, or about a point near it if those are too large for `f32`.
fn add_alone(palette: &mut Palette, placed: &Placed, name: &str) -> PyResult<()> {
    let origin = far_origin(&placed.mesh.bounds().transformed(&placed.to_world)).unwrap_or_default();
    let to_local = Transform::from_translation(origin.map(|x| -x)).and_then(|back| placed.to_world.then(&back));
    let (mesh, paints) = (rebuilt(placed, &to_local.map_err(refused)?)?, &placed.look.paints);
    let material = |submesh: usize| match paints.get(&submesh) {
        Some(paint) => palette.number(paint),
        None if submesh == placed.mesh.cap_submesh() && paints.range(..submesh).next().is_some() => {
            palette.default_cap()
        }
        None => NO_MATERIAL,
    };
    let materials: Vec<_> = (0..mesh.submesh_count()).map(material).collect();
    palette.model.add_object_at(name, mesh, &materials, origin);
    Ok(())
}

/// Returns the warnings.
fn write(model: &Model, parts: &[Part], path: &Path) -> PyResult<Vec<String>> {
    let mut output = Output::new();
    output.add_model(model, parts, path).map_err(unusable)?;
    let warnings = output.warnings().to_vec();
    output.commit().map_err(unusable)?;
    Ok(warnings)
}
