//! A PLY header: the elements that follow it, and their properties.

use crate::error::{Step, quoted};

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Text,
    Little,
    Big,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

pub struct Property {
    pub name: String,
    pub kind: Kind,
    /// The kind of a list's length.
    pub list: Option<Kind>,
}

pub struct Element {
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
}

pub struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// A face's `texnumber` is a place in this list.
    pub textures: Vec<String>,
    pub bytes: usize,
    pub lines: usize,
}

fn kind(name: &str) -> Step<Kind> {
    Ok(match name {
        "char" | "int8" => Kind::Signed(1),
        "short" | "int16" => Kind::Signed(2),
        "int" | "int32" => Kind::Signed(4),
        "int64" => Kind::Signed(8),
        "uchar" | "uint8" => Kind::Unsigned(1),
        "ushort" | "uint16" => Kind::Unsigned(2),
        "uint" | "uint32" => Kind::Unsigned(4),
        "uint64" => Kind::Unsigned(8),
        "float" | "float32" => Kind::Float(4),
        "double" | "float64" => Kind::Float(8),
        _ => return Err(format!("{} is not a PLY type", quoted(name))),
    })
}

impl Header {
    pub fn read(bytes: &[u8]) -> Step<Self> {
        let mut header =
            Self { encoding: Encoding::Text, elements: Vec::new(), textures: Vec::new(), bytes: 0, lines: 0 };
        let mut bare_returns = false;
        loop {
            let rest = &bytes[header.bytes..];
            let end = rest.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(rest.len());
            let line = crate::text::decode(&rest[..end]);
            // Where lines end in CR alone, an LF after the last is data.
            let is_pair = !bare_returns && rest[end..].starts_with(b"\r\n");
            bare_returns |= header.lines == 0 && !is_pair && rest[end..].starts_with(b"\r");
            header.bytes = bytes.len().min(header.bytes + end + 1 + usize::from(is_pair));
            header.lines += 1;
            if header.lines == 1 && !line.trim().eq_ignore_ascii_case("ply") {
                return Err("this is not a PLY file, which starts with \"ply\"; if it is text, save it as UTF-8".into());
            } else if line.trim() == "end_header" {
                return Ok(header);
            } else if rest.is_empty() {
                return Err("it is cut short: its header has no end_header".into());
            }
            header.statement(&line).map_err(|cause| format!("line {}: {cause}", header.lines))?;
        }
    }

    fn statement(&mut self, line: &str) -> Step<()> {
        let words: Vec<_> = line.split_whitespace().collect();
        match words[..] {
            ["format", "ascii", ..] => self.encoding = Encoding::Text,
            ["format", "binary_little_endian", ..] => self.encoding = Encoding::Little,
            ["format", "binary_big_endian", ..] => self.encoding = Encoding::Big,
            ["element", name, count, ..] => {
                let count = count.parse().or(Err(format!("{} is not a count", quoted(count))))?;
                self.elements.push(Element { name: name.into(), count, properties: Vec::new() });
            }
            ["property", "list", length, item, name, ..] => {
                self.add_property(name, kind(item)?, Some(kind(length)?))?
            }
            ["property", item, name, ..] => self.add_property(name, kind(item)?, None)?,
            ["format" | "element" | "property", ..] => return Err(format!("{} is not understood", quoted(line))),
            ["comment", "TextureFile", _, ..] => self.textures.push(words[2..].join(" ")),
            _ => {}
        }
        Ok(())
    }

    fn add_property(&mut self, name: &str, kind: Kind, list: Option<Kind>) -> Step<()> {
        let element = self.elements.last_mut().ok_or("a property comes before any element")?;
        element.properties.push(Property { name: name.into(), kind, list });
        Ok(())
    }
}
