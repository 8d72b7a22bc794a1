//! Writes the model's document again, with parts in place of its meshes, and all else as it was.

mod binary;
mod materials;
mod meshes;
mod nodes;

use base64::Engine;
use serde_json::{Value, json};

use self::binary::Binary;
use super::document::MESHOPT;
use super::draco::DRACO;
use super::json::{list, list_mut, retain_members, set, set_list, whole, without};
use super::read::INSTANCING;
use crate::error::Step;
use crate::{Format, Model, Part};

/// `alone` leaves out the nodes, materials and textures that the parts do not need.
pub fn write(model: &Model, parts: &[Part], format: Format, alone: bool) -> Step<Vec<u8>> {
    let source = &model.document.json;
    let mut json = Value::Object(without(source, &["accessors", "bufferViews", "nodes"]));
    let mut binary = Binary::new(&model.document);
    // Pointers name nodes and materials by number, so those must all stay.
    let has_pointers = list(source, "extensionsUsed")
        .iter()
        .any(|name| name == "KHR_animation_pointer" || name == "KHR_interactivity");
    let alone = alone && !has_pointers;

    let meshes = meshes::write(model, parts, &mut json, &mut binary);
    nodes::write(model, parts, &meshes, alone, &mut json)?;
    copy_referenced_data(&mut json, &mut binary)?;
    materials::prune(model, alone, &mut json, &mut binary);

    let gone =
        |name: &Value| [DRACO, INSTANCING, "CESIUM_primitive_outline"].iter().chain(&MESHOPT).any(|own| name == own);
    for key in ["extensionsUsed", "extensionsRequired"] {
        set_list(&mut json, key, list(source, key).iter().filter(|name| !gone(name)).cloned().collect());
    }
    set(&mut json["asset"], "generator", "meshblade");
    let Binary { bytes, views, accessors, .. } = binary;
    set_list(&mut json, "accessors", accessors);
    set_list(&mut json, "bufferViews", views);
    let mut buffer = json!({"byteLength": bytes.len()});
    if format == Format::Gltf {
        buffer["uri"] = format!(
            "data:application/octet-stream;base64,{}",
            base64::engine::general_purpose::STANDARD.encode(&bytes)
        )
        .into();
    }
    set_list(&mut json, "buffers", if bytes.is_empty() { Vec::new() } else { vec![buffer] });
    if format == Format::Gltf {
        Ok(format!("{json:#}\n").into_bytes())
    } else {
        container(json.to_string().into_bytes(), bytes)
    }
}

fn copy_referenced_data(json: &mut Value, binary: &mut Binary<'_>) -> Step<()> {
    for skin in list_mut(json, "skins") {
        binary.copy_accessor(skin, "inverseBindMatrices")?;
    }
    for sampler in list_mut(json, "animations").iter_mut().flat_map(|clip| list_mut(clip, "samplers")) {
        ["input", "output"].into_iter().try_for_each(|key| binary.copy_accessor(sampler, key))?;
    }
    if let Some(extensions) = json.get_mut("extensions") {
        retain_members(extensions, &mut |key, own| {
            if let Some(view) = whole(own).filter(|_| key == "bufferView").and_then(|view| binary.copy_view(view)) {
                *own = view.into();
            }
            true
        });
    }
    Ok(())
}

fn container(json: Vec<u8>, binary: Vec<u8>) -> Step<Vec<u8>> {
    let mut bytes = b"glTF\x02\0\0\0\0\0\0\0".to_vec();
    for (kind, chunk, padding) in
        [(b"JSON", json, b' '), (b"BIN\0", binary, 0)].into_iter().filter(|own| !own.1.is_empty())
    {
        bytes.extend((chunk.len().next_multiple_of(4) as u32).to_le_bytes());
        bytes.extend(kind.iter().chain(&chunk));
        bytes.resize(bytes.len().next_multiple_of(4), padding);
    }
    let length = u32::try_from(bytes.len()).or(Err("a GLB cannot be over 4 GB; write one file for each piece"))?;
    bytes[8..12].copy_from_slice(&length.to_le_bytes());
    Ok(bytes)
}
