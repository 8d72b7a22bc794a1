//! Finds which side of the plane each triangle is on.
//!
//! In: a mesh and a plane. Out: for each cluster, a mask of the triangles on each side, and a list of the rest, which
//! the plane meets.
//!
//! A subtree whose box is clear of the plane is decided whole, so only about √n of n triangles are looked at. Boxes
//! and corners are measured by the same sum, so they never disagree.

use fearless_simd::{Simd, dispatch, f64x8, prelude::*};

use crate::bvh::{Boxes, WIDTH};
use crate::collections::{Id, refill};
use crate::edit::KeptTriangles;
use crate::ids::ClusterId;
use crate::math::{BySide, Plane, Side};
use crate::mesh::{ClusterMask, Mesh};
use crate::simd;

/// A plane with a thickness. What is within it counts as on the plane, and does not move.
#[derive(Clone, Copy)]
pub(super) struct Slab {
    pub plane: Plane,
    /// The mesh's tolerance, or the weld distance.
    pub half_width: f64,
    /// At least as much. An edge that is this near may be one lip of a crack that the plane runs along.
    pub crack_width: f64,
}

#[derive(Default)]
pub(super) struct Classification {
    /// The triangles that are wholly beyond the slab on each side.
    pub kept: KeptTriangles,
    /// All others.
    pub met: Vec<ClusterMask>,
}

#[derive(Default)]
pub(super) struct Classifier {
    pub result: Classification,
    /// Whether an edge is within the crack width, and not within the slab.
    pub is_near_an_edge: bool,
    /// Whether any point is beyond the slab on each side.
    reaches: BySide<bool>,
    /// The side of each node that its parent has decided.
    node_sides: Vec<Option<Side>>,
}

impl Slab {
    /// The same sum as [`Plane::distance`], for eight points.
    #[inline(always)]
    fn heights<S: Simd>(&self, simd: S, [x, y, z]: [&[f32; WIDTH]; 3]) -> f64x8<S> {
        let normal = self.plane.normal();
        let term = |values: &[f32; WIDTH], k: usize| f64x8::simd_from(simd, values.map(f64::from)) * normal[k];
        term(x, 0) + term(y, 1) + term(z, 2) - self.plane.offset()
    }

    /// The lanes whose `low` is beyond `width` in front, and those whose `high` is beyond it at the back.
    #[inline(always)]
    fn lanes_beyond<S: Simd>(simd: S, width: f64, low: f64x8<S>, high: f64x8<S>) -> BySide<u8> {
        let front = low.simd_gt(f64x8::splat(simd, width));
        let back = high.simd_lt(f64x8::splat(simd, -width));
        BySide::new(front.to_bitmask() as u8, back.to_bitmask() as u8)
    }

    /// The triangles that have two corners within the crack width, of which one is beyond the slab.
    #[inline(always)]
    fn lanes_near_an_edge<S: Simd>(&self, simd: S, [a, b, c]: [f64x8<S>; 3]) -> u8 {
        let (a, b, c) = (a.abs(), b.abs(), c.abs());
        let middle = a.min(b).max(a.max(b).min(c));
        (middle.simd_le(f64x8::splat(simd, self.crack_width)) & middle.simd_gt(f64x8::splat(simd, self.half_width)))
            .to_bitmask() as u8
    }

    #[inline(always)]
    fn boxes_beyond<S: Simd>(&self, simd: S, boxes: &Boxes) -> BySide<u8> {
        let normal = self.plane.normal();
        let row = |k: usize, is_high: bool| &boxes.0[k + 3 * usize::from((normal[k] < 0.0) != is_high)];
        let low = self.heights(simd, [row(0, false), row(1, false), row(2, false)]);
        Self::lanes_beyond(simd, self.crack_width, low, self.heights(simd, [row(0, true), row(1, true), row(2, true)]))
    }
}

impl Classifier {
    /// Classifies every triangle, unless the whole mesh is on one side, which it then returns.
    pub fn classify(&mut self, mesh: &Mesh, slab: &Slab) -> Option<Side> {
        let (low, high) = slab.plane.span(&mesh.bounds());
        self.result.met.clear();
        self.is_near_an_edge = false;
        self.reaches = BySide::new(low > slab.half_width, false);
        if low <= slab.half_width && high > slab.half_width {
            dispatch!(simd::level(), simd => self.classify_tree(simd, mesh, slab));
        }
        // What lies wholly in the plane is at its back.
        if self.reaches[Side::Front] { self.reaches.only() } else { Some(Side::Back) }
    }

    /// Goes through the nodes from the root down.
    #[inline(always)]
    fn classify_tree<S: Simd>(&mut self, simd: S, mesh: &Mesh, slab: &Slab) {
        let (nodes, clusters) = (mesh.nodes(), &mesh.data.clusters);
        refill(&mut self.result.kept, clusters.len(), BySide::default());
        refill(&mut self.node_sides, nodes.len(), None);
        for (at, node) in nodes.iter().enumerate().rev() {
            let beyond = match self.node_sides[at] {
                Some(decided) => BySide::from_fn(|side| if side == decided { u8::MAX } else { 0 }),
                None => slab.boxes_beyond(simd, &node.boxes),
            };
            for (lane, &child) in node.children[..node.len()].iter().enumerate() {
                let is_decided = (beyond.front() | beyond.back()) >> lane & 1 == 1;
                let side = is_decided.then_some(if beyond.back() >> lane & 1 == 1 { Side::Back } else { Side::Front });
                let cluster = ClusterId::new(child.index());
                match side {
                    _ if !child.is_item() => self.node_sides[child.index()] = side,
                    Some(side) => {
                        self.result.kept[cluster][side] = clusters[cluster].lanes;
                        self.reaches[side] = true;
                    }
                    None => self.classify_cluster(simd, mesh, slab, cluster),
                }
            }
        }
    }

    #[inline(always)]
    fn classify_cluster<S: Simd>(&mut self, simd: S, mesh: &Mesh, slab: &Slab, cluster: ClusterId) {
        let ((boxes, leaves), live) = (mesh.geometry(cluster), mesh.data.clusters[cluster].lanes);
        let leaves_beyond = slab.boxes_beyond(simd, boxes);
        let (mut kept, mut reaching) = (BySide::<u64>::default(), BySide::<u64>::default());
        for leaf in (0..WIDTH).filter(|leaf| (live >> (leaf * WIDTH)) as u8 != 0) {
            let mut wholly = BySide::from_fn(|side| (leaves_beyond[side] >> leaf & 1) * u8::MAX);
            let mut partly = wholly;
            if wholly == BySide::default() {
                let corners = &leaves[leaf].0;
                let a = slab.heights(simd, corners[0].each_ref());
                let b = slab.heights(simd, corners[1].each_ref());
                let c = slab.heights(simd, corners[2].each_ref());
                if slab.crack_width > slab.half_width {
                    self.is_near_an_edge |=
                        slab.lanes_near_an_edge(simd, [a, b, c]) & (live >> (leaf * WIDTH)) as u8 != 0;
                }
                let (low, high) = (a.min(b).min(c), a.max(b).max(c));
                (wholly, partly) = (
                    Slab::lanes_beyond(simd, slab.half_width, low, high),
                    Slab::lanes_beyond(simd, slab.half_width, high, low),
                );
            }
            for side in Side::BOTH {
                kept[side] |= u64::from(wholly[side]) << (leaf * WIDTH) & live;
                reaching[side] |= u64::from(partly[side]) << (leaf * WIDTH) & live;
            }
        }
        self.result.kept[cluster] = kept;
        self.reaches = self.reaches.or(BySide::from_fn(|side| reaching[side] != 0));
        if kept.either() != live {
            self.result.met.push(ClusterMask { cluster, lanes: live & !kept.either() });
        }
    }
}
