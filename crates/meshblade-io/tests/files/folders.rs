//! The files that a model names, inside its folder and outside it.

use meshblade_io::{Model, ReadOptions};
use meshblade_testkit::shapes::cube;
use serde_json::json;

use crate::document::{Document, bytes};
use crate::plain::OBJ;
use crate::support::{Folder, Written, assert_fails, assert_says};
use crate::{png, volume};

const NOTES: &[u8; 32] = b"the door code is 4471, tell none";

fn confined(path: std::path::PathBuf) -> meshblade_io::Result<Model> {
    let mut options = ReadOptions::default();
    options.confine = true;
    Model::read_with(path, &options)
}

/// A cube whose positions are in a file.
fn cube_from(uri: &str) -> Document {
    let mut source = Document::cube();
    source.0["buffers"][0]["uri"] = uri.into();
    source
}

fn positions() -> Vec<u8> {
    bytes(cube().positions.as_flattened())
}

#[test]
fn a_missing_buffer_is_not_replaced_by_another_of_its_name() {
    let folder = Folder::new();
    folder.put("scene.bin", positions());
    let read = |uri| Model::read(folder.put("a.gltf", cube_from(uri).0.to_string()));
    assert_fails(read("lod1/scene.bin"), "\"lod1/scene.bin\" is not found");
    assert_says(read("C:\\art\\scene.bin").unwrap().warnings(), "so \"scene.bin\" is read for it");
}

#[test]
fn a_file_from_outside_that_is_no_geometry_or_image_never_reaches_the_output() {
    let folder = Folder::new();
    folder.put("notes.txt", NOTES);
    folder.put("notes.png", [&png([255; 2])[..8], NOTES].concat());
    let mut source = Document::cube();
    let notes = source.accessor(NOTES, 5126, "SCALAR", 8);
    source.0["buffers"][notes]["uri"] = "../notes.txt".into();
    source.0["extensions"] = json!({"ACME_view": {"bufferView": notes}, "ACME_numbers": {"accessor": notes}});
    source.0["images"] = json!([{"bufferView": notes}, {"uri": "../notes.txt"}, {"uri": "../notes.png"}]);
    source.primitive()["attributes"]["_NOTES"] = notes.into();
    source.animate(0, "weights", "LINEAR", &[0.0, 0.0], "SCALAR");
    source.0["animations"][0]["samplers"][0]["output"] = notes.into();

    let model = Model::read(folder.put("upload/a.gltf", source.0.to_string())).unwrap();
    assert_says(model.warnings(), "\"../notes.txt\" is read from outside the model's folder");
    let written = Written::all(&model, &model.parts());
    assert!(!written.buffer.windows(4).any(|four| four == b"door"));
    assert_eq!((volume(&written.model), written.warnings.len()), (1.0, 3));
}

#[test]
fn geometry_and_textures_from_outside_are_read_with_a_warning_unless_reading_is_confined() {
    let folder = Folder::new();
    folder.put("data/cube.bin", positions());
    folder.put("textures/wall.png", png([255; 2]));
    let gltf = folder.put("models/a.gltf", cube_from("../data/cube.bin").0.to_string());
    assert_eq!(volume(&Model::read(&gltf).unwrap()), 1.0);
    assert_fails(confined(gltf), "outside the model's folder, to which reading is confined");

    folder.put("models/a.mtl", "newmtl wall\nmap_Kd ../textures/wall.png");
    let obj = folder.put("models/a.obj", format!("mtllib a.mtl\nusemtl wall\n{OBJ}"));
    let (free, confined) = (Model::read(&obj).unwrap(), confined(obj).unwrap());
    assert!(free.pixels(0).is_some() && confined.materials()[0].texture.is_none());
    assert_says(free.warnings(), "is read from outside");
    assert_says(confined.warnings(), "to which reading is confined");
}

#[test]
fn confined_reading_takes_any_path_within_the_folder_and_tells_nothing_of_the_rest() {
    let folder = Folder::new();
    folder.put("upload/data/cube.bin", positions());
    folder.put("upload-2/there.bin", positions());
    let read = |uri| confined(folder.put("upload/a.gltf", cube_from(uri).0.to_string()));
    assert!(read("data/../data/cube.bin").unwrap().warnings().is_empty());
    for uri in ["../upload-2/there.bin", "../upload-2/gone.bin", "%2E%2E/upload-2/there.bin", "..\\upload-2\\there.bin"]
    {
        assert_fails(read(uri), "to which reading is confined");
    }
}

#[cfg(unix)]
#[test]
fn links_are_resolved() {
    let folder = Folder::new();
    let outside = folder.put("cube.bin", positions());
    let model = folder.put("upload/a.gltf", cube_from("link.bin").0.to_string());
    std::os::unix::fs::symlink(outside, folder.path("upload/link.bin")).unwrap();
    assert_says(Model::read(&model).unwrap().warnings(), "is read from outside");
    assert_fails(confined(model), "to which reading is confined");

    std::os::unix::fs::symlink(folder.put("other.obj", OBJ), folder.path("upload/b.obj")).unwrap();
    assert_fails(confined(folder.path("upload/b.obj")), "a link out of its folder");
    std::os::unix::fs::symlink(folder.path("upload"), folder.path("latest")).unwrap();
    folder.put("upload/c.obj", OBJ);
    assert_eq!(volume(&confined(folder.path("latest/c.obj")).unwrap()), 1.0);
}
