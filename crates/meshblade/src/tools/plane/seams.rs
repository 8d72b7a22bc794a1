//! Finds where a plane runs along a seam that ids do not close: one of T-junctions, or a hairline crack.
//!
//! In: the section's edges. Out: a mark on each rim that has a rim of the other side beside it.
//!
//! Each lip of such a seam is the rim of an opening, and would be left open. But the two lips lie on one another, so
//! the mesh looks solid there, and each side should get a cap.

use super::classify::Slab;
use super::outline::SectionEdge;
use crate::bvh::MedianTrees;
use crate::edit::CutPoints;
use crate::ids::CutPointId;
use crate::math::vector::{distance_squared, lerp, nearest_along};
use crate::math::{Aabb, BySide, Side};
use crate::polygon::FlatPoints;

/// `width` is how far apart two lips may be.
pub(super) fn mark_seams(edges: &mut [SectionEdge], flat: &FlatPoints, width: f64, trees: &mut MedianTrees<2>) {
    let ends = |edge: &SectionEdge| edge.ends.map(|point| flat[point]);
    trees.clear();
    let rims = BySide::from_fn(|side| {
        let of_side = edges.iter().zip(0..).filter(|(edge, _)| edge.rim_side() == Some(side));
        trees.build(of_side.map(|(edge, place)| (Aabb::around(ends(edge)).grown(width), place)))
    });
    let in_space = |edge: &SectionEdge| ends(edge).map(|[x, y]| [x, y, 0.0]);
    for place in 0..edges.len() {
        let Some(other_side) = edges[place].rim_side().map(Side::opposite) else { continue };
        let [a, b] = in_space(&edges[place]);
        let middle = lerp(a, b, 0.5);
        let is_beside = |other: usize| {
            let [c, d] = in_space(&edges[other]);
            let along = nearest_along(c, d, middle);
            (distance_squared(lerp(c, d, along), middle) <= width * width).then_some((edges[other].ends, along))
        };
        let is_near = |bounds: &Aabb<2>| bounds.distance_squared([middle[0], middle[1]]) == 0.0;
        edges[place].other_lip = trees.find(&rims[other_side], is_near, is_beside);
    }
}

/// Whether nearly all rims are lips of a seam, and somewhere those are apart by more than rounding, with the slab between.
pub(super) fn spans_a_crack(edges: &[SectionEdge], points: &CutPoints, slab: &Slab) -> bool {
    let height = |ends: [CutPointId; 2], along: f64| {
        let [from, to] = ends.map(|point| slab.plane.distance(points[point].position));
        from + (to - from) * along
    };
    let mut lips = edges
        .iter()
        .filter_map(|edge| edge.other_lip.map(|(ends, along)| [height(edge.ends, 0.5), height(ends, along)]));
    let rim_count = edges.iter().filter(|edge| edge.rim_side().is_some()).count();
    10 * lips.clone().count() >= 9 * rim_count
        && lips.any(|[a, b]| {
            (a - b).abs() > 2.0 * slab.half_width && a.min(b) <= slab.half_width && a.max(b) >= -slab.half_width
        })
}
