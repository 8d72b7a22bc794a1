//! An extension names the same things after writing, or is dropped with a warning.

use serde_json::json;

use crate::document::{Document, data_uri};
use crate::support::{Written, assert_says};
use crate::{halves, png};

#[test]
fn an_extension_about_the_old_vertices_is_dropped_and_no_longer_declared() {
    let extensions = [
        ("EXT_mesh_primitive_edge_visibility", json!({"visibility": 1})),
        ("EXT_mesh_manifold", json!({"mergeIndices": 1})),
        ("ACME_creases", json!({"creaseAccessor": 1})),
    ];
    for (name, extension) in extensions {
        let mut source = Document::cube();
        (source.primitive()["extensions"][name], source.0["extensionsUsed"]) = (extension.clone(), json!([name]));
        let model = source.read().unwrap();
        let written = Written::all(&model, &halves(&model, 0.5));
        assert_says(&written.warnings, &format!("{name:?} is left out"));
        assert!(!written.json.to_string().contains(name));
    }
}

#[test]
fn views_and_accessors_are_copied_for_the_extensions_that_name_them() {
    let mut source = Document::cube();
    let (names, ages) = (source.view(b"oak elm"), source.accessor(&[7, 9], 5121, "SCALAR", 2));
    source.0["extensions"] = json!({
        "EXT_structural_metadata": {"propertyTables": [{"count": 1, "properties": {"name": {"values": names}}}]},
        "ACME_ages": {"accessor": ages},
    });
    source.0["extensionsUsed"] = json!(["EXT_structural_metadata", "ACME_ages"]);
    let model = source.read().unwrap();
    let written = Written::all(&model, &halves(&model, 0.5));
    let extensions = &written.json["extensions"];
    assert_eq!(
        written.view(&extensions["EXT_structural_metadata"]["propertyTables"][0]["properties"]["name"]["values"]),
        b"oak elm"
    );
    let ages = written.entry("accessors", &extensions["ACME_ages"]["accessor"]);
    assert_eq!((written.view(&ages["bufferView"]), &ages["componentType"]), (&[7, 9][..], &json!(5121)));
    assert!(written.warnings.is_empty());
}

#[test]
fn a_pieces_file_keeps_the_images_and_materials_that_only_extensions_name() {
    let mut source = Document::cube();
    source.0["images"] = json!([{"uri": data_uri(&png([1; 2]))}, {"uri": data_uri(&png([2; 2]))}]);
    source.0["extensions"] = json!({"EXT_lights_image_based": {"lights": [{"specularImages": [[1, 1, 1, 1, 1, 1]]}]}});
    source.0["materials"] =
        json!([{"name": "unused"}, {"name": "far"}, {"name": "near", "extensions": {"MSFT_lod": {"ids": [1]}}}]);
    source.0["extensionsUsed"] = json!(["EXT_lights_image_based", "MSFT_lod"]);
    source.primitive()["material"] = 2.into();
    let model = source.read().unwrap();
    let written = Written::alone(&model, &halves(&model, 0.5)[..1]);
    let face = &written.json["extensions"]["EXT_lights_image_based"]["lights"][0]["specularImages"][0][5];
    assert_eq!(written.view(&written.entry("images", face)["bufferView"]), png([2; 2]));
    assert_eq!(
        written.entry("materials", &written.json["materials"][0]["extensions"]["MSFT_lod"]["ids"][0])["name"],
        "far"
    );
    assert_eq!(written.model.materials().len(), 3);
}

#[test]
fn an_unknown_extension_with_numbers_of_no_clear_meaning_passes_with_a_warning() {
    let mut source = Document::cube();
    source.0["nodes"][0]["extensions"] = json!({"ACME_team": {"side": 1}, "ACME_collider": {"mesh": 0}});
    source.0["extensionsUsed"] = json!(["ACME_team", "ACME_collider"]);
    let model = source.read().unwrap();
    let written = Written::all(&model, &halves(&model, 0.5));
    assert_eq!(written.json["nodes"][0]["extensions"], json!({"ACME_team": {"side": 1}}));
    assert_says(&written.warnings, "\"ACME_team\" is not known");
    assert_says(&written.warnings, "\"ACME_collider\" is left out");
}
