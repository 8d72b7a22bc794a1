//! Finds where each shell, and each triangle that touches another shell, has gone in an edit.
//!
//! In: the components, and the mesh's links. Out: each shell's components, and on request the remains of its contact
//! triangles.

use std::ops::Range;

use super::components::{ComponentId, PatchTriangles};
use super::parted::PartedMesh;
use crate::collections::{Id, IdVec, OptionalId, bits, refill};
use crate::ids::{ClusterId, ContactTriangleId, ShellNumber};
use crate::math::triangle::centroid;
use crate::math::vector::{Vec3, lerp, to_f64};
use crate::math::{BySide, Side};
use crate::mesh::{Face, Links};

/// An earlier cut's fragment is drawn in by this share of its size, so that it does not touch across that cut's slit.
const RETREAT: f64 = 0.02;

#[derive(Clone, Copy)]
enum Place {
    Old { cluster: ClusterId, lane: usize },
    New { side: Side, place: usize },
}

/// A contact triangle, or a fragment of one.
#[derive(Clone, Copy)]
pub(super) struct Remnant {
    pub component: ComponentId,
    pub sides: BySide<bool>,
    /// It is all of its source triangle.
    pub is_whole: bool,
    place: Place,
    next: OptionalId<u32>,
}

impl Remnant {
    pub fn is_new(&self) -> bool {
        matches!(self.place, Place::New { .. })
    }

    pub fn corners(&self, parted: &PartedMesh<'_>) -> [Vec3; 3] {
        match self.place {
            Place::New { side, place } => parted.new_corners(side, place).map(to_f64),
            Place::Old { cluster, lane } => {
                let corners = parted.mesh.data.rest_corners(cluster, lane).map(to_f64);
                corners.map(|corner| lerp(corner, centroid(corners), if self.is_whole { 0.0 } else { RETREAT }))
            }
        }
    }
}

#[derive(Clone, Default)]
struct Shell {
    components: Range<usize>,
    patches: Range<usize>,
    is_cut: bool,
    has_remnants_listed: bool,
}

#[derive(Default)]
pub(super) struct ShellIndex {
    shells: IdVec<ShellNumber, Shell>,
    /// By shell and component, with the patch's place.
    patches: Vec<(ShellNumber, ComponentId, u32)>,
    components: Vec<ComponentId>,
    first_remnants: IdVec<ContactTriangleId, OptionalId<u32>>,
    remnants: Vec<Remnant>,
}

impl ShellIndex {
    pub fn reset(&mut self, parted: &PartedMesh<'_>, links: &Links) {
        let patches = &parted.components.patches;
        self.patches.clear();
        self.patches.extend(
            patches
                .iter()
                .zip(0..)
                .filter_map(|(patch, place)| Some((links.number_of(patch.shell?), patch.component, place))),
        );
        self.patches.sort_unstable();
        refill(&mut self.shells, links.shells.len(), Shell::default());
        self.components.clear();
        let mut start = 0;
        for of_shell in self.patches.chunk_by(|a, b| a.0 == b.0) {
            let first = self.components.len();
            self.components.extend(of_shell.chunk_by(|a, b| a.1 == b.1).map(|of_component| of_component[0].1));
            self.shells[of_shell[0].0] = Shell {
                components: first..self.components.len(),
                patches: start..start + of_shell.len(),
                is_cut: of_shell
                    .iter()
                    .any(|entry| matches!(patches[entry.2.index()].triangles, PatchTriangles::New { .. })),
                has_remnants_listed: false,
            };
            start += of_shell.len();
        }
        refill(&mut self.first_remnants, links.contact_triangle_count, OptionalId::NONE);
        self.remnants.clear();
    }

    /// Empty if the shell is in another piece.
    pub fn components_of(&self, shell: ShellNumber) -> &[ComponentId] {
        &self.components[self.shells[shell].components.clone()]
    }

    /// Whether this edit has replaced any of the shell.
    pub fn is_cut(&self, shell: ShellNumber) -> bool {
        self.shells[shell].is_cut
    }

    /// Places among the components' patches.
    pub fn patches_of(&self, shell: ShellNumber) -> impl Iterator<Item = usize> {
        self.patches[self.shells[shell].patches.clone()].iter().map(|entry| entry.2.index())
    }

    /// Makes [`Self::remnants_of`] answer for a shell's triangles.
    pub fn list_remnants(&mut self, parted: &PartedMesh<'_>, links: &Links, shell: ShellNumber) {
        if std::mem::replace(&mut self.shells[shell].has_remnants_listed, true) {
            return;
        }
        let Self { patches, first_remnants, remnants, shells, .. } = self;
        for &(_, component, patch) in &patches[shells[shell].patches.clone()] {
            let mut add = |face: Face, place: Place| {
                let Some(id) = face.source_triangle().and_then(|triangle| links.contact_triangles.get(triangle)?.get())
                else {
                    return;
                };
                let sides = BySide::from_fn(|side| match place {
                    Place::Old { cluster, lane } => parted.edit.kept[cluster][side] >> lane & 1 == 1,
                    Place::New { side: only, .. } => side == only,
                });
                let next = std::mem::replace(&mut first_remnants[id], (remnants.len() as u32).into());
                remnants.push(Remnant { component, sides, is_whole: !face.is_made_by_cut, place, next });
            };
            match parted.components.patches[patch.index()].triangles.clone() {
                PatchTriangles::Old(mask) => {
                    let (block, cluster) = parted.mesh.data.stored(&parted.mesh.data.clusters[mask.cluster]);
                    bits(mask.lanes)
                        .for_each(|lane| add(block.face(cluster, lane), Place::Old { cluster: mask.cluster, lane }));
                }
                PatchTriangles::New { side, range } => {
                    range.for_each(|place| add(parted.edit.triangles[side][place].face, Place::New { side, place }));
                }
            }
        }
    }

    #[inline]
    pub fn remnants_of(&self, triangle: ContactTriangleId) -> impl Iterator<Item = &Remnant> {
        std::iter::successors(self.first_remnants[triangle].look_up(&self.remnants), |remnant| {
            remnant.next.look_up(&self.remnants)
        })
    }
}
