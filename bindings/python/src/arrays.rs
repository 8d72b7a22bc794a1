//! A mesh's arrays, moved to another space.

use meshblade::{Arrays, Attribute, Exporter, Mesh, Transform};
use pyo3::prelude::*;

use crate::{Placed, attribute, refused};

pub struct Flat {
    /// For each name that was asked for.
    pub values: Vec<Option<Vec<f32>>>,
    pub indices: Vec<u32>,
    /// For each face, its number in the uncut mesh, or -1.
    pub sources: Vec<i32>,
}

fn moved(arrays: &Arrays, kind: Attribute, by: &Transform) -> Option<Vec<f32>> {
    let (own, narrow) = (arrays.attribute(kind)?, |vector: [f64; 3]| vector.map(|x| x as f32));
    Some(match kind {
        _ if *by == Transform::IDENTITY => own.into(),
        Attribute::Position => own.as_chunks().0.iter().flat_map(|own| narrow(by.point(*own))).collect(),
        Attribute::Normal => own.as_chunks().0.iter().flat_map(|own| narrow(by.normal(*own))).collect(),
        Attribute::Tangent => {
            let tangent = |&[x, y, z, sign]: &[f32; 4]| {
                let [x, y, z] = narrow(Transform::IDENTITY.normal(by.vector([x, y, z])));
                [x, y, z, sign * by.determinant().signum() as f32]
            };
            own.as_chunks().0.iter().flat_map(tangent).collect()
        }
        _ => own.into(),
    })
}

fn wound(arrays: &Arrays, by: &Transform) -> Vec<[u32; 3]> {
    let triangles = arrays.indices().as_chunks().0;
    if by.determinant() < 0.0 { triangles.iter().map(|&[a, b, c]| [a, c, b]).collect() } else { triangles.into() }
}

/// In the world. An uncut mesh's faces are in the order that they were given in.
pub fn flatten(own: &Placed, names: &[String]) -> PyResult<Flat> {
    let (mesh, mut exporter, mut arrays) = (own.rigid(), Exporter::new(), Arrays::default());
    let mut export = exporter.prepare(&mesh);
    export.fill(&mut arrays);
    let mut sources: Vec<_> = export.source_triangles().iter().map(|own| own.map_or(-1, |own| own as i32)).collect();
    let mut triangles = wound(&arrays, &own.to_world);
    if mesh.times_cut() == 0 {
        sources.iter().zip(triangles.clone()).for_each(|(source, corners)| triangles[*source as usize] = corners);
        sources = (0..sources.len() as i32).collect();
    }
    // A loaded mesh has normals and UVs for its caps' sake, even where its file had none.
    let is_given = |kind| {
        own.origin
            .as_ref()
            .is_none_or(|(model, at)| (0..mesh.cap_submesh()).any(|submesh| model.objects()[*at].has(submesh, kind)))
    };
    let values = |kind: Attribute| {
        let values = moved(&arrays, kind, &own.to_world).filter(|_| kind == Attribute::Position || is_given(kind))?;
        Some(if kind == Attribute::Uv(0) {
            values.as_chunks().0.iter().flat_map(|uv| own.own_uv(*uv)).collect()
        } else {
            values
        })
    };
    let values = names.iter().map(|name| attribute(name).map(values)).collect::<PyResult<_>>()?;
    Ok(Flat { values, indices: triangles.into_flattened(), sources })
}

/// A rigid mesh with a transform in its vertices, and all its attributes and submeshes.
pub fn rebuilt(own: &Placed, by: &Transform) -> PyResult<Mesh> {
    let mesh = own.mesh.baked();
    let (arrays, is_from_python) = (mesh.to_arrays(), own.origin.is_none());
    let mut channels: Vec<_> =
        mesh.attributes().filter_map(|(kind, width)| Some((kind, width, moved(&arrays, kind, by)?))).collect();
    for (_, _, uvs) in channels.iter_mut().filter(|own| is_from_python && own.0 == Attribute::Uv(0)) {
        uvs.iter_mut().skip(1).step_by(2).for_each(|v| *v = 1.0 - *v);
    }
    let (triangles, counts) =
        (wound(&arrays, by), arrays.submeshes().iter().map(|range| range.len() / 3).collect::<Vec<_>>());
    let builder = Mesh::builder(channels[0].2.as_chunks().0, &triangles).submeshes(&counts);
    channels
        .iter()
        .fold(builder, |builder, (kind, width, values)| builder.attribute(*kind, *width, values))
        .build()
        .map_err(refused)
}
