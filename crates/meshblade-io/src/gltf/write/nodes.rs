//! Puts parts on their objects' nodes. A node with one part holds it, and one with several gets a child for each.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::error::Step;
use crate::gltf::json::{list, list_mut, push, remove_extension, set, set_list, take, whole, without};
use crate::gltf::nodes::Hierarchy;
use crate::gltf::read::INSTANCING;
use crate::{Model, Part};

/// What a node has only together with a mesh.
const WITH_MESH: [&str; 3] = ["mesh", "skin", "weights"];

fn bare(node: &Value) -> Value {
    let mut node = Value::Object(without(node, &WITH_MESH));
    remove_extension(&mut node, INSTANCING);
    node
}

pub fn write(model: &Model, parts: &[Part], meshes: &[usize], alone: bool, json: &mut Value) -> Step<()> {
    let source = list(&model.document.json, "nodes");
    let mut by_node: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    parts
        .iter()
        .enumerate()
        .for_each(|(at, part)| by_node.entry(model.objects[part.object].node).or_default().push(at));

    let is_still = list(json, "animations").is_empty() && list(json, "skins").is_empty();
    let lone_node = by_node.keys().next().copied().filter(|_| alone && is_still && by_node.len() == 1);
    let mut nodes = match lone_node {
        Some(node) => ancestors(model, node, json)?,
        None => source.iter().map(bare).collect(),
    };
    // The nodes that hold each old node's meshes.
    let mut holders: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (&old, own_parts) in &by_node {
        let parent = if lone_node.is_some() { nodes.len() - 1 } else { old };
        for (number, &at) in own_parts.iter().enumerate() {
            let (object, mut holder) = (&model.objects[parts[at].object], parent);
            if own_parts.len() > 1 || object.instance.is_some() {
                holder = nodes.len();
                nodes.push(json!({"name": format!("{}.{}", object.name, number + 1)}));
                push(&mut nodes[parent], "children", holder.into());
            }
            if let Some(trs) = object.instance {
                let length = trs.rotation.iter().map(|x| x * x).sum::<f64>().sqrt();
                set(&mut nodes[holder], "translation", trs.translation.to_vec());
                set(
                    &mut nodes[holder],
                    "rotation",
                    if length > 0.0 { trs.rotation.map(|x| x / length) } else { [0.0, 0.0, 0.0, 1.0] }.to_vec(),
                );
                set(&mut nodes[holder], "scale", trs.scale.to_vec());
            }
            WITH_MESH.iter().for_each(|key| {
                source[old].get(key).into_iter().for_each(|own| set(&mut nodes[holder], key, own.clone()))
            });
            set(&mut nodes[holder], "mesh", meshes[at]);
            holders.entry(old).or_default().push(holder);
        }
    }
    set_list(json, "nodes", nodes);
    list_mut(json, "animations").iter_mut().for_each(|clip| retarget_weights(clip, &holders));
    Ok(())
}

/// The chain from a root down to one node, as the only scene.
fn ancestors(model: &Model, node: usize, json: &mut Value) -> Step<Vec<Value>> {
    let parents = Hierarchy::new(&model.document.json)?.parents;
    let mut chain: Vec<_> = std::iter::successors(Some(node), |node| parents[*node])
        .map(|node| bare(&model.document.json["nodes"][node]))
        .collect();
    chain.reverse();
    let count = chain.len();
    for (at, own) in chain.iter_mut().enumerate() {
        set_list(own, "children", (at + 1..count).take(1).map(Value::from).collect());
        remove_extension(own, "MSFT_lod");
    }
    let mut scene = json["scenes"][model.document.scene_index()].take();
    set(&mut scene, "nodes", vec![0]);
    set(json, "scenes", vec![scene]);
    set(json, "scene", 0);
    Ok(chain)
}

/// Morph weights are animated on each node that holds a piece. With none, the channel stays and moves nothing, so
/// that clips keep their order and length.
fn retarget_weights(clip: &mut Value, holders: &BTreeMap<usize, Vec<usize>>) {
    let mut channels = Vec::new();
    for channel in list(clip, "channels") {
        let target = &channel["target"];
        let Some(node) = whole(&target["node"]).filter(|_| target["path"] == "weights") else {
            channels.push(channel.clone());
            continue;
        };
        let mut idle = channel.clone();
        take(&mut idle["target"], "node");
        let moving = |holder: &usize| {
            let mut own = idle.clone();
            set(&mut own["target"], "node", *holder);
            own
        };
        channels.extend(
            holders.get(&node).map_or_else(|| vec![idle.clone()], |holders| holders.iter().map(moving).collect()),
        );
    }
    set_list(clip, "channels", channels);
}
