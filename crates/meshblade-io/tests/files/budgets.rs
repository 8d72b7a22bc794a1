//! A small file cannot ask for great memory, and one that shares its data is not taken for such a file.

use image::ImageFormat;
use meshblade_io::Model;
use serde_json::{Value, json};

use crate::document::{Document, data_uri};
use crate::png;
use crate::support::{Folder, Written, assert_says, picture};

/// A cube with a cut-out material for each image.
fn with_images(images: Vec<Value>) -> Document {
    let mut source = Document::cube();
    let material = |at| json!({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": at}}});
    source.0["materials"] = (0..images.len()).map(material).collect();
    source.0["textures"] = (0..images.len()).map(|at| json!({"source": at})).collect();
    source.0["images"] = images.into();
    source
}

#[test]
fn a_huge_empty_bmp_is_left_out_before_it_is_decoded() {
    let mut bmp = picture(&[[0; 3]], ImageFormat::Bmp);
    bmp[18..26].copy_from_slice([12_000u32.to_le_bytes(); 2].as_flattened());
    let model = with_images(vec![json!({"uri": data_uri(&bmp)})]).read().unwrap();
    assert_says(model.warnings(), "image 0 is left out: 144000000 pixels are far more");
}

#[test]
fn images_that_claim_too_many_pixels_in_all_are_carried_and_not_decoded() {
    let claim = |_| {
        let mut jpeg = picture(&[[0; 3]], ImageFormat::Jpeg);
        let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
        jpeg[frame + 5..frame + 9].copy_from_slice([4096u16.to_be_bytes(); 2].as_flattened());
        json!({"uri": data_uri(&jpeg)})
    };
    let model = with_images((0..3).map(claim).collect()).read().unwrap();
    assert_eq!(model.warnings().len(), 1);
    assert_says(model.warnings(), "image 2 is carried, but not used");
    assert!(model.pixels(2).is_none());
    assert_eq!(Written::all(&model, &model.parts()).json["images"].as_array().unwrap().len(), 3);
}

#[test]
fn materials_that_share_a_file_share_one_image() {
    let folder = Folder::new();
    folder.put("leaf.png", png([255, 0]));
    let source = with_images((0..300).map(|at| json!({"uri": format!("{}leaf.png", "./".repeat(at % 5))})).collect());
    let model = Model::read(folder.put("a.gltf", source.0.to_string())).unwrap();
    assert!(model.materials().iter().all(|material| material.texture.unwrap().image == 0));
    let written = Written::all(&model, &model.parts());
    assert_eq!(written.json["images"][299]["bufferView"], written.json["images"][0]["bufferView"]);
}

/// 5,000 meshes over one accessor of 30,000 vertices.
fn many_meshes(primitive: impl Fn(&mut Document, usize, usize) -> Value) -> Model {
    let mut source = Document::cube();
    let strip: Vec<_> = (0..30_000).flat_map(|at| [(at / 2) as f32, (at % 2) as f32, 0.0]).collect();
    let positions = source.floats(&strip, "VEC3");
    source.0["meshes"] = (0..5000).map(|at| json!({"primitives": [primitive(&mut source, positions, at)]})).collect();
    source.0["nodes"] = (0..5000).map(|at| json!({"mesh": at})).collect();
    (source.0["scenes"][0]["nodes"], source.0["materials"]) = ((0..5000).collect(), json!([{}, {}]));
    source.read().unwrap()
}

#[test]
fn meshes_that_differ_only_in_their_materials_share_their_triangles() {
    let model = many_meshes(|_, positions, at| json!({"attributes": {"POSITION": positions}, "material": at % 2}));
    let [first, .., last] = model.objects() else { panic!("it has too few objects") };
    assert_eq!((model.objects().len(), last.mesh().triangle_count()), (5000, 10_000));
    assert!(first.mesh().is_same(last.mesh()));
    assert_eq!([first, last].map(|object| model.material_of(object, 0)), [Some(0), Some(1)]);
}

#[test]
fn meshes_that_each_use_a_little_of_one_accessor_are_charged_for_that() {
    let model = many_meshes(|source, positions, at| {
        let corners = [0, 1, 29_999 - at as u16].map(u16::to_le_bytes);
        json!({"attributes": {"POSITION": positions}, "indices": source.accessor(corners.as_flattened(), 5123, "SCALAR", 3)})
    });
    assert_eq!(model.objects()[4999].mesh().bounds().max, [12_500.0, 1.0, 0.0]);
}
