//! Which clusters of a built block touch, so that a search for islands takes one step for a cluster that a cut left
//! whole, and not one for each of its points.

use std::ops::Range;

use super::Block;
use crate::collections::{Id, Numbering, OptionalId, UnionFind};

pub struct Neighbours {
    /// For each point, the place of the first connected cluster that has it.
    pub owners: Vec<OptionalId<u32>>,
    /// For each cluster whose points hold it together, its range in `lists`.
    ranges: Vec<Option<Range<u32>>>,
    /// The owners of each cluster's points.
    lists: Vec<u32>,
}

impl Neighbours {
    /// `None` for a block that a cut made.
    pub fn of(block: &Block) -> Option<&Self> {
        block.origin.map(|_| block.neighbours.get_or_init(|| Box::new(Self::new(block))))
    }

    fn new(block: &Block) -> Self {
        let mut all =
            Self { owners: vec![OptionalId::NONE; block.point_end.index()], ranges: Vec::new(), lists: Vec::new() };
        let (mut numbering, mut sets, mut places) = (Numbering::default(), UnionFind::default(), Vec::new());
        for (cluster, number) in block.clusters.iter().zip(0u32..) {
            places.clear();
            places.extend(block.vertices(cluster).iter().map(|vertex| block.topology[vertex.index()].point));
            numbering.reset(block.point_end);
            numbering.renumber(&mut places);
            sets.reset(numbering.keys().len());
            block
                .corners(cluster)
                .iter()
                .for_each(|corners| sets.join_all(corners.iter().map(|at| places[*at as usize])));
            if places.iter().any(|place| sets.find(*place).raw() != 0) {
                all.ranges.push(None);
                continue;
            }
            let start = all.lists.len();
            for point in numbering.keys() {
                let owner = all.owners[point.index()].get().unwrap_or(number);
                all.owners[point.index()] = owner.into();
                if !all.lists[start..].contains(&owner) {
                    all.lists.push(owner);
                }
            }
            all.ranges.push(Some(start as u32..all.lists.len() as u32));
        }
        all
    }

    /// The owners of a cluster's points, or `None` if the cluster is in several parts.
    #[inline(always)]
    pub fn around(&self, cluster: u32) -> Option<&[u32]> {
        self.ranges[cluster as usize].as_ref().map(|range| &self.lists[range.start as usize..range.end as usize])
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.owners[..]) + size_of_val(&self.ranges[..]) + size_of_val(&self.lists[..])
    }
}
