//! Batches of rays.

use std::sync::Arc;

use meshblade::{Faces, Hit, Query, Ray, Transform};
use numpy::IntoPyArray;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::Out;
use crate::batch::{Vectors, fill_on_threads};
use crate::look::Look;
use crate::placed::Placed;
use crate::scene::{Scene, World};

/// Signals are looked for after each run of rays. Thin ones need a long run to be a batch, and thick ones may each take
/// milliseconds.
const THIN_RUN: usize = 2048;
const THICK_RUN: usize = 64;

#[derive(FromPyObject)]
enum Targets<'py> {
    Scene(Bound<'py, Scene>),
    List(Vec<Bound<'py, Placed>>),
}

/// One mesh at the origin needs no scene.
enum Target {
    Alone(Placed),
    Many(Arc<World>),
}

impl Targets<'_> {
    /// A posed piece numbers its faces as its rigid copy does, so `as_exported` asks that.
    fn prepare(&self, as_exported: bool) -> PyResult<Target> {
        let world = match self {
            Self::List(list) => match &list[..] {
                [one] if one.get().to_world == Transform::IDENTITY => {
                    let placed = one.get().clone();
                    return Ok(Target::Alone(if as_exported {
                        Placed { mesh: placed.rigid()?, ..placed }
                    } else {
                        placed
                    }));
                }
                _ => Arc::new(World::of(list.iter().map(Bound::get))?),
            },
            Self::Scene(scene) => scene.borrow().world.clone(),
        };
        Ok(Target::Many(if as_exported { Arc::new(world.rigid()?) } else { world }))
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Batch<'py> {
    meshes: Targets<'py>,
    layers: u32,
    origins: Vectors<'py>,
    directions: Vectors<'py>,
    max_distance: f64,
    radius: f64,
    faces: usize,
    threads: usize,
}

/// A ray's hit, its distance, and the mesh's number and look.
type Found<'a> = Option<(Hit<'a>, f64, usize, &'a Look)>;

fn length([x, y, z]: [f64; 3]) -> f64 {
    (x * x + y * y + z * z).sqrt()
}

impl Batch<'_> {
    /// Has `answer` fill the places of each run of queries.
    fn in_runs<T: Copy + Default + Send>(
        &self,
        py: Python<'_>,
        answer: impl Fn(&[Query], &mut [T]) + Sync,
    ) -> PyResult<Vec<T>> {
        let ((count, origin), (other_count, direction)) = (self.origins.reader()?, self.directions.reader()?);
        let (&Self { max_distance, radius, threads, layers, .. }, faces) =
            (self, [Faces::Both, Faces::Front, Faces::Back][self.faces % 3]);
        let query = |at: usize| {
            let ray = Ray::new(origin(at), direction(at))?;
            let ray =
                if max_distance.is_finite() { ray.between(0.0, max_distance / length(ray.direction()))? } else { ray };
            let query = if radius == 0.0 { Query::from(ray) } else { Query::from(ray).thick(radius, 0.0)? };
            Ok(query.faces(faces).layers(layers))
        };
        let answer_run = |first: usize, out: &mut [T]| {
            let mut queries = Vec::with_capacity(out.len());
            for at in first..first + out.len() {
                let refusal = |error: meshblade::Error| PyValueError::new_err(format!("ray {at}: {error}"));
                queries.push(query(at).map_err(refusal)?);
            }
            answer(&queries, out);
            Ok(())
        };
        crate::ask_for(count.min(other_count) * size_of::<T>())?;
        let mut out = vec![T::default(); count.min(other_count)];
        let run = if radius == 0.0 { THIN_RUN } else { THICK_RUN };
        py.detach(|| fill_on_threads(&mut out, threads, run, answer_run))?;
        Ok(out)
    }

    fn run<T: Copy + Default + Send>(
        &self,
        py: Python<'_>,
        as_exported: bool,
        describe: impl Fn(Found<'_>) -> T + Sync,
    ) -> PyResult<Vec<T>> {
        let target = self.meshes.prepare(as_exported)?;
        self.in_runs(py, |queries, out| {
            let mut answer = |at: usize, found: Option<(Hit<'_>, (usize, &Look))>| {
                let distance = |hit: &Hit<'_>| hit.t() * length(queries[at].ray().direction());
                out[at] = describe(found.map(|(hit, (mesh, look))| (hit, distance(&hit), mesh, look)));
            };
            match &target {
                Target::Alone(placed) => {
                    placed.mesh.pick_each(queries, |at, hit| answer(at, hit.map(|hit| (hit, (0, &*placed.look)))));
                }
                Target::Many(world) => world.scene.pick_each(queries, |at, found| {
                    answer(at, found.and_then(|found| Some((found.hit, world.owner(found.object)?))));
                }),
            }
        })
    }
}

#[pyfunction]
pub fn hits_any<'py>(py: Python<'py>, batch: Batch<'py>) -> PyResult<Out<'py, bool>> {
    let target = batch.meshes.prepare(false)?;
    let answers = batch.in_runs(py, |queries, out| match &target {
        Target::Alone(placed) => placed.mesh.hits_any_each(queries, |at, is_hit| out[at] = is_hit),
        Target::Many(world) => world.scene.hits_any_each(queries, |at, is_hit| out[at] = is_hit),
    });
    Ok(answers?.into_pyarray(py))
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
        if let Some((hit, _, _, look)) = found {
            let uv = hit.uv(0).map_or([f64::NAN; 2], |uv| look.python_uv(uv).map(f64::from));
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
