//! The walk from a mesh's root to its triangles, and the usual pick, which is tuned apart from all others.

use fearless_simd::{dispatch, prelude::*};

use crate::bvh::{Boxes, Child, Leaf, Node, RayScale, SimdRay, TriangleHit, WIDTH, Walk};
use crate::collections::{Id, bits};
use crate::ids::ClusterId;
use crate::math::Ray;
use crate::mesh::MeshData;
use crate::simd;

/// A triangle of a mesh: its cluster, and its lane there.
pub(crate) type Place = (ClusterId, u32);

/// Orders hits at one distance.
#[inline(always)]
pub(super) fn tie_order(data: &MeshData, (id, lane): Place) -> (u32, Place) {
    let (block, cluster) = data.stored(&data.clusters[id]);
    (block.face(cluster, lane as usize).tie_rank(), (id, lane))
}

/// What a walk does after a hit.
pub(super) enum Next {
    Ignore,
    /// Look no farther than this hit.
    Narrow,
    Stop,
}

/// Visits each hit with its place. `cluster` gives a cluster's leaves, their boxes and its live mask.
#[inline(always)]
pub(super) fn walk<'a, S: Simd>(
    (simd_ray, ray): (&SimdRay<S>, &Ray),
    nodes: &[Node],
    cluster: impl Fn(ClusterId) -> ((&'a Boxes, &'a [Leaf]), u64),
    mut visit: impl FnMut(RayScale, TriangleHit, Place) -> Next,
) {
    let mut stack = Walk::STACK;
    let (mut walk, mut reach) = (Walk::new(&mut stack), simd_ray.far);
    let Some(mut number) = walk.first(Child::last_of(nodes), nodes, simd_ray, reach) else { return };
    let shear = &mut simd_ray.shear(ray);
    loop {
        let ((boxes, leaves), live) = cluster(ClusterId::new(number));
        let (mut met, distances) = simd_ray.boxes(boxes, reach);
        while met != 0 {
            let at = met.trailing_zeros() as usize % WIDTH;
            met &= met - 1;
            let lanes = (live >> (at * WIDTH)) as u8;
            if lanes == 0 {
                continue;
            }
            let (candidates, sheared) = shear.candidates(simd_ray.simd, &leaves[at]);
            for lane in bits((candidates & u32::from(lanes)).into()).map(|lane| lane % WIDTH) {
                let Some(hit) = shear.hit(&sheared, lane) else { continue };
                match visit(shear.t_scale, hit, (ClusterId::new(number), (at * WIDTH + lane) as u32)) {
                    Next::Ignore => {}
                    Next::Narrow => {
                        reach = shear.narrow(&hit);
                        if met != 0 {
                            met &= distances.simd_le(reach).to_bitmask() as u32;
                        }
                    }
                    Next::Stop => return,
                }
            }
        }
        let Some(next) = walk.next(nodes, simd_ray, reach) else { return };
        number = next;
    }
}

/// The nearest hit of either face of a rigid mesh. It stays in the caller's memory, where it takes none of the
/// kernel's registers, and what the caller does not read is never worked out.
pub(super) struct Nearest {
    hit: TriangleHit,
    place: Option<Place>,
    t_scale: RayScale,
}

impl Nearest {
    pub const NONE: Self = Self { hit: TriangleHit::BEYOND_ALL, place: None, t_scale: RayScale::SAME };

    #[inline(always)]
    pub fn found(&self) -> Option<(f64, [f32; 3], Place)> {
        self.place.map(|place| (self.t_scale.ray_t(self.hit.depth), self.hit.weights(), place))
    }

    #[inline(always)]
    pub fn find(&mut self, data: &MeshData, ray: &Ray) {
        // A full dispatch inlines the baseline's kernel, whose large frame every ray would then pay for.
        #[cfg(target_arch = "x86_64")]
        match simd::level() {
            fearless_simd::Level::Avx512(simd) => {
                return simd.vectorize(
                    #[inline(always)]
                    || self.search(simd, data, ray),
                );
            }
            fearless_simd::Level::Avx2(simd) => {
                return simd.vectorize(
                    #[inline(always)]
                    || self.search(simd, data, ray),
                );
            }
            _ => {}
        }
        self.find_anywhere(data, ray);
    }

    #[inline(never)]
    fn find_anywhere(&mut self, data: &MeshData, ray: &Ray) {
        dispatch!(simd::level(), simd => self.search(simd, data, ray));
    }

    /// It makes no call, so that the SIMD ray stays in registers.
    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, data: &MeshData, ray: &Ray) {
        let Some(simd_ray) = SimdRay::new(simd, ray, &data.target_box) else { return };
        let cluster = |id: ClusterId| {
            let (block, cluster, live) = if data.is_one_full_block {
                let block = &*data.blocks[0];
                (block, &block.clusters[id.index()], block.clusters[id.index()].all_lanes)
            } else {
                let (block, cluster) = data.stored(&data.clusters[id]);
                (block, cluster, data.clusters[id].lanes)
            };
            ((&cluster.boxes, block.leaves(cluster)), live & !cluster.hidden_lanes)
        };
        let order = |place: Place| tie_order(data, place);
        walk(
            (&simd_ray, ray),
            &data.nodes,
            cluster,
            #[inline(always)]
            |t_scale, hit, place| {
                if hit.depth < self.hit.depth || self.place.is_none_or(|best| order(place) < order(best)) {
                    *self = Self { hit, place: Some(place), t_scale };
                }
                Next::Narrow
            },
        );
    }
}
