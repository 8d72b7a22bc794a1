//! Models from files, and meshes to files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use meshblade::Transform;
use meshblade_io::{Model, Object, Output, Part, ReadOptions, far_origin};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

use crate::arrays::rebuilt;
use crate::{Placed, refused};

fn unusable(error: meshblade_io::Error) -> PyErr {
    if error.is_out_of_memory() {
        PyMemoryError::new_err(error.to_string())
    } else {
        PyValueError::new_err(error.to_string())
    }
}

/// Each object with its name, and the warnings.
type Loaded = (Vec<(Placed, String)>, Vec<String>);

#[pyfunction]
pub fn load(py: Python<'_>, path: PathBuf, confine: bool) -> PyResult<Loaded> {
    let mut options = ReadOptions::default();
    options.confine = confine;
    let model = Arc::new(py.detach(|| Model::read_with(path, &options)).map_err(unusable)?);
    let named = |(at, object): (usize, &Object)| {
        let origin = Some((model.clone(), at));
        (Placed { mesh: object.mesh().clone(), to_world: *object.transform(), origin }, object.name().into())
    };
    Ok((model.objects().iter().enumerate().map(named).collect(), load_warnings(&model)))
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

/// Meshes that all come from one file are written with its materials, nodes and clips. Returns whether any file's
/// materials were left out, and the warnings.
#[pyfunction]
pub fn save(py: Python<'_>, path: PathBuf, meshes: Vec<(Bound<'_, Placed>, String)>) -> PyResult<(bool, Vec<String>)> {
    let meshes: Vec<_> = meshes.iter().map(|(placed, name)| (placed.get(), name.as_str())).collect();
    py.detach(|| {
        let files: Vec<_> = meshes.iter().filter_map(|(placed, _)| placed.origin.as_ref()).collect();
        let is_shared =
            |file: &Arc<Model>| files.len() == meshes.len() && files.iter().all(|(other, _)| Arc::ptr_eq(file, other));
        if let Some((file, _)) = files.first().filter(|(file, _)| is_shared(file)) {
            let parts = meshes.iter().zip(&files).map(|((placed, _), (_, object))| part_of(file, *object, placed));
            return Ok((false, write(file, &parts.collect::<PyResult<Vec<_>>>()?, &path)?));
        }
        let mut model = Model::new();
        meshes.iter().try_for_each(|(placed, name)| add_alone(&mut model, placed, name))?;
        Ok((files.iter().any(|(file, _)| !file.materials().is_empty()), write(&model, &model.parts(), &path)?))
    })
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
fn add_alone(model: &mut Model, placed: &Placed, name: &str) -> PyResult<()> {
    let origin = far_origin(&placed.mesh.bounds().transformed(&placed.to_world)).unwrap_or_default();
    let to_local = Transform::from_translation(origin.map(|x| -x)).and_then(|back| placed.to_world.then(&back));
    model.add_object_at(name, rebuilt(placed, &to_local.map_err(refused)?)?, &[], origin);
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
