use bevy::prelude::*;
use bevy_meshblade::meshblade::{self, Cells, CutOptions, Cutter, Pattern, Pieces, Shape, Side, Tool};
use bevy_meshblade::prelude::*;
use bevy_meshblade::{CameLoose, Damage, Shard, ShardGroup};

use crate::stage::{Stage, near, volumes};

/// Four unit cubes, one on another from y = 0, that stand as a structure. Returns them from the bottom.
pub fn shatter_pillar(stage: &mut Stage) -> Vec<Entity> {
    let drums = Cells::new(&[0.5, 1.5, 2.5, 3.5].map(|y| [0.0, y, 0.0])).unwrap();
    let cut = stage.cut(Slice::new(drums).anchored(Vec3::ZERO, Vec3::Y).only(stage.named("pillar")));
    cut.pieces.iter().map(|piece| piece.entity).collect()
}

impl Stage {
    pub fn add_pillar(&mut self) {
        let place = Transform::from_xyz(0.0, 2.0, 0.0);
        self.spawn(Cuboid::new(1.0, 4.0, 1.0), (Sliceable::default(), Name::new("pillar"), place));
    }

    fn named(&self, name: &str) -> Entity {
        let mut names = self.world().try_query::<(Entity, &Name)>().unwrap();
        names.iter(self.world()).find(|named| named.1.as_str() == name).unwrap().0
    }

    pub fn next_loose(&mut self) -> Vec<CameLoose> {
        self.until(|stage| !stage.world().resource::<Messages<CameLoose>>().is_empty());
        self.world_mut().resource_mut::<Messages<CameLoose>>().drain().collect()
    }
}

#[test]
fn a_structure_stands_over_budget_until_damage_or_a_release_loosens_it() {
    let mut stage = Stage::new();
    stage.settings().limits.max_pieces = Some(1);
    stage.add_pillar();
    let drums = shatter_pillar(&mut stage);
    assert_eq!(stage.count::<Shard>(), 4);
    stage.world_mut().write_message_batch([f32::NAN, 0.5].map(|radius| Damage::new(Vec3::Y * 2.0, radius, 5.0)));
    let top = stage.next_loose().remove(0);
    assert!(top.shards == drums[2..] && near(top.mass.unwrap().volume(), 2.0) && stage.count::<Shard>() == 2);
    assert!(stage.get::<ChildOf>(drums[3]).0 == top.entity && stage.pick(0.0, 3.9).is_some());

    stage.world_mut().entity_mut(drums[0]).remove::<Shard>();
    drums[2..].iter().for_each(|drum| _ = stage.world_mut().despawn(*drum));
    assert_eq!(stage.next_loose().iter().map(|loose| loose.entity).collect::<Vec<_>>(), drums[..2]);
    assert_eq!(stage.count::<ShardGroup>(), 0);
}

#[test]
fn a_carved_shard_goes_on_holding_and_a_sliced_one_does_not() {
    let mut stage = Stage::new();
    stage.add_pillar();
    shatter_pillar(&mut stage);
    let carved = stage.cut(Slice::carve(&Tool::ball(0.2).unwrap(), Transform::from_xyz(0.0, 1.5, 0.5)));
    assert!(stage.pick(0.0, 1.5).unwrap().distance > 4.65 && carved.pieces.len() == 1 && stage.count::<Shard>() == 4);
    stage.slice(Vec3::Y * 1.1, Vec3::Y);
    assert_eq!((stage.next_loose()[0].shards.len(), stage.count::<Shard>()), (2, 1));
}

#[test]
fn a_curved_sword_takes_out_a_wedge() {
    let mut stage = Stage::new();
    stage.spawn(Cuboid::default(), Sliceable::default());
    let sword = stage.world_mut().spawn(Blade::new(Vec3::Z, -Vec3::Z).curved(0.0)).id();
    for step in [-8, -8].into_iter().chain(-8..=8).chain([8; 8]) {
        let x = step as f32 / 16.0;
        stage.insert(sword, Transform::from_xyz(x, 2.0 * x.abs(), 0.0));
        stage.update();
    }
    let found = volumes(&stage.drain()[0]);
    assert!(found.len() == 2 && found.iter().any(|volume| (volume - 0.125).abs() < 0.01), "{found:?}");
}

#[test]
fn pieces_have_the_bits_that_the_core_gives() {
    let asset = Mesh::from(Torus::default());
    let floats = |name| asset.attribute(name).unwrap().as_float3().unwrap();
    let indices: Vec<_> = asset.indices().unwrap().iter().map(|index| index as u32).collect();
    let Some(bevy::mesh::VertexAttributeValues::Float32x2(uvs)) = asset.attribute(Mesh::ATTRIBUTE_UV_0) else {
        panic!("a torus has UVs");
    };
    let builder = meshblade::Mesh::builder(floats(Mesh::ATTRIBUTE_POSITION), &indices).mend_seams(true);
    let torus = builder.normals(floats(Mesh::ATTRIBUTE_NORMAL)).uvs(0, uvs).build().unwrap();
    let (ball, pattern) = (Tool::ball(0.25).unwrap(), Pattern::even(6).seed(7));
    let stroke = [
        [[-2.0, 0.0, -2.0], [-2.0, 0.1, 2.0]],
        [[0.0, 0.1, -2.0], [0.0, 0.0, 2.0]],
        [[2.0, 0.0, -2.0], [2.0, 0.1, 2.0]],
    ];
    let stroke = Shape::stroke(&stroke, 0.0).unwrap();
    let cases = [
        (Slice::carve(&ball, Transform::from_xyz(1.0, 0.0, 0.0)), ball.at([1, 0, 0]).unwrap(), Some(Side::Front)),
        (Slice::new(stroke.clone()), stroke, None),
        (Slice::shatter(pattern), pattern.draw(&torus, &default()).unwrap().into(), None),
    ];
    for (slice, shape, keep) in cases {
        let (mut stage, mut wanted) = (Stage::new(), Pieces::new());
        let mut options: CutOptions = stage.settings().options;
        options.keep = keep;
        Cutter::new().cut(&torus, &shape, &options, &mut wanted).unwrap();
        stage.spawn(asset.clone(), Sliceable::default());
        let bits = |mesh: &meshblade::Mesh| {
            let arrays = mesh.to_arrays();
            (arrays.positions().to_vec(), arrays.uvs(0).unwrap().to_vec(), arrays.indices().to_vec())
        };
        let found = stage.cut(slice).pieces;
        assert!(found.iter().map(|piece| bits(&piece.mesh)).eq(wanted.iter().map(|piece| bits(&piece.mesh))));
    }
}
