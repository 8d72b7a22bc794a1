//! Meshes and transforms of every kind, for tests of queries.

use meshblade::{Mesh, Scene, Transform};
use meshblade_testkit::shapes::{bumpy_sphere, torus_knot};
use meshblade_testkit::{Random, Soup, hostile, rig};

use crate::cut;

/// Clean or dirty, whole or a piece, rigid or posed.
pub fn any_mesh(random: &mut Random) -> Mesh {
    let mut mesh = match random.below(4) {
        0 => hostile::clean_solid(random).transformed(&hostile::placement(random)).mesh(),
        1 => hostile::dirty_mesh(random).mesh(),
        2 => torus_knot(1500).mesh(),
        _ => rig::chain(&bumpy_sphere(600, 0.1), 4, [-1.0, 1.0]).posed(&rig::bend(4, 1.0, 0.5)).unwrap(),
    };
    for _ in 0..random.below(3) {
        mesh = cut(&mesh, random.plane_near(&mesh.bounds(), 0.4)).first().map_or(mesh, |piece| piece.mesh.clone());
    }
    mesh
}

/// It may stretch, mirror and shear.
pub fn any_transform(random: &mut Random) -> Transform {
    let mut stretched = || {
        let ([x, y, z], scale) = (random.direction(), [(); 3].map(|()| random.choose(&[1.0, 1.0, 1.0, -2.0, 0.3])));
        Transform::from_parts(random.point(2.0), [x, y, z, 0.7], scale).unwrap()
    };
    let (first, second) = (stretched(), stretched());
    random.choose(&[Transform::IDENTITY, first, first, first.then(&second).unwrap()])
}

/// What is drawn, wound outward under a mirror too.
pub fn in_world(mesh: &Mesh, to_world: &Transform) -> Soup {
    let soup = Soup::of(&mesh.baked()).transformed(to_world);
    if to_world.determinant() < 0.0 { soup.inverted() } else { soup }
}

/// Small solids, on layers 1 and 2 in turn.
pub fn crowd(random: &mut Random, count: usize, reach: f64) -> Scene {
    let mut scene = Scene::new();
    for number in 0..count {
        let moved = any_transform(random).then(&Transform::from_translation(random.point(reach)).unwrap()).unwrap();
        let id = scene.insert(bumpy_sphere(20 + random.below(200), 0.2).mesh(), moved).unwrap();
        scene.get_mut(id).unwrap().layers = 1 << (number % 2);
    }
    scene
}
