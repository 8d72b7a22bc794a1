//! How each branch of a mesh's tree looks from afar, for the winding numbers of an open mesh: like one flat patch, at
//! the middle of its area (Barill and others, "Fast Winding Numbers for Soups and Clouds", 2018).

use super::Mesh;
use crate::bvh::{Leaf, WIDTH};
use crate::collections::{IdVec, bits};
use crate::error::Result;
use crate::ids::ClusterId;
use crate::math::triangle::centroid;
use crate::math::vector::{Vec3, add, area_vector, largest, length, scale, to_f64};
use crate::memory::{ask_for, bytes};

/// The patches of a node's children or a cluster's leaves, by axis and lane. An unused lane has no area.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Dipoles {
    pub centers: [[f32; WIDTH]; 3],
    pub area_vectors: [[f32; WIDTH]; 3],
}

pub struct DipoleTree {
    pub nodes: Vec<Dipoles>,
    pub clusters: IdVec<ClusterId, Dipoles>,
    /// Areas count in squares of this width, which keeps them within f32.
    pub unit: f64,
}

/// Sums over some triangles.
#[derive(Clone, Copy, Default)]
struct Patch {
    area: f64,
    area_vector: Vec3,
    /// Of each centroid times its area.
    moment: Vec3,
}

impl Patch {
    fn of_leaf(leaf: &Leaf, lanes: u8) -> Self {
        bits(lanes.into()).map(|lane| leaf.get(lane).map(to_f64)).fold(Self::default(), |sum, corners| {
            let area_vector = scale(area_vector(corners), 0.5);
            let area = length(area_vector);
            sum.and(Self { area, area_vector, moment: scale(centroid(corners), area) })
        })
    }

    fn and(self, other: Self) -> Self {
        let (area_vector, moment) = (add(self.area_vector, other.area_vector), add(self.moment, other.moment));
        Self { area: self.area + other.area, area_vector, moment }
    }
}

/// Gives the patches their lanes, and returns their sum too.
fn gather(patches: impl Iterator<Item = Patch>, unit: f64) -> (Dipoles, Patch) {
    let (mut dipoles, mut sum) = (Dipoles::default(), Patch::default());
    for (lane, patch) in patches.enumerate().filter(|(_, patch)| patch.area > 0.0) {
        for k in 0..3 {
            dipoles.centers[k][lane] = (patch.moment[k] / patch.area) as f32;
            dipoles.area_vectors[k][lane] = (patch.area_vector[k] / (unit * unit)) as f32;
        }
        sum = sum.and(patch);
    }
    (dipoles, sum)
}

impl DipoleTree {
    fn of(mesh: &Mesh) -> Self {
        let unit = largest(mesh.bounds().size());
        let (clusters, cluster_sums): (Vec<_>, Vec<_>) = (mesh.data.clusters.with_ids())
            .map(|(id, live)| {
                let leaves = mesh.geometry(id).1.iter().zip(live.lanes.to_le_bytes());
                gather(leaves.map(|(leaf, lanes)| Patch::of_leaf(leaf, lanes)), unit)
            })
            .unzip();
        let (mut nodes, mut node_sums) = (Vec::new(), Vec::new());
        for node in mesh.nodes() {
            let children = node.children[..node.len()].iter();
            let patches = children.map(|child| if child.is_item() { &cluster_sums } else { &node_sums }[child.index()]);
            let (dipoles, sum) = gather(patches, unit);
            nodes.push(dipoles);
            node_sums.push(sum);
        }
        Self { nodes, clusters: clusters.into_iter().collect(), unit }
    }
}

impl Mesh {
    /// As posed. The first call takes a step for each triangle.
    pub(crate) fn dipoles(&self) -> Result<&DipoleTree> {
        let cache = self.posed.as_ref().map_or(&self.data.dipoles, |posed| &posed.dipoles);
        cache.get_or_try_init(|| {
            self.ask_to_skin()?;
            ask_for(bytes(self.data.clusters.len() + self.data.nodes.len(), 4 * size_of::<Dipoles>()))?;
            Ok(Box::new(DipoleTree::of(self)))
        })
    }
}
