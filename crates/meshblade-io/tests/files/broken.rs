//! Files that cannot be used get a message that names the cause.

use meshblade_io::{Format, Model, Output};
use serde_json::json;

use crate::document::Document;
use crate::plain::{OBJ, PLY, stl};

#[track_caller]
fn assert_refused(read: meshblade_io::Result<Model>, cause: &str) {
    let message = read.unwrap_err().to_string();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}

#[test]
fn other_formats_and_damaged_text_are_named() {
    let cases = [
        ("a.glb", "", "a.glb: the file is empty"),
        ("a.glb", "version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("a.obj", "<!DOCTYPE html>", "web page"),
        ("a.fbx", "Kaydara FBX Binary", "FBX"),
        ("a.blend", "(\u{5}/ compressed", ".blend files cannot be read"),
        ("a.gltf", "{\"asset\": {\"version\": \"1.0\"}}", "only version 2"),
        ("a.gltf", &format!("{{\"extras\":{}", "[".repeat(100_000)), "recursion limit"),
        ("a.obj", &format!("{OBJ}f 1 2 9\n"), "line 9: a face names vertex 9"),
        ("a.obj", &OBJ.replace("1.5", "nan"), "line 2: a position holds \"nan\""),
        ("a.obj", "Dear reader", "not an OBJ"),
        ("a.ply", &PLY.replace("vertex 4", "vertex 4000000000"), "cut short"),
        ("a.ply", &PLY.replace("vertex_ind", "corner_ind"), "no list named vertex_indices"),
        ("a.ply", &PLY.replace("3 0 3 2", "3 0 3 4"), "names vertex 4"),
        ("a.stl", &stl()[..stl().len() - 30], "cut short"),
    ];
    cases.into_iter().for_each(|(name, text, cause)| assert_refused(Model::from_bytes(name, text.as_bytes()), cause));
}

#[test]
fn every_truncation_of_a_binary_file_is_refused() {
    let model = Model::from_bytes("a.obj", OBJ.as_bytes()).unwrap();
    for format in [Format::Glb, Format::Stl, Format::Ply] {
        let (bytes, name) = (model.encode(&model.parts(), format).unwrap(), format!("a.{}", format.extension()));
        assert!((0..bytes.len()).all(|end| Model::from_bytes(&name, &bytes[..end]).is_err()), "{name}");
        assert_refused(Model::from_bytes(&name, &bytes[..bytes.len() - 5]), "cut short");
    }
}

#[test]
fn a_gltf_cannot_ask_for_great_memory_or_name_what_is_not_there() {
    let cases = [
        (
            "/accessors/0",
            json!({"componentType": 5126, "type": "VEC3", "count": 90_000_000}),
            "far more than a file of this size",
        ),
        ("/accessors/0/count", json!(9), "need 108 bytes"),
        ("/accessors/0/count", json!(7), "names vertex 7"),
        ("/nodes/0", json!({"children": [0]}), "cycle"),
        ("/nodes/0/mesh", json!(4), "meshes[4]"),
        ("/nodes", json!([7]), "not a list of objects"),
        ("/buffers/0/uri", json!("gone.bin"), "\"gone.bin\" is not found"),
        ("/buffers/0/uri", json!("http://models.invalid/a.bin"), "network"),
    ];
    for (pointer, value, cause) in cases {
        let mut source = Document::cube();
        *source.0.pointer_mut(pointer).unwrap() = value;
        assert_refused(source.read(), cause);
    }
}

#[test]
fn output_is_whole_or_absent() {
    let (folder, model, mut output) =
        (tempfile::tempdir().unwrap(), Model::from_bytes("a.obj", OBJ.as_bytes()).unwrap(), Output::new());
    std::fs::write(folder.path().join("kept.glb"), "kept").unwrap();
    output.add_model(&model, &model.parts(), folder.path().join("kept.glb")).unwrap();
    assert!(output.add_model(&model, &model.parts(), folder.path().join("no such folder/a.glb")).is_err());
    drop(output);
    assert_eq!(
        (std::fs::read(folder.path().join("kept.glb")).unwrap(), folder.path().read_dir().unwrap().count()),
        (b"kept".to_vec(), 1)
    );
}
