//! Closes seams whose two sides differ by rounding, as those of a generated sphere or torus do.

use super::build::BAND;
use super::{Layout, Link, triple};
use crate::geometry::vector::{dot, largest, wide};

/// Points are sorted along this, which no ordinary mesh is flat across. Its numbers sum to 1.
const SKEW: [f64; 3] = [0.271_828_182_8, 0.314_159_265_3, 0.414_012_551_9];
/// Earlier points that one is compared with, which bounds the time in a crowd.
const MOST_NEIGHBOURS: usize = 32;

/// Moves each point onto another that is within the mesh's tolerance, and has the same skin and morphs.
pub fn mend(records: &mut [f32], links: &mut [Link], layout: &Layout) {
    let (stride, skin) = (layout.stride, 3..3 + 2 * layout.influences);
    let points = (0..links.len()).filter(|vertex| links[*vertex].point as usize == *vertex);
    let position = |vertex: usize| wide(triple(&records[vertex * stride..], 0));
    let mut order: Vec<_> = points.map(|vertex| (dot(SKEW, position(vertex)), vertex)).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let reach = BAND * order.iter().map(|own| largest(position(own.1))).fold(0.0, f64::max);
    let are_near = |a: usize, b: usize| {
        let apart = |k: usize| f64::from(records[a * stride + k] - records[b * stride + k]).abs();
        (0..layout.point_width).all(|k| apart(k) <= if skin.contains(&k) { BAND } else { reach })
    };
    let mut kept: Vec<(f64, usize)> = Vec::with_capacity(order.len());
    let mut targets: Vec<_> = (0..links.len()).collect();
    for (height, point) in order {
        let neighbours = kept.iter().rev().take(MOST_NEIGHBOURS).take_while(|other| height - other.0 <= reach);
        match neighbours.map(|other| other.1).find(|other| are_near(point, *other)) {
            Some(other) => targets[point] = other,
            None => kept.push((height, point)),
        }
    }
    for (vertex, link) in links.iter_mut().enumerate() {
        let target = targets[link.point as usize];
        records.copy_within(target * stride..target * stride + layout.point_width, vertex * stride);
        link.point = target as u32;
    }
}
