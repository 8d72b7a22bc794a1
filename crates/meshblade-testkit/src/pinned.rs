//! Hashes of a few hundred picks and cuts, which every platform and instruction set must give.

use meshblade::{
    Camera, Cap, CapUv, Cells, Changes, CutOptions, Cutter, Mesh, Model, Pieces, Projection, Scene, Transform,
};

use crate::shapes::{bumpy_sphere, torus_knot};
use crate::{Random, hostile, rig, shards};

/// They may change between versions. When a change means them to, take the new values from the failing test.
pub const HASHES: [u64; 4] = [3697438216049185115, 6868078184759911006, 13698532683091494162, 17265595147087052118];

/// FNV-1a, a word at a time.
struct Hash(u64);

impl Hash {
    fn add(&mut self, values: impl IntoIterator<Item = impl Into<f64>>) {
        values
            .into_iter()
            .for_each(|value| self.0 = (self.0.rotate_left(5) ^ value.into().to_bits()).wrapping_mul(0x100_0000_01b3));
    }

    fn add_mesh(&mut self, mesh: &Mesh) {
        let arrays = mesh.to_arrays();
        mesh.attributes().for_each(|(attribute, _)| self.add(arrays.attribute(attribute).unwrap().iter().copied()));
        self.add(arrays.indices().iter().copied());
    }
}

/// With overlapping caps, links between parts, and every other model with depth.
fn cut_models(random: &mut Random, hash: &mut Hash) {
    let (mut cutter, mut pieces) = (Cutter::new(), Pieces::new());
    for number in 0..12 {
        let parts = [(); 3].map(|()| hostile::dirty_mesh(random).textured_mesh());
        let builder = parts.iter().fold(Model::builder(), |builder, part| builder.part(part, Transform::IDENTITY));
        let (mut mesh, mut options, mut cap) =
            (Mesh::from(builder.build().unwrap()), CutOptions::default(), Cap::default());
        if number % 2 == 1 {
            cap.uv = CapUv::Depth(1.5);
        }
        (options.islands, options.cap) = (true, Some(cap));
        for _ in 0..2 {
            cutter.cut(&mesh, &hostile::plane(random, &mesh).into(), &options, &mut pieces).unwrap();
            pieces.iter().for_each(|piece| hash.add_mesh(&piece.mesh));
            mesh = pieces.first().map_or(mesh, |piece| piece.mesh.clone());
        }
    }
}

fn rigid_posed_or_model(random: &mut Random, number: usize) -> Mesh {
    let soup = hostile::dirty_mesh(random);
    match number % 3 {
        0 => soup.textured_mesh(),
        1 => rig::chain(&soup, 3, [0.0, 3.0]).posed(&rig::bend(3, 0.9, 0.5)).unwrap(),
        _ => Model::builder().part(&soup.textured_mesh(), Transform::IDENTITY).build().unwrap().into(),
    }
}

/// Tools and strokes, on meshes, posed meshes and models.
fn carve() -> u64 {
    let (mut random, mut cutter, mut pieces, mut hash) = (Random::new(2), Cutter::new(), Pieces::new(), Hash(4));
    for number in 0..30 {
        let mut mesh = rigid_posed_or_model(&mut random, number);
        for make_shape in [hostile::tool, hostile::stroke, hostile::tangle] {
            let (shape, options) = (make_shape(&mut random, &mesh), hostile::options(&mut random, &mesh));
            cutter.cut(&mesh, &shape, &options, &mut pieces).unwrap();
            pieces.iter().for_each(|piece| hash.add_mesh(&piece.mesh));
            mesh = pieces.first().map_or(mesh, |piece| piece.mesh.clone());
        }
    }
    hash.0
}

/// As [`HASHES`]. The rest of an impact is carved, so this changes with the hash of carves too.
pub const SHATTER_HASH: u64 = 7670602094957617866;

/// Of drawn and hostile cells with their bonds, on meshes, posed meshes and models.
pub fn shatter_hash() -> u64 {
    let (mut random, mut cutter, mut pieces, mut hash) = (Random::new(3), Cutter::new(), Pieces::new(), Hash(5));
    for number in 0..30 {
        let mut mesh = rigid_posed_or_model(&mut random, number);
        for is_drawn in [true, false] {
            let cells = match is_drawn {
                true => shards::drawn_cells(&mut random, &mesh),
                false => Cells::new(&shards::hostile_seeds(&mut random, &mesh)).unwrap(),
            };
            cutter.cut(&mesh, &cells.into(), &hostile::options(&mut random, &mesh), &mut pieces).unwrap();
            pieces.iter().for_each(|piece| hash.add_mesh(&piece.mesh));
            pieces.bonds().iter().for_each(|bond| hash.add(bond.centroid.into_iter().chain([bond.area])));
            mesh = pieces.last().map_or(mesh, |piece| piece.mesh.clone());
        }
    }
    hash.0
}

/// The hashes of picks, of cuts, of a scene and of carves.
pub fn hashes() -> [u64; 4] {
    let (mut random, mut cutter, mut pieces) = (Random::new(1), Cutter::new(), Pieces::new());
    let [mut picks, mut cuts, mut game] = [Hash(1), Hash(2), Hash(3)];
    let posed = rig::chain(&bumpy_sphere(800, 0.1), 4, [-1.0, 1.0]).posed(&rig::bend(4, 0.9, 0.5)).unwrap();
    let mut meshes = vec![torus_knot(3000).textured_mesh(), posed];
    meshes.extend((0..40).map(|_| hostile::dirty_mesh(&mut random).textured_mesh()));
    for mut mesh in meshes {
        for step in 0..6 {
            for _ in 0..4 {
                let Some(hit) = mesh.pick(random.ray_into(&mesh.bounds())) else { continue };
                picks.add(
                    [hit.t(), hit.triangle().map_or(-1.0, |triangle| triangle as f64)]
                        .into_iter()
                        .chain(hit.point())
                        .chain(hit.normal()),
                );
            }
            let mut options = CutOptions::default();
            options.islands = step % 2 == 1;
            cutter.cut(&mesh, &hostile::plane(&mut random, &mesh).into(), &options, &mut pieces).unwrap();
            pieces.iter().for_each(|piece| cuts.add_mesh(&piece.mesh));
            mesh =
                pieces.iter().max_by_key(|piece| piece.mesh.triangle_count()).map_or(mesh, |piece| piece.mesh.clone());
        }
    }
    cut_models(&mut random, &mut cuts);
    let (mut scene, mut changes, melon) = (Scene::new(), Changes::new(), bumpy_sphere(300, 0.1).textured_mesh());
    scene.limits_mut().max_pieces = Some(40);
    for _ in 0..8 {
        scene
            .insert(
                melon.clone(),
                Transform::from_parts(random.point(3.0), [0.3, 0.1, 0.2, 1.0], [1.0, -1.5, 0.7]).unwrap(),
            )
            .unwrap();
    }
    let camera = Camera::look_at([0, 2, 12], [0, 0, 0], [0, 1, 0], Projection::Perspective(0.7), [800, 600]).unwrap();
    for _ in 0..20 {
        let [from, to] = [(); 2].map(|()| [random.between(0.0, 800.0), random.between(0.0, 600.0)]);
        scene.cut(&mut cutter, &camera.swipe(from, to), &CutOptions::default(), &mut changes).unwrap();
        for piece in changes.pieces() {
            let (moments, turn) = piece.mass.principal();
            game.add(piece.mass.center().into_iter().chain(moments).chain(turn));
            game.add(scene.get(piece.object).unwrap().mesh().hull(12).unwrap().points.into_flattened());
        }
        game.add(scene.pick(camera.ray(from)).map(|hit| hit.t()));
    }
    [picks.0, cuts.0, game.0, carve()]
}
