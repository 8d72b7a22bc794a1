//! From the schema to the game's values. Each file checks all that the rest of the core takes for granted about its part.

mod blocks;
mod layouts;
mod links;
mod scenes;
mod shapes;

use std::sync::Arc;

use super::schema::{self, Contents};
use super::{Restored, check, fault};
use crate::collections::Id;
use crate::error::Result;
use crate::math::Transform;
use crate::mesh::{Mesh, MeshData, Pose};

pub(super) fn read(contents: Contents) -> Result<Restored> {
    let layouts = each(contents.layouts, layouts::read)?;
    let links = each(contents.links, links::read)?;
    let blocks = blocks::read(contents.blocks, &layouts)?;
    let mut shapes = Vec::new();
    for shape in contents.shapes {
        shapes.push(shapes::read(&shape, &layouts, &blocks, &links, &shapes)?);
    }
    let shared = Shared { shapes, poses: each(contents.poses, pose)? };
    Ok(Restored {
        meshes: each(contents.meshes, |mesh| shared.mesh(&mesh))?,
        scene: contents.scene.map(|scene| scenes::read(scene, &shared)).transpose()?,
        structures: each(contents.structures, scenes::read_structure)?,
        extra: contents.extra,
    })
}

/// What meshes are made of.
struct Shared {
    shapes: Vec<Arc<MeshData>>,
    poses: Vec<Pose>,
}

impl Shared {
    fn mesh(&self, stored: &schema::Mesh) -> Result<Mesh> {
        let mesh = Mesh { data: named(&self.shapes, stored.shape)?.clone(), posed: None };
        let Some(pose) = stored.pose else { return Ok(mesh) };
        let pose = named(&self.poses, pose)?;
        let has_every_joint = pose.joints.is_empty() || pose.joints.len() >= mesh.data.layout.joint_count;
        check(has_every_joint, "a pose has too few joints")?;
        mesh.in_whole_pose(pose.clone()).map_err(|_| fault("a pose does not fit its mesh"))
    }
}

fn each<Stored, T>(list: Vec<Stored>, mut read: impl FnMut(Stored) -> Result<T>) -> Result<Vec<T>> {
    let mut values = Vec::with_capacity(list.len());
    for stored in list {
        values.push(read(stored)?);
    }
    Ok(values)
}

fn named<T>(list: &[T], place: u32) -> Result<&T> {
    list.get(place.index()).ok_or(fault("it names something that it does not hold"))
}

fn are_within(numbers: &[f64], limit: f64) -> bool {
    numbers.iter().all(|number| number.abs() <= limit)
}

fn pose(schema::Pose { joints, morphs, positions }: schema::Pose) -> Result<Pose> {
    let mut singles = morphs.iter().chain(positions.as_deref().unwrap_or_default().as_flattened());
    let is_usable = are_within(joints.as_flattened().as_flattened(), 1e15) && singles.all(|x| x.abs() <= 1e15);
    check(is_usable, "a pose has a number that is out of range")?;
    Ok(Pose { joints: joints.into(), morphs: morphs.into(), positions: positions.map(Into::into) })
}

fn transform(stored: &schema::Transform) -> Result<Transform> {
    let found = Transform::from_rows(stored.rows).map_err(|_| fault("a transform is flat, or out of range"))?;
    Ok(found.rounded_as(stored.inverse, stored.determinant))
}
