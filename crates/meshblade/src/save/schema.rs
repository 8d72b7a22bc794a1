//! Version 1 of the saved format, in postcard's encoding. These types are the format, so they never change: a new version
//! gets new ones, and a way to get there from these.
//!
//! What is shared is stored once, in a list of [`Contents`], and named by its place there. A block or a shape names only
//! earlier ones of its own list.

use serde::{Deserialize, Serialize};

#[derive(Default, Deserialize, Serialize)]
pub struct Contents {
    pub layouts: Vec<Layout>,
    pub blocks: Vec<Block>,
    pub links: Vec<Links>,
    pub shapes: Vec<Shape>,
    pub poses: Vec<Pose>,
    pub meshes: Vec<Mesh>,
    pub scene: Option<Scene>,
    pub structures: Vec<Structure>,
    pub extra: Vec<u8>,
}

/// An attribute, and how many numbers it has for each vertex.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Channel {
    /// From 0: position, joints, weights, morphed position, normal, tangent, UV, colour, custom, morphed normal, and
    /// morphed tangent.
    pub kind: u8,
    /// Its morph target, set or channel, or else 0.
    pub index: u16,
    pub width: u8,
}

#[derive(Deserialize, Serialize)]
pub struct Layout {
    /// By kind, and then by index.
    pub channels: Vec<Channel>,
    pub joint_count: u32,
    pub source_submeshes: u16,
    /// For each submesh: 0 if picks hit both faces, 1 the front, and 2 the back.
    pub faces: Vec<u8>,
    /// For each submesh, the one that its caps go to.
    pub inside_of: Vec<Option<u16>>,
    pub inside_count: u16,
    /// Empty unless it is a model's.
    pub parts: Vec<Part>,
    pub joint_parents: Vec<Option<u16>>,
}

/// Its triangles, submeshes and morph targets follow those of the part before it.
#[derive(Deserialize, Serialize)]
pub struct Part {
    pub triangle_count: u32,
    pub submesh_count: u16,
    pub morph_count: u16,
    pub channels: Vec<Channel>,
    pub placement: Transform,
    pub joints: Vec<u16>,
}

/// With what was worked out from its rows, whose last bits depend on how it was made.
#[derive(Deserialize, Serialize)]
pub struct Transform {
    pub rows: [[f64; 4]; 3],
    pub inverse: [[f64; 3]; 3],
    pub determinant: f64,
}

/// Its vertices and points are numbered on from those of the blocks before it, whose vertices it may use.
#[derive(Deserialize, Serialize)]
pub struct Block {
    pub previous: Option<u32>,
    pub layout: u32,
    /// What its integrals are taken about, if it was built and not cut.
    pub origin: Option<[f64; 3]>,
    pub point_count: u32,
    /// For each vertex, the numbers of each channel.
    pub records: Vec<f32>,
    /// For each vertex, its point and its shell.
    pub topology: Vec<[u32; 2]>,
    /// Of 1 to 64 triangles each.
    pub clusters: Vec<Vec<Triangle>>,
}

#[derive(Deserialize, Serialize)]
pub struct Triangle {
    pub vertices: [u32; 3],
    /// Its number in the source mesh, or for a cap its part.
    pub source: u32,
    pub submesh: u16,
    pub flags: u8,
}

impl Triangle {
    pub const CAP: u8 = 1;
    pub const HIDDEN: u8 = 2;
    pub const MADE_BY_CUT: u8 = 4;
    pub const BENT: u8 = 8;
}

#[derive(Deserialize, Serialize)]
pub struct Links {
    pub gap: f64,
    /// Each shell, with the least and the greatest corner of its box.
    pub shells: Vec<(u32, [[f32; 3]; 2])>,
    pub list: Vec<Link>,
    /// Pairs of the numbers in `contact_triangles`.
    pub contacts: Vec<[u32; 2]>,
    /// For each source triangle, its number among those that touch another shell.
    pub contact_triangles: Vec<Option<u32>>,
}

#[derive(Deserialize, Serialize)]
pub struct Link {
    /// Places in `shells`.
    pub shells: [u32; 2],
    pub kind: LinkKind,
    pub looseness: u32,
}

#[derive(Deserialize, Serialize)]
pub enum LinkKind {
    /// From one place in `contacts` up to another.
    Touching([u32; 2]),
    Nested,
    Nearest([[f64; 3]; 2]),
}

/// A mesh at rest.
#[derive(Deserialize, Serialize)]
pub struct Shape {
    pub layout: u32,
    pub last_block: u32,
    pub clusters: Vec<LiveCluster>,
    /// Each node's children, which come before it: twice a node's place, or twice a live cluster's and one.
    pub nodes: Vec<Vec<u32>>,
    pub submesh_count: u32,
    pub tolerance: f64,
    pub times_cut: u32,
    pub is_connected: bool,
    pub is_one_shell: bool,
    pub may_have_cracks: bool,
    /// The shape that depth is measured from.
    pub uncut: Option<u32>,
    pub links: Option<u32>,
}

#[derive(Deserialize, Serialize)]
pub struct LiveCluster {
    /// Among the shape's blocks, the first first.
    pub block: u8,
    pub place: u32,
    /// A bit for each triangle that the shape does not have.
    pub dead_lanes: u64,
}

#[derive(Deserialize, Serialize)]
pub struct Pose {
    /// Three rows each.
    pub joints: Vec<[[f64; 4]; 3]>,
    pub morphs: Vec<f32>,
    pub positions: Option<Vec<[f32; 3]>>,
}

#[derive(Deserialize, Serialize)]
pub struct Mesh {
    pub shape: u32,
    pub pose: Option<u32>,
}

#[derive(Deserialize, Serialize)]
pub struct Scene {
    pub objects: Vec<Object>,
    /// The ids that the vacant slots last had. The last slot is the next to be filled.
    pub vacancies: Vec<u64>,
    pub births: u64,
    pub limits: Limits,
}

#[derive(Deserialize, Serialize)]
pub struct Object {
    pub id: u64,
    pub mesh: Mesh,
    pub to_world: Transform,
    pub pivot: [f64; 3],
    pub birth: u64,
    /// In its own space, if a cut made it.
    pub piece_volume: Option<f64>,
    pub is_stump: bool,
    pub layers: u32,
    pub visible: bool,
    pub importance: f32,
    pub tag: u64,
}

#[derive(Deserialize, Serialize)]
pub struct Limits {
    pub max_times_cut: Option<u32>,
    pub max_vertices: Option<u64>,
    pub min_volume: f64,
    /// Each plane's normal and offset.
    pub visible_from: Option<[Option<[f64; 4]>; 6]>,
    pub max_pieces: Option<u64>,
    pub max_triangles: Option<u64>,
}

#[derive(Deserialize, Serialize)]
pub struct Structure {
    pub shards: Vec<Shard>,
    pub bonds: Vec<Bond>,
}

#[derive(Deserialize, Serialize)]
pub struct Shard {
    pub volume: f64,
    pub center: [f64; 3],
    /// The integrals of products of offsets from the centre.
    pub spread: [[f64; 3]; 3],
    pub is_estimate: bool,
    /// 0 if it is held, 1 if it is anchored, and 2 if it is gone.
    pub state: u8,
}

#[derive(Deserialize, Serialize)]
pub struct Bond {
    pub shards: [u32; 2],
    pub area: f64,
    pub centroid: [f64; 3],
    pub normal: [f64; 3],
    pub damage: f64,
}

/// The numbers that the format gives to the core's enums.
pub mod codes {
    use crate::attribute::Attribute::{self, *};
    use crate::mesh::Faces;
    use crate::physics::ShardState;

    pub const FACES: [Faces; 3] = [Faces::Both, Faces::Front, Faces::Back];
    pub const STATES: [ShardState; 3] = [ShardState::Held, ShardState::Anchored, ShardState::Gone];

    /// Each kind of attribute, with one index.
    pub fn attributes(index: u16) -> [Attribute; 11] {
        let set = index as u8;
        [
            Position,
            Joints,
            Weights,
            MorphPosition(index),
            Normal,
            Tangent,
            Uv(set),
            Color(set),
            Custom(set),
            MorphNormal(index),
            MorphTangent(index),
        ]
    }

    pub fn index_of(attribute: Attribute) -> u16 {
        match attribute {
            MorphPosition(target) | MorphNormal(target) | MorphTangent(target) => target,
            Uv(set) | Color(set) | Custom(set) => set.into(),
            Position | Joints | Weights | Normal | Tangent => 0,
        }
    }

    pub fn of<T: PartialEq>(value: T, all: &[T]) -> u8 {
        all.iter().position(|other| *other == value).expect("the list has every value") as u8
    }
}
