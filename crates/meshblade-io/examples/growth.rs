//! Times reading and writing, by processor time, at one size of input and at ten times that. It fails if any takes over
//! 15 times as long.
//!
//! `cargo run --release -p meshblade-io --example growth [WORD]` runs the cases that have the word in their names.

use std::fmt::Write;
use std::path::Path;
use std::process::ExitCode;

use base64::Engine;
use cpu_time::ProcessTime;
use meshblade::{CutOptions, Cutter, Pieces, Plane};
use meshblade_io::{Model, Output, Part};
use serde_json::{Value, json};

const MOST_GROWTH: f64 = 15.0;
const ROUNDS: usize = 7;

const POINTS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
const FACES: [[u8; 3]; 4] = [[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]];

/// Makes a model of a size in a folder, and returns its file's name.
type Make = fn(usize, &Path) -> &'static str;

#[derive(Clone, Copy)]
enum Work {
    Read,
    Animate,
    /// All pieces to a file of this extension.
    Write(&'static str),
    /// A file for each piece.
    WriteEach(&'static str),
    /// As `Write`, with each object cut into islands.
    WriteIslands(&'static str),
}

const CASES: [(&str, Make, Work, usize); 16] = [
    ("OBJ of n materials: read", obj_materials, Work::Read, 1000),
    ("OBJ of n materials: write OBJ", obj_materials, Work::Write("obj"), 1000),
    ("OBJ of n materials: write GLB", obj_materials, Work::Write("glb"), 1000),
    ("OBJ of n materials: write PLY", obj_materials, Work::Write("ply"), 1000),
    ("OBJ of n materials: write its islands as GLB", obj_materials, Work::WriteIslands("glb"), 1000),
    ("OBJ of n materials: write its islands as STL", obj_materials, Work::WriteIslands("stl"), 1000),
    ("n nodes and materials: read", nodes, Work::Read, 1000),
    ("n nodes and materials: write GLB", nodes, Work::Write("glb"), 1000),
    ("n nodes and materials: write OBJ", nodes, Work::Write("obj"), 1000),
    ("n nodes and materials: write STL", nodes, Work::Write("stl"), 1000),
    ("n nodes and materials: a GLB for each piece", nodes, Work::WriteEach("glb"), 100),
    ("n nodes and materials: an OBJ for each piece", nodes, Work::WriteEach("obj"), 100),
    ("n meshes over one accessor: read", shared_accessor, Work::Read, 1000),
    ("n nodes and channels: animate", clip, Work::Animate, 1000),
    ("n nodes and channels: write GLB", clip, Work::Write("glb"), 1000),
    ("PLY of n coloured faces: read", ply_faces, Work::Read, 10_000),
];

/// One mesh of tetrahedra, each with a name and a material.
fn obj_materials(count: usize, folder: &Path) -> &'static str {
    let (mut obj, mut library) = (String::from("mtllib in.mtl\n"), String::new());
    for at in 0..count {
        _ = writeln!(library, "newmtl m{at}\nKd {} 0 0", at as f32 / count as f32);
        _ = writeln!(obj, "o t{at}\nusemtl m{at}");
        POINTS.iter().for_each(|[x, y, z]| {
            _ = writeln!(obj, "v {x} {} {}", y + (at % 100 * 2) as f32, z + (at / 100 * 2) as f32)
        });
        FACES
            .map(|face| face.map(|corner| i32::from(corner) - 4))
            .iter()
            .for_each(|[a, b, c]| _ = writeln!(obj, "f {a} {b} {c}"));
    }
    std::fs::write(folder.join("in.mtl"), library).unwrap();
    std::fs::write(folder.join("in.obj"), obj).unwrap();
    "in.obj"
}

fn ply_faces(count: usize, folder: &Path) -> &'static str {
    let mut ply = format!("ply\nformat ascii 1.0\nelement vertex {}\n", count + 2);
    _ = writeln!(ply, "property float x\nproperty float y\nproperty float z\nelement face {count}");
    ply += "property list uchar int vertex_indices\nproperty uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n";
    (0..count + 2).for_each(|at| _ = writeln!(ply, "{} {} 0", at / 2, at % 2));
    (0..count).for_each(|at| _ = writeln!(ply, "3 {at} {} {} {} 0 0", at + 1, at + 2, at % 256));
    std::fs::write(folder.join("in.ply"), ply).unwrap();
    "in.ply"
}

fn buffer(bytes: &[u8]) -> Value {
    let data = base64::engine::general_purpose::STANDARD.encode(bytes);
    json!({"byteLength": bytes.len(), "uri": format!("data:application/octet-stream;base64,{data}")})
}

/// Nodes below one root, each with a mesh and a material. The materials differ, and have one name. All meshes read one
/// accessor of `tetrahedra`, each through indices of its own.
fn scene(count: usize, tetrahedra: usize) -> Value {
    let positions: Vec<_> = POINTS.as_flattened().repeat(tetrahedra).into_iter().flat_map(f32::to_le_bytes).collect();
    let corners = (0..count).flat_map(|at| {
        FACES.as_flattened().iter().map(move |corner| (at % tetrahedra * 4) as u32 + u32::from(*corner))
    });
    let indices: Vec<_> = corners.flat_map(u32::to_le_bytes).collect();
    let each = |entry: &dyn Fn(usize) -> Value| (0..count).map(entry).collect::<Vec<_>>();
    let mut accessors = each(
        &|at| json!({"bufferView": 1, "byteOffset": 48 * at, "componentType": 5125, "type": "SCALAR", "count": 12}),
    );
    accessors.push(json!({"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4 * tetrahedra}));
    let mut nodes = each(&|at| json!({"mesh": at, "translation": [0, 2 * at, 0]}));
    nodes.push(json!({"children": each(&Value::from)}));
    json!({
        "asset": {"version": "2.0"}, "nodes": nodes, "accessors": accessors,
        "meshes": each(&|at| json!({"primitives": [{"attributes": {"POSITION": count}, "indices": at, "material": at}]})),
        "materials": each(&|at| json!({"name": "paint", "pbrMetallicRoughness": {"roughnessFactor": at as f32 / count as f32}})),
        "buffers": [buffer(&positions), buffer(&indices)],
        "bufferViews": [{"buffer": 0, "byteLength": positions.len()}, {"buffer": 1, "byteLength": indices.len()}],
    })
}

fn put_gltf(json: &Value, folder: &Path) -> &'static str {
    std::fs::write(folder.join("in.gltf"), json.to_string()).unwrap();
    "in.gltf"
}

fn nodes(count: usize, folder: &Path) -> &'static str {
    put_gltf(&scene(count, 1), folder)
}

fn shared_accessor(count: usize, folder: &Path) -> &'static str {
    put_gltf(&scene(count, count), folder)
}

/// One clip moves every node, by one sampler with as many keys as there are nodes.
fn clip(count: usize, folder: &Path) -> &'static str {
    let mut json = scene(count, 1);
    let numbers: Vec<_> = (0..3 * count).flat_map(|at| (at as f32).to_le_bytes()).collect();
    json["buffers"].as_array_mut().unwrap().push(buffer(&numbers));
    json["bufferViews"].as_array_mut().unwrap().push(json!({"buffer": 2, "byteLength": numbers.len()}));
    let keys =
        ["SCALAR", "VEC3"].map(|kind| json!({"bufferView": 2, "componentType": 5126, "type": kind, "count": count}));
    json["accessors"].as_array_mut().unwrap().extend(keys);
    let channels: Value =
        (0..count).map(|node| json!({"sampler": 0, "target": {"node": node, "path": "translation"}})).collect();
    json["animations"] = json!([{"samplers": [{"input": count + 1, "output": count + 2}], "channels": channels}]);
    put_gltf(&json, folder)
}

/// A model on disk and in memory, with every object cut in two.
struct Subject {
    folder: tempfile::TempDir,
    file: &'static str,
    model: Model,
    parts: Vec<Part>,
}

impl Subject {
    fn new(make: Make, work: Work, size: usize) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = make(size, folder.path());
        let model = Model::read(folder.path().join(file)).unwrap();
        let (mut cutter, mut pieces, mut parts) = (Cutter::new(), Pieces::new(), Vec::new());
        let plane = Plane::new([1, 0, 0], 0.5).unwrap().into();
        let mut options = CutOptions::default();
        options.islands = matches!(work, Work::WriteIslands(_));
        for (at, object) in model.objects().iter().enumerate() {
            cutter.cut_placed(object.mesh(), object.transform(), &plane, &options, &mut pieces).unwrap();
            parts.extend(pieces.iter().map(|piece| Part::new(at, piece.mesh.clone())));
        }
        assert_eq!(parts.len(), 2 * if options.islands { size } else { model.objects().len() });
        Self { folder, file, model, parts }
    }

    fn seconds(&mut self, work: Work) -> f64 {
        let (out, mut output) = (tempfile::tempdir().unwrap(), Output::new());
        let path = |number: usize, extension: &str| out.path().join(format!("{number}.{extension}"));
        let start = ProcessTime::now();
        match work {
            Work::Read => Model::read(self.folder.path().join(self.file)).map(drop),
            Work::Animate => self.model.animate(0, 1.5),
            Work::Write(extension) | Work::WriteIslands(extension) => {
                output.add_model(&self.model, &self.parts, path(0, extension))
            }
            Work::WriteEach(extension) => self
                .parts
                .iter()
                .enumerate()
                .try_for_each(|(at, part)| output.add_part(&self.model, part, path(at, extension))),
        }
        .and_then(|()| output.commit())
        .unwrap();
        start.elapsed().as_secs_f64()
    }
}

/// The best times for a size and for ten times it. The small one is timed ten times in a row, so that both are as
/// likely to be interrupted.
fn measure(make: Make, work: Work, size: usize) -> [f64; 2] {
    let [mut small, mut large] = [size, 10 * size].map(|size| Subject::new(make, work, size));
    let rounds = (0..ROUNDS).map(|_| [(0..10).map(|_| small.seconds(work)).sum::<f64>() / 10.0, large.seconds(work)]);
    rounds.fold([f64::INFINITY; 2], |best, round| [best[0].min(round[0]), best[1].min(round[1])])
}

fn main() -> ExitCode {
    let (word, mut is_linear) = (std::env::args().nth(1).unwrap_or_default(), true);
    println!("{:46} {:>6} {:>10} {:>10} {:>7}", "case", "n", "ms at n", "ms at 10n", "growth");
    for (name, make, work, size) in CASES.into_iter().filter(|(name, ..)| name.contains(&word)) {
        let [small, large] = measure(make, work, size);
        println!("{name:46} {size:6} {:10.2} {:10.2} {:7.1}", small * 1e3, large * 1e3, large / small);
        is_linear &= large <= MOST_GROWTH * small;
    }
    if is_linear { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
