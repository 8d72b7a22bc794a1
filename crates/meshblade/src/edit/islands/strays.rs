//! Finds a home for what should not be a piece by itself.
//!
//! In: the islands, once links have joined them. Out: more joins.
//!
//! A sliver with no thickness goes with the largest component on its side, and a void with what surrounds it. In a
//! model, so do dust and any part that the tool did not pass through: each goes with the nearest island that can take it.

use super::components::ComponentId;
use super::parted::PartedMesh;
use super::sets::IslandSets;
use crate::bvh::MedianTrees;
use crate::collections::{Id, IdVec, refill};
use crate::math::vector::length;
use crate::math::{Aabb, BySide, Side};

/// An island is dust when its box's diagonal is under this share of its parent's.
const DUST: f64 = 0.05;

pub(super) fn attach_slivers(parted: &PartedMesh<'_>, islands: &mut IslandSets) {
    for side in Side::BOTH {
        let on_side = parted.components.list.with_ids().filter(|(_, component)| component.sides[side]);
        let largest = on_side.clone().max_by_key(|(_, component)| (component.has_thickness, component.triangle_count));
        let Some((host, _)) = largest else { continue };
        for (sliver, _) in on_side.filter(|(_, component)| !component.has_thickness) {
            islands.join(host, sliver);
        }
    }
}

/// A void may be part of the outer shell, by an edge or a corner that they share. When the tool passes through just that,
/// the void is left with no cap, and no link.
pub(super) fn attach_voids(parted: &PartedMesh<'_>, islands: &mut IslandSets) {
    if parted.edit.caps.list.is_empty() {
        return;
    }
    let all = parted.components.list.with_ids();
    for (void, _) in all.clone().filter(|(_, component)| !component.has_cap && component.cut_faces != BySide::default())
    {
        let Some(point) = parted.sample(void) else { continue };
        let mut capped = all.clone().filter(|(other, component)| component.has_cap && !parted.are_parted(void, *other));
        if let Some((holder, _)) = capped.find(|(other, _)| parted.surrounds(*other, point)) {
            islands.join(void, holder);
        }
    }
}

/// A tool that is wholly inside leaves a void of caps alone, which no link knows of.
pub(super) fn attach_carved_voids(parted: &PartedMesh<'_>, islands: &mut IslandSets) {
    let all = parted.components.list.with_ids().filter(|(_, component)| component.has_thickness).map(|(id, _)| id);
    for void in all.clone().filter(|id| !parted.has_surface(*id)) {
        let Some(point) = parted.sample(void) else { continue };
        let mut others = all.clone().filter(|other| *other != void && !parted.are_parted(void, *other));
        if let Some(holder) = others.find(|other| parted.surrounds(*other, point)) {
            islands.join(void, holder);
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Island {
    bounds: Aabb,
    is_stray: bool,
}

#[derive(Default)]
pub(super) struct StrayGatherer {
    /// Largest first.
    order: Vec<ComponentId>,
    /// At each island's name.
    islands: IdVec<ComponentId, Island>,
    trees: MedianTrees<3>,
}

impl StrayGatherer {
    pub fn attach_dust_and_untouched_parts(&mut self, parted: &PartedMesh<'_>, sets: &mut IslandSets) {
        self.order.clear();
        self.order.extend(parted.components.list.ids().filter(|component| sets.island_of(*component) == *component));
        if self.order.len() <= 2 && self.order.iter().all(|island| sets.cut_faces(*island) != BySide::default()) {
            return;
        }
        self.measure(parted, sets);
        let Self { order, islands, trees } = self;
        trees.clear();
        let hosts =
            trees.build(order.iter().filter(|id| !islands[**id].is_stray).map(|id| (islands[*id].bounds, id.raw())));
        // The largest stray of each side that found no host takes in the others.
        let mut last_resorts = BySide::new(None, None);
        for &stray in order.iter().filter(|id| islands[**id].is_stray) {
            let mut can_take = |host: ComponentId| !parted.are_parted(stray, host) && sets.may_join(stray, host, false);
            let (bounds, mut nearest) = (islands[stray].bounds, (f64::INFINITY, None));
            trees.best(
                &hosts,
                f64::INFINITY,
                |other| Some(other.gap_squared(&bounds)),
                |host| {
                    let found =
                        (islands[ComponentId::new(host)].bounds.gap_squared(&bounds), Some(ComponentId::new(host)));
                    if found.0 < nearest.0 && can_take(ComponentId::new(host)) {
                        nearest = found;
                    }
                    if nearest.0 == 0.0 { -1.0 } else { nearest.0 }
                },
            );
            let last_resort = &mut last_resorts[parted.component(stray).sides.only().unwrap_or(Side::Back)];
            match nearest.1.or(last_resort.filter(|host| can_take(*host))) {
                Some(host) => sets.join(stray, host),
                None => *last_resort = last_resort.or(Some(stray)),
            }
        }
    }

    fn measure(&mut self, parted: &PartedMesh<'_>, sets: &mut IslandSets) {
        let (Self { order, islands, .. }, least) = (self, DUST * length(parted.mesh.data.bounds.size()));
        refill(islands, parted.components.list.len(), Island::default());
        for patch in parted.components.patches.iter().filter(|patch| patch.shell.is_some()) {
            let bounds = &mut islands[sets.island_of(patch.component)].bounds;
            let so_far = *bounds;
            parted.for_each_triangle(
                patch,
                |leaf| !so_far.contains(leaf),
                |corners| *bounds = bounds.union(Aabb::of_triangle(corners)),
            );
        }
        let size = |island: &Island| if island.bounds == Aabb::EMPTY { 0.0 } else { length(island.bounds.size()) };
        for id in order.iter() {
            islands[*id].is_stray = sets.cut_faces(*id) == BySide::default() || size(&islands[*id]) < least;
        }
        order.sort_unstable_by(|a, b| size(&islands[*b]).total_cmp(&size(&islands[*a])).then(a.cmp(b)));
    }
}
