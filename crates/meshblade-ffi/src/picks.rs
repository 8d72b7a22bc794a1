//! Rays and hits.

use meshblade::{Faces, Hit, Query, Ray, SceneHit};

use crate::handles::{self, MeshbladeMesh, MeshbladeObject, MeshbladeScene, with_scene};
use crate::pointers::{growing, place, read, room, size_in, write, write_sized, zeroed};
use crate::shapes::{MeshbladeCamera, all_if_zero};
use crate::status::{MeshbladeStatus, Step, choose, guard, invalid};

/// The points `origin + t * direction`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeRay {
    pub size: u32,
    /// MESHBLADE_BOTH, MESHBLADE_FRONT or MESHBLADE_BACK.
    pub faces: u32,
    pub origin: [f64; 3],
    pub direction: [f64; 3],
    pub min_t: f64,
    /// 0 is no end.
    pub max_t: f64,
    /// A thick ray reaches `radius + growth * t` to each side.
    pub radius: f64,
    pub growth: f64,
    /// In a scene, hits only objects on one of these layers. 0 is all.
    pub layers: u32,
    /// It must be 0.
    pub reserved: u32,
}
growing!(MeshbladeRay, reserved: u32);

/// In the ray's space. A miss is all zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeHit {
    pub size: u32,
    pub is_hit: u32,
    /// Its number in the source mesh, for a piece too. -1 on a cap.
    pub triangle: i32,
    pub submesh: u32,
    pub object: MeshbladeObject,
    pub t: f64,
    pub point: [f64; 3],
    /// For shading: interpolated and posed.
    pub normal: [f64; 3],
    pub face_normal: [f64; 3],
    pub barycentric: [f64; 2],
    /// UV set 0.
    pub uv: [f32; 2],
    /// The part of a model.
    pub part: u64,
    /// For a sweep that starts in the surface, how deep.
    pub depth: f64,
}
growing!(MeshbladeHit, uv: [f32; 2]);

unsafe fn query(ray: *const MeshbladeRay) -> Step<Query> {
    let given = read(ray, "ray")?;
    let ray = Ray::new(given.origin, given.direction)?
        .between(given.min_t, if given.max_t == 0.0 { f64::INFINITY } else { given.max_t })?;
    choose(&[()], given.reserved, "value of `reserved`")?;
    let faces = choose(&[Faces::Both, Faces::Front, Faces::Back], given.faces, "choice of faces")?;
    Ok(Query::from(ray).faces(faces).layers(all_if_zero(given.layers)).thick(given.radius, given.growth)?)
}

fn describe(hit: &Hit<'_>, object: MeshbladeObject) -> MeshbladeHit {
    MeshbladeHit {
        size: 0,
        is_hit: 1,
        triangle: hit.triangle().map_or(-1, |number| number as i32),
        submesh: hit.submesh() as u32,
        object,
        t: hit.t(),
        point: hit.point(),
        normal: hit.normal(),
        face_normal: hit.face_normal(),
        barycentric: hit.barycentric(),
        uv: hit.uv(0).unwrap_or_default(),
        part: hit.part() as u64,
        depth: 0.0,
    }
}

pub(crate) fn describe_in_scene(hit: &SceneHit<'_>) -> MeshbladeHit {
    describe(hit, hit.object.to_bits())
}

/// Sets `count`, and then fills `hits` unless it is null. The first one's `size` is that of all.
pub(crate) unsafe fn list(found: &[SceneHit<'_>], hits: *mut MeshbladeHit, capacity: usize, count: *mut usize) -> Step {
    *place(count, "count")? = found.len();
    if !hits.is_null() && !found.is_empty() {
        room(found.len(), capacity, "hits")?;
        let size = size_in(hits, "hits")?;
        for (at, hit) in found.iter().enumerate() {
            write_sized(hits.wrapping_byte_add(at * size), size, describe_in_scene(hit));
        }
    }
    Ok(())
}

/// The ray through a pixel, as thick as a circle of `radius` pixels, and with a unit direction.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_camera_ray(
    camera: *const MeshbladeCamera,
    x: f64,
    y: f64,
    radius: f64,
    ray: *mut MeshbladeRay,
) -> MeshbladeStatus {
    guard(|| {
        let query = crate::shapes::camera(camera)?.finger([x, y], radius)?;
        let (line, [radius, growth]) = (query.ray(), query.thickness());
        let ([min_t, max_t], origin, direction) = (line.range(), line.origin(), line.direction());
        write(ray, MeshbladeRay { origin, direction, min_t, max_t, radius, growth, ..zeroed() }, "ray")
    })
}

/// The nearest hit, in the mesh's own space. A miss is no error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_mesh_pick(
    mesh: MeshbladeMesh,
    ray: *const MeshbladeRay,
    hit: *mut MeshbladeHit,
) -> MeshbladeStatus {
    guard(|| write(hit, handles::mesh(mesh)?.pick(query(ray)?).map_or_else(zeroed, |found| describe(&found, 0)), "hit"))
}

/// The nearest hit, in the world. A miss is no error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_pick(
    scene: MeshbladeScene,
    ray: *const MeshbladeRay,
    hit: *mut MeshbladeHit,
) -> MeshbladeStatus {
    guard(|| {
        with_scene(scene, |scene| {
            write(hit, scene.pick(query(ray)?).as_ref().map_or_else(zeroed, describe_in_scene), "hit")
        })
    })
}

/// Every hit, nearest first. `count` is always set. `hits` may be null; otherwise set the `size` of the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_pick_all(
    scene: MeshbladeScene,
    ray: *const MeshbladeRay,
    hits: *mut MeshbladeHit,
    capacity: usize,
    count: *mut usize,
) -> MeshbladeStatus {
    let work = |scene: &meshblade::Scene| {
        let mut found = Vec::new();
        scene.pick_all(query(ray)?, &mut found);
        list(&found, hits, capacity, count)
    };
    guard(|| with_scene(scene, work))
}

/// The nearest hit of each of many rays, which is quicker than one by one. Set the `size` of every ray, and of the first hit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_pick_batch(
    scene: MeshbladeScene,
    rays: *const MeshbladeRay,
    count: usize,
    hits: *mut MeshbladeHit,
) -> MeshbladeStatus {
    let work = |scene: &meshblade::Scene| {
        let (ray_size, hit_size) = (size_in(rays, "rays")?, size_in(hits, "hits")?);
        let sized = |at: usize| {
            let ray = rays.wrapping_byte_add(at * ray_size);
            if size_in(ray, "rays")? == ray_size { query(ray) } else { Err(invalid("the rays differ in `size`")) }
        };
        scene.pick_each(&(0..count).map(sized).collect::<Step<Vec<_>>>()?, |at, found| {
            let hit = found.as_ref().map_or_else(zeroed, describe_in_scene);
            write_sized(hits.wrapping_byte_add(at * hit_size), hit_size, hit);
        });
        Ok(())
    };
    guard(|| with_scene(scene, |scene| if count == 0 { Ok(()) } else { work(scene) }))
}
