//! Closes seams whose two sides differ by rounding, as those of a generated sphere or torus do.

use super::build::RELATIVE_TOLERANCE;
use super::{Layout, Topology, triple};
use crate::collections::{Id, scramble};
use crate::ids::{PointId, VertexId};
use crate::math::vector::{dot, largest, to_f64};

/// Points are sorted along this, which no ordinary mesh is flat across. Its numbers sum to 1.
const SKEW: [f64; 3] = [0.271_828_182_8, 0.314_159_265_3, 0.414_012_551_9];
/// Earlier points that one is compared with, which bounds the time in a crowd.
const MOST_NEIGHBOURS: usize = 32;

/// Mends only the points that are on an open edge, so that closed shells that touch stay apart.
pub fn mend_borders(records: &mut [f32], topology: &mut [Topology], corners: &[[VertexId; 3]], layout: &Layout) {
    // Each point adds a hash of where its edges go, and takes away one of where they come from.
    let mut balances = vec![0u64; topology.len()];
    for corners in corners {
        let points = corners.map(|vertex| topology[vertex.index()].point.index());
        let hash = |k: usize| scramble(points[k % 3] as u64 + 1);
        (0..3).for_each(|k| {
            balances[points[k]] = balances[points[k]].wrapping_add(hash(k + 1)).wrapping_sub(hash(k + 2))
        });
    }
    mend(records, topology, layout, |point| balances[point] != 0);
}

/// Moves each point that `may_move` onto another that is within the mesh's tolerance, and has the same skin and morphs.
pub fn mend(records: &mut [f32], topology: &mut [Topology], layout: &Layout, may_move: impl Fn(usize) -> bool) {
    let (stride, skin) = (layout.stride, 3..3 + 2 * layout.influences);
    let points = (0..topology.len()).filter(|vertex| topology[*vertex].point.index() == *vertex && may_move(*vertex));
    let position = |vertex: usize| to_f64(triple(&records[vertex * stride..], 0));
    let mut order: Vec<_> = points.map(|vertex| (dot(SKEW, position(vertex)), vertex)).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let reach = RELATIVE_TOLERANCE * (0..topology.len()).map(|vertex| largest(position(vertex))).fold(0.0, f64::max);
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
