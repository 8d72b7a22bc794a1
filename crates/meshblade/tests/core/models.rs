//! Models of many parts, cut as one.

use meshblade::{Attribute, Blade, Cap, Cutter, Exporter, Mesh, Model, Pieces, Pose, Ray, Scene, Shape, Transform};
use meshblade_testkit::check::surface;
use meshblade_testkit::shapes::{cube, cuboid, tube, voxels};
use meshblade_testkit::vector::{area, dot, length};
use meshblade_testkit::{Soup, hostile, rig};

use crate::{assert_near, for_seeds, keeping, options, plane};

fn model_of(parts: impl IntoIterator<Item = Soup>) -> Model {
    let add = |builder: meshblade::ModelBuilder, part: Soup| builder.part(&part.textured_mesh(), Transform::IDENTITY);
    parts.into_iter().fold(Model::builder(), add).build().unwrap()
}

/// The test kit's checks take what is exported for all there is, which for a model it is not.
fn cut_with(model: &Mesh, shape: impl Into<Shape>, change: impl FnOnce(&mut meshblade::CutOptions)) -> Pieces {
    let mut pieces = Pieces::new();
    Cutter::new().cut(model, &shape.into(), &options(change), &mut pieces).unwrap();
    pieces
}

fn cut(model: &Mesh, shape: impl Into<Shape>) -> Pieces {
    cut_with(model, shape, |_| {})
}

fn parts_of(piece: &Mesh) -> Vec<Option<Mesh>> {
    Model::try_from(piece.clone()).unwrap().part_meshes()
}

fn present(piece: &Mesh) -> Vec<usize> {
    parts_of(piece).iter().enumerate().filter_map(|(part, mesh)| mesh.as_ref().map(|_| part)).collect()
}

/// A model's caps are in its shells' own submeshes.
fn caps_of(mesh: &Mesh) -> Soup {
    let (mut soup, mut sources) = (Soup::of(mesh), Exporter::new().prepare(mesh).source_triangles().into_iter());
    soup.triangles.retain(|_| sources.next() == Some(None));
    soup
}

fn cap_area(mesh: &Mesh) -> f64 {
    surface(&caps_of(mesh))
}

fn level_blade(from: f64, to: f64, y: f64) -> Blade {
    Blade::new(&[[from, y, -1.0], [from, y, 2.0], [to, y, 2.0], [to, y, -1.0]]).unwrap()
}

#[test]
fn a_cube_of_six_parts_has_caps_and_a_pick_names_the_part() {
    let wall =
        |number: usize| keeping(cube(), |corners| corners.iter().all(|at| at[number / 2] == (number % 2) as f64));
    let model = model_of((0..6).map(wall));
    assert!(model.is_closed());
    assert_eq!(model.pick(Ray::new([0.3, 5.0, 0.6], [0, -1, 0]).unwrap()).unwrap().part(), 3);
    let pieces = cut(&model, plane(0.0, 0.0, 1.0, 0.25));
    assert_near([cap_area(&pieces[0].mesh), pieces[0].mesh.mass().volume()], [1.0, 0.75], 1e-6);
    assert_eq!([present(&pieces[0].mesh), present(&pieces[1].mesh)], [[0, 1, 2, 3, 5], [0, 1, 2, 3, 4]]);
}

#[test]
fn the_smaller_of_overlapping_caps_is_drawn_and_both_shells_stay_closed() {
    let model = model_of([cuboid([0.0; 3], [2.0; 3]), cuboid([1.5, 0.5, 0.5], [2.5, 1.5, 1.5])]);
    let pieces = cut(&model, plane(0.0, 0.0, 1.0, 0.9));
    let areas: Vec<_> = parts_of(&pieces[1].mesh).iter().flatten().map(cap_area).collect();
    assert_near([areas[0], areas[1], pieces[1].mesh.mass().volume()], [3.5, 1.0, 4.0], 1e-4);
    let mut hits = Vec::new();
    pieces[1].mesh.pick_all(Ray::new([1.8, 0.9, 1.0], [0, 0, -1]).unwrap().between(0.0, 0.2).unwrap(), &mut hits);
    assert_eq!(hits.iter().map(|hit| (hit.part(), hit.triangle())).collect::<Vec<_>>(), [(1, None)]);
    let again = cut(&pieces[1].mesh, plane(0.0, 1.0, 0.0, 1.1));
    assert_near([cap_area(&again[1].mesh)], [2.2 + 0.3 + 1.8 + 0.2], 1e-4);
}

#[test]
fn doubled_faces_enclose_a_solid_cut_after_cut_and_a_doubled_sail_does_not() {
    let pieces = cut(&model_of([cube().and(cube().inverted())]), plane(0.0, 0.0, 1.0, 0.3));
    let again = cut(&pieces[0].mesh, plane(1.0, 0.0, 0.0, 0.5));
    assert_near([cap_area(&pieces[0].mesh), cap_area(&again[0].mesh)], [1.0, 0.5 + 0.7], 1e-5);
    assert!(again.iter().all(|piece| piece.mesh.is_closed() && piece.mesh.mass().volume() > 0.0));
    let sail = keeping(tube(2, 16), |corners| corners.iter().all(|at| at[1] > 0.0));
    assert_eq!(cap_area(&cut(&model_of([sail.clone().and(sail.inverted())]), plane(1.0, 0.0, 0.0, 0.7))[0].mesh), 0.0);
}

#[test]
fn a_cap_takes_its_shells_submesh_and_colour_unless_it_has_an_inside_or_the_options_name_one() {
    let painted = |soup: Soup, color: [f32; 3]| {
        Mesh::builder(&soup.positions, &soup.triangles).colors(0, &vec![color; soup.positions.len()]).build().unwrap()
    };
    let (fruit, pit) =
        (painted(cuboid([0.0; 3], [3.0; 3]), [1.0, 0.5, 0.0]), painted(cuboid([1.0; 3], [2.0; 3]), [0.25; 3]));
    let model = |fruit: &Mesh| {
        Model::builder().part(&pit, Transform::IDENTITY).part(fruit, Transform::IDENTITY).build().unwrap()
    };
    let looks = |model: &Model, submesh: Option<u16>| {
        let mut cap = Cap::default();
        cap.submesh = submesh;
        let halves = cut_with(model, plane(0.0, 0.0, 1.0, 1.6), |options| options.cap = Some(cap));
        let quarters = cut_with(&halves[1].mesh, plane(0.0, 0.0, 1.0, 1.4), |options| options.cap = Some(cap));
        [1.5, 0.5].map(|x| {
            let hit = quarters[1].mesh.pick(Ray::new([x, 1.4, 5.0], [0, 0, -1]).unwrap()).unwrap();
            (hit.submesh(), hit.sample(Attribute::Color(0)).unwrap()[1])
        })
    };
    assert_eq!(looks(&model(&fruit), None), [(0, 0.25), (1, 0.5)]);
    assert_eq!(looks(&model(&fruit), Some(2)), [(2, 1.0); 2]);
    let with_flesh = model(&fruit.with_insides(&[0]).unwrap());
    assert_eq!(looks(&with_flesh, None), [(0, 0.25), (3, 1.0)]);
    let half = parts_of(&cut(&with_flesh, plane(0.0, 0.0, 1.0, 1.6))[1].mesh).remove(1).unwrap();
    assert_eq!(half.pick(Ray::new([0.5, 1.4, 5.0], [0, 0, -1]).unwrap()).unwrap().submesh(), 2);
}

#[test]
fn a_boot_and_what_floats_by_it_go_with_the_shin() {
    let model = model_of([
        cuboid([1.0, 0.5, 0.0], [2.0, 5.5, 1.0]),
        cuboid([-2.5, 5.0, -0.5], [2.5, 9.0, 1.5]),
        cuboid([-2.0, 0.5, 0.0], [-1.0, 5.5, 1.0]),
        cuboid([0.75, 0.0, -0.25], [2.25, 1.0, 2.0]),
        cuboid([1.25, 0.25, -1.0], [1.75, 0.75, -0.5]),
        cuboid([-3.0, 2.0, 0.0], [-2.5, 2.5, 0.5]),
    ]);
    let pieces = cut(&model, level_blade(0.5, 2.5, 3.0));
    let mut parts: Vec<_> = pieces.iter().map(|piece| present(&piece.mesh)).collect();
    parts.sort();
    assert_eq!(parts, [vec![0, 1, 2, 5], vec![0, 3, 4]]);
}

#[test]
fn a_swipe_through_loose_wedges_and_their_seeds_gives_two_pieces_with_mass() {
    let wedge = |x: f64| {
        [cuboid([x, 0.0, 0.0], [x + 0.9, 2.0, 1.0]), cuboid([x + 0.4, 0.95, 1.01], [x + 0.5, 1.05, 1.02]).inverted()]
    };
    let pieces = cut(&model_of((0..8).flat_map(|number| wedge(number.into()))), level_blade(-1.0, 9.0, 1.0));
    assert_eq!(pieces.len(), 2);
    assert!(pieces.iter().all(|piece| piece.mesh.mass().volume() > 7.0));
    let inside_out = cut(&model_of([cube().inverted()]), plane(1.0, 0.0, 0.0, 0.5));
    assert_near([inside_out[0].mesh.mass().volume()], [0.5], 1e-6);
}

/// A torso, an arm along x that is skinned to a shoulder joint, and a sword on a hand joint.
fn swordsman() -> Model {
    let arm = voxels([8, 1, 1], |_| true).mapped(|[x, y, z]| [0.9 + x / 2.0, 3.0 + y / 2.0, z / 2.0]);
    let on_shoulder: Vec<_> = arm.positions.iter().map(|[x, ..]| [u16::from(*x > 1.0)]).collect();
    let weights = vec![[1.0]; arm.positions.len()];
    let arm = Mesh::builder(&arm.positions, &arm.triangles).skin(&on_shoulder, &weights).build().unwrap();
    let grip =
        Transform::from_parts([4.6, 2.5, 0.2], [0.0, 0.0, 0.0, 1.0], [0.1, -2.0, 0.1]).unwrap().about([0.0, -0.6, 0.0]);
    let builder = Model::builder().skeleton(&[None, Some(0), Some(1)]);
    let builder = builder.part(&cuboid([-1.0, -3.0, -0.5], [1.0, 4.0, 1.0]).mesh(), Transform::IDENTITY);
    builder.skinned_part(&arm, Transform::IDENTITY, &[0, 1]).part_on_joint(&cube().mesh(), grip, 2).build().unwrap()
}

#[test]
fn a_blade_takes_just_the_forearm_and_its_sword_all_through_a_swing_into_the_body() {
    let model = swordsman();
    for frame in 0..32 {
        let angle = -1.6 * f64::from(frame) / 31.0;
        let joints = rig::turns([0.0, angle, angle].into_iter(), [1.1, 3.25, 0.0]);
        let (posed, arm) = (
            model.posed(&Pose::new().with_joints(&joints).unwrap()).unwrap(),
            Transform::from_columns(joints[1]).unwrap(),
        );
        let nick =
            Blade::new(&[[3.1, 3.4, 0.2], [3.1, 3.7, 0.2], [3.1, 3.55, 0.3]].map(|corner| arm.point(corner))).unwrap();
        let pieces = cut(&posed, nick);
        let mut parts: Vec<_> = pieces.iter().map(|piece| present(&piece.mesh)).collect();
        parts.sort();
        assert_eq!(parts, [[0, 1], [1, 2]], "in frame {frame}");
        let limb = pieces.iter().find(|piece| present(&piece.mesh) == [1, 2]).unwrap();
        assert_near([limb.mesh.baked().mass().volume()], [1.8 * 0.25 + 0.02], 1e-4);
    }
}

#[test]
fn parts_come_back_in_their_own_space_with_their_own_attributes() {
    let pieces = cut(&swordsman(), plane(1.0, 0.0, 0.0, 3.0));
    let [None, Some(arm), Some(sword)] = &parts_of(&pieces[0].mesh)[..] else { panic!("the front has no torso") };
    assert_eq!(arm.joint_shares(), [(1, 1.0)]);
    assert_eq!(sword.attributes().count(), 1);
    assert_near([sword.mass().volume(), sword.bounds().min[1], sword.bounds().max[0]], [1.0, 0.0, 1.0], 1e-4);
}

#[test]
fn a_scene_holds_a_model_as_one_object_and_a_miss_skins_nothing() {
    let (mut scene, mut changes) = (Scene::new(), meshblade::Changes::new());
    let id = scene.insert(swordsman().into(), Transform::from_translation([0, 0, 5]).unwrap()).unwrap();
    scene
        .set_pose(id, &Pose::new().with_joints(&rig::turns([0.0, 0.3, 0.3].into_iter(), [1.1, 3.25, 0.0])).unwrap())
        .unwrap();
    assert_eq!(scene.plan(&plane(0.0, 0.0, 1.0, 0.0).into(), &options(|_| {})).unwrap().objects().count(), 0);
    scene.cut(&mut Cutter::new(), &plane(0.0, 0.0, 1.0, 5.25).into(), &options(|_| {}), &mut changes).unwrap();
    assert_eq!((scene.len(), present(scene.get(changes.pieces()[0].object).unwrap().mesh())), (2, vec![0, 1, 2]));
}

#[test]
fn bad_parts_are_errors() {
    let (mesh, place) = (cube().mesh(), Transform::IDENTITY);
    let piece = cut(&mesh, plane(1.0, 0.0, 0.0, 0.5))[0].mesh.clone();
    let far = Transform::from_translation([1e17, 0.0, 0.0]).unwrap();
    let builders = [
        Model::builder(),
        Model::builder().part(&piece, place),
        Model::builder().part(&mesh, far),
        Model::builder().part_on_joint(&mesh, place, 0),
        Model::builder().skeleton(&[Some(4)]).part(&mesh, place),
        Model::builder().skeleton(&[None]).skinned_part(&mesh, place, &[0]),
    ];
    assert!(builders.into_iter().all(|builder| builder.build().is_err()));
    assert!(
        Model::try_from(mesh.clone()).is_err()
            && mesh.with_insides(&[1]).is_err()
            && mesh.with_insides(&[0, 0]).is_err()
    );
}

#[test]
fn closed_models_give_closed_pieces_with_mass_whatever_their_parts_do() {
    for_seeds(300, |random| {
        let parts: Vec<_> = (0..1 + random.below(3)).map(|_| hostile::dirty_mesh(random)).collect();
        let mut mesh = Mesh::from(model_of(parts));
        for _ in 0..3 {
            let (plane, islands) = (hostile::plane(random, &mesh), random.below(2) == 0);
            let pieces = cut_with(&mesh, plane, |options| options.islands = islands);
            assert!(islands || pieces.len() <= 2);
            for piece in &pieces {
                let rebuilt = Model::try_from(piece.mesh.clone()).unwrap().part_meshes();
                assert_eq!(
                    rebuilt.iter().flatten().map(Mesh::triangle_count).sum::<usize>(),
                    piece.mesh.triangle_count()
                );
                assert!(!mesh.is_closed() || piece.mesh.is_closed());
                assert!(piece.mesh.mass().volume() > 0.0 || surface(&Soup::of(&piece.mesh)) == 0.0);
            }
            mesh = pieces.get(random.below(pieces.len().max(1))).map_or(mesh, |piece| piece.mesh.clone());
        }
    });
}

#[test]
fn each_point_of_a_face_through_boxes_on_a_grid_has_one_cap() {
    for_seeds(200, |random| {
        let mut span = || [random.below(5), 1 + random.below(4)].map(|count| count as f64);
        let boxes: Vec<_> = (0..6).map(|_| [span(), span()]).collect();
        let model =
            model_of(boxes.iter().map(|[[x, width], [y, height]]| cuboid([*x, *y, 0.0], [x + width, y + height, 1.0])));
        let tilted = plane(random.choose(&[0.0, 0.03]), random.choose(&[0.0, 0.02]), 1.0, 0.6);
        let caps = &caps_of(&cut(&model, tilted)[1].mesh);
        let is_solid = |cell: &usize| {
            boxes.iter().any(|spans| {
                spans
                    .iter()
                    .zip([cell % 8, cell / 8])
                    .all(|([low, size], at)| (*low..low + size).contains(&(at as f64)))
            })
        };
        let [facing, all] = [|area| dot(area, [0.0, 0.0, 1.0]), |area| length(area)]
            .map(|of: fn(_) -> f64| caps.corners().map(area).map(of).sum::<f64>());
        assert_near([facing / all * surface(caps)], [(0..64).filter(is_solid).count() as f64], 0.01);
        assert!(all - facing < 0.002 * all);
    });
}

#[test]
fn the_tip_of_a_peg_that_sticks_out_between_two_arms_falls() {
    let arms = voxels([4, 3, 1], |[x, y, _]| y == 0 || x == 0 || x == 3);
    let mesh = arms.and(cuboid([0.1, 2.2, 0.2], [1.2, 2.8, 0.8])).mesh();
    let pieces = cut_with(&mesh, plane(1.0, 0.0, 0.0, 1.1), |options| options.islands = true);
    assert_eq!(pieces.len(), 3);
}

#[test]
fn a_blade_in_a_shin_spares_the_hip_although_the_outline_runs_up_the_thigh() {
    let leg = voxels([6, 1, 1], |_| true);
    let joints: Vec<_> = leg.positions.iter().map(|[x, ..]| [u16::from(*x > 3.0)]).collect();
    let leg = Mesh::builder(&leg.positions, &leg.triangles).skin(&joints, &vec![[1.0]; joints.len()]).build().unwrap();
    let builder = Model::builder().skeleton(&[None, Some(0)]).skinned_part(&leg, Transform::IDENTITY, &[0, 1]);
    let model = builder.part_on_joint(&cuboid([-2.0, -1.0, -1.0], [0.5, 2.0, 2.0]).mesh(), Transform::IDENTITY, 0);
    let model = model.build().unwrap();
    let pieces_with_hip = |x: f64, y: f64| {
        let pieces = cut(&model, Blade::new(&[[x, y, 0.5], [x + 0.2, y, 0.5], [x, y + 0.2, 0.5]]).unwrap());
        pieces.iter().filter(|piece| present(&piece.mesh).contains(&1)).count()
    };
    assert_eq!([pieces_with_hip(5.2, 0.4), pieces_with_hip(5.2, 0.9)], [1, 1]);
    assert_eq!([pieces_with_hip(1.2, 0.4), pieces_with_hip(1.2, 0.9)], [2, 2]);
}
