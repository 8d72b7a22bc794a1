//! The one model type. Every format is read into a glTF document, so one writer serves them all.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use meshblade::{Attribute, Mesh, Transform};
use serde_json::{Map, Value, json};

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::gltf::json::{list, push};
use crate::gltf::{Document, Trs};
use crate::source::Source;
use crate::{Format, Material, gltf, obj, ply, stl};

/// How a submesh is drawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Surface {
    pub material: Option<usize>,
    /// The attributes that the file gave it. The mesh has others for its other submeshes, and for caps.
    pub attributes: Vec<Attribute>,
    /// Its glTF primitive's extras and extensions.
    pub rest: Map<String, Value>,
}

/// What the instances of a mesh share.
#[derive(Debug)]
pub(crate) struct Geometry {
    pub mesh: Mesh,
    pub surfaces: Vec<Surface>,
    /// The glTF names of its custom channels.
    pub custom_names: Vec<String>,
    /// Each triangle's place in the file, where they were sorted by material.
    pub file_order: Vec<u32>,
    /// The glTF mesh's name, weights, extras and extensions.
    pub rest: Map<String, Value>,
    /// The joint with the most weight on its first vertex, which tells whether a pose mirrors it.
    pub first_joint: usize,
}

impl Geometry {
    pub fn new(mesh: Mesh, surfaces: Vec<Surface>) -> Self {
        Self { mesh, surfaces, custom_names: Vec::new(), file_order: Vec::new(), rest: Map::new(), first_joint: 0 }
    }
}

/// A glTF node with a mesh, one GPU instance of it, or all of an OBJ, STL or PLY file.
#[derive(Clone, Debug)]
pub struct Object {
    pub(crate) name: String,
    pub(crate) mesh: Mesh,
    pub(crate) transform: Transform,
    pub(crate) geometry: Arc<Geometry>,
    pub(crate) node: usize,
    pub(crate) instance: Option<Trs>,
}

impl Object {
    /// Its node's name; else its mesh's, its file's, or `node` and a number.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its mesh, as posed, with a submesh for each primitive or material. A mesh that is read always has normals
    /// and UV set 0, so that its caps do; they are zero where the file had none.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// From the mesh's space to the world.
    pub fn transform(&self) -> &Transform {
        &self.transform
    }

    /// Whether a submesh has an attribute of its own. Caps have all of the mesh's.
    pub fn has(&self, submesh: usize, attribute: Attribute) -> bool {
        match self.geometry.surfaces.get(submesh) {
            Some(surface) => surface.attributes.contains(&attribute),
            None => self.mesh.attributes().any(|own| own.0 == attribute),
        }
    }

    /// The place in the file of the triangle that a hit names.
    pub fn file_triangle(&self, triangle: usize) -> usize {
        self.geometry.file_order.get(triangle).map_or(triangle, |place| *place as usize)
    }
}

/// Objects, with their materials, textures, skins and animations.
#[derive(Clone)]
pub struct Model {
    pub(crate) path: PathBuf,
    pub(crate) document: Document,
    pub(crate) objects: Vec<Object>,
    pub(crate) warnings: Vec<String>,
    cap_material: Option<usize>,
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Model").field("path", &self.path).field("objects", &self.objects.len()).finish_non_exhaustive()
    }
}

impl Default for Model {
    fn default() -> Self {
        let json = json!({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{}]});
        let (path, objects, warnings, cap_material) = Default::default();
        Self { path, document: Document::new(json), objects, warnings, cap_material }
    }
}

impl Model {
    /// A model with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a file, and the buffers, materials and textures that it names. A glTF is in its default pose.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = std::fs::read(path).map_err(|cause| Error::new(path, cause))?;
        Self::parse(path, &bytes, Some(path.parent().unwrap_or(Path::new(""))))
    }

    /// Reads a file's bytes, and opens no other file. `name` helps to tell the format, and is used in errors.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        Self::parse(name.as_ref(), bytes, None)
    }

    fn parse(path: &Path, bytes: &[u8], folder: Option<&Path>) -> Result<Self> {
        let mut source = Source { folder, budget: Budget::new(bytes.len()), warnings: Vec::new() };
        let mut model = Self { path: path.into(), ..Self::new() };
        let read = Format::detect(path, bytes).and_then(|format| match format {
            Format::Glb | Format::Gltf => gltf::read(bytes, &mut source, &mut model),
            Format::Obj => obj::read(bytes, &mut source, &mut model),
            Format::Stl => stl::read(bytes, &mut model),
            Format::Ply => ply::read(bytes, &mut source, &mut model),
        });
        read.map_err(|cause| Error::new(path, crate::text::with_hint_of_truncation(cause, bytes)))?;
        model.warnings = source.warnings;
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
        &self.warnings
    }

    /// Adds an object at the origin, with a material for each of its submeshes, and returns its number.
    pub fn add_object(&mut self, name: impl Into<String>, mesh: Mesh, materials: &[usize]) -> usize {
        let attributes: Vec<_> = mesh.attributes().map(|own| own.0).collect();
        let surface = |at: usize| Surface {
            material: materials.get(at).copied(),
            attributes: attributes.clone(),
            rest: Map::new(),
        };
        let surfaces = (0..mesh.cap_submesh()).map(surface).collect();
        self.add_geometry(name.into(), Geometry::new(mesh, surfaces))
    }

    pub(crate) fn add_geometry(&mut self, name: String, geometry: Geometry) -> usize {
        let node = push(&mut self.document.json, "nodes", json!({"name": name}));
        push(self.document.scene_mut(), "nodes", node.into());
        let (mesh, geometry) = (geometry.mesh.clone(), Arc::new(geometry));
        self.objects.push(Object { name, mesh, transform: Transform::IDENTITY, geometry, node, instance: None });
        self.objects.len() - 1
    }

    /// The material of caps: the one that was set, or else one named `cap`. With neither, writing adds
    /// [`default_cap_material`](Self::default_cap_material), so a model that is cut ten times gains one.
    pub fn cap_material(&self) -> Option<usize> {
        self.cap_material
            .or_else(|| list(&self.document.json, "materials").iter().rposition(|own| own["name"] == "cap"))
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
        let own = object.geometry.surfaces.get(submesh).map_or_else(|| self.cap_material(), |surface| surface.material);
        own.filter(|own| *own < list(&self.document.json, "materials").len())
    }
}
