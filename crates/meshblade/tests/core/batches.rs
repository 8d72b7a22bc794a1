use meshblade::{Bounds, Camera, Faces, Hit, Mesh, Projection, Query, Ray, Scene, Transform};
use meshblade_testkit::shapes::{bumpy_sphere, cube, cuboid, voxels};
use meshblade_testkit::vector::{length, mix};
use meshblade_testkit::{Random, Soup};

use crate::for_seeds;
use crate::subjects::{any_mesh, any_transform, crowd};

/// A camera's rays by rows, from near or far, and then rays that have nothing in common.
fn any_rays(random: &mut Random, bounds: &Bounds) -> Vec<Ray> {
    let (size, away, target) =
        (length(bounds.size()), random.choose(&[0.2, 1.0, 8.0, 1e4, 1e8]), random.within(bounds, 0.7));
    let back = [random.direction(), [0.0, 0.0, 1.0], [-1.0, 0.0, 1.0]][random.below(3)];
    let zoom = random.choose(&[1.0, 0.1]);
    let projection =
        random.choose(&[Projection::Perspective(0.5 * zoom / away), Projection::Orthographic(zoom * size)]);
    let camera =
        Camera::look_at(mix(target, 1.0, back, away * size), target, [0.0, 1.0, 0.0], projection, [48, 16]).unwrap();
    let mut rays: Vec<_> = (0..48 * 16).map(|at| camera.ray([at % 48, at / 48])).collect();
    rays.extend((0..random.below(400)).map(|_| random.ray_into(bounds)));
    rays
}

/// A few of them are shortened, slowed, thick, one-sided or on one layer.
fn any_queries(random: &mut Random, bounds: &Bounds) -> Vec<Query> {
    let (size, rarity) = (length(bounds.size()), random.choose(&[7, 60, 100_000]));
    let varied = |ray: Ray| match random.below(rarity) {
        0 => ray.between(random.between(0.0, size), random.between(size, 2.0 * size)).unwrap().into(),
        1 => Ray::new(ray.origin(), ray.direction().map(|x| x * 1e-9)).unwrap().into(),
        2 => Query::from(ray).thick(size / 100.0, 0.0).unwrap(),
        3 => Query::from(ray).faces(Faces::Back),
        4 => Query::from(ray).layers(2),
        5 => Ray::new([1e300, -1e35, 0.0], ray.direction()).unwrap().into(),
        _ => ray.into(),
    };
    any_rays(&mut Random::new(rarity as u64 + size.to_bits()), bounds).into_iter().map(varied).collect()
}

fn all_of(hit: Hit<'_>) -> impl PartialEq + std::fmt::Debug + use<> {
    (hit.t(), hit.triangle(), hit.barycentric(), hit.corners())
}

#[track_caller]
fn assert_same_as_alone(mesh: &Mesh, queries: &[Query]) {
    let (hits, shadows) = (mesh.pick_batch(queries, 2), mesh.hits_any_batch(queries, 1));
    for ((query, hit), shadow) in queries.iter().zip(hits).zip(shadows) {
        assert_eq!((hit.map(all_of), shadow), (mesh.pick(*query).map(all_of), mesh.hits_any(*query)), "{query:?}");
    }
}

#[test]
fn a_batch_gives_the_hits_that_its_rays_give_alone() {
    for_seeds(60, |random| {
        let mesh = any_mesh(random);
        let queries = any_queries(random, &mesh.bounds());
        assert_same_as_alone(&mesh, &queries);
        assert_same_as_alone(&mesh, &queries[..random.below(50)]);
    });
}

#[test]
fn a_batch_breaks_ties_on_a_grid_as_its_rays_do() {
    let block = voxels([6; 3], |[x, y, z]| (x + y + z) % 3 > 0);
    let mesh = block.clone().and(block).mesh();
    for way in [[0.0, 0.0, 1.0], [-0.0, -1.0, 0.0], [1.0, 1.0, 1.0], [-1.0, 0.5, 1.0]] {
        let ray =
            |at: usize| Ray::new(mix([at % 32, at / 32, 0].map(|x| x as f64 / 4.0), 1.0, way, -7.0), way).unwrap();
        let mut queries: Vec<Query> = (0..1024).map(|at| ray(at).into()).collect();
        assert_same_as_alone(&mesh, &queries);
        (0..1024).for_each(|at| queries.swap(at, at * 389 % 1024));
        assert_same_as_alone(&mesh, &queries);
    }
}

#[test]
fn rays_that_meet_thousands_of_boxes_and_few_triangles_still_get_their_hits() {
    let mut random = Random::new(0);
    let needle = |_| [random.point(1.0), random.point(1.0)].map(|end| end.map(|x| x as f32));
    let positions: Vec<_> = (0..25_000).map(needle).flat_map(|[a, b]| [a, b, [b[0] + 1e-4, b[1], b[2]]]).collect();
    let mesh = Soup { positions, triangles: (0..25_000).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect() }.mesh();
    let queries: Vec<Query> = (0..256).map(|_| random.ray_into(&mesh.bounds()).into()).collect();
    assert_same_as_alone(&mesh, &queries);
    assert!(mesh.hits_any_batch(&queries, 1).contains(&true));
}

#[test]
fn a_batch_in_a_scene_gives_the_hits_that_its_rays_give_alone() {
    for_seeds(30, |random| {
        let count = random.choose(&[0, 3, 40]);
        let (mut scene, mesh, transform) = (crowd(random, count, 6.0), any_mesh(random), any_transform(random));
        (0..2).for_each(|_| _ = scene.insert(mesh.clone(), transform).unwrap());
        let queries = any_queries(random, &scene.bounds().unwrap());
        let (hits, shadows) = (scene.pick_batch(&queries, 1), scene.hits_any_batch(&queries, 2));
        for ((query, hit), shadow) in queries.iter().zip(hits).zip(shadows) {
            let [found, alone] = [hit, scene.pick(*query)].map(|hit| hit.map(|hit| (hit.object, all_of(hit.hit))));
            assert_eq!((found, shadow), (alone, scene.hits_any(*query)), "{query:?}");
        }
    });
}

#[test]
fn a_hit_is_found_again_between_its_own_t_from_any_distance_and_in_any_space() {
    let far_out = [900.0, -700.0, 300.0];
    let (mut scene, moved) = (Scene::new(), cuboid(far_out, far_out.map(|x| x + 1.0)).mesh());
    scene.insert(moved, Transform::from_translation(far_out.map(|x| -x)).unwrap()).unwrap();
    let meshes = [cube().mesh(), bumpy_sphere(300, 0.1).mesh()];
    for_seeds(3000, |random| {
        let (target, way, away) = (random.point(0.4), random.direction(), random.choose(&[1.0, 1e3, 1e6, 1e9, 1e12]));
        let speed = random.choose(&[1.0, 1e-9, 1e9, 37.0]);
        let ray = Ray::new(mix(target.map(|x| x + 0.5), 1.0, way, -away), way.map(|x| x * speed)).unwrap();
        let t = scene.pick(ray).unwrap().t();
        assert_eq!(scene.pick(ray.between(t, t).unwrap()).map(|hit| hit.t()), Some(t));
        for (mesh, t) in meshes.iter().filter_map(|mesh| Some((mesh, mesh.pick(ray)?.t()))) {
            assert_eq!(mesh.pick(ray.between(t, t).unwrap()).map(|hit| hit.t()), Some(t));
        }
    });
}
