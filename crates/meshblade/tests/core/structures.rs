//! Shards that stand until their bonds break.

use meshblade::{Cells, Mesh, Pattern, Pieces, Structure, Transform};
use meshblade_testkit::shapes::cuboid;

use crate::{assert_near, cut};

fn standing_on_the_ground(shards: &Pieces) -> Structure {
    let mut structure = Structure::new(shards.iter().map(|shard| shard.mesh.mass()), shards.bonds()).unwrap();
    for (place, _) in shards.iter().enumerate().filter(|(_, shard)| shard.mesh.bounds().min[1] <= 0.0) {
        structure.anchor(place).unwrap();
    }
    structure
}

fn rubble(mesh: &Mesh, count: usize) -> Pieces {
    cut(mesh, Pattern::even(count).draw(mesh, &Transform::IDENTITY).unwrap())
}

/// Four unit cubes, one on another.
fn pillar() -> Structure {
    let drums = Cells::new(&[0.5, 1.5, 2.5, 3.5].map(|y| [0.5, y, 0.5])).unwrap();
    standing_on_the_ground(&cut(&cuboid([0.0; 3], [1.0, 4.0, 1.0]).mesh(), drums))
}

#[test]
fn a_wall_loses_a_corner_and_stands() {
    let shards = rubble(&cuboid([0.0; 3], [6.0, 3.0, 0.3]).mesh(), 150);
    let mut wall = standing_on_the_ground(&shards);
    assert!(wall.damage([0, 0, 0], 0.0, 1.0).unwrap().is_empty());
    let fallen = wall.damage([6.0, 3.0, 0.0], 1.5, f64::INFINITY).unwrap();
    assert!(fallen.len() >= 5);
    for (place, shard) in shards.iter().enumerate() {
        let [x, y, _] = shard.mesh.mass().center();
        let (distance, has_fallen) =
            ((6.0 - x).hypot(3.0 - y), fallen.iter().any(|group| group.shards.contains(&place)));
        assert!(wall.holds(place) != has_fallen && if has_fallen { distance < 1.6 } else { distance > 0.8 });
    }
    assert!(wall.bonds().all(|bond| bond.pieces.iter().all(|shard| wall.holds(*shard))));
}

#[test]
fn a_pillar_falls_in_one_group_when_its_foot_is_shot_away() {
    let shards = rubble(&cuboid([0.0; 3], [0.6, 5.0, 0.6]).mesh(), 80);
    let fallen = standing_on_the_ground(&shards).damage([0.3, 0.8, 0.3], 0.8, f64::INFINITY).unwrap();
    let tall: Vec<_> = fallen.iter().filter(|group| group.mass.center()[1] > 1.6).collect();
    assert!(tall.len() == 1 && tall[0].mass.volume() > 0.36 * 3.2);
}

#[test]
fn a_group_has_the_mass_of_the_solid_that_it_makes() {
    let (fallen, whole) = (pillar().remove(0).unwrap(), cuboid([0.0, 1.0, 0.0], [1.0, 4.0, 1.0]).mesh().mass());
    assert_eq!(fallen[0].shards, [1, 2, 3]);
    assert_near([fallen[0].mass.volume()], [3.0], 1e-9);
    assert_near(fallen[0].mass.center(), whole.center(), 1e-9);
    fallen[0].mass.inertia().into_iter().zip(whole.inertia()).for_each(|(row, wanted)| assert_near(row, wanted, 1e-9));
}

#[test]
fn damage_fades_with_distance_and_adds_up() {
    let mut pillar = pillar();
    // It does 0.6 to the bond at its point, and 0.3 to each of the others.
    let mut shot = || pillar.damage([0.5, 2.0, 0.5], 2.0, 0.6).unwrap().into_iter().map(|group| group.shards).collect();
    let fallen: [Vec<_>; 5] = std::array::from_fn(|_| shot());
    assert_eq!(fallen, [vec![], vec![vec![2, 3]], vec![], vec![vec![1]], vec![]]);
}

#[test]
fn wrong_shards_and_damage_are_errors() {
    let mut pillar = pillar();
    let bonds: Vec<_> = pillar.bonds().copied().collect();
    assert!(Structure::new([], &bonds).is_err() && pillar.anchor(4).is_err());
    assert!(pillar.damage([f64::NAN; 3], 1.0, 1.0).is_err() && pillar.damage([0; 3], -1.0, 1.0).is_err());
    assert!(pillar.remove(3).unwrap().is_empty() && pillar.remove(3).is_err() && pillar.anchor(3).is_err());
}
