//! The most memory that the stages between an edit and its assembly can need, with the room that growing vectors
//! leave spare.

use super::{Cap, CapUv, Edit};
use crate::collections::Id;
use crate::error::Result;
use crate::memory::{ask_for, bytes};
use crate::mesh::{MeshData, Neighbours};

/// The inner points that mapping depth may add to each cap, and to all of one cut's caps.
const DEPTH_POINTS: (usize, usize) = (150, 50_000);

pub(super) fn caps_and_islands(parent: &MeshData, edit: &Edit, cap: Option<&Cap>, seeks_islands: bool) -> u64 {
    let has_depth = cap.is_some_and(|cap| matches!(cap.uv, CapUv::Depth(_)));
    let inner_points = if has_depth { DEPTH_POINTS.0 * edit.caps.list.len() + DEPTH_POINTS.1 } else { 0 };
    let cap_points = edit.caps.points.len() + inner_points;
    let triangles = edit.triangles.front().len() + edit.triangles.back().len() + 2 * cap_points;
    let islands = bytes(triangles, 100) + bytes(parent.stored_count, 24) + bytes(parent.point_end().index(), 16);
    bytes(cap_points, 100 + 16 * parent.layout.stride)
        + bytes(triangles, 64)
        + bytes(parent.clusters.len(), 64)
        + if seeks_islands { islands } else { 0 }
}

/// Works out a built block's neighbours, if this is its first search for islands.
pub(super) fn prepare_neighbours(parent: &MeshData) -> Result<()> {
    let block = &parent.blocks[0];
    if block.origin.is_some() && block.neighbours.get().is_none() {
        ask_for(bytes(block.triangle_count, 48) + bytes(block.point_end.index(), 12))?;
        Neighbours::of(block);
    }
    Ok(())
}

/// Checks that there is the memory to find a mesh's links, unless it has them. Their number has no useful bound, so a
/// small mesh is taken to have shells that overlap everywhere, and a large one to have few that do.
pub(crate) fn ask_for_links(data: &MeshData) -> Result<()> {
    let contacts = bytes(data.stored_count, 1200).min(32 << 20);
    if data.links.is_empty() { ask_for(bytes(data.stored_count, 400) + contacts) } else { Ok(()) }
}
