use meshblade::{Camera, Cutter, Model, Pose, Projection, Restored, Save, Scene, Transform};
use meshblade_testkit::Random;
use meshblade_testkit::saves::{self, Game, described};
use meshblade_testkit::shapes::{bumpy_sphere, cube};

use crate::{cut, for_seeds, plane};

#[test]
fn a_restored_game_goes_on_as_the_original_does() {
    let mut cutter = Cutter::new();
    for_seeds(120, |random| {
        let mut game = Game::new(random);
        let mut restored = Game { scene: game.scene.clone(), structure: None };
        for _ in 0..5 {
            let (bytes, seed) = (restored.to_bytes(), random.below(1 << 20) as u64);
            restored = Game::from_bytes(&bytes);
            assert!(restored.to_bytes() == bytes);
            let [original, again] =
                [&mut game, &mut restored].map(|game| game.play(&mut Random::new(seed), &mut cutter));
            assert!(original == again);
        }
    });
}

#[test]
fn a_piece_of_many_blocks_is_cut_to_the_same_bits() {
    let (mut random, mut mesh) = (Random::new(1), bumpy_sphere(6000, 0.1).textured_mesh());
    for _ in 0..40 {
        let ([a, b, c], restored) = (random.direction(), saves::reopened(&mesh));
        let [pieces, again] = [&mesh, &restored].map(|mesh| cut(mesh, plane(a, b, c, 0.85)));
        assert!(pieces.iter().map(|piece| described(&piece.mesh)).eq(again.iter().map(|piece| described(&piece.mesh))));
        mesh = pieces.last().map_or(mesh, |piece| piece.mesh.clone());
    }
    assert!(mesh.times_cut() > 30);
}

#[test]
fn what_pieces_share_is_stored_once_and_shared_again() {
    let whole = bumpy_sphere(20_000, 0.1).textured_mesh();
    let halves = cut(&whole, plane(1.0, 0.2, 0.0, 0.1));
    let together =
        Save::new().mesh(&whole).mesh(&halves[0].mesh).mesh(&halves[1].mesh).mesh(&whole).to_bytes().unwrap();
    assert!(together.len() < Save::new().mesh(&whole).to_bytes().unwrap().len() * 5 / 4);
    let restored = Restored::from_bytes(&together).unwrap().meshes;
    assert!(restored[0].is_same(&restored[3]));
    assert_eq!(restored.iter().fold(Save::new(), Save::mesh).to_bytes().unwrap(), together);
}

#[test]
fn replaced_positions_limits_and_stale_ids_are_restored() {
    let (soup, mut scene) = (cube(), Scene::new());
    let stretched: Vec<_> = soup.positions.iter().map(|&[x, y, z]| [3.0 * x, y, z]).collect();
    let cloth = soup.mesh().posed(&Pose::from_positions(&stretched).unwrap()).unwrap();
    assert_eq!(saves::reopened(&cloth).bounds().max, [3.0, 1.0, 1.0]);

    let camera = Camera::look_at([1, 2, 7], [0, 0, 0], [0, 1, 0], Projection::Perspective(0.7), [8, 6]).unwrap();
    (scene.limits_mut().visible_from, scene.limits_mut().max_triangles) = (Some(camera.frustum()), Some(7));
    let gone = scene.insert(cloth.clone(), Transform::IDENTITY).unwrap();
    scene.remove(gone).unwrap();
    let mut restored = Restored::from_bytes(&Save::new().scene(&scene).to_bytes().unwrap()).unwrap().scene.unwrap();
    assert!(restored.is_empty() && restored.limits() == scene.limits());
    assert_eq!(restored.insert(cloth.clone(), Transform::IDENTITY), scene.insert(cloth, Transform::IDENTITY));
    assert!(restored.get(gone).is_err());
}

#[test]
fn every_truncation_and_every_changed_byte_is_an_error_that_says_so() {
    let bytes = Save::new().mesh(&cut(&cube().textured_mesh(), plane(1.0, 0.3, 0.0, 0.5))[0].mesh).to_bytes().unwrap();
    let cause = |bytes: &[u8]| Restored::from_bytes(bytes).unwrap_err().to_string();
    for at in 1..bytes.len() {
        assert!(cause(&bytes[..at]).contains("cut short"), "{at}");
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x10;
        assert!(cause(&damaged).contains(if at < 8 { "did not save it" } else { "damaged" }), "{at}");
    }
    let mut later = bytes.clone();
    later[8] = 2;
    saves::forge_checksum(&mut later);
    assert!(cause(&later).contains("a later version") && cause(&[]).contains("empty"));
}

#[test]
fn forged_bytes_are_refused_or_can_be_used() {
    let mut cutter = Cutter::new();
    for_seeds(100, |random| saves::exercise(random, &mut cutter));
}

/// The file is as version 1 wrote it, and is never written again.
#[test]
fn a_game_that_version_1_saved_opens_whole() {
    let restored = Restored::from_bytes(include_bytes!("saved-1.bin")).unwrap();
    let scene = restored.scene.unwrap();
    let volumes: Vec<_> = scene.iter().map(|(_, object)| (object.mesh().mass().volume() * 1e4).round()).collect();
    assert_eq!(volumes, [2696.0, 1545.0, 3725.0, 7349.0, 15325.0, 1453.0]);
    assert_eq!(Model::try_from(restored.meshes[0].clone()).unwrap().part_count(), 2);
    assert!(restored.meshes[0].pose().is_some() && restored.structures[0].bonds().len() == 5);
    assert_eq!((scene.limits().max_pieces, &restored.extra[..]), (Some(6), &b"level 3"[..]));
}
