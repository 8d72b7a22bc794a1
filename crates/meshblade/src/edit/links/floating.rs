//! Links whatever floats in a model to its nearest neighbour, until the model is one thing.
//!
//! In: the triangles at rest, and the links so far. Out: a loose link for each halo, leaf or spark.
//!
//! In each round every group of linked shells but the largest finds the nearest surface of another, from a sample of its
//! own corners (Borůvka, 1926). That at least halves their number.

use super::{RestTriangle, looseness};
use crate::collections::{IdVec, UnionFind, sort_rarely};
use crate::ids::ShellNumber;
use crate::math::vector::{add, to_f64};
use crate::mesh::{Link, LinkKind, Links, MeshData, MeshView, Triangle};
use crate::query::{NearestPoint, NearestSearch, Place};

/// Triangles of a group whose corners are tried.
const SAMPLES: usize = 24;

pub(super) fn link_floating_shells(data: &MeshData, triangles: &[RestTriangle], links: &mut Links) {
    let mut groups = UnionFind::default();
    groups.reset(links.shells.len());
    links.list.iter().for_each(|link| groups.join(link.shells[0], link.shells[1]));
    let mut surface: Vec<_> = triangles.iter().filter(|rest| !rest.triangle.face.is_cap()).collect();
    loop {
        let group_of: IdVec<ShellNumber, _> = links.shells.ids().map(|shell| groups.find(shell)).collect();
        sort_rarely(&mut surface, |a, b| group_of[a.shell].cmp(&group_of[b.shell]));
        let mut members: Vec<_> = surface.chunk_by(|a, b| group_of[a.shell] == group_of[b.shell]).collect();
        sort_rarely(&mut members, |a, b| a.len().cmp(&b.len()));
        members.pop();
        let mut found: Vec<_> =
            members.iter().filter_map(|group| nearest_link(data, links, &group_of, group)).collect();
        if found.is_empty() {
            return;
        }
        sort_rarely(&mut found, |a, b| a.0.total_cmp(&b.0));
        for (_, link) in found {
            if !groups.are_joined(link.shells[0], link.shells[1]) {
                groups.join(link.shells[0], link.shells[1]);
                links.list.push(link);
            }
        }
    }
}

/// With its length.
fn nearest_link(
    data: &MeshData,
    links: &Links,
    group_of: &IdVec<ShellNumber, ShellNumber>,
    group: &[&RestTriangle],
) -> Option<(f64, Link)> {
    let shell_of = |triangle: &Triangle| links.number_of(data.topology(triangle.vertices[0]).shell);
    let triangle_at = |(cluster, lane): Place| data.triangle(cluster, lane as usize);
    let is_another = |place: Place| {
        let triangle = triangle_at(place);
        !triangle.face.is_cap() && group_of[shell_of(&triangle)] != group_of[group[0].shell]
    };
    let mut nearest: Option<(f64, Link)> = None;
    for rest in group.iter().step_by(group.len().div_ceil(SAMPLES)) {
        for corner in rest.corners.map(to_f64) {
            let search = NearestSearch { mesh: MeshView::at_rest(data), from: corner, metric: None };
            let limit = nearest.as_ref().map_or(f64::INFINITY, |best| best.0.next_down());
            if let Some(NearestPoint { place, distance, way }) = search.find(limit, &is_another) {
                let other = triangle_at(place);
                let (kind, looseness) =
                    (LinkKind::Nearest([corner, add(corner, way)]), 1 + looseness(data, [&rest.triangle, &other]));
                nearest = Some((distance, Link { shells: [rest.shell, shell_of(&other)], kind, looseness }));
            }
        }
    }
    nearest
}
