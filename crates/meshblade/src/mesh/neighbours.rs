//! Which triangles of a built block hang together, so that a search for islands takes one step for each bunch that a
//! cut left whole, and not one for each of its points.

use std::ops::Range;

use super::Block;
use crate::collections::{Id, IdVec, Numbering, OptionalId, UnionFind, bits, id_type};
use crate::ids::PointId;

id_type! {
    /// A [`Bunch`].
    BunchId,
}

/// Triangles of one cluster that its points hold together. A smooth mesh's cluster is one bunch.
pub struct Bunch {
    pub lanes: u64,
    /// In `Neighbours::lists`.
    around: Range<u32>,
}

#[derive(Default)]
pub struct Neighbours {
    /// For each point, the first bunch that has it.
    pub owners: Vec<OptionalId<BunchId>>,
    pub bunches: IdVec<BunchId, Bunch>,
    /// For each cluster, and for the end.
    first_bunches: Vec<BunchId>,
    lists: Vec<BunchId>,
}

impl Neighbours {
    /// `None` for a block that a cut made.
    pub fn of(block: &Block) -> Option<&Self> {
        block.origin.map(|_| block.neighbours.get_or_init(|| Box::new(Self::new(block))))
    }

    fn new(block: &Block) -> Self {
        let mut all = Self { owners: vec![OptionalId::NONE; block.point_end.index()], ..Self::default() };
        let (mut numbering, mut sets, mut places) = (Numbering::default(), UnionFind::default(), Vec::new());
        for cluster in &block.clusters {
            places.clear();
            places.extend(block.vertices(cluster).iter().map(|vertex| block.topology[vertex.index()].point));
            numbering.reset(block.point_end);
            numbering.renumber(&mut places);
            sets.reset(numbering.keys().len());
            let (corners, mut lanes_by_root) = (block.corners(cluster), [0u64; 256]);
            corners.iter().for_each(|corners| sets.join_all(corners.iter().map(|at| places[*at as usize])));
            bits(cluster.all_lanes)
                .for_each(|lane| lanes_by_root[sets.find(places[corners[lane][0] as usize]).index()] |= 1 << lane);
            all.first_bunches.push(all.bunches.next_id());
            for (root, &lanes) in
                lanes_by_root[..numbering.keys().len()].iter().enumerate().filter(|(_, lanes)| **lanes != 0)
            {
                let points = numbering
                    .keys()
                    .iter()
                    .enumerate()
                    .skip(root)
                    .filter(|(place, _)| sets.find(PointId::new(*place)).index() == root);
                all.add_bunch(lanes, points.map(|(_, point)| *point));
            }
        }
        all.first_bunches.push(all.bunches.next_id());
        all
    }

    fn add_bunch(&mut self, lanes: u64, points: impl Iterator<Item = PointId>) {
        let (id, start) = (self.bunches.next_id(), self.lists.len());
        for point in points {
            let owner = self.owners[point.index()].get().unwrap_or(id);
            self.owners[point.index()] = owner.into();
            if !self.lists[start..].contains(&owner) {
                self.lists.push(owner);
            }
        }
        self.bunches.push(Bunch { lanes, around: start as u32..self.lists.len() as u32 });
    }

    /// The bunches of the cluster with this place that have all their triangles among `lanes`.
    #[inline(always)]
    pub fn whole_bunches(&self, cluster: u32, lanes: u64) -> impl Iterator<Item = BunchId> {
        let all = self.first_bunches[cluster.index()].raw()..self.first_bunches[cluster.index() + 1].raw();
        all.map(BunchId).filter(move |id| self.bunches[*id].lanes & !lanes == 0)
    }

    /// The owners of a bunch's points.
    #[inline(always)]
    pub fn around(&self, id: BunchId) -> &[BunchId] {
        &self.lists[self.bunches[id].around.start.index()..self.bunches[id].around.end.index()]
    }

    pub fn bytes(&self) -> usize {
        let lists = size_of_val(&self.first_bunches[..]) + size_of_val(&self.lists[..]);
        size_of_val(&self.owners[..]) + size_of_val(self.bunches.as_slice()) + lists
    }
}
