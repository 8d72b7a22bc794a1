use meshblade::{Attribute, Blade, Changes, CutOptions, Cutter, Mesh, Pose, Ray, Scene, Transform};
use meshblade_testkit::check::{self, volumes};
use meshblade_testkit::shapes::{bumpy_sphere, cube, fork, voxels};
use meshblade_testkit::vector::{mix, wide};
use meshblade_testkit::{Soup, rig};

use crate::picks::assert_nearest;
use crate::{assert_near, cut, for_seeds, plane};

/// A bar along x with its elbow at 1, whose forearm is turned to point up.
fn arm() -> Mesh {
    let bar = voxels([10, 1, 1], |_| true).mapped(|[x, y, z]| [x * 0.2, y * 0.2 - 0.1, z * 0.2 - 0.1]);
    let raised =
        Pose::new().with_joints(&rig::turns([0.0, std::f64::consts::FRAC_PI_2].into_iter(), [1.0, 0.0, 0.0])).unwrap();
    rig::chain(&bar, 2, [0.8, 1.2]).posed(&raised).unwrap()
}

/// Skins every exported vertex, as an engine does.
fn skinned(mesh: &Mesh, joints: &[[[f64; 4]; 4]], morph: f64) -> Soup {
    let arrays = mesh.to_arrays();
    let [ids, weights] = [Attribute::Joints, Attribute::Weights].map(|attribute| arrays.attribute(attribute).unwrap());
    let (deltas, width) =
        (arrays.attribute(Attribute::MorphPosition(0)).unwrap().as_chunks().0, ids.len() / arrays.positions().len());
    let position = |at: usize| {
        let rest = mix(wide(arrays.positions()[at]), 1.0, wide(deltas[at]), morph);
        let moved = |k: usize| Transform::from_columns(joints[ids[k] as usize]).unwrap().point(rest);
        (at * width..(at + 1) * width)
            .fold([0.0; 3], |sum, k| mix(sum, 1.0, moved(k), weights[k].into()))
            .map(|x| x as f32)
    };
    Soup { positions: (0..deltas.len()).map(position).collect(), triangles: arrays.indices().as_chunks().0.to_vec() }
}

#[test]
fn a_raised_forearm_is_picked_and_cut_where_it_is_drawn() {
    let (arm, down) = (arm(), |x: f64, y: f64| Ray::new([x, y, 5.0], [0, 0, -1]).unwrap());
    assert_near([arm.pick(down(1.0, 0.75)).unwrap().t()], [4.9], 1e-6);
    assert!(arm.pick(down(1.75, 0.0)).is_none() && arm.at_rest().hits_any(down(1.75, 0.0)));
    let pieces = cut(&arm, plane(0.0, 1.0, 0.0, 0.5));
    let tip = &pieces[0].mesh;
    assert_near(
        [tip.at_rest().bounds().min[0], tip.mass().volume(), tip.baked().mass().center()[1]],
        [1.5, 0.02, 0.75],
        1e-6,
    );
    assert_near(tip.pick(Ray::new([1, 0, 0], [0, 1, 0]).unwrap()).unwrap().normal(), [0.0, -1.0, 0.0], 1e-6);
    assert_eq!((tip.joint_shares(), pieces[1].mesh.joint_shares()[0].0), (vec![(1, 1.0)], 0));
    assert!(tip.hull(8).unwrap().points.iter().all(|point| point[1] > 0.499));
    assert!(tip.baked().attributes().all(|channel| channel.0 != Attribute::Joints));
}

#[test]
fn picks_and_cuts_follow_plain_skinning_and_pieces_stay_closed_in_other_poses() {
    let soup = bumpy_sphere(600, 0.1).mapped(|[x, y, z]| [2.0 * x, 0.6 * y, 0.6 * z]);
    for_seeds(25, |random| {
        // Eight influences from twelve joints, so that new points have too many and are trimmed.
        let ids: Vec<[u16; 8]> =
            soup.positions.iter().map(|_| std::array::from_fn(|_| random.below(12) as u16)).collect();
        let weights: Vec<[f32; 8]> = ids.iter().map(|_| std::array::from_fn(|_| random.unit() as f32)).collect();
        let tangled = Mesh::builder(&soup.positions, &soup.triangles)
            .skin(&ids, &weights)
            .morph(0, &soup.positions)
            .build()
            .unwrap();
        let mut mesh = if random.below(2) == 0 { tangled } else { rig::chain(&soup, 12, [-2.0, 2.0]) };
        for _ in 0..3 {
            let (bend, morph) = (random.between(-0.1, 0.1), random.between(-0.5, 0.5) as f32);
            let joints = rig::turns((0..12).map(|joint| bend * f64::from(joint)), random.point(0.5));
            let posed = mesh.posed(&Pose::new().with_joints(&joints).unwrap().with_morphs(&[morph]).unwrap()).unwrap();
            let drawn = skinned(&mesh, &joints, morph.into());
            assert_eq!(check::open_edges(&drawn), 0);
            for _ in 0..20 {
                let ray = random.ray_into(&posed.bounds());
                assert_nearest(&drawn, &ray, posed.pick(ray).map(|hit| hit.t()), 1e-3);
            }
            let pieces = cut(&posed, random.plane_near(&drawn.mesh().bounds(), 0.3));
            let sum: f64 = pieces.iter().map(|piece| check::volume(&skinned(&piece.mesh, &joints, morph.into()))).sum();
            assert!(pieces.is_empty() || (sum - check::volume(&drawn)).abs() < 1e-5);
            mesh = pieces.first().map_or(mesh, |piece| piece.mesh.clone());
        }
    });
}

#[test]
fn blades_islands_and_limits_work_on_a_posed_mesh() {
    let lying = Pose::new().with_joints(&rig::turns([-std::f64::consts::FRAC_PI_2; 2].into_iter(), [0.0; 3])).unwrap();
    let mesh = rig::chain(&fork(), 2, [0.0, 3.0]).posed(&lying).unwrap();
    let blade = Blade::new(&[[2.5, 1.0, -1.0], [2.5, -1.5, -1.0], [2.5, -0.5, 9.0]]).unwrap();
    assert_eq!(volumes(&cut(&mesh, blade)), [0.5, 6.5]);
    let (mut scene, mut changes) = (Scene::new(), Changes::new());
    scene.limits_mut().min_volume = 1.0;
    let id = scene.insert(mesh, Transform::IDENTITY).unwrap();
    let finished = scene.plan(&blade.into(), &CutOptions::default()).unwrap().run(&mut Cutter::new());
    scene.set_pose(id, &Pose::new()).unwrap();
    scene.commit(finished, &mut changes);
    assert_eq!((changes.pieces().len(), changes.dropped().len()), (1, 1));
    assert!(changes.pieces()[0].mass.center()[1] > 0.0, "the piece follows the new pose");
}

#[test]
fn replaced_positions_are_picked_and_cut() {
    let stretched = cube().mapped(|[x, y, z]| [3.0 * x, y + 5.0, z]);
    let mesh = cube().mesh().posed(&Pose::from_positions(&stretched.positions).unwrap()).unwrap();
    assert_near([mesh.pick(Ray::new([2.5, 9.0, 0.5], [0, -1, 0]).unwrap()).unwrap().t()], [3.0], 1e-6);
    assert_eq!(volumes(&cut(&mesh, plane(1.0, 0.0, 0.0, 2.0))), [1.0, 2.0]);
    assert!(cube().mesh().posed(&Pose::from_positions(&stretched.positions[1..]).unwrap()).is_err());
}

#[test]
fn poses_that_do_not_fit_are_errors_and_a_collapsed_joint_is_not() {
    assert!(arm().posed(&Pose::new().with_joints(&[Transform::IDENTITY.to_columns()]).unwrap()).is_err());
    assert!(
        Pose::new().with_joints(&[[[f32::NAN; 4]; 4]]).is_err() && Pose::new().with_morphs(&[f32::INFINITY]).is_err()
    );
    let hidden =
        arm().posed(&Pose::new().with_joints(&[Transform::IDENTITY.to_columns(), [[0.0; 4]; 4]]).unwrap()).unwrap();
    assert_eq!(cut(&hidden, plane(0.0, 0.0, 1.0, 0.01)).len(), 2);
}
