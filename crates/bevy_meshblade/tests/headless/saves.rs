use bevy::prelude::*;
use bevy_meshblade::prelude::*;
use bevy_meshblade::{Damage, Restore, Shard, ShardGroup, save};

use crate::rigs::piece_at;
use crate::stage::{Stage, volumes};
use crate::tools::shatter_pillar;
use crate::wholes::gloved_arm;

fn restore(stage: &mut Stage, bytes: &[u8]) {
    stage.world_mut().write_message(Restore::from_bytes(bytes).unwrap());
    stage.until(|stage| stage.count::<Piece>() > 0);
}

#[test]
fn a_restored_structure_has_its_groups_places_and_bonds() {
    let mut before = Stage::new();
    before.add_pillar();
    shatter_pillar(&mut before);
    before.world_mut().write_message(Damage::new(Vec3::Y * 2.0, 0.5, 5.0));
    let top = before.next_loose()[0].entity;
    before.insert(top, Transform::from_xyz(5.0, 1.0, 0.0));
    before.update();
    let bytes = save(before.world()).unwrap();
    assert!(Restore::from_bytes(&bytes[..bytes.len() - 1]).is_err());
    assert_is_the_broken_pillar(&bytes);
    // The first format's bytes for this level, which every release has to open.
    assert_is_the_broken_pillar(&std::fs::read("tests/headless/pillar-1.bin").unwrap());
}

fn assert_is_the_broken_pillar(bytes: &[u8]) {
    let mut after = Stage::new();
    after.add_pillar();
    restore(&mut after, bytes);
    assert_eq!([after.count::<Piece>(), after.count::<Shard>(), after.count::<ShardGroup>()], [4, 2, 1]);
    assert!(after.pick(5.0, 1.9).is_some() && after.pick(0.0, 1.9).is_some() && after.pick(0.0, 3.0).is_none());
    after.world_mut().write_message(Damage::new(Vec3::Y, 0.5, 5.0));
    assert_eq!(after.next_loose()[0].shards.len(), 1);
}

#[test]
fn a_restored_character_lacks_its_limb_and_goes_on() {
    let (mut before, mut after) = (Stage::new(), Stage::new());
    gloved_arm(&mut before);
    before.slice(Vec3::Y * 0.95, Vec3::Y);
    before.update();
    let [root, elbow] = gloved_arm(&mut after);
    after.insert(elbow, Transform::from_xyz(1.0, 0.0, 0.0));
    restore(&mut after, &save(before.world()).unwrap());
    let body = piece_at(&mut after, 1.9, 0.15).unwrap();
    assert!(after.get::<ChildOf>(body).0 == root && after.pick(2.1, 0.0).is_none() && after.pick(1.15, 1.1).is_some());
    assert_eq!(volumes(&after.slice(Vec3::X * 0.25, Vec3::NEG_X))[0], 0.01);
}

#[test]
fn a_name_that_is_used_twice_is_an_error_that_gives_it() {
    let mut stage = Stage::new();
    (0..2).for_each(|_| stage.add_pillar());
    shatter_pillar(&mut stage);
    assert!(save(stage.world()).unwrap_err().to_string().contains("pillar"));
}
