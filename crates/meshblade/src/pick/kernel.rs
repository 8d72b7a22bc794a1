//! The walk from a mesh's root to its triangles, and the usual pick, which is tuned apart from all others.

use fearless_simd::{dispatch, prelude::*};

use crate::bvh::{Boxes, Clock, Contact, Leaf, Node, Probe, WIDTH, Walk, simd};
use crate::collections::{NONE, bits};
use crate::geometry::Ray;
use crate::mesh::MeshData;

/// What a walk does after a hit.
pub(super) enum Next {
    Ignore,
    /// Look no farther than this hit.
    Narrow,
    Stop,
}

/// Visits each hit with its part and lane. `part` gives a part's leaves, their boxes and its live mask.
#[inline(always)]
pub(super) fn walk<'a, S: Simd>(
    (probe, ray): (&Probe<S>, &Ray),
    nodes: &[Node],
    part: impl Fn(usize) -> ((&'a Boxes, &'a [Leaf]), u64),
    mut visit: impl FnMut(Clock, Contact, [u32; 2]) -> Next,
) {
    let mut stack = Walk::STACK;
    let (mut walk, mut reach) = (Walk::new(&mut stack), probe.far);
    let Some(mut number) = walk.first(nodes.len() as u32 - 1, nodes, probe, reach) else { return };
    let shear = &mut probe.shear(ray);
    loop {
        let ((boxes, leaves), live) = part(number);
        let (mut met, distances) = probe.boxes(boxes, reach);
        while met != 0 {
            let at = met.trailing_zeros() as usize % WIDTH;
            met &= met - 1;
            let lanes = (live >> (at * WIDTH)) as u8;
            if lanes == 0 {
                continue;
            }
            let (candidates, sheared) = probe.candidates(shear, &leaves[at]);
            for lane in bits((candidates & u32::from(lanes)).into()).map(|lane| lane % WIDTH) {
                let Some(contact) = probe.contact(shear, &sheared, lane) else { continue };
                match visit(shear.clock, contact, [number as u32, (at * WIDTH + lane) as u32]) {
                    Next::Ignore => {}
                    Next::Narrow => {
                        reach = shear.narrow(&contact);
                        if met != 0 {
                            met &= distances.simd_le(reach).to_bitmask() as u32;
                        }
                    }
                    Next::Stop => return,
                }
            }
        }
        let Some(next) = walk.next(nodes, probe, reach) else { return };
        number = next;
    }
}

/// The nearest hit of either face of a rigid mesh. It stays in the caller's memory, where it takes none of the
/// kernel's registers, and what the caller does not read is never worked out.
pub(super) struct Nearest {
    contact: Contact,
    /// Its part and lane.
    place: [u32; 2],
    clock: Clock,
}

impl Nearest {
    pub const NONE: Self = Self { contact: Contact::NONE, place: [NONE; 2], clock: Clock::SAME };

    #[inline(always)]
    pub fn found(&self) -> Option<(f64, [f32; 3], [u32; 2])> {
        (self.place[0] != NONE).then(|| (self.clock.ray_t(self.contact.depth), self.contact.weights(), self.place))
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

    /// It makes no call, so that the probe stays in registers.
    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, data: &MeshData, ray: &Ray) {
        let Some(probe) = Probe::new(simd, ray, &data.aim) else { return };
        let part = |at: usize| {
            let (block, cluster, live) = if data.whole {
                let block = &*data.blocks[0];
                (block, &block.clusters[at], block.clusters[at].full)
            } else {
                let (block, cluster) = data.cluster(&data.parts[at]);
                (block, cluster, data.parts[at].live)
            };
            ((&cluster.boxes, &block.leaves[cluster.first_leaf as usize..]), live)
        };
        let order = |[part, lane]: [u32; 2]| {
            let (block, cluster) = data.cluster(&data.parts[part as usize]);
            (block.face(cluster, lane as usize).source, part, lane)
        };
        walk(
            (&probe, ray),
            &data.nodes,
            part,
            #[inline(always)]
            |clock, contact, place| {
                if contact.depth < self.contact.depth || self.place[0] == NONE || order(place) < order(self.place) {
                    *self = Self { contact, place, clock };
                }
                Next::Narrow
            },
        );
    }
}
