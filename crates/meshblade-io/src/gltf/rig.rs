//! One skeleton for all of a document's skins and moving nodes, so that its objects can be one model.
//!
//! Every node that a skin or a clip moves is a joint. The model's rest space is the bind pose, which the inverse bind
//! matrices give, since that is where an artist keeps limbs apart. A prop rests where its node then is.

use std::collections::HashMap;

use meshblade::{ModelBuilder, Pose, Transform};

use super::Document;
use super::channel::{Property, Subject};
use super::json::list;
use super::nodes::{
    IDENTITY, Matrix, NodeState, inverse_binds, invertible, local_matrix, morph_weights, product, skin_of,
    world_matrices,
};
use crate::Object;
use crate::error::Step;

/// Two skins agree on a joint when their matrices differ by less than this share.
const AGREEMENT: f64 = 1e-6;

/// Its matrix in a pose is its node's, times `offset`.
struct Joint {
    node: usize,
    offset: Matrix,
    parent: Option<usize>,
}

/// A skin in the model: where its meshes rest, and the model's joint for each of its own.
struct BoundSkin {
    placement: Matrix,
    joints: Vec<usize>,
}

pub struct Rig<'a> {
    document: &'a Document,
    /// From the world to the model's space.
    to_model: Matrix,
    /// Each node in the bind pose, in the model's space.
    rests: Vec<Matrix>,
    /// The joint that each node is, or else the nearest above it.
    node_joints: Vec<Option<usize>>,
    joints: Vec<Joint>,
    skins: HashMap<usize, BoundSkin>,
}

fn inverse(matrix: &Matrix) -> Option<Matrix> {
    Transform::from_columns(*matrix).ok().map(|transform| transform.inverse().to_columns())
}

fn agree(a: &Matrix, b: &Matrix) -> bool {
    let size = a.map(|[x, y, z, _]| x.abs().max(y.abs()).max(z.abs())).into_iter().fold(0.0, f64::max);
    a.iter().zip(b).all(|(a, b)| (0..3).all(|k| (a[k] - b[k]).abs() <= AGREEMENT * size))
}

fn animated_nodes(document: &Document) -> impl Iterator<Item = usize> {
    let clips = (0..list(&document.json, "animations").len()).filter_map(|number| document.clip(number).ok());
    clips.flat_map(|clip| clip.channels).filter_map(|channel| match channel.target.resolve()? {
        (Subject::Node(node), Property::Translation | Property::Rotation | Property::Scale) => Some(node),
        _ => None,
    })
}

impl<'a> Rig<'a> {
    pub fn new(document: &'a Document, objects: &[Object], to_world: &Transform) -> Step<Self> {
        let (mut used, budget): (Vec<_>, _) =
            (objects.iter().filter_map(|object| skin_of(document, object)).collect(), document.fresh_budget());
        used.sort_unstable();
        used.dedup();
        let binds = used.into_iter().map(|skin| Ok((skin, inverse_binds(document, &document.skins[skin], &budget)?)));
        let (binds, count) = (binds.collect::<Step<Vec<_>>>()?, document.nodes.len());
        let mut rig = Self {
            document,
            to_model: to_world.inverse().to_columns(),
            rests: vec![IDENTITY; count],
            node_joints: vec![None; count],
            joints: Vec::new(),
            skins: HashMap::new(),
        };
        let placements = rig.find_bind_pose(&binds);
        for (skin, binds) in &binds {
            rig.bind_skin(*skin, binds, placements.get(skin).copied().unwrap_or(IDENTITY))?;
        }
        Ok(rig)
    }

    /// Goes down the hierarchy. The first joint of a skin that is met says where that skin's meshes rest, which is
    /// returned, and its other joints then rest where their inverse bind matrices put them.
    fn find_bind_pose(&mut self, binds: &[(usize, Vec<Matrix>)]) -> HashMap<usize, Matrix> {
        let (document, mut placements) = (self.document, HashMap::new());
        let (mut is_animated, mut binds_at) =
            (vec![false; document.nodes.len()], vec![Vec::new(); document.nodes.len()]);
        animated_nodes(document).filter(|node| *node < document.nodes.len()).for_each(|node| is_animated[node] = true);
        for (skin, binds) in binds {
            document.skins[*skin].joints.iter().zip(binds).for_each(|(node, bind)| binds_at[*node].push((*skin, bind)));
        }
        for &node in &document.hierarchy.order {
            let (entry, parent) = (&document.nodes[node], document.hierarchy.parents[node]);
            let above = parent.map_or(self.to_model, |parent| self.rests[parent]);
            let by_skin =
                binds_at[node].iter().find_map(|(skin, bind)| Some(product(placements.get(skin)?, &inverse(bind)?)));
            let wanted =
                by_skin.unwrap_or_else(|| product(&above, &local_matrix(entry, &NodeState::at_rest(entry).trs)));
            // A node that a scale of zero hides rests at its parent, and its joint does the hiding.
            let (rest, offset) = [wanted, above]
                .into_iter()
                .find_map(|rest| Some((rest, inverse(&rest)?)))
                .unwrap_or((IDENTITY, IDENTITY));
            for (skin, bind) in binds_at[node].iter().filter(|(_, bind)| inverse(bind).is_some()) {
                placements.entry(*skin).or_insert_with(|| product(&rest, bind));
            }
            (self.rests[node], self.node_joints[node]) = (rest, parent.and_then(|parent| self.node_joints[parent]));
            if is_animated[node] || !binds_at[node].is_empty() || rest != wanted {
                self.joints.push(Joint { node, offset, parent: self.node_joints[node] });
                self.node_joints[node] = Some(self.joints.len() - 1);
            }
        }
        placements
    }

    /// A skin that was bound in another pose than the model's gets joints of its own.
    fn bind_skin(&mut self, skin: usize, binds: &[Matrix], placement: Matrix) -> Step<()> {
        let to_skin = invertible(placement)?.inverse().to_columns();
        let joint = |(&node, bind): (&usize, &Matrix)| match self.node_joints[node] {
            Some(shared) if agree(&placement, &product(&self.rests[node], bind)) => shared,
            parent => {
                self.joints.push(Joint { node, offset: product(bind, &to_skin), parent });
                self.joints.len() - 1
            }
        };
        let joints = self.document.skins[skin].joints.iter().zip(binds).map(joint).collect();
        self.skins.insert(skin, BoundSkin { placement, joints });
        Ok(())
    }

    /// A builder with the skeleton, and a part for each object.
    pub fn builder(&self, objects: &[Object]) -> Step<ModelBuilder> {
        let parents: Vec<_> = self.joints.iter().map(|joint| joint.parent).collect();
        objects.iter().try_fold(meshblade::Model::builder().skeleton(&parents), |builder, object| {
            if let Some(skin) = skin_of(self.document, object).map(|skin| &self.skins[&skin]) {
                return Ok(builder.skinned_part(&object.mesh, invertible(skin.placement)?, &skin.joints));
            }
            let instance = object.instance.map_or(IDENTITY, |instance| instance.trs.matrix());
            let placement = invertible(product(&self.rests[object.node], &instance))?;
            Ok(match self.node_joints[object.node] {
                Some(joint) => builder.part_on_joint(&object.mesh, placement, joint),
                None => builder.part(&object.mesh, placement),
            })
        })
    }

    /// The document's present pose, for the model that was built of these objects.
    pub fn pose(&self, model: &meshblade::Model, objects: &[Object]) -> meshblade::Result<Pose> {
        let world = world_matrices(self.document);
        let matrices: Vec<_> = self
            .joints
            .iter()
            .map(|joint| product(&self.to_model, &product(&world[joint.node], &joint.offset)))
            .collect();
        let mut weights = Vec::new();
        for (part, object) in objects.iter().enumerate() {
            weights.extend(morph_weights(&self.document.states, object));
            weights.resize(model.part_morphs(part).map_or(0, |morphs| morphs.end), 0.0);
        }
        Pose::new().with_joints(&matrices)?.with_morphs(&weights)
    }
}
