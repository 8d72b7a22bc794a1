//! Traces rays that run side by side.
//!
//! In: some rays of a bundle, and the beam round them. Out: their hits.
//!
//! The beam steers one walk for them all, and culls the triangles of each leaf. What is left is tried by all the rays at
//! once. Each ray keeps its candidate until a cluster ends or it meets another, and then f64 decides for all together.

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};

use super::Goal;
use super::wave::Traced;
use crate::bvh::{
    Axis, BUNDLE_SIZE, Beam, Child, Leaf, TriangleHits, WIDTH, for_each_item, load, load_three, may_meet, shear_corner,
};
use crate::collections::{Id, bits};
use crate::ids::ClusterId;
use crate::mesh::{Mesh, MeshView};

/// If no more rays than this meet a leaf, they cull its triangles better than the beam does.
const FEW_RAYS: u32 = 3;

struct Packet<'a, S: Simd> {
    simd: S,
    mesh: &'a Mesh,
    goal: Goal,
    traced: &'a mut Traced,
    beam: &'a Beam<S>,
    /// The rays that may still find a better hit.
    active: u32,
    candidates: Candidates<S>,
}

/// For each of some rays, a triangle of the cluster at hand that f64 has yet to decide.
struct Candidates<S: Simd> {
    rays: u32,
    sheared: [[f32x16<S>; 3]; 3],
    triangles: u32x16<S>,
}

#[inline(always)]
pub(super) fn trace_packet<S: Simd>(
    simd: S,
    mesh: &Mesh,
    goal: Goal,
    traced: &mut Traced,
    beam: &Beam<S>,
    active: u32,
) {
    let candidates =
        Candidates { rays: 0, sheared: [[f32x16::splat(simd, 0.0); 3]; 3], triangles: u32x16::splat(simd, 0) };
    let mut packet = Packet { simd, mesh, goal, traced, beam, active, candidates };
    let (nodes, mut far) = (mesh.nodes(), packet.far());
    for_each_item(
        nodes,
        Child::last_of(nodes),
        beam,
        far,
        #[inline(always)]
        |item| {
            far = packet.trace_cluster(ClusterId::new(item), far);
            far
        },
    );
}

impl<S: Simd> Packet<'_, S> {
    #[inline(always)]
    fn mask(&self, rays: u32) -> mask32x16<S> {
        mask32x16::from_bitmask(self.simd, rays.into())
    }

    /// The greatest depth that any ray needs.
    #[inline(always)]
    fn far(&self) -> f32 {
        let far = load(self.simd, &self.traced.rays.far);
        self.mask(self.active).select(far, f32x16::splat(self.simd, -1.0)).reduce_max()
    }

    /// Returns the new `far`.
    #[inline(always)]
    fn trace_cluster(&mut self, cluster: ClusterId, far: f32) -> f32 {
        let ((boxes, leaves), drawn) = MeshView::from(self.mesh).drawn_geometry(cluster);
        for leaf in bits(self.beam.boxes(boxes, far).0.into()).map(|leaf| leaf % WIDTH) {
            let rays = self.active & self.traced.rays.lanes_that_meet(self.simd, &boxes.get(leaf));
            if rays == 0 {
                continue;
            }
            let triangles = self.triangles_near(rays, &leaves[leaf]) & u32::from((drawn >> (leaf * WIDTH)) as u8);
            for lane in bits(triangles.into()).map(|lane| lane % WIDTH) {
                let sheared = self.shear(&leaves[leaf], lane);
                let met = rays & may_meet(&sheared);
                if met & self.candidates.rays != 0 {
                    self.decide(cluster);
                }
                self.add_candidate(met, &sheared, leaf * WIDTH + lane);
            }
        }
        if self.candidates.rays == 0 {
            return far;
        }
        self.decide(cluster);
        self.far()
    }

    #[inline(always)]
    fn triangles_near(&self, rays: u32, leaf: &Leaf) -> u32 {
        if rays.count_ones() > FEW_RAYS {
            return self.beam.triangles_near(leaf);
        }
        let mut triangles = 0;
        for ray in bits(rays.into()) {
            triangles |= self.traced.rays.candidates(self.simd, ray % BUNDLE_SIZE, leaf);
        }
        triangles
    }

    #[inline(always)]
    fn shear(&self, leaf: &Leaf, lane: usize) -> [[f32x16<S>; 3]; 3] {
        let ([u, v, w], simd, rays) = (self.beam.heading.axes, self.simd, &self.traced.rays);
        let origin = load_three(simd, &rays.shear_origin);
        let (slopes, mut sheared) = ([load(simd, &rays.slopes[0]), load(simd, &rays.slopes[1])], [origin; 3]);
        for corner in 0..3 {
            let along = |axis: Axis| f32x16::splat(simd, axis.row(&leaf.0[corner])[lane]);
            sheared[corner] = shear_corner([along(u), along(v), along(w)], &origin, &slopes);
        }
        sheared
    }

    #[inline(always)]
    fn add_candidate(&mut self, rays: u32, sheared: &[[f32x16<S>; 3]; 3], triangle: usize) {
        let (mask, kept) = (self.mask(rays), &mut self.candidates);
        for corner in 0..3 {
            for k in 0..3 {
                kept.sheared[corner][k] = mask.select(sheared[corner][k], kept.sheared[corner][k]);
            }
        }
        kept.triangles = mask.select(u32x16::splat(self.simd, triangle as u32), kept.triangles);
        kept.rays |= rays;
    }

    #[inline(always)]
    fn decide(&mut self, cluster: ClusterId) {
        let (simd, hits) = (
            self.simd,
            TriangleHits::decide(&self.candidates.sheared, f32x16::splat(self.simd, self.beam.heading.sign)),
        );
        let (near, far) = (load(simd, &self.traced.rays.near), load(simd, &self.traced.rays.far));
        let in_range = (hits.depths.simd_ge(near) & hits.depths.simd_le(far)).to_bitmask() as u32;
        let mut better = std::mem::take(&mut self.candidates.rays) & self.active & hits.inside & in_range;
        let ties = better & self.traced.hit & hits.depths.simd_eq(far).to_bitmask() as u32;
        for ray in bits(ties.into()) {
            if !self.traced.loses_tie(self.mesh, ray, (cluster, self.candidates.triangles.to_array()[ray])) {
                better &= !(1 << ray);
            }
        }
        let (mask, traced) = (self.mask(better), &mut *self.traced);
        traced.rays.far = mask.select(hits.depths, far).to_array();
        traced.depths = traced.rays.far;
        for k in 0..3 {
            traced.weights[k] = mask.select(hits.weights[k], load(simd, &traced.weights[k])).to_array();
        }
        let (clusters, triangles) =
            (u32x16::load_array_ref(simd, &traced.clusters), u32x16::load_array_ref(simd, &traced.triangles));
        traced.clusters = mask.select(u32x16::splat(simd, cluster.raw()), clusters).to_array();
        traced.triangles = mask.select(self.candidates.triangles, triangles).to_array();
        traced.hit |= better;
        if self.goal == Goal::Any {
            self.active &= !better;
        }
    }
}
