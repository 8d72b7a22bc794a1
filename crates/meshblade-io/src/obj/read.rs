//! An OBJ's statements are gathered first, since a face may come before the vertices that it names.

use std::collections::HashMap;

use super::library::Library;
use crate::error::{Step, quoted};
use crate::object::{Geometry, NamedRuns};
use crate::polygons::{Polygons, linearize};
use crate::source::Source;
use crate::{Model, text};

/// In place of a number that a corner does not give.
const ABSENT: u32 = u32::MAX;

/// Statements of the format that change no polygon.
const HARMLESS: &str = "s vp mg cstype deg bmat step parm trim hole scrv sp end con bevel c_interp d_interp lod \
    usemap maplib shadow_obj trace_obj ctech stech curv2";

/// The numbers of a position, a UV and a normal.
type Corner = [u32; 3];

struct Face {
    /// Where its corners end.
    end: usize,
    line: usize,
    /// In `Statements::material_names`.
    material: Option<usize>,
}

#[derive(Default)]
struct Statements {
    positions: Vec<[f64; 3]>,
    /// With the number of their position.
    colors: Vec<(usize, [f32; 3])>,
    uvs: Vec<[f32; 2]>,
    normals: Vec<[f32; 3]>,
    corners: Vec<Corner>,
    faces: Vec<Face>,
    /// How many triangles the faces so far will make.
    triangle_count: usize,
    material_names: Vec<String>,
    libraries: Vec<String>,
    object_names: NamedRuns,
    group_names: NamedRuns,
    has_lines: bool,
    /// The first line whose keyword is not known, and that keyword.
    first_unknown: Option<(usize, String)>,
}

fn numbers<'a, const N: usize>(words: &mut impl Iterator<Item = &'a str>) -> Step<[f32; N]> {
    let mut values = [0.0; N];
    values.iter_mut().zip(words).try_for_each(|(value, word)| text::number(word).map(|number| *value = number))?;
    Ok(values)
}

/// What comes before the backslash that joins a line to the next. A name or a comment may end in one, and so may the
/// second byte of a letter in a Japanese or Chinese encoding, so there it joins nothing.
fn before_continuation(line: &str) -> Option<&str> {
    let start = line.strip_suffix('\\')?;
    let holds_name = matches!(start.split([' ', '\t']).next(), Some("o" | "g" | "usemtl" | "mtllib"));
    (!holds_name && !start.contains('#')).then_some(start)
}

impl Statements {
    fn parse(text: &str) -> Step<Self> {
        let (mut statements, mut joined) = (Self::default(), String::new());
        // An empty line at the end closes a statement that is continued.
        for (at, line) in text::lines(text).chain([(0, "")]) {
            let mut line = line.trim_matches(|c: char| c.is_whitespace() || c == '\0' || c == '\u{1a}');
            if let Some(start) = before_continuation(line) {
                joined.extend([start, " "]);
                continue;
            }
            if !joined.is_empty() {
                joined.push_str(line);
                line = joined.trim_start();
            }
            statements.read(line, at).map_err(|cause| format!("line {at}: {cause}"))?;
            joined.clear();
        }
        Ok(statements)
    }

    fn read(&mut self, line: &str, at: usize) -> Step<()> {
        let (keyword, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let mut words = rest.split('#').next().unwrap_or("").split_ascii_whitespace();
        match keyword {
            "v" => {
                self.positions.push(text::position(&mut words)?);
                if words.clone().nth(2).is_some() {
                    self.colors.push((self.positions.len() - 1, numbers(&mut words)?));
                }
            }
            "vt" => self.uvs.push(numbers(&mut words).map(|[u, v]| [u, 1.0 - v])?),
            "vn" => self.normals.push(numbers(&mut words)?),
            "f" | "fo" => self.read_face(words, at)?,
            "usemtl" => self.material_names.push(rest.trim().into()),
            "mtllib" => self.libraries.push(rest.trim().into()),
            "o" => {
                self.object_names.starts.push((self.triangle_count, rest.trim().into()));
                self.group_names.starts.push((self.triangle_count, String::new()));
            }
            "g" => self.group_names.starts.push((self.triangle_count, rest.trim().into())),
            "l" | "p" | "curv" | "surf" => self.has_lines = true,
            _ if keyword.is_empty()
                || keyword.starts_with('#')
                || HARMLESS.split(' ').any(|known| known == keyword) => {}
            _ => _ = self.first_unknown.get_or_insert_with(|| (at, quoted(keyword))),
        }
        Ok(())
    }

    fn read_face<'a>(&mut self, words: impl Iterator<Item = &'a str>, line: usize) -> Step<()> {
        let start = self.corners.len();
        for word in words {
            self.corners.push(self.corner(word)?);
        }
        let corner_count = self.corners.len() - start;
        self.has_lines |= corner_count < 3;
        self.triangle_count += corner_count.saturating_sub(2);
        self.faces.push(Face { end: self.corners.len(), line, material: self.material_names.len().checked_sub(1) });
        Ok(())
    }

    fn corner(&self, word: &str) -> Step<Corner> {
        let (mut corner, counts) = ([ABSENT; 3], [self.positions.len(), self.uvs.len(), self.normals.len()]);
        for (k, part) in word.split('/').take(3).enumerate().filter(|(k, part)| *k == 0 || !matches!(*part, "" | "0")) {
            let index =
                part.parse::<i64>().ok().map(|index| if index < 0 { counts[k] as i64 + index } else { index - 1 });
            let index = index.and_then(|index| u32::try_from(index).ok()).filter(|index| *index != ABSENT);
            corner[k] = index.ok_or_else(|| format!("{} names no vertex", quoted(word)))?;
        }
        Ok(corner)
    }

    /// Empty, or linear with an entry for each position.
    fn colors_by_position(&self) -> Vec<[f32; 4]> {
        let mut given: Vec<_> = self.colors.iter().map(|&(_, [r, g, b])| [r, g, b, 1.0]).collect();
        linearize(&mut given);
        let mut colors = vec![[1.0; 4]; if given.is_empty() { 0 } else { self.positions.len() }];
        self.colors.iter().zip(given).for_each(|((position, _), color)| colors[*position] = color);
        colors
    }

    /// `materials` has the model's number for each of `material_names`.
    fn polygons(&self, materials: &[usize], source: &mut Source) -> Step<Polygons> {
        let (mut polygons, colors) = (Polygons::default(), self.colors_by_position());
        let (mut numbering, mut vertices, mut start) = (VertexNumbering::new(self.positions.len()), Vec::new(), 0);
        for face in &self.faces {
            vertices.clear();
            for &corner in &self.corners[start..face.end] {
                let next = polygons.positions.len() as u32;
                let vertex = numbering.number(corner, next).ok_or_else(|| {
                    let (line, named, count) = (face.line, corner[0] + 1, self.positions.len());
                    format!("line {line}: a face names vertex {named}, and there are only {count}")
                })?;
                if vertex == next {
                    self.add_vertex(corner, &colors, &mut polygons, source);
                }
                vertices.push(vertex);
            }
            polygons.add(&vertices, face.material.map(|name| materials[name]));
            start = face.end;
        }
        debug_assert_eq!(polygons.triangle_count(), self.triangle_count, "names are kept by triangle");
        Ok(polygons)
    }

    fn add_vertex(&self, corner: Corner, colors: &[[f32; 4]], polygons: &mut Polygons, source: &mut Source) {
        let position = corner[0] as usize;
        let (uv, normal) = (self.uvs.get(corner[1] as usize), self.normals.get(corner[2] as usize));
        if (corner[1] != ABSENT && uv.is_none()) || (corner[2] != ABSENT && normal.is_none()) {
            source.warn("some faces name UVs or normals that are not there");
        }
        polygons.positions.push(self.positions[position]);
        polygons.colors.extend(colors.get(position));
        polygons.normals.push(normal.copied().unwrap_or_default());
        polygons.uvs.extend((!self.uvs.is_empty()).then(|| uv.copied().unwrap_or_default()));
    }
}

/// One vertex for each distinct corner. Most positions have one kind of corner, which needs no hashing.
struct VertexNumbering {
    first_at_position: Vec<Option<(Corner, u32)>>,
    others: HashMap<Corner, u32>,
}

impl VertexNumbering {
    fn new(position_count: usize) -> Self {
        Self { first_at_position: vec![None; position_count], others: HashMap::new() }
    }

    /// A corner that is new gets `next`. `None` if its position does not exist.
    fn number(&mut self, corner: Corner, next: u32) -> Option<u32> {
        let (first, vertex) = *self.first_at_position.get_mut(corner[0] as usize)?.get_or_insert((corner, next));
        Some(if first == corner { vertex } else { *self.others.entry(corner).or_insert(next) })
    }
}

pub fn read(bytes: &[u8], source: &mut Source, model: &mut Model) -> Step<()> {
    let statements = Statements::parse(&text::decode(bytes))?;
    if statements.positions.is_empty() && statements.faces.is_empty() {
        return Err("it has no vertices, so it is not an OBJ model, or must be saved as UTF-8".into());
    }
    if statements.has_lines {
        source.warn("points, lines and curves are left out");
    }
    if let Some((line, keyword)) = &statements.first_unknown {
        source.warn(format!("line {line}: {keyword} is not an OBJ statement, and such lines are left out"));
    }
    let mut library = Library::read(&statements.libraries, source, model);
    let materials: Vec<_> =
        statements.material_names.iter().map(|name| library.material(name, source, model)).collect();
    library.add_unused("cap", source, model);

    let polygons = statements.polygons(&materials, source)?;
    let Statements { object_names, group_names, .. } = statements;
    if let Some(geometry) = polygons.build()? {
        let name = if let [(_, name)] = &object_names.starts[..] { name.clone() } else { model.file_stem() };
        model.add_geometry(name, Geometry { object_names, group_names, ..geometry });
    }
    Ok(())
}
