//! All the meshes below a root as one solid, with the nodes that place and move them.

use std::hash::{BuildHasher, Hash, Hasher};

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use meshblade::{Rig, RigJoint};

use super::hierarchy::Hierarchy;
use crate::convert::{Gathered, GatheredModel, ModelPart, Mount, Unusable};

struct Node {
    entity: Entity,
    parent: Option<usize>,
    local: Mat4,
    is_joint: bool,
}

struct Skin {
    nodes: Vec<usize>,
    inverse_binds: AssetId<SkinnedMeshInverseBindposes>,
}

struct Fixing {
    mount: Mount,
    is_mirrored: bool,
    inside: Option<Handle<StandardMaterial>>,
}

/// How the parts of a solid make one model. Its space is the root's.
#[derive(Default)]
pub struct Whole {
    /// The root, and then each after its parent.
    nodes: Vec<Node>,
    skins: Vec<Skin>,
    /// For each part.
    fixings: Vec<Fixing>,
    is_character: bool,
    /// Once the model is built, if it has joints: what poses it, and draws the body that a cut leaves.
    pub skin: Option<SkinnedMesh>,
}

/// Numbers nodes as they are first needed.
struct Survey<'a, 'w, 's> {
    hierarchy: &'a Hierarchy<'w, 's>,
    root: Entity,
    bones: EntityHashSet,
    moved: &'a EntityHashSet,
    numbers: EntityHashMap<usize>,
    whole: Whole,
}

impl Survey<'_, '_, '_> {
    fn in_root(&self, entity: Entity) -> Mat4 {
        self.hierarchy.in_world(self.root).inverse() * self.hierarchy.in_world(entity)
    }

    fn number(&mut self, entity: Entity) -> usize {
        if let Some(number) = self.numbers.get(&entity) {
            return *number;
        }
        let node = match self.hierarchy.parent(entity) {
            _ if entity == self.root => Node { entity, parent: None, local: Mat4::IDENTITY, is_joint: false },
            // A skeleton need not be below the root.
            None => Node { entity, parent: None, local: self.in_root(entity), is_joint: true },
            Some(parent) => {
                let is_animated = self.bones.contains(&entity) || self.hierarchy.is_animated(entity);
                self.whole.is_character |= is_animated;
                let (local, is_joint) = (self.hierarchy.local(entity), is_animated || self.moved.contains(&entity));
                Node { entity, parent: Some(self.number(parent)), local, is_joint }
            }
        };
        self.numbers.insert(entity, self.whole.nodes.len());
        self.whole.nodes.push(node);
        self.whole.nodes.len() - 1
    }

    fn add_part(&mut self, mesh: Entity) {
        let (mount, is_mirrored) = match self.hierarchy.skin(mesh) {
            Some(skin) => {
                let nodes = skin.joints.iter().map(|joint| self.number(*joint)).collect();
                self.whole.skins.push(Skin { nodes, inverse_binds: skin.inverse_bindposes.id() });
                self.whole.is_character = true;
                (Mount::Skin(self.whole.skins.len() - 1), false)
            }
            None => (Mount::Node(self.number(mesh)), self.in_root(mesh).determinant() < 0.0),
        };
        self.whole.fixings.push(Fixing { mount, is_mirrored, inside: self.hierarchy.inside(self.root, mesh) });
    }
}

fn columns(matrix: &Mat4) -> [[f64; 4]; 4] {
    matrix.as_dmat4().to_cols_array_2d()
}

impl Whole {
    /// `moved` has the nodes that the game itself has been seen to move. They are joints too.
    pub fn of(hierarchy: &Hierarchy<'_, '_>, root: Entity, meshes: &[Entity], moved: &EntityHashSet) -> Self {
        let skins = meshes.iter().filter_map(|mesh| hierarchy.skin(*mesh));
        let bones = skins.flat_map(|skin| &skin.joints).copied().collect();
        let mut survey = Survey { hierarchy, root, bones, moved, numbers: default(), whole: default() };
        survey.number(root);
        meshes.iter().for_each(|mesh| survey.add_part(*mesh));
        survey.whole
    }

    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.nodes.iter().map(|node| node.entity)
    }

    /// The nodes that the model takes to be fixed, and that have moved since.
    pub fn strays(&self, hierarchy: &Hierarchy<'_, '_>) -> Vec<Entity> {
        let fixed = self.nodes[1..].iter().filter(|node| !node.is_joint);
        fixed.filter(|node| hierarchy.local(node.entity) != node.local).map(|node| node.entity).collect()
    }

    /// What the model depends on beside its meshes. Copies of a character are equal in it, whatever their poses.
    pub fn signature(&self) -> u64 {
        let mut hasher = FixedHasher.build_hasher();
        for node in &self.nodes {
            (node.parent, (!node.is_joint).then(|| node.local.to_cols_array().map(f32::to_bits))).hash(&mut hasher);
        }
        self.skins.iter().for_each(|skin| (&skin.nodes, skin.inverse_binds).hash(&mut hasher));
        self.fixings.iter().for_each(|part| (part.mount, part.is_mirrored, &part.inside).hash(&mut hasher));
        self.is_character.hash(&mut hasher);
        hasher.finish()
    }

    /// `None` until the skins' assets are loaded.
    pub fn rig(&self, binds: Option<&Assets<SkinnedMeshInverseBindposes>>) -> Option<meshblade::Result<Rig>> {
        let joints = |skin: &Skin| -> Option<Vec<_>> {
            Some(skin.nodes.iter().copied().zip(binds?.get(skin.inverse_binds)?.iter().map(columns)).collect())
        };
        let (skins, mut rig) = (self.skins.iter().map(joints).collect::<Option<Vec<_>>>()?, Rig::new());
        let added = (self.nodes.iter())
            .try_for_each(|node| rig.add_node(node.parent, columns(&node.local), node.is_joint).map(drop))
            .and_then(|()| skins.iter().try_for_each(|joints| rig.add_skin(joints).map(drop)));
        Some(added.map(|()| rig))
    }

    /// A fault comes with the place of the part that has it.
    pub fn gather(&self, rig: Rig, meshes: &[&Mesh]) -> Result<GatheredModel, (usize, Unusable)> {
        let mut parts: Vec<ModelPart> = Vec::new();
        for (at, (asset, fixing)) in meshes.iter().zip(&self.fixings).enumerate() {
            let mut mesh = parts.last().map_or_else(Gathered::default, |last| last.mesh.sibling());
            mesh.add(asset).map_err(|why| (at, why))?;
            let Fixing { mount, is_mirrored, .. } = *fixing;
            parts.push(ModelPart { mesh, mount, is_mirrored, inside: fixing.inside.clone() });
        }
        Ok(GatheredModel { rig, parts, is_character: self.is_character })
    }

    /// The last joint is the root itself, for the parts that never move.
    pub fn bind(&mut self, joints: &[RigJoint], assets: &mut Assets<SkinnedMeshInverseBindposes>) {
        let binds = joints.iter().map(|joint| bevy::math::DMat4::from_cols_array_2d(&joint.inverse_bind).as_mat4());
        self.skin = (!joints.is_empty()).then(|| SkinnedMesh {
            inverse_bindposes: assets.add(binds.chain([Mat4::IDENTITY]).collect::<Vec<_>>()),
            joints: joints.iter().map(|joint| joint.node).chain([0]).map(|node| self.nodes[node].entity).collect(),
        });
    }
}
