//! A file as one model, and its pieces as files again.

use meshblade::{CutOptions, Cutter, Pieces, Plane};
use serde_json::json;

use crate::document::Document;
use crate::support::{Written, x_range};
use crate::volume;

/// The rigged cube, with a rigid cube beyond it on its far joint. That joint moves 2 along x in a second.
fn holding_a_prop() -> Document {
    let mut source = Document::rigged();
    let indices = source.primitive()["indices"].clone();
    let prop = json!({"primitives": [{"attributes": {"POSITION": 0}, "indices": indices}]});
    source.0["meshes"].as_array_mut().unwrap().push(prop);
    source.0["nodes"] = json!([
        {"name": "body", "mesh": 0, "skin": 0}, {"children": [2]}, {"children": [3]},
        {"name": "sword", "mesh": 1, "translation": [1, 0, 0]},
    ]);
    source.animate(2, "translation", "LINEAR", &[0.0, 0.0, 0.0, 4.0, 0.0, 0.0], "VEC3");
    source
}

#[test]
fn a_prop_goes_with_the_severed_end_and_both_pieces_go_on_animating() {
    let mut file = holding_a_prop().read().unwrap();
    file.animate(0, 1.0).unwrap();
    let ((whole, to_world), mut pieces) = (file.whole().unwrap(), Pieces::new());
    let plane = Plane::new([1, 0, 0], 1.5).unwrap();
    Cutter::new().cut_placed(&whole, &to_world, &plane.into(), &CutOptions::default(), &mut pieces).unwrap();
    assert_eq!(pieces.len(), 2);
    let [mut end, mut stump] =
        [0, 1].map(|piece| Written::all(&file, &file.parts_of(&pieces[piece].mesh).unwrap()).model);
    let names: Vec<_> = end.objects().iter().map(|object| object.name()).collect();
    assert_eq!((names, stump.objects().len()), (vec!["body", "sword"], 1));
    for (time, cut_at, tip_at) in [(1.0, 1.5, 4.0), (0.0, 0.5, 2.0)] {
        end.animate(0, time).unwrap();
        stump.animate(0, time).unwrap();
        assert_eq!([x_range(&stump), x_range(&end)], [[0.0, cut_at], [cut_at, tip_at]]);
        assert_eq!([volume(&stump), volume(&end)], [cut_at, tip_at - cut_at]);
    }
}

#[test]
fn an_imported_material_brings_its_texture_and_is_no_cap() {
    let melon =
        meshblade_io::Model::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/watermelon.glb")).unwrap();
    let (mut other, cap) = (meshblade_io::Model::new(), melon.cap_material().unwrap());
    assert_eq!([cap, 99].map(|material| other.import_material(&melon, material)), [Some(0), None]);
    let pixels =
        |model: &meshblade_io::Model, at: usize| model.pixels(model.materials()[at].texture.unwrap().image).unwrap();
    assert!(pixels(&other, 0).rgba == pixels(&melon, cap).rgba && other.cap_material().is_none());
}
