use std::f64::consts::PI;

use meshblade::{Attribute, Decal, DecalBox, Mesh, Scene, Transform};
use meshblade_testkit::distance::to_soup;
use meshblade_testkit::shapes::{bumpy_sphere, cube, linear_uv};
use meshblade_testkit::vector::{V3, area, cross, dot, length, mix, sub, unit, wide};
use meshblade_testkit::{Soup, check, rig};

use crate::subjects::{any_transform, in_world};
use crate::{assert_near, for_seeds};

fn triangles(decal: &Decal) -> Soup {
    Soup { positions: decal.arrays().positions().to_vec(), triangles: decal.arrays().indices().as_chunks().0.to_vec() }
}

#[test]
fn a_decal_fills_its_picture_once_and_its_uvs_follow_the_decal_box() {
    let (mesh, mut decal) = (bumpy_sphere(2000, 0.02).textured_mesh(), Decal::new());
    for_seeds(40, |random| {
        let (to_world, forward, up) = (any_transform(random), random.direction(), random.direction());
        let (center, size) = (to_world.point([0; 3]), [0.05, 0.03, 20.0]);
        mesh.search().placed(&to_world).decal(&DecalBox::new(center, forward, up, size).unwrap(), &mut decal);
        let (soup, right) = (triangles(&decal), unit(cross(forward, up)));
        let in_picture =
            |triangle: &[u32; 3]| triangle.map(|at| decal.uvs()[at as usize]).map(|[u, v]| wide([u, v, 0.0]));
        assert_near(
            [soup.triangles.iter().map(|triangle| length(area(in_picture(triangle)))).sum::<f64>()],
            [1.0],
            1e-4,
        );
        for ((position, uv), surface_uv) in soup.positions.iter().zip(decal.uvs()).zip(decal.arrays().uvs(0).unwrap()) {
            let offset = sub(to_world.point(*position), center);
            assert_near(
                *uv,
                [0.5 + dot(offset, right) / size[0], 0.5 + dot(offset, cross(forward, right)) / size[1]],
                1e-4,
            );
            assert_near(*surface_uv, linear_uv(*position).map(f64::from), 1e-5);
            assert!(dot(offset, forward) < 0.0);
        }
    });
}

#[test]
fn the_widest_angle_chooses_the_faces() {
    let (mesh, mut decal) = (cube().mesh(), Decal::new());
    let mut covered = |direction: V3, angle: Option<f64>| {
        let decal_box = DecalBox::new([0.5; 3], direction, [0.0, 1.0, 0.0], [9.0; 3]).unwrap();
        mesh.search().decal(&angle.map_or(decal_box, |angle| decal_box.widest_angle(angle).unwrap()), &mut decal);
        check::surface(&triangles(&decal))
    };
    let (down, slant) = ([0.0, -1.0, 0.0], [0.3, -1.0, 0.0]);
    let areas = [
        covered(down, None),
        covered(down, Some(0.0)),
        covered(down, Some(PI)),
        covered(slant, None),
        covered(slant, Some(1.0)),
    ];
    assert_near(areas, [1.0, 1.0, 6.0, 2.0, 1.0], 1e-6);
    for (direction, size) in [([0.0; 3], [1.0; 3]), (down, [1.0, -1.0, 1.0]), (down, [f64::NAN; 3])] {
        assert!(DecalBox::new([0.0; 3], direction, down, size).is_err());
    }
}

#[test]
fn a_decal_on_a_posed_mesh_lies_on_it_and_moves_with_it() {
    let (mesh, mut decal) = (rig::chain(&bumpy_sphere(3000, 0.0), 4, [-1.0, 1.0]), Decal::new());
    let (pose, center) = (rig::bend(4, 0.8, 0.5), [0.2, 0.3, 1.0]);
    let decal_box = DecalBox::new(center, [0.0, 0.0, -1.0], [0.0, 1.0, 0.0], [0.6, 0.6, 1.0]).unwrap();
    mesh.posed(&pose).unwrap().search().decal(&decal_box, &mut decal);
    let numbers = |attribute| decal.arrays().attribute(attribute).unwrap();
    let joints: Vec<_> =
        numbers(Attribute::Joints).as_chunks::<4>().0.iter().map(|four| four.map(|x| x as u16)).collect();
    let blood = Mesh::builder(decal.arrays().positions(), decal.arrays().indices())
        .skin(&joints, numbers(Attribute::Weights).as_chunks::<4>().0)
        .morph(0, numbers(Attribute::MorphPosition(0)).as_chunks().0)
        .build()
        .unwrap();
    for (pose, tolerance) in [(pose.clone(), 1e-5), (rig::bend(4, -0.6, 0.0), 3e-3)] {
        let [body, blood] = [&mesh, &blood].map(|mesh| in_world(&mesh.posed(&pose).unwrap(), &Transform::IDENTITY));
        assert!(blood.positions.iter().step_by(5).all(|position| to_soup(&body, wide(*position)) < tolerance));
    }
    let as_drawn = in_world(&blood.posed(&pose).unwrap(), &Transform::IDENTITY);
    assert_near([as_drawn.corners().map(|corners| area(corners)[2]).sum::<f64>()], [0.36], 1e-4);
    assert!(
        as_drawn.positions.iter().all(|at| mix(wide(*at), 1.0, center, -1.0)[..2].iter().all(|x| x.abs() < 0.3001))
    );
}

#[test]
fn each_object_under_a_decal_box_gets_its_share() {
    let (mut scene, mut shares) = (Scene::new(), Vec::new());
    let tiles =
        [0, 1, 5].map(|x| scene.insert(cube().mesh(), Transform::from_translation([x, 0, 0]).unwrap()).unwrap());
    let decal_box = DecalBox::new([1.25, 1.0, 0.5], [0.0, -1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.5, 0.5]).unwrap();
    scene
        .search()
        .decals(&decal_box, &mut Decal::new(), |id, decal| shares.push((id, check::surface(&triangles(decal)))));
    shares.sort_by_key(|share| share.0);
    assert_eq!(shares.iter().map(|share| share.0).collect::<Vec<_>>(), tiles[..2]);
    assert_near([shares[0].1, shares[1].1], [0.125, 0.375], 1e-6);
}

#[test]
fn a_decals_mesh_has_the_pose_of_its_source_and_the_pictures_uvs() {
    let source = rig::chain(&cube(), 2, [0.0, 1.0]).posed(&rig::bend(2, 0.3, 0.0)).unwrap();
    let (mut decal, down) = (Decal::new(), [0.0, -1.0, 0.0]);
    assert!(decal.to_mesh(&source).is_err());
    source.search().decal(&DecalBox::new([0.7, 1.0, 0.5], down, [0.0, 0.0, 1.0], [0.2, 0.2, 1.0]).unwrap(), &mut decal);
    let mesh = decal.to_mesh(&source).unwrap();
    let ray = meshblade::Ray::new([0.7, 5.0, 0.5], down).unwrap();
    let (on_decal, on_source) = (mesh.pick(ray).unwrap(), source.pick(ray).unwrap());
    assert_near(on_decal.point(), on_source.point(), 0.02);
    assert_near(on_decal.uv(0).unwrap(), [0.5, 0.5], 0.1);
    assert!(mesh.pose().is_some());
}
