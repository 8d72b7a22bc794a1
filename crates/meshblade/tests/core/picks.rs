use meshblade::{AlphaMask, Attribute, Faces, Indices, Mesh, Query, Ray, Scene, Transform, Wrap};
use meshblade_testkit::shapes::{bumpy_sphere, cube, linear_uv, torus_knot};
use meshblade_testkit::vector::{V3, area, dot, length, mix, sub, wide};
use meshblade_testkit::{Soup, check, hostile};

use crate::{assert_near, cut, for_seeds};

/// Rounding may decide a ray at an edge either way, so the answer lies between a strict and a lenient plain loop.
#[track_caller]
pub fn assert_nearest(soup: &Soup, ray: &Ray, found: Option<f64>, tolerance: f64) {
    let [latest, earliest] =
        [-1e-3, 1e-3].map(|margin| check::hits(soup, ray, margin).first().map_or(f64::INFINITY, |hit| hit.0));
    assert!(
        (earliest - tolerance..=latest + tolerance).contains(&found.unwrap_or(f64::INFINITY)),
        "{found:?} is not {earliest}"
    );
}

#[test]
fn nearest_any_and_all_agree_with_a_plain_loop_on_meshes_and_their_pieces() {
    for_seeds(30, |random| {
        let mut mesh = hostile::clean_solid(random).transformed(&hostile::placement(random)).mesh();
        for _ in 0..4 {
            let (soup, mut all) = (Soup::of(&mesh), Vec::new());
            for _ in 0..40 {
                let ray = random.ray_into(&mesh.bounds());
                let nearest = mesh.pick(ray).map(|hit| hit.t());
                assert_nearest(&soup, &ray, nearest, 200.0 * mesh.tolerance());
                mesh.pick_all(ray, &mut all);
                assert_eq!((all.first().map(|hit| hit.t()), mesh.hits_any(ray)), (nearest, nearest.is_some()));
                assert!(all.is_sorted_by_key(|hit| hit.t()));
                assert!(
                    (check::hits(&soup, &ray, -1e-3).len()..=check::hits(&soup, &ray, 1e-3).len()).contains(&all.len())
                );
            }
            mesh = cut(&mesh, random.plane_near(&mesh.bounds(), 0.4)).first().map_or(mesh, |piece| piece.mesh.clone());
        }
    });
}

#[test]
fn no_ray_leaks_at_a_vertex_or_an_edge_at_any_scale() {
    for scale in [1e-6, 1.0, 1e6] {
        let soup = bumpy_sphere(3000, 0.05).mapped(|point| point.map(|x| (x + 3.0) * scale));
        let (mesh, origin) = (soup.mesh(), [3.01, 2.98, 3.03].map(|x| x * scale));
        for target in soup.corners().flat_map(|[a, b, _]| [a, mix(a, 0.5, b, 0.5)]) {
            let hit = mesh.pick(Ray::new(origin, sub(target, origin)).unwrap()).expect("a leak");
            assert_near([hit.t()], [1.0], 1e-4);
        }
    }
}

#[test]
fn a_ray_through_a_shared_edge_or_vertex_counts_once() {
    let (mesh, mut hits) = (cube().unshared().mesh(), Vec::new());
    for (origin, direction, wanted) in [([0.5, 0.5, -1.0], [0, 0, 1], [1.0, 2.0]), ([-1.0; 3], [1, 1, 1], [1.0, 2.0])] {
        mesh.pick_all(Ray::new(origin, direction).unwrap(), &mut hits);
        assert_eq!(hits.iter().map(|hit| hit.t()).collect::<Vec<_>>(), wanted);
    }
}

#[test]
fn nothing_behind_the_origin_or_out_of_range_is_hit() {
    let (mesh, ray) = (cube().mesh(), Ray::new([0.3, 0.4, 0.25], [0, 0, 2]).unwrap());
    assert_eq!(mesh.pick(ray).unwrap().t(), 0.375);
    assert!(mesh.pick(ray.between(0.0, 0.3).unwrap()).is_none() && mesh.pick(ray.between(0.4, 9.0).unwrap()).is_none());
    assert!(mesh.pick(Ray::new([0.3, 0.4, 1.5], [0, 0, 1]).unwrap()).is_none());
    assert!(Ray::new([0.0; 3], [0.0; 3]).is_err() && Ray::new([f64::NAN; 3], [1.0; 3]).is_err());
}

#[test]
fn a_hit_gives_its_triangle_submesh_and_attributes() {
    let soup = torus_knot(2000);
    let (uvs, heights): (Vec<_>, Vec<_>) =
        soup.positions.iter().map(|position| (linear_uv(*position), position[1])).unzip();
    let counts = [1000, soup.triangles.len() - 1000];
    let mesh = Mesh::builder(&soup.positions, &soup.triangles)
        .uvs(1, &uvs)
        .attribute(Attribute::Custom(0), 1, &heights)
        .submeshes(&counts)
        .build()
        .unwrap();
    for_seeds(200, |random| {
        let ray = random.ray_into(&mesh.bounds());
        let Some(hit) = mesh.pick(ray) else { return };
        let (triangle, [u, v], point) = (hit.triangle().unwrap(), hit.barycentric(), ray.at(hit.t()));
        let [a, b, c] = soup.triangles[triangle].map(|at| wide(soup.positions[at as usize]));
        assert_near(mix(mix(a, 1.0 - u - v, b, u), 1.0, c, v), point, 1e-4);
        assert_near(hit.point(), point, 1e-4);
        assert_near(hit.uv(1).unwrap(), linear_uv(point.map(|x| x as f32)).map(f64::from), 1e-4);
        assert_near([hit.sample(Attribute::Custom(0)).unwrap()[0]], [point[1]], 1e-4);
        assert_near(ray.hit_triangle([a, b, c]).unwrap(), [hit.t(), u, v], 1e-3);
        assert!(dot(hit.normal(), ray.direction()) < 0.0 && hit.uv(0).is_none());
        assert_eq!(hit.submesh(), usize::from(triangle >= 1000));
    });
}

#[test]
fn uneven_and_mirrored_scales_change_nothing() {
    let soup = bumpy_sphere(500, 0.1);
    for_seeds(40, |random| {
        let size = random.choose(&[1e-6, 1.0, 1e6]);
        let scale = [(); 3].map(|()| size * random.choose(&[-3.0, 0.2, 1.0]));
        let transform = Transform::from_parts(random.point(5.0 * size), [0.1, 0.7, -0.2, 0.4], scale).unwrap();
        let (mut scene, placed) = (Scene::new(), soup.clone().transformed(&transform));
        scene.insert(soup.textured_mesh(), transform).unwrap();
        for _ in 0..20 {
            let ray = random.ray_into(&scene.bounds().unwrap());
            assert_nearest(&placed, &ray, scene.pick(ray).map(|hit| hit.t()), 1e-3 * size);
            let front = scene.pick(Query::from(ray).faces(Faces::Front));
            assert_eq!(front.map(|hit| hit.t()), scene.pick(ray).map(|hit| hit.t()));
            assert!(front.is_none_or(|hit| dot(hit.face_normal(), ray.direction()) < 0.0));
        }
    });
}

#[test]
fn faces_are_culled_for_each_query_and_submesh_as_a_plain_loop_does() {
    let soup = torus_knot(1000);
    let (counts, by_submesh) = ([400, soup.triangles.len() - 400], [Faces::Back, Faces::Front]);
    let mesh =
        Mesh::builder(&soup.positions, &soup.triangles).submeshes(&counts).submesh_faces(&by_submesh).build().unwrap();
    let normals: Vec<_> = soup.corners().map(area).collect();
    for_seeds(300, |random| {
        let (ray, faces) = (
            random.ray_into(&mesh.bounds()),
            random.choose(&[None, Some(Faces::Both), Some(Faces::Front), Some(Faces::Back)]),
        );
        let shows = |at: &usize| match faces.unwrap_or(by_submesh[usize::from(*at >= 400)]) {
            Faces::Both => true,
            facing => (dot(normals[*at], ray.direction()) < 0.0) == (facing == Faces::Front),
        };
        let found = mesh.pick(faces.map_or(ray.into(), |faces| Query::from(ray).faces(faces)));
        assert_eq!(
            found.and_then(|hit| hit.triangle()),
            check::hits(&soup, &ray, 0.0).into_iter().map(|hit| hit.1).find(shows)
        );
    });
}

#[test]
fn clicks_pass_through_clear_pixels() {
    let card = |z: f32| [[0.0, 0.0, z], [4.0, 0.0, z], [0.0, 4.0, z]];
    let (positions, uvs) = ([card(1.0), card(0.0)].concat(), [[0.0, 0.0], [2.0, 0.0], [0.0, 2.0]].repeat(2));
    let mesh = Mesh::builder(&positions, Indices::None).uvs(0, &uvs).submeshes(&[1, 1]).build().unwrap();
    let fence = AlphaMask::new(vec![255, 0], 2, 1, 0.5).unwrap();
    let hit_at = |mask: &AlphaMask, x: f64| {
        let ray = Ray::new([x, 0.1, 2.0], [0, 0, -1]).unwrap();
        assert_eq!(mesh.hits_any_where(ray, |hit| mask.is_solid(hit)), mask.is_solid(&mesh.pick(ray).unwrap()));
        mesh.pick_where(ray, |hit| hit.submesh() == 1 || mask.is_solid(hit)).unwrap().submesh()
    };
    assert_eq!([0.5, 1.5, 2.5, 3.5].map(|x| hit_at(&fence, x)), [0, 1, 0, 1]);
    assert_eq!([0.5, 1.5, 2.5, 3.5].map(|x| hit_at(&fence.clone().wrap(Wrap::Mirror, Wrap::Clamp), x)), [0, 1, 1, 0]);
    assert!(AlphaMask::new(vec![0; 3], 2, 2, 0.5).is_err());
}

/// The least distance from a ray's line to a triangle's edges, by sampling, and the `t` there.
fn sampled_gap(ray: &Ray, corners: [V3; 3]) -> (f64, f64) {
    let points = (0..600)
        .map(|step| (step / 200, f64::from(step as u32 % 200) / 200.0))
        .map(|(k, s)| mix(corners[k], 1.0 - s, corners[(k + 1) % 3], s));
    let beside = |point: V3| (dot(sub(point, ray.origin()), ray.direction()), point);
    points.map(beside).map(|(t, point)| (length(sub(point, ray.at(t))), t)).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

#[test]
fn thick_rays_agree_with_a_plain_loop_under_an_uneven_scale() {
    let (soup, transform) =
        (torus_knot(300), Transform::from_parts([1.0, 2.0, 3.0], [0.3, 0.0, 0.1, 1.0], [0.5, 2.0, -1.0]).unwrap());
    let (mut scene, placed) = (Scene::new(), soup.clone().transformed(&transform));
    scene.insert(soup.mesh(), transform).unwrap();
    for_seeds(40, |random| {
        let (ray, radius, growth) =
            (random.ray_into(&scene.bounds().unwrap()), random.between(0.05, 0.3), random.choose(&[0.0, 0.02]));
        let gaps: Vec<_> = placed.corners().map(|corners| sampled_gap(&ray, corners)).collect();
        let (query, mut hits) = (Query::from(ray).thick(radius, growth).unwrap(), Vec::new());
        scene.pick_all(query, &mut hits);
        let pierced = check::hits(&placed, &ray, 0.0);
        for (at, &(gap, t)) in gaps.iter().enumerate().filter(|(_, (gap, t))| (gap - radius - growth * t).abs() > 0.02)
        {
            let is_hit = scene.hits_any_where(query, |hit| hit.triangle() == Some(at));
            assert_eq!(is_hit, gap <= radius + growth * t || pierced.iter().any(|hit| hit.1 == at));
        }
        assert_eq!(scene.pick(query).map(|hit| hit.t()), hits.first().map(|hit| hit.t()));
    });
}

#[test]
fn a_batch_on_threads_gives_each_ray_its_own_answer() {
    let (mesh, mut random) = (torus_knot(1000).mesh(), meshblade_testkit::Random::new(0));
    let rays: Vec<_> = (0..5000).map(|_| random.ray_into(&mesh.bounds())).collect();
    let alone: Vec<_> = rays.iter().map(|ray| mesh.pick(*ray).map(|hit| hit.t())).collect();
    assert!(mesh.pick_batch(&rays, 3).iter().map(|hit| hit.map(|hit| hit.t())).eq(alone));
}

#[test]
fn a_hit_on_a_piece_names_its_triangle_in_the_export() {
    let (mut random, mut mesh) = (meshblade_testkit::Random::new(3), torus_knot(3000).textured_mesh());
    for _ in 0..4 {
        let shape = random.plane_near(&mesh.bounds(), 0.2).into();
        mesh = check::cut(&mut meshblade::Cutter::new(), &mesh, &shape, &Default::default())[0].mesh.clone();
        let corners: Vec<_> = Soup::of(&mesh).corners().collect();
        let hits: Vec<_> = (0..300).filter_map(|_| mesh.pick(random.ray_into(&mesh.bounds()))).collect();
        assert!(hits.len() > 30 && hits.iter().all(|hit| corners[hit.exported_triangle()] == hit.corners()));
        let sources = meshblade::Exporter::new().prepare(&mesh).source_triangles();
        assert!(hits.iter().all(|hit| sources[hit.exported_triangle()] == hit.triangle()));
    }
}

#[test]
fn the_length_of_a_direction_changes_no_hit_on_a_grid() {
    let mesh = meshblade_testkit::shapes::cuboid([0.0; 3], [1.0; 3]).mesh();
    for length in (1..200).map(f64::from).chain([0.5f64.sqrt(), 1e-9, 1e9]) {
        // Each only touches the cube, at an edge or a corner.
        for (origin, way) in [
            ([-1.0, 0.5, 0.0], [1.0, 0.0, 1.0]),
            ([0.0, 0.5, -1.0], [1.0, 0.0, 1.0]),
            ([-1.0, 0.5, 0.0], [1.0, 0.5, 1.0]),
        ] {
            let mut hits = Vec::new();
            mesh.pick_all(Ray::new(origin, way.map(|x| x * length)).unwrap(), &mut hits);
            assert_eq!(hits.len(), 1, "from {origin:?} along {way:?} times {length}");
        }
        let (ray, t) = (Ray::new([0.3, 0.6, -1.0], [0.0, 0.0, length]).unwrap(), 1.0 / length);
        assert!(
            length.fract() != 0.0 || mesh.pick(ray.between(t, t).unwrap()).map(|hit| hit.t()) == Some(t),
            "{length}"
        );
    }
}
