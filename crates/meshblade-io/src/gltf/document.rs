//! A glTF in memory: its JSON, the typed lists that are needed after reading, and the bytes of its views and images.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::buffers::{Provenance, View, read_views};
use super::json::{list, list_mut, push, set, set_list, take};
use super::nodes::{Hierarchy, NodeState};
use super::schema::{self, Root, item};
use super::{container, extensions};
use crate::budget::Budget;
use crate::error::Step;
use crate::images::{self, Image};
use crate::material::FullMaterial;
use crate::source::{Purpose, Source, embedded_bytes};

/// Each list has an entry for each in the JSON's list of that name.
#[derive(Clone)]
pub struct Document {
    /// An object, whose standard lists hold objects. It has at least one scene.
    pub json: Value,
    pub views: Vec<View>,
    pub accessors: Vec<schema::Accessor>,
    pub nodes: Vec<schema::Node>,
    pub hierarchy: Hierarchy,
    /// The nodes as they are posed now.
    pub states: Vec<NodeState>,
    pub skins: Vec<schema::Skin>,
    pub materials: Vec<FullMaterial>,
    /// The last of that name.
    pub material_named_cap: Option<usize>,
    pub textures: Vec<schema::Texture>,
    pub samplers: Vec<schema::Sampler>,
    /// `None` for one that is missing, or is no image.
    pub images: Vec<Option<Image>>,
    /// The first entry of `images` that holds each image, by its identity.
    pub first_entries: HashMap<usize, usize>,
    /// The default scene.
    pub scene: usize,
    /// How many meshes the file had. Objects hold them now.
    pub mesh_count: usize,
    input_bytes: usize,
}

impl Default for Document {
    fn default() -> Self {
        Self {
            json: json!({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{}]}),
            views: Vec::new(),
            accessors: Vec::new(),
            nodes: Vec::new(),
            hierarchy: Hierarchy::default(),
            states: Vec::new(),
            skins: Vec::new(),
            materials: Vec::new(),
            material_named_cap: None,
            textures: Vec::new(),
            samplers: Vec::new(),
            images: Vec::new(),
            first_entries: HashMap::new(),
            scene: 0,
            mesh_count: 0,
            input_bytes: 0,
        }
    }
}

/// What only reading needs.
pub struct Contents {
    pub meshes: Vec<schema::Mesh>,
    pub scene_roots: Vec<usize>,
}

impl Document {
    pub fn read(bytes: &[u8], source: &mut Source) -> Step<(Self, Contents)> {
        let (mut json, binary_chunk) = container::open(bytes)?;
        let root: Root = schema::read(&json, "")?;
        extensions::check_required(&root, &json, source)?;
        // Their bytes are held as views and images, and a data URI would double them.
        take(&mut json, "buffers");
        list_mut(&mut json, "images").iter_mut().for_each(|image| drop(take(image, "uri")));

        let mut document = Self {
            json,
            views: read_views(&root, binary_chunk, source)?,
            accessors: root.accessors,
            hierarchy: Hierarchy::new(&root.nodes)?,
            states: root.nodes.iter().map(NodeState::at_rest).collect(),
            nodes: root.nodes,
            skins: root.skins,
            textures: root.textures,
            samplers: root.samplers,
            scene: root.scene.filter(|scene| *scene < root.scenes.len()).unwrap_or(0),
            mesh_count: root.meshes.len(),
            ..Self::default()
        };
        document.read_images(&root.images, source);
        document.read_materials(source);
        document.input_bytes = source.input_bytes;
        let scene_roots = match root.scenes.into_iter().nth(document.scene) {
            Some(scene) => scene.nodes,
            None => document.add_scene_of_all_roots(),
        };
        Ok((document, Contents { meshes: root.meshes, scene_roots }))
    }

    fn add_scene_of_all_roots(&mut self) -> Vec<usize> {
        let roots: Vec<_> = (0..self.nodes.len()).filter(|node| self.hierarchy.parents[*node].is_none()).collect();
        let mut scene = json!({});
        set_list(&mut scene, "nodes", roots.iter().copied().map(Value::from).collect());
        set(&mut self.json, "scenes", vec![scene]);
        roots
    }

    fn read_images(&mut self, entries: &[schema::Image], source: &mut Source) {
        let mut by_view = HashMap::new();
        for (number, entry) in entries.iter().enumerate() {
            let image = match (&entry.uri, entry.buffer_view) {
                (Some(uri), _) => match embedded_bytes(uri) {
                    Some(bytes) => bytes.and_then(|bytes| Image::new(bytes, &source.budget)),
                    None => source.find_uri(uri, Purpose::Look(None)).and_then(|file| source.read_image(&file)),
                },
                (None, Some(view)) => {
                    by_view.entry(view).or_insert_with(|| self.image_in_view(view, &source.budget)).clone()
                }
                (None, None) => Err("it has no uri and no bufferView".into()),
            };
            match &image {
                Ok(image) => _ = self.first_entries.entry(image.identity()).or_insert(number),
                Err(cause) => source.warn(format!("image {number} is left out: {cause}")),
            }
            self.images.push(image.ok());
        }
    }

    fn image_in_view(&self, view: usize, budget: &Budget) -> Step<Image> {
        let view = self.view(view)?;
        if view.provenance != Provenance::Inside {
            images::require_real(view.bytes(), None)?;
        }
        // Many views may cover the same bytes.
        budget.spend(view.bytes().len(), 1, "bytes of images")?;
        Image::new(view.bytes().to_vec(), budget)
    }

    pub fn view(&self, number: usize) -> Step<&View> {
        item(&self.views, "bufferViews", number)
    }

    pub fn image(&self, number: usize) -> Option<&Image> {
        self.images.get(number)?.as_ref()
    }

    /// For later work on data that is already here.
    pub fn fresh_budget(&self) -> Budget {
        Budget::new(self.input_bytes)
    }

    pub fn uses_extension(&self, name: &str) -> bool {
        list(&self.json, "extensionsUsed").iter().any(|used| used == name)
    }

    /// Returns its number, which is an old one if the document has this image already.
    pub fn add_image(&mut self, image: Image) -> usize {
        *self.first_entries.entry(image.identity()).or_insert_with(|| {
            self.images.push(Some(image));
            push(&mut self.json, "images", json!({}))
        })
    }

    /// Adds a node to the default scene, and returns its number.
    pub fn add_root(&mut self, name: &str, translation: [f64; 3]) -> usize {
        let node = schema::Node { translation: Some(translation), ..schema::Node::default() };
        self.states.push(NodeState::at_rest(&node));
        self.nodes.push(node);
        self.hierarchy.add_root();

        let mut json = json!({"name": name});
        if translation != [0.0; 3] {
            set(&mut json, "translation", translation);
        }
        let number = push(&mut self.json, "nodes", json);
        push(&mut self.json["scenes"][self.scene], "nodes", number.into());
        number
    }
}
