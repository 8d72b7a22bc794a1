//! The core, with flat arrays of exact types for arguments. The Python in `../meshblade` is its only caller.

mod arrays;
mod batch;
mod cut;
mod files;
mod interrupt;
mod look;
mod model;
mod pick;
mod placed;
mod saving;
mod scene;
mod search;
mod shape;
mod structure;
mod tracker;

use meshblade::{Attribute, Bounds};
use numpy::{Element, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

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

/// A point near a box, if that is too far out for `f32`.
#[pyfunction]
fn far_origin(min: [f64; 3], max: [f64; 3]) -> Option<[f64; 3]> {
    meshblade_io::far_origin(&Bounds { min, max })
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::{
        cut::{cut, release_memory},
        far_origin,
        files::{clips, load, posed, save},
        look::{Paint, css_color},
        model::join,
        pick::{faces, hits_any, pick, shade},
        placed::Placed,
        saving::{dump, restore},
        scene::Scene,
        search::{Search, Volume},
        shape::{Camera, Shape, Tool},
        structure::Structure,
        tracker::Tracker,
    };
}
