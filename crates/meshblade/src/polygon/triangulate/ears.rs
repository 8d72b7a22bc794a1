//! Ear clipping.
//!
//! In: one ring of n corners. Out: n − 2 triangles.
//!
//! The shortest diagonal goes first. That halves a convex loop again and again, where the usual order makes a
//! fan, so a later plane or ray meets few of its triangles. Like Held's FIST (2001) it always finishes: when no ear
//! is valid, it takes the one that wrongly covers the least area.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::{Simd, dispatch};

use super::blockers::Blockers;
use super::queue::BucketQueue;
use super::{Corner, CornerId, Corners};
use crate::collections::{IdVec, OptionalId, refill};
use crate::math::vector::{Vec2, distance_squared_2d, orient2d};
use crate::simd;

/// An ear with next to no height waits as if its diagonal's square were this many times larger.
const FLAT_PENALTY: f64 = 64.0;
/// Tests of corners for each corner, beyond which ears are clipped unchecked. Only a tangle comes near it.
const WORK_PER_CORNER: usize = 20_000;

/// A corner as it was when it was looked at. It is stale once the corner's stamp has moved on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ear {
    corner: CornerId,
    stamp: u32,
}

#[derive(Clone, Copy)]
struct State {
    stamp: u32,
    /// The last of the ears in `waiting` that this corner blocks.
    last_waiting: OptionalId<u32>,
    /// Its ear is no thicker than rounding, so it cannot do harm.
    is_noise: bool,
}

#[derive(Default)]
pub(super) struct EarClipper {
    states: IdVec<CornerId, State>,
    ready: BucketQueue<Ear>,
    /// Each ear, and the one before it that waits for the same corner.
    waiting: Vec<(Ear, OptionalId<u32>)>,
    /// Invalid ears whose harm is not yet measured.
    refused: Vec<Ear>,
    by_harm: BinaryHeap<Reverse<(u64, Ear)>>,
    blockers: Blockers,
    noise: f64,
}

#[inline(always)]
fn triangle(corners: &Corners, tip: CornerId) -> [Vec2; 3] {
    let tip = &corners[tip];
    [corners[tip.previous].at, tip.at, corners[tip.next].at]
}

impl EarClipper {
    /// Fills one polygon with triangles of its corners' places, and returns how many of them were forced.
    pub fn clip_ears(&mut self, corners: &mut Corners, noise: f64, out: &mut Vec<[u32; 3]>) -> usize {
        self.noise = noise;
        refill(&mut self.states, corners.len(), State { stamp: 0, last_waiting: OptionalId::NONE, is_noise: false });
        self.ready.clear();
        self.waiting.clear();
        self.refused.clear();
        self.by_harm.clear();
        self.blockers.reset(corners);
        corners.ids().rev().for_each(|corner| self.offer(corners, corner));
        dispatch!(simd::level(), simd => self.clip(simd, corners, out))
    }

    #[inline(always)]
    fn clip<S: Simd>(&mut self, simd: S, corners: &mut Corners, out: &mut Vec<[u32; 3]>) -> usize {
        let (budget, mut forced) = (WORK_PER_CORNER.saturating_mul(corners.len().min(50_000)), 0);
        for left in (3..=corners.len()).rev() {
            let tip = self.valid_ear(simd, corners, budget).unwrap_or_else(|| {
                let (harm, tip) = self.least_harmful(corners, budget);
                let [a, b, c] = triangle(corners, tip);
                let longest = distance_squared_2d(a, b).max(distance_squared_2d(b, c)).max(distance_squared_2d(a, c));
                forced += usize::from(harm * harm > self.noise * self.noise * longest);
                tip
            });
            let Corner { previous, next, place, .. } = corners[tip];
            out.push([corners[previous].place, place, corners[next].place]);
            (corners[previous].next, corners[next].previous) = (next, previous);
            self.blockers.remove(corners, tip, left - 1);
            self.states[tip].stamp += 1;
            self.offer(corners, previous);
            self.offer(corners, next);
            self.offer_ears_blocked_by(corners, tip);
        }
        forced
    }

    #[inline(always)]
    fn offer_ears_blocked_by(&mut self, corners: &Corners, blocker: CornerId) {
        let mut waiting = self.states[blocker].last_waiting;
        while let Some(&(ear, earlier)) = waiting.look_up(&self.waiting) {
            if self.is_current(ear) {
                self.offer(corners, ear.corner);
            }
            waiting = earlier;
        }
    }

    #[inline(always)]
    fn is_current(&self, ear: Ear) -> bool {
        self.states[ear.corner].stamp == ear.stamp
    }

    /// Every live corner has exactly one current ear: ready, or refused.
    #[inline(always)]
    fn offer(&mut self, corners: &Corners, corner: CornerId) {
        let [a, b, c] = triangle(corners, corner);
        let (before, after, across) = (distance_squared_2d(a, b), distance_squared_2d(b, c), distance_squared_2d(a, c));
        let (area, noise) = (orient2d(a, b, c), self.noise * self.noise);
        let longer = if before > after { before } else { after };
        let is_spike = across < longer && area * area <= noise * longer;
        let is_noise = before <= noise || after <= noise || is_spike;
        let state = &mut self.states[corner];
        (state.stamp, state.is_noise) = (state.stamp + 1, is_noise);
        let ear = Ear { corner, stamp: state.stamp };
        if is_noise {
            self.ready.push(0.0, ear);
        } else if area > 0.0 {
            self.ready.push(if area * area <= noise * across { across * FLAT_PENALTY } else { across }, ear);
        } else {
            self.refused.push(ear);
        }
    }

    #[inline(always)]
    fn valid_ear<S: Simd>(&mut self, simd: S, corners: &Corners, budget: usize) -> Option<CornerId> {
        while let Some(ear) = self.ready.pop() {
            if !self.is_current(ear) {
                continue;
            }
            let mut blocker = None;
            if !self.states[ear.corner].is_noise && self.blockers.work < budget {
                self.blockers
                    .any(simd, corners, triangle(corners, ear.corner), |corner| blocker.replace(corner).is_none());
            }
            let Some(blocker) = blocker else { return Some(ear.corner) };
            let last = &mut self.states[blocker].last_waiting;
            self.waiting.push((ear, std::mem::replace(last, (self.waiting.len() as u32).into())));
            self.refused.push(ear);
        }
        None
    }

    /// The refused ear that wrongly covers the least, with twice that area.
    #[cold]
    fn least_harmful(&mut self, corners: &Corners, budget: usize) -> (f64, CornerId) {
        while let Some(ear) = self.refused.pop() {
            if !self.is_current(ear) {
                continue;
            }
            let [a, b, c] = triangle(corners, ear.corner);
            let mut harm = orient2d(a, b, c).abs();
            if orient2d(a, b, c) > 0.0 && self.blockers.work < budget {
                harm = 0.0;
                let deepen = |corner: CornerId| {
                    harm = harm.max(orient2d(c, a, corners[corner].at));
                    false
                };
                dispatch!(simd::level(), simd => self.blockers.any(simd, corners, [a, b, c], deepen));
            }
            self.by_harm.push(Reverse((harm.abs().to_bits(), ear)));
        }
        loop {
            let Reverse((harm, ear)) = self.by_harm.pop().expect("every live corner has a current ear");
            if self.is_current(ear) {
                return (f64::from_bits(harm), ear.corner);
            }
        }
    }
}
