//! `--whole`, `--inside` and `--cap-depth`, through the real binary.

use std::path::Path;
use std::process::{Command, Output};

use meshblade::{Mesh, Ray};
use meshblade_io::{Material, Model};
use serde_json::{Value, json};

fn block(min: [f32; 3], max: [f32; 3]) -> Mesh {
    let corners: Vec<_> =
        (0..8).map(|corner| [0, 1, 2].map(|k| if corner >> k & 1 == 1 { max[k] } else { min[k] })).collect();
    let quads = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let triangles: Vec<[u32; 3]> = quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    Mesh::builder(&corners, &triangles).build().unwrap()
}

/// A folder with `plum.glb`: a fruit, a pit in it, and a leaf that floats above.
fn plum() -> tempfile::TempDir {
    let (folder, mut model) = (tempfile::tempdir().unwrap(), Model::new());
    let parts = [
        ("fruit", "skin", [0.0; 3], [3.0; 3]),
        ("pit", "wood", [1.0; 3], [2.0; 3]),
        ("leaf", "green", [0.0, 4.0, 0.0], [1.0, 5.0, 1.0]),
    ];
    for (name, material, min, max) in parts {
        let material = model.add_material(&Material::new(material, [0.5; 4]));
        model.add_object(name, block(min, max), &[material]);
    }
    model.write(&model.parts(), folder.path().join("plum.glb")).unwrap();
    folder
}

fn run(folder: &Path, flags: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_meshblade"));
    command.args(["cut", "--json"]).args(flags.split(' ')).current_dir(folder).output().unwrap()
}

/// The material and the u of every surface at the height of the cut, under a point of the lower piece.
fn caps_under(folder: &Path, flags: &str, [x, y]: [f64; 2]) -> Vec<(String, f32)> {
    assert!(run(folder, &format!("{flags} --plane=0,0,1,1.5 --keep back -o out.glb")).status.success());
    let model = Model::read(folder.join("out.glb")).unwrap();
    let ray = Ray::new([x, y, 2.5], [0, 0, -1]).unwrap().between(0.99, 1.01).unwrap();
    let hits = model.objects().iter().filter_map(|object| Some((object, object.mesh().pick(ray)?)));
    let name = |material: Option<usize>| model.materials()[material.unwrap()].name.clone();
    hits.map(|(object, hit)| (name(model.material_of(object, hit.submesh())), hit.uv(0).unwrap()[0])).collect()
}

#[test]
fn one_plane_gives_two_pieces_that_name_their_parts() {
    let report: Value =
        serde_json::from_slice(&run(plum().path(), "plum.glb --whole --islands --plane=0,0,1,1.5").stdout).unwrap();
    let pieces: Vec<_> =
        report["pieces"].as_array().unwrap().iter().map(|piece| json!([piece["object"], piece["parts"]])).collect();
    assert_eq!(pieces, [json!(["plum", ["fruit", "pit"]]), json!(["plum", ["fruit", "pit", "leaf"]])]);
}

#[test]
fn each_point_has_one_cap_of_its_shells_material_or_its_inside() {
    let folder = plum();
    let names = |flags: &str, point| -> Vec<_> {
        caps_under(folder.path(), &format!("plum.glb {flags}"), point).into_iter().map(|(name, _)| name).collect()
    };
    let (in_pit, in_flesh) = ([1.4, 1.7], [0.4, 0.7]);
    assert_eq!([names("--whole", in_pit), names("--whole", in_flesh)], [["wood"], ["skin"]]);
    assert_eq!(names("--whole --cap-color=1,0,0 --inside wood=0,0,1", in_flesh), ["cap"]);
    assert_eq!(names("--whole --cap-color=1,0,0 --inside wood=0,0,1", in_pit), ["wood inside"]);
    assert_eq!(names("--inside fruit=1,1,0", in_pit), ["fruit inside", "cap"]);
}

#[test]
fn depth_is_the_first_texture_coordinate() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples");
    let folder = tempfile::tempdir().unwrap();
    let mut model = Model::read(samples.join("watermelon.glb")).unwrap();
    let melon = model.objects()[0].mesh().to_arrays();
    let larger: Vec<_> = melon.positions().iter().map(|point| point.map(|x| 3.0 * x)).collect();
    let mesh = Mesh::builder(&larger, melon.indices()).uvs(0, melon.uvs(0).unwrap()).build().unwrap();
    let part = meshblade_io::Part::new(model.add_object("large", mesh.clone(), &[0]), mesh);
    model.write(&[part], folder.path().join("melon.glb")).unwrap();
    let caps = caps_under(folder.path(), "melon.glb --cap-depth=2 --cap-material=flesh", [0.0, 2.0]);
    assert!(caps.len() == 1 && caps[0].0 == "flesh" && (caps[0].1 - 0.25).abs() < 0.1, "{caps:?}");
}

#[test]
fn a_wrong_inside_or_depth_is_wrong_usage_that_names_the_cause() {
    let folder = plum();
    let cases = [
        ("--inside stone=1,1,1", "\"stone\""),
        ("--inside pit", "NAME=R,G,B"),
        ("--inside pit=2,0,0", "from 0 to 1"),
        ("--cap-depth=0", "above 0"),
    ];
    for (flags, cause) in cases {
        let output = run(folder.path(), &format!("plum.glb --plane=0,0,1,1.5 {flags}"));
        assert!(
            output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
}
