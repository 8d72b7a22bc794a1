//! The extensions that are known, and what is done about a required one that is not.

use serde_json::Value;

use super::json::list;
use super::schema::Root;
use crate::error::{Step, quoted};
use crate::source::Source;

pub const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub const POINTER: &str = "KHR_animation_pointer";
pub const INTERACTIVITY: &str = "KHR_interactivity";
pub const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
pub const VISIBILITY: &str = "KHR_node_visibility";
pub const SELECTABILITY: &str = "KHR_node_selectability";

/// Reading turns these into plain meshes and nodes, so that nothing is left of them to write.
pub const UNPACKED: [&str; 4] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression", INSTANCING];

/// These hide no geometry, and name by number nothing that writing renumbers, but for textures in the standard way.
pub fn is_self_contained(name: &str) -> bool {
    const NAMES: [&str; 10] = [
        POINTER,
        INTERACTIVITY,
        TEXTURE_TRANSFORM,
        VISIBILITY,
        SELECTABILITY,
        "KHR_node_hoverability",
        "KHR_mesh_quantization",
        "KHR_lights_punctual",
        "KHR_xmp_json_ld",
        "EXT_mesh_features",
    ];
    NAMES.contains(&name) || (name.starts_with("KHR_materials_") && name != "KHR_materials_variants")
}

/// These give a texture an image in another format, as its `source`.
pub const IMAGE_FORMATS: [&str; 4] = ["KHR_texture_basisu", "EXT_texture_webp", "EXT_texture_avif", "MSFT_texture_dds"];

fn is_known(name: &str) -> bool {
    is_self_contained(name)
        || UNPACKED.contains(&name)
        || IMAGE_FORMATS.contains(&name)
        || name == "KHR_materials_variants"
}

/// A required extension that is not known is an error where it is on the geometry's data, which it may pack in any way.
pub fn check_required(root: &Root, json: &Value, source: &mut Source) -> Step<()> {
    if let Some(version) = root.asset.min_version.as_ref().filter(|version| *version != "2.0") {
        source.warn(format!("it needs glTF {}, and is read as 2.0", quoted(version)));
    }
    let primitives = list(json, "meshes").iter().flat_map(|mesh| list(mesh, "primitives"));
    let data = ["buffers", "bufferViews", "accessors"].into_iter().flat_map(|key| list(json, key)).chain(primitives);
    let on_data: std::collections::HashSet<_> =
        data.filter_map(|entry| entry["extensions"].as_object()).flat_map(|extensions| extensions.keys()).collect();
    let has_blank_positions = root.meshes.iter().flat_map(|mesh| &mesh.primitives).any(|primitive| {
        let positions = primitive.attributes.get("POSITION").and_then(|accessor| root.accessors.get(accessor));
        primitive.extensions.draco.is_none()
            && positions.is_some_and(|positions| positions.buffer_view.is_none() && positions.sparse.is_none())
    });
    for name in root.extensions_required.iter().filter(|name| !is_known(name)) {
        if on_data.contains(name) || has_blank_positions {
            return Err(format!(
                "its geometry needs the extension {}, which is not known; export it without",
                quoted(name)
            ));
        }
        source.warn(format!("it requires the extension {}, which is not known, and is read without it", quoted(name)));
    }
    Ok(())
}
