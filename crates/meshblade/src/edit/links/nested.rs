//! Links each shell that lies wholly inside others to the smallest of them.
//!
//! In: the triangles at rest, and the links of shells that touch. Out: a link for each void, pit or eye.
//!
//! One link is enough, since the holder has its own to what holds it.

use std::collections::BTreeSet;

use super::{RestTriangle, looseness};
use crate::bvh::{MedianTree, MedianTrees};
use crate::collections::{Id, IdVec, UnionFind, sort_rarely};
use crate::ids::ShellNumber;
use crate::math::Aabb;
use crate::math::triangle::{Surroundings, centroid};
use crate::math::vector::{Vec3, to_f64};
use crate::mesh::{Link, LinkKind, Links, MeshData};

/// The next larger shells, which are tried before the tree is asked. Among shells within shells, one of them holds.
const NEAR_IN_SIZE: usize = 16;

/// The surfaces that may hold a shell. In a piece, shells that one cap joins make one surface.
struct Holders<'a> {
    triangles: &'a [RestTriangle],
    joined: UnionFind<ShellNumber>,
    /// Each surface's triangles, kept at its first shell.
    members: IdVec<ShellNumber, Vec<u32>>,
    trees: MedianTrees<3>,
    tree_of: IdVec<ShellNumber, Option<MedianTree>>,
}

impl<'a> Holders<'a> {
    fn new(data: &MeshData, triangles: &'a [RestTriangle], links: &Links) -> Self {
        let mut joined = UnionFind::default();
        joined.reset(links.shells.len());
        for rest in triangles.iter().filter(|rest| rest.triangle.face.is_cap()) {
            joined.join_all(rest.triangle.vertices.iter().map(|vertex| links.number_of(data.topology(*vertex).shell)));
        }
        let mut members: IdVec<_, Vec<u32>> = links.shells.iter().map(|_| Vec::new()).collect();
        triangles.iter().zip(0..).for_each(|(rest, number)| members[joined.find(rest.shell)].push(number));
        Self {
            triangles,
            joined,
            members,
            trees: MedianTrees::default(),
            tree_of: links.shells.iter().map(|_| None).collect(),
        }
    }

    fn surrounds(&mut self, shell: ShellNumber, point: Vec3) -> bool {
        let (surface, triangles) = (self.joined.find(shell), self.triangles);
        let boxes =
            self.members[surface].iter().map(|number| (Aabb::of_triangle(triangles[number.index()].corners), *number));
        let tree = self.tree_of[surface].get_or_insert_with(|| self.trees.build(boxes));
        let (rays, mut surroundings) = (Surroundings::of(point), Surroundings::of(point));
        self.trees.for_each(tree, |bounds| rays.may_meet(bounds), |number| surroundings.add(triangles[number].corners));
        surroundings.is_inside()
    }
}

pub(super) fn link_nested_shells(data: &MeshData, triangles: &[RestTriangle], links: &mut Links) {
    let mut samples: IdVec<ShellNumber, Option<&RestTriangle>> = links.shells.iter().map(|_| None).collect();
    triangles.iter().filter(|rest| !rest.triangle.face.is_cap()).for_each(|rest| samples[rest.shell] = Some(rest));
    let mut by_size: Vec<_> =
        samples.iter().flatten().map(|sample| (links.shell_boxes[sample.shell], *sample)).collect();
    sort_rarely(&mut by_size, |a, b| a.0.half_area().total_cmp(&b.0.half_area()));
    let (mut holders, mut trees, mut larger) =
        (Holders::new(data, triangles, links), MedianTrees::default(), Vec::new());
    let tree = trees.build(by_size.iter().map(|(bounds, _)| bounds.grown(links.gap)).zip(0..));
    // A shell that touches another may stick out of it.
    let touching: BTreeSet<_> = links.list.iter().map(|link| link.shells).collect();
    for (at, (bounds, inner)) in by_size.iter().enumerate() {
        let mut holds = |other: &usize| {
            let (outer_bounds, outer) = by_size[*other];
            outer_bounds.grown(links.gap).contains(bounds)
                && !touching.contains(&[inner.shell.min(outer.shell), inner.shell.max(outer.shell)])
                && !holders.joined.are_joined(outer.shell, inner.shell)
                && holders.surrounds(outer.shell, centroid(inner.corners.map(to_f64)))
        };
        let holder = (at + 1..by_size.len()).take(NEAR_IN_SIZE).find(&mut holds).or_else(|| {
            larger.clear();
            trees.for_each(
                &tree,
                |other| other.contains(bounds),
                |other| larger.extend((other > at + NEAR_IN_SIZE).then_some(other)),
            );
            larger.sort_unstable();
            larger.iter().copied().find(holds)
        });
        if let Some(outer) = holder.map(|other| by_size[other].1) {
            let looseness = looseness(data, [&inner.triangle, &outer.triangle]);
            links.list.push(Link { shells: [inner.shell, outer.shell], kind: LinkKind::Nested, looseness });
        }
    }
}
