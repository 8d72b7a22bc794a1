//! OBJ material libraries, read and written.

use image::ImageFormat::Png;
use meshblade::Wrap;
use meshblade_io::{Format, Material, Model};
use serde_json::json;

use crate::document::{Document, data_uri};
use crate::plain::OBJ;
use crate::support::{Folder, Written, assert_says, hit_at, picture};
use crate::{halves, png};

/// A unit square whose UVs are its x and y.
const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

/// The square, with a material of these statements.
fn square(folder: &Folder, statements: &str) -> Model {
    folder.put("red.png", picture(&[[200, 0, 0]], Png));
    folder.put("grey.png", picture(&[[255; 3], [0; 3]], Png));
    folder.put("normals.png", picture(&[[128, 128, 255]], Png));
    folder.put("a.mtl", format!("newmtl m\n{statements}\n"));
    Model::read(folder.put("a.obj", format!("mtllib a.mtl\nusemtl m\n{SQUARE}"))).unwrap()
}

/// Where a point of the first object is in the image of its material, from the top left.
fn place_in_image(model: &Model, x: f64, y: f64) -> [f32; 2] {
    let [u, v] = hit_at(model, x, y).uv(0).unwrap();
    let texture = model.materials().first().and_then(|material| material.texture);
    texture.map_or([u, v], |texture| texture.uv_rows.map(|[a, b, c]| a * u + b * v + c))
}

#[test]
fn tiling_is_read_and_survives_each_format() {
    let folder = Folder::new();
    let model = square(&folder, "map_Kd -s 4 2 1 -o 0.5 0.25 -blendu on -clamp on red.png");
    let wanted = [4.0 * 0.25 + 0.5, 1.0 - (2.0 * 0.5 + 0.25)];
    assert_eq!(
        (place_in_image(&model, 0.25, 0.5), model.materials()[0].texture.unwrap().wrap),
        (wanted, [Wrap::Clamp; 2])
    );
    assert_eq!(Written::all(&model, &model.parts()).model.materials(), model.materials());
    for name in ["b.obj", "b.ply", "a.obj"] {
        model.write(&model.parts(), folder.path(name)).unwrap();
        assert_eq!(place_in_image(&Model::read(folder.path(name)).unwrap(), 0.25, 0.5), wanted, "{name}");
    }
}

#[test]
fn a_gltfs_texture_transform_and_uv_set_go_into_the_uvs() {
    let mut source = Document::cube();
    let uvs: Vec<_> = meshblade_testkit::shapes::cube().positions.iter().flat_map(|[x, y, _]| [*x, *y]).collect();
    source.primitive()["attributes"]["TEXCOORD_0"] = source.floats(&[0.0; 16], "VEC2").into();
    source.primitive()["attributes"]["TEXCOORD_1"] = source.floats(&uvs, "VEC2").into();
    source.primitive()["material"] = 0.into();
    let moved = json!({"KHR_texture_transform": {"scale": [0.25, 0.25], "offset": [0.5, 0.5], "texCoord": 1}});
    source.0["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions": moved}}}]);
    (source.0["textures"], source.0["images"]) = (json!([{"source": 0}]), json!([{"uri": data_uri(&png([255; 2]))}]));
    let model = source.read().unwrap();
    for (name, format) in [("a.obj", Format::Obj), ("a.ply", Format::Ply)] {
        let again = Model::from_bytes(name, &model.encode(&model.parts(), format).unwrap()).unwrap();
        assert_eq!(hit_at(&again, 0.5, 0.25).uv(0), Some([0.625, 0.5625]), "{name}");
    }
}

#[test]
fn transparency_is_read_and_d_outranks_it() {
    let alpha = |statements| square(&Folder::new(), statements).materials()[0].color[3];
    assert_eq!(["Tr 0.75", "d 0.5\nTr 0", "Tr 1\nd 1"].map(alpha), [0.25, 0.5, 1.0]);
}

#[test]
fn an_opacity_map_makes_a_cut_out() {
    let folder = Folder::new();
    folder.put("leaf.png", png([255, 0]));
    for statements in ["map_Kd red.png\nmap_d grey.png", "map_d grey.png", "map_Kd leaf.png\nmap_d leaf.png"] {
        let model = square(&folder, statements);
        model.write(&model.parts(), folder.path("b.obj")).unwrap();
        for model in [Written::all(&model, &model.parts()).model, Model::read(folder.path("b.obj")).unwrap(), model] {
            let mask = model.alpha_mask(&model.materials()[0]).unwrap();
            assert_eq!([0.25, 0.75].map(|x| mask.is_solid(&hit_at(&model, x, 0.5))), [true, false], "{statements}");
        }
    }
}

#[test]
fn a_normal_map_is_kept_and_other_maps_are_named() {
    let folder = Folder::new();
    let model = square(&folder, "map_Bump -bm 0.5 normals.png");
    model.write(&model.parts(), folder.path("b.obj")).unwrap();
    for model in [Model::read(folder.path("b.obj")).unwrap(), model] {
        let written = Written::all(&model, &model.parts());
        assert_eq!(written.json["materials"][0]["normalTexture"]["scale"], 0.5);
        assert_eq!(written.model.pixels(0).unwrap().rgba, [[128, 128, 255, 255]]);
    }
    let model = square(&folder, "bump grey.png\nmap_Ks red.png");
    assert_says(model.warnings(), "\"grey.png\" is left out: it holds heights");
    assert_says(model.warnings(), "map_Ks");
}

#[test]
fn a_texture_is_sought_beside_its_library_first() {
    let folder = Folder::new();
    folder.put("mats/s.mtl", "newmtl m\nmap_Kd 2 t.png");
    folder.put("mats/2 t.png", png([1; 2]));
    folder.put("2 t.png", png([2; 2]));
    let model = Model::read(folder.put("a.obj", format!("mtllib mats/s.mtl\nusemtl m\n{SQUARE}"))).unwrap();
    assert_eq!((model.pixels(0).unwrap().rgba[0][3], model.warnings().len()), (1, 0));
}

#[test]
fn a_texture_with_no_uvs_gives_a_valid_gltf() {
    let folder = Folder::new();
    square(&folder, "map_Kd red.png");
    let model = Model::read(folder.put("b.obj", format!("mtllib a.mtl\nusemtl m\n{OBJ}"))).unwrap();
    let written = Written::all(&model, &halves(&model, 0.5));
    assert!(written.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"].is_number());
}

#[test]
fn an_obj_that_is_cut_onto_itself_keeps_all_of_its_library() {
    let folder = Folder::new();
    let library = "# by hand\nnewmtl old oak\nKd 1 0.5 0\nKs 0.2 0.2 0.2\nillum 2\nnewmtl spare\nmap_Kd a.0.png";
    folder.put("a.mtl", library);
    folder.put("a.0.png", png([1; 2]));
    folder.put("a.obj", format!("mtllib a.mtl\nusemtl old oak\n{OBJ}"));
    for at in [0.5, 0.25] {
        let mut model = Model::read(folder.path("a.obj")).unwrap();
        if model.cap_material().is_none() {
            let mut cap = Material::new("cap", [1.0; 4]);
            cap.texture = Some(model.add_texture(png([2; 2])).unwrap());
            model.add_material(&cap);
        }
        model.write(&halves(&model, at), folder.path("a.obj")).unwrap();
    }
    assert!(folder.text("a.mtl").starts_with(library) && folder.text("a.mtl").matches("newmtl").count() == 3);
    assert_eq!(std::fs::read(folder.path("a.0.png")).unwrap(), png([1; 2]));
    let model = Model::read(folder.path("a.obj")).unwrap();
    assert_eq!((model.materials()[0].color, model.pixels(0).unwrap().rgba[0][3]), ([1.0, 0.5, 0.0, 1.0], 2));
}
