//! Ear clipping, shortest diagonal first. That halves a convex loop again and again, where the usual order makes a
//! fan, so a later plane or ray meets few of its triangles. Like Held's FIST (2001) it always finishes: when no ear
//! is valid, it takes the one that wrongly covers the least area.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::{Simd, dispatch};

use super::Corner;
use super::blockers::Blockers;
use super::queue::BucketQueue;
use crate::bvh::simd;
use crate::collections::{NONE, refill};
use crate::geometry::vector::{V2, flat_distance_squared, turn};

/// An ear with next to no height waits as if its diagonal's square were this many times larger.
const FLAT_PENALTY: f64 = 64.0;
/// Tests of corners for each corner, beyond which ears are clipped unchecked. Only a tangle comes near it.
const WORK_PER_CORNER: usize = 20_000;

/// A corner as it was when it was looked at. It is stale once the corner's stamp has moved on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ear {
    corner: u32,
    stamp: u32,
}

#[derive(Clone, Copy)]
struct State {
    stamp: u32,
    /// The last of the ears in `waiting` that this corner blocks.
    last_waiting: u32,
    /// Its ear is no thicker than rounding, so it cannot do harm.
    is_noise: bool,
}

#[derive(Default)]
pub(super) struct Clipper {
    states: Vec<State>,
    ready: BucketQueue<Ear>,
    /// Each ear, and the one before it that waits for the same corner.
    waiting: Vec<(Ear, u32)>,
    /// Invalid ears whose harm is not yet measured.
    refused: Vec<Ear>,
    by_harm: BinaryHeap<Reverse<(u64, Ear)>>,
    blockers: Blockers,
    noise: f64,
}

#[inline(always)]
fn triangle(corners: &[Corner], tip: u32) -> [V2; 3] {
    let tip = &corners[tip as usize];
    [corners[tip.previous as usize].at, tip.at, corners[tip.next as usize].at]
}

impl Clipper {
    /// Fills one polygon with triangles of entries, and returns how many of them were forced.
    pub fn run(&mut self, corners: &mut [Corner], noise: f64, out: &mut Vec<[u32; 3]>) -> usize {
        self.noise = noise;
        refill(&mut self.states, corners.len(), State { stamp: 0, last_waiting: NONE, is_noise: false });
        self.ready.clear();
        self.waiting.clear();
        self.refused.clear();
        self.by_harm.clear();
        self.blockers.reset(corners);
        (0..corners.len() as u32).rev().for_each(|corner| self.offer(corners, corner));
        dispatch!(simd::level(), simd => self.clip(simd, corners, out))
    }

    #[inline(always)]
    fn clip<S: Simd>(&mut self, simd: S, corners: &mut [Corner], out: &mut Vec<[u32; 3]>) -> usize {
        let (budget, mut forced) = (WORK_PER_CORNER.saturating_mul(corners.len().min(50_000)), 0);
        for left in (3..=corners.len()).rev() {
            let tip = self.valid_ear(simd, corners, budget).unwrap_or_else(|| {
                let (harm, tip) = self.least_harmful(corners, budget);
                let [a, b, c] = triangle(corners, tip);
                let longest =
                    flat_distance_squared(a, b).max(flat_distance_squared(b, c)).max(flat_distance_squared(a, c));
                forced += usize::from(harm * harm > self.noise * self.noise * longest);
                tip
            });
            let Corner { previous, next, entry, .. } = corners[tip as usize];
            out.push([corners[previous as usize].entry, entry, corners[next as usize].entry]);
            (corners[previous as usize].next, corners[next as usize].previous) = (next, previous);
            corners[tip as usize].next = NONE;
            self.blockers.remove(corners, tip, left - 1);
            self.states[tip as usize].stamp += 1;
            self.offer(corners, previous);
            self.offer(corners, next);
            let mut waiting = self.states[tip as usize].last_waiting;
            while let Some(&(ear, earlier)) = self.waiting.get(waiting as usize) {
                if self.is_current(ear) {
                    self.offer(corners, ear.corner);
                }
                waiting = earlier;
            }
        }
        forced
    }

    #[inline(always)]
    fn is_current(&self, ear: Ear) -> bool {
        self.states[ear.corner as usize].stamp == ear.stamp
    }

    /// Every live corner has exactly one current ear: ready, or refused.
    #[inline(always)]
    fn offer(&mut self, corners: &[Corner], corner: u32) {
        let [a, b, c] = triangle(corners, corner);
        let (before, after, across) =
            (flat_distance_squared(a, b), flat_distance_squared(b, c), flat_distance_squared(a, c));
        let (area, noise) = (turn(a, b, c), self.noise * self.noise);
        let longer = if before > after { before } else { after };
        let is_spike = across < longer && area * area <= noise * longer;
        let is_noise = before <= noise || after <= noise || is_spike;
        let state = &mut self.states[corner as usize];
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
    fn valid_ear<S: Simd>(&mut self, simd: S, corners: &[Corner], budget: usize) -> Option<u32> {
        while let Some(ear) = self.ready.pop() {
            if !self.is_current(ear) {
                continue;
            }
            let mut blocker = None;
            if !self.states[ear.corner as usize].is_noise && self.blockers.work < budget {
                self.blockers
                    .any(simd, corners, triangle(corners, ear.corner), |corner| blocker.replace(corner).is_none());
            }
            let Some(blocker) = blocker else { return Some(ear.corner) };
            let last = &mut self.states[blocker as usize].last_waiting;
            self.waiting.push((ear, std::mem::replace(last, self.waiting.len() as u32)));
            self.refused.push(ear);
        }
        None
    }

    /// The refused ear that wrongly covers the least, with twice that area.
    #[cold]
    fn least_harmful(&mut self, corners: &[Corner], budget: usize) -> (f64, u32) {
        while let Some(ear) = self.refused.pop() {
            if !self.is_current(ear) {
                continue;
            }
            let [a, b, c] = triangle(corners, ear.corner);
            let mut harm = turn(a, b, c).abs();
            if turn(a, b, c) > 0.0 && self.blockers.work < budget {
                harm = 0.0;
                let deepen = |corner: u32| {
                    harm = harm.max(turn(c, a, corners[corner as usize].at));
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
