//! The core, with flat arrays of exact types for arguments. The Python in `../meshblade` is its only caller.

mod arrays;
mod cut;
mod files;
mod interrupt;
mod pick;

use std::sync::Arc;

use meshblade::{Attribute, Bounds, Indices, Mesh, Transform};
use meshblade_io::Model;
use numpy::{Element, IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

use crate::interrupt::interruptibly;

type Out<'py, T> = Bound<'py, PyArray1<T>>;

fn refused(error: meshblade::Error) -> PyErr {
    match error {
        meshblade::Error::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// Raises `MemoryError` unless this many bytes can be had, where Rust would abort.
fn ask_for(bytes: usize) -> PyResult<()> {
    meshblade::ask_for_memory(bytes as u64).map_err(refused)
}

fn copied<T: Element + Copy>(array: &PyReadonlyArray1<'_, T>) -> PyResult<Vec<T>> {
    ask_for(array.as_array().len() * size_of::<T>())?;
    Ok(array.to_vec()?)
}

fn attribute(name: &str) -> PyResult<Attribute> {
    Ok(match name {
        "vertices" => Attribute::Position,
        "normals" => Attribute::Normal,
        "uvs" => Attribute::Uv(0),
        "colors" => Attribute::Color(0),
        other => Attribute::Custom(other.parse().map_err(|_| PyValueError::new_err("there are over 256 attributes"))?),
    })
}

/// A mesh where it stands. All that Python sees of it is in the world.
#[pyclass(frozen)]
#[derive(Clone)]
struct Placed {
    mesh: Mesh,
    to_world: Transform,
    /// The file and the object that it comes from. UVs there count from the top, and Python's from the bottom.
    origin: Option<(Arc<Model>, usize)>,
}

impl Placed {
    fn narrow(&self, points: &[[f32; 3]]) -> Vec<f32> {
        let to_output = self.to_output();
        points.iter().flat_map(|point| to_output.point(*point).map(|x| x as f32)).collect()
    }

    /// To the space of the `f32` points that Python is given: the world, less the mesh's far origin if it has one.
    fn to_output(&self) -> Transform {
        let about = |origin: [f64; 3]| self.to_world.then(&Transform::from_translation(origin.map(|x| -x)).ok()?).ok();
        self.far_origin().and_then(about).unwrap_or(self.to_world)
    }

    fn python_uv(&self, [u, v]: [f32; 2]) -> [f32; 2] {
        [u, if self.origin.is_some() { 1.0 - v } else { v }]
    }

    /// For work that reads every triangle.
    fn work_on<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> PyResult<T> {
        let placed = self.clone();
        interruptibly(py, self.mesh.triangle_count(), move || work(&placed))
    }

    /// Rigid, in its pose.
    fn rigid(&self) -> PyResult<Mesh> {
        self.mesh.pose().map_or_else(|| Ok(self.mesh.clone()), |_| self.mesh.try_baked().map_err(refused))
    }
}

type Flattened<'py> = (Vec<Option<Out<'py, f32>>>, Out<'py, u32>);

#[pymethods]
impl Placed {
    /// The vertices come first.
    #[new]
    fn new(
        py: Python<'_>,
        channels: Vec<(String, usize, PyReadonlyArray1<'_, f32>)>,
        faces: Option<PyReadonlyArray1<'_, u32>>,
        mend_seams: bool,
    ) -> PyResult<Self> {
        // Copies, since another thread may write to an array once the GIL is released.
        let channels = channels
            .iter()
            .map(|(name, width, values)| Ok((attribute(name)?, *width, copied(values)?)))
            .collect::<PyResult<Vec<_>>>()?;
        let faces = faces.as_ref().map(copied).transpose()?;
        let corners = faces.as_ref().map_or(channels.first().map_or(0, |(.., values)| values.len() / 3), Vec::len);
        let build = move || {
            let positions = channels.first().map_or(&[][..], |(.., values)| values.as_chunks().0);
            let builder = Mesh::builder(positions, faces.as_ref().map_or(Indices::None, Into::into));
            let with_channels = channels
                .iter()
                .fold(builder, |builder, (kind, width, values)| builder.attribute(*kind, *width, values));
            with_channels.mend_seams(mend_seams).build()
        };
        let mesh = interruptibly(py, corners / 3, build)?.map_err(refused)?;
        Ok(Self { mesh, to_world: Transform::IDENTITY, origin: None })
    }

    fn face_count(&self) -> usize {
        self.mesh.triangle_count()
    }

    /// A point near it, if it stands too far out for `f32`. Its source's size decides, so all its pieces agree.
    fn far_origin(&self) -> Option<[f64; 3]> {
        // The tolerance is a millionth of the source's largest coordinate.
        let half_size = self.mesh.tolerance() * 1e6 / 2.0;
        meshblade_io::far_origin(&Bounds { min: [-half_size; 3], max: [half_size; 3] }.transformed(&self.to_world))
    }

    fn is_piece(&self) -> bool {
        self.mesh.times_cut() > 0
    }

    fn is_closed(&self) -> bool {
        self.mesh.is_closed()
    }

    fn area(&self) -> f64 {
        self.mesh.area(&self.to_world)
    }

    fn mass(&self) -> (f64, [f64; 3], [[f64; 3]; 3]) {
        let mass = self.mesh.mass().transformed(&self.to_world);
        (mass.volume(), mass.center(), mass.inertia())
    }

    fn moved(&self, columns: [[f64; 4]; 4]) -> PyResult<Self> {
        let to_world =
            Transform::from_columns(columns).and_then(|outer| self.to_world.then(&outer)).map_err(refused)?;
        Ok(Self { to_world, ..self.clone() })
    }

    fn hull(&self, py: Python<'_>, limit: usize) -> PyResult<Self> {
        let build = |hull: meshblade::Hull| Mesh::builder(&hull.points, &hull.triangles).build();
        let mesh = self.work_on(py, move |placed| placed.mesh.hull(limit).and_then(build))?.map_err(refused)?;
        Ok(Self { mesh, to_world: self.to_world, origin: None })
    }

    fn source_faces<'py>(&self, py: Python<'py>) -> PyResult<Out<'py, i32>> {
        Ok(self.work_on(py, arrays::sources)??.into_pyarray(py))
    }

    fn arrays<'py>(&self, py: Python<'py>, names: Vec<String>) -> PyResult<Flattened<'py>> {
        let arrays::Flat { values, indices } = self.work_on(py, move |placed| arrays::flatten(placed, &names))??;
        Ok((
            values.into_iter().map(|channel| channel.map(|array| array.into_pyarray(py))).collect(),
            indices.into_pyarray(py),
        ))
    }
}

/// A point near a box, if that is too far out for `f32`.
#[pyfunction]
fn far_origin(min: [f64; 3], max: [f64; 3]) -> Option<[f64; 3]> {
    meshblade_io::far_origin(&Bounds { min, max })
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::{
        Placed, cut::cut, cut::release_memory, far_origin, files::load, files::save, pick::faces, pick::pick,
        pick::shade,
    };
}
