//! Edits to the JSON that passes through to the output. What is understood is read through `schema`.

use serde_json::{Map, Value};

pub fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().map_or(&[], Vec::as_slice)
}

pub fn list_mut<'a>(value: &'a mut Value, key: &str) -> &'a mut [Value] {
    value.get_mut(key).and_then(Value::as_array_mut).map_or(&mut [], Vec::as_mut_slice)
}

/// Some writers give whole numbers a decimal point.
pub fn whole(value: &Value) -> Option<usize> {
    value.as_f64().filter(|x| *x >= 0.0 && x.fract() == 0.0).map(|x| x as usize)
}

pub fn set(value: &mut Value, key: &str, new: impl Into<Value>) {
    value.as_object_mut().map(|object| object.insert(key.into(), new.into()));
}

pub fn take(value: &mut Value, key: &str) -> Option<Value> {
    value.as_object_mut()?.shift_remove(key)
}

/// Appends to a list, which is made if need be, and returns the new entry's index.
pub fn push(value: &mut Value, key: &str, entry: Value) -> usize {
    match value.get_mut(key).and_then(Value::as_array_mut) {
        Some(entries) => entries.push(entry),
        None => set(value, key, vec![entry]),
    }
    list(value, key).len().saturating_sub(1)
}

/// Sets a list, or removes it, since glTF allows no empty one.
pub fn set_list(value: &mut Value, key: &str, entries: Vec<Value>) {
    if entries.is_empty() { drop(take(value, key)) } else { set(value, key, entries) }
}

pub fn remove_extension(value: &mut Value, name: &str) {
    value.get_mut("extensions").map(|extensions| take(extensions, name));
    if value["extensions"].as_object().is_some_and(Map::is_empty) {
        take(value, "extensions");
    }
}

/// An object's members, but for some.
pub fn without(value: &Value, keys: &[&str]) -> Map<String, Value> {
    let members = value.as_object().into_iter().flatten();
    members
        .filter(|(key, _)| !keys.contains(&key.as_str()))
        .map(|(key, member)| (key.clone(), member.clone()))
        .collect()
}
