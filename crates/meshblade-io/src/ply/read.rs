//! Nothing is reserved from a count in the header: memory grows only with what is really there.

use super::body::Body;
use super::header::{Element, Encoding, Header, Kind, Property};
use crate::error::{Step, quoted};
use crate::polygons::{Polygons, linearize};
use crate::source::Source;
use crate::{Material, Model, obj, text};

/// Where a property's values go.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Each of these four has a place in its vector.
    Position(usize),
    Normal(usize),
    Uv(usize),
    Color(usize),
    Corners,
    CornerUvs,
    Strips,
    TextureNumber,
    Unused,
}

impl Role {
    fn of(element: &Element, property: &Property) -> Self {
        match (element.name.as_str(), property.name.as_str(), property.list) {
            ("vertex", "x", None) => Self::Position(0),
            ("vertex", "y", None) => Self::Position(1),
            ("vertex", "z", None) => Self::Position(2),
            ("vertex", "nx", None) => Self::Normal(0),
            ("vertex", "ny", None) => Self::Normal(1),
            ("vertex", "nz", None) => Self::Normal(2),
            ("vertex", "s" | "u" | "texture_u" | "texture_s", None) => Self::Uv(0),
            ("vertex", "t" | "v" | "texture_v" | "texture_t", None) => Self::Uv(1),
            ("vertex" | "face", "red" | "r" | "diffuse_red", None) => Self::Color(0),
            ("vertex" | "face", "green" | "g" | "diffuse_green", None) => Self::Color(1),
            ("vertex" | "face", "blue" | "b" | "diffuse_blue", None) => Self::Color(2),
            ("vertex" | "face", "alpha" | "a", None) => Self::Color(3),
            ("face", "vertex_indices" | "vertex_index", Some(_)) => Self::Corners,
            ("face", "texcoord", Some(_)) => Self::CornerUvs,
            ("face", "texnumber", None) => Self::TextureNumber,
            ("tristrips", "vertex_indices" | "vertex_index", Some(_)) => Self::Strips,
            _ => Self::Unused,
        }
    }
}

/// One vertex or face, or one set of strips. What its element lacks keeps its first value.
#[derive(Default)]
struct Record {
    position: [f64; 3],
    normal: [f32; 3],
    uv: [f32; 2],
    color: [f32; 4],
    corners: Vec<f64>,
    corner_uvs: Vec<f64>,
    texture: f64,
}

impl Record {
    fn read(&mut self, element: &Element, roles: &[Role], body: &mut Body<'_>) -> Step<()> {
        for (property, role) in element.properties.iter().zip(roles) {
            match property.list {
                Some(length) => self.read_list(body.number(length)? as u64, property.kind, *role, body)?,
                None => self.set(*role, property.kind, body.number(property.kind)?),
            }
        }
        body.end_record();
        Ok(())
    }

    fn read_list(&mut self, length: u64, kind: Kind, role: Role, body: &mut Body<'_>) -> Step<()> {
        let values = match role {
            Role::Corners | Role::Strips => &mut self.corners,
            Role::CornerUvs => &mut self.corner_uvs,
            _ => &mut Vec::new(),
        };
        values.clear();
        (0..length).try_for_each(|_| body.number(kind).map(|value| values.push(value)))
    }

    fn set(&mut self, role: Role, kind: Kind, value: f64) {
        match (role, kind) {
            (Role::Position(k), _) => self.position[k] = value,
            (Role::Normal(k), _) => self.normal[k] = value as f32,
            (Role::Uv(k), _) => self.uv[k] = value as f32,
            (Role::Color(k), Kind::Float(_)) => self.color[k] = value as f32,
            (Role::Color(k), Kind::Unsigned(2)) => self.color[k] = value as f32 / 65_535.0,
            (Role::Color(k), _) => self.color[k] = value as f32 / 255.0,
            (Role::TextureNumber, _) => self.texture = value,
            _ => {}
        }
    }
}

/// Which vectors an element has all the numbers of.
#[derive(Clone, Copy)]
struct Given {
    position: bool,
    normal: bool,
    uv: bool,
    color: bool,
    corner_uvs: bool,
}

impl Given {
    fn by(roles: &[Role]) -> Self {
        let has_all = |role: fn(usize) -> Role, count| (0..count).all(|k| roles.contains(&role(k)));
        Self {
            position: has_all(Role::Position, 3),
            normal: has_all(Role::Normal, 3),
            uv: has_all(Role::Uv, 2),
            color: has_all(Role::Color, 3),
            corner_uvs: roles.contains(&Role::CornerUvs),
        }
    }
}

struct Face {
    /// Where its corners end.
    end: usize,
    /// A place in the header's textures.
    texture: Option<u32>,
}

#[derive(Default)]
struct Contents {
    /// With no faces yet, and with colours as the file has them.
    vertices: Polygons,
    corners: Vec<u32>,
    faces: Vec<Face>,
    /// Each is empty, or has an entry for each corner.
    corner_uvs: Vec<[f32; 2]>,
    corner_colors: Vec<[f32; 4]>,
}

impl Contents {
    fn read(&mut self, element: &Element, body: &mut Body<'_>) -> Step<()> {
        let roles: Vec<_> = element.properties.iter().map(|property| Role::of(element, property)).collect();
        let (given, name) = (Given::by(&roles), element.name.as_str());
        let has_corners = roles.contains(&Role::Corners) || roles.contains(&Role::Strips);
        match name {
            _ if element.count == 0 => return Ok(()),
            "vertex" if !given.position => return Err("its vertices have no x, y and z".into()),
            "face" | "tristrips" if !has_corners => {
                let names: Vec<_> = element.properties.iter().take(5).map(|property| quoted(&property.name)).collect();
                return Err(format!("its faces have no list named vertex_indices, among [{}]", names.join(", ")));
            }
            _ if roles.is_empty() => return Ok(()),
            _ => {}
        }
        let mut record = Record { color: [1.0; 4], ..Record::default() };
        for _ in 0..element.count {
            record.read(element, &roles, body)?;
            match name {
                "vertex" => self.add_vertex(&record, given)?,
                "face" => self.add_face(&record, given)?,
                "tristrips" => self.add_strips(&record.corners)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn add_vertex(&mut self, record: &Record, given: Given) -> Step<()> {
        if let Some(bad) = record.position.into_iter().map(|x| x as f32).find(|x| !x.is_finite()) {
            return Err(format!("a position holds {bad}"));
        }
        self.vertices.positions.push(record.position);
        self.vertices.normals.extend(given.normal.then_some(record.normal));
        self.vertices.uvs.extend(given.uv.then_some([record.uv[0], 1.0 - record.uv[1]]));
        self.vertices.colors.extend(given.color.then_some(record.color));
        Ok(())
    }

    fn add_face(&mut self, record: &Record, given: Given) -> Step<()> {
        let start = self.corners.len();
        self.add_corners(&record.corners, (record.texture >= 0.0).then_some(record.texture as u32))?;
        if given.corner_uvs {
            self.corner_uvs.resize(start, [0.0; 2]);
            self.corner_uvs.extend(record.corner_uvs.as_chunks().0.iter().map(|&[u, v]| [u as f32, 1.0 - v as f32]));
            self.corner_uvs.resize(self.corners.len(), [0.0; 2]);
        }
        if given.color {
            self.corner_colors.resize(start, [1.0; 4]);
            self.corner_colors.resize(self.corners.len(), record.color);
        }
        Ok(())
    }

    fn add_strips(&mut self, corners: &[f64]) -> Step<()> {
        let mut windows = corners.split(|corner| *corner == -1.0).flat_map(|strip| strip.windows(3).enumerate());
        windows.try_for_each(|(at, three)| self.add_corners(&[three[at % 2], three[1 - at % 2], three[2]], Some(0)))
    }

    fn add_corners(&mut self, corners: &[f64], texture: Option<u32>) -> Step<()> {
        for &corner in corners {
            let vertex = Some(corner as u32).filter(|vertex| f64::from(*vertex) == corner);
            self.corners.push(vertex.ok_or_else(|| format!("a face names vertex {corner}"))?);
        }
        self.faces.push(Face { end: self.corners.len(), texture });
        Ok(())
    }

    /// A file may have colours for both. Those that tell parts of the model apart are kept, and else the vertices'.
    fn choose_colors(&mut self, source: &mut Source) {
        if self.vertices.colors.is_empty() || self.corner_colors.is_empty() {
            return;
        }
        let varies = |colors: &[[f32; 4]]| colors.iter().any(|color| *color != colors[0]);
        match (varies(&self.vertices.colors), varies(&self.corner_colors)) {
            (false, true) => return self.vertices.colors.clear(),
            (true, true) => source.warn("its vertices and its faces both have colours, and the faces' are left out"),
            (_, false) => {}
        }
        self.corner_colors.clear();
    }

    /// Gives each corner a vertex, so that it can hold its face's colour or UV.
    fn split_corners(&mut self) {
        fn by_corner<T: Copy>(values: &mut Vec<T>, corners: &[u32]) {
            *values = corners.iter().filter_map(|corner| values.get(*corner as usize).copied()).collect();
        }
        let Self { vertices, corners, corner_uvs, corner_colors, .. } = self;
        by_corner(&mut vertices.positions, corners);
        by_corner(&mut vertices.normals, corners);
        by_corner(&mut vertices.uvs, corners);
        by_corner(&mut vertices.colors, corners);
        if !corner_uvs.is_empty() {
            vertices.uvs = std::mem::take(corner_uvs);
            vertices.uvs.resize(corners.len(), [0.0; 2]);
        }
        if !corner_colors.is_empty() {
            vertices.colors = std::mem::take(corner_colors);
            vertices.colors.resize(corners.len(), [1.0; 4]);
        }
        *corners = (0..corners.len() as u32).collect();
    }

    /// `materials` has an entry for each of the header's textures.
    fn into_polygons(mut self, materials: &[Option<usize>]) -> Step<Polygons> {
        let count = self.vertices.positions.len();
        if let Some(bad) = self.corners.iter().find(|corner| **corner as usize >= count) {
            return Err(format!("a face names vertex {bad}, and there are only {count}"));
        }
        if !self.corner_uvs.is_empty() || !self.corner_colors.is_empty() {
            self.split_corners();
        }
        let (mut polygons, mut start) = (self.vertices, 0);
        linearize(&mut polygons.colors);
        for face in &self.faces {
            let material = face.texture.and_then(|texture| *materials.get(texture as usize)?);
            polygons.add(&self.corners[start..face.end], material);
            start = face.end;
        }
        Ok(polygons)
    }
}

fn read_contents(header: &Header, mut body: Body<'_>, source: &mut Source) -> Step<Contents> {
    let mut contents = Contents::default();
    for element in &header.elements {
        contents.read(element, &mut body).map_err(|cause| {
            let (place, count, name) = (body.place(header), element.count, quoted(&element.name));
            format!("{place}: {cause}, in the {count} {name} records that its header counts")
        })?;
    }
    let end = body.place(header);
    if body.has_more() {
        source.warn(format!("it holds more than its header counts, and what follows {end} is left out"));
    }
    contents.choose_colors(source);
    Ok(contents)
}

/// A material for each texture that can be read.
fn add_materials(header: &Header, source: &mut Source, model: &mut Model) -> Vec<Option<usize>> {
    let is_numbered =
        header.elements.iter().flat_map(|element| &element.properties).any(|found| found.name == "texnumber");
    if header.textures.len() > 1 && !is_numbered {
        source.warn("it names several textures, and its faces have no texnumber, so all get the first");
    }
    let material = |(number, file): (usize, &String)| {
        let texture = Some(obj::texture(file, None, source, model)?);
        let name = if number == 0 { "texture".into() } else { format!("texture{number}") };
        Some(model.add_material(&Material { texture, ..Material::new(name, [1.0; 4]) }))
    };
    header.textures.iter().enumerate().map(material).collect()
}

pub fn read(bytes: &[u8], source: &mut Source, model: &mut Model) -> Step<()> {
    // A mark of UTF-16 can only be on a file that is all text.
    let recoded = (text::has_byte_order_mark(bytes) && bytes[0] != 0xef).then(|| text::decode(bytes));
    let bytes = recoded.as_ref().map_or(bytes, |text| text.as_bytes());
    let header = Header::read(bytes)?;
    let contents = match header.encoding {
        Encoding::Text => read_contents(&header, Body::text(&text::decode(&bytes[header.bytes..])), source),
        order => read_contents(&header, Body::Binary { bytes, at: header.bytes, big: order == Encoding::Big }, source),
    }?;
    let materials = add_materials(&header, source, model);
    if let Some(geometry) = contents.into_polygons(&materials)?.build()? {
        model.add_geometry(model.file_stem(), geometry);
    }
    Ok(())
}
