//! Joins chunks, always the two whose shared hull adds the least volume.
//!
//! A shared hull is costly, and most pairs are far apart. So each pair starts with a lower bound on its cost, and
//! gets its hull only if that bound comes to be the least.

use super::CLOSE_FIT;
use super::polytope::Polytope;
use super::split::Chunk;
use crate::math::vector::sub;
use crate::physics::quickhull::Quickhull;

/// The points of a shared hull: enough that what it loses does not pass for a saving.
const SHARED_LIMIT: usize = 40;
/// Two crumbs that lie far apart would make a rod of next to no volume, which still gets in the way. So a gap costs as
/// much as a bar across it, whose section is this share of a face of a cube with the volume of all the hulls.
const BAR_SECTION: f64 = 0.01;

struct Pair {
    /// Places among the chunks, the lower first.
    ends: [usize; 2],
    /// The volume that joining them adds, or a bound on it while there is no shared hull.
    cost: f64,
    /// What the gap between them adds to that.
    gap_cost: f64,
    shared_hull: Option<Polytope>,
}

impl Pair {
    fn bounded(chunks: &[Chunk], ends: [usize; 2], bar_section: f64) -> Self {
        let [a, b] = ends.map(|end| &chunks[end].rough_hull);
        let bound = |a: &Polytope, b: &Polytope| a.growth_to(b.support(sub(b.center, a.center))) - b.volume;
        let gap_cost = bar_section * a.gap_to(b);
        Self { ends, cost: bound(a, b).max(bound(b, a)) + gap_cost, gap_cost, shared_hull: None }
    }

    fn measure(&mut self, chunks: &[Chunk], builder: &mut Quickhull) {
        let [a, b] = self.ends.map(|end| &chunks[end]);
        let mut corners = [&a.rough_hull.corners[..], &b.rough_hull.corners[..]].concat();
        let hull = Polytope::rough(&mut corners, a.thickness.max(b.thickness), SHARED_LIMIT, builder);
        self.cost = hull.volume + builder.missing_volume() - a.rough_hull.volume - b.rough_hull.volume + self.gap_cost;
        self.shared_hull = Some(hull);
    }
}

/// Leaves at most `limit` chunks, and fewer where that costs next to nothing.
pub fn into_groups(mut chunks: Vec<Chunk>, limit: usize, builder: &mut Quickhull) -> Vec<Chunk> {
    let volume: f64 = chunks.iter().map(|chunk| chunk.rough_hull.volume).sum();
    let (mut allowance, bar_section) = (CLOSE_FIT * volume, BAR_SECTION * libm::cbrt(volume * volume));
    let mut remaining: Vec<_> = (0..chunks.len()).collect();
    let all_ends = (0..chunks.len()).flat_map(|high| (0..high).map(move |low| [low, high]));
    let mut pairs: Vec<_> = all_ends.map(|ends| Pair::bounded(&chunks, ends, bar_section)).collect();
    while let Some(cheapest) = pairs.iter_mut().min_by(|a, b| a.cost.total_cmp(&b.cost)) {
        if remaining.len() <= limit && cheapest.cost > allowance {
            break;
        }
        let Some(shared_hull) = cheapest.shared_hull.take() else {
            cheapest.measure(&chunks, builder);
            continue;
        };
        allowance -= cheapest.cost.max(0.0);
        let (ends, joined) = (cheapest.ends, chunks.len());
        let points = ends.map(|end| std::mem::take(&mut chunks[end].points)).concat();
        let thickness = chunks[ends[0]].thickness.max(chunks[ends[1]].thickness);
        chunks.push(Chunk { points, thickness, rough_hull: shared_hull });
        remaining.retain(|chunk| !ends.contains(chunk));
        pairs.retain(|pair| !pair.ends.iter().any(|end| ends.contains(end)));
        pairs.extend(remaining.iter().map(|other| Pair::bounded(&chunks, [*other, joined], bar_section)));
        remaining.push(joined);
    }
    chunks.retain(|chunk| !chunk.points.is_empty());
    chunks
}
