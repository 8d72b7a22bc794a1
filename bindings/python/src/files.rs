use std::path::PathBuf;
use std::sync::Arc;

use meshblade::{Attribute, Mesh};
use meshblade_io::{Model, Part};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::{Placed, attribute, refused};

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

/// In the world, and with UVs as files have them.
fn rebuilt(own: &Placed) -> PyResult<Mesh> {
    let names = ["vertices", "normals", "uvs", "colors"].map(String::from);
    let (mut values, indices, _) = own.flatten(&names)?;
    values[2].iter_mut().flatten().skip(1).step_by(2).for_each(|v| *v = 1.0 - *v);
    let positions = values[0].as_deref().unwrap_or_default().as_chunks().0;
    let mut builder = Mesh::builder(positions, &indices);
    for (name, values) in names.iter().zip(&values).filter_map(|(name, values)| Some((name, values.as_ref()?))) {
        let kind: Attribute = attribute(name)?;
        builder = builder.attribute(kind, values.len() / positions.len(), values);
    }
    builder.build().map_err(refused)
}

/// Meshes that all stand where one file had them are written with that file's materials, nodes and clips.
#[pyfunction]
pub fn save(py: Python<'_>, path: PathBuf, meshes: Vec<(Bound<'_, Placed>, String)>) -> PyResult<()> {
    let meshes: Vec<_> = meshes.iter().map(|(own, name)| (own.get(), name)).collect();
    py.detach(|| {
        let file = meshes.first().and_then(|own| own.0.origin.as_ref()).map(|own| &own.0);
        let part = |(own, _): &(&Placed, _)| {
            let (model, at) =
                own.origin.as_ref().filter(|origin| file.is_some_and(|file| Arc::ptr_eq(file, &origin.0)))?;
            (own.to_world == *model.objects()[*at].transform()).then(|| Part::new(*at, own.mesh.clone()))
        };
        if let Some((file, parts)) = file.zip(meshes.iter().map(part).collect::<Option<Vec<_>>>()) {
            return file.write(&parts, path).map_err(unusable);
        }
        let mut model = Model::new();
        meshes.iter().try_for_each(|(own, name)| rebuilt(own).map(|mesh| _ = model.add_object(*name, mesh, &[])))?;
        model.write(&model.parts(), path).map_err(unusable)
    })
}
