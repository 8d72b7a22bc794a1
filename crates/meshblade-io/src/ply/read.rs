//! Nothing is reserved from a count in the header: memory grows only with what is really there.

use super::header::{Element, Encoding, Header, Kind};
use crate::error::Step;
use crate::polygons::{Polygons, to_linear};
use crate::source::Source;
use crate::{Material, Model, obj, text};

const CUT_SHORT: &str = "it is cut short";

/// The numbers after the header.
enum Body<'a> {
    Text {
        lines: Box<dyn Iterator<Item = (usize, &'a str)> + 'a>,
        words: std::str::SplitAsciiWhitespace<'a>,
        line: usize,
    },
    Binary {
        bytes: &'a [u8],
        at: usize,
        big: bool,
    },
}

impl Body<'_> {
    fn number(&mut self, kind: Kind) -> Step<f64> {
        match self {
            Self::Text { lines, words, line } => loop {
                if let Some(word) = words.next() {
                    return text::number(word);
                }
                let (at, next) = lines.next().ok_or(CUT_SHORT)?;
                (*line, *words) = (at, next.split_ascii_whitespace());
            },
            Self::Binary { bytes, at, big } => {
                let (Kind::Signed(size) | Kind::Unsigned(size) | Kind::Float(size)) = kind;
                let own = bytes.get(*at..*at + size).ok_or(CUT_SHORT)?.iter();
                let append = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
                let bits = if *big { own.fold(0, append) } else { own.rev().fold(0, append) };
                *at += size;
                Ok(match kind {
                    Kind::Signed(_) => ((bits << (64 - 8 * size)) as i64 >> (64 - 8 * size)) as f64,
                    Kind::Unsigned(_) => bits as f64,
                    Kind::Float(4) => f32::from_bits(bits as u32).into(),
                    Kind::Float(_) => f64::from_bits(bits),
                })
            }
        }
    }

    /// Some writers add values to a line that the header does not declare.
    fn end_record(&mut self) {
        if let Self::Text { words, .. } = self {
            *words = "".split_ascii_whitespace();
        }
    }

    fn place(&self, header: &Header) -> String {
        match self {
            Self::Text { line, .. } => format!("line {}", header.lines + line),
            Self::Binary { at, .. } => format!("byte {at}"),
        }
    }
}

/// Where a property's values go.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A place in a vertex's position, normal, UV and colour.
    Field(usize),
    Corners,
    CornerUvs,
    Strip,
    Unused,
}

const FIELDS: [&[&str]; 12] = [
    &["x"],
    &["y"],
    &["z"],
    &["nx"],
    &["ny"],
    &["nz"],
    &["s", "u", "texture_u", "texture_s"],
    &["t", "v", "texture_v", "texture_t"],
    &["red", "r", "diffuse_red"],
    &["green", "g", "diffuse_green"],
    &["blue", "b", "diffuse_blue"],
    &["alpha", "a"],
];

#[derive(Default)]
struct Records {
    polygons: Polygons,
    corners: Vec<u32>,
    face_ends: Vec<usize>,
    /// Empty, or one for each corner.
    corner_uvs: Vec<[f32; 2]>,
}

impl Records {
    fn read(&mut self, element: &Element, body: &mut Body<'_>) -> Step<()> {
        let role =
            |property: &super::header::Property| match (element.name.as_str(), property.name.as_str(), property.list) {
                ("vertex", name, None) => {
                    FIELDS.iter().position(|names| names.contains(&name)).map_or(Role::Unused, Role::Field)
                }
                ("face", "vertex_indices" | "vertex_index", Some(_)) => Role::Corners,
                ("face", "texcoord", Some(_)) => Role::CornerUvs,
                ("tristrips", "vertex_indices" | "vertex_index", Some(_)) => Role::Strip,
                _ => Role::Unused,
            };
        let roles: Vec<_> = element.properties.iter().map(role).collect();
        let [position, normal, uv, color] =
            [0..3, 3..6, 6..8, 8..11].map(|mut fields| fields.all(|at| roles.contains(&Role::Field(at))));
        if element.name == "vertex" && !position && element.count > 0 {
            return Err("its vertices have no x, y and z".into());
        }
        let has_corners = roles.contains(&Role::Corners) || roles.contains(&Role::Strip);
        if ["face", "tristrips"].contains(&element.name.as_str()) && !has_corners && element.count > 0 {
            return Err("its faces have no list named vertex_indices".into());
        }
        let (mut fields, mut values, mut uvs) = ([1.0; 12], Vec::new(), Vec::new());
        for _ in (0..element.count).take_while(|_| !roles.is_empty()) {
            for (property, role) in element.properties.iter().zip(&roles) {
                values.clear();
                for _ in 0..property.list.map_or(Ok(1.0), |kind| body.number(kind))? as u64 {
                    values.push(body.number(property.kind)?);
                }
                match (*role, property.kind) {
                    (Role::Field(at @ 8..), Kind::Unsigned(2)) => fields[at] = values[0] as f32 / 65_535.0,
                    (Role::Field(at @ 8..), Kind::Unsigned(_) | Kind::Signed(_)) => {
                        fields[at] = values[0] as f32 / 255.0
                    }
                    (Role::Field(at), _) => fields[at] = values[0] as f32,
                    (Role::Corners, _) => self.add_face(&values)?,
                    (Role::CornerUvs, _) => {
                        uvs = values.as_chunks().0.iter().map(|&[u, v]| [u as f32, 1.0 - v as f32]).collect()
                    }
                    (Role::Strip, _) => self.add_strips(&values)?,
                    (Role::Unused, _) => {}
                }
            }
            body.end_record();
            if roles.contains(&Role::CornerUvs) {
                self.corner_uvs.append(&mut uvs);
                self.corner_uvs.resize(self.corners.len(), [0.0; 2]);
            }
            let [x, y, z, i, j, k, u, v, r, g, b, alpha] = fields;
            if let Some(bad) = [x, y, z].into_iter().find(|x| !x.is_finite()) {
                return Err(format!("a position holds {bad}"));
            }
            self.polygons.positions.extend(position.then_some([x, y, z]));
            self.polygons.normals.extend(normal.then_some([i, j, k]));
            self.polygons.uvs.extend(uv.then_some([u, 1.0 - v]));
            self.polygons.colors.extend(color.then(|| [to_linear(r), to_linear(g), to_linear(b), alpha]));
        }
        Ok(())
    }

    fn add_face(&mut self, corners: &[f64]) -> Step<()> {
        for &corner in corners {
            self.corners.push(
                Some(corner as u32)
                    .filter(|index| f64::from(*index) == corner)
                    .ok_or_else(|| format!("a face names vertex {corner}"))?,
            );
        }
        self.face_ends.push(self.corners.len());
        Ok(())
    }

    fn add_strips(&mut self, corners: &[f64]) -> Step<()> {
        let mut triangles = corners.split(|corner| *corner == -1.0).flat_map(|strip| strip.windows(3).enumerate());
        triangles.try_for_each(|(at, own)| self.add_face(&[own[at % 2], own[1 - at % 2], own[2]]))
    }

    fn into_polygons(mut self, material: Option<usize>) -> Step<Polygons> {
        let (mut polygons, count) = (std::mem::take(&mut self.polygons), self.corners.len());
        if let Some(bad) = self.corners.iter().find(|corner| **corner as usize >= polygons.positions.len()) {
            return Err(format!("a face names vertex {bad}, and there are only {}", polygons.positions.len()));
        }
        if !self.corner_uvs.is_empty() {
            fn by_corner<T: Copy>(values: &mut Vec<T>, corners: &[u32]) {
                *values = corners.iter().filter_map(|corner| values.get(*corner as usize).copied()).collect();
            }
            by_corner(&mut polygons.positions, &self.corners);
            by_corner(&mut polygons.normals, &self.corners);
            by_corner(&mut polygons.colors, &self.corners);
            (polygons.uvs, self.corners) = (self.corner_uvs, (0..count as u32).collect());
        }
        let mut start = 0;
        self.face_ends
            .iter()
            .for_each(|&end| polygons.add(&self.corners[std::mem::replace(&mut start, end)..end], material));
        Ok(polygons)
    }
}

pub fn read(bytes: &[u8], source: &mut Source<'_>, model: &mut Model) -> Step<()> {
    let recoded = text::utf16(bytes).map(|_| text::decode(bytes));
    let bytes = recoded.as_ref().map_or(bytes, |text| text.as_bytes());
    let header = Header::read(bytes)?;
    let text =
        if header.encoding == Encoding::Text { String::from_utf8_lossy(&bytes[header.bytes..]) } else { "".into() };
    let mut body = match header.encoding {
        Encoding::Text => {
            Body::Text { lines: Box::new(text::lines(&text)), words: "".split_ascii_whitespace(), line: 0 }
        }
        encoding => Body::Binary { bytes, at: header.bytes, big: encoding == Encoding::Big },
    };
    let mut records = Records::default();
    for element in &header.elements {
        let name = crate::error::quoted(&element.name);
        let read = records.read(element, &mut body);
        read.map_err(|cause| {
            format!("{}: {cause}, in the {} {name} records that its header counts", body.place(&header), element.count)
        })?;
    }
    let texture = header.texture.as_ref().and_then(|file| obj::texture(file, source, model));
    let material = texture.map(|_| model.add_material(&Material { texture, ..Material::new("texture", [1.0; 4]) }));
    if let Some(geometry) = records.into_polygons(material)?.build()? {
        model.add_geometry(model.file_stem(), geometry);
    }
    Ok(())
}
