//! Joins components by the links that a cut has left whole.
//!
//! In: the components, and the mesh's links, firmest first. Out: joins among the components.
//!
//! A link is firm if its shells move together, that is, have the same joints where they meet; otherwise it is loose, and
//! never holds a cut shut.
//!
//! A link between shells that no cut has reached just holds. Any other is looked at again: a touch holds where what is
//! left of its two triangles still touches, and a nested shell stays with the component that surrounds it.

use std::ops::Range;

use super::components::ComponentId;
use super::parted::PartedMesh;
use super::sets::IslandSets;
use super::shells::{Remnant, ShellIndex};
use crate::ids::ShellNumber;
use crate::math::triangle::{nearest_point, touch};
use crate::math::vector::{Vec3, distance_squared, to_f64};
use crate::math::{BySide, Side};
use crate::mesh::{Link, LinkKind, Links};

#[derive(Default)]
pub(super) struct Linker {
    shells: ShellIndex,
    /// Firm touches that reach from one side of a blade to the other, and so count as loose.
    across_the_cut: Vec<[ComponentId; 2]>,
}

/// One call's input, output and scratch.
struct Linking<'a> {
    parted: PartedMesh<'a>,
    links: &'a Links,
    islands: &'a mut IslandSets,
    shells: &'a mut ShellIndex,
    across_the_cut: &'a mut Vec<[ComponentId; 2]>,
}

impl Linker {
    pub fn join_linked_shells(&mut self, parted: PartedMesh<'_>, links: &Links, islands: &mut IslandSets) {
        self.shells.reset(&parted, links);
        let mut linking =
            Linking { parted, links, islands, shells: &mut self.shells, across_the_cut: &mut self.across_the_cut };
        if parted.edit.leaves_a_gap {
            linking.mark_severed_shells();
        }
        for equally_firm in links.list.chunk_by(|a, b| a.looseness == b.looseness) {
            equally_firm.iter().for_each(|link| linking.follow(link));
            // The touches have joined most components by now, which leaves few to be tested for this.
            equally_firm.iter().for_each(|link| linking.join_surrounded(link));
            for [a, b] in linking.across_the_cut.drain(..) {
                linking.islands.join_loosely(a, b);
            }
        }
    }
}

fn share_a_side(a: BySide<bool>, b: BySide<bool>) -> bool {
    Side::BOTH.into_iter().any(|side| a[side] && b[side])
}

impl Linking<'_> {
    fn mark_severed_shells(&mut self) {
        let Self { parted, links, islands, shells, .. } = self;
        let in_front =
            |shell| shells.components_of(shell).iter().filter(|part| parted.component(**part).sides[Side::Front]);
        for (number, shell) in links.shells.ids().filter(|shell| in_front(*shell).count() > 1).enumerate() {
            in_front(shell).for_each(|part| islands.mark_severed(*part, number));
        }
    }

    fn follow(&mut self, link: &Link) {
        match link.shells.map(|shell| self.shells.components_of(shell)) {
            [[], _] | [_, []] => return,
            [&[a], &[b]] => {
                if !self.islands.may_join(a, b, link.looseness == 0) || self.parted.are_parted(a, b) {
                    return;
                } else if self.is_intact(link)
                    && share_a_side(self.parted.component(a).sides, self.parted.component(b).sides)
                {
                    return self.islands.join(a, b);
                }
            }
            _ => {}
        }
        match &link.kind {
            LinkKind::Touching(contacts) => self.join_touching(link, contacts.clone()),
            LinkKind::Nearest(points) => self.join_nearest(link, *points),
            LinkKind::Nested => {}
        }
    }

    fn is_intact(&self, link: &Link) -> bool {
        self.parted.mesh.times_cut() == 0 && !link.shells.iter().any(|shell| self.shells.is_cut(*shell))
    }

    fn join_touching(&mut self, link: &Link, contacts: Range<usize>) {
        link.shells.iter().for_each(|shell| self.shells.list_remnants(&self.parted, self.links, *shell));
        let has_one_pair = link.shells.iter().all(|shell| self.shells.components_of(*shell).len() == 1);
        let Self { parted, links, islands, shells, across_the_cut } = self;
        let still_touch = |a: &Remnant, b: &Remnant| {
            (a.is_whole && b.is_whole) || touch(&a.corners(parted), &b.corners(parted), links.gap)
        };
        // The last pair that needs no more looking at.
        let mut settled = None;
        for [first, second] in &links.contacts[contacts] {
            for (a, b) in shells.remnants_of(*first).flat_map(|a| shells.remnants_of(*second).map(move |b| (a, b))) {
                let pair = [a.component, b.component];
                if settled == Some(pair) || parted.are_parted(pair[0], pair[1]) {
                    continue;
                } else if !islands.may_join(pair[0], pair[1], link.looseness == 0) {
                    settled = Some(pair);
                } else if share_a_side(a.sides, b.sides) {
                    if still_touch(a, b) {
                        islands.join(pair[0], pair[1]);
                        settled = Some(pair);
                    }
                } else if !(a.is_new() && b.is_new()) && across_the_cut.last() != Some(&pair) && still_touch(a, b) {
                    across_the_cut.push(pair);
                }
            }
            if has_one_pair && settled.is_some() {
                return;
            }
        }
    }

    /// Shells that overlapped may have parts that no longer touch, since one is now wholly inside the other.
    fn join_surrounded(&mut self, link: &Link) {
        let [first, second] = link.shells;
        match link.kind {
            LinkKind::Nested => self.join_inner_to_outer(link, first, second),
            LinkKind::Touching(_) => {
                self.join_inner_to_outer(link, first, second);
                self.join_inner_to_outer(link, second, first);
            }
            LinkKind::Nearest(_) => {}
        }
    }

    fn join_inner_to_outer(&mut self, link: &Link, inner_shell: ShellNumber, outer_shell: ShellNumber) {
        let Self { parted, links, islands, shells, .. } = self;
        for &inner in shells.components_of(inner_shell) {
            let sides = parted.component(inner).sides;
            let outers = shells
                .components_of(outer_shell)
                .iter()
                .filter(|outer| share_a_side(sides, parted.component(**outer).sides));
            // What was wholly inside a shell is inside some part of it on the same side.
            let is_certain = matches!(link.kind, LinkKind::Nested) && outers.clone().count() == 1;
            let is_inside = |outer: ComponentId| {
                let in_reach =
                    parted.sample(inner).filter(|point| links.shell_boxes[outer_shell].distance_squared(*point) == 0.0);
                in_reach.is_some_and(|point| parted.surrounds(outer, point))
            };
            for &outer in outers {
                if islands.may_join(inner, outer, link.looseness == 0)
                    && !parted.are_parted(inner, outer)
                    && (is_certain || is_inside(outer))
                {
                    islands.join(inner, outer);
                }
            }
        }
    }

    /// What floats stays with what was nearest. Where the tool has gone through both, so does each side of it.
    fn join_nearest(&mut self, link: &Link, points: [Vec3; 2]) {
        let is_by_side = self.parted.edit.parts_sides || link.shells.iter().all(|shell| self.shells.is_cut(*shell));
        for side in if is_by_side { &[Some(Side::Front), Some(Side::Back)][..] } else { &[None] } {
            if let [Some(a), Some(b)] = [0, 1].map(|end| self.nearest_component(link.shells[end], points[end], *side)) {
                self.islands.join_loosely(a, b);
            }
        }
    }

    fn nearest_component(&self, shell: ShellNumber, point: Vec3, side: Option<Side>) -> Option<ComponentId> {
        let is_wanted = |component: &ComponentId| side.is_none_or(|side| self.parted.component(*component).sides[side]);
        let mut wanted = self.shells.components_of(shell).iter().copied().filter(is_wanted);
        let mut nearest = (f64::INFINITY, wanted.next()?);
        if wanted.next().is_some() {
            let patches = self.shells.patches_of(shell).map(|place| &self.parted.components.patches[place]);
            for patch in patches.filter(|patch| is_wanted(&patch.component)) {
                let limit = nearest.0;
                self.parted.for_each_triangle(
                    patch,
                    |bounds| bounds.distance_squared(point) < limit,
                    |corners| {
                        let squared_distance = distance_squared(nearest_point(&corners.map(to_f64), point), point);
                        if squared_distance < nearest.0 {
                            nearest = (squared_distance, patch.component);
                        }
                    },
                );
            }
        }
        Some(nearest.1)
    }
}
