use std::collections::HashMap;

use super::library::Library;
use crate::error::{Step, quoted};
use crate::polygons::{Polygons, to_linear};
use crate::source::Source;
use crate::{Model, text};

const ABSENT: u32 = u32::MAX;

struct Face {
    end: usize,
    line: usize,
    /// In `Statements::material_names`.
    material: Option<usize>,
}

#[derive(Default)]
struct Statements {
    positions: Vec<[f32; 3]>,
    /// With the number of their position.
    colors: Vec<(usize, [f32; 3])>,
    uvs: Vec<[f32; 2]>,
    normals: Vec<[f32; 3]>,
    /// A position, UV and normal. Faces may come before the vertices that they name.
    corners: Vec<[u32; 3]>,
    faces: Vec<Face>,
    material_names: Vec<String>,
    libraries: Vec<String>,
    names: Vec<String>,
    has_others: bool,
}

fn numbers<'a, const N: usize>(words: &mut impl Iterator<Item = &'a str>) -> Step<[f32; N]> {
    let mut values = [0.0; N];
    values.iter_mut().zip(words).try_for_each(|(value, word)| text::number(word).map(|number| *value = number))?;
    Ok(values)
}

impl Statements {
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
            "f" | "fo" => {
                let start = self.corners.len();
                words.try_for_each(|word| self.corner(word).map(|corner| self.corners.push(corner)))?;
                self.has_others |= self.corners.len() - start < 3;
                self.faces.push(Face {
                    end: self.corners.len(),
                    line: at,
                    material: self.material_names.len().checked_sub(1),
                });
            }
            "usemtl" => self.material_names.push(rest.trim().into()),
            "mtllib" => self.libraries.push(rest.trim().into()),
            "o" => self.names.push(rest.trim().into()),
            "l" | "p" | "curv" | "surf" => self.has_others = true,
            _ => {}
        }
        Ok(())
    }

    fn corner(&self, word: &str) -> Step<[u32; 3]> {
        let (mut corner, counts) = ([ABSENT; 3], [self.positions.len(), self.uvs.len(), self.normals.len()]);
        for (k, part) in word.split('/').take(3).enumerate().filter(|(k, part)| *k == 0 || !matches!(*part, "" | "0")) {
            let index =
                part.parse::<i64>().ok().map(|index| if index < 0 { counts[k] as i64 + index } else { index - 1 });
            let index = index.and_then(|index| u32::try_from(index).ok()).filter(|index| *index != ABSENT);
            corner[k] = index.ok_or_else(|| format!("{} names no vertex", quoted(word)))?;
        }
        Ok(corner)
    }

    fn polygons(&self, materials: &[usize], source: &mut Source<'_>) -> Step<Polygons> {
        let mut colors = vec![[1.0; 4]; if self.colors.is_empty() { 0 } else { self.positions.len() }];
        let full = if self.colors.iter().any(|own| own.1.iter().any(|x| *x > 1.5)) { 255.0 } else { 1.0 };
        self.colors
            .iter()
            .for_each(|(at, color)| colors[*at][..3].copy_from_slice(&color.map(|x| to_linear(x / full))));

        let (mut polygons, mut start, mut vertices) = (Polygons::default(), 0, Vec::new());
        // Most positions have one kind of corner, which needs no hashing.
        let (mut firsts, mut others) = (vec![([ABSENT; 3], ABSENT); self.positions.len()], HashMap::new());
        for face in &self.faces {
            vertices.clear();
            for &corner in &self.corners[std::mem::replace(&mut start, face.end)..face.end] {
                let [position, uv, normal] = corner.map(|index| index as usize);
                let count = firsts.len();
                let first = firsts.get_mut(position).ok_or_else(|| {
                    format!("line {}: a face names vertex {}, and there are only {count}", face.line, position + 1)
                })?;
                let new = polygons.positions.len() as u32;
                if first.1 == ABSENT {
                    *first = (corner, new);
                }
                let vertex = if first.0 == corner { first.1 } else { *others.entry(corner).or_insert(new) };
                vertices.push(vertex);
                if vertex != new {
                    continue;
                }
                if (corner[1] != ABSENT && uv >= self.uvs.len())
                    || (corner[2] != ABSENT && normal >= self.normals.len())
                {
                    source.warn("some faces name UVs or normals that are not there");
                }
                polygons.positions.push(self.positions[position]);
                polygons.colors.extend(colors.get(position));
                polygons.normals.push(self.normals.get(normal).copied().unwrap_or_default());
                polygons.uvs.extend((!self.uvs.is_empty()).then(|| self.uvs.get(uv).copied().unwrap_or_default()));
            }
            polygons.add(&vertices, face.material.map(|name| materials[name]));
        }
        Ok(polygons)
    }
}

pub fn read(bytes: &[u8], source: &mut Source<'_>, model: &mut Model) -> Step<()> {
    let (text, mut statements, mut joined) = (text::decode(bytes), Statements::default(), String::new());
    for (at, line) in text::lines(&text).chain([(0, "")]) {
        let mut line = line.trim_matches(|c: char| c.is_ascii_whitespace() || c == '\0' || c == '\u{1a}');
        let continued = line.strip_suffix('\\').filter(|_| !line.starts_with('#'));
        if continued.is_some() || !joined.is_empty() {
            joined.extend([continued.unwrap_or(line), " "]);
            line = &joined;
        }
        if continued.is_none() {
            statements.read(line, at).map_err(|cause| format!("line {at}: {cause}"))?;
            joined.clear();
        }
    }
    if statements.positions.is_empty() && statements.faces.is_empty() {
        return Err("it has no vertices, so it is not an OBJ model".into());
    } else if statements.has_others {
        source.warn("points, lines and curves are left out");
    }
    let mut library = Library::read(&statements.libraries, source);
    let materials: Vec<_> =
        statements.material_names.iter().map(|name| library.material(name, source, model)).collect();
    library.add_unused("cap", source, model);
    if let Some(geometry) = statements.polygons(&materials, source)?.build()? {
        let name = if let [name] = &statements.names[..] { name.clone() } else { model.file_stem() };
        model.add_geometry(name, geometry);
    }
    Ok(())
}
