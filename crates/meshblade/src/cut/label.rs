//! Which side each triangle is on. Whole subtrees are decided by their boxes.

use fearless_simd::{Simd, dispatch, f64x8, prelude::*};

use super::{BACK, FRONT, Pass};
use crate::bvh::{Boxes, ITEM, WIDTH, simd};
use crate::collections::refill;
use crate::geometry::Side;

#[derive(Default)]
pub(super) struct Labels {
    /// For each part, the triangles that are wholly beyond the band on each side.
    pub masks: Vec<[u64; 2]>,
    /// Each part that has other triangles, with their mask.
    pub met: Vec<(u32, u64)>,
    /// Whether any point is beyond the band on each side.
    beyond: [bool; 2],
    node_sides: Vec<Option<u8>>,
}

/// The same sum as `Plane::distance`, so boxes and corners agree with it to the bit.
#[inline(always)]
fn heights<S: Simd>(simd: S, pass: &Pass<'_>, [x, y, z]: [&[f32; WIDTH]; 3]) -> f64x8<S> {
    let normal = pass.plane.normal();
    let term = |values: &[f32; WIDTH], k: usize| f64x8::simd_from(simd, values.map(f64::from)) * normal[k];
    term(x, 0) + term(y, 1) + term(z, 2) - pass.plane.offset()
}

/// The lanes whose `low` is beyond the band in front, and those whose `high` is beyond it at the back.
#[inline(always)]
fn beyond<S: Simd>(simd: S, pass: &Pass<'_>, low: f64x8<S>, high: f64x8<S>) -> [u8; 2] {
    let (front, back) = (low.simd_gt(f64x8::splat(simd, pass.band)), high.simd_lt(f64x8::splat(simd, -pass.band)));
    [front.to_bitmask() as u8, back.to_bitmask() as u8]
}

#[inline(always)]
fn box_sides<S: Simd>(simd: S, pass: &Pass<'_>, boxes: &Boxes) -> [u8; 2] {
    let normal = pass.plane.normal();
    let row = |k: usize, high: bool| &boxes.0[k + 3 * usize::from((normal[k] < 0.0) != high)];
    let low = heights(simd, pass, [row(0, false), row(1, false), row(2, false)]);
    beyond(simd, pass, low, heights(simd, pass, [row(0, true), row(1, true), row(2, true)]))
}

impl Labels {
    /// Labels every triangle, unless the whole mesh is on one side, which it then returns.
    pub fn run(&mut self, pass: &Pass<'_>) -> Option<Side> {
        let (low, high) = pass.plane.span(&pass.mesh.bounds());
        self.met.clear();
        self.beyond = [low > pass.band, false];
        if low <= pass.band && high > pass.band {
            dispatch!(simd::level(), simd => self.label_tree(simd, pass));
        }
        match self.beyond {
            [true, true] => None,
            [true, false] => Some(Side::Front),
            [false, _] => Some(Side::Back),
        }
    }

    #[inline(always)]
    fn label_tree<S: Simd>(&mut self, simd: S, pass: &Pass<'_>) {
        let (nodes, parts) = (pass.mesh.nodes(), &pass.data.parts);
        refill(&mut self.masks, parts.len(), [0; 2]);
        refill(&mut self.node_sides, nodes.len(), None);
        for (at, node) in nodes.iter().enumerate().rev() {
            let [front, back] = match self.node_sides[at] {
                Some(side) => [0, 1].map(|own| if own == side { u8::MAX } else { 0 }),
                None => box_sides(simd, pass, &node.boxes),
            };
            for (lane, &child) in node.children[..node.len()].iter().enumerate() {
                let side = ((front | back) >> lane & 1 == 1).then_some(back >> lane & 1);
                let part = (child & !ITEM) as usize;
                match side {
                    _ if child & ITEM == 0 => self.node_sides[child as usize] = side,
                    Some(side) => {
                        self.masks[part][side as usize] = parts[part].live;
                        self.beyond[side as usize] = true;
                    }
                    None => self.label_part(simd, pass, part),
                }
            }
        }
    }

    #[inline(always)]
    fn label_part<S: Simd>(&mut self, simd: S, pass: &Pass<'_>, part: usize) {
        let ((boxes, leaves), live) = (pass.mesh.geometry(part), pass.data.parts[part].live);
        let by_box = box_sides(simd, pass, boxes);
        let (mut all, mut any) = ([0u64; 2], [0u64; 2]);
        for at in (0..WIDTH).filter(|at| (live >> (at * WIDTH)) as u8 != 0) {
            let mut wholly = by_box.map(|lanes| (lanes >> at & 1) * u8::MAX);
            let mut partly = wholly;
            if wholly == [0; 2] {
                let corners = &leaves[at].0;
                let a = heights(simd, pass, corners[0].each_ref());
                let b = heights(simd, pass, corners[1].each_ref());
                let c = heights(simd, pass, corners[2].each_ref());
                let (low, high) = (a.min(b).min(c), a.max(b).max(c));
                (wholly, partly) = (beyond(simd, pass, low, high), beyond(simd, pass, high, low));
            }
            for side in [FRONT, BACK] {
                all[side] |= u64::from(wholly[side]) << (at * WIDTH) & live;
                any[side] |= u64::from(partly[side]) << (at * WIDTH) & live;
            }
        }
        self.masks[part] = all;
        self.beyond = [FRONT, BACK].map(|side| self.beyond[side] | (any[side] != 0));
        if all[FRONT] | all[BACK] != live {
            self.met.push((part as u32, live & !(all[FRONT] | all[BACK])));
        }
    }
}
