use meshblade::{Attribute, Ray};
use meshblade_io::{Format, Model, Output};
use meshblade_testkit::shapes::cube;
use serde_json::json;

use crate::document::{Document, bytes, data_uri};
use crate::{halves, png, reopen, round_trip, volume};

fn textured() -> Document {
    let mut source = Document::cube();
    let uvs: Vec<_> = cube().positions.iter().flat_map(|[x, y, _]| [*x, *y]).collect();
    source.primitive()["attributes"]["TEXCOORD_0"] = source.floats(&uvs, "VEC2").into();
    source.primitive()["attributes"]["_HEAT"] = source.floats(&[0.5; 8], "SCALAR").into();
    source.primitive()["material"] = 1.into();
    source.0["images"] = json!([{"uri": data_uri(&png([255; 2]))}, {"uri": data_uri(&png([255, 0]))}]);
    source.0["textures"] = json!([{"source": 0}, {"source": 1}]);
    source.0["extensionsUsed"] = json!(["ACME_sparkle"]);
    source.0["materials"] = json!([
        {"name": "unused", "emissiveTexture": {"index": 0}},
        {"name": "fence", "alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 1}},
         "extensions": {"ACME_sparkle": {"size": 0.1}}, "extras": {"notATexture": {"index": 99}}},
    ]);
    source.0["nodes"][0]["extras"] = json!({"health": 3});
    source
}

#[test]
fn materials_textures_names_and_what_is_not_understood_pass_through() {
    let source = textured();
    let model = source.read().unwrap();
    let (again, json) = round_trip(&model, &halves(&model, 0.25));
    assert_eq!(
        (volume(&again), again.objects().iter().map(|object| object.name()).collect()),
        (1.0, vec!["box.1", "box.2"])
    );
    assert_eq!(
        (&json["materials"][1], &json["nodes"][0]["extras"]),
        (&source.0["materials"][1], &source.0["nodes"][0]["extras"])
    );
    assert_eq!((&json["materials"][2]["name"], again.pixels(1).unwrap().rgba[1]), (&json!("cap"), [200, 0, 0, 0]));
    assert!(json["meshes"][0]["primitives"][0]["attributes"]["_HEAT"].is_number());
    assert!(again.objects()[0].has(1, Attribute::Normal) && !again.objects()[0].has(0, Attribute::Normal));
}

#[test]
fn ten_cuts_add_one_material_and_one_primitive() {
    let mut model = textured().read().unwrap();
    for step in 1..=10 {
        let parts = halves(&model, f64::from(step) * 0.05);
        model = Model::from_bytes("a.glb", &model.encode(&parts[..1], Format::Glb).unwrap()).unwrap();
    }
    assert_eq!((model.materials().len(), model.objects()[0].mesh().submesh_count(), volume(&model)), (3, 2, 0.5));
}

#[test]
fn a_pieces_own_file_has_only_what_it_needs_and_keeps_its_nodes_transforms() {
    let mut source = textured();
    source.0["nodes"] =
        json!([{"children": [1, 2], "scale": [-2, 1, 1]}, {"mesh": 0, "translation": [-0.5, 0, 0]}, {"name": "lamp"}]);
    let (model, folder, mut output) = (source.read().unwrap(), tempfile::tempdir().unwrap(), Output::new());
    output.add_part(&model, &halves(&model, 0.5)[0], folder.path().join("a.glb")).unwrap();
    output.commit().unwrap();
    let again = reopen(&folder.path().join("a.glb"));
    assert_eq!((volume(&again), again.objects()[0].transform()), (0.5, model.objects()[0].transform()));
    assert_eq!(again.materials().iter().map(|material| &material.name).collect::<Vec<_>>(), ["fence", "cap"]);
    assert!(again.pixels(0).unwrap().rgba[1][3] == 0 && again.pixels(1).is_none());
}

#[test]
fn a_mask_material_gives_a_mask() {
    let model = textured().read().unwrap();
    let (mask, mesh) = (model.alpha_mask(&model.materials()[1]).unwrap(), model.objects()[0].mesh());
    assert_eq!(
        [0.25, 0.75].map(|x| mask.is_solid(&mesh.pick(Ray::new([x, 0.5, 2.0], [0, 0, -1]).unwrap()).unwrap())),
        [true, false]
    );
    assert!(model.alpha_mask(&model.materials()[0]).is_none());
}

#[test]
fn interleaved_quantised_and_sparse_accessors_are_read() {
    let mut source = Document::cube();
    let padded: Vec<_> = cube()
        .positions
        .iter()
        .flat_map(|point| [[9; 4], [point[0] as u8 * 255, point[1] as u8 * 255, point[2] as u8 * 51, 0]])
        .flatten()
        .collect();
    let at = source.accessor(&padded, 5121, "VEC3", 8);
    (source.0["bufferViews"][at]["byteStride"], source.0["accessors"][at]["byteOffset"]) = (8.into(), 4.into());
    (source.0["accessors"][at]["normalized"], source.primitive()["attributes"]["POSITION"]) = (true.into(), at.into());
    assert_eq!(volume(&source.read().unwrap()), 0.2);
    let (rows, raised): (Vec<_>, Vec<_>) = (0..)
        .zip(cube().positions)
        .filter(|(_, point)| point[2] > 0.0)
        .map(|(row, [x, y, _])| (row as u8, [x, y, 3.0]))
        .unzip();
    let (rows, values) = (source.view(&rows), source.view(&bytes(raised.as_flattened())));
    source.0["accessors"][0]["sparse"] =
        json!({"count": 4, "indices": {"bufferView": rows, "componentType": 5121}, "values": {"bufferView": values}});
    source.primitive()["attributes"]["POSITION"] = 0.into();
    assert_eq!(volume(&source.read().unwrap()), 3.0);
}

#[test]
fn strips_and_fans_keep_their_winding_and_lines_are_left_out() {
    for (mode, corners) in
        [(5, [0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.]), (6, [0., 0., 0., 1., 0., 0., 1., 1., 0., 0., 1., 0.])]
    {
        let mut source = Document::cube();
        let attributes = json!({"POSITION": source.floats(&corners, "VEC3")});
        source.0["meshes"][0]["primitives"] =
            json!([{"attributes": attributes, "mode": mode}, {"attributes": attributes, "mode": 1}]);
        let model = source.read().unwrap();
        for point in [[0.1, 0.3, 1.0], [0.9, 0.7, 1.0]] {
            assert_eq!(
                model.objects()[0].mesh().pick(Ray::new(point, [0, 0, -1]).unwrap()).unwrap().normal(),
                [0.0, 0.0, 1.0]
            );
        }
        assert_eq!(model.warnings(), ["points and lines are left out"]);
    }
}

#[test]
fn gpu_instances_are_objects_and_whole_ones_share_a_mesh() {
    let mut source = Document::cube();
    let places = source.floats(&[0.0, 0.0, 0.0, 5.0, 0.0, 0.0, 9.0, 0.0, 0.0], "VEC3");
    source.0["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}});
    let model = source.read().unwrap();
    let (again, json) = round_trip(&model, &halves(&model, 5.5));
    assert_eq!((again.objects().len(), json["meshes"].as_array().unwrap().len(), volume(&again)), (4, 3, 3.0));
    assert_eq!(again.objects()[3].transform().point([0; 3]), [9.0, 0.0, 0.0]);
}

#[test]
fn clips_are_sampled_by_step_line_and_cubic() {
    let x_at = |path: &str, mode: &str, keys: &[f32], kind: &str, time: f64| {
        let mut source = Document::cube();
        source.animate(0, path, mode, keys, kind);
        let mut model = source.read().unwrap();
        model.animate(0, time).unwrap();
        (model.objects()[0].transform().point([1, 0, 0])[0] * 1e4).round() / 1e4
    };
    let slide = [0.0, 0.0, 0.0, 8.0, 0.0, 0.0];
    assert_eq!([-1.0, 0.5, 3.0].map(|time| x_at("translation", "LINEAR", &slide, "VEC3", time)), [1.0, 3.0, 9.0]);
    assert_eq!(x_at("translation", "STEP", &slide, "VEC3", 1.9), 1.0);
    // x = t³, whose slope at t = 2 is 12.
    let cubic = [0.0, 0.0, 0.0, 12.0, 8.0, 0.0].map(|x| [x, 0.0, 0.0]);
    assert_eq!(x_at("translation", "CUBICSPLINE", cubic.as_flattened(), "VEC3", 1.5), 1.0 + 3.375);
    let half = std::f32::consts::FRAC_1_SQRT_2;
    assert_eq!(x_at("rotation", "LINEAR", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -half, -half], "VEC4", 2.0 / 3.0), 0.866);
}

#[test]
fn pieces_keep_their_skins_morphs_and_clips() {
    for (path, keys, kind) in
        [("translation", &[0.0, 0.0, 0.0, 4.0, 0.0, 0.0][..], "VEC3"), ("weights", &[0.0, 4.0], "SCALAR")]
    {
        let (mut source, far) = (Document::cube(), cube().positions.into_iter().map(|point| point[0]));
        let joints =
            source.accessor(&far.clone().flat_map(|x| [x as u8, 0, 0, 0]).collect::<Vec<_>>(), 5121, "VEC4", 8);
        let weights = source.floats(&[1.0, 0.0, 0.0, 0.0].repeat(8), "VEC4");
        source.primitive()["attributes"] = json!({"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights});
        source.primitive()["targets"] =
            json!([{"POSITION": source.floats(&far.flat_map(|x| [x, 0.0, 0.0]).collect::<Vec<_>>(), "VEC3")}]);
        source.0["nodes"] = json!([{"mesh": 0, "skin": 0}, {"children": [2], "scale": [1, -1, 1]}, {}]);
        (source.0["skins"], source.0["scenes"][0]["nodes"]) = (json!([{"joints": [1, 2]}]), json!([0, 1]));
        source.animate(if path == "weights" { 0 } else { 2 }, path, "LINEAR", keys, kind);
        let mut model = source.read().unwrap();
        model.animate(0, 1.0).unwrap();
        let mut again = round_trip(&model, &halves(&model, 0.75)).0;
        for (time, whole) in [(1.0, 3.0), (2.0, 5.0)] {
            again.animate(0, time).unwrap();
            assert_eq!((volume(&again), again.animations()), (whole, vec!["act"]));
            assert!(
                again.objects().iter().all(|object| object.mesh().is_closed())
                    && (again.objects()[1].mesh().mass().volume() - whole / 4.0).abs() < 1e-5
            );
        }
    }
}

#[test]
fn a_uri_reaches_no_network_and_only_images_are_carried() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("secret.txt"), "a secret that is long enough to pass for a header").unwrap();
    let mut source = textured();
    source.0["images"] = json!([{"uri": "https://textures.invalid/a.png"}, {"uri": "secret.txt"}]);
    std::fs::write(folder.path().join("a.gltf"), source.0.to_string()).unwrap();
    let model = Model::read(folder.path().join("a.gltf")).unwrap();
    assert!(model.warnings()[0].contains("network") && model.warnings()[1].contains("not an image"));
    let json = round_trip(&model, &model.parts()).1;
    assert!(json.get("images").is_none() && json["materials"][1]["pbrMetallicRoughness"] == json!({}));
}

#[test]
fn an_object_that_is_scaled_to_nothing_still_opens() {
    let mut source = Document::cube();
    source.0["nodes"][0]["scale"] = json!([0, 0, 0]);
    assert_eq!(volume(&source.read().unwrap()), 0.0);
}
