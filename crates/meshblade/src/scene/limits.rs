//! What stops fragments from multiplying.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;

use super::{Frustum, Object, ObjectId, Scene};

/// A scene's limits on cuts. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// What has been cut this often is not cut again.
    pub max_times_cut: Option<u32>,
    /// What has more vertices than this is not cut.
    pub max_vertices: Option<usize>,
    /// A piece with less volume in the world is dropped.
    pub min_volume: f64,
    /// What this frustum cannot see is not cut, and is retired first.
    pub visible_from: Option<Frustum>,
    /// The most pieces that the scene holds. Objects that you inserted are not counted, and never retired.
    pub max_pieces: Option<usize>,
    /// The most triangles that those pieces have together.
    pub max_triangles: Option<usize>,
}

/// Why an object was not cut, or a piece was dropped or retired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// [`Limits::max_times_cut`].
    TimesCut,
    /// [`Limits::max_vertices`].
    Vertices,
    /// [`Limits::min_volume`].
    Volume,
    /// [`Limits::visible_from`], or [`Object::visible`].
    Unseen,
    /// [`Limits::max_pieces`].
    PieceBudget,
    /// [`Limits::max_triangles`].
    TriangleBudget,
    /// The object was removed, cut or given another mesh while the job ran.
    Stale,
    /// Memory ran out, and the object is as it was.
    Memory,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TimesCut => "it has been cut too often",
            Self::Vertices => "it has too many vertices",
            Self::Volume => "its volume is too small",
            Self::Unseen => "it is not visible",
            Self::PieceBudget => "there are too many pieces",
            Self::TriangleBudget => "the pieces have too many triangles",
            Self::Stale => "it changed while it was being cut",
            Self::Memory => "memory ran out",
        })
    }
}

/// Whether a piece is seen, the bits of its worth, and its birth. The least is retired first.
pub(super) type Rank = (bool, u64, u64, ObjectId);

impl Limits {
    fn sees(&self, object: &Object) -> bool {
        object.visible && self.visible_from.is_none_or(|frustum| frustum.may_see(&object.bounds()))
    }

    pub(super) fn refusal(&self, object: &Object) -> Option<Reason> {
        let too_often = self.max_times_cut.is_some_and(|most| object.mesh.times_cut() >= most);
        too_often.then_some(Reason::TimesCut).or((!self.sees(object)).then_some(Reason::Unseen))
    }
}

impl Scene {
    fn excess(&self) -> Option<Reason> {
        let over =
            |limit: Option<usize>, count: usize, reason| limit.is_some_and(|most| count > most).then_some(reason);
        over(self.limits.max_pieces, self.pieces.len(), Reason::PieceBudget).or(over(
            self.limits.max_triangles,
            self.piece_triangles,
            Reason::TriangleBudget,
        ))
    }

    /// Removes the least important pieces until the budget holds.
    pub(super) fn retire(&mut self, mut retired: impl FnMut(ObjectId, Object, Reason)) {
        if self.excess().is_none() {
            return;
        }
        let mut ranks = std::mem::take(&mut self.retiring);
        ranks.clear();
        ranks.extend(self.pieces.iter().filter_map(|index| {
            let may_go = |object: &Object| object.importance != f32::INFINITY && !object.is_stump();
            let (id, object) = self.at(*index as usize).filter(|(_, object)| may_go(object))?;
            let volume = (object.piece?.volume * object.to_world.determinant()).abs();
            let worth = (volume * f64::from(object.importance)).max(0.0).abs();
            Some(Reverse((self.limits.sees(object), worth.to_bits(), object.birth, id)))
        }));
        let mut ranks = BinaryHeap::from(ranks);
        while let Some((reason, Reverse((.., id)))) = self.excess().and_then(|reason| Some((reason, ranks.pop()?))) {
            self.remove(id).into_iter().for_each(|object| retired(id, object, reason));
        }
        self.retiring = ranks.into_vec();
    }
}
