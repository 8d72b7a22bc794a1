use std::collections::BTreeSet;

use meshblade::{Camera, Hit, Lasso, Mesh, Projection, Scene, Transform};
use meshblade_testkit::shapes::{bumpy_sphere, cuboid, torus_knot};
use meshblade_testkit::vector::{dot, length, mix, sub};
use meshblade_testkit::{Random, Soup};

use crate::for_seeds;
use crate::subjects::any_transform;

/// A star, whose corners go once round the middle of the picture.
fn any_outline(random: &mut Random) -> Vec<[f64; 2]> {
    let corner = |at: u8| {
        let (angle, radius) = (f64::from(at) * 0.7, random.between(4.0, 34.0));
        [40.0 + radius * angle.cos(), 30.0 + radius * angle.sin()]
    };
    (0..9).map(corner).collect()
}

/// How far within an outline and the picture a pixel is. It is negative outside.
fn depth_within(outline: &[[f64; 2]], [x, y]: [f64; 2]) -> f64 {
    let edges = || (0..outline.len()).map(|at| [outline[at], outline[(at + 1) % outline.len()]]);
    let is_crossed =
        |[a, b]: &[[f64; 2]; 2]| (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]);
    let gap = |[a, b]: [[f64; 2]; 2]| {
        meshblade_testkit::distance::to_triangle([a, b, b].map(|[x, y]| [x, y, 0.0]), [x, y, 0.0])
    };
    let sign = if edges().filter(is_crossed).count() % 2 == 1 { 1.0 } else { -1.0 };
    (sign * edges().map(gap).fold(f64::MAX, f64::min)).min(y).min(60.0 - y)
}

fn numbers(hits: &[Hit<'_>]) -> BTreeSet<usize> {
    hits.iter().map(|hit| hit.triangle().unwrap()).collect()
}

#[test]
fn a_lasso_selects_the_triangles_that_a_plain_loop_draws_in_it() {
    let mesh = torus_knot(300).mesh();
    for_seeds(20, |random| {
        let (to_world, outline, is_flat) = (any_transform(random), any_outline(random), random.below(2) == 0);
        let (soup, bounds) = (torus_knot(300).transformed(&to_world), mesh.bounds().transformed(&to_world));
        let (size, away) = (length(bounds.size()), random.choose(&[0.1, 1.0]));
        let eye = mix(bounds.center(), 1.0, [0.0, 0.0, 1.0], away * size);
        let projection = if is_flat { Projection::Orthographic(size) } else { Projection::Perspective(1.0) };
        let camera = Camera::look_at(eye, bounds.center(), [0.0, 1.0, 0.0], projection, [80, 60]).unwrap();
        let depth_of = |point: [f64; 3]| {
            let [x, y, z] = sub(point, eye);
            let zoom = if is_flat { 60.0 / size } else { 30.0 / (0.5f64.tan() * -z) };
            if z < 0.0 { depth_within(&outline, [40.0 + zoom * x, 30.0 - zoom * y]) } else { f64::MIN }
        };
        let (lasso, search, mut hits) = (camera.lasso(&outline).unwrap(), mesh.search().placed(&to_world), Vec::new());
        search.select(&lasso, &mut hits);
        let selected = numbers(&hits);
        assert!(hits.is_sorted_by_key(|hit| hit.triangle()) && selected.len() == hits.len());
        for (number, [a, b, c]) in soup.corners().enumerate() {
            let shares = (0..=12).flat_map(|u| (0..=12 - u).map(move |v| [u, v].map(|x| f64::from(x) / 12.0)));
            let deepest =
                shares.map(|[u, v]| depth_of(mix(mix(a, 1.0 - u - v, b, u), 1.0, c, v))).fold(f64::MIN, f64::max);
            assert!(deepest < 0.01 || selected.contains(&number));
            // Near the eye, samples are too far apart to say that a triangle is out.
            assert!(away < 1.0 || deepest > -1.0 || !selected.contains(&number));
        }

        let mut scene = Scene::new();
        scene.insert(mesh.clone(), to_world).unwrap();
        let pixels = (0..80 * 60).map(|at| [at % 80, at / 80].map(|x| f64::from(x) + 0.5));
        let seen = pixels.filter(|at| depth_within(&outline, *at) > 0.0).filter_map(|at| scene.pick(camera.ray(at)));
        search.select(&lasso.visible_only().unwrap(), &mut hits);
        assert!(numbers(&hits).is_subset(&selected) && numbers(&hits).len() == hits.len());
        assert!(numbers(&seen.map(|hit| hit.hit).collect::<Vec<_>>()).is_subset(&numbers(&hits)));
    });
}

fn from_the_front() -> Camera {
    Camera::look_at([0, 0, 10], [0, 0, 0], [0, 1, 0], Projection::Perspective(0.5), [80, 60]).unwrap()
}

fn count(mesh: &Mesh, lasso: &Lasso) -> usize {
    let mut hits = Vec::new();
    mesh.search().select(lasso, &mut hits);
    hits.len()
}

#[test]
fn every_facing_triangle_of_a_mesh_that_is_finer_than_the_pixels_is_visible() {
    let (mesh, mut hits) = (bumpy_sphere(8000, 0.0).mesh(), Vec::new());
    mesh.search().select(&from_the_front().marquee([80, 0], [0, 60]).unwrap().visible_only().unwrap(), &mut hits);
    let facing = |corners| dot(meshblade_testkit::vector::area(corners), sub([0.0, 0.0, 10.0], corners[0]));
    let soup = Soup::of(&mesh);
    assert!(hits.iter().all(|hit| facing(hit.corners()) > 0.0));
    assert_eq!(hits.len(), soup.corners().filter(|corners| facing(*corners) > 0.0).count());
}

#[test]
fn what_a_layer_or_a_filter_leaves_out_hides_nothing() {
    let (mut scene, mut hits) = (Scene::new(), Vec::new());
    let gem = scene.insert(cuboid([-0.5; 3], [0.5; 3]).mesh(), Transform::IDENTITY).unwrap();
    let glass = scene.insert(cuboid([-2.0, -2.0, 2.0], [2.0, 2.0, 2.1]).mesh(), Transform::IDENTITY).unwrap();
    scene.get_mut(glass).unwrap().layers = 2;
    let (lasso, all) = (from_the_front().marquee([20, 10], [60, 50]).unwrap().visible_only().unwrap(), scene.search());
    let (is_gem, is_on_gem) = (|id, _: &_| id == gem, |hit: &meshblade::SceneHit<'_>| hit.object == gem);
    for (search, seen) in
        [(all, glass), (all.layers(1), gem), (all.objects(&is_gem), gem), (all.filter(&is_on_gem), gem)]
    {
        search.select(&lasso, &mut hits);
        assert_eq!(hits.iter().map(|hit| hit.object).collect::<Vec<_>>(), [seen; 2]);
    }
}

#[test]
fn a_lasso_may_be_tiny_go_round_twice_or_be_out_of_the_picture_but_not_be_nan() {
    let (camera, wall) = (from_the_front(), cuboid([-9.0, -9.0, 0.0], [9.0, 9.0, 1.0]).mesh());
    assert_eq!(count(&wall, &camera.lasso(&[[10.0, 30.0], [10.01, 30.0], [10.0, 30.01]]).unwrap()), 2);
    assert_eq!(count(&wall, &camera.marquee([90, 0], [99, 60]).unwrap()), 0);
    let twice = [[0, 0], [80, 0], [80, 60], [0, 60]].repeat(2);
    assert_eq!(count(&cuboid([-0.1; 3], [0.1; 3]).mesh(), &camera.lasso(&twice).unwrap()), 12);
    assert_eq!(count(&wall, &camera.with_range(0.0, 5.0).unwrap().lasso(&twice).unwrap()), 0);
    assert!(camera.lasso(&[[0, 0], [1, 1]]).is_err() && camera.marquee([0.0, f64::NAN], [1.0, 1.0]).is_err());
}
