//! A mesh's arrays, moved to another space.

use meshblade::{Attribute, Export, Exporter, Mesh, Transform};
use pyo3::prelude::*;

use crate::placed::Placed;
use crate::{ask_for, attribute, refused};

/// Numbers a mesh's vertices, and checks that there is the memory for its arrays and a copy or two on the way.
fn prepared<'a>(exporter: &'a mut Exporter, mesh: &'a Mesh) -> PyResult<Export<'a>> {
    let export = exporter.try_prepare(mesh).map_err(refused)?;
    let floats: usize = mesh.attributes().map(|(_, width)| width).sum();
    ask_for(export.vertex_count() * 4 * (floats + 6) + mesh.triangle_count() * 64)?;
    Ok(export)
}

/// An attribute, if the mesh has it.
fn moved(mesh: &Mesh, export: &Export<'_>, kind: Attribute, by: &Transform) -> Option<Vec<f32>> {
    let (width, narrow) =
        (mesh.attributes().find(|channel| channel.0 == kind)?.1, |vector: [f64; 3]| vector.map(|x| x as f32));
    let mut values = vec![0.0; export.vertex_count() * width];
    export.attribute(kind, &mut values, width).ok()?;
    match kind {
        _ if *by == Transform::IDENTITY => {}
        Attribute::Position => values.as_chunks_mut().0.iter_mut().for_each(|point| *point = narrow(by.point(*point))),
        Attribute::Normal => {
            values.as_chunks_mut().0.iter_mut().for_each(|normal| *normal = narrow(by.normal(*normal)))
        }
        Attribute::Tangent => values.as_chunks_mut().0.iter_mut().for_each(|tangent: &mut [f32; 4]| {
            let [x, y, z] = narrow(Transform::IDENTITY.normal(by.vector([tangent[0], tangent[1], tangent[2]])));
            *tangent = [x, y, z, tangent[3] * by.determinant().signum() as f32];
        }),
        _ => {}
    }
    Some(values)
}

fn wound(export: &mut Export<'_>, by: &Transform) -> PyResult<Vec<[u32; 3]>> {
    let mut triangles = vec![[0; 3]; export.index_count() / 3];
    export.indices(triangles.as_flattened_mut()).map_err(refused)?;
    if by.determinant() < 0.0 {
        triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
    }
    Ok(triangles)
}

/// For each face, its number in the uncut mesh, or -1.
pub fn sources(placed: &Placed) -> PyResult<Vec<i32>> {
    if placed.mesh.times_cut() == 0 {
        ask_for(4 * placed.mesh.triangle_count())?;
        return Ok((0..placed.mesh.triangle_count() as i32).collect());
    }
    let sources = prepared(&mut Exporter::new(), &placed.rigid()?)?.source_triangles();
    Ok(sources.iter().map(|source| source.map_or(-1, |triangle| triangle as i32)).collect())
}

pub struct Flat {
    /// For each name that was asked for.
    pub values: Vec<Option<Vec<f32>>>,
    pub indices: Vec<u32>,
}

/// In the world, less any far origin. An uncut mesh's faces are in the order that they were given in.
pub fn flatten(placed: &Placed, names: &[String]) -> PyResult<Flat> {
    let (mesh, mut exporter) = (placed.rigid()?, Exporter::new());
    let mut export = prepared(&mut exporter, &mesh)?;
    let mut triangles = wound(&mut export, &placed.to_world)?;
    if mesh.times_cut() == 0 {
        let sources = export.source_triangles().into_iter().flatten();
        sources.zip(triangles.clone()).for_each(|(source, corners)| triangles[source] = corners);
    }
    let values = |kind: Attribute| {
        let values = moved(&mesh, &export, kind, &placed.to_output()).filter(|_| placed.look.has(kind))?;
        Some(if kind == Attribute::Uv(0) {
            values.as_chunks().0.iter().flat_map(|uv| placed.look.python_uv(*uv)).collect()
        } else {
            values
        })
    };
    let values = names.iter().map(|name| attribute(name).map(values)).collect::<PyResult<_>>()?;
    Ok(Flat { values, indices: triangles.into_flattened() })
}

/// A rigid mesh with a transform in its vertices, and all its attributes and submeshes. Its UVs count as a file's.
pub fn rebuilt(placed: &Placed, by: &Transform) -> PyResult<Mesh> {
    let mesh = placed.mesh.try_baked().map_err(refused)?;
    let (mut exporter, is_from_python) = (Exporter::new(), !placed.look.has_file_uvs);
    let mut export = prepared(&mut exporter, &mesh)?;
    let mut channels: Vec<_> =
        mesh.attributes().filter_map(|(kind, width)| Some((kind, width, moved(&mesh, &export, kind, by)?))).collect();
    for (_, _, uvs) in channels.iter_mut().filter(|channel| is_from_python && channel.0 == Attribute::Uv(0)) {
        uvs.iter_mut().skip(1).step_by(2).for_each(|v| *v = 1.0 - *v);
    }
    let (triangles, counts) =
        (wound(&mut export, by)?, export.submeshes().iter().map(|range| range.len() / 3).collect::<Vec<_>>());
    let builder = Mesh::builder(channels[0].2.as_chunks().0, &triangles).submeshes(&counts);
    channels
        .iter()
        .fold(builder, |builder, (kind, width, values)| builder.attribute(*kind, *width, values))
        .build()
        .map_err(refused)
}
