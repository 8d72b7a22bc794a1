//! Access to JSON that may have any shape.

use serde_json::{Map, Value};

use crate::error::Step;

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

pub fn optional(value: &Value, key: &str) -> Step<Option<usize>> {
    let own = &value[key];
    if own.is_null() { Ok(None) } else { whole(own).map(Some).ok_or_else(|| format!("{key} is not a whole number")) }
}

pub fn required(value: &Value, key: &str) -> Step<usize> {
    optional(value, key)?.ok_or_else(|| format!("{key} is missing"))
}

/// An entry of one of the document's lists.
pub fn item<'a>(document: &'a Value, key: &str, index: usize) -> Step<&'a Value> {
    list(document, key).get(index).ok_or_else(|| format!("{key}[{index}] is named, and does not exist"))
}

pub fn floats<const N: usize>(value: &Value) -> Option<[f64; N]> {
    value.as_array()?.iter().map(Value::as_f64).collect::<Option<Vec<_>>>()?.try_into().ok()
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
    members.filter(|(key, _)| !keys.contains(&key.as_str())).map(|(key, own)| (key.clone(), own.clone())).collect()
}

/// Visits each member at any depth, outside `extras`, which are the user's own. It is removed if `keep` says no.
pub fn retain_members(value: &mut Value, keep: &mut impl FnMut(&str, &mut Value) -> bool) {
    match value {
        Value::Array(entries) => entries.iter_mut().for_each(|entry| retain_members(entry, keep)),
        Value::Object(members) => members.retain(|key, own| {
            let kept = key == "extras" || keep(key, own);
            if kept && key != "extras" {
                retain_members(own, keep);
            }
            kept
        }),
        _ => {}
    }
}
