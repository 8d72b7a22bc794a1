use std::path::PathBuf;
use std::sync::Arc;

use meshblade_io::{Model, Part};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::rebuilt;
use crate::{Placed, refused};

fn unusable(error: meshblade_io::Error) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// Each object with its name, and the warnings.
type Loaded = (Vec<(Placed, String)>, Vec<String>);

#[pyfunction]
pub fn load(py: Python<'_>, path: PathBuf) -> PyResult<Loaded> {
    let model = Arc::new(py.detach(|| Model::read(path)).map_err(unusable)?);
    let objects = model.objects().iter().enumerate().map(|(at, own)| {
        (
            Placed { mesh: own.mesh().clone(), to_world: *own.transform(), origin: Some((model.clone(), at)) },
            own.name().into(),
        )
    });
    Ok((objects.collect(), model.warnings().into()))
}

/// Meshes that all come from one file are written with its materials, nodes and clips. Returns whether any file's
/// materials were left out.
#[pyfunction]
pub fn save(py: Python<'_>, path: PathBuf, meshes: Vec<(Bound<'_, Placed>, String)>) -> PyResult<bool> {
    let meshes: Vec<_> = meshes.iter().map(|(own, name)| (own.get(), name)).collect();
    py.detach(|| {
        let origins: Vec<_> = meshes.iter().filter_map(|own| own.0.origin.as_ref()).collect();
        let is_shared =
            |file: &&Arc<Model>| origins.len() == meshes.len() && origins.iter().all(|own| Arc::ptr_eq(file, &own.0));
        if let Some(file) = origins.first().map(|own| &own.0).filter(is_shared) {
            let part = |((own, _), (_, at)): (&(&Placed, _), &&(_, usize))| {
                let place = file.objects()[*at].transform();
                let moved = || rebuilt(own, &own.to_world.then(&place.inverse()).map_err(refused)?);
                Ok(Part::new(*at, if own.to_world == *place { own.mesh.clone() } else { moved()? }))
            };
            file.write(&meshes.iter().zip(&origins).map(part).collect::<PyResult<Vec<_>>>()?, path)
                .map_err(unusable)?;
            return Ok(false);
        }
        let mut model = Model::new();
        meshes.iter().try_for_each(|(own, name)| {
            rebuilt(own, &own.to_world).map(|mesh| _ = model.add_object(*name, mesh, &[]))
        })?;
        model.write(&model.parts(), path).map_err(unusable)?;
        Ok(origins.iter().any(|own| !own.0.materials().is_empty()))
    })
}
