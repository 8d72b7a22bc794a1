//! Closed meshes, prepared for carving.

mod facets;
mod polyhedron;
mod ready_made;
mod shells;

use std::fmt;
use std::sync::Arc;

pub(in crate::tools) use polyhedron::ToolVertexId;
pub(in crate::tools) use polyhedron::{Corner, FacetId, Polyhedron, ToolEdgeId, ToolTriangle, ToolTriangleId};

use crate::collections::{Id, bits};
use crate::error::Result;
use crate::math::vector::{to_f64, unit};
use crate::math::{Bounds, Transform};
use crate::mesh::{Mesh, triple};
use crate::tools::Shape;

/// A solid to carve with: any closed mesh, concave too. Prepare it once, and place it for each cut. A clone shares
/// everything.
///
/// Its outside is the front and its inside the back, so keeping the front leaves a hole, a bite or a wound.
///
/// ```
/// use meshblade::{CutOptions, Cutter, Pieces, Side, Tool};
///
/// # let cube = meshblade_testkit::shapes::cube().mesh();
/// let chisel = Tool::cuboid([1.0; 3])?;
/// let (mut cutter, mut pieces, mut options) = (Cutter::new(), Pieces::new(), CutOptions::default());
/// options.keep = Some(Side::Front);
/// cutter.cut(&cube, &chisel.at([1, 1, 1])?, &options, &mut pieces)?;
/// assert!((pieces[0].mesh.mass().volume() - 0.875).abs() < 1e-9);
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Clone)]
pub struct Tool {
    /// No two shells of one overlap. Each carves what the ones before it left.
    pub(in crate::tools) solids: Arc<[Polyhedron]>,
    bounds: Bounds,
}

impl Tool {
    /// From a closed mesh, as posed. Caps get its normals, and are flat if it has none. A mesh that is inside out is
    /// turned round, and one with an open edge is an [error](crate::Error::OpenTool) that names the edge.
    ///
    /// Shells may overlap, and their union is then carved away; each of them makes a back piece of its own.
    pub fn new(mesh: &Mesh) -> Result<Self> {
        let mesh = mesh.baked();
        let (data, mut triangles) = (&mesh.data, Vec::with_capacity(mesh.data.stored_count));
        for (cluster, live) in data.clusters.with_ids() {
            triangles.extend(bits(live.lanes).map(|lane| {
                data.triangle(cluster, lane).vertices.map(|vertex| Corner {
                    point: data.topology(vertex).point.raw(),
                    position: to_f64(triple(data.record(vertex), 0)),
                    normal: data.layout.normal.and_then(|offset| unit(to_f64(triple(data.record(vertex), offset)))),
                })
            }));
        }
        Self::from_triangles(triangles)
    }

    fn from_triangles(triangles: Vec<[Corner; 3]>) -> Result<Self> {
        let solids = shells::sort_into_solids(triangles)?;
        let bounds = solids.iter().fold(solids[0].bounds, |all, solid| all.union(&solid.bounds));
        Ok(Self { solids: solids.into(), bounds })
    }

    /// The shape that it is under a transform, which may stretch, shear and mirror it.
    pub fn placed(&self, to_world: &Transform) -> Shape {
        Shape::solid(self.clone(), *to_world)
    }

    /// The shape that it is with its origin at a point.
    pub fn at(&self, position: [impl Into<f64>; 3]) -> Result<Shape> {
        Ok(self.placed(&Transform::from_translation(position)?))
    }

    /// The box around it, in its own space.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }
}

/// Two are equal if one is a clone of the other.
impl PartialEq for Tool {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.solids, &other.solids)
    }
}

impl fmt::Debug for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tool").field("bounds", &self.bounds).finish_non_exhaustive()
    }
}
