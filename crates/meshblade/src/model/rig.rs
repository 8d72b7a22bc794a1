//! From a hierarchy of nodes, with its skins and meshes, to a model with one skeleton.
//!
//! Every node that a skin or a clip moves is a joint. The model's rest space is the bind pose, which the inverse bind
//! matrices give, since that is where an artist keeps limbs apart. A prop rests where its node then is.

use super::Model;
use crate::error::{Result, require};
use crate::math::Transform;
use crate::math::matrix::{self, IDENTITY, Matrix, product};
use crate::mesh::Mesh;

/// Two skins agree on a joint when their matrices differ by less than this share.
const AGREEMENT: f64 = 1e-6;
/// What a scale of zero hides is made this thin.
const HIDDEN_THICKNESS: f64 = 1e-9;

/// A character or a prop as an engine holds it, from which a [`Model`] is built. Matrices are four columns.
///
/// ```
/// use meshblade::{Rig, Transform};
///
/// # let cube = meshblade_testkit::shapes::cube().mesh();
/// let (here, above) = (Transform::IDENTITY.to_columns(), Transform::from_translation([0, 1, 0])?.to_columns());
/// let mut rig = Rig::new();
/// let hull = rig.add_node(None, here, false)?;
/// let turret = rig.add_node(Some(hull), above, true)?;
/// rig.add_part(&cube, hull, here)?;
/// rig.add_part(&cube, turret, here)?;
/// let (tank, joints) = rig.build()?;
/// assert!(tank.bounds().max[1] == 2.0 && joints.len() == 1 && joints[0].node == turret);
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Rig {
    nodes: Vec<Node>,
    /// For each skin, the node and the inverse bind matrix of each of its joints.
    skins: Vec<Vec<(usize, Matrix)>>,
    parts: Vec<(Mesh, Mount)>,
}

#[derive(Clone, Debug)]
struct Node {
    parent: Option<usize>,
    local: Matrix,
    is_animated: bool,
}

#[derive(Clone, Debug)]
enum Mount {
    Node(usize, Matrix),
    Skin(usize),
}

/// One of the joints of a model that a [`Rig`] built.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RigJoint {
    /// The node that moves it. Two joints have one node if two skins were bound in different poses.
    pub node: usize,
    /// The joint's matrix in a [`Pose`](crate::Pose) is its node's matrix in the model's space, times this.
    pub inverse_bind: [[f64; 4]; 4],
    /// The joint above it.
    pub parent: Option<usize>,
}

impl Rig {
    /// No nodes yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a node, after its parent, and returns its number. `local` places it in its parent, or else in the model's
    /// space. It `is_animated` if it moves there and is in no skin, as a turret does.
    pub fn add_node(&mut self, parent: Option<usize>, local: [[f64; 4]; 4], is_animated: bool) -> Result<usize> {
        require(parent.is_none_or(|parent| parent < self.nodes.len()), "rig", "a node comes before its parent")?;
        self.nodes.push(Node { parent, local, is_animated });
        Ok(self.nodes.len() - 1)
    }

    /// Adds a skin, as the node and the inverse bind matrix of each of its joints, and returns its number.
    pub fn add_skin(&mut self, joints: &[(usize, [[f64; 4]; 4])]) -> Result<usize> {
        require(joints.iter().all(|(node, _)| *node < self.nodes.len()), "rig", "a skin names no node of it")?;
        self.skins.push(joints.to_vec());
        Ok(self.skins.len() - 1)
    }

    /// Adds a rigid part, which `placement` puts in a node's space. Parts are as for a [`ModelBuilder`](super::ModelBuilder).
    pub fn add_part(&mut self, mesh: &Mesh, node: usize, placement: [[f64; 4]; 4]) -> Result<()> {
        require(node < self.nodes.len(), "rig", "a part names no node of it")?;
        self.parts.push((mesh.clone(), Mount::Node(node, placement)));
        Ok(())
    }

    /// Adds a part that a skin moves.
    pub fn add_skinned_part(&mut self, mesh: &Mesh, skin: usize) -> Result<()> {
        require(skin < self.skins.len(), "rig", "a part names no skin of it")?;
        self.parts.push((mesh.clone(), Mount::Skin(skin)));
        Ok(())
    }

    /// The model at rest, and its joints. One more joint follows those, for the parts that never move: a pose need not
    /// give it, and an engine that draws the model's skin binds it to the model's own space.
    pub fn build(&self) -> Result<(Model, Vec<RigJoint>)> {
        let mut skeleton = Skeleton::in_bind_pose(self);
        let skins = (0..self.skins.len()).map(|skin| skeleton.bind(skin, &self.skins[skin]));
        let skins = skins.collect::<Result<Vec<_>>>()?;
        let parents: Vec<_> = skeleton.joints.iter().map(|joint| joint.parent).collect();
        let mut builder = Model::builder().skeleton(&parents);
        for (mesh, mount) in &self.parts {
            builder = match *mount {
                Mount::Skin(skin) => builder.skinned_part(mesh, skins[skin].0, &skins[skin].1),
                Mount::Node(node, local) => {
                    let placement = Transform::thickened(product(&skeleton.rests[node], &local), HIDDEN_THICKNESS)?;
                    match skeleton.node_joints[node] {
                        Some(joint) => builder.part_on_joint(mesh, placement, joint),
                        None => builder.part(mesh, placement),
                    }
                }
            };
        }
        Ok((builder.build()?, skeleton.joints))
    }
}

#[derive(Default)]
struct Skeleton {
    /// Each node in the bind pose, in the model's space.
    rests: Vec<Matrix>,
    /// The joint that each node is, or else the nearest above it.
    node_joints: Vec<Option<usize>>,
    joints: Vec<RigJoint>,
    /// Where each skin's meshes rest.
    placements: Vec<Option<Matrix>>,
}

impl Skeleton {
    /// Goes down the hierarchy. The first joint of a skin that is met says where that skin's meshes rest, and its other
    /// joints then rest where their inverse bind matrices put them.
    fn in_bind_pose(rig: &Rig) -> Self {
        let mut binds_at = vec![Vec::new(); rig.nodes.len()];
        for (skin, joints) in rig.skins.iter().enumerate() {
            joints.iter().for_each(|(node, bind)| binds_at[*node].push((skin, bind)));
        }
        let mut skeleton = Self { placements: vec![None; rig.skins.len()], ..Self::default() };
        rig.nodes.iter().zip(binds_at).for_each(|(node, binds)| skeleton.add_node(node, &binds));
        skeleton
    }

    /// `binds` has each skin that the node is in, with its inverse bind matrix there.
    fn add_node(&mut self, node: &Node, binds: &[(usize, &Matrix)]) {
        let above = node.parent.map_or(IDENTITY, |parent| self.rests[parent]);
        let by_skin =
            |&(skin, bind): &(usize, &Matrix)| Some(product(&self.placements[skin]?, &matrix::inverse(bind)?));
        let wanted = binds.iter().find_map(by_skin).unwrap_or_else(|| product(&above, &node.local));
        // A node that a scale of zero hides rests at its parent, and its joint does the hiding.
        let with_inverse = |rest: Matrix| Some((rest, matrix::inverse(&rest)?));
        let (rest, inverse_bind) = with_inverse(wanted).or_else(|| with_inverse(above)).unwrap_or((IDENTITY, IDENTITY));
        for (skin, bind) in binds.iter().filter(|(_, bind)| matrix::inverse(bind).is_some()) {
            self.placements[*skin].get_or_insert_with(|| product(&rest, bind));
        }
        let mut joint = node.parent.and_then(|parent| self.node_joints[parent]);
        if node.is_animated || !binds.is_empty() || rest != wanted {
            self.joints.push(RigJoint { node: self.rests.len(), inverse_bind, parent: joint });
            joint = Some(self.joints.len() - 1);
        }
        self.rests.push(rest);
        self.node_joints.push(joint);
    }

    /// Where a skin's meshes rest, and the model's joint for each of its own. A skin that was bound in another pose than
    /// the model's gets joints of its own.
    fn bind(&mut self, skin: usize, joints: &[(usize, Matrix)]) -> Result<(Transform, Vec<usize>)> {
        let wanted = self.placements[skin].unwrap_or(IDENTITY);
        let placement = Transform::thickened(wanted, HIDDEN_THICKNESS)?;
        let to_skin = placement.inverse().to_columns();
        let joint = |&(node, ref bind): &(usize, Matrix)| match self.node_joints[node] {
            Some(shared) if agree(&wanted, &product(&self.rests[node], bind)) => shared,
            parent => {
                self.joints.push(RigJoint { node, inverse_bind: product(bind, &to_skin), parent });
                self.joints.len() - 1
            }
        };
        Ok((placement, joints.iter().map(joint).collect()))
    }
}

fn agree(a: &Matrix, b: &Matrix) -> bool {
    let size = a.map(|[x, y, z, _]| x.abs().max(y.abs()).max(z.abs())).into_iter().fold(0.0, f64::max);
    a.iter().zip(b).all(|(a, b)| (0..3).all(|k| (a[k] - b[k]).abs() <= AGREEMENT * size))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::Pose;

    fn shift(x: f64, y: f64) -> Matrix {
        Transform::from_translation([x, y, 0.0]).unwrap().to_columns()
    }

    #[test]
    fn a_prop_rests_with_the_bind_pose_whatever_pose_its_bone_is_in() {
        let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
        let triangle = || Mesh::builder(&corners, &[0u32, 1, 2]);
        let mut rig = Rig::new();
        let hips = rig.add_node(None, IDENTITY, false).unwrap();
        let raised_hand = rig.add_node(Some(hips), shift(5.0, 9.0), false).unwrap();
        let skin = rig.add_skin(&[(hips, IDENTITY), (raised_hand, shift(-5.0, 0.0))]).unwrap();
        rig.add_skinned_part(&triangle().skin(&[[0]; 3], &[[1.0]; 3]).build().unwrap(), skin).unwrap();
        rig.add_part(&triangle().build().unwrap(), raised_hand, shift(1.0, 0.0)).unwrap();
        let (model, joints) = rig.build().unwrap();
        assert_eq!((model.bounds().max, joints[1].parent), ([7.0, 1.0, 0.0], Some(0)));

        let pose = Pose::new().with_joints(&[IDENTITY, product(&shift(5.0, 9.0), &joints[1].inverse_bind)]).unwrap();
        assert_eq!(model.posed(&pose).unwrap().baked().bounds().max, [7.0, 10.0, 0.0]);
        assert!(rig.add_node(Some(9), IDENTITY, false).is_err() && rig.add_skin(&[(9, IDENTITY)]).is_err());
    }
}
