use meshblade::Attribute;

use crate::output::Placed;

pub fn write(parts: &[Placed<'_>]) -> Vec<u8> {
    let total = |count: fn(&Placed<'_>) -> usize| parts.iter().map(count).sum::<usize>();
    let submeshes = || parts.iter().flat_map(|part| (0..part.object.mesh().cap_submesh()).map(|at| (part.object, at)));
    let normals = submeshes().all(|(object, at)| object.has(at, Attribute::Normal));
    let [uvs, colors] =
        [Attribute::Uv(0), Attribute::Color(0)].map(|own| submeshes().any(|(object, at)| object.has(at, own)));

    let mut header = format!(
        "ply\nformat binary_little_endian 1.0\ncomment Written by meshblade\nelement vertex {}\n",
        total(|part| part.positions.len())
    );
    for (wanted, kind, names) in [
        (true, "float", "x y z"),
        (normals, "float", "nx ny nz"),
        (uvs, "float", "s t"),
        (colors, "uchar", "red green blue alpha"),
    ] {
        header.extend(names.split(' ').filter(|_| wanted).map(|name| format!("property {kind} {name}\n")));
    }
    header += &format!(
        "element face {}\nproperty list uchar uint vertex_indices\nend_header\n",
        total(|part| part.triangles.len())
    );

    let mut bytes = header.into_bytes();
    for (part, vertex) in parts.iter().flat_map(|part| (0..part.positions.len()).map(move |vertex| (part, vertex))) {
        let floats = part.positions[vertex].into_iter().chain(part.normals[vertex].into_iter().filter(|_| normals));
        bytes.extend(floats.chain(part.uv(vertex).into_iter().filter(|_| uvs)).flat_map(f32::to_le_bytes));
        if colors {
            bytes.extend(part.color(vertex).unwrap_or([1.0; 4]).map(|x| (x * 255.0).round() as u8));
        }
    }
    let mut first = 0;
    for part in parts {
        for triangle in &part.triangles {
            bytes.push(3);
            bytes.extend(triangle.iter().flat_map(|vertex| (first + vertex).to_le_bytes()));
        }
        first += part.positions.len() as u32;
    }
    bytes
}
