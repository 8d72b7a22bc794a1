//! Many parts as one mesh, and insides.

use meshblade::Rig;

use crate::handles::{self, MeshbladeMesh};
use crate::meshes::hand_out;
use crate::pointers::{columns, fill, slice};
use crate::status::{MeshbladeStatus, Step};

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeNode {
    /// An earlier node, or -1.
    pub parent: i32,
    /// 1 if it moves and is in no skin, as a turret does.
    pub is_animated: u32,
    /// It places the node in its parent, or else in the model's space.
    pub matrix: [f64; 16],
}

/// A joint's matrix in a pose is its node's in the model's space, times `inverse_bind`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeRigJoint {
    pub node: u64,
    pub inverse_bind: [f64; 16],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladePart {
    /// It must be uncut.
    pub mesh: MeshbladeMesh,
    /// For a rigid part, the node in whose space it is.
    pub node: u64,
    /// For a skinned one, its joints.
    pub joints: *const MeshbladeRigJoint,
    pub joint_count: usize,
}

unsafe fn add_part(rig: &mut Rig, part: &MeshbladePart) -> Step {
    let (mesh, joints) = (handles::mesh(part.mesh)?, slice(part.joints, part.joint_count, "joints")?);
    let place = |node: u64| usize::try_from(node).unwrap_or(usize::MAX);
    if joints.is_empty() {
        return Ok(rig.add_part(&mesh, place(part.node), meshblade::Transform::IDENTITY.to_columns())?);
    }
    let binds: Vec<_> = joints.iter().map(|joint| (place(joint.node), columns(&joint.inverse_bind))).collect();
    let skin = rig.add_skin(&binds)?;
    Ok(rig.add_skinned_part(&mesh, skin)?)
}

/// One mesh of many parts, with all their submeshes and morph targets in order. Its pieces keep what floats, and their caps
/// have the colours of their own shells.
///
/// `joints` gets its skeleton, which has at most one for each node and each part's joint; `joint_count` is always set.
/// One more joint follows those, for the parts that never move, and a pose need not give it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_model_create(
    nodes: *const MeshbladeNode,
    node_count: usize,
    parts: *const MeshbladePart,
    part_count: usize,
    joints: *mut MeshbladeRigJoint,
    capacity: usize,
    joint_count: *mut usize,
    out: *mut MeshbladeMesh,
) -> MeshbladeStatus {
    hand_out(out, || {
        let mut rig = Rig::new();
        for node in slice(nodes, node_count, "nodes")? {
            rig.add_node(usize::try_from(node.parent).ok(), columns(&node.matrix), node.is_animated != 0)?;
        }
        slice(parts, part_count, "parts")?.iter().try_for_each(|part| add_part(&mut rig, part))?;
        let (model, skeleton) = rig.build()?;
        let described = |joint: &meshblade::RigJoint| MeshbladeRigJoint {
            node: joint.node as u64,
            inverse_bind: std::array::from_fn(|k| joint.inverse_bind[k / 4][k % 4]),
        };
        fill(&skeleton.iter().map(described).collect::<Vec<_>>(), joints, capacity, joint_count, "joints")?;
        Ok(model.into())
    })
}

/// The same uncut mesh, in which the caps of `submeshes[i]` go to the submesh `cap_submesh + 1 + i`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_mesh_with_insides(
    mesh: MeshbladeMesh,
    submeshes: *const u32,
    count: usize,
    out: *mut MeshbladeMesh,
) -> MeshbladeStatus {
    hand_out(out, || {
        let submeshes: Vec<_> = slice(submeshes, count, "submeshes")?.iter().map(|at| *at as usize).collect();
        Ok(handles::mesh(mesh)?.with_insides(&submeshes)?)
    })
}
