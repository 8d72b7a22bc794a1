//! STL. Its normals are ignored, since many writers leave them zero or wrong. All its solids make one object.

use std::io::{self, Write};
use std::str::SplitAsciiWhitespace;

use crate::error::{Step, Warnings, quoted};
use crate::output::Request;
use crate::output::spool::Spool;
use crate::polygons::Polygons;
use crate::source::Source;
use crate::{Model, text};

const HEADER: usize = 84;
const FACET: usize = 50;

fn facet_count(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(HEADER - 4..)?.first_chunk()?) as usize)
}

/// Whether the size fits the count in a binary header, with a few bytes of padding. The header may say "solid".
pub fn has_binary_size(bytes: &[u8]) -> bool {
    facet_count(bytes).is_some_and(|count| count > 0 && (bytes.len() - HEADER) / FACET == count)
}

pub fn read(bytes: &[u8], source: &mut Source, model: &mut Model) -> Step<()> {
    let is_text = text::has_byte_order_mark(bytes) || !bytes.iter().take(4096).any(|byte| *byte == 0);
    let polygons = if is_text && !has_binary_size(bytes) {
        read_text(&text::decode(bytes), source)?
    } else {
        read_binary(bytes, source)?
    };
    if let Some(geometry) = polygons.build()? {
        model.add_geometry(model.file_stem(), geometry);
    }
    Ok(())
}

fn corners(facet: &[u8; FACET]) -> [[f32; 3]; 3] {
    let numbers = facet[12..48].as_chunks::<4>().0;
    [0, 3, 6].map(|first| [0, 1, 2].map(|k| f32::from_le_bytes(numbers[first + k])))
}

/// The facets that a binary file really holds, which its header may count wrongly.
fn binary_facets<'a>(bytes: &'a [u8], source: &mut Source) -> Step<&'a [[u8; FACET]]> {
    let length = bytes.len();
    let count =
        facet_count(bytes).ok_or_else(|| format!("it is cut short: {length} bytes are less than an STL header"))?;
    let (facets, remainder) = bytes[HEADER..].as_chunks::<FACET>();
    let Some((counted, extra)) = facets.split_at_checked(count) else {
        // Read as a count, the letters of a text in UTF-16 would seem to be a file that is cut short.
        let hint = if bytes.starts_with(b"s\0o\0") || bytes.starts_with(b"\0s\0o") {
            "; if it is text, save it as UTF-8"
        } else {
            ""
        };
        let found = facets.len();
        return Err(format!(
            "it is cut short at byte {length}: the header counts {count} triangles, and {found} are there{hint}"
        ));
    };
    let is_padding = |bytes: &[u8]| bytes.iter().all(|byte| *byte == 0 || *byte == 0x1a || byte.is_ascii_whitespace());
    let is_finite = |facet| corners(facet).as_flattened().iter().all(|x| x.is_finite());
    if count == 0 {
        // Writers that stream leave the count at zero.
        if !is_padding(remainder) {
            source.warn("it ends inside a triangle, and may be cut short");
        }
        Ok(facets)
    } else if is_padding(extra.as_flattened()) {
        Ok(counted)
    } else if is_padding(remainder) && extra.iter().all(is_finite) {
        source.warn(format!("its header counts {count} triangles, and {} are there; all are read", facets.len()));
        Ok(facets)
    } else {
        let left = length - HEADER - count * FACET;
        source.warn(format!("{left} bytes after the {count} triangles that its header counts are left out"));
        Ok(counted)
    }
}

fn read_binary(bytes: &[u8], source: &mut Source) -> Step<Polygons> {
    let mut polygons = Polygons::default();
    for (at, corners) in binary_facets(bytes, source)?.iter().map(corners).enumerate() {
        if let Some(bad) = corners.as_flattened().iter().find(|x| !x.is_finite()) {
            return Err(format!("byte {}: a position holds {bad}", HEADER + at * FACET));
        }
        polygons.positions.extend(corners.map(|corner| corner.map(f64::from)));
        polygons.add(&[0, 1, 2].map(|k| 3 * at as u32 + k), None);
    }
    Ok(polygons)
}

#[derive(Default)]
struct TextReader {
    polygons: Polygons,
    /// The vertices of the facet that is being read.
    corners: Vec<u32>,
    has_started: bool,
    is_in_facet: bool,
    /// An `endsolid` has come after the last facet.
    has_ended: bool,
}

impl TextReader {
    /// A solid's name may hold any word, and some files are all on one line.
    fn read_line(&mut self, mut words: SplitAsciiWhitespace<'_>) -> Step<()> {
        let mut is_in_name = false;
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            if is("facet") && words.clone().next().is_none_or(|next| next.eq_ignore_ascii_case("normal")) {
                (is_in_name, self.is_in_facet, self.has_ended) = (false, true, false);
            } else if is("solid") || is("endsolid") {
                self.has_ended = is("endsolid") || (is_in_name && self.has_ended);
                is_in_name = true;
            } else if is("end") && words.clone().next().is_some_and(|next| next.eq_ignore_ascii_case("solid")) {
                (is_in_name, self.has_ended) = (true, true);
            } else if !self.has_started && !word.to_ascii_lowercase().starts_with("solid") {
                return Err(format!("this is not an STL file, which starts with \"solid\" and not {}", quoted(word)));
            } else if is("vertex") && !is_in_name {
                self.corners.push(self.polygons.positions.len() as u32);
                self.polygons.positions.push(text::position(&mut words)?);
            } else if (is("endloop") || is("endfacet")) && !is_in_name {
                self.end_facet()?;
            }
            self.has_started = true;
        }
        Ok(())
    }

    fn end_facet(&mut self) -> Step<()> {
        if matches!(self.corners.len(), 1 | 2) {
            return Err("a facet has fewer than three vertices".into());
        }
        self.polygons.add(&self.corners, None);
        self.corners.clear();
        self.is_in_facet = false;
        Ok(())
    }
}

fn read_text(text: &str, source: &mut Source) -> Step<Polygons> {
    let (mut reader, mut last_line) = (TextReader::default(), 0);
    for (at, line) in text::lines(text) {
        reader.read_line(line.split_ascii_whitespace()).map_err(|cause| format!("line {at}: {cause}"))?;
        last_line = at;
    }
    if reader.is_in_facet || !reader.corners.is_empty() {
        return Err(format!("it is cut short inside a facet, at line {last_line}"));
    }
    // Some writers leave it out of a file that is whole.
    if !reader.has_ended {
        source.warn(format!("it ends at line {last_line} with no endsolid, and may be cut short"));
    }
    Ok(reader.polygons)
}

pub fn write(request: &Request<'_>, out: &mut dyn Write, warnings: &mut Warnings) -> io::Result<()> {
    if request.is_far_away() {
        warnings.add("STL rounds a model that is this far from the origin; glTF, OBJ and PLY keep it exact");
    }
    let mut facets = Spool::new(request);
    request.for_each_placed(|placed| {
        let (positions, mut facet) = (placed.positions(), [0; FACET]);
        for triangle in placed.triangles() {
            let [a, b, c] = triangle.map(|vertex| positions[vertex as usize].map(|x| x as f32));
            let normal =
                meshblade::Plane::from_points(a, b, c).map_or([0.0; 3], |plane| plane.normal().map(|x| x as f32));
            for (bytes, number) in facet.as_chunks_mut().0.iter_mut().zip([normal, a, b, c].as_flattened()) {
                *bytes = number.to_le_bytes();
            }
            facets.write_all(&facet)?;
        }
        Ok(())
    })?;
    let count =
        u32::try_from(facets.length() / FACET).map_err(|_| io::Error::other("there are too many triangles for STL"))?;
    write!(out, "{:80}", "Binary STL written by meshblade")?;
    out.write_all(&count.to_le_bytes())?;
    facets.drain_into(out)
}
