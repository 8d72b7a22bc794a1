//! Building, describing and posing meshes.

use std::ffi::c_void;

use meshblade::{Attribute, Indices, Mesh, Pose};

use crate::handles::{self, Entry, MeshbladeMesh};
use crate::pointers::{growing, place, read, slice, write};
use crate::status::{MeshbladeStatus, Step, guard, invalid};
use crate::streams::MeshbladeStream;

/// The arrays of a mesh. Only positions are required.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeMeshSource {
    pub size: u32,
    /// Bytes in an index: 2 or 4, or 0 for every three vertices in turn.
    pub index_size: u32,
    pub indices: *const c_void,
    pub index_count: usize,
    pub vertex_count: usize,
    pub streams: *const MeshbladeStream,
    pub stream_count: usize,
    /// Where each submesh's indices end. With none there is one submesh.
    pub submesh_ends: *const u32,
    pub submesh_count: usize,
    /// 1 also welds the vertices of an open mesh that differ only by rounding, as along a generated sphere's seam.
    pub mend_seams: usize,
}
growing!(MeshbladeMeshSource, mend_seams: usize);

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeMeshInfo {
    pub size: u32,
    pub triangle_count: u32,
    /// Some may be empty in a piece.
    pub submesh_count: u32,
    /// Where caps go by default: after the source mesh's last submesh, however often it is cut.
    pub cap_submesh: u32,
    pub times_cut: u32,
    pub is_closed: u32,
    pub min: [f64; 3],
    pub max: [f64; 3],
}
growing!(MeshbladeMeshInfo, max: [f64; 3]);

/// Joints and morph weights, or replaced positions. With none of them it is the rest pose.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladePose {
    pub size: u32,
    /// A matrix for each joint, from the mesh's rest space to its posed space.
    pub joints: *const f32,
    pub joint_count: usize,
    pub morph_weights: *const f32,
    pub morph_count: usize,
    /// Three numbers for each vertex that an uncut mesh was built from, as for cloth.
    pub positions: *const f32,
    pub position_count: usize,
}
growing!(MeshbladePose, position_count: usize);

pub(crate) unsafe fn pose(pose: *const MeshbladePose) -> Step<Pose> {
    let pose = read(pose, "pose")?;
    if pose.position_count > 0 {
        return Ok(Pose::from_positions(slice(pose.positions.cast(), pose.position_count, "positions")?)?);
    }
    let joints = slice(pose.joints.cast::<[[f32; 4]; 4]>(), pose.joint_count, "joints")?;
    Ok(Pose::new().with_joints(joints)?.with_morphs(slice(pose.morph_weights, pose.morph_count, "morph_weights")?)?)
}

pub(crate) unsafe fn hand_out(out: *mut MeshbladeMesh, make: impl FnOnce() -> Step<Mesh>) -> MeshbladeStatus {
    guard(|| {
        let out = place(out, "out")?;
        *out = 0;
        *out = handles::add(Entry::Mesh(make()?));
        Ok(())
    })
}

unsafe fn build(source: MeshbladeMeshSource) -> Step<Mesh> {
    let streams = slice(source.streams, source.stream_count, "streams")?.iter();
    let arrays = streams
        .map(|stream| Ok((stream.kind()?, stream.width as usize, stream.read(source.vertex_count)?)))
        .collect::<Step<Vec<_>>>()?;
    let positions = arrays.iter().find(|array| array.0 == Attribute::Position && array.1 == 3);
    let positions = positions.ok_or_else(|| invalid("a mesh needs a stream of positions, with a width of 3"))?;
    let indices = match source.index_size {
        0 if source.index_count == 0 => Indices::None,
        2 => Indices::U16(slice(source.indices.cast(), source.index_count, "indices")?),
        4 => Indices::U32(slice(source.indices.cast(), source.index_count, "indices")?),
        _ => return Err(invalid("`index_size` must be 2 or 4, or 0 with no indices")),
    };
    let ends = slice(source.submesh_ends, source.submesh_count, "submesh_ends")?;
    let triangles =
        |(end, start): (&u32, &u32)| Some(end.checked_sub(*start).filter(|count| count % 3 == 0)? as usize / 3);
    let counts: Option<Vec<_>> = ends.iter().zip([&0].into_iter().chain(ends)).map(triangles).collect();
    let counts = counts.ok_or_else(|| invalid("`submesh_ends` must rise, by whole triangles"))?;
    let builder = Mesh::builder(positions.2.as_chunks().0, indices).mend_seams(source.mend_seams != 0);
    let builder = arrays
        .iter()
        .fold(builder, |builder, (attribute, width, values)| builder.attribute(*attribute, *width, values));
    Ok(if counts.is_empty() { builder } else { builder.submeshes(&counts) }.build()?)
}

/// Checks and copies the arrays, and builds the tree. Release the mesh when you are done with it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_mesh_create(
    source: *const MeshbladeMeshSource,
    out: *mut MeshbladeMesh,
) -> MeshbladeStatus {
    hand_out(out, || build(read(source, "source")?))
}

/// Another handle to the same mesh, as for keeping a piece. It copies nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_mesh_retain(mesh: MeshbladeMesh, out: *mut MeshbladeMesh) -> MeshbladeStatus {
    hand_out(out, || handles::mesh(mesh))
}

/// The same mesh in a pose, which picks, cuts, mass and hulls follow. No vertex is skinned until a query reaches it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_mesh_posed(
    mesh: MeshbladeMesh,
    pose: *const MeshbladePose,
    out: *mut MeshbladeMesh,
) -> MeshbladeStatus {
    hand_out(out, || Ok(handles::mesh(mesh)?.posed(&self::pose(pose)?)?))
}

/// A rigid mesh in the shape of this one's pose, with no skin and no morph targets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_mesh_baked(mesh: MeshbladeMesh, out: *mut MeshbladeMesh) -> MeshbladeStatus {
    hand_out(out, || Ok(handles::mesh(mesh)?.try_baked()?))
}

/// Its counts, and the box around it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_mesh_info(mesh: MeshbladeMesh, info: *mut MeshbladeMeshInfo) -> MeshbladeStatus {
    guard(|| {
        let mesh = handles::mesh(mesh)?;
        let found = MeshbladeMeshInfo {
            size: 0,
            triangle_count: mesh.triangle_count() as u32,
            submesh_count: mesh.submesh_count() as u32,
            cap_submesh: mesh.cap_submesh() as u32,
            times_cut: mesh.times_cut(),
            is_closed: mesh.is_closed().into(),
            min: mesh.bounds().min,
            max: mesh.bounds().max,
        };
        write(info, found, "info")
    })
}

/// Each joint's share of the surface, by joint number. `count` is always set, and `shares` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_mesh_joint_shares(
    mesh: MeshbladeMesh,
    shares: *mut f64,
    capacity: usize,
    count: *mut usize,
) -> MeshbladeStatus {
    guard(|| {
        let found = handles::mesh(mesh)?.joint_shares();
        let mut all = vec![0.0; found.iter().map(|share| share.0 + 1).max().unwrap_or(0)];
        found.into_iter().for_each(|(joint, share)| all[joint] = share);
        crate::pointers::fill(&all, shares, capacity, count, "shares")
    })
}
