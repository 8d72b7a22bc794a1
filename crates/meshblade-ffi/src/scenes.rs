//! Objects and limits.

use meshblade::{Limits, Mesh, ObjectId, Scene, Transform};

use crate::handles::{self, Entry, MeshbladeMesh, MeshbladeObject, MeshbladeScene, with_scene, with_scene_mut};
use crate::meshes::{MeshbladePose, hand_out};
use crate::pointers::{fill, growing, place, read, slice, transform};
use crate::shapes::{MeshbladeCamera, camera};
use crate::status::{MeshbladeStatus, Step, guard, invalid};

/// What stops fragments from multiplying. 0 is no limit.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeLimits {
    pub size: u32,
    /// What has been cut this often is not cut again.
    pub max_times_cut: u32,
    /// What has more vertices is not cut.
    pub max_vertices: u64,
    /// What this camera cannot see is not cut, and is retired first.
    pub visible_from: *const MeshbladeCamera,
    /// The least important pieces are retired to keep to these two. Objects that you inserted never are.
    pub max_pieces: u64,
    pub max_triangles: u64,
    /// A piece with less volume in the world is dropped.
    pub min_volume: f64,
}
growing!(MeshbladeLimits, min_volume: f64);

fn change(
    scene: MeshbladeScene,
    object: MeshbladeObject,
    work: impl FnOnce(&mut Scene, ObjectId) -> Step,
) -> MeshbladeStatus {
    guard(|| with_scene_mut(scene, |scene| work(scene, ObjectId::from_bits(object))))
}

unsafe fn insert_by(
    insert: fn(&mut Scene, Mesh, Transform) -> meshblade::Result<ObjectId>,
    scene: MeshbladeScene,
    mesh: MeshbladeMesh,
    matrix: *const f64,
    out: *mut MeshbladeObject,
) -> MeshbladeStatus {
    guard(|| {
        let (out, mesh, transform) = (place(out, "out")?, handles::mesh(mesh)?, transform(matrix)?);
        *out = with_scene_mut(scene, |scene| Ok(insert(scene, mesh, transform)?.to_bits()))?;
        Ok(())
    })
}

/// An empty scene with no limits. Release it when you are done with it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_create(out: *mut MeshbladeScene) -> MeshbladeStatus {
    guard(|| place(out, "out").map(|out| *out = handles::add(Entry::Scene(Default::default()))))
}

/// Adds an object that is visible and on layer mask 1. The scene shares the mesh, so you may release yours.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_insert(
    scene: MeshbladeScene,
    mesh: MeshbladeMesh,
    matrix: *const f64,
    out: *mut MeshbladeObject,
) -> MeshbladeStatus {
    insert_by(Scene::insert, scene, mesh, matrix, out)
}

/// The same, for a piece that was cut elsewhere or saved by itself. The budget counts it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_insert_piece(
    scene: MeshbladeScene,
    mesh: MeshbladeMesh,
    matrix: *const f64,
    out: *mut MeshbladeObject,
) -> MeshbladeStatus {
    insert_by(Scene::insert_piece, scene, mesh, matrix, out)
}

/// Every object, as after a restore. `count` is always set, and `objects` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_objects(
    scene: MeshbladeScene,
    objects: *mut MeshbladeObject,
    capacity: usize,
    count: *mut usize,
) -> MeshbladeStatus {
    let all = |scene: &Scene| Ok(scene.iter().map(|(id, _)| id.to_bits()).collect::<Vec<_>>());
    guard(|| fill(&with_scene(scene, all)?, objects, capacity, count, "objects"))
}

/// The sixteen numbers that place an object's mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_transform(
    scene: MeshbladeScene,
    object: MeshbladeObject,
    matrix: *mut f64,
) -> MeshbladeStatus {
    let columns = |scene: &Scene| Ok(scene.get(ObjectId::from_bits(object))?.mesh_to_world().to_columns());
    guard(|| {
        *place(matrix.cast(), "matrix")? = with_scene(scene, columns)?;
        Ok(())
    })
}

/// Removes an object.
#[unsafe(no_mangle)]
pub extern "C" fn meshblade_scene_remove(scene: MeshbladeScene, object: MeshbladeObject) -> MeshbladeStatus {
    change(scene, object, |scene, id| Ok(scene.remove(id).map(drop)?))
}

/// Moves an object. A piece's mesh is in its parent's space, so the matrix places that space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_set_transform(
    scene: MeshbladeScene,
    object: MeshbladeObject,
    matrix: *const f64,
) -> MeshbladeStatus {
    change(scene, object, |scene, id| Ok(scene.set_transform(id, transform(matrix)?)?))
}

/// Poses an object. It costs one box for each joint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_set_pose(
    scene: MeshbladeScene,
    object: MeshbladeObject,
    pose: *const MeshbladePose,
) -> MeshbladeStatus {
    change(scene, object, |scene, id| Ok(scene.set_pose(id, &crate::meshes::pose(pose)?)?))
}

/// Gives an object another mesh, such as its own once baked.
#[unsafe(no_mangle)]
pub extern "C" fn meshblade_scene_set_mesh(
    scene: MeshbladeScene,
    object: MeshbladeObject,
    mesh: MeshbladeMesh,
) -> MeshbladeStatus {
    change(scene, object, |scene, id| Ok(scene.set_mesh(id, handles::mesh(mesh)?)?))
}

/// Sets what an object's pieces inherit. What is not visible is never cut, and is retired first. A budget retires the
/// pieces with the least volume times importance, which starts at 1; infinity keeps a piece for good.
#[unsafe(no_mangle)]
pub extern "C" fn meshblade_scene_set_state(
    scene: MeshbladeScene,
    object: MeshbladeObject,
    layers: u32,
    is_visible: u32,
    importance: f32,
) -> MeshbladeStatus {
    change(scene, object, |scene, id| {
        let object = scene.get_mut(id)?;
        (object.layers, object.visible, object.importance) = (layers, is_visible != 0, importance);
        Ok(())
    })
}

/// A new handle to an object's mesh, as posed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_mesh(
    scene: MeshbladeScene,
    object: MeshbladeObject,
    out: *mut MeshbladeMesh,
) -> MeshbladeStatus {
    hand_out(out, || with_scene(scene, |scene| Ok(scene.get(ObjectId::from_bits(object))?.mesh().clone())))
}

/// Of some objects, such as the pieces of one cut, the one that should carry a child whose middle is at `point`, three
/// numbers in the world: the one that it is inside, or else the one whose surface is nearest. 0 if none is in the scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_carrier(
    scene: MeshbladeScene,
    objects: *const MeshbladeObject,
    object_count: usize,
    point: *const f64,
    out: *mut MeshbladeObject,
) -> MeshbladeStatus {
    guard(|| {
        let objects = slice(objects, object_count, "objects")?.iter().map(|bits| ObjectId::from_bits(*bits));
        let point = slice(point.cast::<[f64; 3]>(), 1, "point")?[0];
        let carrier = with_scene(scene, |scene| Ok(scene.carrier(objects, point)))?;
        *place(out, "out")? = carrier.map_or(0, ObjectId::to_bits);
        Ok(())
    })
}

/// They apply from the next cut.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_set_limits(
    scene: MeshbladeScene,
    limits: *const MeshbladeLimits,
) -> MeshbladeStatus {
    guard(|| {
        let (given, mut limits) = (read(limits, "limits")?, Limits::default());
        let most = |limit: u64| usize::try_from(limit).ok().filter(|limit| *limit > 0);
        limits.max_times_cut = Some(given.max_times_cut).filter(|limit| *limit > 0);
        [limits.max_vertices, limits.max_pieces, limits.max_triangles] =
            [given.max_vertices, given.max_pieces, given.max_triangles].map(most);
        limits.min_volume = Some(given.min_volume)
            .filter(|volume| *volume >= 0.0)
            .ok_or_else(|| invalid("`min_volume` is negative, or NaN"))?;
        limits.visible_from = (!given.visible_from.is_null())
            .then(|| camera(given.visible_from))
            .transpose()?
            .map(|camera| camera.frustum());
        with_scene_mut(scene, |scene| {
            *scene.limits_mut() = limits;
            Ok(())
        })
    })
}
