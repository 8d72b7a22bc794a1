use meshblade::{
    Arrays, Camera, Changes, CutOptions, Cutter, Error, Exporter, Mesh, ObjectId, Projection, Query, Ray, Reason,
    Scene, Shape, Transform,
};
use meshblade_testkit::shapes::{bumpy_sphere, cube, cuboid};
use meshblade_testkit::vector::wide;

use crate::{assert_near, for_seeds, options, plane};

pub fn at(x: f64, y: f64, z: f64) -> Transform {
    Transform::from_translation([x, y, z]).unwrap()
}

/// Unit cubes along x, two apart.
fn row(count: usize) -> (Scene, Vec<ObjectId>) {
    let (mut scene, mesh) = (Scene::new(), cube().mesh());
    let ids = (0..count).map(|x| scene.insert(mesh.clone(), at(2.0 * x as f64, 0.0, 0.0)).unwrap()).collect();
    (scene, ids)
}

fn slice(scene: &mut Scene, shape: impl Into<Shape>, options: &CutOptions) -> Changes {
    let mut changes = Changes::new();
    scene.cut(&mut Cutter::new(), &shape.into(), options, &mut changes).unwrap();
    changes
}

fn level(scene: &mut Scene, y: f64) -> Changes {
    slice(scene, plane(0.0, 1.0, 0.0, y), &CutOptions::default())
}

#[test]
fn the_broad_phase_agrees_with_every_object_in_turn_as_they_come_go_and_move() {
    let mesh = bumpy_sphere(50, 0.1).mesh();
    for_seeds(6, |random| {
        let (mut scene, mut ids) = (Scene::new(), Vec::new());
        for step in 0..1500 {
            let place = Transform::from_translation(random.point(12.0)).unwrap();
            match random.below(if step < 900 { 6 } else { 3 }) {
                0 | 1 if !ids.is_empty() => _ = scene.remove(ids.swap_remove(random.below(ids.len()))).unwrap(),
                2 if !ids.is_empty() => scene.set_transform(random.choose(&ids), place).unwrap(),
                _ => ids.push(scene.insert(mesh.clone(), place).unwrap()),
            }
            let ray = Ray::new(random.point(12.0), random.direction()).unwrap();
            let each = scene.iter().filter_map(|(id, object)| {
                Some((object.mesh().pick(ray.transformed(&object.transform().inverse()))?.t(), id))
            });
            let (mut all, wanted) = (Vec::new(), each.min_by(|a, b| a.0.total_cmp(&b.0)).map(|nearest| nearest.1));
            scene.pick_all(ray, &mut all);
            assert_eq!([scene.pick(ray).map(|hit| hit.object), all.first().map(|hit| hit.object)], [wanted; 2]);
            assert_eq!((scene.len(), scene.hits_any(ray)), (ids.len(), wanted.is_some()));
            if step % 50 == 0 {
                let shape = Shape::from(plane(1.0, 2.0, 3.0, random.between(-9.0, 9.0)));
                let mut reached: Vec<_> =
                    scene.iter().filter(|entry| shape.may_reach(&entry.1.bounds())).map(|entry| entry.0).collect();
                reached.sort();
                assert!(scene.plan(&shape, &CutOptions::default()).unwrap().objects().eq(reached));
            }
        }
    });
}

#[test]
fn a_stale_id_is_an_error_and_never_another_object() {
    let (mut scene, ids) = row(1);
    scene.remove(ids[0]).unwrap();
    let new = scene.insert(cube().mesh(), Transform::IDENTITY).unwrap();
    assert_eq!(scene.set_transform(ids[0], at(1.0, 0.0, 0.0)), Err(Error::StaleObject));
    assert!(scene.get(ObjectId::from_bits(new.to_bits())).is_ok() && scene.get(ObjectId::from_bits(0)).is_err());
}

#[test]
fn layers_and_filters_serve_picks_and_cuts() {
    let ((mut scene, ids), ray) = (row(3), Ray::new([-1.0, 0.5, 0.5], [1, 0, 0]).unwrap());
    scene.get_mut(ids[1]).unwrap().layers = 4;
    assert_eq!(scene.pick(Query::from(ray).layers(4)).unwrap().object, ids[1]);
    assert_eq!(scene.pick_where(ray, |hit| hit.object == ids[2]).unwrap().t(), 5.0);
    let shape = plane(0.0, 1.0, 0.0, 0.5).into();
    assert!(
        scene.plan_where(&shape, &CutOptions::default(), |id, _| id != ids[0]).unwrap().objects().eq(ids[1..].to_vec())
    );
    let changes = slice(&mut scene, shape, &options(|options| options.layers = 4));
    assert!(
        changes.pieces().len() == 2
            && changes.pieces().iter().all(|piece| scene.get(piece.object).unwrap().layers == 4)
    );
}

#[test]
fn each_limit_gives_its_reason() {
    let (mut scene, ids) = row(4);
    scene.get_mut(ids[0]).unwrap().visible = false;
    scene.set_mesh(ids[1], bumpy_sphere(100, 0.0).mesh()).unwrap();
    let camera = Camera::look_at([2, 0, 9], [2, 0, 0], [0, 1, 0], Projection::Orthographic(7.0), [1, 1]).unwrap();
    let limits = scene.limits_mut();
    (limits.visible_from, limits.max_vertices, limits.min_volume, limits.max_times_cut) =
        (Some(camera.frustum()), Some(30), 0.2, Some(1));
    let changes = level(&mut scene, 0.1);
    assert_eq!(changes.skipped(), [(ids[0], Reason::Unseen), (ids[1], Reason::Vertices), (ids[3], Reason::Unseen)]);
    assert!(matches!(changes.dropped(), [(parent, _, Reason::Volume)] if *parent == ids[2]));
    assert!(level(&mut scene, 0.5).skipped().contains(&(changes.pieces()[0].object, Reason::TimesCut)));
}

#[test]
fn a_budget_retires_the_least_important_pieces_and_no_inserted_object() {
    let (mut scene, ids) = row(2);
    let wall = scene.insert(cuboid([0.0; 3], [0.01; 3]).mesh(), at(0.0, 9.0, 0.0)).unwrap();
    scene.get_mut(ids[0]).unwrap().importance = 100.0;
    scene.limits_mut().max_pieces = Some(4);
    let first = level(&mut scene, 0.1);
    let second = slice(&mut scene, plane(1.0, 0.1, 0.0, 0.55), &CutOptions::default());
    assert_eq!(
        second.retired(),
        [first.pieces()[3].object, first.pieces()[2].object].map(|id| (id, Reason::PieceBudget))
    );
    assert!(scene.len() == 5 && scene.get(wall).is_ok() && second.cuts().all(|cut| cut.pieces.len() == 2));
    scene.limits_mut().max_triangles = Some(30);
    let third = level(&mut scene, 0.5);
    assert!(third.dropped().iter().any(|dropped| dropped.2 == Reason::TriangleBudget));
    assert!(
        scene.iter().filter(|entry| entry.1.is_piece()).map(|entry| entry.1.mesh().triangle_count()).sum::<usize>()
            <= 30
    );
}

#[test]
fn a_job_runs_on_other_threads_and_follows_or_drops_what_changed_meanwhile() {
    let ((mut scene, ids), mut changes) = (row(3), Changes::new());
    let job = scene.plan(&plane(0.0, 1.0, 0.0, 0.5).into(), &CutOptions::default()).unwrap();
    let worker = std::thread::spawn(move || job.run_parallel(&mut [Cutter::new(), Cutter::new()]));
    scene
        .set_transform(ids[0], Transform::from_parts([0.0, 10.0, 0.0], [1.0, 0.0, 0.0, 0.0], [1.0; 3]).unwrap())
        .unwrap();
    scene.remove(ids[1]).unwrap();
    slice(&mut scene, plane(1.0, 0.0, 0.0, 4.5), &CutOptions::default());
    scene.commit(worker.join().unwrap(), &mut changes);
    assert_eq!(changes.skipped(), [(ids[1], Reason::Stale), (ids[2], Reason::Stale)]);
    assert_near(changes.pieces()[0].mass.center(), [0.5, 9.25, -0.5], 1e-9);
    assert_near(changes.pieces()[0].push, [0.0, -1.0, 0.0], 1e-9);
    assert_eq!(scene.len(), 4);
}

#[test]
fn a_centred_pivot_makes_no_jump() {
    let (mut scene, mut arrays) = (Scene::new(), Arrays::default());
    let placed = Transform::from_parts([3.0, 0.0, 0.0], [0.2, 0.4, 0.1, 1.0], [2.0, -1.0, 1.0]).unwrap();
    scene.insert(cube().mesh(), placed).unwrap();
    let through = meshblade::Plane::from_point_normal(placed.point([0.3; 3]), [1, 1, 0]).unwrap();
    for piece in slice(&mut scene, through, &options(|options| options.center_pivots = true)).pieces() {
        let object = scene.get(piece.object).unwrap().clone();
        Exporter::new().prepare(object.mesh()).about(object.pivot()).fill(&mut arrays);
        assert_near(object.transform().point([0; 3]), piece.mass.center(), 1e-9);
        for (moved, position) in arrays.positions().iter().zip(object.mesh().to_arrays().positions()) {
            assert_near(object.transform().point(*moved), placed.point(wide(*position)), 1e-6);
        }
        scene.set_transform(piece.object, at(0.0, 50.0, 0.0)).unwrap();
        assert_near(
            object.mesh().mass().transformed(scene.get(piece.object).unwrap().mesh_to_world()).center(),
            [0.0, 50.0, 0.0],
            1e-9,
        );
    }
}

#[test]
fn the_readme_runs() -> meshblade::Result<()> {
    let meshblade_testkit::Soup { positions, triangles: indices } = meshblade_testkit::shapes::bumpy_sphere(500, 0.0);
    let camera = meshblade::Camera::look_at(
        [0, 0, 5],
        [0, 0, 0],
        [0, 1, 0],
        meshblade::Projection::Perspective(0.8),
        [800, 600],
    )?;
    let mut uploads = Vec::new();
    let mut upload =
        |arrays: meshblade::Arrays, mass: meshblade::Mass| uploads.push((arrays.indices().len(), mass.volume()));

    let (mut scene, mut cutter, mut changes) = (Scene::new(), Cutter::new(), Changes::new());
    let melon = scene.insert(Mesh::builder(&positions, &indices).build()?, Transform::IDENTITY)?;
    let hit = scene.pick(camera.ray([400, 300])).map(|hit| (hit.object, hit.point()));
    scene.cut(&mut cutter, &camera.swipe([420, 50], [380, 550]), &CutOptions::default(), &mut changes)?;
    for piece in changes.pieces() {
        upload(scene.get(piece.object)?.mesh().to_arrays(), piece.mass);
    }

    assert!(hit.is_some_and(|(object, point)| object == melon && point[2] > 0.9));
    assert!(uploads.len() == 2 && uploads.iter().all(|(indices, volume)| *indices > 600 && *volume > 1.9));
    Ok(())
}
