//! Skinned characters: picking a crowd of them, and cutting one.

use std::hint::black_box;

use meshblade::{Arrays, Attribute, Mesh, Pose, Ray, Scene, Transform};
use meshblade_testkit::shapes::bumpy_sphere;
use meshblade_testkit::vector::mix;
use meshblade_testkit::{Random, Soup, rig};

use super::Bench;
use crate::cases::Case;
use crate::contenders::ours::Workspace;
use crate::report::{Report, Row};
use crate::timing::{over_inputs, repeating};

const JOINTS: u16 = 32;
const CHARACTERS: usize = 100;
const FRAMES_PER_ROUND: usize = 5;
const PLANES_PER_ROUND: usize = 10;

/// A matrix for each joint, column by column.
type Keyframe = Vec<[[f32; 4]; 4]>;

pub fn measure(Bench { report, .. }: &mut Bench) {
    let body = bumpy_sphere(20_000, 0.05).mapped(|[x, y, z]| [x, 0.3 * y, 0.3 * z]);
    let figure = rig::chain(&body, JOINTS, [-1.0, 1.0]);
    let keyframes: Vec<_> = (0..CHARACTERS).map(keyframe).collect();
    pose_and_pick(report, &figure, &keyframes);
    cut(report, &figure, &keyframes[80]);
}

/// Later ones bend the chain further.
fn keyframe(number: usize) -> Keyframe {
    let joints = rig::turns((0..JOINTS).map(|joint| number as f64 * f64::from(joint) * 3e-4), [0.0; 3]);
    joints.iter().map(|matrix| matrix.map(|column| column.map(|x| x as f32))).collect()
}

fn pose_and_pick(report: &mut Report, figure: &Mesh, keyframes: &[Keyframe]) {
    let (mut scene, mut random) = (Scene::new(), Random::new(5));
    let place = |number: usize| [(number % 10) as f64 * 2.5, (number / 10) as f64 * 2.5, 0.0];
    let characters: Vec<_> = (0..CHARACTERS)
        .map(|number| scene.insert(figure.clone(), Transform::from_translation(place(number)).unwrap()).unwrap())
        .collect();
    let by_us = repeating(FRAMES_PER_ROUND, || {
        for &character in &characters {
            let pose = Pose::new().with_joints(&keyframes[random.below(keyframes.len())]).unwrap();
            scene.set_pose(character, &pose).unwrap();
        }
        let origin = mix(place(random.below(CHARACTERS)), 1.0, [0.05, 0.02, 9.0], 1.0);
        scene.pick(Ray::new(origin, [0, 0, -1]).unwrap()).expect("the ray is aimed at a character").t()
    });
    let (arrays, mut skinned) = (figure.to_arrays(), Vec::new());
    let by_skinning = repeating(FRAMES_PER_ROUND, || {
        keyframes.iter().for_each(|keyframe| skin(&arrays, keyframe, black_box(&mut skinned)))
    });
    report.duel(Row::speed("pose all, and pick", "skinning them all").with("100 × 20k"), by_us, by_skinning);
}

/// Positions only, with four influences in f32, as an engine would.
fn skin(arrays: &Arrays, keyframe: &Keyframe, skinned: &mut Vec<[f32; 4]>) {
    let [joints, weights] = [Attribute::Joints, Attribute::Weights]
        .map(|attribute| arrays.attribute(attribute).unwrap().as_chunks::<4>().0);
    skinned.clear();
    skinned.extend(arrays.positions().iter().zip(joints).zip(weights).map(|(([x, y, z], joints), weights)| {
        joints.iter().zip(weights).fold([0.0; 4], |sum, (joint, weight)| {
            let [a, b, c, d] = &keyframe[*joint as usize];
            std::array::from_fn(|k| sum[k] + weight * (a[k] * x + b[k] * y + c[k] * z + d[k]))
        })
    }));
}

fn cut(report: &mut Report, figure: &Mesh, keyframe: &Keyframe) {
    let pose = Pose::new().with_joints(keyframe).unwrap();
    let rigid = figure.posed(&pose).unwrap().baked();
    let case = Case { name: "figure 20k".into(), soup: Soup::of(&rigid), file: None };
    let planes = case.planes(report.inputs_for(PLANES_PER_ROUND));
    let [mut for_posed, mut for_rigid] = [(); 2].map(|()| Workspace::default());
    report.duel(
        Row::cost("posed cut", "the same shape, rigid").on(&case),
        over_inputs(&planes, PLANES_PER_ROUND, |plane| for_posed.cut_and_export(&figure.posed(&pose).unwrap(), *plane)),
        over_inputs(&planes, PLANES_PER_ROUND, |plane| for_rigid.cut_and_export(&rigid, *plane)),
    );
}
