//! A mesh where it stands in a model, and what its instances share.

use std::sync::Arc;

use meshblade::{Attribute, Mesh, Transform};
use serde_json::{Map, Value};

use crate::gltf::Instance;

/// How a submesh is drawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Surface {
    pub material: Option<usize>,
    /// The attributes that the file gave it. The mesh has others for its other submeshes, and for caps.
    pub attributes: Vec<Attribute>,
    /// Its glTF primitive's extras and extensions.
    pub rest: Map<String, Value>,
}

/// Names for runs of a file's triangles.
#[derive(Debug, Default)]
pub(crate) struct NamedRuns {
    /// Each run's first triangle, rising, and its name.
    pub starts: Vec<(usize, String)>,
}

impl NamedRuns {
    fn name_of(&self, triangle: usize) -> Option<&str> {
        let run = self.starts.partition_point(|(start, _)| *start <= triangle).checked_sub(1)?;
        Some(self.starts[run].1.as_str()).filter(|name| !name.is_empty())
    }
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
    /// An OBJ's `o` and `g` names.
    pub object_names: NamedRuns,
    pub group_names: NamedRuns,
    /// What was taken from the positions of a model that stands far away.
    pub origin: [f64; 3],
    /// The glTF mesh's morph weights.
    pub weights: Option<Vec<f32>>,
    /// The glTF mesh's name, weights, extras and extensions.
    pub rest: Map<String, Value>,
    /// The joint with the most weight on its first vertex, which tells whether a pose mirrors it.
    pub first_joint: usize,
}

impl Geometry {
    pub fn new(mesh: Mesh, surfaces: Vec<Surface>) -> Self {
        Self {
            mesh,
            surfaces,
            custom_names: Vec::new(),
            file_order: Vec::new(),
            object_names: NamedRuns::default(),
            group_names: NamedRuns::default(),
            origin: [0.0; 3],
            weights: None,
            rest: Map::new(),
            first_joint: 0,
        }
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
    pub(crate) instance: Option<Instance>,
    /// Each submesh that has an inside of its own, with that one's material, in the order of the mesh's insides.
    pub(crate) insides: Vec<(usize, usize)>,
    /// For an object that stands in for another: the materials of some of its pieces' cap submeshes.
    pub(crate) cap_materials: Vec<(usize, usize)>,
    /// Its name is its own, and not its node's.
    pub(crate) is_renamed: bool,
    pub(crate) is_visible: bool,
    pub(crate) is_selectable: bool,
}

impl Object {
    /// At the origin and at rest.
    pub(crate) fn new(name: String, geometry: Arc<Geometry>, node: usize) -> Self {
        let (mesh, transform) = (geometry.mesh.clone(), Transform::IDENTITY);
        Self {
            name,
            mesh,
            transform,
            geometry,
            node,
            instance: None,
            insides: Vec::new(),
            cap_materials: Vec::new(),
            is_renamed: false,
            is_visible: true,
            is_selectable: true,
        }
    }

    /// The material of one of its pieces' submeshes, if that is a cap's with a material of its own.
    pub(crate) fn inside_material(&self, submesh: usize) -> Option<usize> {
        let inside = || self.insides.get(submesh.checked_sub(self.geometry.surfaces.len() + 1)?);
        self.cap_materials.iter().find(|(cap, _)| *cap == submesh).or_else(inside).map(|(_, material)| *material)
    }

    /// Its node's name; else its mesh's, its file's, or `node` and a number.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its mesh, as posed, with a submesh for each primitive or material. A mesh that is read always has normals
    /// and UV set 0, so that its caps do; they are zero where the file had none.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// From the mesh's space to the world. For an OBJ, STL or PLY it is the identity, unless the model is too far
    /// from the origin for `f32`.
    pub fn transform(&self) -> &Transform {
        &self.transform
    }

    /// Whether a submesh has an attribute of its own. Caps have all of the mesh's.
    pub fn has(&self, submesh: usize, attribute: Attribute) -> bool {
        match self.geometry.surfaces.get(submesh) {
            Some(surface) => surface.attributes.contains(&attribute),
            None => self.mesh.attributes().any(|(found, _)| found == attribute),
        }
    }

    /// The place in the file of the triangle that a hit names.
    pub fn file_triangle(&self, triangle: usize) -> usize {
        self.geometry.file_order.get(triangle).map_or(triangle, |place| *place as usize)
    }

    /// The name of what a hit's triangle is part of: the `o` name above it in an OBJ, and otherwise the object's.
    pub fn name_at(&self, triangle: usize) -> &str {
        self.geometry.object_names.name_of(self.file_triangle(triangle)).unwrap_or(&self.name)
    }

    /// The `g` name above a hit's triangle in an OBJ.
    pub fn group_at(&self, triangle: usize) -> Option<&str> {
        self.geometry.group_names.name_of(self.file_triangle(triangle))
    }

    /// A GPU instance's linear RGBA, which multiplies its vertex colours. Writing puts it into them.
    pub fn tint(&self) -> Option<[f32; 4]> {
        self.instance?.tint
    }

    /// False if `KHR_node_visibility` hides its node, or one above it.
    pub fn is_visible(&self) -> bool {
        self.is_visible
    }

    /// False if `KHR_node_selectability` has picks pass through its node, or one above it.
    pub fn is_selectable(&self) -> bool {
        self.is_selectable
    }
}
