//! Batches of rays. Python passes arrays that it alone holds, so they are read with the GIL released.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::channel;

use meshblade::{Faces, Hit, Query, Ray, Scene, Transform};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::interrupt::Signals;
use crate::{Out, Placed, refused};

/// Fewer rays than this are not worth a thread's start.
const LEAST_SHARE: usize = 2048;
/// Signals are looked for after each run of rays. Thin ones need a long run to be a batch, and thick ones may each take
/// milliseconds.
const THIN_RUN: usize = 2048;
const THICK_RUN: usize = 64;

#[derive(FromPyObject)]
enum Vectors<'py> {
    Single(PyReadonlyArray1<'py, f32>),
    Double(PyReadonlyArray1<'py, f64>),
}

impl Vectors<'_> {
    /// Their count, and a way to get each.
    fn reader(&self) -> PyResult<(usize, impl Fn(usize) -> [f64; 3] + Sync)> {
        let (singles, doubles): (&[[f32; 3]], &[[f64; 3]]) = match self {
            Self::Single(array) => (array.as_slice()?.as_chunks().0, &[]),
            Self::Double(array) => (&[], array.as_slice()?.as_chunks().0),
        };
        Ok((singles.len() + doubles.len(), move |at: usize| {
            singles.get(at).map_or_else(|| doubles[at], |vector| vector.map(f64::from))
        }))
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Batch<'py> {
    meshes: Vec<Bound<'py, Placed>>,
    origins: Vectors<'py>,
    directions: Vectors<'py>,
    max_distance: f64,
    radius: f64,
    faces: usize,
    threads: usize,
}

/// A ray's hit, its distance, and the mesh with its place in the list.
type Found<'a> = Option<(Hit<'a>, f64, usize, &'a Placed)>;

impl Batch<'_> {
    fn run<T: Copy + Default + Send>(
        &self,
        py: Python<'_>,
        as_exported: bool,
        describe: impl Fn(Found<'_>) -> T + Sync,
    ) -> PyResult<Vec<T>> {
        let ((count, origin), (other_count, direction)) = (self.origins.reader()?, self.directions.reader()?);
        let chosen = |placed: &Placed| {
            Ok(if as_exported { Placed { mesh: placed.rigid()?, ..placed.clone() } } else { placed.clone() })
        };
        let meshes = self.meshes.iter().map(Bound::get).map(chosen).collect::<PyResult<Vec<_>>>()?;
        let mut scene = Scene::new();
        let alone = meshes.first().filter(|placed| meshes.len() == 1 && placed.to_world == Transform::IDENTITY);
        for (placed, at) in meshes.iter().zip(0..).filter(|_| alone.is_none()) {
            let id = scene.insert(placed.mesh.clone(), placed.to_world).map_err(refused)?;
            scene.get_mut(id).map_err(refused)?.tag = at;
        }
        let (Self { max_distance, radius, threads, .. }, faces) =
            (self, [Faces::Both, Faces::Front, Faces::Back][self.faces % 3]);
        let length = |[x, y, z]: [f64; 3]| (x * x + y * y + z * z).sqrt();
        let query = |at: usize| {
            let ray = Ray::new(origin(at), direction(at))?;
            let ray =
                if max_distance.is_finite() { ray.between(0.0, max_distance / length(ray.direction()))? } else { ray };
            Ok(if *radius == 0.0 { Query::from(ray) } else { Query::from(ray).thick(*radius, 0.0)? }.faces(faces))
        };
        let answer_run = |first: usize, out: &mut [T]| {
            let mut queries = Vec::with_capacity(out.len());
            for at in first..first + out.len() {
                let refusal = |error: meshblade::Error| PyValueError::new_err(format!("ray {at}: {error}"));
                queries.push(query(at).map_err(refusal)?);
            }
            let mut answer = |at: usize, found: Option<(Hit<'_>, usize)>| {
                let distance = |hit: &Hit<'_>| hit.t() * length(queries[at].ray().direction());
                out[at] = describe(found.map(|(hit, mesh)| (hit, distance(&hit), mesh, &meshes[mesh])));
            };
            match alone {
                Some(placed) => placed.mesh.pick_each(&queries, |at, hit| answer(at, hit.map(|hit| (hit, 0)))),
                None => scene.pick_each(&queries, |at, found| {
                    answer(at, found.and_then(|found| Some((found.hit, scene.get(found.object).ok()?.tag as usize))))
                }),
            }
            Ok(())
        };
        crate::ask_for(count.min(other_count) * size_of::<T>())?;
        let mut out = vec![T::default(); count.min(other_count)];
        let run = if *radius == 0.0 { THIN_RUN } else { THICK_RUN };
        py.detach(|| fill_on_threads(&mut out, *threads, run, answer_run))?;
        Ok(out)
    }
}

/// Gives each place its answer, a run at a time. The calling thread does the first share, and stops the others when it meets a signal.
fn fill_on_threads<T: Send>(
    out: &mut [T],
    threads: usize,
    run: usize,
    answer_run: impl Fn(usize, &mut [T]) -> PyResult<()> + Sync,
) -> PyResult<()> {
    let (share, is_stopped) = (out.len().div_ceil(threads.max(1)).max(LEAST_SHARE), AtomicBool::new(false));
    let fill = |(number, places): (usize, &mut [T]), check: &mut dyn FnMut() -> PyResult<()>| {
        let runs = places.chunks_mut(run).zip((number * share..).step_by(run));
        for (places, first) in runs.take_while(|_| !is_stopped.load(Ordering::Relaxed)) {
            answer_run(first, places)?;
            check()?;
        }
        PyResult::Ok(())
    };
    std::thread::scope(|scope| {
        let (mut shares, (running, ended), mut signals) =
            (out.chunks_mut(share).enumerate(), channel(), Signals::new());
        let first = shares.next();
        let spawn = |(share, running)| {
            std::thread::Builder::new().spawn_scoped(scope, || {
                let _running = running;
                fill(share, &mut || Ok(()))
            })
        };
        let others = shares.zip(std::iter::repeat(running)).map(spawn).collect::<Result<Vec<_>, _>>()?;
        first
            .map_or(Ok(()), |share| fill(share, &mut || signals.check()))
            .and_then(|()| signals.wait_for(&ended))
            .inspect_err(|_| is_stopped.store(true, Ordering::Relaxed))?;
        others.into_iter().try_for_each(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// For each ray, 16 bytes: the distance as an f64, and the triangle and the mesh as i32.
#[pyfunction]
pub fn pick<'py>(py: Python<'py>, batch: Batch<'py>) -> PyResult<Out<'py, u64>> {
    let describe = |found: Found<'_>| {
        let (distance, triangle, mesh) = found.map_or((f64::INFINITY, -1, -1), |(hit, distance, mesh, _)| {
            (distance, hit.triangle().map_or(-1, |triangle| triangle as i32), mesh as i32)
        });
        let ([a, b, c, d], [e, f, g, h]) = (triangle.to_ne_bytes(), mesh.to_ne_bytes());
        [distance.to_bits(), u64::from_ne_bytes([a, b, c, d, e, f, g, h])]
    };
    Ok(batch.run(py, false, describe)?.into_flattened().into_pyarray(py))
}

/// For each ray, thirteen numbers: the point, the normal, the face's normal, the barycentric pair and the UV.
#[pyfunction]
pub fn shade<'py>(py: Python<'py>, batch: Batch<'py>) -> PyResult<Out<'py, f64>> {
    let describe = |found: Found<'_>| {
        let mut row = [f64::NAN; 13];
        if let Some((hit, _, _, placed)) = found {
            let uv = hit.uv(0).map_or([f64::NAN; 2], |uv| placed.python_uv(uv).map(f64::from));
            let numbers =
                [hit.point(), hit.normal(), hit.face_normal()].into_iter().flatten().chain(hit.barycentric()).chain(uv);
            row.iter_mut().zip(numbers).for_each(|(place, number)| *place = number);
        }
        row
    };
    Ok(batch.run(py, false, describe)?.into_flattened().into_pyarray(py))
}

/// For each ray, the place of its face among the mesh's own.
#[pyfunction]
pub fn faces<'py>(py: Python<'py>, batch: Batch<'py>) -> PyResult<Out<'py, i32>> {
    let place = |hit: Hit<'_>| {
        hit.triangle().filter(|_| hit.mesh().times_cut() == 0).unwrap_or_else(|| hit.exported_triangle())
    };
    Ok(batch.run(py, true, |found| found.map_or(-1, |(hit, ..)| place(hit) as i32))?.into_pyarray(py))
}
