//! Finds what holds a mesh's shells together.
//!
//! In: a mesh at rest. Out: its [`Links`], between shells that touch or lie inside one another, and in a model from
//! whatever floats to its nearest neighbour.
//!
//! They are found once and at rest, so a cut pays only for checking them, and a pose never changes them: a hand that
//! swings past a hip does not stick to it.

mod floating;
mod nested;
mod touching;

use std::sync::Arc;

use crate::collections::{bits, sort_rarely};
use crate::ids::ShellNumber;
use crate::math::Aabb;
use crate::mesh::{Influences, Links, Mesh, MeshData, Triangle};

impl Mesh {
    /// Finds now what holds its shells together, which the first blade or search for islands otherwise does. That
    /// takes a few times as long as building the mesh. A [`Model`](crate::Model) is prepared when it is built.
    pub fn prepare_islands(&self) {
        if !self.data.is_one_shell {
            links_of(&self.data, 0.0);
        }
    }
}

/// For shells that touch when they are `contact` apart.
pub(crate) fn links_of(data: &MeshData, contact: f64) -> Arc<Links> {
    // Few digits, so that rounding in a transform does not make a new distance of the same one.
    let rounded = f64::from_bits(contact.to_bits().next_multiple_of(1 << 42));
    let gap = rounded.max(4.0 * data.tolerance);
    data.links.get_or_find(gap, || find_links(data, gap))
}

struct RestTriangle {
    corners: [[f32; 3]; 3],
    triangle: Triangle,
    shell: ShellNumber,
}

fn find_links(data: &MeshData, gap: f64) -> Links {
    let mut links = Links { gap, ..Links::default() };
    let triangles = list_triangles(data, &mut links);
    touching::link_touching_shells(data, &triangles, &mut links);
    nested::link_nested_shells(data, &triangles, &mut links);
    if data.layout.model.is_some() {
        floating::link_floating_shells(data, &triangles, &mut links);
    }
    sort_rarely(&mut links.list, |a, b| a.looseness.cmp(&b.looseness));
    links
}

/// Also lists the shells, with their boxes.
fn list_triangles(data: &MeshData, links: &mut Links) -> Vec<RestTriangle> {
    links
        .shells
        .extend(data.triangles().flat_map(|triangle| triangle.vertices).map(|vertex| data.topology(vertex).shell));
    links.shells.dedup();
    links.shells.sort_unstable();
    links.shells.dedup();
    links.shells.shrink_to_fit();
    links.shell_boxes.resize(links.shells.len(), Aabb::EMPTY);
    let mut triangles = Vec::with_capacity(data.stored_count);
    for (id, live) in data.clusters.with_ids() {
        for lane in bits(live.lanes) {
            let (triangle, corners) = (data.triangle(id, lane), data.rest_corners(id, lane));
            let shell = links.number_of(data.topology(triangle.vertices[0]).shell);
            links.shell_boxes[shell] = links.shell_boxes[shell].union(Aabb::of_triangle(corners));
            triangles.push(RestTriangle { corners, triangle, shell });
        }
    }
    triangles
}

/// 0 if two triangles move together, and otherwise the bones between them, where the skeleton is known.
fn looseness(data: &MeshData, triangles: [&Triangle; 2]) -> u32 {
    let [a, b] = triangles.map(|triangle| Influences::of(data, triangle.vertices.into_iter()));
    if a.moves_with(&b) {
        return 0;
    }
    data.layout.model.as_ref().map_or(1, |model| model.joint_distance(a.strongest_joint(), b.strongest_joint()).max(1))
}

#[cfg(test)]
mod tests {
    use meshblade_testkit::shapes::{cube, cuboid};

    use super::*;
    use crate::mesh::LinkKind;

    #[test]
    fn a_neighbour_touches_a_void_is_nested_and_a_distant_shell_has_no_link() {
        let (neighbour, void) = (cuboid([1.0, 0.2, 0.2], [2.0, 0.8, 0.8]), cuboid([0.2; 3], [0.6; 3]).inverted());
        let mesh = crate::testing::mesh_of(&cube().and(neighbour).and(void).and(cuboid([3.0; 3], [4.0; 3])));
        let links = links_of(&mesh.data, 0.0);
        let found =
            links.list.iter().map(|link| (link.shells.map(|shell| shell.0), matches!(link.kind, LinkKind::Nested)));
        assert_eq!(found.collect::<Vec<_>>(), [([0, 1], false), ([2, 0], true)]);
        assert!(Arc::ptr_eq(&links, &links_of(&mesh.data, 0.0)));
    }
}
