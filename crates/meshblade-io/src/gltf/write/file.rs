//! Joins what was spooled into a GLB, or into one JSON text with its data embedded.

use std::io::{self, Write};

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;
use serde_json::Value;

use super::binary::Binary;
use crate::Format;
use crate::output::Request;
use crate::output::spool::Spool;

/// A list of the document that grows with the number of parts, as text with an entry on each line.
pub struct JsonList {
    text: Spool,
    count: usize,
}

impl JsonList {
    pub fn new(request: &Request<'_>) -> Self {
        Self { text: Spool::new(request), count: 0 }
    }

    /// Returns the entry's number.
    pub fn push(&mut self, entry: &impl serde::Serialize) -> io::Result<usize> {
        self.text.write_all(if self.count == 0 { b"\n" } else { b",\n" })?;
        serde_json::to_writer(&mut self.text, entry)?;
        self.count += 1;
        Ok(self.count - 1)
    }
}

pub struct Lists {
    pub nodes: JsonList,
    pub meshes: JsonList,
}

impl Lists {
    pub fn new(request: &Request<'_>) -> Self {
        Self { nodes: JsonList::new(request), meshes: JsonList::new(request) }
    }
}

/// The JSON's text up to where its buffer would be, as runs that each follow some text in memory.
struct OpenJson {
    runs: Vec<(String, Spool)>,
    end: String,
}

impl OpenJson {
    /// `root` is the text of an object that has members.
    fn new(root: &str, lists: [(&str, JsonList); 4]) -> Self {
        let (mut runs, mut pending) = (Vec::new(), root.strip_suffix('}').unwrap_or(root).trim_end().to_owned());
        // glTF allows no empty list.
        for (key, list) in lists.into_iter().filter(|(_, list)| list.count > 0) {
            runs.push((format!("{pending},\n\"{key}\":["), list.text));
            pending = "]".into();
        }
        Self { runs, end: pending }
    }

    fn length(&self) -> usize {
        self.runs.iter().map(|(text, spool)| text.len() + spool.length()).sum::<usize>() + self.end.len()
    }

    fn write(self, out: &mut dyn Write) -> io::Result<()> {
        for (text, spool) in self.runs {
            out.write_all(text.as_bytes())?;
            spool.drain_into(out)?;
        }
        out.write_all(self.end.as_bytes())
    }
}

pub fn write(root: Value, lists: Lists, binary: Binary, format: Format, out: &mut dyn Write) -> io::Result<()> {
    let Binary { bytes, views, accessors, .. } = binary;
    let lists = [("nodes", lists.nodes), ("meshes", lists.meshes), ("accessors", accessors), ("bufferViews", views)];
    if format == Format::Gltf {
        write_text(OpenJson::new(&format!("{root:#}"), lists), bytes, out)
    } else {
        write_glb(OpenJson::new(&root.to_string(), lists), bytes, out)
    }
}

fn write_text(json: OpenJson, buffer: Spool, mut out: &mut dyn Write) -> io::Result<()> {
    json.write(out)?;
    if buffer.length() > 0 {
        let length = buffer.length();
        write!(out, ",\n\"buffers\":[{{\"byteLength\":{length},\"uri\":\"data:application/octet-stream;base64,")?;
        let mut encoder = EncoderWriter::new(&mut out, &STANDARD);
        buffer.drain_into(&mut encoder)?;
        encoder.finish()?.write_all(b"\"}]")?;
    }
    out.write_all(b"\n}\n")
}

fn write_glb(mut json: OpenJson, buffer: Spool, out: &mut dyn Write) -> io::Result<()> {
    let buffer_length = buffer.length();
    if buffer_length > 0 {
        json.end += &format!(",\"buffers\":[{{\"byteLength\":{buffer_length}}}]");
    }
    json.end += "}";
    json.end += &" ".repeat(json.length().next_multiple_of(4) - json.length());

    let word = |length: usize| {
        let too_long = |_| io::Error::other("a GLB cannot be over 4 GB; write one file for each piece");
        u32::try_from(length).map(u32::to_le_bytes).map_err(too_long)
    };
    let padded_length = buffer_length.next_multiple_of(4);
    let total = 12 + 8 + json.length() + if buffer_length > 0 { 8 + padded_length } else { 0 };
    out.write_all([*b"glTF", word(2)?, word(total)?, word(json.length())?, *b"JSON"].as_flattened())?;
    json.write(out)?;
    if buffer_length > 0 {
        out.write_all([word(padded_length)?, *b"BIN\0"].as_flattened())?;
        buffer.drain_into(out)?;
        out.write_all(&[0; 3][..padded_length - buffer_length])?;
    }
    Ok(())
}
