//! The node hierarchy: where objects stand, and how they are posed.

use std::collections::HashMap;

use meshblade::{Attribute, Pose, Transform};

use super::{Document, schema};
use crate::budget::Budget;
use crate::error::Step;
use crate::object::Object;

/// Four columns. Unlike a `Transform`, it may flatten space.
pub type Matrix = [[f64; 4]; 4];

pub const IDENTITY: Matrix = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];
const MIRROR: Matrix = [[-1.0, 0.0, 0.0, 0.0], IDENTITY[1], IDENTITY[2], IDENTITY[3]];

pub fn product(outer: &Matrix, inner: &Matrix) -> Matrix {
    inner.map(|column| [0, 1, 2, 3].map(|row| (0..4).map(|k| outer[k][row] * column[k]).sum()))
}

fn columns(numbers: &[f64; 16]) -> Matrix {
    [0, 1, 2, 3].map(|k| numbers.as_chunks().0[k])
}

/// Translation, rotation and scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trs {
    pub translation: [f64; 3],
    /// It may have any length.
    pub rotation: [f64; 4],
    pub scale: [f64; 3],
}

impl Trs {
    pub const IDENTITY: Self = Self { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] };

    pub fn unit_rotation(&self) -> [f64; 4] {
        let length = self.rotation.iter().map(|x| x * x).sum::<f64>().sqrt();
        if length > 0.0 { self.rotation.map(|x| x / length) } else { Self::IDENTITY.rotation }
    }

    pub fn matrix(&self) -> Matrix {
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
    pub weights: Option<Vec<f32>>,
    pub is_visible: bool,
    pub is_selectable: bool,
}

impl NodeState {
    pub fn at_rest(node: &schema::Node) -> Self {
        Self {
            trs: Trs {
                translation: node.translation.unwrap_or(Trs::IDENTITY.translation),
                rotation: node.rotation.unwrap_or(Trs::IDENTITY.rotation),
                scale: node.scale.unwrap_or(Trs::IDENTITY.scale),
            },
            weights: node.weights.clone(),
            is_visible: node.extensions.visibility.visible.unwrap_or(true),
            is_selectable: node.extensions.selectability.selectable.unwrap_or(true),
        }
    }
}

#[derive(Clone, Default)]
pub struct Hierarchy {
    pub parents: Vec<Option<usize>>,
    /// Every node, each after its parent.
    pub order: Vec<usize>,
}

impl Hierarchy {
    pub fn new(nodes: &[schema::Node]) -> Step<Self> {
        let mut parents = vec![None; nodes.len()];
        for (number, node) in nodes.iter().enumerate() {
            for &child in &node.children {
                let parent =
                    parents.get_mut(child).ok_or_else(|| format!("node {number} has a child that does not exist"))?;
                if parent.replace(number).is_some() {
                    return Err(format!("node {child} has two parents"));
                }
            }
        }
        let mut order: Vec<_> = (0..nodes.len()).filter(|node| parents[*node].is_none()).collect();
        let mut done = 0;
        while let Some(&node) = order.get(done) {
            order.extend(&nodes[node].children);
            done += 1;
        }
        if order.len() < nodes.len() { Err("its nodes make a cycle".into()) } else { Ok(Self { parents, order }) }
    }

    pub fn add_root(&mut self) {
        self.order.push(self.parents.len());
        self.parents.push(None);
    }
}

/// A node with all that it takes from those above it.
#[derive(Clone, Copy)]
struct WorldNode {
    matrix: Matrix,
    is_visible: bool,
    is_selectable: bool,
}

pub fn local_matrix(node: &schema::Node, trs: &Trs) -> Matrix {
    node.matrix.as_deref().map_or_else(|| trs.matrix(), columns)
}

/// Where each node is in the document's present pose.
pub fn world_matrices(document: &Document) -> Vec<Matrix> {
    world_nodes(document, &document.states).iter().map(|node| node.matrix).collect()
}

/// One for each of a skin's joints.
pub fn inverse_binds(document: &Document, skin: &schema::Skin, budget: &Budget) -> Step<Vec<Matrix>> {
    let binds =
        skin.inverse_bind_matrices.map(|accessor| document.floats(accessor, budget)).transpose()?.unwrap_or_default();
    let bind = |place: usize| {
        binds.values.as_chunks::<16>().0.get(place).map_or(IDENTITY, |bind| columns(&bind.map(f64::from)))
    };
    Ok((0..skin.joints.len()).map(bind).collect())
}

/// An object's morph weights in a pose of the nodes.
pub fn morph_weights<'a>(states: &'a [NodeState], object: &'a Object) -> &'a [f32] {
    states[object.node].weights.as_deref().or(object.geometry.weights.as_deref()).unwrap_or_default()
}

fn world_nodes(document: &Document, states: &[NodeState]) -> Vec<WorldNode> {
    let mut world = vec![WorldNode { matrix: IDENTITY, is_visible: true, is_selectable: true }; states.len()];
    for &node in &document.hierarchy.order {
        let (state, parent) = (&states[node], document.hierarchy.parents[node].map(|parent| world[parent]));
        let local = local_matrix(&document.nodes[node], &state.trs);
        world[node] = WorldNode {
            matrix: parent.map_or(local, |parent| product(&parent.matrix, &local)),
            is_visible: state.is_visible && parent.is_none_or(|parent| parent.is_visible),
            is_selectable: state.is_selectable && parent.is_none_or(|parent| parent.is_selectable),
        };
    }
    world
}

/// The skin that poses an object. Its node's transform then counts for nothing.
pub fn skin_of(document: &Document, object: &Object) -> Option<usize> {
    let is_rigged = object.geometry.mesh.attributes().any(|(attribute, _)| attribute == Attribute::Joints);
    document.nodes[object.node].skin.filter(|_| is_rigged)
}

/// Sets each object's transform, pose and flags.
pub fn place(document: &Document, states: &[NodeState], objects: &mut [Object], budget: &Budget) -> Step<()> {
    let mut placer = Placer { document, states, budget, world: world_nodes(document, states), skins: HashMap::new() };
    for object in objects {
        placer.place(object).map_err(|cause| format!("node {}: {cause}", object.node))?;
    }
    Ok(())
}

struct Placer<'a> {
    document: &'a Document,
    states: &'a [NodeState],
    budget: &'a Budget,
    world: Vec<WorldNode>,
    /// The joint matrices of each skin that was needed.
    skins: HashMap<usize, Vec<Matrix>>,
}

impl Placer<'_> {
    fn place(&mut self, object: &mut Object) -> Step<()> {
        let (node, geometry) = (self.world[object.node], &object.geometry);
        let mut pose =
            Pose::new().with_morphs(morph_weights(self.states, object)).map_err(|cause| cause.to_string())?;
        let to_world = match skin_of(self.document, object) {
            Some(skin) => {
                let (space, joints) = self.joints_and_their_space(skin, geometry.first_joint)?;
                pose = pose.with_joints(&joints).map_err(|cause| cause.to_string())?;
                space
            }
            None => object.instance.map_or(node.matrix, |instance| product(&node.matrix, &instance.trs.matrix())),
        };
        object.mesh = object.mesh.posed(&pose).map_err(|cause| cause.to_string())?;
        object.transform = invertible(to_world)?;
        (object.is_visible, object.is_selectable) = (node.is_visible, node.is_selectable);
        Ok(())
    }

    /// A mirrored rig turns faces inside out, and a mirror in the object's transform turns them back.
    fn joints_and_their_space(&mut self, skin: usize, first_joint: usize) -> Step<(Matrix, Vec<Matrix>)> {
        if !self.skins.contains_key(&skin) {
            self.skins.insert(skin, self.joint_matrices(schema::item(&self.document.skins, "skins", skin)?)?);
        }
        let joints = &self.skins[&skin];
        self.budget.spend(joints.len(), size_of::<Matrix>(), "joints")?;
        let first = joints.get(first_joint).and_then(|joint| Transform::from_columns(*joint).ok());
        let space = if first.is_some_and(|first| first.determinant() < 0.0) { MIRROR } else { IDENTITY };
        Ok((space, joints.iter().map(|joint| product(&space, joint)).collect()))
    }

    fn joint_matrices(&self, skin: &schema::Skin) -> Step<Vec<Matrix>> {
        let matrix = |(joint, bind): (&usize, Matrix)| {
            Ok(product(&self.world.get(*joint).ok_or("its skin names a joint that does not exist")?.matrix, &bind))
        };
        skin.joints.iter().zip(inverse_binds(self.document, skin, self.budget)?).map(matrix).collect()
    }
}

/// A scale of zero hides an object, and a transform needs an inverse, so such an object is made very thin.
fn invertible(matrix: Matrix) -> Step<Transform> {
    Transform::thickened(matrix, 1e-9).map_err(|cause| cause.to_string())
}
