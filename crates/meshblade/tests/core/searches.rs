use meshblade::{Bounds, Capsule, Cutter, Hit, Mesh, Model, Pieces, Ray, Scene, Sweep, Transform, Volume};
use meshblade_testkit::distance::{least_of, segment_to_triangle, to_soup, to_triangle, winding_number};
use meshblade_testkit::shapes::{bumpy_sphere, cube, cuboid, torus_knot, voxels};
use meshblade_testkit::vector::{V3, dot, length, mix, sub};
use meshblade_testkit::{Random, Soup, check};

use crate::subjects::{any_mesh, any_transform, crowd, in_world};
use crate::{assert_near, for_seeds, keeping, plane};

/// A mesh under a transform, and the same as plain triangles.
struct Subject {
    mesh: Mesh,
    to_world: Transform,
    soup: Soup,
    bounds: Bounds,
    size: f64,
    /// For the rounding of the plain triangles to f32.
    slack: f64,
}

impl Subject {
    fn any(random: &mut Random) -> Self {
        let (mesh, to_world) = (any_mesh(random), any_transform(random));
        let bounds = mesh.bounds().transformed(&to_world);
        let (size, magnitude) = (length(bounds.size()), length(bounds.min) + length(bounds.max));
        let slack = 1e-6 * magnitude + 4.0 * mesh.tolerance();
        Self { soup: in_world(&mesh, &to_world), mesh, to_world, bounds, size, slack }
    }

    fn search<'f>(&self) -> meshblade::Search<'_, 'f> {
        self.mesh.search().placed(&self.to_world)
    }

    fn any_point(&self, random: &mut Random) -> V3 {
        let spread = random.choose(&[0.8, 1.2, 5.0]);
        random.within(&self.bounds, spread)
    }

    /// A ball's ends, or a capsule's, and a radius.
    fn any_capsule(&self, random: &mut Random) -> ([V3; 2], f64) {
        let (from, span) = (random.within(&self.bounds, 1.3), random.choose(&[0.0, 0.3]) * self.size);
        ([from, mix(from, 1.0, random.direction(), span)], random.choose(&[0.0, 0.02, 0.15]) * self.size)
    }
}

#[test]
fn the_nearest_point_is_that_of_a_plain_loop() {
    for_seeds(60, |random| {
        let subject = Subject::any(random);
        for _ in 0..20 {
            let point = subject.any_point(random);
            let hit = subject.search().nearest(point, f64::INFINITY).unwrap().unwrap();
            assert_near([hit.t(), length(sub(hit.point(), point))], [to_soup(&subject.soup, point); 2], subject.slack);
            let within = |limit: f64| subject.search().nearest(point, limit).unwrap().map(|hit| hit.corners());
            assert_eq!(within(hit.t()), Some(hit.corners()));
            assert!(hit.t() == 0.0 || within(hit.t().next_down()).is_none());
        }
    });
}

#[test]
fn a_filter_hides_triangles_from_every_query() {
    let (soup, is_odd) = (torus_knot(600), |hit: &Hit<'_>| hit.triangle().unwrap() % 2 == 1);
    let odd = Soup { triangles: soup.triangles.iter().copied().skip(1).step_by(2).collect(), ..soup.clone() };
    let (whole, half) = (soup.mesh(), odd.mesh());
    let (filtered, plain) = (whole.search().filter(&is_odd), half.search());
    for_seeds(40, |random| {
        let point = random.within(&whole.bounds(), 1.2);
        let ball = Capsule::ball(point, 0.4).unwrap();
        let sweep = Sweep::new(ball, random.direction(), 9.0).unwrap();
        let [found, wanted] = [filtered, plain].map(|search| {
            let mut hits = Vec::new();
            search.overlapping(ball, &mut hits);
            let nearest = search.nearest(point, 9.0).unwrap().unwrap().t();
            (nearest, search.sweep(&sweep).map(|touch| touch.hit.t()), hits.len(), search.overlaps(ball))
        });
        assert_eq!(found, wanted);
        assert_near([filtered.winding_number(point).unwrap()], [winding_number(&odd, point)], 1e-9);
    });
    assert!(filtered.touches(&plain) && !whole.search().filter(&|_| false).touches(&plain));
}

#[test]
fn winding_numbers_are_those_of_a_plain_loop_on_closed_and_open_meshes() {
    for_seeds(80, |random| {
        let mut subject = Subject::any(random);
        if random.below(2) == 0 {
            let middle = subject.mesh.bounds().center();
            let open = keeping(Soup::of(&subject.mesh.baked()), |[a, _, _]| a[0] <= middle[0] || a[1] <= middle[1]);
            subject.mesh = if open.triangles.is_empty() { subject.mesh } else { open.mesh() };
            subject.soup = in_world(&subject.mesh, &subject.to_world);
        }
        for _ in 0..20 {
            let point = subject.any_point(random);
            let (gap, wanted) = (to_soup(&subject.soup, point), winding_number(&subject.soup, point));
            if gap > 100.0 * subject.slack {
                let tolerance = if subject.mesh.is_closed() { 1e-3 } else { 0.05 };
                assert_near([subject.search().winding_number(point).unwrap()], [wanted], tolerance);
                let sign = if subject.search().is_inside(point).unwrap() { -1.0 } else { 1.0 };
                assert_near([subject.search().signed_distance(point).unwrap()], [sign * gap], subject.slack);
            }
        }
    });
}

#[test]
fn points_of_a_grid_are_inside_just_the_filled_voxels() {
    let is_filled = |[x, y, z]: [i32; 3]| (x + 2 * y + z) % 3 > 0;
    let mesh = voxels([5; 3], is_filled).mesh();
    for cell in (0..125).map(|at| [at % 5, at / 5 % 5, at / 25]) {
        assert_eq!(mesh.search().is_inside(cell.map(|x| f64::from(x) + 0.5)), Ok(is_filled(cell)));
    }
}

#[test]
fn six_walls_enclose_a_room_that_none_of_them_contains() {
    let (mut scene, mut containing) = (Scene::new(), Vec::new());
    for (axis, end) in (0..6).map(|wall| (wall / 2, (wall % 2) as f64)) {
        scene
            .insert(keeping(cube(), |corners| corners.iter().all(|at| at[axis] == end)).mesh(), Transform::IDENTITY)
            .unwrap();
    }
    let crate_in_room = scene.insert(cuboid([0.1; 3], [0.3; 3]).mesh(), Transform::IDENTITY).unwrap();
    assert_near(
        [[0.6; 3], [0.2; 3], [1.5; 3]].map(|at| scene.search().winding_number(at).unwrap()),
        [1.0, 2.0, 0.0],
        0.05,
    );
    assert_eq!(scene.search().signed_distance([0.5, 0.5, 0.75]), Ok(-0.25));
    scene.search().objects_containing([0.2; 3], &mut containing).unwrap();
    assert_eq!(containing, [crate_in_room]);
}

#[test]
fn a_sweep_stops_where_a_plain_loop_finds_its_first_touch() {
    for_seeds(40, |random| {
        let subject = Subject::any(random);
        let ((ends, radius), reach) = (subject.any_capsule(random), 2.0 * subject.size);
        let way = sub(random.within(&subject.bounds, 0.6), ends[0]);
        let way = way.map(|x| x / length(way));
        let touch =
            subject.search().sweep(&Sweep::new(Capsule::new(ends[0], ends[1], radius).unwrap(), way, reach).unwrap());
        let gone = touch.map_or(reach, |touch| touch.hit.t());
        let gap = |corners, t: f64| segment_to_triangle(corners, ends.map(|end| mix(end, 1.0, way, t)));
        let slack = subject.slack + 1e-7 * reach;
        if let Some(touch) = touch {
            assert_near([gap(touch.hit.corners(), gone) + touch.depth], [radius], slack);
            let on_axis = mix(touch.hit.point(), 1.0, touch.normal, radius - touch.depth);
            assert_near([gap([on_axis; 3], gone), length(touch.normal) - 1.0], [0.0; 2], slack + 1e-9);
            assert!(gone == 0.0 || dot(touch.normal, way) < 1e-6);
        }
        let may_be_touched = |corners: &[V3; 3]| {
            least_of(|share| to_triangle(*corners, mix(ends[0], 1.0, way, share * gone)))
                < radius + length(sub(ends[1], ends[0])) + slack
        };
        for corners in subject.soup.corners().filter(may_be_touched) {
            let allowed = radius - touch.map_or(0.0, |touch| touch.depth) - slack;
            assert!(least_of(|share| gap(corners, share * gone)) >= allowed);
        }
    });
}

#[test]
fn a_ball_and_a_capsule_touch_a_cube_at_a_face_an_edge_and_a_corner() {
    let mesh = cube().mesh();
    let fall = |from: V3, to: V3, radius: f64| {
        let sweep = Sweep::new(Capsule::new(from, to, radius).unwrap(), [0, 0, -4], f64::INFINITY).unwrap();
        mesh.search().sweep(&sweep).map(|touch| [touch.hit.t(), touch.normal[0], touch.normal[2], touch.depth])
    };
    let drop = |from: V3, radius: f64| fall(from, from, radius);
    assert_near(drop([0.3, 0.6, 3.0], 0.5).unwrap(), [1.5, 0.0, 1.0, 0.0], 1e-9);
    assert_near(drop([0.3, 0.6, 3.0], 0.0).unwrap(), [2.0, 0.0, 1.0, 0.0], 1e-9);
    assert_near(drop([1.3, 0.6, 3.0], 0.5).unwrap(), [1.6, 0.6, 0.8, 0.0], 1e-9);
    assert_near(drop([1.2, 1.3, 3.0], 0.7).unwrap(), [1.4, 2.0 / 7.0, 6.0 / 7.0, 0.0], 1e-9);
    assert_near(drop([0.3, 0.6, 1.2], 0.5).unwrap(), [0.0, 0.0, 1.0, 0.3], 1e-9);
    assert_near(fall([-2.0, 0.5, 3.0], [3.0, 0.5, 3.0], 0.25).unwrap(), [1.75, 0.0, 1.0, 0.0], 1e-9);
    assert_eq!([drop([1.4, 1.4, 3.0], 0.5), drop([0.5, 0.5, -0.6], 0.5), drop([1.500_001, 0.5, 3.0], 0.5)], [None; 3]);
}

#[test]
fn capsules_and_boxes_overlap_the_triangles_that_a_plain_loop_finds() {
    for_seeds(40, |random| {
        let (subject, mut hits) = (Subject::any(random), Vec::new());
        let ((ends, radius), slack) = (subject.any_capsule(random), subject.slack + 1e-7 * subject.size);
        let capsule = Capsule::new(ends[0], ends[1], radius).unwrap();
        subject.search().overlapping(capsule, &mut hits);
        let gaps: Vec<_> = subject.soup.corners().map(|corners| segment_to_triangle(corners, ends)).collect();
        let within = |reach: f64| gaps.iter().filter(|gap| **gap <= reach).count();
        assert!((within(radius - slack)..=within(radius + slack)).contains(&hits.len()));
        hits.iter().for_each(|hit| assert_near([segment_to_triangle([hit.point(); 3], ends)], [hit.t()], slack));
        assert_eq!(subject.search().overlaps(capsule), !hits.is_empty());

        let ([x, y, z], half) = (random.direction(), [(); 3].map(|()| random.between(0.0, 0.3) * subject.size));
        let placement = Transform::from_parts(ends[0], [x, y, z, 0.5], [1.0; 3]).unwrap();
        let extent = Bounds { min: half.map(|x| -x), max: half };
        subject.search().overlapping(Volume::cuboid(extent, &placement).unwrap(), &mut hits);
        let beyond = |point: V3| (0..3).map(|k| point[k].abs() - half[k]).fold(f64::MIN, f64::max);
        let least_beyond = |corners: [V3; 3]| {
            let [a, b, c] = corners.map(|corner| placement.inverse().point(corner));
            let is_clear = (0..3).any(|k| a[k].min(b[k]).min(c[k]) > 2.0 * half[k] + slack);
            let across = |u: f64| least_of(|v| beyond(mix(mix(a, 1.0 - v, b, v), 1.0 - u, c, u)));
            if is_clear { f64::MAX } else { least_of(across) }
        };
        let gaps: Vec<_> = subject.soup.corners().map(least_beyond).collect();
        let within = |reach: f64| gaps.iter().filter(|gap| **gap <= reach).count();
        assert!((within(-slack)..=within(slack)).contains(&hits.len()));
        assert!(hits.iter().all(|hit| beyond(placement.inverse().point(hit.point())) <= slack));
    });
}

#[test]
fn two_meshes_touch_if_an_edge_of_one_crosses_the_other() {
    let (knot, ball, mut outcomes) = (torus_knot(400), bumpy_sphere(60, 0.2), [0; 2]);
    let meshes = [knot.mesh(), ball.mesh()];
    for_seeds(60, |random| {
        let places = [(); 2].map(|()| any_transform(random));
        let [a, b] = [0, 1].map(|k| in_world(&meshes[k], &places[k]));
        let crosses = |edges: &Soup, faces: &Soup| {
            let mut edges = edges.corners().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
            edges.any(|[from, to]| {
                check::hits(faces, &Ray::new(from, sub(to, from)).unwrap(), 0.0).iter().any(|hit| hit.0 <= 1.0)
            })
        };
        let (wanted, [first, second]) =
            (crosses(&a, &b) || crosses(&b, &a), [0, 1].map(|k| meshes[k].search().placed(&places[k])));
        assert_eq!([first.touches(&second), second.touches(&first)], [wanted; 2]);
        outcomes[usize::from(wanted)] += 1;
    });
    assert!(outcomes.iter().all(|count| *count > 5));

    let (block, beside) = (cube().mesh(), |x: f64| Transform::from_translation([x, 0.5, 0.25]).unwrap());
    assert_eq!([1.0, 1.000_001].map(|x| block.search().touches(&block.search().placed(&beside(x)))), [true, false]);
}

#[test]
fn a_scene_answers_as_its_objects_do_and_honours_layers() {
    for_seeds(20, |random| {
        let (scene, layers) = (crowd(random, 60, 8.0), random.choose(&[1, 2, 3]));
        let (point, skipped) = (random.point(8.0), scene.iter().nth(random.below(60)).unwrap());
        let is_taken = |id, _: &_| id != skipped.0;
        let search = scene.search().layers(layers).objects(&is_taken);
        let objects = || scene.iter().filter(|(id, object)| object.layers & layers != 0 && *id != skipped.0);
        let least = |distance: &dyn Fn(&meshblade::Object) -> Option<f64>| {
            objects().filter_map(|(id, object)| Some((distance(object)?, id))).min_by(|a, b| a.partial_cmp(b).unwrap())
        };
        let nearest = search.nearest(point, 3.0).unwrap().map(|hit| (hit.t(), hit.object));
        assert_eq!(nearest, least(&|object| Some(object.search().nearest(point, 3.0).unwrap()?.t())));

        let outside = mix(point, 0.0, random.direction(), 30.0);
        let sweep = Sweep::new(Capsule::ball(outside, 0.5).unwrap(), sub(point, outside), 50.0).unwrap();
        let touch = search.sweep(&sweep).map(|touch| (touch.hit.t(), touch.hit.object));
        assert_eq!(touch, least(&|object| Some(object.search().sweep(&sweep)?.hit.t())));

        let (ball, mut listed, mut hits) = (Capsule::ball(point, 4.0).unwrap(), Vec::new(), Vec::new());
        search.objects_overlapping(ball, &mut listed);
        assert!(
            objects().filter(|(_, object)| object.search().overlaps(ball)).map(|(id, _)| id).eq(listed.iter().copied())
        );
        search.overlapping(ball, &mut hits);
        hits.dedup_by_key(|hit| hit.object);
        assert!(hits.iter().map(|hit| hit.object).eq(listed.iter().copied()));

        search.objects_touching(&skipped.1.search(), &mut listed);
        assert!(
            objects().filter(|(_, object)| object.search().touches(&skipped.1.search())).map(|(id, _)| id).eq(listed)
        );
    });
}

#[test]
fn a_hidden_cap_is_never_found_and_still_closes_its_shell() {
    let (outer, inner) = (cuboid([0.0; 3], [4.0; 3]).mesh(), cuboid([1.0; 3], [3.0; 3]).mesh());
    let model = Model::builder().part(&outer, Transform::IDENTITY).part(&inner, Transform::IDENTITY).build().unwrap();
    let mut pieces = Pieces::new();
    Cutter::new().cut(&model, &plane(0.0, 1.0, 0.0, 2.0).into(), &Default::default(), &mut pieces).unwrap();
    let (bottom, mut hits) = (pieces[1].mesh.search(), Vec::new());
    bottom.overlapping(Capsule::ball([2.0, 2.1, 2.0], 0.3).unwrap(), &mut hits);
    assert!(!hits.is_empty() && hits.iter().all(|hit| hit.part() == 1));
    assert_eq!(bottom.nearest([2.1, 3.0, 2.2], 9.0).unwrap().unwrap().part(), 1);
    assert_eq!(bottom.winding_number([2.0, 1.9, 2.0]), Ok(2.0));
}

#[test]
fn a_nan_or_a_negative_size_is_an_error_and_no_magnitude_is_too_much() {
    let (mesh, scene, nan, ball) =
        (cube().mesh(), Scene::new(), [f64::NAN, 0.0, 0.0], Capsule::ball([0; 3], 1.0).unwrap());
    for (point, within) in [(nan, 1.0), ([0.0; 3], f64::NAN), ([0.0; 3], -1.0), ([f64::INFINITY; 3], 1.0)] {
        assert!(mesh.search().nearest(point, within).is_err() && scene.search().nearest(point, within).is_err());
        assert!(Capsule::ball(point, within).is_err() && Sweep::new(ball, point.map(|x| x + 1.0), within).is_err());
        assert!(Volume::cuboid(Bounds { min: point, max: [within; 3] }, &Transform::IDENTITY).is_err());
    }
    assert!(mesh.search().is_inside(nan).is_err() && scene.search().signed_distance(nan).is_err());
    assert!(Sweep::new(ball, [0; 3], 1.0).is_err() && scene.search().signed_distance([0; 3]) == Ok(f64::INFINITY));

    for (scale, height) in [(1e-15, 1e17), (1e-15, 3e-15), (1e14, 3e14)] {
        let to_world = Transform::from_parts([0.0; 3], [0.0, 0.0, 0.0, 1.0], [scale; 3]).unwrap();
        let distance = mesh.search().placed(&to_world).signed_distance([0.0, height, 0.0]).unwrap();
        assert_near([distance / (height - scale)], [1.0], 1e-9);
    }
    let speck = Soup { positions: vec![[1.0; 3]; 3], triangles: vec![[0, 1, 2]] }.mesh();
    assert_eq!([[1, 1, 1], [1, 1, 3]].map(|point| speck.search().signed_distance(point)), [Ok(0.0), Ok(2.0)]);
}
