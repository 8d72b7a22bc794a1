//! Questions about a scene that are not rays. Each is about the objects on one of `layers`, or with 0 about all.

use meshblade::{Bounds, Capsule, Decal, DecalBox, ObjectId, Scene, SceneSearch, Sweep, Transform, Volume};

use crate::handles::{self, Entry, MeshbladeMesh, MeshbladeObject, MeshbladeScene, with_scene};
use crate::picks::{MeshbladeHit, describe_in_scene, list};
use crate::pointers::{columns, fill, numbers, place, slice, write, zeroed};
use crate::shapes::{MeshbladeCamera, all_if_zero};
use crate::status::{MeshbladeStatus, Step, guard, invalid};

fn ask(
    scene: MeshbladeScene,
    layers: u32,
    question: impl FnOnce(&Scene, SceneSearch<'_, '_>) -> Step,
) -> MeshbladeStatus {
    guard(|| with_scene(scene, |scene| question(scene, scene.search().layers(all_if_zero(layers)))))
}

fn capsule([a, b, c, x, y, z, radius]: [f64; 7]) -> Step<Capsule> {
    Ok(Capsule::new([a, b, c], [x, y, z], radius)?)
}

fn volume(given: &[f64]) -> Step<Volume> {
    let cuboid =
        |[a, b, c, x, y, z]: [f64; 6], placement| Volume::cuboid(Bounds { min: [a, b, c], max: [x, y, z] }, &placement);
    Ok(match given.split_first_chunk() {
        Some((&[a, b, c, x, y, z], &[radius])) => capsule([a, b, c, x, y, z, radius])?.into(),
        Some((corners, [])) => cuboid(*corners, Transform::IDENTITY)?,
        Some((corners, matrix)) if matrix.len() == 16 => cuboid(*corners, Transform::from_columns(columns(matrix))?)?,
        _ => return Err(invalid(format!("no volume has {} numbers", given.len()))),
    })
}

/// The nearest point of any surface on one of `layers`, or with 0 on any, as in all these searches. Its `t` is its distance,
/// which is at most `within`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_nearest(
    scene: MeshbladeScene,
    layers: u32,
    point: *const f64,
    within: f64,
    hit: *mut MeshbladeHit,
) -> MeshbladeStatus {
    ask(scene, layers, |_, search| {
        let found = search.nearest(numbers::<3>(point, "point")?, within)?;
        write(hit, found.as_ref().map_or_else(zeroed, describe_in_scene), "hit")
    })
}

/// 1 or 0, by winding number, so open and overlapping art has an answer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_is_inside(
    scene: MeshbladeScene,
    layers: u32,
    point: *const f64,
    out: *mut u32,
) -> MeshbladeStatus {
    ask(scene, layers, |_, search| {
        *place(out, "out")? = search.is_inside(numbers::<3>(point, "point")?)?.into();
        Ok(())
    })
}

/// The distance to the nearest surface, which is negative inside.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_signed_distance(
    scene: MeshbladeScene,
    layers: u32,
    point: *const f64,
    out: *mut f64,
) -> MeshbladeStatus {
    ask(scene, layers, |_, search| {
        *place(out, "out")? = search.signed_distance(numbers::<3>(point, "point")?)?;
        Ok(())
    })
}

/// Where a capsule first touches on its way. It is seven numbers: two ends, which for a ball are equal, and a radius.
/// The hit's `t` is the distance that was gone, and its `normal` the one to slide by.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_sweep(
    scene: MeshbladeScene,
    layers: u32,
    body: *const f64,
    direction: *const f64,
    distance: f64,
    hit: *mut MeshbladeHit,
) -> MeshbladeStatus {
    ask(scene, layers, |_, search| {
        let sweep = Sweep::new(capsule(numbers(body, "body")?)?, numbers::<3>(direction, "direction")?, distance)?;
        let found = search.sweep(&sweep).map_or_else(zeroed, |touch| MeshbladeHit {
            normal: touch.normal,
            depth: touch.depth,
            ..describe_in_scene(&touch.hit)
        });
        write(hit, found, "hit")
    })
}

/// A hit for each triangle in a volume: a capsule's seven numbers, or a box's least and greatest corners and then its matrix if
/// it has one. The hits are given as by meshblade_scene_pick_all().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_overlapping(
    scene: MeshbladeScene,
    layers: u32,
    region: *const f64,
    number_count: usize,
    hits: *mut MeshbladeHit,
    capacity: usize,
    count: *mut usize,
) -> MeshbladeStatus {
    ask(scene, layers, |_, search| {
        let mut found = Vec::new();
        search.overlapping(volume(slice(region, number_count, "region")?)?, &mut found);
        list(&found, hits, capacity, count)
    })
}

/// The same for each triangle that is drawn within a loop of pixels, or within the box between two.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_select(
    scene: MeshbladeScene,
    layers: u32,
    camera: *const MeshbladeCamera,
    pixels: *const f64,
    pixel_count: usize,
    visible_only: u32,
    hits: *mut MeshbladeHit,
    capacity: usize,
    count: *mut usize,
) -> MeshbladeStatus {
    ask(scene, layers, |_, search| {
        let (camera, mut found) = (crate::shapes::camera(camera)?, Vec::new());
        let lasso = match slice(pixels.cast::<[f64; 2]>(), pixel_count, "pixels")? {
            [from, to] => camera.marquee(*from, *to),
            path => camera.lasso(path),
        }?;
        search.select(&if visible_only == 0 { lasso } else { lasso.visible_only()? }, &mut found);
        list(&found, hits, capacity, count)
    })
}

/// The others whose surfaces cross or touch an object's. `count` is always set, and `objects` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_objects_touching(
    scene: MeshbladeScene,
    layers: u32,
    object: MeshbladeObject,
    objects: *mut MeshbladeObject,
    capacity: usize,
    count: *mut usize,
) -> MeshbladeStatus {
    ask(scene, layers, |scene, search| {
        let mut found = Vec::new();
        search.objects_touching(&scene.get(ObjectId::from_bits(object))?.search(), &mut found);
        let others: Vec<_> = found.into_iter().map(ObjectId::to_bits).filter(|other| *other != object).collect();
        fill(&others, objects, capacity, count, "objects")
    })
}

/// An object's triangles under a box that throws a picture, as a mesh in the object's own space and pose; or 0 if there are none.
/// Its UV set 0 is the picture's, with v = 0 at the top. The decal box is four vectors: its centre, direction and up; and its
/// width, height and depth. Faces that turn away by over `widest_angle` radians get nothing, and 0 is a right angle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_scene_decal(
    scene: MeshbladeScene,
    object: MeshbladeObject,
    decal_box: *const f64,
    widest_angle: f64,
    out: *mut MeshbladeMesh,
) -> MeshbladeStatus {
    ask(scene, 0, |scene, _| {
        let [center, direction, up, size] = slice(decal_box.cast::<[[f64; 3]; 4]>(), 1, "decal_box")?[0];
        let decal_box = DecalBox::new(center, direction, up, size)?;
        let decal_box = if widest_angle == 0.0 { decal_box } else { decal_box.widest_angle(widest_angle)? };
        let (out, object, mut decal) = (place(out, "out")?, scene.get(ObjectId::from_bits(object))?, Decal::new());
        object.search().decal(&decal_box, &mut decal);
        *out = if decal.is_empty() { 0 } else { handles::add(Entry::Mesh(decal.to_mesh(object.mesh())?)) };
        Ok(())
    })
}
