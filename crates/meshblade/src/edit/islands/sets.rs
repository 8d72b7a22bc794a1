//! The components that stay in one piece.

use super::components::{ComponentId, Components};
use crate::collections::{IdVec, UnionFind, refill};
use crate::math::{BySide, Side};

/// Each island is named by its first component.
#[derive(Default)]
pub(super) struct IslandSets {
    sets: UnionFind<ComponentId>,
    cut_faces: IdVec<ComponentId, BySide<bool>>,
    /// A bit for each shell that a tool has left in several parts on one side, and that the island has a part of.
    severed_shells: IdVec<ComponentId, u64>,
}

impl IslandSets {
    pub fn reset(&mut self, components: &Components) {
        self.sets.reset(components.list.len());
        self.cut_faces.clear();
        self.cut_faces.extend(components.list.iter().map(|component| component.cut_faces));
        refill(&mut self.severed_shells, components.list.len(), 0);
    }

    /// Before any join. Shells whose numbers are 64 apart count as one.
    pub fn mark_severed(&mut self, component: ComponentId, shell_number: usize) {
        self.severed_shells[component] |= 1 << (shell_number % 64);
    }

    pub fn island_of(&mut self, component: ComponentId) -> ComponentId {
        self.sets.find(component)
    }

    /// The faces of the cut that a component's island has.
    pub fn cut_faces(&mut self, component: ComponentId) -> BySide<bool> {
        self.cut_faces[self.sets.find(component)]
    }

    /// Whether a join would change anything. A loose one must not hold the cut shut, by putting a front face of it with
    /// a back face, or two parts of one shell together.
    pub fn may_join(&mut self, a: ComponentId, b: ComponentId, is_firm: bool) -> bool {
        let (a, b) = (self.sets.find(a), self.sets.find(b));
        let faces_the_other = |side: Side| self.cut_faces[a][side] && self.cut_faces[b][side.opposite()];
        let holds_cut_shut =
            || Side::BOTH.into_iter().any(faces_the_other) || self.severed_shells[a] & self.severed_shells[b] != 0;
        a != b && (is_firm || !holds_cut_shut())
    }

    pub fn join(&mut self, a: ComponentId, b: ComponentId) {
        let faces = self.cut_faces(a).or(self.cut_faces(b));
        let severed = self.severed_shells[self.sets.find(a)] | self.severed_shells[self.sets.find(b)];
        self.sets.join(a, b);
        let island = self.sets.find(a);
        (self.cut_faces[island], self.severed_shells[island]) = (faces, severed);
    }

    pub fn join_loosely(&mut self, a: ComponentId, b: ComponentId) {
        if self.may_join(a, b, false) {
            self.join(a, b);
        }
    }
}
