//! The node hierarchy: where objects stand, and how they are posed.

use meshblade::{Pose, Transform};
use serde_json::Value;

use super::Document;
use super::json::{floats, item, list, optional, whole};
use crate::budget::Budget;
use crate::error::Step;
use crate::model::Object;

/// Four columns. Unlike a `Transform`, it may flatten space.
type Matrix = [[f64; 4]; 4];

const IDENTITY: Matrix = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];
const MIRROR: Matrix = [[-1.0, 0.0, 0.0, 0.0], IDENTITY[1], IDENTITY[2], IDENTITY[3]];

fn product(outer: &Matrix, inner: &Matrix) -> Matrix {
    inner.map(|column| [0, 1, 2, 3].map(|row| (0..4).map(|k| outer[k][row] * column[k]).sum()))
}

#[derive(Clone, Copy, Debug)]
pub struct Trs {
    pub translation: [f64; 3],
    pub rotation: [f64; 4],
    pub scale: [f64; 3],
}

impl Trs {
    pub fn of(node: &Value) -> Self {
        Self {
            translation: floats(&node["translation"]).unwrap_or([0.0; 3]),
            rotation: floats(&node["rotation"]).unwrap_or([0.0, 0.0, 0.0, 1.0]),
            scale: floats(&node["scale"]).unwrap_or([1.0; 3]),
        }
    }

    fn matrix(&self) -> Matrix {
        let mut matrix = Transform::from_parts([0.0; 3], self.rotation, [1.0; 3]).unwrap_or_default().to_columns();
        (0..3).for_each(|k| matrix[k] = matrix[k].map(|x| x * self.scale[k]));
        matrix[3][..3].copy_from_slice(&self.translation);
        matrix
    }
}

/// What an animation can change in a node.
#[derive(Clone)]
pub struct NodeState {
    pub trs: Trs,
    matrix: Option<Matrix>,
    pub weights: Option<Vec<f32>>,
}

fn weights(value: &Value) -> Option<Vec<f32>> {
    Some(value.as_array()?.iter().map(|weight| weight.as_f64().unwrap_or(0.0) as f32).collect())
}

pub fn rest_states(document: &Document) -> Vec<NodeState> {
    let matrix = |node: &Value| floats::<16>(&node["matrix"]).map(|own| [0, 1, 2, 3].map(|k| own.as_chunks().0[k]));
    let state = |node| NodeState { trs: Trs::of(node), matrix: matrix(node), weights: weights(&node["weights"]) };
    list(&document.json, "nodes").iter().map(state).collect()
}

pub struct Hierarchy {
    pub parents: Vec<Option<usize>>,
    /// Every node, each after its parent.
    pub order: Vec<usize>,
}

impl Hierarchy {
    pub fn new(json: &Value) -> Step<Self> {
        let nodes = list(json, "nodes");
        let children = |node: usize| list(&nodes[node], "children").iter().map(whole);
        let mut parents = vec![None; nodes.len()];
        for (node, child) in (0..nodes.len()).flat_map(|node| children(node).map(move |child| (node, child))) {
            let parent = child
                .and_then(|child| parents.get_mut(child))
                .ok_or_else(|| format!("node {node} has a child that does not exist"))?;
            if parent.replace(node).is_some() {
                return Err(format!("node {} has two parents", child.unwrap_or(0)));
            }
        }
        let (mut order, mut done): (Vec<_>, _) =
            ((0..nodes.len()).filter(|node| parents[*node].is_none()).collect(), 0);
        while let Some(&node) = order.get(done) {
            order.extend(children(node).flatten());
            done += 1;
        }
        if order.len() < nodes.len() { Err("its nodes make a cycle".into()) } else { Ok(Self { parents, order }) }
    }
}

/// A scale of zero hides an object, and a transform needs an inverse, so such an object is made very thin.
fn placement(mut matrix: Matrix) -> Step<Transform> {
    let size = matrix[..3].as_flattened().iter().fold(1e-6, |size: f64, x| size.max(x.abs()));
    Transform::from_columns(matrix).or_else(|_| {
        (0..3).for_each(|k| matrix[k][k] += size * 1e-9);
        (0..3).for_each(|k| matrix[k][(k + 1) % 3] += size * 0.7e-9);
        Transform::from_columns(matrix).map_err(|cause| cause.to_string())
    })
}

/// Sets each object's transform and pose.
pub fn place(document: &Document, states: &[NodeState], objects: &mut [Object], budget: &Budget) -> Step<()> {
    let (hierarchy, mut world) = (Hierarchy::new(&document.json)?, vec![IDENTITY; states.len()]);
    for node in hierarchy.order {
        let local = states[node].matrix.unwrap_or_else(|| states[node].trs.matrix());
        world[node] = hierarchy.parents[node].map_or(local, |parent| product(&world[parent], &local));
    }
    for object in objects {
        let (node, geometry) = (object.node, &object.geometry);
        let pose = || {
            let morphs = states[node].weights.clone().or_else(|| weights(geometry.rest.get("weights")?));
            let pose = Pose::new().with_morphs(&morphs.unwrap_or_default()).map_err(|cause| cause.to_string())?;
            let is_rigged = geometry.mesh.attributes().any(|own| own.0 == meshblade::Attribute::Joints);
            let Some(skin) = optional(&document.json["nodes"][node], "skin")?.filter(|_| is_rigged) else {
                return Ok((pose, object.instance.map_or(world[node], |own| product(&world[node], &own.matrix()))));
            };
            let mut joints = joint_matrices(document, item(&document.json, "skins", skin)?, &world, budget)?;
            // A mirrored rig turns faces inside out, and a mirror in the object's transform turns them back.
            let first = joints.get(geometry.first_joint).and_then(|own| Transform::from_columns(*own).ok());
            let space = if first.is_some_and(|first| first.determinant() < 0.0) { MIRROR } else { IDENTITY };
            joints.iter_mut().for_each(|joint| *joint = product(&space, joint));
            pose.with_joints(&joints).map(|pose| (pose, space)).map_err(|cause| cause.to_string())
        };
        let placed = pose().and_then(|(pose, matrix)| {
            Ok((geometry.mesh.posed(&pose).map_err(|cause| cause.to_string())?, placement(matrix)?))
        });
        (object.mesh, object.transform) = placed.map_err(|cause| format!("node {node}: {cause}"))?;
    }
    Ok(())
}

fn joint_matrices(document: &Document, skin: &Value, world: &[Matrix], budget: &Budget) -> Step<Vec<Matrix>> {
    let joints = list(skin, "joints");
    budget.spend(joints.len(), size_of::<Matrix>(), "joints")?;
    let binds = optional(skin, "inverseBindMatrices")?
        .map(|accessor| document.floats(accessor, budget))
        .transpose()?
        .unwrap_or_default();
    let matrix = |(at, joint): (usize, &Value)| {
        let placed =
            whole(joint).and_then(|joint| world.get(joint)).ok_or("its skin names a joint that does not exist")?;
        let bind = binds
            .values
            .as_chunks::<16>()
            .0
            .get(at)
            .map(|own| [0, 1, 2, 3].map(|k| own.as_chunks::<4>().0[k].map(f64::from)));
        Ok(product(placed, &bind.unwrap_or(IDENTITY)))
    };
    joints.iter().enumerate().map(matrix).collect()
}
