//! Whether a point is in a loop or a region, and whether two regions overlap.
//!
//! A long loop gets a tree over its edges when it is first asked about. All signs are exact.

use super::{FlatPoints, Loop, Loops, Region};
use crate::bvh::{MedianTree, MedianTrees};
use crate::math::Aabb;
use crate::math::vector::{Vec2, orient2d};

/// Edges in a leaf of a loop's tree.
const LEAF_SIZE: usize = 8;

/// Keeps its memory between uses.
#[derive(Default)]
pub struct Locator {
    trees: MedianTrees<2>,
    /// The tree of the loop that starts at each place in [`Loops::points`], once it is needed.
    tree_at: Vec<Option<MedianTree>>,
}

/// A [`Locator`] at work on one set of loops.
pub struct LoopSearch<'a> {
    pub loops: &'a Loops,
    pub flat: &'a FlatPoints,
    locator: &'a mut Locator,
}

impl Locator {
    pub fn search<'a>(&'a mut self, loops: &'a Loops, flat: &'a FlatPoints) -> LoopSearch<'a> {
        self.trees.clear();
        self.tree_at.clear();
        LoopSearch { loops, flat, locator: self }
    }
}

/// Whether a ray from a point to the right meets a box.
pub(super) fn is_on_ray(bounds: &Aabb<2>, point: Vec2) -> bool {
    f64::from(bounds.min[1]) <= point[1] && point[1] <= bounds.max[1].into() && point[0] <= bounds.max[0].into()
}

/// 1 if an edge rises across that ray, -1 if it falls across it, and otherwise 0.
pub(super) fn crossing_sign([a, b]: [Vec2; 2], point: Vec2) -> i32 {
    let rises = b[1] > point[1];
    let crosses = (a[1] > point[1]) != rises && (orient2d(a, b, point) > 0.0) == rises;
    i32::from(crosses) * if rises { 1 } else { -1 }
}

impl LoopSearch<'_> {
    /// Visits a loop's edges that may be in the `wanted` boxes, until `visit` returns true.
    pub fn any_edge(
        &mut self,
        ring: &Loop,
        wanted: impl Fn(&Aabb<2>) -> bool,
        mut visit: impl FnMut([Vec2; 2]) -> bool,
    ) -> bool {
        let (points, Locator { trees, tree_at }) = (self.loops.points_of(ring), &mut *self.locator);
        let at = |place: usize| self.flat[points[if place == points.len() { 0 } else { place }]];
        let mut visit_place = |place: usize| visit([at(place), at(place + 1)]);
        if points.len() <= 4 * LEAF_SIZE {
            return (0..points.len()).any(visit_place);
        }
        let end = |start: usize| (start + LEAF_SIZE).min(points.len());
        tree_at.resize(tree_at.len().max(ring.range.start + 1), None);
        let tree = tree_at[ring.range.start].get_or_insert_with(|| {
            let starts = (0..points.len()).step_by(LEAF_SIZE);
            trees.build_for_rays(0, starts.map(|start| (Aabb::around((start..=end(start)).map(at)), start as u32)))
        });
        trees.find(tree, wanted, |start| (start..end(start)).any(&mut visit_place).then_some(())).is_some()
    }

    /// How often a loop winds anticlockwise round a point, by the edges that a ray to the right crosses.
    pub fn winding(&mut self, ring: &Loop, point: Vec2) -> i32 {
        let mut winding = 0;
        self.any_edge(
            ring,
            |bounds| is_on_ray(bounds, point),
            |edge| {
                winding += crossing_sign(edge, point);
                false
            },
        );
        winding
    }

    pub fn encloses(&mut self, ring: &Loop, point: Vec2) -> bool {
        self.winding(ring, point) != 0
    }

    /// Whether a point is inside a region's outer loop, and outside its holes.
    pub fn has_material(&mut self, region: &Region, point: Vec2) -> bool {
        region.iter().all(|ring| self.encloses(ring, point) != ring.is_hole)
    }

    /// Whether two regions overlap or touch: the smaller's outer loop meets a loop of the larger, or lies in it.
    pub fn overlap(&mut self, a: &Region, b: &Region) -> bool {
        let (small, large) = if a[0].doubled_area.abs() < b[0].doubled_area.abs() { (&a[0], b) } else { (&b[0], a) };
        let (loops, flat) = (self.loops, self.flat);
        let mut edges = (0..small.range.len()).map(|place| loops.edge(small, place).map(|point| flat[point]));
        edges.any(|edge| self.meets_outline(large, edge)) || self.has_material(large, flat[loops.points_of(small)[0]])
    }

    fn meets_outline(&mut self, region: &Region, edge: [Vec2; 2]) -> bool {
        let bounds = Aabb::around(edge);
        let is_beside = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| orient2d(a, b, c) * orient2d(a, b, d) > 0.0;
        let meets = |other| Aabb::around(other).overlaps(&bounds) && !is_beside(edge, other) && !is_beside(other, edge);
        let mut near = region.iter().filter(|ring| ring.bounds.overlaps(&bounds));
        near.any(|ring| self.any_edge(ring, |other| other.overlaps(&bounds), meets))
    }
}

#[cfg(test)]
mod tests {
    use super::Locator;
    use crate::polygon::Bridge;
    use crate::polygon::drawing::Drawing;

    #[test]
    fn a_hole_has_no_material_and_what_lies_in_it_overlaps_nothing() {
        let drawing =
            Drawing::default().solid([0, 0], [9, 9]).hole([2, 2], [7, 7]).solid([8, 3], [11, 5]).solid([4, 4], [5, 5]);
        let (loops, mut locator) = (drawing.loops(Bridge::Never), Locator::default());
        let (regions, mut search) = (loops.regions().collect::<Vec<_>>(), locator.search(&loops, &drawing.flat));
        assert!(search.has_material(regions[0], [1.0, 1.0]) && !search.has_material(regions[0], [3.0, 3.0]));
        assert!(search.overlap(regions[0], regions[1]) && !search.overlap(regions[0], regions[2]));
    }
}
