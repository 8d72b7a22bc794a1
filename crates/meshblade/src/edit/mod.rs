//! From an [`Edit`] to pieces. This is the seam: a tool writes an edit, and nothing here knows what the tool was.
//!
//! ```text
//! Edit --caps--> Edit --islands--> each piece's triangles --assemble--> meshes, from the pool
//! ```
//!
//! `links` prepares for `islands`, once for each mesh. `decal` makes no pieces, and is here since it blends vertices too.

mod assemble;
mod blend;
mod caps;
mod decal;
mod islands;
mod links;
mod needs;
mod prune;
mod push;
mod vertices;

pub(crate) use blend::Blend;
pub use caps::{Cap, CapUv};
pub(crate) use caps::{CapPatch, CapTriangle, Caps, Curvature, ToolFace};
pub use decal::{Decal, DecalBox};
pub(crate) use links::links_of;
pub(crate) use needs::ask_for_links;
pub(crate) use vertices::{CutPoint, CutPoints, NewVertices};

use std::sync::Arc;

use self::assemble::{Assembler, Inheritance};
use self::caps::CapWriter;
use self::islands::Islands;
use crate::collections::{IdVec, bits};
use crate::error::Result;
use crate::ids::{ClusterId, VertexId};
use crate::math::vector::{Vec3, scale};
use crate::math::{BySide, Side, Transform};
use crate::memory::{MemoryUse, Stage};
use crate::mesh::{ClusterMask, Face, Mesh, Pool, add_edge_hashes};

/// For each of a mesh's clusters, the triangles that each side keeps as they are.
pub(crate) type KeptTriangles = IdVec<ClusterId, BySide<u64>>;

/// What a tool does to one mesh, in that mesh's space.
#[derive(Default)]
pub(crate) struct Edit {
    /// A triangle that neither side keeps is gone. One that both keep reaches from one to the other, beyond the tool.
    pub kept: KeptTriangles,
    pub vertices: NewVertices,
    /// The fragments of the triangles that are gone. The caps are added to them after the seam.
    pub triangles: BySide<Vec<NewTriangle>>,
    pub caps: Caps,
    /// The tool runs between the two sides everywhere, so that no piece has some of both.
    pub parts_sides: bool,
    /// The tool knows that each side of a connected mesh is connected too, which spares the search for islands.
    pub leaves_sides_connected: bool,
    /// The tool has a thickness, so that both faces of a cut may be on the front.
    pub leaves_a_gap: bool,
    /// The way in which the front should move off, in the world. The back moves the other way. With none, each piece
    /// moves away from its own caps.
    pub push: Option<Vec3>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct NewTriangle {
    pub vertices: [VertexId; 3],
    pub face: Face,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// What is left of one of the mesh's triangles.
    Surface,
    /// It lies in a flat tool, as that one's caps do. What has no other triangles has no thickness.
    Flush,
    CurvedCap,
}

/// How an edit's triangles become pieces. Distances are in the mesh's units.
#[derive(Clone, Copy, Default)]
pub(crate) struct PieceOptions {
    pub cap: Option<Cap>,
    /// It gives the depth of caps its unit.
    pub to_world: Transform,
    /// A piece for each part that would fall apart, and not for each side.
    pub seeks_islands: bool,
    /// Separate shells that come this near stay in one island.
    pub contact: f64,
    /// Pieces that are wholly on the other side are not built.
    pub keep: Option<Side>,
}

/// What goes to one piece.
struct PieceTriangles<'a> {
    /// In the order of their clusters.
    old: &'a [ClusterMask],
    new: &'a [NewTriangle],
    /// `None` when it has some of both.
    side: Option<Side>,
    /// 1 if it moves off as the front does, -1 as the back does, and 0 if it has as much cap of each.
    push_sign: i8,
    /// It is known to be one part by its point ids.
    is_connected: bool,
}

pub(crate) struct BuiltPiece {
    pub mesh: Mesh,
    pub side: Option<Side>,
    pub push: Vec3,
}

/// The stages after the seam, with their scratch memory.
#[derive(Default)]
pub(crate) struct PieceBuilder {
    cap_writer: CapWriter,
    islands: Islands,
    assembler: Assembler,
    pub pool: Pool,
    pub memory: MemoryUse,
}

impl PieceBuilder {
    /// Gives each piece of an edit to `emit`, those in front first. If memory runs out, it has given only some.
    pub fn build(
        &mut self,
        mesh: &Mesh,
        edit: &mut Edit,
        options: &PieceOptions,
        mut emit: impl FnMut(BuiltPiece),
    ) -> Result<()> {
        let (Self { cap_writer, islands, assembler, pool, memory }, parent) = (self, &mesh.data);
        let sides_are_connected = parent.is_connected && edit.leaves_sides_connected;
        let seeks_islands = options.seeks_islands && !sides_are_connected;
        let mut inheritance =
            Inheritance { cap: options.cap, uncut: parent.uncut.clone(), links: parent.links.inherited.clone() };
        if seeks_islands {
            needs::prepare_neighbours(parent)?;
        }
        if seeks_islands && !parent.is_one_shell {
            ask_for_links(parent)?;
            inheritance.links = Some(links_of(parent, options.contact));
        }
        memory
            .reuse(Stage::CapsAndIslands, needs::caps_and_islands(parent, edit, options.cap.as_ref(), seeks_islands))?;
        if let Some(cap) = &options.cap {
            if matches!(cap.uv, CapUv::Depth(_)) {
                inheritance.uncut.get_or_insert_with(|| Arc::clone(parent));
            }
            cap_writer.write_caps(mesh, edit, cap, &options.to_world, inheritance.uncut.as_ref().unwrap_or(parent));
            debug_assert!(!mesh.is_closed() || edit.keeps_boundary(mesh), "an edit must leave a closed mesh closed");
        }
        let mut outcome = Ok(());
        let build = |triangles: PieceTriangles<'_>| {
            let is_unwanted = options.keep.is_some_and(|keep| triangles.side == Some(keep.opposite()));
            if is_unwanted || outcome.is_err() || (triangles.old.is_empty() && triangles.new.is_empty()) {
                return;
            }
            outcome =
                assembler.assemble(mesh, &edit.vertices, &triangles, &inheritance, pool, memory).and_then(|data| {
                    debug_assert!(data.is_well_formed());
                    debug_assert!(data.closed.get() != Some(true) || data.has_no_open_edge(), "a piece must be closed");
                    if mesh.pose().is_some() {
                        memory.take(data.pose_bytes())?;
                    }
                    if data.drawn_count > 0 {
                        let push = match edit.push {
                            Some(push) => scale(push, triangles.push_sign.into()),
                            None => push::away_from_caps(mesh, &edit.vertices, triangles.new, &options.to_world),
                        };
                        emit(BuiltPiece { mesh: Mesh::with_pose_of(data, mesh), side: triangles.side, push });
                    }
                    Ok(())
                });
        };
        if seeks_islands {
            islands.share_by_island(mesh, edit, inheritance.links.as_deref(), build);
        } else {
            islands.share_by_side(edit, sides_are_connected, build);
        }
        outcome
    }
}

impl Edit {
    /// The new triangles of both sides.
    pub fn all_triangles(&self) -> impl Iterator<Item = &NewTriangle> {
        self.triangles.front().iter().chain(self.triangles.back())
    }

    /// Whether the new triangles have the same open edges as those that they replace.
    fn keeps_boundary(&self, mesh: &Mesh) -> bool {
        let points = |vertices: [VertexId; 3]| vertices.map(|vertex| self.vertices.topology(mesh, vertex).point);
        let gone = mesh.data.clusters.with_ids().flat_map(|(id, live)| {
            bits(live.lanes & !self.kept[id].either()).map(move |lane| mesh.data.triangle(id, lane))
        });
        gone.map(|triangle| points(triangle.vertices)).fold(0, add_edge_hashes)
            == self.all_triangles().map(|triangle| points(triangle.vertices)).fold(0, add_edge_hashes)
    }
}

#[cfg(test)]
mod tests;
