//! What cuts: shapes, and the tools and cameras that make them.

use meshblade::{Blade, Cells, DepthRange, Pattern, Plane, Projection, Transform};
use numpy::IntoPyArray;
use pyo3::prelude::*;

use crate::batch::Vectors;
use crate::placed::Placed;
use crate::{Out, ask_for, refused};

type Vector = [f64; 3];

#[derive(Clone)]
enum Kind {
    Ready(meshblade::Shape),
    /// Its cells are drawn for whatever it cuts.
    Pattern(Pattern),
}

#[pyclass(frozen)]
#[derive(Clone)]
pub struct Shape {
    kind: Kind,
    /// About how many planes it is worth.
    weight: usize,
}

impl Shape {
    pub fn ready(shape: meshblade::Result<impl Into<meshblade::Shape>>, weight: usize) -> PyResult<Self> {
        Ok(Self { kind: Kind::Ready(shape.map_err(refused)?.into()), weight })
    }

    pub fn drawn(
        &self,
        draw: impl FnOnce(&Pattern) -> meshblade::Result<Cells>,
    ) -> meshblade::Result<meshblade::Shape> {
        match &self.kind {
            Kind::Ready(shape) => Ok(shape.clone()),
            Kind::Pattern(pattern) => draw(pattern).map(Into::into),
        }
    }

    pub fn with_cells(&self, drawn: meshblade::Shape) -> Self {
        Self { kind: Kind::Ready(drawn), weight: self.weight }
    }

    /// Planes make up to about the cube of their count of pieces, and each plane may meet every triangle.
    pub fn work_on(&self, triangles: usize) -> usize {
        let planes = self.weight.clamp(1, 128);
        (triangles + 100 * planes * planes).saturating_mul(planes)
    }
}

/// A tool or a stroke costs about as much as this many planes.
pub const CARVING_WEIGHT: usize = 8;

#[pymethods]
impl Shape {
    /// Each is a point and a normal.
    #[staticmethod]
    fn planes(planes: Vec<[Vector; 2]>) -> PyResult<Self> {
        let all = planes.iter().map(|[point, normal]| Plane::from_point_normal(*point, *normal));
        Self::ready(all.collect::<Result<Vec<_>, _>>().and_then(|all| meshblade::Shape::planes(&all)), planes.len())
    }

    #[staticmethod]
    fn blade(corners: Vec<Vector>) -> PyResult<Self> {
        Self::ready(Blade::new(&corners), 1)
    }

    #[staticmethod]
    fn stroke(edges: Vec<[Vector; 2]>, kerf: f64) -> PyResult<Self> {
        Self::ready(meshblade::Shape::stroke(&edges, kerf), CARVING_WEIGHT)
    }

    #[staticmethod]
    fn seeds(seeds: Vec<Vector>) -> PyResult<Self> {
        Self::ready(Cells::new(&seeds), seeds.len())
    }

    #[staticmethod]
    fn pattern(
        count: usize,
        seed: u64,
        impact: Option<(Vector, f64, Option<Vector>)>,
        grain: Option<(Vector, f64)>,
    ) -> Self {
        let pattern = match impact {
            None => Pattern::even(count),
            Some((point, radius, None)) => Pattern::impact(count, point, radius),
            Some((point, radius, Some(normal))) => Pattern::radial(count, point, normal, radius),
        };
        let pattern = grain.iter().fold(pattern, |pattern, (along, stretch)| pattern.along_grain(*along, *stretch));
        Self { kind: Kind::Pattern(pattern.seed(seed)), weight: count }
    }
}

#[pyclass(frozen)]
pub struct Tool {
    tool: meshblade::Tool,
    to_world: Transform,
}

#[pymethods]
impl Tool {
    #[new]
    fn new(py: Python<'_>, placed: &Placed) -> PyResult<Self> {
        let tool = placed.work_on(py, |placed| meshblade::Tool::new(&placed.mesh))?.map_err(refused)?;
        Ok(Self { tool, to_world: placed.to_world })
    }

    /// From as many of the sizes as that kind has.
    #[staticmethod]
    fn ready_made(kind: &str, sizes: Vector) -> PyResult<Self> {
        let tool = match kind {
            "ball" => meshblade::Tool::ball(sizes[0]),
            "cuboid" => meshblade::Tool::cuboid(sizes),
            "cylinder" => meshblade::Tool::cylinder(sizes[0], sizes[1]),
            "cone" => meshblade::Tool::cone(sizes[0], sizes[1]),
            _ => meshblade::Tool::capsule(sizes[0], sizes[1]),
        };
        Ok(Self { tool: tool.map_err(refused)?, to_world: Transform::IDENTITY })
    }

    fn placed(&self, columns: [[f64; 4]; 4]) -> PyResult<Shape> {
        let to_world = Transform::from_columns(columns).and_then(|outer| self.to_world.then(&outer));
        Shape::ready(to_world.map(|to_world| self.tool.placed(&to_world)), CARVING_WEIGHT)
    }
}

#[pyclass(frozen)]
pub struct Camera(pub meshblade::Camera);

#[pymethods]
impl Camera {
    /// From the eye, the target and up. It is orthographic if it has a `height`.
    #[staticmethod]
    fn look_at(frame: [Vector; 3], field_of_view: f64, height: Option<f64>, size: [f64; 2]) -> PyResult<Self> {
        let projection = height.map_or(Projection::Perspective(field_of_view), Projection::Orthographic);
        meshblade::Camera::look_at(frame[0], frame[1], frame[2], projection, size).map(Self).map_err(refused)
    }

    #[staticmethod]
    fn from_matrices(view: [[f64; 4]; 4], projection: [[f64; 4]; 4], depth: usize, size: [f64; 2]) -> PyResult<Self> {
        let depth = [DepthRange::MinusOneToOne, DepthRange::ZeroToOne, DepthRange::OneToZero][depth % 3];
        meshblade::Camera::from_matrices(view, projection, depth, size).map(Self).map_err(refused)
    }

    /// For the first two numbers of each vector: an origin and a direction.
    fn rays<'py>(&self, py: Python<'py>, pixels: Vectors<'py>) -> PyResult<Out<'py, f64>> {
        let (count, pixel) = pixels.reader()?;
        ask_for(48 * count)?;
        let rays = (0..count).map(pixel).map(|[x, y, _]| self.0.ray([x, y]));
        Ok(rays.flat_map(|ray| [ray.origin(), ray.direction()]).collect::<Vec<_>>().into_flattened().into_pyarray(py))
    }

    fn swipe(&self, ends: [[f64; 2]; 2]) -> PyResult<Shape> {
        Shape::ready(Ok(self.0.swipe(ends[0], ends[1])), 1)
    }

    fn stroke(&self, pixels: Vec<[f64; 2]>, kerf: f64) -> PyResult<Shape> {
        Shape::ready(self.0.stroke(&pixels, kerf), CARVING_WEIGHT)
    }
}
