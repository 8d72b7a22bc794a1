//! Finds which triangles an edit leaves joined by their point ids.
//!
//! In: the kept and the new triangles. Out: a set for each point, and the kept triangles in connected patches.
//!
//! It is a union-find over points, with a short cut: a bunch of the source mesh's triangles that is still whole is one
//! member, which stands for all the points that it owns. So most of a large mesh costs a step for every fifty triangles.

use crate::collections::{Id, OptionalId, UnionFind, bits, id_type, refill};
use crate::edit::Edit;
use crate::ids::{PointId, VertexId};
use crate::mesh::{BunchId, ClusterMask, Mesh, Neighbours};

id_type! {
    /// A member of the union-find: a point, or after those a whole bunch.
    MemberId,
}

/// For each of the source's points, the bunch that owns it.
#[derive(Clone, Copy)]
pub(super) struct Owners<'a>(&'a [OptionalId<BunchId>]);

impl<'a> Owners<'a> {
    pub fn of(mesh: &'a Mesh) -> Self {
        Self(Neighbours::of(&mesh.data.blocks[0]).map_or(&[], |neighbours| &neighbours.owners))
    }

    #[inline(always)]
    fn member(self, whole_bunches: &[OptionalId<MemberId>], point: PointId) -> MemberId {
        let owner = self.0.get(point.index()).and_then(|owner| owner.look_up(whole_bunches));
        owner.and_then(|member| member.get()).unwrap_or(MemberId(point.raw()))
    }
}

#[derive(Default)]
pub(super) struct PointSets {
    sets: UnionFind<MemberId>,
    /// The member that each of the source's bunches is, if it is whole.
    whole_bunches: Vec<OptionalId<MemberId>>,
}

impl PointSets {
    /// Above every set's name.
    pub fn limit(&self) -> MemberId {
        self.sets.limit()
    }

    /// The name of a point's set.
    #[inline(always)]
    pub fn find(&mut self, owners: Owners<'_>, point: PointId) -> MemberId {
        self.sets.find(owners.member(&self.whole_bunches, point))
    }

    #[inline(always)]
    fn join(&mut self, owners: Owners<'_>, points: impl Iterator<Item = PointId>) {
        self.sets.join_all(points.map(|point| owners.member(&self.whole_bunches, point)));
    }
}

#[derive(Default)]
pub(super) struct Connectivity {
    pub points: PointSets,
    /// Kept triangles of one cluster that are joined, in the order of the clusters.
    pub patches: Vec<ClusterMask>,
}

impl Connectivity {
    pub fn join_points(&mut self, mesh: &Mesh, edit: &Edit) {
        let (neighbours, owners) = (Neighbours::of(&mesh.data.blocks[0]), Owners::of(mesh));
        let (first_bunch, bunch_count) =
            (MemberId(edit.vertices.point_end().raw()), neighbours.map_or(0, |all| all.bunches.len()));
        let kept = mesh
            .data
            .clusters
            .with_ids()
            .map(|(cluster, live)| (live, ClusterMask { cluster, lanes: edit.kept[cluster].either() }));
        self.points.sets.reset(first_bunch.index() + bunch_count);
        refill(&mut self.points.whole_bunches, bunch_count, OptionalId::NONE);
        self.patches.clear();
        for (live, mut mask) in kept {
            // A point's owner is the first bunch that has it, so each is known to be whole before its points are joined.
            if let Some(neighbours) = neighbours.filter(|_| live.block == 0) {
                for bunch in neighbours.whole_bunches(live.place, mask.lanes) {
                    self.points.whole_bunches[bunch.index()] = first_bunch.plus(bunch.raw()).into();
                    let whole = ClusterMask { lanes: neighbours.bunches[bunch].lanes, ..mask };
                    self.join_whole_bunch(mesh, owners, whole, neighbours.around(bunch));
                    mask.lanes &= !whole.lanes;
                }
            }
            if mask.lanes != 0 {
                self.flood_cluster(mesh, owners, mask);
            }
        }
        for triangle in edit.all_triangles() {
            self.points
                .join(owners, triangle.vertices.iter().map(|vertex| edit.vertices.topology(mesh, *vertex).point));
        }
    }

    /// `around` are the owners of its points. One that the edit has broken leaves its points to be joined one by one.
    #[inline(always)]
    fn join_whole_bunch(&mut self, mesh: &Mesh, owners: Owners<'_>, mask: ClusterMask, around: &[BunchId]) {
        let PointSets { sets, whole_bunches } = &mut self.points;
        if around.iter().all(|owner| !whole_bunches[owner.index()].is_none()) {
            sets.join_all(around.iter().filter_map(|owner| whole_bunches[owner.index()].get()));
        } else {
            let (block, cluster) = mesh.data.stored(&mesh.data.clusters[mask.cluster]);
            let (vertices, corners) = (block.vertices(cluster), block.corners(cluster));
            let point = |vertex: &VertexId| block.topology[vertex.index()].point;
            if mask.lanes == cluster.all_lanes {
                self.points.join(owners, vertices.iter().map(point));
            } else {
                self.points.join(
                    owners,
                    bits(mask.lanes).flat_map(|lane| corners[lane]).map(|at| point(&vertices[at as usize])),
                );
            }
        }
        self.patches.push(mask);
    }

    /// Triangles that share a vertex are flooded with bit masks, which leaves one join for each vertex.
    fn flood_cluster(
        &mut self,
        mesh: &Mesh,
        owners: Owners<'_>,
        ClusterMask { cluster: id, lanes: mut left }: ClusterMask,
    ) {
        let (block, cluster) = mesh.data.stored(&mesh.data.clusters[id]);
        let (vertices, corners, mut lanes_at) = (block.vertices(cluster), block.corners(cluster), [0u64; 256]);
        bits(left).for_each(|lane| corners[lane].iter().for_each(|at| lanes_at[*at as usize] |= 1 << lane));
        let around = |[a, b, c]: [u8; 3]| lanes_at[a as usize] | lanes_at[b as usize] | lanes_at[c as usize];
        let point = |vertex: &VertexId| mesh.data.topology(*vertex).point;
        while left != 0 {
            let mut patch = left & left.wrapping_neg();
            let mut frontier = patch;
            while frontier != 0 && patch != left {
                frontier = bits(frontier).fold(0, |reached, lane| reached | around(corners[lane])) & !patch;
                patch |= frontier;
            }
            if 3 * patch.count_ones() as usize > vertices.len() {
                let used = vertices.iter().zip(&lanes_at).filter(|(_, lanes)| *lanes & patch != 0);
                self.points.join(owners, used.map(|(vertex, _)| point(vertex)));
            } else {
                self.points
                    .join(owners, bits(patch).flat_map(|lane| corners[lane]).map(|at| point(&vertices[at as usize])));
            }
            self.patches.push(ClusterMask { cluster: id, lanes: patch });
            left &= !patch;
        }
    }
}
