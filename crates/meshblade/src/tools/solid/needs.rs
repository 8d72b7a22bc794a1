//! The most memory that the solid tool's stages can need, which is known better as they go.

use super::near::Near;
use super::{Polyhedron, SolidCut};
use crate::bvh::{Child, for_each_item};
use crate::collections::Id;
use crate::error::Result;
use crate::ids::ClusterId;
use crate::math::Aabb;
use crate::memory::{MemoryUse, Stage, ask_for, bytes};
use crate::mesh::{Mesh, SKINNED_CLUSTER_BYTES};

/// The bytes of the stages so far.
pub(super) struct Needs(u64);

impl Needs {
    /// The search looks at no more than the clusters within the tool's bounds.
    pub fn for_search(mesh: &Mesh, tool: &Polyhedron, bounds: &Aabb, memory: &mut MemoryUse) -> Result<Self> {
        let (data, mut clusters, mut triangles) = (&mesh.data, 0, 0);
        if mesh.pose().is_some() {
            ask_for(data.pose_bytes())?;
        }
        let is_within = |other: &Aabb| other.overlaps(bounds).then_some(0.0);
        for_each_item(mesh.nodes(), Child::last_of(mesh.nodes()), &is_within, 0.0, |cluster| {
            clusters += 1;
            triangles += data.clusters[ClusterId::new(cluster)].lanes.count_ones() as usize;
            0.0
        });
        if mesh.pose().is_some() {
            ask_for(bytes(clusters, SKINNED_CLUSTER_BYTES))?;
        }
        let for_mesh = bytes(triangles, 500) + bytes(data.clusters.len(), 64) + bytes(data.point_end().index(), 16);
        let mut needs = Self(0);
        needs.add(for_mesh + bytes(tool.triangles.len(), 1000), memory)?;
        Ok(needs)
    }

    /// Each pair of triangles may give a segment.
    pub fn add_pairs(&mut self, near: &Near, memory: &mut MemoryUse) -> Result<()> {
        self.add(bytes(near.triangles.len(), 400) + bytes(near.pair_count(), 150), memory)
    }

    pub fn add_segments(&mut self, mesh: &Mesh, count: usize, memory: &mut MemoryUse) -> Result<()> {
        self.add(bytes(count, 2000 + 24 * mesh.data.layout.stride), memory)
    }

    /// Each body may have all of the tool's surface as its cap.
    pub fn add_caps(&mut self, cut: &SolidCut<'_>, bodies: usize, memory: &mut MemoryUse) -> Result<()> {
        let for_depth = if cut.depth_spacing.is_some() { super::stretches::MOST_PARTS_IN_ALL } else { 0 };
        self.add(bytes(bodies, 400) * cut.polyhedron.triangles.len() as u64 + bytes(for_depth, 800), memory)
    }

    fn add(&mut self, bytes: u64, memory: &mut MemoryUse) -> Result<()> {
        self.0 += bytes;
        memory.reuse(Stage::Tool, self.0)
    }
}
