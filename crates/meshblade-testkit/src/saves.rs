//! Games in mid-play to save, and checks of what is restored.

use meshblade::{
    Cap, CapUv, Changes, CutOptions, Cutter, Mesh, Model, Object, Pieces, Restored, Save, Scene, Shape, Structure,
    Transform,
};

use crate::{Random, hostile, rig, shards};

/// A mesh that was saved alone, and restored.
pub fn reopened(mesh: &Mesh) -> Mesh {
    Restored::from_bytes(&Save::new().mesh(mesh).to_bytes().unwrap()).unwrap().meshes.remove(0)
}

/// A rigid mesh, a posed one, or a model of both with an inside.
pub fn subject(random: &mut Random) -> Mesh {
    let [first, second] = [(); 2].map(|()| hostile::dirty_mesh(random));
    let (skinned, pose) = (rig::chain(&first, 3, [0.0, 3.0]), rig::bend(3, random.between(-1.0, 1.0), 0.5));
    match random.below(3) {
        0 => first.and(second).textured_mesh(),
        1 => skinned.posed(&pose).unwrap(),
        _ => {
            let builder = Model::builder().skeleton(&[None, Some(0), Some(1)]);
            let builder = builder.skinned_part(&skinned, Transform::IDENTITY, &[0, 1, 2]);
            let prop = second.textured_mesh().with_insides(&[0]).unwrap();
            let model = builder.part_on_joint(&prop, Transform::from_translation([1, 0, 0]).unwrap(), 1).build();
            model.unwrap().posed(&pose).unwrap().into()
        }
    }
}

/// Any kind of shape near a mesh, with any options.
pub fn blow(random: &mut Random, mesh: &Mesh) -> (Shape, CutOptions) {
    let shape = match random.below(6) {
        0 => hostile::tool(random, mesh),
        1 => hostile::stroke(random, mesh),
        2 => shards::drawn_cells(random, mesh).into(),
        _ => hostile::shape(random, mesh),
    };
    let (mut options, mut cap) = (hostile::options(random, mesh), Cap::default());
    if random.below(8) == 0 {
        cap.uv = CapUv::Depth(1.5);
    }
    (options.cap, options.center_pivots, options.drops_limbs) = (Some(cap), random.below(2) == 0, random.below(4) == 0);
    (shape, options)
}

/// A scene, and the structure of its last shatter.
#[derive(Default)]
pub struct Game {
    pub scene: Scene,
    pub structure: Option<Structure>,
}

impl Game {
    pub fn new(random: &mut Random) -> Self {
        let (mut game, mesh) = (Self::default(), subject(random));
        game.scene.limits_mut().max_pieces = Some(6);
        for place in
            [Transform::IDENTITY, Transform::from_parts([9, 0, 0], [1, 2, 3, 9], [1, -2, 1]).unwrap().inverse()]
        {
            game.scene.insert(mesh.clone(), place).unwrap();
        }
        game
    }

    /// Strikes once, and returns all that a player could know of the result.
    pub fn play(&mut self, random: &mut Random, cutter: &mut Cutter) -> String {
        let (objects, mut changes): (Vec<_>, _) = (self.scene.iter().collect(), Changes::new());
        let Some((_, target)) = objects.get(random.below(objects.len())) else { return String::new() };
        let (shape, options) = blow(random, target.mesh());
        self.scene.cut(cutter, &shape, &options, &mut changes).unwrap();
        if let Some(cut) = changes.cuts().find(|cut| !cut.bonds.is_empty()) {
            let mut structure = Structure::new(cut.pieces.iter().map(|piece| piece.mass), cut.bonds).unwrap();
            structure.anchor(0).unwrap();
            self.structure = Some(structure);
        }
        let fallen = self.structure.as_mut().map(|structure| structure.damage(random.point(2.0), 2.0, 0.7));
        let state = |object: &Object| (object.transform(), object.pivot(), object.is_stump(), described(object.mesh()));
        let objects: Vec<_> = self.scene.iter().map(|(id, object)| (id, state(object))).collect();
        format!("{:?} {:?} {fallen:?} {objects:?}", changes.pieces(), changes.retired())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.structure.iter().fold(Save::new().scene(&self.scene), Save::structure).to_bytes().unwrap()
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut restored = Restored::from_bytes(bytes).unwrap();
        Self { scene: restored.scene.unwrap(), structure: restored.structures.pop() }
    }
}

/// Text that tells any two floats apart.
pub fn described(mesh: &Mesh) -> String {
    let hit = mesh.pick(Random::new(0).ray_into(&mesh.bounds())).map(|hit| (hit.t(), hit.normal(), hit.part()));
    format!("{:?} {:?} {hit:?} {} {}", mesh.to_arrays(), mesh.mass(), mesh.tolerance(), mesh.is_closed())
}

/// Gives bytes the checksum that they would have if they had been saved so.
pub fn forge_checksum(bytes: &mut [u8]) {
    if let Some((covered, checksum)) = bytes.split_last_chunk_mut() {
        *checksum = crc32fast::hash(covered).to_le_bytes();
    }
}

/// Saves a game, changes a few of its bytes behind the checksum's back, and uses whatever still opens.
pub fn exercise(random: &mut Random, cutter: &mut Cutter) {
    let mut dice = Random::new(random.below(64) as u64);
    let mut game = Game::new(&mut dice);
    (0..dice.below(3)).for_each(|_| drop(game.play(&mut dice, cutter)));
    let saved = game.to_bytes();
    for _ in 0..16 {
        let mut bytes = saved.clone();
        for _ in 0..1 + random.below(2) {
            let at = (random.unit() * bytes.len() as f64) as usize % bytes.len();
            bytes[at] = [bytes[at] ^ 1 << random.below(8), random.below(256) as u8, 0][random.below(3)];
        }
        forge_checksum(&mut bytes);
        use_whatever_opens(&bytes, cutter);
    }
}

/// Nothing is promised of the results, but that there are some.
pub fn use_whatever_opens(bytes: &[u8], cutter: &mut Cutter) {
    let Ok(mut restored) = Restored::from_bytes(bytes) else { return };
    let (mut random, mut pieces) = (Random::new(0), Pieces::new());
    let objects = restored.scene.iter().flat_map(Scene::iter).map(|(_, object)| object.mesh());
    for mesh in objects.chain(&restored.meshes).take(4) {
        assert!(reopened(mesh).triangle_count() == mesh.triangle_count() && mesh.baked().triangle_count() > 0);
        described(mesh);
        Model::try_from(mesh.clone()).iter().for_each(|model| drop(model.part_meshes()));
        let mut options = CutOptions::default();
        options.islands = true;
        cutter.cut(mesh, &random.plane_near(&mesh.bounds(), 0.5).into(), &options, &mut pieces).unwrap();
        pieces.iter().for_each(|piece| drop(described(&piece.mesh)));
    }
    restored.structures.iter_mut().for_each(|structure| drop(structure.damage([0, 0, 0], 9.0, 9.0)));
}
