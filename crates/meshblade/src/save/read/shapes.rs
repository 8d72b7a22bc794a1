//! A mesh at rest: its live triangles, and its tree, whose boxes are the tightest round them.

use std::sync::Arc;

use super::blocks::ReadBlock;
use super::named;
use crate::bvh::{Child, DEEPEST_TREE, Node, WIDTH};
use crate::collections::{Id, bits};
use crate::error::Result;
use crate::ids::ClusterId;
use crate::math::Aabb;
use crate::memory::{ask_for, bytes};
use crate::mesh::{Layout, LinkCache, Links, LiveCluster, MOST_SUBMESHES, MeshData, Triangle};
use crate::save::{check, fault, schema};

const WRONG_TREE: &str = "a mesh's tree does not hold each of its clusters once";

pub(super) fn read(
    stored: &schema::Shape,
    layouts: &[Arc<Layout>],
    blocks: &[ReadBlock],
    links: &[Arc<Links>],
    earlier_shapes: &[Arc<MeshData>],
) -> Result<Arc<MeshData>> {
    let (layout, last) = (named(layouts, stored.layout)?, named(blocks, stored.last_block)?);
    check(layout.has_records_of(&last.layout), "a mesh does not fit its blocks")?;
    ask_for(bytes(stored.clusters.len(), 40) + bytes(stored.nodes.len(), 2 * size_of::<Node>()))?;
    let mut data = MeshData::empty(layout.clone());
    data.blocks.extend(last.earlier.iter().map(|at| &blocks[*at]).chain([last]).map(|read| read.block.clone()));
    read_clusters(&stored.clusters, &mut data)?;
    read_tree(&stored.nodes, &mut data)?;

    (data.submesh_count, data.tolerance) = (stored.submesh_count.index(), stored.tolerance);
    check(
        (layout.source_submeshes..=MOST_SUBMESHES + 1).contains(&data.submesh_count),
        "a mesh's submeshes are wrong",
    )?;
    check((0.0..1e19).contains(&data.tolerance), "a mesh's tolerance is out of range")?;
    (data.times_cut, data.may_have_cracks) = (stored.times_cut, stored.may_have_cracks);
    (data.is_connected, data.is_one_shell) = (stored.is_connected, stored.is_one_shell);
    data.uncut = stored.uncut.map(|place| named(earlier_shapes, place).cloned()).transpose()?;
    let is_ancestor = |uncut: &Arc<MeshData>| uncut.uncut.is_none() && uncut.layout.has_records_of(layout);
    check(data.uncut.as_ref().is_none_or(is_ancestor), "a piece does not fit its uncut mesh")?;
    data.links = LinkCache::inheriting(stored.links.map(|place| named(links, place).cloned()).transpose()?);
    let are_all_placed = data.triangles().all(|triangle| has_its_place(&data, &triangle));
    check(are_all_placed, "a triangle is in a submesh, a part or a shell that does not exist")?;
    Ok(Arc::new(data))
}

fn read_clusters(stored: &[schema::LiveCluster], data: &mut MeshData) -> Result<()> {
    check(stored.is_sorted_by(|a, b| (a.block, a.place) < (b.block, b.place)), "a mesh's clusters are out of order")?;
    for &schema::LiveCluster { block, place, dead_lanes } in stored {
        let lanes = named(&named(&data.blocks, block.into())?.clusters, place)?.all_lanes & !dead_lanes;
        check(lanes != 0, "a mesh has a cluster with no triangle")?;
        data.clusters.push(LiveCluster { lanes, place, block });
    }
    data.set_triangle_count(data.clusters.iter().map(|live| live.lanes.count_ones() as usize).sum());
    data.is_one_full_block = data.blocks.len() == 1 && data.stored_count == data.blocks[0].triangle_count;
    check(data.drawn_count > 0, "a mesh has no triangle")
}

fn read_tree(stored: &[Vec<u32>], data: &mut MeshData) -> Result<()> {
    // Each is taken by its parent.
    let mut clusters: Vec<_> = data.clusters.ids().map(Some).collect();
    let mut subtrees: Vec<Option<(Aabb, usize)>> = Vec::with_capacity(stored.len());
    for children in stored {
        check((1..=WIDTH).contains(&children.len()), WRONG_TREE)?;
        let (mut node, mut height) = (Node::EMPTY, 1);
        for (lane, child) in children.iter().enumerate() {
            let place = child.index() / 2;
            if child % 2 == 1 {
                node.set(lane, Child::item(place), live_bounds(data, take(&mut clusters, place)?));
            } else {
                let (bounds, below) = take(&mut subtrees, place)?;
                node.set(lane, Child::node(place), bounds);
                height = height.max(below + 1);
            }
        }
        check(height <= DEEPEST_TREE, "a mesh's tree is too deep")?;
        subtrees.push(Some((node.finish_as_root(&mut data.nodes), height)));
    }
    let (bounds, _) = subtrees.pop().flatten().ok_or(fault(WRONG_TREE))?;
    data.set_bounds(bounds.to_bounds());
    check(clusters.iter().all(Option::is_none) && subtrees.iter().all(Option::is_none), WRONG_TREE)
}

fn take<T>(list: &mut [Option<T>], place: usize) -> Result<T> {
    list.get_mut(place).and_then(Option::take).ok_or(fault(WRONG_TREE))
}

fn live_bounds(data: &MeshData, id: ClusterId) -> Aabb {
    let boxes = bits(data.clusters[id].lanes).map(|lane| Aabb::of_triangle(data.rest_corners(id, lane)));
    let Aabb { min, max } = boxes.fold(Aabb::EMPTY, Aabb::union);
    // Adding 0 turns -0 into 0, as the builders do.
    Aabb { min: min.map(|x| x + 0.0), max: max.map(|x| x + 0.0) }
}

fn has_its_place(data: &MeshData, Triangle { vertices, face }: &Triangle) -> bool {
    let is_linked = |links: &Arc<Links>| {
        vertices.iter().all(|vertex| links.shells.last().is_some_and(|last| data.topology(*vertex).shell <= *last))
    };
    usize::from(face.submesh) < data.submesh_count
        && face.part(&data.layout) < data.layout.parts().len().max(1)
        && (data.layout.model.is_some() || !face.is_hidden())
        && data.links.inherited.as_ref().is_none_or(is_linked)
}
