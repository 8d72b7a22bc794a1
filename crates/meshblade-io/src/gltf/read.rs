//! From a document to the objects of its default scene.

use std::collections::HashMap;
use std::sync::Arc;

use meshblade::Transform;
use serde_json::Value;

use super::json::{item, list, optional, set_list, whole};
use super::nodes::{Hierarchy, place, rest_states};
use super::{Document, Trs, mesh};
use crate::budget::Budget;
use crate::error::Step;
use crate::model::{Model, Object};
use crate::source::Source;

pub const INSTANCING: &str = "EXT_mesh_gpu_instancing";

pub fn read(bytes: &[u8], source: &mut Source<'_>, model: &mut Model) -> Step<()> {
    let mut document = Document::read(bytes, source)?;
    let shown = shown_nodes(&mut document)?;
    let mut geometries = HashMap::new();
    for (node, json) in list(&document.json, "nodes").iter().enumerate() {
        let Some(index) = optional(json, "mesh").map_err(|cause| format!("node {node}: {cause}"))? else { continue };
        if !shown[node] {
            source.warn("meshes outside the default scene are left out");
            continue;
        }
        let own = item(&document.json, "meshes", index)?;
        if let std::collections::hash_map::Entry::Vacant(place) = geometries.entry(index) {
            let geometry = mesh::read(&document, own, source).map_err(|cause| format!("mesh {index}: {cause}"))?;
            place.insert(geometry.map(Arc::new));
        }
        let Some(geometry) = &geometries[&index] else { continue };
        let given = [json, own].into_iter().filter_map(|own| own["name"].as_str()).find(|name| !name.is_empty());
        let name = given.map_or_else(|| format!("node{node}"), String::from);
        for instance in instances(&document, json, &source.budget).map_err(|cause| format!("node {node}: {cause}"))? {
            source.budget.spend(1, 2 * size_of::<Object>() + name.len(), "more objects")?;
            let (name, mesh, geometry) = (name.clone(), geometry.mesh.clone(), geometry.clone());
            model.objects.push(Object { name, mesh, transform: Transform::IDENTITY, geometry, node, instance });
        }
    }
    place(&document, &rest_states(&document), &mut model.objects, &source.budget)?;
    // Writing makes new meshes, and need not copy the old.
    super::json::take(&mut document.json, "meshes");
    model.document = document;
    Ok(())
}

/// Whether each node is in the default scene. With no scene, one is made of all the roots.
fn shown_nodes(document: &mut Document) -> Step<Vec<bool>> {
    let Hierarchy { parents, order } = Hierarchy::new(&document.json)?;
    if list(&document.json, "scenes").is_empty() {
        let roots = (0..parents.len()).filter(|node| parents[*node].is_none());
        set_list(document.scene_mut(), "nodes", roots.map(Value::from).collect());
    }
    let mut shown = vec![false; parents.len()];
    for root in list(document.scene_mut(), "nodes") {
        *whole(root).and_then(|root| shown.get_mut(root)).ok_or("its scene names a node that does not exist")? = true;
    }
    order.into_iter().for_each(|node| shown[node] |= parents[node].is_some_and(|parent| shown[parent]));
    Ok(shown)
}

fn instances(document: &Document, node: &Value, budget: &Budget) -> Step<Vec<Option<Trs>>> {
    let attributes = &node["extensions"][INSTANCING]["attributes"];
    let [translations, rotations, scales] = ["TRANSLATION", "ROTATION", "SCALE"]
        .map(|key| optional(attributes, key)?.map(|accessor| document.floats(accessor, budget)).transpose());
    let arrays = [translations?, rotations?, scales?];
    let Some(count) = arrays.iter().flatten().map(|array| array.count()).min() else { return Ok(vec![None]) };
    budget.spend(count, 2 * size_of::<Trs>(), "instances")?;
    let instance = |at: usize| {
        let mut trs = Trs::of(&Value::Null);
        for (out, array) in [&mut trs.translation[..], &mut trs.rotation, &mut trs.scale].into_iter().zip(&arrays) {
            let values = array.iter().flat_map(|array| &array.values[at * array.width..][..array.width]);
            out.iter_mut().zip(values).for_each(|(out, value)| *out = (*value).into());
        }
        Some(trs)
    };
    Ok((0..count).map(instance).collect())
}
