//! What a glTF says of its nodes is followed, or else named in a message.

use meshblade_io::{Format, Model};
use serde_json::json;

use crate::document::Document;
use crate::support::{Written, assert_fails, assert_says, color_at, x_range};
use crate::{halves, volume};

#[test]
fn a_malformed_member_is_named_by_its_place() {
    let cases = [
        ("/nodes/0", json!({"mesh": 0, "translation": [1, 2]}), "nodes[0].translation is malformed"),
        ("/nodes/0", json!({"mesh": 0, "translation": ["1", 2, 3]}), "nodes[0].translation[0]"),
        ("/nodes/0", json!({"mesh": 0, "matrix": vec![1; 12]}), "nodes[0].matrix"),
        ("/nodes/0", json!({"mesh": 0, "matrix": vec![1; 17]}), "nodes[0].matrix"),
        ("/nodes/0", json!({"mesh": 0, "rotation": [0, 90, 0]}), "nodes[0].rotation"),
        ("/nodes/0", json!({"mesh": 0, "scale": 2}), "nodes[0].scale"),
        ("/nodes/0", json!({"mesh": 0, "scale": [2, null, 2]}), "nodes[0].scale[1]"),
        ("/accessors/1/componentType", json!(5124), "accessors[1].componentType"),
        ("/meshes/0/primitives/0/indices", json!(-1), "meshes[0].primitives[0].indices"),
    ];
    for (pointer, value, place) in cases {
        let mut source = Document::cube();
        *source.0.pointer_mut(pointer).unwrap() = value;
        assert_fails(source.read(), place);
    }
}

#[test]
fn the_habits_of_real_writers_are_no_fault() {
    let mut source = Document::cube();
    source.0["nodes"][0] = json!({"mesh": 0.0, "name": 7, "children": null, "scale": [2.0, 1, 1]});
    source.0["materials"] = json!([{"name": "red", "pbrMetallicRoughness": {"baseColorFactor": "red"}}]);
    let model = source.read().unwrap();
    assert_eq!((volume(&model), model.materials()[0].name.as_str()), (2.0, "red"));
    assert_says(model.warnings(), "materials[0].pbrMetallicRoughness.baseColorFactor is malformed");
}

#[test]
fn a_required_extension_that_is_not_known_is_named() {
    let mut source = Document::cube();
    source.0["extensionsRequired"] = json!(["KHR_materials_unlit", "KHR_mesh_quantization"]);
    assert!(source.read().unwrap().warnings().is_empty());
    (source.0["extensionsRequired"], source.0["asset"]["minVersion"]) = (json!(["ACME_squeeze"]), json!("2.9"));
    assert_says(source.read().unwrap().warnings(), "requires the extension \"ACME_squeeze\"");
    assert_says(source.read().unwrap().warnings(), "needs glTF \"2.9\"");

    let mut on_primitive = Document(source.0.clone());
    on_primitive.primitive()["extensions"] = json!({"ACME_squeeze": {}});
    assert_fails(on_primitive.read(), "needs the extension \"ACME_squeeze\"");
    source.0["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_fails(source.read(), "needs the extension \"ACME_squeeze\"");
}

#[test]
fn a_pointer_moves_a_node() {
    let mut source = Document::cube();
    source.animate_pointer("/nodes/0/translation", &[0.0, 0.0, 0.0, 10.0, 0.0, 0.0], "VEC3");
    let mut model = source.read().unwrap();
    model.animate(0, 1.0).unwrap();
    assert_eq!(x_range(&model), [5.0, 6.0]);
    let mut again = Written::alone(&model, &halves(&model, 5.25)[..1]).model;
    again.animate(0, 2.0).unwrap();
    assert_eq!(x_range(&again), [10.25, 11.0]);
}

#[test]
fn pieces_go_on_morphing_by_a_pointer() {
    for pointer in ["/nodes/0/weights", "/nodes/0/weights/0", "/meshes/0/weights"] {
        let mut source = Document::rigged();
        source.animate_pointer(pointer, &[0.0, 4.0], "SCALAR");
        let mut model = source.read().unwrap();
        model.animate(0, 1.0).unwrap();
        let mut again = Written::all(&model, &halves(&model, 1.5)).model;
        again.animate(0, 2.0).unwrap();
        assert_eq!((volume(&model), again.objects().len(), volume(&again)), (3.0, 2, 5.0), "{pointer}");
    }
}

#[test]
fn visibility_and_selectability_come_down_the_tree_and_follow_clips() {
    let flags = |model: &Model| (model.objects()[0].is_visible(), model.objects()[0].is_selectable());
    let mut source = Document::cube();
    let off = json!({"KHR_node_visibility": {"visible": false}, "KHR_node_selectability": {"selectable": false}});
    source.0["nodes"] = json!([{"name": "ghost", "mesh": 0}, {"children": [0], "extensions": off}]);
    source.0["scenes"][0]["nodes"] = json!([1]);
    source.animate_pointer("/nodes/1/extensions/KHR_node_visibility/visible", &[0.0, 1.0], "SCALAR");
    source.0["animations"][0]["samplers"][0]["interpolation"] = "STEP".into();
    let mut model = source.read().unwrap();
    assert_eq!(flags(&model), (false, false));
    assert_says(model.warnings(), "\"ghost\" is hidden");
    model.animate(0, 2.0).unwrap();
    assert_eq!(flags(&model), (true, false));
}

#[test]
fn instances_keep_their_colours_in_every_format_that_has_any() {
    let mut source = Document::cube();
    let attributes = json!({
        "TRANSLATION": source.floats(&[0.0, 0.0, 0.0, 5.0, 0.0, 0.0], "VEC3"),
        "_COLOR_0": source.floats(&[1.0, 0.0, 0.0, 0.0, 0.0, 1.0], "VEC3"),
        "_AGE": source.floats(&[1.0, 2.0], "SCALAR"),
    });
    source.0["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    let model = source.read().unwrap();
    assert_eq!(model.objects()[1].tint(), Some([0.0, 0.0, 1.0, 1.0]));
    assert_says(model.warnings(), "\"_AGE\" is left out");

    let written = Written::all(&model, &model.parts());
    assert_eq!(
        (color_at(&written.model, 0.5, 0.3), written.json["meshes"].as_array().unwrap().len()),
        ([1.0, 0.0, 0.0], 2)
    );
    for format in [Format::Obj, Format::Ply] {
        let bytes = model.encode(&halves(&model, 5.5), format).unwrap();
        let again = Model::from_bytes(format!("a.{}", format.extension()), &bytes).unwrap();
        assert_eq!([0.5, 5.2].map(|x| color_at(&again, x, 0.3)), [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]);
    }
}

#[test]
fn one_file_holds_parts_of_several_nodes_and_no_other_nodes() {
    let mut source = Document::cube();
    source.0["nodes"] = json!([
        {"name": "left", "mesh": 0}, {"name": "lamp", "camera": 0}, {"name": "right", "mesh": 0, "translation": [2, 0, 0]},
        {"name": "root", "children": [0, 1, 2], "scale": [2, 1, 1]},
    ]);
    (source.0["scenes"][0]["nodes"], source.0["cameras"]) = (json!([3]), json!([{"type": "perspective"}]));
    let model = source.read().unwrap();
    let written = Written::alone(&model, &model.parts());
    let names: Vec<_> = written.json["nodes"].as_array().unwrap().iter().map(|node| &node["name"]).collect();
    assert_eq!(names, ["left", "right", "root"]);
    assert_eq!((x_range(&written.model), written.json.get("cameras")), ([0.0, 6.0], None));
}
