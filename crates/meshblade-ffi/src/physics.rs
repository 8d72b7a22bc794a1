//! Mass and hulls.

use meshblade::Mass;

use crate::handles::{self, MeshbladeMesh};
use crate::pointers::{fill, place, transform};
use crate::status::{MeshbladeStatus, guard};

/// At density 1.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeMass {
    /// Negative for a mesh that is inside out, and an estimate for an open one.
    pub volume: f64,
    pub center: [f64; 3],
    /// The principal moments of inertia, and the rotation (x, y, z, w) that takes the x, y and z axes to their axes.
    pub moments: [f64; 3],
    pub rotation: [f64; 4],
}

impl From<&Mass> for MeshbladeMass {
    fn from(mass: &Mass) -> Self {
        let (moments, rotation) = mass.principal();
        Self { volume: mass.volume(), center: mass.center(), moments, rotation }
    }
}

/// Its mass as posed, and as placed by a matrix with any scale.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_mesh_mass(
    mesh: MeshbladeMesh,
    matrix: *const f64,
    mass: *mut MeshbladeMass,
) -> MeshbladeStatus {
    guard(|| {
        *place(mass, "mass")? = (&handles::mesh(mesh)?.mass().transformed(&transform(matrix)?)).into();
        Ok(())
    })
}

/// Its convex hull, with at most `limit` points (4 to 4,096; Unity takes 129). `points` has room for 3 * limit
/// numbers, and `indices`, which may be null, for 6 * limit. The counts are of points and of indices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_mesh_hull(
    mesh: MeshbladeMesh,
    limit: usize,
    points: *mut f32,
    point_count: *mut usize,
    indices: *mut u32,
    index_count: *mut usize,
) -> MeshbladeStatus {
    guard(|| {
        let hull = handles::mesh(mesh)?.hull(limit)?;
        fill(&hull.points, points.cast(), limit, point_count, "points")?;
        if indices.is_null() && index_count.is_null() {
            Ok(())
        } else {
            fill(hull.triangles.as_flattened(), indices, 6 * limit, index_count, "indices")
        }
    })
}
