//! Several meshes as one model.

use std::collections::BTreeMap;
use std::sync::Arc;

use meshblade::{Model, Transform};
use meshblade_io::far_origin;
use pyo3::prelude::*;

use crate::arrays::rebuilt;
use crate::interrupt::interruptibly;
use crate::look::Look;
use crate::placed::Placed;
use crate::refused;

fn joined(parts: &[(Placed, String)]) -> PyResult<Placed> {
    let bounds = parts.iter().map(|(part, _)| part.mesh.bounds().transformed(&part.to_world));
    let origin = bounds.reduce(|all, next| all.union(&next)).and_then(|bounds| far_origin(&bounds));
    let to_world = Transform::from_translation(origin.unwrap_or_default()).map_err(refused)?;
    let mut look = Look {
        has_file_uvs: parts.iter().any(|(part, _)| part.look.has_file_uvs || !is_plain(part)),
        lacks_normals: parts.iter().all(|(part, _)| part.look.lacks_normals),
        lacks_uvs: parts.iter().all(|(part, _)| part.look.lacks_uvs),
        ..Look::default()
    };
    let (mut builder, mut insides) = (Model::builder(), BTreeMap::new());
    for (part, name) in parts {
        let is_ready = is_plain(part) && part.look.has_file_uvs == look.has_file_uvs;
        let mesh = if is_ready { part.mesh.clone() } else { rebuilt(part, &Transform::IDENTITY)? };
        let first = look.parts.len();
        look.paints
            .extend(part.look.paints.range(..mesh.submesh_count()).map(|(at, paint)| (first + at, paint.clone())));
        insides.extend(part.look.inside_paints(&part.mesh).into_iter().map(|(at, paint)| (first + at, paint)));
        look.parts.resize(first + mesh.submesh_count(), name.clone());
        builder = builder.part(&mesh, part.to_world.then(&to_world.inverse()).map_err(refused)?);
    }
    let model = Placed { mesh: builder.build().map_err(refused)?.into(), to_world, look: Arc::new(look) };
    if insides.is_empty() { Ok(model) } else { model.with_only_insides(insides) }
}

/// A model takes it as it is: uncut, at rest, with no insides, and no model itself.
fn is_plain(Placed { mesh, look, .. }: &Placed) -> bool {
    mesh.times_cut() == 0 && mesh.pose().is_none() && look.parts.is_empty() && look.insides.is_empty()
}

/// Each part comes with its name.
#[pyfunction]
pub fn join(py: Python<'_>, parts: Vec<(Bound<'_, Placed>, String)>) -> PyResult<Placed> {
    let parts: Vec<_> = parts.into_iter().map(|(placed, name)| (placed.get().clone(), name)).collect();
    interruptibly(py, 10 * parts.iter().map(|(part, _)| part.mesh.triangle_count()).sum::<usize>(), move || {
        joined(&parts)
    })?
}
