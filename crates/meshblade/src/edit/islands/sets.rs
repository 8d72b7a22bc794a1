//! The components that stay in one piece.

use super::components::{ComponentId, Components};
use crate::collections::{IdVec, UnionFind};
use crate::math::{BySide, Side};

/// Each island is named by its first component.
#[derive(Default)]
pub(super) struct IslandSets {
    sets: UnionFind<ComponentId>,
    cut_faces: IdVec<ComponentId, BySide<bool>>,
}

impl IslandSets {
    pub fn reset(&mut self, components: &Components) {
        self.sets.reset(components.list.len());
        self.cut_faces.clear();
        self.cut_faces.extend(components.list.iter().map(|component| component.cut_faces));
    }

    pub fn island_of(&mut self, component: ComponentId) -> ComponentId {
        self.sets.find(component)
    }

    /// The faces of the cut that a component's island has.
    pub fn cut_faces(&mut self, component: ComponentId) -> BySide<bool> {
        self.cut_faces[self.sets.find(component)]
    }

    /// Whether a join would change anything. A loose one must not hold the cut shut, by putting a front face of it with
    /// a back face.
    pub fn may_join(&mut self, a: ComponentId, b: ComponentId, is_firm: bool) -> bool {
        let (a, b) = (self.sets.find(a), self.sets.find(b));
        let faces_the_other = |side: Side| self.cut_faces[a][side] && self.cut_faces[b][side.opposite()];
        a != b && (is_firm || !Side::BOTH.into_iter().any(faces_the_other))
    }

    pub fn join(&mut self, a: ComponentId, b: ComponentId) {
        let faces = self.cut_faces(a).or(self.cut_faces(b));
        self.sets.join(a, b);
        self.cut_faces[self.sets.find(a)] = faces;
    }

    pub fn join_loosely(&mut self, a: ComponentId, b: ComponentId) {
        if self.may_join(a, b, false) {
            self.join(a, b);
        }
    }
}
