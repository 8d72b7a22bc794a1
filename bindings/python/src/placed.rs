//! A mesh as Python has it.

use std::collections::BTreeMap;
use std::sync::Arc;

use meshblade::{Attribute, Bounds, Exporter, Hull, Indices, Mesh, Transform};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::interrupt::interruptibly;
use crate::look::{Look, Paint};
use crate::{Out, arrays, attribute, copied, refused};

/// A mesh where it stands. All that Python sees of it is in the world.
#[pyclass(frozen)]
#[derive(Clone)]
pub struct Placed {
    pub mesh: Mesh,
    pub to_world: Transform,
    pub look: Arc<Look>,
}

impl Placed {
    pub fn narrow(&self, points: &[[f32; 3]]) -> Vec<f32> {
        let to_output = self.to_output();
        points.iter().flat_map(|point| to_output.point(*point).map(|x| x as f32)).collect()
    }

    /// To the space of the `f32` points that Python is given: the world, less the mesh's far origin if it has one.
    pub fn to_output(&self) -> Transform {
        let about = |origin: [f64; 3]| self.to_world.then(&Transform::from_translation(origin.map(|x| -x)).ok()?).ok();
        self.far_origin().and_then(about).unwrap_or(self.to_world)
    }

    /// For work that reads every triangle.
    pub fn work_on<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> PyResult<T> {
        let placed = self.clone();
        interruptibly(py, self.mesh.triangle_count(), move || work(&placed))
    }

    fn solid(&self, hull: &Hull) -> PyResult<Self> {
        let mesh = Mesh::builder(&hull.points, &hull.triangles).build().map_err(refused)?;
        Ok(Self { mesh, to_world: self.to_world, look: Arc::default() })
    }

    pub fn with_only_insides(&self, insides: BTreeMap<usize, Paint>) -> PyResult<Self> {
        insides.values().try_for_each(|paint| self.check_uvs_for(paint))?;
        let mut look = Look { insides: insides.keys().copied().collect(), ..Look::clone(&self.look) };
        let mesh = self.mesh.with_insides(&look.insides).map_err(refused)?;
        look.paints.retain(|submesh, _| *submesh <= mesh.cap_submesh());
        look.paints.extend((mesh.cap_submesh() + 1..).zip(insides.into_values()));
        Ok(Self { mesh, to_world: self.to_world, look: Arc::new(look) })
    }

    pub fn check_uvs_for(&self, paint: &Paint) -> PyResult<()> {
        let has_uvs = self.mesh.attributes().any(|(attribute, _)| attribute == Attribute::Uv(0));
        if has_uvs || !paint.has_texture() {
            return Ok(());
        }
        Err(PyValueError::new_err("a cap with a texture needs a mesh with uvs, though they may all be 0"))
    }

    /// Rigid, in its pose.
    pub fn rigid(&self) -> PyResult<Mesh> {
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
        Ok(Self { mesh, to_world: Transform::IDENTITY, look: Arc::default() })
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
        self.solid(&self.work_on(py, move |placed| placed.mesh.hull(limit))?.map_err(refused)?)
    }

    fn colliders(&self, py: Python<'_>, limit: usize) -> PyResult<Vec<Self>> {
        let hulls = self.work_on(py, move |placed| placed.mesh.colliders(limit))?.map_err(refused)?;
        hulls.iter().map(|hull| self.solid(hull)).collect()
    }

    /// For each submesh that has one, its paint; and for each of a model's own, the name of its part.
    fn paints(&self) -> (BTreeMap<usize, Paint>, Vec<String>) {
        (self.look.paints.clone(), self.look.parts.clone())
    }

    /// It was made from arrays, with no colours and no material.
    fn is_bare(&self) -> bool {
        !self.look.has_file_uvs && self.look.paints.is_empty() && !self.has_colors()
    }

    fn cap_submesh(&self) -> usize {
        self.mesh.cap_submesh()
    }

    /// With a paint for all that is not a cap.
    fn painted(&self, paint: &Paint) -> Self {
        let mut look = Look::clone(&self.look);
        look.paints.extend((0..self.mesh.cap_submesh()).map(|submesh| (submesh, paint.clone())));
        Self { look: Arc::new(look), ..self.clone() }
    }

    /// Each of these submeshes gets caps of its paint, and the others keep theirs.
    fn with_insides(&self, chosen: BTreeMap<usize, Bound<'_, Paint>>) -> PyResult<Self> {
        let mut insides = self.look.inside_paints(&self.mesh);
        insides.extend(chosen.iter().map(|(submesh, paint)| (*submesh, paint.get().clone())));
        self.with_only_insides(insides)
    }

    /// For a piece, each submesh's count of faces, in the order of its faces.
    fn submesh_sizes(&self) -> PyResult<Vec<usize>> {
        let (mesh, mut exporter) = (self.rigid()?, Exporter::new());
        Ok(exporter.try_prepare(&mesh).map_err(refused)?.submeshes().iter().map(|range| range.len() / 3).collect())
    }

    pub fn has_colors(&self) -> bool {
        self.mesh.attributes().any(|(attribute, _)| attribute == Attribute::Color(0))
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
