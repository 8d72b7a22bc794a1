//! Binary PLY, with the normals, UVs and colours that the parts have. It holds no materials.

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::Arc;

use meshblade::Attribute;

use crate::output::Request;
use crate::output::placed::Placed;
use crate::output::spool::Spool;

/// What each vertex of the file holds.
struct Layout {
    is_double: bool,
    has_normals: bool,
    has_uvs: bool,
    has_colors: bool,
}

impl Layout {
    fn of(request: &Request<'_>) -> Self {
        let mut seen = HashSet::new();
        let distinct = request.objects().filter(|object| seen.insert(Arc::as_ptr(&object.geometry)));
        let surfaces: Vec<_> = distinct.flat_map(|object| &object.geometry.surfaces).collect();
        let count_with = |attribute| surfaces.iter().filter(|surface| surface.attributes.contains(&attribute)).count();
        Self {
            is_double: request.is_far_away(),
            has_normals: count_with(Attribute::Normal) == surfaces.len(),
            has_uvs: count_with(Attribute::Uv(0)) > 0,
            has_colors: count_with(Attribute::Color(0)) > 0 || request.objects().any(|object| object.tint().is_some()),
        }
    }

    fn write_header(&self, vertices: usize, faces: usize, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "ply\nformat binary_little_endian 1.0\ncomment Written by meshblade\nelement vertex {vertices}")?;
        let properties = [
            (true, if self.is_double { "double" } else { "float" }, "x y z"),
            (self.has_normals, "float", "nx ny nz"),
            (self.has_uvs, "float", "s t"),
            (self.has_colors, "uchar", "red green blue alpha"),
        ];
        for (_, kind, names) in properties.into_iter().filter(|(is_held, ..)| *is_held) {
            names.split(' ').try_for_each(|name| writeln!(out, "property {kind} {name}"))?;
        }
        writeln!(out, "element face {faces}\nproperty list uchar uint vertex_indices\nend_header")
    }

    fn write_vertices(&self, request: &Request<'_>, placed: &Placed<'_>, out: &mut Spool) -> io::Result<()> {
        let material = request.model.material_of(placed.object, placed.submesh);
        let texture = material.and_then(|material| request.model.document.materials[material].base.texture);
        let normals = if self.has_normals { placed.normals() } else { Vec::new() };
        let uvs = if self.has_uvs { placed.uvs(texture.as_ref()) } else { Vec::new() };
        let colors = if self.has_colors { placed.colors() } else { Vec::new() };
        let mut record = Vec::new();
        for (vertex, position) in placed.positions().into_iter().enumerate() {
            record.clear();
            if self.is_double {
                record.extend(position.map(f64::to_le_bytes).as_flattened());
            } else {
                record.extend(position.map(|x| (x as f32).to_le_bytes()).as_flattened());
            }
            let floats = normals.get(vertex).into_iter().flatten().chain(uvs.get(vertex).into_iter().flatten());
            record.extend(floats.flat_map(|x| x.to_le_bytes()));
            record.extend(colors.get(vertex).into_iter().flatten().map(|x| (x * 255.0).round() as u8));
            out.write_all(&record)?;
        }
        Ok(())
    }
}

pub fn write(request: &Request<'_>, out: &mut dyn Write) -> io::Result<()> {
    let (layout, mut vertices, mut faces) = (Layout::of(request), Spool::new(request), Spool::new(request));
    let (mut vertex_count, mut face_count) = (0, 0);
    request.for_each_placed(|placed| {
        if vertex_count + placed.vertex_count() > u32::MAX as usize {
            return Err(io::Error::other("there are too many vertices for PLY"));
        }
        layout.write_vertices(request, placed, &mut vertices)?;
        for triangle in placed.triangles() {
            faces.write_all(&[3])?;
            faces.write_all(triangle.map(|vertex| (vertex_count as u32 + vertex).to_le_bytes()).as_flattened())?;
        }
        vertex_count += placed.vertex_count();
        face_count += placed.triangles().len();
        Ok(())
    })?;
    layout.write_header(vertex_count, face_count, out)?;
    vertices.drain_into(out)?;
    faces.drain_into(out)
}
