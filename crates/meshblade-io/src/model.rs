//! The one model type. Every format is read into a glTF document, so one writer serves them all.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use meshblade::{Mesh, Transform};

use crate::error::{Error, Result, Warnings};
use crate::gltf::Document;
use crate::object::{Geometry, Object, Surface};
use crate::source::{ReadOptions, Source, folder_of};
use crate::{Format, Material, gltf, obj, ply, stl};

/// Objects, with their materials, textures, skins and animations.
#[derive(Clone, Default)]
pub struct Model {
    pub(crate) path: PathBuf,
    pub(crate) document: Document,
    pub(crate) objects: Vec<Object>,
    /// The other files that it was read from, with links resolved.
    pub(crate) files_read: HashSet<PathBuf>,
    pub(crate) libraries: Vec<obj::LibraryFile>,
    warnings: Warnings,
    cap_material: Option<usize>,
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Model").field("path", &self.path).field("objects", &self.objects.len()).finish_non_exhaustive()
    }
}

impl Model {
    /// A model with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a file, and the buffers, materials and textures that it names. A glTF is in its default pose.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_with(path, &ReadOptions::default())
    }

    /// As [`read`](Self::read), with options.
    ///
    /// ```no_run
    /// let mut options = meshblade_io::ReadOptions::default();
    /// options.confine = true;
    /// let upload = meshblade_io::Model::read_with("uploads/17/model.gltf", &options)?;
    /// # Ok::<(), meshblade_io::Error>(())
    /// ```
    pub fn read_with(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        let unreadable = |cause| Error::new(path, cause);
        if options.confine {
            let [file, folder] = [path, folder_of(path)].map(Path::canonicalize);
            if !file.map_err(unreadable)?.starts_with(folder.map_err(unreadable)?) {
                return Err(Error::new(path, "it is a link out of its folder, to which reading is confined"));
            }
        }
        let bytes = std::fs::read(path).map_err(unreadable)?;
        Self::parse(path, &bytes, Source::new(Some(folder_of(path)), options, bytes.len()))
    }

    /// Reads a file's bytes, and opens no other file. `name` helps to tell the format, and is used in errors.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        Self::parse(name.as_ref(), bytes, Source::new(None, &ReadOptions::default(), bytes.len()))
    }

    fn parse(path: &Path, bytes: &[u8], mut source: Source) -> Result<Self> {
        let mut model = Self { path: path.into(), ..Self::new() };
        let read = Format::detect(path, bytes).and_then(|format| match format {
            Format::Glb | Format::Gltf => gltf::read(bytes, &mut source, &mut model),
            Format::Obj => obj::read(bytes, &mut source, &mut model),
            Format::Stl => stl::read(bytes, &mut source, &mut model),
            Format::Ply => ply::read(bytes, &mut source, &mut model),
        });
        read.map_err(|cause| Error::new(path, crate::text::with_hint_of_truncation(cause, bytes)))?;
        model.ration_pixels(&mut source);
        (model.warnings, model.files_read) = (source.warnings, source.files_read);
        Ok(model)
    }

    pub(crate) fn file_stem(&self) -> String {
        self.path.file_stem().map_or("model".into(), |stem| stem.to_string_lossy().into())
    }

    /// Its objects, in the order of their nodes.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// What was missing or left out when it was read.
    pub fn warnings(&self) -> &[String] {
        self.warnings.as_slice()
    }

    /// Adds an object at the origin, with a material for each of its submeshes, and returns its number.
    pub fn add_object(&mut self, name: impl Into<String>, mesh: Mesh, materials: &[usize]) -> usize {
        self.add_object_at(name, mesh, materials, [0.0; 3])
    }

    /// As [`add_object`](Self::add_object), for a mesh about a point that [`far_origin`](crate::far_origin) gave.
    #[doc(hidden)]
    pub fn add_object_at(
        &mut self,
        name: impl Into<String>,
        mesh: Mesh,
        materials: &[usize],
        origin: [f64; 3],
    ) -> usize {
        let attributes: Vec<_> = mesh.attributes().map(|(attribute, _)| attribute).collect();
        let surface = |submesh: usize| Surface {
            material: materials.get(submesh).copied(),
            attributes: attributes.clone(),
            ..Surface::default()
        };
        let surfaces = (0..mesh.cap_submesh()).map(surface).collect();
        self.add_geometry(name.into(), Geometry { origin, ..Geometry::new(mesh, surfaces) })
    }

    /// Adds an object on the same node as another, for a part that has a name or cap materials of its own, and returns its
    /// number. Each of `cap_materials` is a submesh of the part and its material.
    #[doc(hidden)]
    pub fn add_stand_in(&mut self, object: usize, name: &str, cap_materials: Vec<(usize, usize)>) -> usize {
        let original = self.objects[object].clone();
        self.objects.push(Object { is_renamed: name != original.name, name: name.into(), cap_materials, ..original });
        self.objects.len() - 1
    }

    pub(crate) fn add_geometry(&mut self, name: String, geometry: Geometry) -> usize {
        let node = self.document.add_root(&name, geometry.origin);
        let transform = Transform::from_translation(geometry.origin).unwrap_or_default();
        self.objects.push(Object { transform, ..Object::new(name, Arc::new(geometry), node) });
        self.objects.len() - 1
    }

    /// The material of caps: the one that was set, or else one named `cap`. With neither, writing adds
    /// [`default_cap_material`](Self::default_cap_material), so a model that is cut ten times gains one.
    pub fn cap_material(&self) -> Option<usize> {
        self.cap_material.or(self.document.material_named_cap)
    }

    /// Sets the material of caps.
    pub fn set_cap_material(&mut self, material: usize) {
        self.cap_material = Some(material);
    }

    /// A warm, matt material named `cap`.
    pub fn default_cap_material() -> Material {
        Material::new("cap", [0.85, 0.25, 0.1, 1.0])
    }

    /// The material of one of an object's submeshes, or of its pieces'.
    pub fn material_of(&self, object: &Object, submesh: usize) -> Option<usize> {
        let of_cap = || object.inside_material(submesh).or(self.cap_material());
        let material = object.geometry.surfaces.get(submesh).map_or_else(of_cap, |surface| surface.material);
        material.filter(|material| *material < self.document.materials.len())
    }
}
