//! Finds which triangles an edit leaves joined by their point ids.
//!
//! In: the kept and the new triangles. Out: a set for each point, and the kept triangles in connected patches.
//!
//! It is a union-find over points, with a short cut: a cluster of the source mesh that is still whole is one member,
//! which stands for all the points that it owns. So most of a large mesh costs a step for every fifty triangles.

use crate::collections::{Id, OptionalId, UnionFind, bits, id_type, refill};
use crate::edit::Edit;
use crate::ids::{PointId, VertexId};
use crate::mesh::{ClusterMask, LiveCluster, Mesh, Neighbours};

id_type! {
    /// A member of the union-find: a point, or after those a whole cluster.
    MemberId,
}

/// For each of the source's points, the place of the cluster that owns it.
#[derive(Clone, Copy)]
pub(super) struct Owners<'a>(&'a [OptionalId<u32>]);

impl<'a> Owners<'a> {
    pub fn of(mesh: &'a Mesh) -> Self {
        Self(Neighbours::of(&mesh.data.blocks[0]).map_or(&[], |neighbours| &neighbours.owners))
    }

    #[inline(always)]
    fn member(self, whole_clusters: &[OptionalId<MemberId>], point: PointId) -> MemberId {
        let owner = self.0.get(point.index()).and_then(|owner| owner.look_up(whole_clusters));
        owner.and_then(|member| member.get()).unwrap_or(MemberId(point.raw()))
    }
}

#[derive(Default)]
pub(super) struct PointSets {
    sets: UnionFind<MemberId>,
    /// The member that each of the source's clusters is, if it is whole.
    whole_clusters: Vec<OptionalId<MemberId>>,
}

impl PointSets {
    /// Above every set's name.
    pub fn limit(&self) -> MemberId {
        self.sets.limit()
    }

    /// The name of a point's set.
    #[inline(always)]
    pub fn find(&mut self, owners: Owners<'_>, point: PointId) -> MemberId {
        self.sets.find(owners.member(&self.whole_clusters, point))
    }

    #[inline(always)]
    fn join(&mut self, owners: Owners<'_>, points: impl Iterator<Item = PointId>) {
        self.sets.join_all(points.map(|point| owners.member(&self.whole_clusters, point)));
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
        let (source, owners) = (&*mesh.data.blocks[0], Owners::of(mesh));
        let (neighbours, first_cluster) = (Neighbours::of(source), MemberId(edit.vertices.point_end().raw()));
        let neighbours_if_whole = |live: &LiveCluster, lanes: u64| {
            let is_whole = live.block == 0 && lanes == source.clusters[live.place as usize].all_lanes;
            if is_whole { neighbours?.around(live.place) } else { None }
        };
        let kept = mesh
            .data
            .clusters
            .with_ids()
            .zip(edit.kept.iter())
            .map(|((cluster, live), kept)| (live, ClusterMask { cluster, lanes: kept.either() }));

        refill(&mut self.points.whole_clusters, source.clusters.len(), OptionalId::NONE);
        for (live, _) in kept.clone().filter(|(live, mask)| neighbours_if_whole(live, mask.lanes).is_some()) {
            self.points.whole_clusters[live.place as usize] = first_cluster.plus(live.place).into();
        }
        self.points.sets.reset(first_cluster.index() + source.clusters.len());
        self.patches.clear();
        for (live, mask) in kept {
            let Some(around) = neighbours_if_whole(live, mask.lanes) else {
                self.flood_cluster(mesh, owners, mask);
                continue;
            };
            if around.iter().all(|owner| !self.points.whole_clusters[*owner as usize].is_none()) {
                self.points.sets.join_all(around.iter().map(|owner| first_cluster.plus(*owner)));
            } else {
                let vertices = source.vertices(&source.clusters[live.place as usize]);
                self.points.join(owners, vertices.iter().map(|vertex| source.topology[vertex.index()].point));
            }
            self.patches.push(mask);
        }
        for triangle in edit.all_triangles() {
            self.points
                .join(owners, triangle.vertices.iter().map(|vertex| edit.vertices.topology(mesh, *vertex).point));
        }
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
