//! Links the shells that touch or pass through one another.
//!
//! In: the triangles at rest. Out: for each such pair of shells, the pairs of triangles that touch.
//!
//! One pair would not do, since a later cut may take away any of them, and one that is left still holds.

use super::{RestTriangle, looseness};
use crate::bvh::{MedianTrees, PrismTree};
use crate::collections::{Id, OptionalId};
use crate::ids::{ContactTriangleId, ShellNumber};
use crate::math::Aabb;
use crate::math::triangle::touch;
use crate::math::vector::to_f64;
use crate::mesh::{Link, LinkKind, Links, MeshData};

/// Larger triangles that one is recorded as touching. It bounds the work where thousands pass through one place.
const MOST_CONTACTS: usize = 24;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Contact {
    shells: [ShellNumber; 2],
    looseness: u32,
    /// In the source mesh.
    triangles: [usize; 2],
}

pub(super) fn link_touching_shells(data: &MeshData, triangles: &[RestTriangle], links: &mut Links) {
    let mut contacts = find_contacts(data, triangles, links);
    contacts.sort_unstable();
    contacts.dedup();
    let triangle_end = contacts.iter().flat_map(|contact| contact.triangles).max().map_or(0, |last| last + 1);
    links.contact_triangles = vec![OptionalId::NONE; triangle_end];
    for of_one_link in contacts.chunk_by(|a, b| (a.shells, a.looseness) == (b.shells, b.looseness)) {
        let start = links.contacts.len();
        for contact in of_one_link {
            let numbered = contact.triangles.map(|triangle| number_contact_triangle(links, triangle));
            links.contacts.push(numbered);
        }
        let Contact { shells, looseness, .. } = of_one_link[0];
        links.list.push(Link { shells, kind: LinkKind::Touching(start..links.contacts.len()), looseness });
    }
}

fn number_contact_triangle(links: &mut Links, triangle: usize) -> ContactTriangleId {
    links.contact_triangles[triangle].get().unwrap_or_else(|| {
        let id = ContactTriangleId::new(links.contact_triangle_count);
        links.contact_triangles[triangle] = id.into();
        links.contact_triangle_count += 1;
        id
    })
}

/// Of each pair the smaller triangle asks, so that a floor is not limited in what may stand on it.
fn find_contacts(data: &MeshData, triangles: &[RestTriangle], links: &Links) -> Vec<Contact> {
    let (tree, mut contacts) = (tree_of_candidates(triangles, links), Vec::new());
    let rank = |corners, number| (Aabb::of_triangle(corners).half_area().to_bits(), number);
    tree.for_each_near_pair(links.gap, MOST_CONTACTS, |item, other| {
        let touches = rank(other.corners, other.number) > rank(item.corners, item.number)
            && Aabb::of_triangle(other.corners).overlaps(&Aabb::of_triangle(item.corners).grown(links.gap))
            && touch(&item.corners.map(to_f64), &other.corners.map(to_f64), links.gap);
        if touches {
            let pair = if item.label < other.label { [item, other] } else { [other, item] }
                .map(|item| &triangles[item.number.index()]);
            contacts.push(Contact {
                shells: pair.map(|rest| rest.shell),
                looseness: looseness(data, pair.map(|rest| &rest.triangle)),
                triangles: pair.map(|rest| rest.triangle.face.source_triangle().unwrap_or_default()),
            });
        }
        touches
    });
    contacts
}

/// Of the triangles that are not caps, and that reach another shell's box.
fn tree_of_candidates(triangles: &[RestTriangle], links: &Links) -> PrismTree<ShellNumber> {
    let mut shell_trees = MedianTrees::default();
    let shell_tree = shell_trees.build(links.shell_boxes.iter().map(|bounds| bounds.grown(links.gap)).zip(0..));
    let is_candidate = |rest: &RestTriangle| {
        let (bounds, is_another) =
            (Aabb::of_triangle(rest.corners), |shell| (shell != rest.shell.index()).then_some(()));
        !rest.triangle.face.is_cap()
            && shell_trees.find(&shell_tree, |other| other.overlaps(&bounds), is_another).is_some()
    };
    PrismTree::new(
        triangles
            .iter()
            .zip(0..)
            .filter(|(rest, _)| is_candidate(rest))
            .map(|(rest, number)| (rest.corners, rest.shell, number)),
    )
}
