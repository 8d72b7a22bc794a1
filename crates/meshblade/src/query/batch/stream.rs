//! Traces rays that have nothing to do with each other.
//!
//! In: the scattered rays of a wave. Out: their hits.
//!
//! A lone ray spends its time on branches that cannot be foreseen, and on waiting for memory. Here each kind of step has
//! a list, and a loop with no such branch takes that step for every entry, so that the waits of many rays overlap.
//!
//! ```text
//! postponed --resume--> nodes --nearest child--> clusters --> leaves --> hits
//!     ^                   |
//!     +--other children---+
//! ```
//!
//! A descent takes each ray to its nearest cluster. What it hits there culls most of what it has postponed.

use fearless_simd::{prelude::*, u32x8};

use super::Goal;
use super::trials::Trials;
use super::wave::{Bundles, MOST_IN_CACHE, WAVE_SIZE, locate};
use crate::bvh::{BUNDLE_SIZE, Child, Leaf, Node, WIDTH};
use crate::collections::{Id, prefetch};
use crate::ids::ClusterId;
use crate::mesh::{Mesh, MeshView};

/// A ray that would postpone more goes alone.
const MOST_POSTPONED: usize = 8 * WAVE_SIZE;
const MOST_LEAVES: usize = WAVE_SIZE * WIDTH;
const CANDIDATES_SHIFT: u32 = 24;
const LANE_NUMBERS: [u32; WIDTH] = [0, 1, 2, 3, 4, 5, 6, 7];

/// A ray at a node or a cluster.
#[derive(Clone, Copy, Default)]
struct Step {
    ray: u32,
    child: u32,
}

/// The steps of one descent. There are never more than it began with, which is at most [`WAVE_SIZE`].
struct Descent {
    at_nodes: [Step; WAVE_SIZE],
    at_clusters: [Step; WAVE_SIZE],
}

/// How many of a descent's steps are in use. They are apart from it, so that they stay in registers.
#[derive(Clone, Copy, Default)]
struct Counts {
    nodes: usize,
    clusters: usize,
}

impl Descent {
    /// It writes to both lists and then counts, in place of a branch.
    #[inline(always)]
    fn add(&mut self, counts: &mut Counts, ray: u32, child: Child, is_wanted: bool) {
        let step = Step { ray, child: child.index() as u32 };
        (self.at_nodes[counts.nodes % WAVE_SIZE], self.at_clusters[counts.clusters % WAVE_SIZE]) = (step, step);
        counts.nodes += usize::from(is_wanted & !child.is_item());
        counts.clusters += usize::from(is_wanted & child.is_item());
    }
}

/// A stack of the children that rays have met and not yet entered, with the depths where they would.
struct Postponed {
    rays: [u32; MOST_POSTPONED + WIDTH],
    children: [u32; MOST_POSTPONED + WIDTH],
    depths: [f32; MOST_POSTPONED + WIDTH],
}

/// What a ray that is at a cluster needs of it.
#[derive(Clone, Copy, Default)]
struct Visit<'a> {
    leaves: &'a [Leaf],
    drawn: u64,
}

pub(super) struct Stream {
    descent: Descent,
    postponed: Postponed,
    /// Each is a place among the steps at clusters, times eight, plus the leaf's number in that cluster.
    leaves: [u32; MOST_LEAVES + WIDTH],
    trials: Trials,
}

impl Default for Stream {
    #[inline(always)]
    fn default() -> Self {
        Self {
            descent: Descent { at_nodes: [Step::default(); _], at_clusters: [Step::default(); _] },
            postponed: Postponed { rays: [0; _], children: [0; _], depths: [0.0; _] },
            leaves: [0; _],
            trials: Trials::default(),
        }
    }
}

impl Stream {
    #[inline(always)]
    pub fn trace<S: Simd>(&mut self, simd: S, mesh: &Mesh, goal: Goal, bundles: &mut Bundles, bundle_count: usize) {
        let (nodes, mut visits) = (mesh.nodes(), [Visit::default(); WAVE_SIZE]);
        let (view, is_large) = (MeshView::from(mesh), mesh.data.stored_count > MOST_IN_CACHE);
        let (mut counts, mut postponed_count) = (Counts::default(), 0);
        for (traced, first) in bundles[..bundle_count].iter().zip((0..).step_by(BUNDLE_SIZE)) {
            for lane in 0..BUNDLE_SIZE as u32 {
                self.descent.add(&mut counts, first + lane, Child::last_of(nodes), traced.scattered >> lane & 1 == 1);
            }
        }
        while counts.nodes + counts.clusters > 0 {
            while counts.nodes > 0 {
                self.enter_nodes(simd, nodes, bundles, &mut counts, &mut postponed_count);
            }
            if is_large {
                self.fetch_clusters(view, counts.clusters);
            }
            let met = self.enter_clusters(simd, view, bundles, &mut visits[..counts.clusters]);
            if is_large {
                self.fetch_leaves(&visits, met);
            }
            let promising = self.keep_leaves_with_candidates(simd, bundles, &visits, met);
            self.decide(simd, (mesh, goal), bundles, &visits, promising);
            counts = self.resume(bundles, &mut postponed_count);
        }
    }

    /// Takes each ray that is at a node to its nearest child, and postpones the others that it meets.
    #[inline(always)]
    fn enter_nodes<S: Simd>(
        &mut self,
        simd: S,
        nodes: &[Node],
        bundles: &mut Bundles,
        counts: &mut Counts,
        postponed_count: &mut usize,
    ) {
        for at in 0..std::mem::take(&mut counts.nodes) {
            let Step { ray, child } = self.descent.at_nodes[at % WAVE_SIZE];
            let (node, (bundle, lane)) = (&nodes[child as usize], locate(ray));
            if *postponed_count > MOST_POSTPONED {
                bundles[bundle].unknown |= 1 << lane;
                bundles[bundle].rays.far[lane] = -1.0;
                continue;
            }
            let (met, depths) = bundles[bundle].rays.boxes_met_by(simd, lane, &node.boxes);
            // The lowest bits of a depth make way for its lane, so that the least of them names its child.
            let keys = depths.max(0.0).abs().to_bits() & !(WIDTH as u32 - 1) | u32x8::simd_from(simd, LANE_NUMBERS);
            let nearest = met.select(keys, u32x8::splat(simd, u32::MAX)).reduce_min();
            self.descent.add(counts, ray, node.children[nearest as usize % WIDTH], nearest != u32::MAX);

            let (others, end) = (met & keys.simd_ne(nearest), *postponed_count);
            let children = u32x8::simd_from(simd, node.children.map(Child::to_bits));
            u32x8::splat(simd, ray).store_slice(&mut self.postponed.rays[end..end + WIDTH]);
            children.compress(others).store_slice(&mut self.postponed.children[end..end + WIDTH]);
            depths.compress(others).store_slice(&mut self.postponed.depths[end..end + WIDTH]);
            *postponed_count += others.to_bitmask().count_ones() as usize;
        }
    }

    /// Reads a number from each cache line of the clusters that are next.
    #[inline(always)]
    fn fetch_clusters(&self, mesh: MeshView<'_>, count: usize) {
        prefetch(self.descent.at_clusters[..count].iter().map(|step| {
            let ((boxes, _), drawn) = mesh.drawn_geometry(ClusterId::from_raw(step.child));
            boxes.0[0][0].to_bits() ^ boxes.0[2][0].to_bits() ^ boxes.0[4][0].to_bits() ^ drawn as u32
        }));
    }

    /// The same for the listed leaves.
    #[inline(always)]
    fn fetch_leaves(&self, visits: &[Visit<'_>; WAVE_SIZE], count: usize) {
        prefetch(self.leaves[..count].iter().map(|code| {
            let rows = self.look_up(visits, *code).1.0.as_flattened();
            rows.iter().step_by(2).fold(0, |all, row| all ^ row[0].to_bits())
        }));
    }

    /// Lists the leaves whose boxes are met, and returns how many there are.
    #[inline(always)]
    fn enter_clusters<'a, S: Simd>(
        &mut self,
        simd: S,
        mesh: MeshView<'a>,
        bundles: &Bundles,
        visits: &mut [Visit<'a>],
    ) -> usize {
        let (mut count, mut codes) = (0, u32x8::simd_from(simd, LANE_NUMBERS));
        for (visit, &Step { ray, child }) in visits.iter_mut().zip(&self.descent.at_clusters) {
            let (cluster, (bundle, lane)) = (ClusterId::from_raw(child), locate(ray));
            let ((boxes, leaves), drawn) = mesh.drawn_geometry(cluster);
            *visit = Visit { leaves, drawn };
            let (met, _) = bundles[bundle].rays.boxes_met_by(simd, lane, boxes);
            codes.compress(met).store_slice(&mut self.leaves[count..count + WIDTH]);
            count += met.to_bitmask().count_ones() as usize;
            codes += WIDTH as u32;
        }
        count
    }

    /// The step that led to a listed leaf, the leaf, and its triangles that are drawn.
    #[inline(always)]
    fn look_up<'a>(&self, visits: &[Visit<'a>; WAVE_SIZE], code: u32) -> (Step, &'a Leaf, u32) {
        let (at, leaf) = (code as usize / WIDTH % WAVE_SIZE, code as usize % WIDTH);
        let drawn = (visits[at].drawn >> (leaf * WIDTH)) as u8;
        (self.descent.at_clusters[at], &visits[at].leaves[leaf], drawn.into())
    }

    /// Keeps the leaves that have candidates, each with those in the top byte of its entry. Returns how many there are.
    #[inline(always)]
    fn keep_leaves_with_candidates<S: Simd>(
        &mut self,
        simd: S,
        bundles: &Bundles,
        visits: &[Visit<'_>; WAVE_SIZE],
        count: usize,
    ) -> usize {
        let mut kept = 0;
        for at in 0..count.min(MOST_LEAVES) {
            let code = self.leaves[at];
            let (step, leaf, drawn) = self.look_up(visits, code);
            let (bundle, lane) = locate(step.ray);
            let candidates = bundles[bundle].rays.candidates(simd, lane, leaf) & drawn;
            self.leaves[kept % MOST_LEAVES] = code | candidates << CANDIDATES_SHIFT;
            kept += usize::from(candidates != 0);
        }
        kept
    }

    #[inline(always)]
    fn decide<S: Simd>(
        &mut self,
        simd: S,
        (mesh, goal): (&Mesh, Goal),
        bundles: &mut Bundles,
        visits: &[Visit<'_>; WAVE_SIZE],
        count: usize,
    ) {
        let (mut at, mut waiting) = (0, 0);
        while at < count {
            let code = self.leaves[at];
            let ((step, leaf, _), candidates) = (self.look_up(visits, code), code >> CANDIDATES_SHIFT);
            let ((bundle, lane), in_leaf) = (locate(step.ray), candidates.trailing_zeros() as usize % WIDTH);
            let triangle = (code as usize % WIDTH * WIDTH + in_leaf) as u32;
            self.trials.set(
                waiting,
                (step.ray, (ClusterId::from_raw(step.child), triangle)),
                (&bundles[bundle].rays, lane),
                (leaf, in_leaf),
            );
            // Nearly every leaf has one candidate.
            self.leaves[at] = code ^ 1 << (in_leaf as u32 + CANDIDATES_SHIFT);
            (at, waiting) = (at + usize::from(candidates.is_power_of_two()), waiting + 1);
            if waiting == BUNDLE_SIZE || at == count {
                self.trials.decide(simd, std::mem::take(&mut waiting), (mesh, goal), bundles);
            }
        }
    }

    /// Starts a descent from the children that were postponed last, and that no hit has culled.
    #[inline(always)]
    fn resume(&mut self, bundles: &Bundles, postponed_count: &mut usize) -> Counts {
        let mut counts = Counts::default();
        while *postponed_count > 0 && counts.nodes + counts.clusters < WAVE_SIZE {
            *postponed_count -= 1;
            let (Postponed { rays, children, depths }, at) = (&self.postponed, *postponed_count);
            let (bundle, lane) = locate(rays[at]);
            let is_wanted = depths[at] <= bundles[bundle].rays.far[lane];
            self.descent.add(&mut counts, rays[at], Child::from_bits(children[at]), is_wanted);
        }
        counts
    }
}
