//! What a subcommand prints.

use std::io::{self, Write};

use serde_json::{Map, Value};

pub enum Answer {
    /// For people.
    Text(String),
    Json(JsonObject),
}

/// A JSON object, held as text. As `Value`s, a long list would take ten times the memory.
#[derive(Default)]
pub struct JsonObject {
    /// Keys and values.
    members: Vec<[String; 2]>,
}

/// The entries of a JSON list, as text.
#[derive(Default)]
pub struct JsonList(String);

impl JsonList {
    pub fn push(&mut self, entry: &Value) {
        self.0.extend([if self.0.is_empty() { "" } else { "," }, &entry.to_string()]);
    }
}

impl JsonObject {
    pub fn add(&mut self, key: &str, value: impl Into<Value>) {
        self.members.push([Value::from(key).to_string(), value.into().to_string()]);
    }

    /// Adds each member of an object.
    pub fn add_all(&mut self, object: Value) {
        let members = if let Value::Object(members) = object { members } else { Map::new() };
        members.into_iter().for_each(|(key, value)| self.add(&key, value));
    }

    pub fn add_list(&mut self, key: &str, entries: impl IntoIterator<Item = Value>) {
        let mut list = JsonList::default();
        entries.into_iter().for_each(|entry| list.push(&entry));
        self.add_finished_list(key, list);
    }

    pub fn add_finished_list(&mut self, key: &str, JsonList(mut text): JsonList) {
        text.insert(0, '[');
        text.push(']');
        self.members.push([Value::from(key).to_string(), text]);
    }

    fn print(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{{")?;
        for (at, [key, value]) in self.members.iter().enumerate() {
            write!(out, "{}{key}:{value}", if at == 0 { "" } else { "," })?;
        }
        writeln!(out, "}}")
    }
}

impl Answer {
    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Text(text) => out.write_all(text.as_bytes()),
            Self::Json(object) => object.print(out),
        }?;
        out.flush()
    }
}
