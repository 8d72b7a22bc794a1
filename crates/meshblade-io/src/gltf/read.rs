//! From a document to the objects of its default scene.

use super::json::take;
use super::mesh::MeshReader;
use super::nodes::place;
use super::{Document, instances, schema};
use crate::error::{Step, quoted};
use crate::source::Source;
use crate::{Model, Object};

pub fn read(bytes: &[u8], source: &mut Source, model: &mut Model) -> Step<()> {
    let (mut document, contents) = Document::read(bytes, source)?;
    warn_of_doubtful_transforms(&document.nodes, source);
    let is_in_scene = nodes_in_scene(&document, &contents.scene_roots)?;
    model.objects = objects(&document, &contents.meshes, &is_in_scene, source)?;
    place(&document, &document.states, &mut model.objects, &source.budget)?;
    for object in model.objects.iter().filter(|object| !object.is_visible).take(5) {
        source.warn(format!("{} is hidden by KHR_node_visibility, and is still picked and cut", quoted(&object.name)));
    }
    // Writing makes new meshes, and need not copy the old.
    take(&mut document.json, "meshes");
    model.document = document;
    Ok(())
}

fn warn_of_doubtful_transforms(nodes: &[schema::Node], source: &mut Source) {
    for (number, node) in nodes.iter().enumerate() {
        let has_parts = node.translation.is_some() || node.rotation.is_some() || node.scale.is_some();
        if node.matrix.is_some() && has_parts {
            source.warn(format!("nodes[{number}] has a matrix, so its translation, rotation and scale are ignored"));
        } else if node.rotation == Some([0.0; 4]) {
            source.warn(format!("nodes[{number}].rotation is all zeroes, and is ignored"));
        }
    }
}

fn nodes_in_scene(document: &Document, roots: &[usize]) -> Step<Vec<bool>> {
    let mut is_in_scene = vec![false; document.nodes.len()];
    for root in roots {
        *is_in_scene.get_mut(*root).ok_or("its scene names a node that does not exist")? = true;
    }
    for &node in &document.hierarchy.order {
        is_in_scene[node] |= document.hierarchy.parents[node].is_some_and(|parent| is_in_scene[parent]);
    }
    Ok(is_in_scene)
}

/// One for each node with a mesh, or for each of its instances. They are not placed yet.
fn objects(
    document: &Document,
    meshes: &[schema::Mesh],
    is_in_scene: &[bool],
    source: &mut Source,
) -> Step<Vec<Object>> {
    let (mut objects, mut reader) = (Vec::new(), MeshReader::new(document, meshes));
    for (number, node) in document.nodes.iter().enumerate() {
        let Some(mesh) = node.mesh else { continue };
        if !is_in_scene[number] {
            source.warn("meshes outside the default scene are left out");
            continue;
        }
        let Some(geometry) = reader.geometry(mesh, source)? else { continue };
        let given_name = [&node.name, &meshes[mesh].name].into_iter().flatten().find(|name| !name.is_empty());
        let object = Object::new(given_name.cloned().unwrap_or_else(|| format!("node{number}")), geometry, number);
        let instances = instances::read(document, node, source).map_err(|cause| format!("node {number}: {cause}"))?;
        let count = instances.as_ref().map_or(1, Vec::len);
        source.budget.spend(count, 2 * size_of::<Object>() + object.name.len(), "objects")?;
        match instances {
            Some(instances) => {
                objects.extend(
                    instances.into_iter().map(|instance| Object { instance: Some(instance), ..object.clone() }),
                );
            }
            None => objects.push(object),
        }
    }
    Ok(objects)
}
