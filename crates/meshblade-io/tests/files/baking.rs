//! Pieces that are written rigid, in their pose. Under `cargo xtask test gltf` the validator reads each file.

use meshblade_io::{Model, Part};
use serde_json::json;

use crate::document::Document;
use crate::support::{Written, x_range};
use crate::{halves, volume};

/// As one file for the model, and as one for a piece.
fn baked(model: &Model, parts: &[Part]) -> [Written; 2] {
    [false, true].map(|is_alone| {
        let written = Written::by(|output, path| {
            output.set_baked(true);
            if is_alone { output.add_parts(model, parts, path) } else { output.add_model(model, parts, path) }
        });
        let text = written.json.to_string();
        assert!(
            ["skin", "weights", "targets", "animations", "JOINTS_0"].iter().all(|key| !text.contains(key)),
            "{text}"
        );
        written
    })
}

/// The skin is below an armature of scale 0.01, and its node stands 10 away, which counts for nothing.
fn under_a_small_armature() -> Document {
    let mut source = Document::rigged();
    source.0["nodes"] = json!([
        {"name": "body", "mesh": 0, "skin": 0, "translation": [10, 0, 0], "extras": {"health": 3}},
        {"children": [2], "scale": [100, 100, 100]}, {}, {"children": [0, 1], "scale": [0.01, 0.01, 0.01]},
    ]);
    source.0["scenes"][0]["nodes"] = json!([3]);
    source
}

#[test]
fn a_skinned_piece_is_not_moved_by_its_node() {
    let mut source = under_a_small_armature();
    source.animate(2, "translation", "LINEAR", &[0.0, 0.0, 0.0, 4.0, 0.0, 0.0], "VEC3");
    let mut model = source.read().unwrap();
    model.animate(0, 1.0).unwrap();
    let parts = halves(&model, 1.0);
    for written in baked(&model, &parts) {
        assert_eq!((volume(&written.model), x_range(&written.model)), (3.0, [0.0, 3.0]));
    }
    for written in baked(&model, &parts[..1]) {
        assert_eq!((written.model.objects()[0].name(), x_range(&written.model)), ("body", [1.0, 3.0]));
        assert_eq!(written.json["nodes"].as_array().unwrap().last().unwrap()["extras"], json!({"health": 3}));
    }
}

#[test]
fn a_mesh_that_its_caller_baked_stands_beside_one_that_keeps_its_skin() {
    let model = under_a_small_armature().read().unwrap();
    let whole = model.objects()[0].mesh();
    let written = Written::all(&model, &[Part::new(0, whole.baked()), Part::new(0, whole.clone())]);
    assert_eq!((volume(&written.model), x_range(&written.model)), (2.0, [0.0, 1.0]));
}

#[test]
fn a_mirrored_rig_is_baked_right_side_out() {
    let mut source = Document::rigged();
    source.0["nodes"][1]["scale"] = json!([-2, 1, 1]);
    let model = source.read().unwrap();
    for written in baked(&model, &halves(&model, -0.5)) {
        assert_eq!((volume(&written.model), x_range(&written.model)), (2.0, [-2.0, 0.0]));
    }
}

#[test]
fn morphs_are_baked_and_leave_no_weights() {
    let mut source = Document::rigged();
    (source.0["nodes"][0]["weights"], source.0["meshes"][0]["weights"]) = (json!([0.5]), json!([0.25]));
    source.animate(0, "weights", "LINEAR", &[0.0, 4.0], "SCALAR");
    let mut model = source.read().unwrap();
    model.animate(0, 1.0).unwrap();
    for written in baked(&model, &halves(&model, 1.0)) {
        assert_eq!((volume(&written.model), x_range(&written.model)), (3.0, [0.0, 3.0]));
    }
}

#[test]
fn nodes_stand_where_their_clip_has_them() {
    let mut source = Document::cube();
    (source.0["nodes"], source.0["scenes"][0]["nodes"]) = (json!([{"mesh": 0}, {"children": [0]}]), json!([1]));
    source.animate(1, "translation", "LINEAR", &[0.0, 0.0, 0.0, 10.0, 0.0, 0.0], "VEC3");
    let mut model = source.read().unwrap();
    model.animate(0, 1.0).unwrap();
    for written in baked(&model, &halves(&model, 5.5)) {
        assert_eq!((written.model.objects().len(), x_range(&written.model)), (2, [5.0, 6.0]));
    }
}
