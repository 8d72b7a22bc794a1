//! Questions about a scene that are not rays.

use std::sync::Arc;

use meshblade::{Bounds, Capsule, Decal, DecalBox, SceneHit, SceneSearch, Sweep, Transform};
use numpy::IntoPyArray;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::batch::{Vectors, fill_on_threads};
use crate::look::Look;
use crate::placed::Placed;
use crate::scene::World;
use crate::shape::Camera;
use crate::{Out, ask_for, refused};

type Vector = [f64; 3];

/// A distance, the object, the source face, the point, the normal, the face's normal and the UV.
type Row = [f64; 14];

const MISS: Row = {
    let mut row = [f64::NAN; 14];
    (row[0], row[1], row[2]) = (f64::INFINITY, -1.0, -1.0);
    row
};

/// Signals are looked for after this many questions.
const RUN: usize = 64;

#[pyclass(frozen)]
pub struct Search {
    pub world: Arc<World>,
    pub layers: u32,
}

impl Search {
    fn core<'f>(&self) -> SceneSearch<'_, 'f> {
        self.world.scene.search().layers(self.layers)
    }

    fn row(&self, hit: &SceneHit<'_>, normal: Vector) -> Row {
        let Some((number, look)) = self.world.owner(hit.object) else { return MISS };
        let uv = hit.uv(0).filter(|_| !look.lacks_uvs).map_or([f64::NAN; 2], |uv| look.python_uv(uv).map(f64::from));
        let found = [hit.t(), number as f64, hit.triangle().map_or(-1.0, |triangle| triangle as f64)];
        let mut numbers = [found, hit.point(), normal, hit.face_normal()].into_iter().flatten().chain(uv);
        std::array::from_fn(|_| numbers.next().unwrap_or_default())
    }

    fn rows<'py, 'a>(&'a self, py: Python<'py>, find: impl FnOnce(&mut Vec<SceneHit<'a>>) + Send) -> Out<'py, f64> {
        let rows = py.detach(|| {
            let mut hits = Vec::new();
            find(&mut hits);
            hits.iter().map(|hit| self.row(hit, hit.normal())).collect::<Vec<_>>()
        });
        rows.into_flattened().into_pyarray(py)
    }
}

/// The answer for each place, with the GIL released. An error names its place.
fn answers<T: Copy + Send>(
    py: Python<'_>,
    count: usize,
    threads: usize,
    blank: T,
    answer: impl Fn(usize) -> meshblade::Result<T> + Sync,
) -> PyResult<Vec<T>> {
    ask_for(count * size_of::<T>())?;
    let mut out = vec![blank; count];
    let answer_run = |first: usize, places: &mut [T]| {
        for (place, at) in places.iter_mut().zip(first..) {
            *place = answer(at).map_err(|error| PyValueError::new_err(format!("point {at}: {error}")))?;
        }
        Ok(())
    };
    py.detach(|| fill_on_threads(&mut out, threads, RUN, answer_run))?;
    Ok(out)
}

#[pymethods]
impl Search {
    fn nearest<'py>(
        &self,
        py: Python<'py>,
        points: Vectors<'py>,
        within: f64,
        threads: usize,
    ) -> PyResult<Out<'py, f64>> {
        let (count, point) = points.reader()?;
        let answer = |at| Ok(self.core().nearest(point(at), within)?.map_or(MISS, |hit| self.row(&hit, hit.normal())));
        Ok(answers(py, count, threads, MISS, answer)?.into_flattened().into_pyarray(py))
    }

    fn is_inside<'py>(&self, py: Python<'py>, points: Vectors<'py>, threads: usize) -> PyResult<Out<'py, bool>> {
        let (count, point) = points.reader()?;
        Ok(answers(py, count, threads, false, |at| self.core().is_inside(point(at)))?.into_pyarray(py))
    }

    fn signed_distance<'py>(&self, py: Python<'py>, points: Vectors<'py>, threads: usize) -> PyResult<Out<'py, f64>> {
        let (count, point) = points.reader()?;
        Ok(answers(py, count, threads, 0.0, |at| self.core().signed_distance(point(at)))?.into_pyarray(py))
    }

    /// The body is its radius, and the way from its origin to its other end.
    fn sweep<'py>(
        &self,
        py: Python<'py>,
        lines: [Vectors<'py>; 2],
        body: (f64, Vector),
        max_distance: f64,
        threads: usize,
    ) -> PyResult<Out<'py, f64>> {
        let ((count, origin), (other_count, direction), (radius, axis)) =
            (lines[0].reader()?, lines[1].reader()?, body);
        let answer = |at| {
            let capsule = Capsule::new(origin(at), [0, 1, 2].map(|k| origin(at)[k] + axis[k]), radius)?;
            let touch = self.core().sweep(&Sweep::new(capsule, direction(at), max_distance)?);
            Ok(touch.map_or(MISS, |touch| self.row(&touch.hit, touch.normal)))
        };
        Ok(answers(py, count.min(other_count), threads, MISS, answer)?.into_flattened().into_pyarray(py))
    }

    fn overlapping<'py>(&self, py: Python<'py>, volume: &Volume) -> Out<'py, f64> {
        self.rows(py, |hits| self.core().overlapping(volume.0, hits))
    }

    /// Two pixels are a box's corners, and more are a loop.
    fn select<'py>(
        &self,
        py: Python<'py>,
        camera: &Camera,
        pixels: Vec<[f64; 2]>,
        visible_only: bool,
    ) -> PyResult<Out<'py, f64>> {
        let lasso = if let [from, to] = pixels[..] { camera.0.marquee(from, to) } else { camera.0.lasso(&pixels) };
        let lasso =
            lasso.and_then(|lasso| if visible_only { lasso.visible_only() } else { Ok(lasso) }).map_err(refused)?;
        Ok(self.rows(py, |hits| self.core().select(&lasso, hits)))
    }

    fn objects_touching(&self, py: Python<'_>, other: &Placed) -> Vec<usize> {
        py.detach(|| {
            let mut found = Vec::new();
            self.core().objects_touching(&other.mesh.search().placed(&other.to_world), &mut found);
            self.world.numbers(found)
        })
    }

    /// From a centre, a direction, up and a size: for each object that is drawn on, its number and the decal.
    fn decals(&self, frame: [Vector; 4], widest_angle: Option<f64>) -> PyResult<Vec<(usize, Placed)>> {
        let decal_box = DecalBox::new(frame[0], frame[1], frame[2], frame[3]);
        let decal_box = widest_angle.iter().fold(decal_box, |decal_box, angle| decal_box?.widest_angle(*angle));
        let mut found = Vec::new();
        self.core().decals(&decal_box.map_err(refused)?, &mut Decal::new(), |id, decal| {
            found.extend(
                self.world.owner(id).map(|(number, _)| Ok((number, decal_mesh(&self.world.placed(number)?, decal)?))),
            );
        });
        found.into_iter().collect()
    }
}

#[pyclass(frozen)]
pub struct Volume(meshblade::Volume);

#[pymethods]
impl Volume {
    #[staticmethod]
    fn capsule(ends: [Vector; 2], radius: f64) -> PyResult<Self> {
        Ok(Self(Capsule::new(ends[0], ends[1], radius).map_err(refused)?.into()))
    }

    #[staticmethod]
    fn cuboid(corners: [Vector; 2], columns: [[f64; 4]; 4]) -> PyResult<Self> {
        let (extent, placement) = (Bounds { min: corners[0], max: corners[1] }, Transform::from_columns(columns));
        placement.and_then(|placement| meshblade::Volume::cuboid(extent, &placement)).map(Self).map_err(refused)
    }
}

/// It has its owner's pose and place, and the picture's UVs.
fn decal_mesh(owner: &Placed, decal: &Decal) -> PyResult<Placed> {
    let mesh = decal.to_mesh(&owner.mesh).map_err(refused)?;
    let look = Look { has_file_uvs: true, lacks_normals: owner.look.lacks_normals, ..Look::default() };
    Ok(Placed { mesh, to_world: owner.to_world, look: Arc::new(look) })
}
