//! Collapses a shard's short edges, if the options ask.
//!
//! In: a cell's portion. Out: the same, with some of its new points replaced by a neighbour.
//!
//! A point is replaced in all its faces, so the portion stays closed. The mesh's own points never move, and no point
//! moves twice. Positions choose which end of an edge stays, so two cells mostly make the same choice.

use super::portion::Portion;
use super::surface::{ClipPointId, Surface};
use crate::collections::{Id, Numbering, refill};
use crate::math::vector::{distance_squared, to_f32};

#[derive(Default)]
pub(super) struct Welder {
    short_edges: Vec<[ClipPointId; 2]>,
    ends: Numbering<ClipPointId>,
    /// For each end, where it has gone: to itself, if others have come to it.
    targets: Vec<Option<ClipPointId>>,
}

impl Welder {
    pub fn collapse_short_edges(&mut self, surface: &Surface, portion: &mut Portion, distance: f64) {
        self.list_short_edges(surface, portion, distance);
        let Self { short_edges, ends, targets } = self;
        ends.reset(surface.positions.next_id());
        refill(targets, 2 * short_edges.len(), None);
        for &[stays, moves] in short_edges.iter() {
            let [staying, moving] = [stays, moves].map(|end| ends.number(end).index());
            if targets[moving].is_none() && targets[staying].is_none_or(|target| target == stays) {
                (targets[staying], targets[moving]) = (Some(stays), Some(stays));
            }
        }
        let Portion { corners, edges, .. } = portion;
        for point in corners.iter_mut().map(|corner| &mut corner.point).chain(edges.as_flattened_mut()) {
            *point = targets.get(ends.number(*point).index()).copied().flatten().unwrap_or(*point);
        }
    }

    /// The shortest first, each from the end that stays.
    fn list_short_edges(&mut self, surface: &Surface, portion: &Portion, distance: f64) {
        let squared_length = |[a, b]: [ClipPointId; 2]| distance_squared(surface.positions[a], surface.positions[b]);
        // The mesh's points come first, then those on its surface.
        let rank = |point: ClipPointId| {
            let is_inner = surface.origins[point].support == 0;
            (point >= surface.first_new_point, is_inner, to_f32(surface.positions[point]).map(f32::to_bits), point)
        };
        let of_fragments = portion.fragments.iter().flat_map(|fragment| {
            let points = portion.corners_of(fragment).iter().map(|corner| corner.point);
            points.clone().zip(points.cycle().skip(1)).map(<[_; 2]>::from)
        });
        let short = of_fragments
            .chain(portion.edges.iter().copied())
            .filter(|edge| squared_length(*edge) < distance * distance);
        self.short_edges.clear();
        self.short_edges.extend(short.map(|[a, b]| if rank(a) < rank(b) { [a, b] } else { [b, a] }));
        self.short_edges.retain(|[_, moves]| *moves >= surface.first_new_point);
        self.short_edges.sort_unstable_by_key(|edge| (squared_length(*edge).to_bits(), *edge));
    }
}
