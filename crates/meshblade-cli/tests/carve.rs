//! `--tool`, `--sphere` and `--stroke`, through the real binary.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};

/// An OBJ file of a box, whose last face is its lid.
fn block(low: f64, high: f64, faces: usize) -> String {
    let corner = |at: usize| [0, 1, 2].map(|k| if at >> k & 1 == 1 { high } else { low });
    let corners = (0..8).map(corner).map(|[x, y, z]| format!("v {x} {y} {z}\n"));
    let quads = ["1 3 4 2", "1 2 6 5", "3 7 8 4", "1 5 7 3", "2 4 8 6", "5 6 8 7"];
    corners.chain(quads[..faces].iter().map(|quad| format!("f {quad}\n"))).collect()
}

fn workshop() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let files =
        [("block.obj", block(0.0, 4.0, 6)), ("bit.obj", block(3.0, 5.0, 6)), ("lidless.obj", block(3.0, 5.0, 5))];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn run(folder: &Path, flags: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_meshblade"));
    command.args(["cut", "block.obj", "--json"]).args(flags.split(' ')).current_dir(folder).output().unwrap()
}

/// Each piece's sides and rounded volume.
fn pieces(flags: &str) -> Value {
    let report: Value = serde_json::from_slice(&run(workshop().path(), flags).stdout).unwrap();
    let pieces = report["pieces"].as_array().unwrap();
    assert!(pieces.iter().all(|piece| piece["closed"] == true));
    pieces.iter().map(|piece| json!([piece["sides"], piece["volume"].as_f64().unwrap().round()])).collect()
}

#[test]
fn a_tool_or_a_sphere_has_the_front_outside_it() {
    assert_eq!(pieces("--tool=bit.obj"), json!([[["front"], 63.0], [["back"], 1.0]]));
    assert_eq!(pieces("--sphere=2,2,4,1 --keep=front --preview=bite.png --size=64x48"), json!([[["front"], 62.0]]));
    assert_eq!(pieces("--sphere=2,2,2,9 --keep=front"), json!([]));
}

#[test]
fn a_stroke_cuts_where_it_is_drawn_and_a_kerf_takes_its_width() {
    let stroke = "--eye=2,2,1002 --target=2,2,2 --fov=0.4584 --size=80x80 --preview=stroke.png --stroke=30,0,30,80";
    let volumes = |flags: &str| {
        let mut volumes: Vec<_> =
            pieces(flags).as_array().unwrap().iter().map(|piece| piece[1].as_f64().unwrap()).collect();
        volumes.sort_by(f64::total_cmp);
        volumes
    };
    assert_eq!([volumes(stroke), volumes(&format!("{stroke} --kerf=0.5"))], [[16.0, 48.0], [12.0, 44.0]]);
}

#[test]
fn a_bad_tool_or_stroke_names_its_cause() {
    let cases = [
        ("--tool=lidless.obj", 1, "lidless.obj"),
        ("--tool=lost.obj", 1, "lost.obj"),
        ("--sphere=0,0,0,-1", 2, "--sphere"),
        ("--stroke=1,2,3", 2, "two or more pixels"),
        ("--sphere=0,0,0,1 --kerf=1", 2, "--kerf"),
    ];
    for (flags, code, cause) in cases {
        let output = run(workshop().path(), flags);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(code) && message.contains(cause), "{flags}: {message}");
    }
}

#[test]
fn a_model_that_is_cut_in_batches_has_a_tools_sides_too() {
    let (folder, mut model) = (workshop(), meshblade_io::Model::new());
    let block = meshblade_io::Model::read(folder.path().join("block.obj")).unwrap().objects()[0].mesh().clone();
    (0..1100).for_each(|_| _ = model.add_object("block", block.clone(), &[]));
    model.write(&model.parts(), folder.path().join("many.glb")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_meshblade"));
    command.args(["cut", "many.glb", "--json", "--tool=bit.obj", "--keep=back"]).current_dir(folder.path());
    let report: Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
    let pieces = report["pieces"].as_array().unwrap();
    assert!(pieces.len() == 1100 && pieces.iter().all(|piece| piece["sides"] == json!(["back"])));
}
