//! Finds which points a cut leaves joined.

use super::fresh::Fresh;
use super::islands::Share;
use super::{BACK, FRONT, Pass};
use crate::collections::{NONE, Sets, bits, refill};
use crate::mesh::{Neighbours, Part};

/// Sets of points. A whole cluster of the source is one member, which stands for all the points that it owns.
#[derive(Default)]
pub(super) struct Points {
    sets: Sets,
    /// The member that each of the source's clusters is, or `NONE` if it is not whole.
    clusters: Vec<u32>,
}

impl Points {
    /// Above every set's name.
    pub fn limit(&self) -> u32 {
        self.sets.limit()
    }

    /// The name of a point's set.
    #[inline(always)]
    pub fn find(&mut self, owners: &[u32], point: u32) -> u32 {
        self.sets.find(member(&self.clusters, owners, point))
    }

    #[inline(always)]
    fn join(&mut self, owners: &[u32], points: impl Iterator<Item = u32>) {
        self.sets.join_all(points.map(|point| member(&self.clusters, owners, point)));
    }
}

#[inline(always)]
fn member(clusters: &[u32], owners: &[u32], point: u32) -> u32 {
    let cluster = owners.get(point as usize).and_then(|owner| clusters.get(*owner as usize));
    cluster.copied().filter(|member| *member != NONE).unwrap_or(point)
}

pub(super) fn owners<'a>(pass: &Pass<'a>) -> &'a [u32] {
    Neighbours::of(&pass.data.blocks[0]).map_or(&[], |neighbours| &neighbours.owners)
}

#[derive(Default)]
pub(super) struct Joins {
    pub points: Points,
    /// Old triangles of one part that are joined.
    pub patches: Vec<Share>,
}

impl Joins {
    pub fn run(&mut self, pass: &Pass<'_>, masks: &[[u64; 2]], fresh: &Fresh) {
        let (source, owners, first) = (&*pass.data.blocks[0], owners(pass), fresh.point_end());
        let (neighbours, parts) = (Neighbours::of(source), pass.data.parts.iter().zip(masks));
        let around = |part: &Part, mask: &[u64; 2]| {
            let is_whole = part.block == 0 && mask[FRONT] | mask[BACK] == source.clusters[part.cluster as usize].full;
            neighbours.filter(|_| is_whole)?.around(part.cluster)
        };
        refill(&mut self.points.clusters, source.clusters.len(), NONE);
        for (part, _) in parts.clone().filter(|(part, mask)| around(part, mask).is_some()) {
            self.points.clusters[part.cluster as usize] = first + part.cluster;
        }
        self.points.sets.reset(first as usize + source.clusters.len());
        self.patches.clear();
        for ((part, mask), number) in parts.zip(0..) {
            let (share, Points { sets, clusters, .. }) =
                (Share { part: number, live: mask[FRONT] | mask[BACK] }, &mut self.points);
            let Some(around) = around(part, mask) else {
                self.flood(pass, owners, share);
                continue;
            };
            if around.iter().all(|owner| clusters[*owner as usize] != NONE) {
                sets.join_all(around.iter().map(|owner| first + owner));
            } else {
                let members = source.members(&source.clusters[part.cluster as usize]);
                self.points.join(owners, members.iter().map(|vertex| source.links[*vertex as usize].point));
            }
            self.patches.push(share);
        }
        for triangle in fresh.triangles.iter().flatten() {
            self.points.join(owners, triangle.vertices.iter().map(|vertex| fresh.link(pass, *vertex).point));
        }
    }

    /// Triangles that share a vertex are flooded with bit masks, which leaves one join for each vertex.
    fn flood(&mut self, pass: &Pass<'_>, owners: &[u32], Share { part, live: mut left }: Share) {
        let (block, cluster) = pass.data.cluster(&pass.data.parts[part as usize]);
        let (members, corners, mut users) = (block.members(cluster), block.corners(cluster), [0u64; 256]);
        bits(left).for_each(|lane| corners[lane].iter().for_each(|at| users[*at as usize] |= 1 << lane));
        while left != 0 {
            let mut patch = left & left.wrapping_neg();
            let mut frontier = patch;
            while frontier != 0 && patch != left {
                let around = |[a, b, c]: [u8; 3]| users[a as usize] | users[b as usize] | users[c as usize];
                frontier = bits(frontier).fold(0, |reached, lane| reached | around(corners[lane])) & !patch;
                patch |= frontier;
            }
            let point = |vertex: &u32| pass.data.link(*vertex).point;
            if 3 * patch.count_ones() as usize > members.len() {
                self.points
                    .join(owners, members.iter().zip(&users).filter(|own| own.1 & patch != 0).map(|own| point(own.0)));
            } else {
                self.points
                    .join(owners, bits(patch).flat_map(|lane| corners[lane]).map(|at| point(&members[at as usize])));
            }
            self.patches.push(Share { part, live: patch });
            left &= !patch;
        }
    }
}
