//! Gathers a model's parts, and checks them.

use std::sync::Arc;

use super::Model;
use super::merge::merge;
use crate::edit::{ask_for_links, links_of};
use crate::error::{Error, Result, require};
use crate::math::Transform;
use crate::mesh::{Layout, LinkCache, Mesh};

#[derive(Clone, Debug)]
pub(super) struct Part {
    pub mesh: Mesh,
    pub placement: Transform,
    /// The model's joint for each of its own. A rigid part has one, or none if it is fixed.
    pub joints: Vec<usize>,
    pub is_skinned: bool,
}

/// Gathers a model's parts, which are numbered in the order in which they are added.
///
/// Each is an uncut mesh, taken at rest. Its `placement` puts it in the model's space, with the skeleton in its bind pose.
/// What holds the model together is found there, so limbs should not touch. The parts' [insides](Mesh::with_insides)
/// become the model's, in order.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ModelBuilder {
    parts: Vec<Part>,
    joint_parents: Vec<Option<usize>>,
    threads: usize,
}

impl ModelBuilder {
    /// The model's joints, as each one's parent. A pose needs a matrix for each.
    pub fn skeleton(self, parents: &[Option<usize>]) -> Self {
        Self { joint_parents: parents.to_vec(), ..self }
    }

    /// A part that no joint moves.
    pub fn part(self, mesh: &Mesh, placement: Transform) -> Self {
        self.with(mesh, placement, &[], false)
    }

    /// A rigid part that follows one joint, as a sword does.
    pub fn part_on_joint(self, mesh: &Mesh, placement: Transform, joint: usize) -> Self {
        self.with(mesh, placement, &[joint], false)
    }

    /// A skinned part, with the model's joint for each of its own.
    pub fn skinned_part(self, mesh: &Mesh, placement: Transform, joints: &[usize]) -> Self {
        self.with(mesh, placement, joints, true)
    }

    fn with(mut self, mesh: &Mesh, placement: Transform, joints: &[usize], is_skinned: bool) -> Self {
        self.parts.push(Part { mesh: mesh.at_rest(), placement, joints: joints.to_vec(), is_skinned });
        self
    }

    /// Builds a large tree on up to this many threads. The model is the same.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Merges the parts, joins open ones where their rims meet, and finds what holds them together.
    pub fn build(self) -> Result<Model> {
        self.check()?;
        let mesh = merge(&self.parts, self.joint_parents)?.into_mesh(None, self.threads);
        ask_for_links(&mesh.data)?;
        let mut data = mesh.data.with_layout(Layout::clone(&mesh.data.layout));
        data.links = LinkCache::inheriting((!data.is_one_shell).then(|| links_of(&mesh.data, 0.0)));
        Ok(Model(Mesh { data: Arc::new(data), posed: None }))
    }

    fn check(&self) -> Result<()> {
        let joint_count = self.joint_parents.len();
        if self.parts.is_empty() {
            return Err(Error::NoTriangles);
        } else if joint_count > u16::MAX.into() {
            return Err(Error::TooMany { what: "joints", limit: u16::MAX.into() });
        }
        require(
            self.joint_parents.iter().flatten().all(|parent| *parent < joint_count),
            "model",
            "a joint's parent is not in its skeleton",
        )?;
        for Part { mesh, joints, is_skinned, .. } in &self.parts {
            let layout = &mesh.data.layout;
            require(mesh.times_cut() == 0 && layout.model.is_none(), "model", "a part is a piece, or a model itself")?;
            require(
                joints.iter().all(|joint| *joint < joint_count),
                "model",
                "a part names a joint that is not in its skeleton",
            )?;
            require(!is_skinned || layout.influences > 0, "model", "a skinned part's mesh has no skin")?;
            require(
                !is_skinned || joints.len() >= layout.joint_count,
                "model",
                "a part has fewer joints than its skin uses",
            )?;
        }
        Ok(())
    }
}
