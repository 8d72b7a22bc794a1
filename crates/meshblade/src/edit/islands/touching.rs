//! Keeps separate shells together where they touch, overlap or lie inside one another: eyes, a hat, a void.
//!
//! In: an edit's components. Out: joins among them. Patches whose boxes overlap are tested triangle by triangle, and
//! a component is inside another when that one winds round a point of it, as seen in four directions.

use super::components::{ComponentId, Components, Patch, PatchTriangles};
use crate::bvh::{MedianTree, MedianTrees};
use crate::collections::{IdVec, UnionFind, bits, refill};
use crate::edit::Edit;
use crate::math::Aabb;
use crate::math::triangle::{cross_along_axis, touch};
use crate::math::vector::{Vec3, add, lerp, scale, to_f64};
use crate::mesh::Mesh;

/// A fragment is drawn in by this share of its size, so that it does not touch across an earlier slit.
const RETREAT: f64 = 0.02;

#[derive(Default)]
pub(super) struct ShellJoiner {
    patch_boxes: Vec<Aabb>,
    trees: MedianTrees<3>,
    tree: MedianTree,
    near: [Vec<([Vec3; 3], Aabb)>; 2],
    /// For each component: its box, and the place of its first patch that is not a cap.
    extents: IdVec<ComponentId, (Aabb, Option<usize>)>,
    /// A component, one of four directions, and the sign of a crossing there.
    crossings: Vec<(ComponentId, u8, i32)>,
}

/// The input of one call.
struct Shells<'a> {
    mesh: &'a Mesh,
    edit: &'a Edit,
    components: &'a Components,
    gap: f64,
}

impl Shells<'_> {
    /// Visits a patch's triangles as posed, each with whether an earlier cut made it.
    fn for_each_triangle(&self, patch: &Patch, mut visit: impl FnMut([Vec3; 3], bool)) {
        let Self { mesh, edit, .. } = *self;
        match &patch.triangles {
            PatchTriangles::Old(mask) => {
                let (block, cluster) = mesh.data.stored(&mesh.data.clusters[mask.cluster]);
                for lane in bits(mask.lanes) {
                    visit(mesh.corners(mask.cluster, lane).map(to_f64), block.face(cluster, lane).is_made_by_cut);
                }
            }
            PatchTriangles::New { side, range } => {
                for triangle in &edit.triangles[*side][range.clone()] {
                    visit(triangle.vertices.map(|vertex| to_f64(edit.vertices.position(mesh, vertex))), false);
                }
            }
        }
    }

    fn are_parted(&self, a: ComponentId, b: ComponentId) -> bool {
        self.edit.parts_sides && self.components.list[a].sides != self.components.list[b].sides
    }

    fn may_join(&self, a: &Patch, b: &Patch) -> bool {
        let face_each_other = matches!((&a.triangles, &b.triangles),
            (PatchTriangles::New { side, .. }, PatchTriangles::New { side: other, .. }) if side != other);
        b.shell.is_some() && a.shell != b.shell && !face_each_other && !self.are_parted(a.component, b.component)
    }

    /// Replaces `near` with a patch's triangles that come near a box, each with its reach.
    fn gather_near(&self, patch: &Patch, other: &Aabb, near: &mut Vec<([Vec3; 3], Aabb)>) {
        near.clear();
        self.for_each_triangle(patch, |corners, is_made_by_cut| {
            let bounds = Aabb::around(corners);
            if bounds.overlaps(&other.grown(self.gap)) {
                let middle = scale(corners.into_iter().fold([0.0; 3], add), 1.0 / 3.0);
                let retreat = if is_made_by_cut { RETREAT } else { 0.0 };
                near.push((corners.map(|corner| lerp(corner, middle, retreat)), bounds.grown(self.gap)));
            }
        });
    }
}

impl ShellJoiner {
    pub fn join_shells(
        &mut self,
        mesh: &Mesh,
        edit: &Edit,
        components: &Components,
        gap: f64,
        islands: &mut UnionFind<ComponentId>,
    ) {
        let shells = Shells { mesh, edit, components, gap };
        self.index_patches(&shells);
        self.join_touching_shells(&shells, islands);
        self.join_nested_shells(&shells, islands);
    }

    fn index_patches(&mut self, shells: &Shells<'_>) {
        self.patch_boxes.clear();
        refill(&mut self.extents, shells.components.list.len(), (Aabb::EMPTY, None));
        for (place, patch) in shells.components.patches.iter().enumerate() {
            let mut bounds = Aabb::EMPTY;
            shells.for_each_triangle(patch, |corners, _| bounds = bounds.union(Aabb::around(corners)));
            self.patch_boxes.push(bounds);
            let (total, surface) = self.extents[patch.component];
            self.extents[patch.component] = (total.union(bounds), surface.or(patch.shell.map(|_| place)));
        }
        self.trees.clear();
        self.tree = self.trees.build(self.patch_boxes.iter().copied().zip(0..));
    }

    /// Of each pair, the patch of the smaller component asks, so the largest component never does.
    fn join_touching_shells(&mut self, shells: &Shells<'_>, islands: &mut UnionFind<ComponentId>) {
        let (Components { list, patches, .. }, [near, other_near]) = (shells.components, &mut self.near);
        let rank = |patch: &Patch| (list[patch.component].triangle_count, patch.component);
        let largest = patches.iter().map(rank).max();
        for (patch, bounds) in patches.iter().zip(&self.patch_boxes) {
            if patch.shell.is_none() || Some(rank(patch)) == largest {
                continue;
            }
            let reach = bounds.grown(shells.gap);
            self.trees.for_each(
                &self.tree,
                |other| other.overlaps(&reach),
                |place| {
                    let other = &patches[place];
                    if rank(other) <= rank(patch)
                        || !shells.may_join(patch, other)
                        || islands.are_joined(patch.component, other.component)
                    {
                        return;
                    }
                    shells.gather_near(patch, &self.patch_boxes[place], near);
                    shells.gather_near(other, bounds, other_near);
                    if near
                        .iter()
                        .any(|a| other_near.iter().any(|b| a.1.overlaps(&b.1) && touch(&a.0, &b.0, shells.gap)))
                    {
                        islands.join(patch.component, other.component);
                    }
                },
            );
        }
    }

    fn join_nested_shells(&mut self, shells: &Shells<'_>, islands: &mut UnionFind<ComponentId>) {
        for inner in shells.components.list.ids() {
            self.find_crossings(shells, inner, islands);
            for of_outer in self.crossings.chunk_by(|a, b| a.0 == b.0) {
                let windings =
                    of_outer.chunk_by(|a, b| a.1 == b.1).map(|ray| ray.iter().map(|crossing| crossing.2).sum::<i32>());
                if !shells.are_parted(inner, of_outer[0].0) && windings.filter(|winding| *winding != 0).count() == 4 {
                    islands.join(inner, of_outer[0].0);
                }
            }
        }
    }

    /// Where two lines through a point of `inner` cross the components that could hold it, in order.
    fn find_crossings(&mut self, shells: &Shells<'_>, inner: ComponentId, islands: &mut UnionFind<ComponentId>) {
        self.crossings.clear();
        let ((inner_box, Some(surface)), patches) = (self.extents[inner], &shells.components.patches) else { return };
        let mut point = [0.0; 3];
        // Uneven shares keep the point's lines off the edges of regular models.
        shells.for_each_triangle(&patches[surface], |[a, b, c], _| point = lerp(lerp(a, b, 0.437_291), c, 0.318_773));
        for axis in 0..2 {
            let is_in_line = |bounds: &Aabb| {
                (0..3).all(|k| k == axis || (f64::from(bounds.min[k]) <= point[k] && point[k] <= bounds.max[k].into()))
            };
            self.trees.for_each(&self.tree, is_in_line, |place| {
                let outer = patches[place].component;
                if islands.are_joined(outer, inner) || !self.extents[outer].0.grown(shells.gap).contains(&inner_box) {
                    return;
                }
                shells.for_each_triangle(&patches[place], |corners, _| {
                    if let Some(crossing) = cross_along_axis(&corners, point, axis) {
                        self.crossings.push((outer, 2 * axis as u8 + u8::from(crossing.offset > 0.0), crossing.sign));
                    }
                });
            });
        }
        self.crossings.sort_unstable();
    }
}
