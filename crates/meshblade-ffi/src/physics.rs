//! Mass, bodies and hulls.

use meshblade::{Mass, Motion, ParentBody, PieceBody};

use crate::handles::{self, MeshbladeCutter, MeshbladeMesh, with_cutter};
use crate::pointers::{fill, growing, place, read, slice_mut, transform, write};
use crate::status::{MeshbladeStatus, choose, guard, invalid};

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

/// The rigid body that was cut, in the world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeParentBody {
    pub size: u32,
    /// It must be 0.
    pub reserved: u32,
    /// It is shared by volume, among all the pieces, dropped ones too, and `other_volume`. With 0, `density` is used.
    pub mass: f64,
    /// Of any meshes that the body has beside the one that was cut.
    pub other_volume: f64,
    pub density: f64,
    /// A point of the body, the velocity of that point, and the body's spin in radians for each unit of time.
    pub center: [f64; 3],
    pub linear: [f64; 3],
    pub angular: [f64; 3],
    /// The speed at which pieces part.
    pub push_speed: f64,
}
growing!(MeshbladeParentBody, push_speed: f64);

/// What a physics engine needs to set a piece going, in the world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladePieceBody {
    pub size: u32,
    pub reserved: u32,
    pub mass: f64,
    /// As in MeshbladeMass, at the body's density.
    pub moments: [f64; 3],
    pub rotation: [f64; 4],
    /// Its centre of mass, the velocity of that point, and its spin.
    pub center: [f64; 3],
    pub linear: [f64; 3],
    pub angular: [f64; 3],
}
growing!(MeshbladePieceBody, angular: [f64; 3]);

/// One piece's share of its parent's mass and motion. A scene's piece has one once it is committed to the scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_cutter_body(
    cutter: MeshbladeCutter,
    index: usize,
    parent: *const MeshbladeParentBody,
    body: *mut MeshbladePieceBody,
) -> MeshbladeStatus {
    guard(|| {
        let given = read(parent, "parent")?;
        choose(&[()], given.reserved, "value of `reserved`")?;
        if ![given.mass, given.other_volume, given.density].iter().all(|amount| *amount >= 0.0) {
            return Err(invalid("the parent's mass, other volume or density is negative, or NaN"));
        }
        let (mass, push, cut_volume) = with_cutter(cutter, |workshop| workshop.results.piece_in_world(index))?;
        let motion = Motion { center: given.center, linear: given.linear, angular: given.angular };
        let parent = ParentBody::new(given.density, motion).weighing(given.mass, cut_volume + given.other_volume);
        let PieceBody { mass, moments, rotation, motion, .. } = parent.piece(&mass, push, given.push_speed);
        let Motion { center, linear, angular } = motion;
        write(
            body,
            MeshbladePieceBody { size: 0, reserved: 0, mass, moments, rotation, center, linear, angular },
            "body",
        )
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

/// One of the hulls that cover a mesh.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeCollider {
    pub point_count: u32,
    pub index_count: u32,
    /// Three numbers for each of up to 64 points.
    pub points: [f32; 192],
    pub indices: [u32; 384],
}

/// At most `limit` convex hulls (1 to 256) that together cover it, as posed. `colliders` has room for that many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_mesh_colliders(
    mesh: MeshbladeMesh,
    limit: usize,
    colliders: *mut MeshbladeCollider,
    count: *mut usize,
) -> MeshbladeStatus {
    guard(|| {
        let hulls = handles::mesh(mesh)?.colliders(limit)?;
        *place(count, "count")? = hulls.len();
        for (out, hull) in slice_mut(colliders, hulls.len(), "colliders")?.iter_mut().zip(&hulls) {
            let (points, indices) = (hull.points.as_flattened(), hull.triangles.as_flattened());
            (out.point_count, out.index_count) = (hull.points.len() as u32, indices.len() as u32);
            out.points[..points.len()].copy_from_slice(points);
            out.indices[..indices.len()].copy_from_slice(indices);
        }
        Ok(())
    })
}
