//! Closes the gaps in an open mesh's outline.
//!
//! In: open chains, and the rule for gaps. Out: more closed loops, and the chains that stay open.
//!
//! Each chain's end is paired with the nearest free start, shortest gap first. That strings the chains into
//! sequences, and a sequence becomes a loop if the rule allows its gaps and it encloses something.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::chain::OpenChains;
use super::solids::SolidIndex;
use super::{FlatPoints, Loop, Loops};
use crate::bvh::{MedianTree, MedianTrees};
use crate::collections::{Id, IdVec, id_type, refill};
use crate::ids::CutPointId;
use crate::math::vector::{Vec2, distance_squared_2d};
use crate::math::{Aabb, Transform};

/// Which gaps in an open outline are closed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Bridge {
    /// None: only closed outlines get caps.
    Never,
    /// Those that add up to about a quarter of their outline or less, so that tears close and sheets stay sheets.
    Short,
    /// Those of up to this length.
    UpTo(f64),
    /// All that enclose any area.
    Always,
}

/// Gaps are short up to this share of the chains that they join: 27% of the whole outline.
const SHORT: f64 = 0.37;
/// Searches for one end, which bounds the work when many ends crowd round the same starts.
const MOST_SEARCHES: u8 = 12;

impl Bridge {
    /// From a rule in the world to the same for an object that is placed there.
    pub(crate) fn in_space_of(self, to_world: &Transform) -> Self {
        if let Self::UpTo(gap) = self { Self::UpTo(to_world.local_length(gap)) } else { self }
    }

    /// Whether chains of this length may be closed across gaps of this total and this greatest length.
    pub(crate) fn allows(self, length: f64, gaps: f64, longest_gap: f64) -> bool {
        match self {
            Self::Never => false,
            Self::Short => gaps <= SHORT * length,
            Self::UpTo(longest) => longest_gap <= longest,
            Self::Always => true,
        }
    }
}

id_type! {
    /// An open chain.
    ChainId,
}

/// What a chain has been paired with.
#[derive(Clone, Copy)]
struct Pairing {
    next: Option<ChainId>,
    squared_gap: f64,
    has_previous: bool,
    searches: u8,
    is_settled: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// The bits of a number that is not negative order as it does.
    squared_gap_bits: u64,
    ending: ChainId,
    /// `None` before the first search.
    starting: Option<ChainId>,
}

#[derive(Default)]
pub struct Bridger {
    pairings: IdVec<ChainId, Pairing>,
    starts: MedianTrees<2>,
    candidates: BinaryHeap<Reverse<Candidate>>,
    sequence: Vec<ChainId>,
    still_open: OpenChains,
    closed: SolidIndex,
}

/// The input of one call.
struct Chains<'a> {
    open: &'a OpenChains,
    flat: &'a FlatPoints,
    rule: Bridge,
    noise: f64,
    /// A gap counts only where it is outside these.
    solids: Option<&'a SolidIndex>,
}

impl Chains<'_> {
    fn points(&self, chain: ChainId) -> &[CutPointId] {
        &self.open.points[self.open.ranges[chain.index()].clone()]
    }

    fn start(&self, chain: ChainId) -> Vec2 {
        self.flat[self.points(chain)[0]]
    }

    fn end(&self, chain: ChainId) -> Vec2 {
        self.flat[self.open.points[self.open.ranges[chain.index()].end - 1]]
    }

    fn length(&self, chain: ChainId) -> f64 {
        let edges = self.points(chain).windows(2);
        edges.map(|pair| distance_squared_2d(self.flat[pair[0]], self.flat[pair[1]]).sqrt()).sum()
    }

    /// Joins chains into one loop, if the rule allows its gaps and it encloses something.
    fn try_to_close(&self, sequence: &[ChainId], loops: &mut Loops) -> bool {
        let gaps = (0..sequence.len()).map(|at| {
            let gap = [self.end(sequence[at]), self.start(sequence[(at + 1) % sequence.len()])];
            distance_squared_2d(gap[0], gap[1]).sqrt() * self.solids.map_or(1.0, |solids| solids.exposed_share(gap))
        });
        let length: f64 = sequence.iter().map(|chain| self.length(*chain)).sum();
        let (total, longest) = gaps.fold((0.0, 0.0), |(total, longest), gap| (total + gap, gap.max(longest)));
        let is_allowed = self.rule.allows(length, total, longest);
        let start = loops.points.len();
        sequence.iter().for_each(|chain| loops.points.extend(self.points(*chain)));
        let joined = Loop { is_bridged: true, ..loops.measure(start, self.flat) };
        // What is closed for the sake of a solid is a bump on it, and never a dent.
        let area = if self.solids.is_some() { joined.doubled_area } else { joined.doubled_area.abs() };
        let closes = is_allowed && area > self.noise * length;
        if closes {
            loops.closed.push(joined)
        } else {
            loops.points.truncate(start)
        }
        closes
    }

    fn leave_open(&self, chain: ChainId, loops: &mut Loops) {
        let start = loops.points.len();
        loops.points.extend(self.points(chain));
        loops.open.push(loops.measure(start, self.flat));
    }
}

impl Bridger {
    /// Adds every chain to `loops`, in a closed loop or an open one. The rule's length is in the points' units.
    pub fn close_gaps(&mut self, open: &OpenChains, flat: &FlatPoints, rule: Bridge, noise: f64, loops: &mut Loops) {
        self.close(&Chains { open, flat, rule, noise, solids: None }, loops);
    }

    /// Tries the chains that stayed open again, and now counts a gap only where it is outside the closed loops. Artists
    /// leave out faces that are buried, as at the back of a pocket or the ends of a plank.
    pub fn close_buried_gaps(&mut self, flat: &FlatPoints, rule: Bridge, noise: f64, loops: &mut Loops) {
        if loops.open.is_empty() || loops.closed.is_empty() {
            return;
        }
        let (mut open, mut closed) = (std::mem::take(&mut self.still_open), std::mem::take(&mut self.closed));
        open.points.clone_from(&loops.points);
        open.ranges.clear();
        open.ranges.extend(loops.open.drain(..).map(|chain| chain.range));
        closed.index(loops, flat, noise);
        self.close(&Chains { open: &open, flat, rule, noise, solids: Some(&closed) }, loops);
        (self.still_open, self.closed) = (open, closed);
    }

    fn close(&mut self, chains: &Chains<'_>, loops: &mut Loops) {
        let Chains { open, rule, .. } = *chains;
        let unpaired =
            Pairing { next: None, squared_gap: f64::INFINITY, has_previous: false, searches: 0, is_settled: false };
        refill(&mut self.pairings, open.ranges.len(), unpaired);
        if rule != Bridge::Never && !open.ranges.is_empty() {
            self.pair_ends_with_starts(chains);
        }
        // Sequences with two ends come first, and what is left are rings.
        for is_ring in [false, true] {
            for first in self.pairings.ids() {
                if self.pairings[first].has_previous == is_ring && !self.pairings[first].is_settled {
                    self.follow_sequence(first);
                    self.settle_sequence(chains, loops);
                }
            }
        }
    }

    fn pair_ends_with_starts(&mut self, chains: &Chains<'_>) {
        let (all, count) = (self.pairings.ids(), self.pairings.len());
        self.starts.clear();
        let tree = self.starts.build(all.clone().map(|chain| (Aabb::around([chains.start(chain)]), chain.raw())));
        self.candidates.clear();
        self.candidates.extend(all.map(|ending| Reverse(Candidate { squared_gap_bits: 0, ending, starting: None })));
        let mut budget = 4096 * count.min(1024) + 64 * count;
        while let Some(Reverse(Candidate { squared_gap_bits, ending, starting })) = self.candidates.pop() {
            if let Some(starting) = starting.filter(|starting| !self.pairings[*starting].has_previous) {
                self.pairings[starting].has_previous = true;
                self.pairings[ending].next = Some(starting);
                self.pairings[ending].squared_gap = f64::from_bits(squared_gap_bits);
                continue;
            }
            self.pairings[ending].searches += 1;
            let (squared_gap, starting) = self.nearest_free_start(chains, &tree, chains.end(ending), &mut budget);
            if starting.is_some() && self.pairings[ending].searches <= MOST_SEARCHES {
                self.candidates.push(Reverse(Candidate { squared_gap_bits: squared_gap.to_bits(), ending, starting }));
            }
        }
    }

    /// With its squared distance. Each start that is looked at spends one of the `budget`.
    fn nearest_free_start(
        &self,
        chains: &Chains<'_>,
        tree: &MedianTree,
        end: Vec2,
        budget: &mut usize,
    ) -> (f64, Option<ChainId>) {
        let mut nearest = (f64::INFINITY, None);
        let least = |bounds: &Aabb<2>| Some(bounds.distance_squared(end));
        self.starts.best(tree, nearest.0, least, |item| {
            let chain = ChainId::new(item);
            let found = (distance_squared_2d(end, chains.start(chain)), Some(chain));
            if !self.pairings[chain].has_previous && found < nearest {
                nearest = found;
            }
            *budget = budget.saturating_sub(1);
            if *budget == 0 || nearest.0 == 0.0 { -1.0 } else { nearest.0 }
        });
        nearest
    }

    fn follow_sequence(&mut self, first: ChainId) {
        self.sequence.clear();
        let mut next = Some(first);
        while let Some(chain) = next.filter(|chain| !self.pairings[*chain].is_settled) {
            self.sequence.push(chain);
            self.pairings[chain].is_settled = true;
            next = self.pairings[chain].next;
        }
    }

    /// Closes the sequence whole; or else its stretches between long gaps; or else each chain alone.
    fn settle_sequence(&mut self, chains: &Chains<'_>, loops: &mut Loops) {
        if chains.try_to_close(&self.sequence, loops) {
            return;
        }
        let squared_gap = |chain: &ChainId| self.pairings[*chain].squared_gap;
        let longest = self.sequence.iter().map(squared_gap).filter(|gap| gap.is_finite()).fold(0.0, f64::max);
        // At least a quarter of the longest.
        let has_long_gap = |chain: &ChainId| squared_gap(chain) * 16.0 >= longest;
        let last_long = self.sequence.iter().rposition(has_long_gap).unwrap_or(0);
        self.sequence.rotate_left(last_long + 1);
        for stretch in self.sequence.split_inclusive(has_long_gap) {
            if stretch.len() > 1 && chains.try_to_close(stretch, loops) {
                continue;
            }
            for &chain in stretch {
                if !chains.try_to_close(&[chain], loops) {
                    chains.leave_open(chain, loops);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Bridge;
    use crate::polygon::drawing::Drawing;

    #[test]
    fn two_chains_with_short_gaps_make_one_loop() {
        let torn = Drawing::default().path(&[[1, 0], [9, 0], [9, 9]]).path(&[[8, 9], [0, 9], [0, 0]]);
        assert_eq!(torn.areas(Bridge::Short), [[81.0]]);
        assert_eq!(torn.loops(Bridge::UpTo(0.5)).open.len(), 2);
    }

    #[test]
    fn a_pocket_whose_back_is_buried_closes_and_a_fin_does_not() {
        let drawing = Drawing::default().solid([0, 0], [9, 9]).path(&[[8, 1], [10, 1], [10, 7], [8, 7]]).path(&[
            [1, 8],
            [1, 20],
            [-3, 30],
        ]);
        let mut loops = drawing.loops(Bridge::Short);
        assert_eq!(loops.open.len(), 2);
        super::Bridger::default().close_buried_gaps(&drawing.flat, Bridge::Short, 1e-6, &mut loops);
        assert_eq!((loops.open.len(), loops.closed[1].doubled_area), (1, 24.0));
    }

    #[test]
    fn a_shallow_trough_closes_only_on_request_and_a_line_never() {
        let trough = Drawing::default().path(&[[0, 1], [0, 0], [9, 0], [9, 1]]);
        assert!(trough.areas(Bridge::Short).is_empty());
        assert_eq!(trough.areas(Bridge::Always), [[9.0]]);
        assert!(Drawing::default().path(&[[0, 0], [1, 1], [2, 2]]).areas(Bridge::Always).is_empty());
    }
}
