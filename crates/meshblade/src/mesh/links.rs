//! What holds a mesh's separate shells together. It is found once, at rest, and pieces share it.

use std::ops::Range;
use std::sync::Arc;

use crate::collections::{Cache, Id, IdVec, OptionalId};
use crate::ids::{ContactTriangleId, ShellId, ShellNumber};
use crate::math::Aabb;
use crate::math::vector::Vec3;

pub enum LinkKind {
    /// The shells touch at these pairs of triangles, in [`Links::contacts`].
    Touching(Range<usize>),
    /// The first shell is inside the second.
    Nested,
    /// In a model, the first floats, and the second is what is nearest to it. Each has its nearest point.
    Nearest([Vec3; 2]),
}

pub struct Link {
    pub shells: [ShellNumber; 2],
    pub kind: LinkKind,
    /// 0 for shells that meet and move together. Any other link is loose, and the looser the higher this is: it keeps
    /// a part from falling off by itself, and never holds a cut shut.
    pub looseness: u32,
}

#[derive(Default)]
pub struct Links {
    /// Shells touch when they come this near.
    pub gap: f64,
    /// In order.
    pub shells: IdVec<ShellNumber, ShellId>,
    pub shell_boxes: IdVec<ShellNumber, Aabb>,
    /// The firmest first.
    pub list: Vec<Link>,
    pub contacts: Vec<[ContactTriangleId; 2]>,
    /// By the number of a triangle in the source mesh, which its fragments keep however it is cut.
    pub contact_triangles: Vec<OptionalId<ContactTriangleId>>,
    pub contact_triangle_count: usize,
}

impl Links {
    pub fn number_of(&self, shell: ShellId) -> ShellNumber {
        ShellNumber::new(self.shells.partition_point(|other| *other < shell))
    }
}

/// The links that a mesh has at hand.
#[derive(Default)]
pub struct LinkCache {
    /// From the model that it is a piece of, or from the last ancestor whose islands were sought. It depends on the
    /// mesh's history alone, and never on what happened to be cached.
    pub inherited: Option<Arc<Links>>,
    /// Its own, for the first two gaps that were asked for.
    found: [Cache<Arc<Links>>; 2],
}

impl LinkCache {
    pub fn inheriting(inherited: Option<Arc<Links>>) -> Self {
        Self { inherited, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.inherited.is_none() && self.found[0].get().is_none()
    }

    pub fn get_or_find(&self, gap: f64, find: impl Fn() -> Links) -> Arc<Links> {
        let cached = self.found.iter().map(|slot| slot.get_or_init(|| Box::new(Arc::new(find()))));
        self.inherited.iter().chain(cached).find(|links| links.gap == gap).cloned().unwrap_or_else(|| Arc::new(find()))
    }
}
