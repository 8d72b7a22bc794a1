//! Closes the gaps in an open mesh's outline, by joining the ends of chains to the nearest starts.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::Loops;
use crate::collections::{BoxTrees, NONE, Rect, refill};
use crate::cut::{Bridge, Pass};
use crate::geometry::vector::{V2, flat_distance_squared};

/// Gaps are short up to this share of the chains that they join: 27% of the whole outline.
const SHORT: f64 = 0.37;
/// Searches for one end, which bounds the work when many ends crowd round the same starts.
const TRIES: u8 = 12;

#[derive(Clone, Copy)]
struct Join {
    next: u32,
    gap: f64,
    has_previous: bool,
    tries: u8,
    done: bool,
}

#[derive(Default)]
pub(super) struct Bridger {
    joins: Vec<Join>,
    starts: BoxTrees<2>,
    /// The bits of a squared gap, the chain that ends, and the chain that starts.
    offers: BinaryHeap<Reverse<(u64, u32, u32)>>,
    sequence: Vec<u32>,
}

struct Chains<'a> {
    points: &'a [u32],
    ranges: &'a [Range<usize>],
    flat: &'a [V2],
}

impl Chains<'_> {
    fn points(&self, chain: u32) -> &[u32] {
        &self.points[self.ranges[chain as usize].clone()]
    }

    fn start(&self, chain: u32) -> V2 {
        self.flat[self.points(chain)[0] as usize]
    }

    fn end(&self, chain: u32) -> V2 {
        self.flat[self.points[self.ranges[chain as usize].end - 1] as usize]
    }

    fn length(&self, chain: u32) -> f64 {
        let edges = self.points(chain).windows(2);
        edges.map(|pair| flat_distance_squared(self.flat[pair[0] as usize], self.flat[pair[1] as usize]).sqrt()).sum()
    }

    /// Joins chains into one loop, if the options allow its gaps and it encloses something.
    fn close(&self, pass: &Pass<'_>, sequence: &[u32], loops: &mut Loops) -> bool {
        let gap = |at: usize| {
            flat_distance_squared(self.end(sequence[at]), self.start(sequence[(at + 1) % sequence.len()])).sqrt()
        };
        let length: f64 = sequence.iter().map(|chain| self.length(*chain)).sum();
        let allowed = match pass.options.bridge {
            Bridge::Never => false,
            Bridge::Short => (0..sequence.len()).map(gap).sum::<f64>() <= SHORT * length,
            Bridge::UpTo(longest) => (0..sequence.len()).all(|at| gap(at) <= longest * pass.unit),
            Bridge::Always => true,
        };
        let start = loops.points.len();
        sequence.iter().for_each(|chain| loops.points.extend(self.points(*chain)));
        let joined = loops.measure(start, self.flat, true);
        let closes = allowed && joined.area.abs() > pass.noise * length;
        if closes {
            loops.closed.push(joined)
        } else {
            loops.points.truncate(start)
        }
        closes
    }
}

impl Bridger {
    pub fn run(&mut self, pass: &Pass<'_>, points: &[u32], ranges: &[Range<usize>], flat: &[V2], loops: &mut Loops) {
        let chains = Chains { points, ranges, flat };
        refill(
            &mut self.joins,
            ranges.len(),
            Join { next: NONE, gap: f64::INFINITY, has_previous: false, tries: 0, done: false },
        );
        if pass.options.bridge != Bridge::Never {
            self.pair(&chains);
        }
        // Sequences with two ends come first, and what is left are rings.
        for ring in [false, true] {
            for first in 0..ranges.len() as u32 {
                if self.joins[first as usize].has_previous == ring {
                    self.settle(pass, &chains, first, loops);
                }
            }
        }
    }

    /// Joins ends to starts, shortest gap first.
    fn pair(&mut self, chains: &Chains<'_>) {
        let all = 0..chains.ranges.len() as u32;
        self.starts.clear();
        let tree = self.starts.build(all.clone().map(|chain| (Rect::around([chains.start(chain)]), chain)));
        self.offers.clear();
        self.offers.extend(all.map(|chain| Reverse((0, chain, NONE))));
        let mut budget = 4096 * chains.ranges.len().min(1024) + 64 * chains.ranges.len();
        while let Some(Reverse((gap, chain, next))) = self.offers.pop() {
            if next != NONE && !self.joins[next as usize].has_previous {
                self.joins[next as usize].has_previous = true;
                (self.joins[chain as usize].next, self.joins[chain as usize].gap) = (next, f64::from_bits(gap));
                continue;
            }
            self.joins[chain as usize].tries += 1;
            let (end, mut best) = (chains.end(chain), (f64::INFINITY, NONE));
            self.starts.best(
                &tree,
                best.0,
                |rect| Some(rect.distance_squared(end)),
                |other| {
                    let offer = (flat_distance_squared(end, chains.start(other as u32)), other as u32);
                    if !self.joins[other].has_previous && offer < best {
                        best = offer;
                    }
                    budget = budget.saturating_sub(1);
                    if budget == 0 || best.0 == 0.0 { -1.0 } else { best.0 }
                },
            );
            if best.1 != NONE && self.joins[chain as usize].tries <= TRIES {
                self.offers.push(Reverse((best.0.to_bits(), chain, best.1)));
            }
        }
    }

    /// Closes a sequence whole; or else its stretches between long gaps; or else each chain alone.
    fn settle(&mut self, pass: &Pass<'_>, chains: &Chains<'_>, mut at: u32, loops: &mut Loops) {
        self.sequence.clear();
        while let Some(join) = self.joins.get_mut(at as usize).filter(|join| !join.done) {
            self.sequence.push(at);
            (join.done, at) = (true, join.next);
        }
        if self.sequence.is_empty() || chains.close(pass, &self.sequence, loops) {
            return;
        }
        let squared_gap = |chain: &u32| self.joins[*chain as usize].gap;
        let longest = self.sequence.iter().map(squared_gap).filter(|gap| gap.is_finite()).fold(0.0, f64::max);
        let is_long = |chain: &u32| squared_gap(chain) * 16.0 >= longest;
        let last_long = self.sequence.iter().rposition(is_long).unwrap_or(0);
        self.sequence.rotate_left(last_long + 1);
        for stretch in self.sequence.split_inclusive(is_long) {
            if stretch.len() > 1 && chains.close(pass, stretch, loops) {
                continue;
            }
            for &chain in stretch {
                if !chains.close(pass, &[chain], loops) {
                    let start = loops.points.len();
                    loops.points.extend(chains.points(chain));
                    loops.open.push(loops.measure(start, chains.flat, false));
                }
            }
        }
    }
}
