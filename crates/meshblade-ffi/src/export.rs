//! Into the caller's buffers.

use std::cell::RefCell;
use std::ffi::c_void;

use meshblade::Exporter;

use crate::handles::{self, MeshbladeMesh};
use crate::pointers::{growing, read, room, slice, slice_mut, write};
use crate::status::{MeshbladeStatus, guard, invalid, reserve};
use crate::streams::MeshbladeStream;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeSizes {
    pub size: u32,
    pub vertex_count: u32,
    pub index_count: u32,
    pub submesh_count: u32,
}
growing!(MeshbladeSizes, submesh_count: u32);

/// The buffers that an export fills. Any may be left out.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeExport {
    pub size: u32,
    /// Bytes in an index: 2, for up to 65,535 vertices, or 4. 0 writes none.
    pub index_size: u32,
    pub indices: *mut c_void,
    pub index_capacity: usize,
    /// Each has the width that the mesh was built with. Bytes between its vertices are left alone.
    pub streams: *const MeshbladeStream,
    pub stream_count: usize,
    /// Where each submesh's indices end.
    pub submesh_ends: *mut u32,
    pub submesh_capacity: usize,
    /// Positions are written relative to this point, such as the centre of mass.
    pub pivot: [f64; 3],
}
growing!(MeshbladeExport, pivot: [f64; 3]);

thread_local! {
    static SCRATCH: RefCell<(Exporter, Vec<f32>)> = RefCell::default();
}

pub(crate) fn release_scratch() {
    SCRATCH.take();
}

/// The sizes that an export needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_mesh_sizes(mesh: MeshbladeMesh, sizes: *mut MeshbladeSizes) -> MeshbladeStatus {
    guard(|| {
        let mesh = handles::mesh(mesh)?;
        let vertex_count =
            SCRATCH.with_borrow_mut(|scratch| scratch.0.try_prepare(&mesh).map(|export| export.vertex_count()))? as u32;
        let (index_count, submesh_count) = (3 * mesh.triangle_count() as u32, mesh.submesh_count() as u32);
        write(sizes, MeshbladeSizes { size: 0, vertex_count, index_count, submesh_count }, "sizes")
    })
}

/// Writes a mesh's arrays. A posed mesh gives its rest shape with its skin and morphs; bake it for the posed shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_mesh_export(
    mesh: MeshbladeMesh,
    buffers: *const MeshbladeExport,
) -> MeshbladeStatus {
    guard(|| {
        let (mesh, to) = (handles::mesh(mesh)?, read(buffers, "buffers")?);
        SCRATCH.with_borrow_mut(|(exporter, values)| {
            let mut export = exporter.try_prepare(&mesh)?.about(to.pivot);
            let (vertices, indices) = (export.vertex_count(), export.index_count());
            for stream in slice(to.streams, to.stream_count, "streams")? {
                let (attribute, width) = (stream.kind()?, stream.width as usize);
                if !mesh.attributes().any(|channel| channel == (attribute, width)) {
                    return Err(invalid(format!("the mesh has no {attribute} with a width of {width}")));
                } else if let Some((floats, stride)) = stream.floats(vertices)? {
                    export.attribute(attribute, floats, stride)?;
                } else {
                    values.clear();
                    reserve(values, vertices * width)?;
                    values.resize(vertices * width, 0.0);
                    export.attribute(attribute, values, width)?;
                    stream.write(values)?;
                }
            }
            match to.index_size {
                0 => {}
                2 => export.short_indices(slice_mut(to.indices.cast(), to.index_capacity.min(indices), "indices")?)?,
                4 => export.indices(slice_mut(to.indices.cast(), to.index_capacity.min(indices), "indices")?)?,
                _ => return Err(invalid("`index_size` must be 0, 2 or 4")),
            }
            if !to.submesh_ends.is_null() {
                room(mesh.submesh_count(), to.submesh_capacity, "submesh_ends")?;
                let ends = slice_mut(to.submesh_ends, mesh.submesh_count(), "submesh_ends")?;
                ends.iter_mut().zip(export.submeshes()).for_each(|(end, range)| *end = range.end as u32);
            }
            Ok(())
        })
    })
}
