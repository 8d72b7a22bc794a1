//! Puts parts on their objects' nodes. A node with one part holds it, and one with several gets a child for each.
//!
//! A skin places its mesh in the world, whatever its node's transform is. So a part that was baked out of a skin
//! cannot stay below that node, and gets a new one at the root.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;

use meshblade::Transform;
use serde_json::{Value, json};

use super::meshes::WrittenMesh;
use super::references::{List, Owner};
use super::{Extent, Writer};
use crate::Object;
use crate::gltf::extensions::{INSTANCING, SELECTABILITY, VISIBILITY};
use crate::gltf::json::{list, remove_extension, set, set_list, without};
use crate::gltf::nodes::{NodeState, Trs, skin_of};

/// Where the parts went, by the source's node numbers.
#[derive(Default)]
pub struct Layout {
    /// The nodes that hold each source node's morphing parts.
    pub morph_holders: HashMap<usize, Vec<usize>>,
    /// Nodes that join the default scene.
    new_roots: Vec<usize>,
    /// The one part that a source node holds itself.
    held: HashMap<usize, WrittenMesh>,
    new_children: HashMap<usize, Vec<usize>>,
}

/// A node that is made for one part.
struct Holder<'a> {
    object: &'a Object,
    mesh: WrittenMesh,
    /// Its place among its node's parts, from 1. `None` if it takes its node's place.
    place: Option<usize>,
    is_root: bool,
}

fn set_trs(node: &mut Value, trs: &Trs) {
    set(node, "translation", trs.translation);
    set(node, "rotation", trs.unit_rotation());
    set(node, "scale", trs.scale);
}

/// Sets a flag of an extension. Nodes that lack it are visible and selectable.
fn set_flags(node: &mut Value, is_visible: bool, is_selectable: bool) {
    for (extension, key, flag) in [(VISIBILITY, "visible", is_visible), (SELECTABILITY, "selectable", is_selectable)] {
        if let Some(existing) = node.get_mut("extensions").and_then(|extensions| extensions.get_mut(extension)) {
            set(existing, key, flag);
        } else if !flag {
            let mut extensions = without(&node["extensions"], &[]);
            extensions.insert(extension.into(), json!({key: flag}));
            set(node, "extensions", extensions);
        }
    }
}

impl<'a> Writer<'a> {
    /// Decides which of the source's nodes are written. They keep their order.
    pub(super) fn number_nodes(&mut self) {
        let mut kept = BTreeSet::new();
        if self.extent == Extent::OnlyWhatIsUsed {
            for object in self.request.objects() {
                let mut next = Some(object.node);
                while let Some(node) = next.filter(|node| kept.insert(*node)) {
                    next = self.document.hierarchy.parents[node];
                }
            }
        } else {
            kept.extend(0..self.document.nodes.len());
        }
        kept.into_iter().for_each(|node| _ = self.tables.nodes.add(node));
    }

    /// The source's nodes come first, and then the new ones.
    pub(super) fn write_nodes(&mut self, meshes: &[(&'a Object, WrittenMesh)]) -> io::Result<Layout> {
        let (layout, holders) = self.lay_out(meshes);
        let mut children = self.kept_children();
        for (new, old) in self.tables.nodes.order.clone().into_iter().enumerate() {
            let mut node = self.bare_node(old)?;
            children[new].extend(layout.new_children.get(&old).into_iter().flatten());
            set_list(&mut node, "children", children[new].drain(..).map(Value::from).collect());
            if let Some(mesh) = layout.held.get(&old) {
                self.put_mesh(&mut node, old, mesh);
            }
            self.lists.nodes.push(&node)?;
        }
        for holder in holders {
            let node = self.holder_node(&holder);
            self.lists.nodes.push(&node)?;
        }
        Ok(layout)
    }

    fn lay_out(&self, meshes: &[(&'a Object, WrittenMesh)]) -> (Layout, Vec<Holder<'a>>) {
        let mut by_node: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        for &(object, mesh) in meshes {
            by_node.entry(object.node).or_default().push((object, mesh));
        }
        let (mut layout, mut holders) = (Layout::default(), Vec::new());
        for (&node, parts) in &by_node {
            for (&(object, mesh), place) in parts.iter().zip(1..) {
                let is_root = !mesh.has_joints && skin_of(self.document, object).is_some();
                // Clips and scripts may know the node by its name, so a new name goes on a new node.
                let place = (parts.len() > 1 || object.instance.is_some() || object.is_renamed).then_some(place);
                let number = if is_root || place.is_some() {
                    let number = self.tables.nodes.order.len() + holders.len();
                    holders.push(Holder { object, mesh, place, is_root });
                    let siblings =
                        if is_root { &mut layout.new_roots } else { layout.new_children.entry(node).or_default() };
                    siblings.push(number);
                    Some(number)
                } else {
                    layout.held.insert(node, mesh);
                    self.tables.nodes.get(node)
                };
                layout.morph_holders.entry(node).or_default().extend(number.filter(|_| mesh.has_morphs));
            }
        }
        (layout, holders)
    }

    /// The children that each written node keeps, all by new numbers.
    fn kept_children(&self) -> Vec<Vec<usize>> {
        let kept = &self.tables.nodes;
        if self.extent != Extent::OnlyWhatIsUsed {
            return self.document.nodes.iter().map(|node| node.children.clone()).collect();
        }
        // A parent may have thousands of children, so they are found from below.
        let mut children = vec![Vec::new(); kept.order.len()];
        for (new, old) in kept.order.iter().enumerate() {
            if let Some(parent) = self.document.hierarchy.parents[*old].and_then(|parent| kept.get(parent)) {
                children[parent].push(new);
            }
        }
        children
    }

    /// One of the source's nodes, without its children and what goes with a mesh.
    fn bare_node(&mut self, old: usize) -> io::Result<Value> {
        let mut node =
            Value::Object(without(&self.document.json["nodes"][old], &["children", "mesh", "skin", "weights"]));
        remove_extension(&mut node, INSTANCING);
        self.renumber_member(&mut node, "camera", List::Cameras)?;
        self.carry(&mut node, Owner::Other)?;
        if self.request.is_baked {
            let (entry, posed) = (&self.document.nodes[old], &self.document.states[old]);
            if entry.matrix.is_none() && posed.trs != NodeState::at_rest(entry).trs {
                set_trs(&mut node, &posed.trs);
            }
            set_flags(&mut node, posed.is_visible, posed.is_selectable);
        }
        Ok(node)
    }

    /// With the skin and weights of the source's node, if the mesh can still use them.
    fn put_mesh(&self, node: &mut Value, old: usize, mesh: &WrittenMesh) {
        set(node, "mesh", mesh.number);
        for (key, is_usable) in [("skin", mesh.has_joints), ("weights", mesh.has_morphs)] {
            if let Some(member) = self.document.json["nodes"][old].get(key).filter(|_| is_usable) {
                set(node, key, member.clone());
            }
        }
    }

    fn holder_node(&self, &Holder { object, mesh, place, is_root }: &Holder<'_>) -> Value {
        let place = place.filter(|_| !object.is_renamed);
        let name = place.map_or_else(|| object.name.clone(), |place| format!("{}.{place}", object.name));
        let mut node = json!({"name": name});
        if is_root {
            if object.transform != Transform::IDENTITY {
                set(&mut node, "matrix", object.transform.to_columns().as_flattened());
            }
            if let Some(extras) = self.document.json["nodes"][object.node].get("extras") {
                set(&mut node, "extras", extras.clone());
            }
            set_flags(&mut node, object.is_visible, object.is_selectable);
        } else if let Some(instance) = &object.instance {
            set_trs(&mut node, &instance.trs);
        }
        self.put_mesh(&mut node, object.node, &mesh);
        node
    }

    /// A file with only some of the nodes has only the default scene.
    pub(super) fn write_scenes(&mut self, layout: &Layout, root: &mut Value) -> io::Result<()> {
        let (document, is_pruned) = (self.document, self.extent == Extent::OnlyWhatIsUsed);
        let all = list(&document.json, "scenes");
        let (kept, default) =
            if is_pruned { (&all[document.scene..=document.scene], 0) } else { (all, document.scene) };
        let mut scenes = Vec::new();
        for (number, source) in kept.iter().enumerate() {
            let mut roots = if is_pruned { self.kept_roots() } else { list(source, "nodes").to_vec() };
            if number == default {
                roots.extend(layout.new_roots.iter().copied().map(Value::from));
            }
            let mut scene = Value::Object(without(source, &["nodes"]));
            self.carry(&mut scene, Owner::Other)?;
            set_list(&mut scene, "nodes", roots);
            scenes.push(scene);
        }
        set(root, "scene", default);
        set_list(root, "scenes", scenes);
        Ok(())
    }

    fn kept_roots(&self) -> Vec<Value> {
        let kept = self.tables.nodes.order.iter().enumerate();
        kept.filter(|(_, old)| self.document.hierarchy.parents[**old].is_none()).map(|(new, _)| new.into()).collect()
    }
}
