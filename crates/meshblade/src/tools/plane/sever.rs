//! Chooses what a blade cuts.
//!
//! In: the section of the blade's whole plane. Out: the met triangles less those that are spared, which both sides
//! then keep as they are.
//!
//! A blade severs, whole, each region that it touches, so it never leaves a slit to close. Cut points go into groups
//! that are severed or spared together: those of one triangle, of one region, and of regions that overlap and
//! move together. So a sleeve goes with its arm, and a hip that the arm happens to swing through does not.

use std::ops::Range;

use super::classify::Classification;
use super::crossings::{Contact, Crossings};
use super::outline::{Section, SectionEdge};
use crate::bvh::MedianTrees;
use crate::collections::{IdVec, UnionFind, refill};
use crate::edit::CutPoints;
use crate::ids::CutPointId;
use crate::math::Side;
use crate::math::vector::{distance_squared, flatten, to_f64};
use crate::mesh::{ClusterMask, Influences, Mesh};
use crate::polygon::{Locator, Loops, Region};
use crate::tools::Blade;
use crate::tools::rigid::influences_of;

/// How a blade lies against a group.
#[derive(Clone, Copy, Default)]
struct Coverage {
    is_touched: bool,
    sticks_out: bool,
}

#[derive(Default)]
pub(super) struct Severer {
    groups: UnionFind<CutPointId>,
    /// These two count only at a group's root.
    coverage: IdVec<CutPointId, Coverage>,
    is_severed: IdVec<CutPointId, bool>,
    /// Each region's range of loops.
    regions: Vec<Range<usize>>,
    /// For each region.
    influences: Vec<Influences>,
    at_blade: Vec<CutPointId>,
    region_tree: MedianTrees<2>,
    locator: Locator,
}

fn first_point(loops: &Loops, region: &Region) -> CutPointId {
    loops.points_of(&region[0])[0]
}

impl Severer {
    /// Returns whether anything is severed. With `through_only`, a group that sticks out beyond the blade is spared.
    pub fn choose(
        &mut self,
        mesh: &Mesh,
        crossings: &Crossings,
        section: &Section,
        blade: &Blade,
        through_only: bool,
    ) -> bool {
        self.groups.reset(crossings.points.len());
        for triangle in crossings.triangles.iter() {
            self.groups.join_all(triangle.crossings().map(|crossing| crossings.point_of(crossing)));
        }
        self.join_loops_of_each_region(section.loops(Side::Back));
        self.measure_coverage(crossings, section, blade, mesh.noise());
        self.decide(through_only);
        // A swipe mostly takes all or nothing, and then overlaps do not matter.
        let severs_some = self.is_severed.contains(&true);
        let is_spared = |edge: &SectionEdge| !self.is_severed[self.groups.find(edge.ends[0])];
        if severs_some && section.edges.iter().any(is_spared) {
            self.find_influences(mesh, &crossings.points, section, blade);
            self.join_overlapping_regions(section);
            self.merge_coverage();
            self.decide(through_only);
        }
        self.is_severed.contains(&true)
    }

    fn merge_coverage(&mut self) {
        for point in self.coverage.ids() {
            let part = std::mem::take(&mut self.coverage[point]);
            let group = &mut self.coverage[self.groups.find(point)];
            group.is_touched |= part.is_touched;
            group.sticks_out |= part.sticks_out;
        }
    }

    fn decide(&mut self, through_only: bool) {
        self.is_severed.clear();
        self.is_severed
            .extend(self.coverage.iter().map(|group| group.is_touched && !(through_only && group.sticks_out)));
    }

    fn join_loops_of_each_region(&mut self, loops: &Loops) {
        self.regions.clear();
        for region in loops.regions() {
            let start = self.regions.last().map_or(0, |last| last.end);
            self.regions.push(start..start + region.len());
            for ring in region {
                // The points of a loop with no gap are joined already.
                let points = &loops.points_of(ring)[..if ring.is_bridged { ring.range.len() } else { 1 }];
                self.groups.join_all(points.iter().copied().chain([first_point(loops, region)]));
            }
        }
    }

    /// A region that the blade touches counts as moving as it does at the blade. The outline through a bent shin may run
    /// on up the thigh, and should not take the hip along.
    fn find_influences(&mut self, mesh: &Mesh, points: &CutPoints, section: &Section, blade: &Blade) {
        let (loops, anchor) = (section.loops(Side::Back), flatten(blade.plane.normal(), blade.anchor));
        let (Self { influences, at_blade, locator, .. }, position) = (self, |point| to_f64(points[point].position));
        let mut search = locator.search(loops, &section.flat);
        refill(influences, loops.regions().count(), Influences::default());
        if mesh.data.layout.influences == 0 {
            return;
        }
        for (region, influences) in loops.regions().zip(influences) {
            let outline = loops.points_of(&region[0]);
            let edges = outline.iter().zip(outline.iter().cycle().skip(1));
            let touched = edges.filter(|(a, b)| blade.clip(position(**a), position(**b), mesh.noise()).is_some());
            at_blade.clear();
            at_blade.extend(touched.flat_map(|(a, b)| [*a, *b]));
            if at_blade.is_empty() && search.has_material(region, anchor) {
                let distance = |point: &&CutPointId| distance_squared(position(**point), blade.anchor);
                at_blade.extend(outline.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))));
            }
            *influences = influences_of(mesh, points, if at_blade.is_empty() { outline } else { at_blade });
        }
    }

    fn join_overlapping_regions(&mut self, section: &Section) {
        let loops = section.loops(Side::Back);
        let mut search = self.locator.search(loops, &section.flat);
        self.region_tree.clear();
        let tree = self.region_tree.build(loops.regions().zip(0..).map(|(region, at)| (region[0].bounds, at)));
        for (at, region) in loops.regions().enumerate() {
            let join_if_overlapping = |other_at: usize| {
                let other = &loops.closed[self.regions[other_at].clone()];
                let (a, b) = (first_point(loops, region), first_point(loops, other));
                if other_at < at
                    && !self.groups.are_joined(a, b)
                    && self.influences[at].moves_with(&self.influences[other_at])
                    && search.overlap(region, other)
                {
                    self.groups.join(a, b);
                }
            };
            self.region_tree.for_each(&tree, |bounds| bounds.overlaps(&region[0].bounds), join_if_overlapping);
        }
    }

    fn measure_coverage(&mut self, crossings: &Crossings, section: &Section, blade: &Blade, noise: f64) {
        refill(&mut self.coverage, crossings.points.len(), Coverage::default());
        for edge in &section.edges {
            let [a, b] = edge.ends.map(|point| to_f64(crossings.points[point].position));
            let (within_blade, group) = (blade.clip(a, b, noise), &mut self.coverage[self.groups.find(edge.ends[0])]);
            group.is_touched |= within_blade.is_some();
            group.sticks_out |= within_blade != Some([0.0, 1.0]);
        }
        // A small blade may lie wholly inside a region.
        let (loops, anchor) = (section.loops(Side::Back), flatten(blade.plane.normal(), blade.anchor));
        let mut search = self.locator.search(loops, &section.flat);
        for region in loops.regions() {
            let group = &mut self.coverage[self.groups.find(first_point(loops, region))];
            group.is_touched = group.is_touched || search.has_material(region, anchor);
        }
    }

    /// Moves the spared triangles from the met ones to the kept, and returns whether there were any.
    pub fn spare_the_rest(&mut self, crossings: &Crossings, Classification { kept, met }: &mut Classification) -> bool {
        let mut spares_some = false;
        met.clear();
        for triangle in crossings.triangles.iter() {
            let (cluster, bit) = (triangle.cluster, 1 << triangle.lane);
            if triangle.crossings().any(|crossing| self.is_severed[self.groups.find(crossings.point_of(crossing))]) {
                match met.last_mut() {
                    Some(last) if last.cluster == cluster => last.lanes |= bit,
                    _ => met.push(ClusterMask { cluster, lanes: bit }),
                }
                continue;
            }
            spares_some = true;
            match triangle.contact {
                Contact::Touches { side, .. } => kept[cluster][side] |= bit,
                Contact::Crosses { .. } => Side::BOTH.into_iter().for_each(|side| kept[cluster][side] |= bit),
            }
        }
        spares_some
    }
}
