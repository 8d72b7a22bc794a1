//! A document's nodes, skins and objects as one model, in the present pose.

use std::collections::{BTreeMap, BTreeSet};

use meshblade::{Model, Pose, Rig, RigJoint, Transform};

use super::Document;
use super::channel::{Property, Subject};
use super::json::list;
use super::nodes::{
    IDENTITY, Matrix, NodeState, inverse_binds, local_matrix, morph_weights, product, skin_of, world_matrices,
};
use crate::Object;
use crate::error::Step;

/// For each skin that is used, its inverse bind matrices.
type Binds = BTreeMap<usize, Vec<Matrix>>;

/// `to_world` is what will place the model.
pub fn whole_model(document: &Document, objects: &[Object], to_world: &Transform) -> Step<Model> {
    let (budget, to_model) = (document.fresh_budget(), to_world.inverse().to_columns());
    let used: BTreeSet<_> = objects.iter().filter_map(|object| skin_of(document, object)).collect();
    let binds = used.into_iter().map(|skin| Ok((skin, inverse_binds(document, &document.skins[skin], &budget)?)));
    let built = rig(document, objects, &binds.collect::<Step<_>>()?, &to_model).and_then(|rig| rig.build());
    let posed = built.and_then(|(model, joints)| model.posed(&pose(document, objects, &model, &joints, &to_model)?));
    posed.map_err(|cause| cause.to_string())
}

fn animated_nodes(document: &Document) -> BTreeSet<usize> {
    let clips = (0..list(&document.json, "animations").len()).filter_map(|number| document.clip(number).ok());
    let nodes = clips.flat_map(|clip| clip.channels).filter_map(|channel| match channel.target.resolve()? {
        (Subject::Node(node), Property::Translation | Property::Rotation | Property::Scale) => Some(node),
        _ => None,
    });
    nodes.collect()
}

/// Its nodes are in the hierarchy's order.
fn rig(document: &Document, objects: &[Object], binds: &Binds, to_model: &Matrix) -> meshblade::Result<Rig> {
    let (mut rig, animated, mut numbers) = (Rig::new(), animated_nodes(document), vec![0; document.nodes.len()]);
    for &node in &document.hierarchy.order {
        let (entry, parent) = (&document.nodes[node], document.hierarchy.parents[node]);
        let local = local_matrix(entry, &NodeState::at_rest(entry).trs);
        let local = if parent.is_some() { local } else { product(to_model, &local) };
        numbers[node] = rig.add_node(parent.map(|parent| numbers[parent]), local, animated.contains(&node))?;
    }
    let mut skins = BTreeMap::new();
    for (skin, binds) in binds {
        let nodes = document.skins[*skin].joints.iter().map(|node| numbers[*node]);
        skins.insert(*skin, rig.add_skin(&nodes.zip(binds.iter().copied()).collect::<Vec<_>>())?);
    }
    for object in objects {
        let instance = object.instance.map_or(IDENTITY, |instance| instance.trs.matrix());
        match skin_of(document, object) {
            Some(skin) => rig.add_skinned_part(&object.mesh, skins[&skin])?,
            None => rig.add_part(&object.mesh, numbers[object.node], instance)?,
        }
    }
    Ok(rig)
}

fn pose(
    document: &Document,
    objects: &[Object],
    model: &Model,
    joints: &[RigJoint],
    to_model: &Matrix,
) -> meshblade::Result<Pose> {
    let world = world_matrices(document);
    let matrix = |joint: &RigJoint| {
        product(to_model, &product(&world[document.hierarchy.order[joint.node]], &joint.inverse_bind))
    };
    let mut weights = Vec::new();
    for (part, object) in objects.iter().enumerate() {
        weights.extend(morph_weights(&document.states, object));
        weights.resize(model.part_morphs(part).map_or(0, |morphs| morphs.end), 0.0);
    }
    Pose::new().with_joints(&joints.iter().map(matrix).collect::<Vec<_>>())?.with_morphs(&weights)
}
