//! An OBJ's vertices and faces, one submesh after another.

use std::io::{self, Write};

use meshblade::Attribute;

use super::write_library::{LibraryWriter, word};
use crate::Texture;
use crate::output::placed::Placed;
use crate::output::{Request, SideFile};

/// Text is handed on in runs of about this size.
const RUN_BYTES: usize = 1 << 16;

struct ObjWriter<'a> {
    out: &'a mut dyn Write,
    text: String,
    /// Whether positions need all the digits of an `f64`.
    is_far_away: bool,
    /// How many positions, UVs and normals have been written.
    counts: [usize; 3],
}

impl ObjWriter<'_> {
    /// The standard formatter would take most of the time of a large file.
    fn push_numbers<T: zmij::Float>(&mut self, numbers: impl IntoIterator<Item = T>) {
        let mut digits = zmij::Buffer::new();
        numbers.into_iter().for_each(|number| self.text.extend([" ", digits.format(number)]));
    }

    fn end_line(&mut self) -> io::Result<()> {
        self.text.push('\n');
        if self.text.len() >= RUN_BYTES {
            self.out.write_all(self.text.as_bytes())?;
            self.text.clear();
        }
        Ok(())
    }

    fn write_statement(&mut self, keyword: &str, name: &str) -> io::Result<()> {
        self.text.extend([keyword, " ", name]);
        self.end_line()
    }

    fn write_vectors<const N: usize>(&mut self, keyword: &str, vectors: Vec<[f32; N]>) -> io::Result<()> {
        vectors.into_iter().try_for_each(|vector| {
            self.text.push_str(keyword);
            self.push_numbers(vector);
            self.end_line()
        })
    }

    fn write_positions(&mut self, placed: &Placed<'_>) -> io::Result<()> {
        // Readers expect colours on all of an object's vertices, or on none.
        let is_colored = placed.object.mesh.attributes().any(|(attribute, _)| attribute == Attribute::Color(0));
        let colors = if is_colored || placed.has(Attribute::Color(0)) { placed.colors() } else { Vec::new() };
        for (vertex, position) in placed.positions().into_iter().enumerate() {
            self.text.push('v');
            if self.is_far_away {
                self.push_numbers(position);
            } else {
                self.push_numbers(position.map(|x| x as f32));
            }
            self.push_numbers(colors.get(vertex).into_iter().flat_map(|&[r, g, b, _]| [r, g, b]));
            self.end_line()?;
        }
        Ok(())
    }

    /// `texture` is the one whose transform goes into the UVs.
    fn write_submesh(&mut self, placed: &Placed<'_>, material: &str, texture: Option<&Texture>) -> io::Result<()> {
        let has_uvs = placed.has(Attribute::Uv(texture.map_or(0, |texture| texture.uv_set)));
        let has_normals = placed.has(Attribute::Normal);
        self.write_positions(placed)?;
        if has_uvs {
            self.write_vectors("vt", placed.uvs(texture))?;
        }
        if has_normals {
            self.write_vectors("vn", placed.normals())?;
        }
        self.write_statement("usemtl", material)?;

        // What comes before each number of a corner, with the kind of that number.
        let fields: &[(&str, usize)] = match (has_uvs, has_normals) {
            (true, true) => &[(" ", 0), ("/", 1), ("/", 2)],
            (true, false) => &[(" ", 0), ("/", 1)],
            (false, true) => &[(" ", 0), ("//", 2)],
            (false, false) => &[(" ", 0)],
        };
        let mut digits = itoa::Buffer::new();
        for triangle in placed.triangles() {
            self.text.push('f');
            for vertex in triangle {
                for (separator, kind) in fields {
                    self.text.extend([separator, digits.format(self.counts[*kind] + vertex as usize + 1)]);
                }
            }
            self.end_line()?;
        }
        fields.iter().for_each(|(_, kind)| self.counts[*kind] += placed.vertex_count());
        Ok(())
    }
}

/// Returns its material library and textures.
pub fn write(request: &Request<'_>, out: &mut dyn Write) -> io::Result<Vec<SideFile>> {
    let mut library = LibraryWriter::new(request);
    let text = String::from("# Written by meshblade\n");
    let mut obj = ObjWriter { out, text, is_far_away: request.is_far_away(), counts: [0; 3] };
    obj.write_statement("mtllib", &library.file_name())?;
    request.for_each_placed(|placed| {
        if placed.is_first_of_part {
            obj.write_statement("o", &word(placed.object.name()))?;
        }
        let material = library.material(placed.object, placed.submesh);
        obj.write_submesh(placed, &material.name, material.baked_texture.as_ref())
    })?;
    obj.out.write_all(obj.text.as_bytes())?;
    Ok(library.finish())
}
