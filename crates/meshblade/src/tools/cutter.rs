//! The cutter: the memory that cuts need, and the calls that choose a shape's tool.

use super::cells::CellTool;
use super::method::Request;
use super::plane::PlaneTool;
use super::solid::SolidTool;
use super::{CutOptions, Outcome, Outlines, Piece, Pieces, Report, Shape};
use crate::edit::{Edit, PieceBuilder};
use crate::error::Result;
use crate::math::Transform;
use crate::memory::Age;
use crate::mesh::{Exporter, Mesh};

/// Cuts meshes. Keep one for each thread: it holds scratch memory, and recycles that of the pieces that you drop,
/// so a warm cut of a rigid mesh allocates nothing. In a pose, each piece allocates its posed boxes. Strokes and
/// cells allocate a little too. Results do not depend on what it did before.
///
/// It keeps at most 16 MB of dropped pieces, and twice the pieces of its largest recent cut. What it has not needed
/// for 512 cuts is freed, but for a few megabytes. [`release_memory`](Self::release_memory) frees all at once.
///
/// ```
/// use meshblade::{CutOptions, Cutter, Outcome, Pieces, Plane};
///
/// # let cube = meshblade_testkit::shapes::cube().mesh();
/// let (mut cutter, mut pieces) = (Cutter::new(), Pieces::new());
/// let plane = Plane::new([1, 0, 0], 0.25)?;
/// assert_eq!(cutter.cut(&cube, &plane.into(), &CutOptions::default(), &mut pieces)?, Outcome::Cut);
/// assert!((pieces[0].mesh.mass().volume() - 0.75).abs() < 1e-9);
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Default)]
pub struct Cutter {
    pub(super) plane_tool: PlaneTool,
    pub(super) solid_tool: SolidTool,
    pub(super) cell_tool: CellTool,
    pub(super) edit: Edit,
    pub(super) builder: PieceBuilder,
    exporter: Exporter,
    /// What the planes or solids so far have left.
    pub(super) waiting: Vec<Piece>,
}

impl std::fmt::Debug for Cutter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Cutter").finish_non_exhaustive()
    }
}

/// Replaced positions say nothing of new vertices, so such a mesh is cut as a rigid one.
fn cuttable(mesh: &Mesh) -> Result<Mesh> {
    if mesh.pose().is_some_and(|pose| pose.replaces_positions()) { mesh.try_baked() } else { Ok(mesh.clone()) }
}

impl Cutter {
    /// A cutter that holds no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Frees its scratch memory, and what it has kept of dropped pieces. Pieces that you hold are not affected.
    pub fn release_memory(&mut self) {
        *self = Self::default();
    }

    /// Lets go of the memory that recent cuts have not needed.
    fn begin_cut(&mut self) {
        match self.builder.memory.begin_cut() {
            Age::Oversized => self.release_memory(),
            age => self.builder.pool.begin_cut(age == Age::PeriodEnded),
        }
    }

    /// Cuts a mesh with a shape in the mesh's own space, and replaces the contents of `pieces`.
    /// Any mesh can be cut: an error is a bad option, or [`Error::OutOfMemory`](crate::Error::OutOfMemory), after which
    /// there are no pieces.
    pub fn cut(&mut self, mesh: &Mesh, shape: &Shape, options: &CutOptions, pieces: &mut Pieces) -> Result<Outcome> {
        self.cut_placed(mesh, &Transform::IDENTITY, shape, options, pieces)
    }

    /// As [`cut`](Self::cut), with the shape in the world, and the mesh placed there by `to_world`.
    /// The pieces are in the mesh's own space, so the same transform places them.
    pub fn cut_placed(
        &mut self,
        mesh: &Mesh,
        to_world: &Transform,
        shape: &Shape,
        options: &CutOptions,
        pieces: &mut Pieces,
    ) -> Result<Outcome> {
        options.check()?;
        pieces.clear();
        self.begin_cut();
        let outcome = cuttable(mesh)
            .and_then(|mesh| (shape.1.cut)(self, Request { mesh: &mesh, to_world, shape, options }, pieces));
        outcome.inspect_err(|_| {
            pieces.clear();
            self.release_memory();
        })
    }

    pub(crate) fn count_vertices(&mut self, mesh: &Mesh) -> Result<usize> {
        Ok(self.exporter.try_prepare(mesh)?.vertex_count())
    }

    /// Replaces `outlines` with where the shape would cut the mesh, and builds no pieces.
    /// `to_world` places the mesh in the shape's space, and the outlines are in the mesh's.
    pub fn section(
        &mut self,
        mesh: &Mesh,
        to_world: &Transform,
        shape: &Shape,
        options: &CutOptions,
        outlines: &mut Outlines,
    ) -> Result<Report> {
        options.check()?;
        outlines.clear();
        self.begin_cut();
        (shape.1.section)(self, Request { mesh: &cuttable(mesh)?, to_world, shape, options }, outlines)
    }
}
