//! Whether two places of a skinned mesh move together.

use crate::ids::VertexId;
use crate::mesh::MeshData;

/// Joints that are kept for a place. Any more have next to no weight.
const MOST_JOINTS: usize = 8;
/// Two places move together when they have this much of their weight on the same joints.
const SHARED_WEIGHT: f32 = 0.1;

/// The joints that move some vertices, with their mean weights.
#[derive(Clone, Copy, Default)]
pub struct Influences {
    weights: [(usize, f32); MOST_JOINTS],
    len: usize,
}

impl Influences {
    pub fn of(data: &MeshData, vertices: impl ExactSizeIterator<Item = VertexId>) -> Self {
        let (mut all, share) = (Self::default(), 1.0 / vertices.len() as f32);
        for (joint, weight) in vertices.flat_map(|vertex| data.layout.influences(data.record(vertex))) {
            let at = all.listed().iter().position(|entry| entry.0 == joint).unwrap_or(all.len);
            if at < MOST_JOINTS {
                all.weights[at] = (joint, all.weights[at].1 + weight * share);
                all.len = all.len.max(at + 1);
            }
        }
        all
    }

    fn listed(&self) -> &[(usize, f32)] {
        &self.weights[..self.len]
    }

    pub fn strongest_joint(&self) -> usize {
        self.listed().iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |entry| entry.0)
    }

    /// With no skin, everything does.
    pub fn moves_with(&self, other: &Self) -> bool {
        let weight_in_other =
            |joint: usize| other.listed().iter().find(|entry| entry.0 == joint).map_or(0.0, |entry| entry.1);
        self.len == 0
            || self.listed().iter().map(|(joint, weight)| weight.min(weight_in_other(*joint))).sum::<f32>()
                >= SHARED_WEIGHT
    }
}
