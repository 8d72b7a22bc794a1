//! Finds which loops are holes, and in what.
//!
//! In: closed loops. Out: the same loops in regions, each outer loop followed by its holes.
//!
//! A loop is a hole when it lies wholly inside a loop of the opposite sign that still has material there. Every
//! other loop is a region of its own sign, so overlapping shells are each filled, and volumes add up.

use super::{FlatPoints, Locator, Loop, LoopSearch, Loops};
use crate::bvh::MedianTrees;
use crate::collections::{refill, sort_short};
use crate::ids::{CutPointId, ShellId};
use crate::math::vector::{Vec2, distance_squared_2d};

/// Points of a loop that are tested to decide whether it is inside another.
const SAMPLES: usize = 12;
/// The next larger loops, which are tried as a parent before the tree is asked.
const NEAR_IN_SIZE: usize = 16;

#[derive(Default)]
pub struct Nester {
    locator: Locator,
    tree: MedianTrees<2>,
    /// For each hole, the place of its outer loop.
    parents: Vec<Option<usize>>,
    /// The larger loops whose boxes hold the current one.
    around: Vec<usize>,
    /// The shell of every loop, sorted.
    shells: Vec<ShellId>,
    order: Vec<(usize, usize)>,
    by_size: Vec<Loop>,
}

impl Nester {
    pub fn group_into_regions(
        &mut self,
        loops: &mut Loops,
        flat: &FlatPoints,
        shell_of: impl Fn(CutPointId) -> ShellId,
        noise: f64,
    ) {
        let positive = loops.closed.iter().filter(|ring| ring.doubled_area > 0.0).count();
        if positive == 0 || positive == loops.closed.len() {
            return;
        }
        sort_short(&mut loops.closed, |a, b| {
            b.doubled_area.abs().total_cmp(&a.doubled_area.abs()).then(a.range.start.cmp(&b.range.start))
        });
        self.find_parents(loops, flat, |ring| shell_of(loops.points_of(ring)[0]), noise);
        self.put_holes_after_parents(loops);
    }

    /// The loops are largest first, so a loop's parent is settled before it.
    fn find_parents(&mut self, loops: &Loops, flat: &FlatPoints, shell_of: impl Fn(&Loop) -> ShellId, noise: f64) {
        let Self { locator, tree, parents, around, shells, .. } = self;
        let (rings, mut search) = (&loops.closed, locator.search(loops, flat));
        tree.clear();
        let root = tree.build(rings.iter().zip(0..).map(|(ring, at)| (ring.bounds.grown(noise), at)));
        shells.clear();
        shells.extend(rings.iter().map(&shell_of));
        sort_short(shells, Ord::cmp);
        refill(parents, rings.len(), None);
        // Whether there is an outer loop yet that runs clockwise, and one that runs anticlockwise.
        let mut has_outer = [false; 2];
        for (at, ring) in rings.iter().enumerate() {
            let mut holds = |outer: usize, around: &[usize], parents: &[Option<usize>]| {
                let holes = around.iter().filter(|hole| parents[**hole] == Some(outer)).map(|hole| &rings[*hole]);
                let is_opposite = rings[outer].doubled_area * ring.doubled_area < 0.0;
                parents[outer].is_none()
                    && is_opposite
                    && lies_in_material(&mut search, ring, &rings[outer], holes, noise)
            };
            let (shell, is_anticlockwise) = (shell_of(ring), ring.doubled_area > 0.0);
            if has_outer[usize::from(!is_anticlockwise)] {
                // Among loops within loops the parent is the next larger, and the many others need no look.
                let is_only_loop_of_shell =
                    shells.get(shells.partition_point(|other| *other < shell) + 1) != Some(&shell);
                let next_larger = (0..at)
                    .rev()
                    .take(NEAR_IN_SIZE)
                    .find(|other| rings[*other].bounds.grown(noise).contains(&ring.bounds));
                let may_come_first = |other: &usize| is_only_loop_of_shell || shell_of(&rings[*other]) == shell;
                parents[at] =
                    next_larger.filter(|outer| may_come_first(outer) && holds(*outer, &[], parents)).or_else(|| {
                        around.clear();
                        tree.for_each(
                            &root,
                            |bounds| bounds.contains(&ring.bounds),
                            |other| around.extend((other < at).then_some(other)),
                        );
                        // Its own shell first, then the smallest.
                        let rank = |other: usize| (shell_of(&rings[other]) != shell, usize::MAX - other);
                        sort_short(around, |a, b| rank(*a).cmp(&rank(*b)));
                        around.iter().copied().find(|outer| holds(*outer, around, parents))
                    });
            }
            has_outer[usize::from(is_anticlockwise)] |= parents[at].is_none();
        }
    }

    fn put_holes_after_parents(&mut self, loops: &mut Loops) {
        self.order.clear();
        self.order.extend(self.parents.iter().enumerate().map(|(at, parent)| (parent.unwrap_or(at), at)));
        sort_short(&mut self.order, Ord::cmp);
        self.by_size.clone_from(&loops.closed);
        loops.closed.clear();
        loops
            .closed
            .extend(self.order.iter().map(|&(outer, at)| Loop { is_hole: outer != at, ..self.by_size[at].clone() }));
    }
}

/// Whether a loop is inside `outer`, and outside that one's holes.
pub(super) fn lies_in_material<'a>(
    search: &mut LoopSearch<'_>,
    ring: &Loop,
    outer: &Loop,
    mut holes: impl Iterator<Item = &'a Loop>,
    noise: f64,
) -> bool {
    let (loops, flat, count) = (search.loops, search.flat, ring.range.len());
    let edges =
        (0..count).step_by(count.div_ceil(SAMPLES)).map(|place| loops.edge(ring, place).map(|point| flat[point]));
    let mut samples = edges.filter_map(|edge| step_left_of(edge, noise.copysign(ring.doubled_area)));
    let first = samples.next().unwrap_or(flat[loops.points_of(ring)[0]]);
    [first].into_iter().chain(samples).all(|point| search.encloses(outer, point))
        && !holes.any(|hole| search.encloses(hole, first))
}

/// A step inside a loop keeps a sample off any outline that touches it there. `None` for an edge that is shorter.
fn step_left_of([a, b]: [Vec2; 2], step: f64) -> Option<Vec2> {
    let length = distance_squared_2d(a, b).sqrt();
    let share = step / length;
    (length > step.abs())
        .then(|| [(a[0] + b[0]) / 2.0 - (b[1] - a[1]) * share, (a[1] + b[1]) / 2.0 + (b[0] - a[0]) * share])
}

#[cfg(test)]
mod tests {
    use crate::polygon::Bridge;
    use crate::polygon::drawing::Drawing;

    #[test]
    fn each_hole_goes_to_the_loop_that_has_material_round_it() {
        let rings =
            Drawing::default().hole([4, 4], [5, 5]).solid([0, 0], [9, 9]).solid([3, 3], [6, 6]).hole([1, 1], [8, 8]);
        assert_eq!(rings.areas(Bridge::Never), [[81.0, -49.0], [9.0, -1.0]]);
    }

    #[test]
    fn a_clockwise_loop_that_sticks_out_is_an_inside_out_region() {
        assert_eq!(
            Drawing::default().solid([0, 0], [9, 9]).hole([7, 1], [11, 2]).areas(Bridge::Never),
            [[81.0], [-4.0]]
        );
    }
}
