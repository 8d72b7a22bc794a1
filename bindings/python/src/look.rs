//! What a mesh is drawn with, and where it comes from.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use meshblade::{Attribute, Mesh, Wrap};
use meshblade_io::{Material, Model};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::files::unusable;

/// One material of a file. A material that Python made has a file of its own.
#[pyclass(frozen)]
#[derive(Clone)]
pub struct Paint {
    pub library: Arc<Model>,
    pub material: usize,
    /// Equal for libraries that are one, or that were restored from equal bytes.
    pub identity: u64,
}

impl Paint {
    fn of(library: &Arc<Model>, material: usize) -> Self {
        Self { library: library.clone(), material, identity: Arc::as_ptr(library) as u64 }
    }

    /// Equal for the copies of one paint.
    pub fn key(&self) -> (u64, usize) {
        (self.identity, self.material)
    }

    pub fn has_texture(&self) -> bool {
        self.library.materials()[self.material].texture.is_some()
    }
}

#[pymethods]
impl Paint {
    /// The colour is linear. A ramp's texture is clamped at its edges.
    #[new]
    fn new(name: &str, color: [f32; 4], roughness: f32, texture: Option<PathBuf>, is_ramp: bool) -> PyResult<Self> {
        let (mut library, mut material) = (Model::new(), Material::new(name, color));
        material.roughness = roughness;
        material.texture = texture.map(|path| library.read_texture(path)).transpose().map_err(unusable)?;
        material.texture.iter_mut().filter(|_| is_ramp).for_each(|texture| texture.wrap = [Wrap::Clamp; 2]);
        let material = library.add_material(&material);
        Ok(Self::of(&Arc::new(library), material))
    }

    /// Each material of a GLB.
    #[staticmethod]
    fn all_in(glb: &[u8]) -> PyResult<Vec<Self>> {
        let library = Arc::new(Model::from_bytes("materials.glb", glb).map_err(unusable)?);
        Ok((0..library.materials().len()).map(|material| Self::of(&library, material)).collect())
    }

    fn name(&self) -> String {
        self.library.materials().swap_remove(self.material).name
    }

    /// Linear RGBA.
    fn color(&self) -> [f32; 4] {
        self.library.materials()[self.material].color
    }
}

/// A CSS colour's RGBA, as it is written.
#[pyfunction]
pub fn css_color(text: &str) -> PyResult<[f32; 4]> {
    let unknown = |_| PyValueError::new_err(format!("{text:?} is not a colour, as \"red\" and \"#f80\" are"));
    Ok(csscolorparser::parse(text).map_err(unknown)?.to_array())
}

/// A file as it is posed, and one of its objects. With none, the mesh is all of them as one model.
#[derive(Clone)]
pub struct Origin {
    pub file: Arc<Model>,
    pub object: Option<usize>,
    /// A clip has posed it, so its nodes no longer say where it is.
    pub is_animated: bool,
}

/// Pieces share their parent's, until a cap needs a material of its own.
#[derive(Clone, Default)]
pub struct Look {
    pub origin: Option<Origin>,
    /// By submesh.
    pub paints: BTreeMap<usize, Paint>,
    /// The submeshes that have insides, whose paints follow the cap's in this order.
    pub insides: Vec<usize>,
    /// For each submesh of a model, the name of its part.
    pub parts: Vec<String>,
    /// A file's UVs count from the top, and Python's from the bottom.
    pub has_file_uvs: bool,
    /// A loaded mesh has normals and UVs for its caps' sake, even where its file had none.
    pub lacks_normals: bool,
    pub lacks_uvs: bool,
}

impl Look {
    pub fn of(origin: Origin) -> Self {
        let file = &origin.file;
        let objects = origin.object.map_or(file.objects(), |at| &file.objects()[at..=at]);
        let submeshes: Vec<_> =
            objects.iter().flat_map(|object| (0..object.mesh().cap_submesh()).map(move |at| (object, at))).collect();
        let materials = submeshes.iter().map(|(object, at)| file.material_of(object, *at)).chain([file.cap_material()]);
        let paint = |(submesh, material): (usize, Option<usize>)| Some((submesh, Paint::of(file, material?)));
        let lacks = |attribute| !submeshes.iter().any(|(object, at)| object.has(*at, attribute));
        Self {
            paints: materials.enumerate().filter_map(paint).collect(),
            parts: submeshes
                .iter()
                .filter(|_| origin.object.is_none())
                .map(|(object, _)| object.name().into())
                .collect(),
            insides: Vec::new(),
            has_file_uvs: true,
            lacks_normals: lacks(Attribute::Normal),
            lacks_uvs: lacks(Attribute::Uv(0)),
            origin: Some(origin.clone()),
        }
    }

    pub fn has(&self, attribute: Attribute) -> bool {
        !((self.lacks_normals && attribute == Attribute::Normal) || (self.lacks_uvs && attribute == Attribute::Uv(0)))
    }

    pub fn python_uv(&self, [u, v]: [f32; 2]) -> [f32; 2] {
        [u, if self.has_file_uvs { 1.0 - v } else { v }]
    }

    /// Each submesh that has an inside, with its paint.
    pub fn inside_paints(&self, mesh: &Mesh) -> BTreeMap<usize, Paint> {
        let paint = |(submesh, place): (&usize, usize)| Some((*submesh, self.paints.get(&place)?.clone()));
        self.insides.iter().zip(mesh.cap_submesh() + 1..).filter_map(paint).collect()
    }

    /// The submesh for a mesh's caps of this paint, and the look that has it. Earlier caps keep theirs.
    pub fn with_cap(self: &Arc<Self>, mesh: &Mesh, paint: &Paint) -> PyResult<(u16, Arc<Self>)> {
        let known = self.paints.range(mesh.cap_submesh()..).find(|(_, known)| known.key() == paint.key());
        let after_all = self.paints.last_key_value().map_or(0, |(last, _)| last + 1).max(mesh.cap_submesh() + 1);
        let submesh = known.map_or(after_all, |(submesh, _)| *submesh);
        let mut look = self.clone();
        if known.is_none() {
            Arc::make_mut(&mut look).paints.insert(submesh, paint.clone());
        }
        Ok((submesh.try_into().map_err(|_| PyValueError::new_err("its caps have too many materials"))?, look))
    }
}

/// A file that is being written, and the paints that it has taken in.
pub struct Palette {
    pub model: Model,
    numbers: BTreeMap<(u64, usize), usize>,
}

impl Palette {
    pub fn new() -> Self {
        Self { model: Model::new(), numbers: BTreeMap::new() }
    }

    /// A copy of a file, which has its own paints already.
    pub fn of(file: &Arc<Model>) -> Self {
        let numbers = (0..file.materials().len()).map(|material| (Paint::of(file, material).key(), material));
        Self { model: Model::clone(file), numbers: numbers.collect() }
    }

    pub fn default_cap(&mut self) -> usize {
        self.model.cap_material().unwrap_or_else(|| self.model.add_material(&Model::default_cap_material()))
    }

    pub fn number(&mut self, paint: &Paint) -> usize {
        let import = || self.model.import_material(&paint.library, paint.material).unwrap_or(NO_MATERIAL);
        *self.numbers.entry(paint.key()).or_insert_with(import)
    }
}

/// A number that no material has.
pub const NO_MATERIAL: usize = usize::MAX;
