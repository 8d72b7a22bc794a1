//! Bounds that hold in every pose. A skinned point is a weighted mean of its joints' images of it, so it lies in the
//! box around the images of those joints' rest boxes.

use super::Pose;
use crate::geometry::vector::{add, scale, sub, wide};
use crate::geometry::{Aabb, Bounds};
use crate::mesh::{Layout, MeshData, Part, triple};

/// What bounds some vertices.
#[derive(Default)]
pub struct Reach {
    /// Each joint that moves them, with the box of those that it moves. With no skin, joint 0 has them all.
    joints: Vec<(u32, Aabb)>,
    /// For each of the layout's morph targets, the largest delta along each axis.
    deltas: Vec<[f32; 3]>,
}

/// A reach for each cluster of a block.
pub struct ClusterReach(Vec<Reach>);

impl Reach {
    fn new(layout: &Layout) -> Self {
        Self { joints: Vec::new(), deltas: vec![[0.0; 3]; layout.morphs().count()] }
    }

    fn include_box(&mut self, joint: u32, bounds: Aabb) {
        match self.joints.binary_search_by_key(&joint, |entry| entry.0) {
            Ok(at) => self.joints[at].1 = self.joints[at].1.union(bounds),
            Err(at) => self.joints.insert(at, (joint, bounds)),
        }
    }

    fn include_deltas(&mut self, deltas: impl Iterator<Item = [f32; 3]>) {
        for (most, delta) in self.deltas.iter_mut().zip(deltas) {
            *most = [0, 1, 2].map(|k| most[k].max(delta[k].abs()));
        }
    }

    pub(super) fn of_part<'a>(data: &'a MeshData, part: &Part) -> &'a Self {
        let (block, layout) = (&data.blocks[part.block as usize], &data.layout);
        let of_cluster = |cluster| {
            let mut reach = Self::new(layout);
            for record in block.members(cluster).iter().map(|vertex| data.record(*vertex)) {
                let point = Aabb::EMPTY.with_point(triple(record, 0));
                let joints = layout.influences(record).map(|influence| influence.0 as u32);
                joints.chain((layout.influences == 0).then_some(0)).for_each(|joint| reach.include_box(joint, point));
                reach.include_deltas(layout.morphs().map(|(_, offset)| triple(record, offset)));
            }
            reach
        };
        &block.reach.get_or_init(|| ClusterReach(block.clusters.iter().map(of_cluster).collect())).0
            [part.cluster as usize]
    }

    pub(super) fn of_mesh(data: &MeshData) -> &Self {
        data.reach.get_or_init(|| {
            let mut total = Self::new(&data.layout);
            for reach in data.parts.iter().map(|part| Self::of_part(data, part)) {
                reach.joints.iter().for_each(|&(joint, bounds)| total.include_box(joint, bounds));
                total.include_deltas(reach.deltas.iter().copied());
            }
            // Clusters keep the reach of their dead triangles too.
            total.joints.iter_mut().for_each(|entry| entry.1 = entry.1.intersection(Aabb::around(&data.bounds)));
            total.joints.retain(|(_, bounds)| bounds.overlaps(bounds));
            total
        })
    }

    pub(super) fn joints(&self) -> impl Iterator<Item = usize> {
        self.joints.iter().map(|entry| entry.0 as usize)
    }

    pub(super) fn bounds(&self, layout: &Layout, pose: &Pose) -> Aabb {
        let shifts =
            layout.morphs().zip(&self.deltas).map(|(morph, most)| scale(wide(*most), pose.morph_weight(morph.0).abs()));
        let (slack, skins) = (shifts.fold([0.0; 3], add), pose.skins(layout));
        let posed = self.joints.iter().map(|(joint, rest)| {
            let morphed = Bounds { min: sub(wide(rest.min), slack), max: add(wide(rest.max), slack) };
            if skins { morphed.under(&pose.joints[*joint as usize]) } else { morphed }
        });
        // The margin covers f64 rounding in the blend.
        posed.reduce(|a, b| a.union(&b)).map_or(Aabb::EMPTY, |all| Aabb::around(&all.grown(all.magnitude() * 1e-9)))
    }
}
