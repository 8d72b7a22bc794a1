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
    /// Each has a comma before it.
    members: String,
}

impl JsonObject {
    pub fn add(&mut self, key: &str, value: impl Into<Value>) {
        self.members += &format!(",{}:{}", Value::from(key), value.into());
    }

    /// Adds each member of an object.
    pub fn add_all(&mut self, object: Value) {
        let members = if let Value::Object(members) = object { members } else { Map::new() };
        members.into_iter().for_each(|(key, value)| self.add(&key, value));
    }

    pub fn add_list(&mut self, key: &str, entries: impl IntoIterator<Item = Value>) {
        let Ok(()) = self.try_add_list(key, entries.into_iter().map(Ok::<_, std::convert::Infallible>));
    }

    pub fn try_add_list<E>(&mut self, key: &str, entries: impl IntoIterator<Item = Result<Value, E>>) -> Result<(), E> {
        self.members += &format!(",{}:[", Value::from(key));
        for (at, entry) in entries.into_iter().enumerate() {
            self.members.extend([if at == 0 { "" } else { "," }, &entry?.to_string()]);
        }
        self.members.push(']');
        Ok(())
    }
}

impl Answer {
    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Text(text) => out.write_all(text.as_bytes()),
            Self::Json(object) => writeln!(out, "{{{}}}", object.members.trim_start_matches(',')),
        }?;
        out.flush()
    }
}
