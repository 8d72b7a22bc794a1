//! Lists an edit's components: its sets of triangles that are connected by point ids.
//!
//! In: an edit. Out: each component's sides and size, and all triangles in patches, each of one component and one
//! shell, so that later stages need not look at them one by one.

use std::ops::Range;

use super::connectivity::{Connectivity, MemberId, Owners};
use crate::collections::{Id, IdVec, Numbering, OptionalId, id_type, refill};
use crate::edit::{Edit, Role};
use crate::ids::{ShellId, VertexId};
use crate::math::{BySide, Side};
use crate::mesh::{ClusterMask, Face, Mesh};

/// New triangles in a patch, at most, so that a patch's box stays small.
const LARGEST_NEW_PATCH: usize = 16;

id_type! {
    /// Numbered in the order of their first triangles.
    ComponentId,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Component {
    /// The sides that it has triangles on.
    pub sides: BySide<bool>,
    /// The sides that it has new triangles on: its faces of this cut.
    pub cut_faces: BySide<bool>,
    pub has_cap: bool,
    pub triangle_count: usize,
    /// Some of it is off the tool's surface.
    pub has_thickness: bool,
    first_patch: OptionalId<u32>,
}

#[derive(Clone)]
pub(super) enum PatchTriangles {
    Old(ClusterMask),
    New { side: Side, range: Range<usize> },
}

/// Triangles that lie together, and are of one component and one shell.
#[derive(Clone)]
pub(super) struct Patch {
    pub component: ComponentId,
    /// `None` for caps.
    pub shell: Option<ShellId>,
    pub triangles: PatchTriangles,
}

#[derive(Default)]
pub(super) struct Components {
    pub list: IdVec<ComponentId, Component>,
    /// The old ones in the order of their clusters, and then the new.
    pub patches: Vec<Patch>,
    /// The place of each patch's successor in its component.
    next_patches: Vec<OptionalId<u32>>,
    connectivity: Connectivity,
    roots: Numbering<MemberId>,
}

impl Components {
    pub fn find(&mut self, mesh: &Mesh, edit: &Edit) {
        self.connectivity.join_points(mesh, edit);
        self.list_patches(mesh, edit);
        self.sum_up_patches(edit);
    }

    pub fn patches_of(&self, id: ComponentId) -> impl Iterator<Item = &Patch> {
        let places =
            std::iter::successors(self.list[id].first_patch.get(), |place| self.next_patches[place.index()].get());
        places.map(|place| &self.patches[place.index()])
    }

    fn list_patches(&mut self, mesh: &Mesh, edit: &Edit) {
        let (Self { patches, connectivity: Connectivity { points, patches: connected }, roots, .. }, owners) =
            (self, Owners::of(mesh));
        roots.reset(points.limit());
        patches.clear();
        // Neighbouring triangles are nearly always of one component, so the last answer is kept.
        let mut last = (points.limit(), ComponentId(0));
        let mut identify = |vertex: VertexId, face: Face| {
            let topology = edit.vertices.topology(mesh, vertex);
            let root = points.find(owners, topology.point);
            if root != last.0 {
                last = (root, ComponentId(roots.number(root).raw()));
            }
            (last.1, (!face.is_cap()).then_some(topology.shell))
        };
        for of_one_cluster in connected.chunk_by(|a, b| a.cluster == b.cluster) {
            let first = patches.len();
            for mask in of_one_cluster {
                let triangle = mesh.data.triangle(mask.cluster, mask.lanes.trailing_zeros() as usize);
                let (component, shell) = identify(triangle.vertices[0], triangle.face);
                match patches[first..].iter_mut().find(|patch| (patch.component, patch.shell) == (component, shell)) {
                    Some(Patch { triangles: PatchTriangles::Old(earlier), .. }) => earlier.lanes |= mask.lanes,
                    _ => patches.push(Patch { component, shell, triangles: PatchTriangles::Old(*mask) }),
                }
            }
        }
        for side in Side::BOTH {
            let first = patches.len();
            for (at, triangle) in edit.triangles[side].iter().enumerate() {
                let (component, shell) = identify(triangle.vertices[0], triangle.face);
                match patches[first..].last_mut().filter(|patch| (patch.component, patch.shell) == (component, shell)) {
                    Some(Patch { triangles: PatchTriangles::New { range, .. }, .. })
                        if range.len() < LARGEST_NEW_PATCH =>
                    {
                        range.end += 1
                    }
                    _ => patches.push(Patch {
                        component,
                        shell,
                        triangles: PatchTriangles::New { side, range: at..at + 1 },
                    }),
                }
            }
        }
    }

    fn sum_up_patches(&mut self, edit: &Edit) {
        refill(&mut self.list, self.roots.keys().len(), Component::default());
        refill(&mut self.next_patches, self.patches.len(), OptionalId::NONE);
        for (place, patch) in self.patches.iter().enumerate().rev() {
            let component = &mut self.list[patch.component];
            self.next_patches[place] = std::mem::replace(&mut component.first_patch, (place as u32).into());
            match &patch.triangles {
                PatchTriangles::Old(mask) => {
                    component.sides =
                        component.sides.or(BySide::from_fn(|side| edit.kept[mask.cluster][side] & mask.lanes != 0));
                    component.triangle_count += mask.lanes.count_ones() as usize;
                    component.has_thickness = true;
                }
                PatchTriangles::New { side, range } => {
                    (component.sides[*side], component.cut_faces[*side]) = (true, true);
                    component.has_cap |= patch.shell.is_none();
                    component.triangle_count += range.len();
                    component.has_thickness |=
                        edit.triangles[*side][range.clone()].iter().any(|triangle| triangle.role != Role::Flush);
                }
            }
        }
    }
}
