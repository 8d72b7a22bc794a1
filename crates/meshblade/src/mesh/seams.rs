//! Closes seams whose two sides differ by rounding, as those of a generated sphere or torus do.

use super::build::RELATIVE_TOLERANCE;
use super::{Layout, Topology, triple};
use crate::collections::Id;
use crate::ids::PointId;
use crate::math::vector::{dot, largest, to_f64};

/// Points are sorted along this, which no ordinary mesh is flat across. Its numbers sum to 1.
const SKEW: [f64; 3] = [0.271_828_182_8, 0.314_159_265_3, 0.414_012_551_9];
/// Earlier points that one is compared with, which bounds the time in a crowd.
const MOST_NEIGHBOURS: usize = 32;

/// Moves each point onto another that is within the mesh's tolerance, and has the same skin and morphs.
pub fn mend(records: &mut [f32], topology: &mut [Topology], layout: &Layout) {
    let (stride, skin) = (layout.stride, 3..3 + 2 * layout.influences);
    let points = (0..topology.len()).filter(|vertex| topology[*vertex].point.index() == *vertex);
    let position = |vertex: usize| to_f64(triple(&records[vertex * stride..], 0));
    let mut order: Vec<_> = points.map(|vertex| (dot(SKEW, position(vertex)), vertex)).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let reach = RELATIVE_TOLERANCE * order.iter().map(|(_, vertex)| largest(position(*vertex))).fold(0.0, f64::max);
    let are_near = |a: usize, b: usize| {
        let apart = |k: usize| f64::from(records[a * stride + k] - records[b * stride + k]).abs();
        (0..layout.point_width).all(|k| apart(k) <= if skin.contains(&k) { RELATIVE_TOLERANCE } else { reach })
    };
    let mut kept: Vec<(f64, usize)> = Vec::with_capacity(order.len());
    let mut targets: Vec<_> = (0..topology.len()).collect();
    for (height, point) in order {
        let neighbours = kept.iter().rev().take(MOST_NEIGHBOURS).take_while(|other| height - other.0 <= reach);
        match neighbours.map(|other| other.1).find(|other| are_near(point, *other)) {
            Some(other) => targets[point] = other,
            None => kept.push((height, point)),
        }
    }
    for (vertex, ids) in topology.iter_mut().enumerate() {
        let target = targets[ids.point.index()];
        records.copy_within(target * stride..target * stride + layout.point_width, vertex * stride);
        ids.point = PointId::new(target);
    }
}
