//! The ids that several layers share.

use crate::collections::id_type;

id_type! {
    /// A vertex: one record of attributes. A piece's new vertices continue from those that it shares with its parent.
    VertexId,
    /// A point of the surface. Vertices that differ only in how they look, as across a UV seam, have one point.
    PointId,
    /// A part of the source mesh that is connected by its points. Pieces keep their source's shells.
    ShellId,
    /// A shell's place among those that a mesh's links know, which unlike its id is small.
    ShellNumber,
    /// A triangle of the source mesh that touches another shell.
    ContactTriangleId,
    /// A place in a mesh's list of live clusters.
    ClusterId,
    /// A point of one cut, where the tool meets the surface.
    CutPointId,
}
