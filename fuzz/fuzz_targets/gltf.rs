#![no_main]

use meshblade_testkit::Random;
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| meshblade_fuzz::use_model(meshblade_io::Model::from_bytes("a.gltf", bytes)));

/// Replaces or removes one value, at any depth.
fn damage(value: &mut Value, random: &mut Random) {
    let wrong = [
        json!(null),
        json!(-1),
        json!(0),
        json!(1),
        json!(2),
        json!(5),
        json!(1e9),
        json!(1e300),
        json!([]),
        json!({}),
        json!([0]),
        json!("VEC4"),
        json!(5121),
    ];
    let mut inner: Vec<&mut Value> = match value {
        Value::Array(entries) => entries.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => Vec::new(),
    };
    match random.below(inner.len()) {
        at if !inner.is_empty() && random.below(8) > 0 => damage(inner[at], random),
        _ => *value = wrong[random.below(wrong.len())].clone(),
    }
}

// Changed bytes are seldom JSON, so most changes are made to the parsed document.
libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let changed =
        serde_json::from_slice(&bytes[..size]).ok().filter(|_| !seed.is_multiple_of(4)).map(|mut document| {
            damage(&mut document, &mut Random::new(seed.into()));
            document.to_string()
        });
    let Some(text) = changed.filter(|text| text.len() <= most) else {
        return libfuzzer_sys::fuzzer_mutate(bytes, size, most);
    };
    bytes[..text.len()].copy_from_slice(text.as_bytes());
    text.len()
});
