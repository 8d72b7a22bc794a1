//! Which regions of a section a blade severs.

use super::label::Labels;
use super::outline::{Edge, Grouper, Loop, Loops};
use super::section::flatten;
use super::split::{Meeting, Split};
use super::{BACK, FRONT, Pass};
use crate::collections::{BoxTrees, Rect, Sets, refill};
use crate::geometry::vector::{V2, turn, wide};

#[derive(Default)]
pub(super) struct Sever {
    /// Section points that are severed or spared together.
    groups: Sets,
    /// For each group's root: whether the blade touches it, and whether any of it is beyond the blade.
    reached: Vec<[bool; 2]>,
    through_only: bool,
    regions: Vec<std::ops::Range<usize>>,
    region_tree: BoxTrees<2>,
}

struct Flats<'a> {
    loops: &'a Loops,
    flat: &'a [V2],
    grouper: &'a mut Grouper,
}

impl Flats<'_> {
    fn has_material(&mut self, region: &[Loop], point: V2) -> bool {
        region.iter().all(|own| self.grouper.encloses(self.loops, self.flat, own, point) != own.is_hole)
    }

    /// Whether the outer loop of one region crosses a loop of the other, or starts in its material.
    fn reaches_into(&mut self, outer: &Loop, region: &[Loop]) -> bool {
        let (points, flat) = (self.loops.points_of(outer), self.flat);
        let edges =
            (0..points.len()).map(|at| [points[at], points[(at + 1) % points.len()]].map(|point| flat[point as usize]));
        let crosses = edges.clone().any(|[a, b]| {
            let rect = Rect::around([a, b]);
            let apart = |a, b, c, d| turn(a, b, c) * turn(a, b, d) > 0.0;
            let meets = |c, d| Rect::around([c, d]).overlaps(&rect) && !apart(a, b, c, d) && !apart(c, d, a, b);
            let mut near = region.iter().filter(|other| other.rect.overlaps(&rect));
            near.any(|other| self.grouper.any_edge(self.loops, flat, other, |own| own.overlaps(&rect), meets))
        });
        crosses || self.has_material(region, flat[points[0] as usize])
    }
}

impl Sever {
    /// Returns whether anything is severed.
    pub fn choose(
        &mut self,
        pass: &Pass<'_>,
        split: &Split,
        edges: &[Edge],
        loops: &Loops,
        flat: &[V2],
        grouper: &mut Grouper,
    ) -> bool {
        let Some(blade) = &pass.blade else { return true };
        let mut flats = Flats { loops, flat, grouper };
        self.group(split, &mut flats);
        refill(&mut self.reached, flat.len(), [false; 2]);
        self.through_only = pass.options.through_only;
        for edge in edges {
            let [a, b] = edge.ends.map(|point| wide(split.points[point as usize].position));
            let (range, reached) =
                (blade.clip(a, b, pass.noise), &mut self.reached[self.groups.find(edge.ends[0]) as usize]);
            *reached = [reached[0] | range.is_some(), reached[1] | (range != Some([0.0, 1.0]))];
        }
        // A small blade may lie wholly inside a region.
        for region in loops.regions() {
            let reached = &mut self.reached[self.groups.find(loops.points_of(&region[0])[0]) as usize];
            reached[0] = reached[0] || flats.has_material(region, flatten(&pass.plane, blade.anchor));
        }
        edges.iter().any(|edge| self.is_severed(edge.ends[0]))
    }

    fn is_severed(&mut self, point: u32) -> bool {
        let [touched, sticks_out] = self.reached[self.groups.find(point) as usize];
        touched && !(self.through_only && sticks_out)
    }

    /// Points go together when a triangle, a region or an overlap of regions joins them.
    fn group(&mut self, split: &Split, flats: &mut Flats<'_>) {
        let loops = flats.loops;
        self.groups.reset(split.points.len());
        for met in &split.met {
            let points = met.stops().map(|stop| split.stops[stop as usize].point);
            points.reduce(|first, other| {
                self.groups.join(first, other);
                first
            });
        }
        self.regions.clear();
        let first_point = |own: &Loop| loops.points_of(own)[0];
        for region in loops.regions() {
            let start = self.regions.last().map_or(0, |last| last.end);
            self.regions.push(start..start + region.len());
            for own in region {
                let points = loops.points_of(own);
                points[..if own.bridged { points.len() } else { 1 }]
                    .iter()
                    .for_each(|point| self.groups.join(*point, first_point(&region[0])));
            }
        }
        self.region_tree.clear();
        let tree = self.region_tree.build(loops.regions().zip(0..).map(|(region, at)| (region[0].rect, at)));
        for (at, region) in loops.regions().enumerate() {
            self.region_tree.for_each(
                &tree,
                |rect| rect.overlaps(&region[0].rect),
                |other_at| {
                    let other = &loops.closed[self.regions[other_at].clone()];
                    let (a, b) = (first_point(&region[0]), first_point(&other[0]));
                    let [small, large] =
                        if region[0].area.abs() < other[0].area.abs() { [region, other] } else { [other, region] };
                    if other_at < at
                        && self.groups.find(a) != self.groups.find(b)
                        && flats.reaches_into(&small[0], large)
                    {
                        self.groups.join(a, b);
                    }
                },
            );
        }
    }

    /// Takes the spared triangles out of those that are met, and returns whether there were any.
    /// One that crosses the plane is labelled with both sides.
    pub fn spare(&mut self, split: &Split, labels: &mut Labels) -> bool {
        let mut any = false;
        labels.met.clear();
        for met in &split.met {
            let bit = 1 << met.lane;
            if met.stops().any(|stop| self.is_severed(split.stops[stop as usize].point)) {
                match labels.met.last_mut() {
                    Some((part, lanes)) if *part == met.part => *lanes |= bit,
                    _ => labels.met.push((met.part, bit)),
                }
                continue;
            }
            any = true;
            for own in [FRONT, BACK] {
                if !matches!(met.meeting, Meeting::Touches { side, .. } if side != own) {
                    labels.masks[met.part as usize][own] |= bit;
                }
            }
        }
        any
    }
}
