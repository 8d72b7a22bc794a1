//! From a file's bytes to its JSON, and a GLB's binary chunk.

use serde_json::Value;

use crate::error::{Step, quoted};
use crate::text;

/// The standard lists of a document.
pub const LISTS: [&str; 13] = [
    "accessors",
    "animations",
    "buffers",
    "bufferViews",
    "cameras",
    "images",
    "materials",
    "meshes",
    "nodes",
    "samplers",
    "scenes",
    "skins",
    "textures",
];

/// The JSON, which is an object whose standard lists hold objects, and the binary chunk, which may be empty.
pub fn open(bytes: &[u8]) -> Step<(Value, &[u8])> {
    let (json, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, &[][..]) };
    Ok((parse(json)?, binary))
}

/// The JSON chunk of a GLB, and its binary chunk.
fn chunks(bytes: &[u8]) -> Step<(&[u8], &[u8])> {
    let cut_short = |needed: usize| format!("it is cut short: it has {} bytes, and needs {needed}", bytes.len());
    let word = |at: usize| {
        bytes
            .get(at..)
            .and_then(<[u8]>::first_chunk)
            .map(|word| u32::from_le_bytes(*word) as usize)
            .ok_or(cut_short(at + 4))
    };
    if word(4)? != 2 {
        return Err(format!("it is glTF version {}, and only version 2 can be read", word(4)?));
    }
    let (mut at, end, mut found) = (12, word(8)?, [None; 2]);
    while at + 8 <= end && (at < bytes.len() || found[0].is_none()) {
        let next = (at + 8).saturating_add(word(at)?);
        let chunk = bytes.get(at + 8..next).ok_or(cut_short(next))?;
        if let Some(kind) = [b"JSON", b"BIN\0"].iter().position(|kind| bytes[at + 4..].starts_with(*kind)) {
            found[kind].get_or_insert(chunk);
        }
        at = next;
    }
    Ok((found[0].ok_or("it has no JSON chunk")?, found[1].unwrap_or_default()))
}

fn parse(bytes: &[u8]) -> Step<Value> {
    let parsed = serde_json::from_str(text::decode(bytes).trim_end_matches('\0'));
    let json: Value = parsed
        .map_err(|cause| format!("its JSON is {}: {cause}", if cause.is_eof() { "cut short" } else { "not valid" }))?;
    match json["asset"]["version"].as_str() {
        Some(version) if version.starts_with('2') => {}
        Some(version) => return Err(format!("it is glTF version {}, and only version 2 can be read", quoted(version))),
        None => return Err("this JSON is not a glTF 2 model: it has no asset.version".into()),
    }
    let is_list = |key: &&str| {
        json[key].is_null() || json[key].as_array().is_some_and(|entries| entries.iter().all(Value::is_object))
    };
    LISTS
        .into_iter()
        .find(|key| !is_list(key))
        .map_or(Ok(()), |key| Err(format!("its {key} are not a list of objects")))?;
    Ok(json)
}
