//! Bounds that hold in every pose. A skinned point is a weighted mean of its joints' images of it, so it lies in the
//! box around the images of those joints' rest boxes.

use super::Pose;
use crate::math::vector::{add, scale, sub, to_f64};
use crate::math::{Aabb, Bounds};
use crate::mesh::{Layout, LiveCluster, MeshData, triple};

/// What bounds some vertices.
#[derive(Default)]
pub struct JointBounds {
    /// Each joint that moves them, with the box of those that it moves. With no skin, joint 0 has them all.
    joints: Vec<(u32, Aabb)>,
    /// For each of the layout's morph targets, the largest delta along each axis.
    deltas: Vec<[f32; 3]>,
}

impl JointBounds {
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

    pub(super) fn of_cluster<'a>(data: &'a MeshData, live: &LiveCluster) -> &'a Self {
        let (block, layout) = (&data.blocks[live.block as usize], &data.layout);
        let of_cluster = |cluster| {
            let mut found = Self::new(layout);
            for record in block.vertices(cluster).iter().map(|vertex| data.record(*vertex)) {
                let point = Aabb::at(triple(record, 0));
                let joints = layout.influences(record).map(|influence| influence.0 as u32);
                joints.chain((layout.influences == 0).then_some(0)).for_each(|joint| found.include_box(joint, point));
                found.include_deltas(layout.morphs().map(|(_, offset)| triple(record, offset)));
            }
            found
        };
        &block.joint_bounds.get_or_init(|| Box::new(block.clusters.iter().map(of_cluster).collect()))
            [live.place as usize]
    }

    pub(super) fn of_mesh(data: &MeshData) -> &Self {
        data.joint_bounds.get_or_init(|| {
            let mut total = Self::new(&data.layout);
            for found in data.clusters.iter().map(|live| Self::of_cluster(data, live)) {
                found.joints.iter().for_each(|&(joint, bounds)| total.include_box(joint, bounds));
                total.include_deltas(found.deltas.iter().copied());
            }
            // Clusters keep the bounds of their dead triangles too.
            total.joints.iter_mut().for_each(|entry| entry.1 = entry.1.intersection(Aabb::enclosing(&data.bounds)));
            total.joints.retain(|(_, bounds)| bounds.overlaps(bounds));
            Box::new(total)
        })
    }

    pub(super) fn joints(&self) -> impl Iterator<Item = usize> {
        self.joints.iter().map(|entry| entry.0 as usize)
    }

    pub(super) fn bounds(&self, layout: &Layout, pose: &Pose) -> Aabb {
        let shifts = layout
            .morphs()
            .zip(&self.deltas)
            .map(|(morph, most)| scale(to_f64(*most), pose.morph_weight(morph.0).abs()));
        let (slack, skins) = (shifts.fold([0.0; 3], add), pose.skins(layout));
        let posed = self.joints.iter().map(|(joint, rest)| {
            let morphed = Bounds { min: sub(to_f64(rest.min), slack), max: add(to_f64(rest.max), slack) };
            if skins { morphed.under(&pose.joints[*joint as usize]) } else { morphed }
        });
        // The margin covers f64 rounding in the blend.
        posed.reduce(|a, b| a.union(&b)).map_or(Aabb::EMPTY, |all| Aabb::enclosing(&all.grown(all.magnitude() * 1e-9)))
    }
}
