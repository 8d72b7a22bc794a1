//! How often a mesh winds round a point: 1 inside a solid, 0 outside, and in between near the holes of an open one
//! (Jacobson, Kavan and Sorkine-Hornung, 2013).
//!
//! For a closed mesh that is a whole number, which one ray finds by counting the faces that it leaves and enters by. For
//! an open one it is the sum of all triangles' solid angles, in which a distant branch of the tree counts as one patch.

use std::cell::Cell;
use std::f32::consts::PI;

use fearless_simd::{dispatch, f32x8, mask32x8, prelude::*};

use super::Target;
use super::kernel::{Next, walk};
use super::vantage::{Vantage, crosses, dots, loads, squared_gaps, subs};
use crate::bvh::{Boxes, Child, Guide, Leaf, SimdRay, TargetBox, WIDTH, for_each_item};
use crate::collections::{Id, bits};
use crate::error::Result;
use crate::ids::ClusterId;
use crate::math::Ray;
use crate::math::vector::{Vec3, place_of_greatest, sub};
use crate::mesh::{DipoleTree, Dipoles, Mesh};
use crate::simd;

/// A box counts as one patch if its distance is at least this share of its diagonal.
const DISTANT: f32 = 0.8;
/// Slopes that line up with no grid. The next is tried if a ray passes exactly through an edge.
const SLOPES: [[f64; 2]; 4] = [[0.0713, 0.0431], [-0.1297, 0.2113], [0.3319, -0.1733], [-0.2591, -0.4027]];

impl Target<'_> {
    pub(super) fn winding_number(&self, point: Vec3) -> Result<f64> {
        let (mesh, point) = (self.mesh, self.to_world.map_or(point, |to_world| to_world.local_point(point)));
        if mesh.is_closed() {
            return Ok(count_crossings(mesh, point).into());
        }
        let (tree, vantage) = (mesh.dipoles()?, Vantage::new(point, &mesh.bounds(), self.to_world));
        let solid_angle = dispatch!(simd::level(), simd => SolidAngle::new(simd, &vantage, tree).of_mesh(mesh));
        Ok(solid_angle / (4.0 * std::f64::consts::PI))
    }
}

fn count_crossings(mesh: &Mesh, point: Vec3) -> i32 {
    let bounds = mesh.bounds();
    if !(0..3).all(|k| (bounds.min[k]..=bounds.max[k]).contains(&point[k])) {
        return 0;
    }
    // The shortest way out of the box.
    let (offset, size) = (sub(point, bounds.center()), bounds.size());
    let axis = place_of_greatest([0, 1, 2].map(|k| offset[k].abs() - size[k] / 2.0));
    let mut count = 0;
    for slopes in SLOPES {
        let mut direction = [offset[axis].signum(); 3];
        [direction[(axis + 1) % 3], direction[(axis + 2) % 3]] = slopes;
        let ray = Ray { origin: point, direction, near: 0.0, far: f64::INFINITY };
        let is_clear;
        (count, is_clear) = dispatch!(simd::level(), simd => count_along(simd, mesh, &ray, direction[axis] < 0.0));
        if is_clear {
            break;
        }
    }
    count
}

/// The exits less the entries, and whether none of them was on an edge.
#[inline(always)]
fn count_along<S: Simd>(simd: S, mesh: &Mesh, ray: &Ray, runs_down: bool) -> (i32, bool) {
    let Some(simd_ray) = SimdRay::new(simd, ray, &TargetBox::at(&mesh.bounds())) else { return (0, true) };
    let (mut count, mut is_clear) = (0, true);
    let geometry = |id: ClusterId| (mesh.geometry(id), mesh.data.clusters[id].lanes);
    walk((&simd_ray, ray), mesh.nodes(), geometry, |_, hit, _| {
        count += if hit.faces_down() == runs_down { 1 } else { -1 };
        is_clear &= !hit.weights().contains(&0.0);
        Next::Ignore
    });
    (count, is_clear)
}

/// A guide to the boxes that are too near to count as one patch. It adds up all others as it passes them.
struct SolidAngle<'a, S: Simd> {
    simd: S,
    vantage: &'a Vantage,
    tree: &'a DipoleTree,
    /// What takes the product of an offset and an area vector, both in the mesh's space, to the vantage's.
    volume_scale: [f32; 2],
    sums: Cell<f32x8<S>>,
}

impl<'a, S: Simd> SolidAngle<'a, S> {
    #[inline(always)]
    fn new(simd: S, vantage: &'a Vantage, tree: &'a DipoleTree) -> Self {
        let [x, y, z] = vantage.stretch;
        let volume_scale = [x, (f64::from(y) * tree.unit * f64::from(z) * tree.unit) as f32];
        Self { simd, vantage, tree, volume_scale, sums: Cell::new(f32x8::splat(simd, 0.0)) }
    }

    #[inline(always)]
    fn of_mesh(&self, mesh: &Mesh) -> f64 {
        for_each_item(
            mesh.nodes(),
            Child::last_of(mesh.nodes()),
            self,
            0.0,
            #[inline(always)]
            |item| {
                let cluster = ClusterId::new(item);
                let ((boxes, leaves), live) = (mesh.geometry(cluster), mesh.data.clusters[cluster].lanes);
                for leaf in bits(self.add_distant(boxes, &self.tree.clusters[cluster]).into()) {
                    self.add(u32::from((live >> (leaf * WIDTH)) as u8), self.of_triangles(&leaves[leaf]));
                }
                0.0
            },
        );
        self.sums.get().to_array().into_iter().map(f64::from).sum()
    }

    #[inline(always)]
    fn add(&self, lanes: u32, angles: f32x8<S>) {
        let lanes = mask32x8::from_bitmask(self.simd, lanes.into()) & angles.is_finite();
        self.sums.set(self.sums.get() + lanes.select(angles, f32x8::splat(self.simd, 0.0)));
    }

    /// Returns the boxes that are near.
    #[inline(always)]
    fn add_distant(&self, boxes: &Boxes, dipoles: &Dipoles) -> u32 {
        let (used, [least, most]) = self.vantage.boxes(self.simd, boxes);
        let diagonal = subs(most, least);
        let limit = dots(diagonal, diagonal) * (DISTANT * DISTANT);
        let distant = used & squared_gaps([least, most]).simd_ge(limit).to_bitmask() as u32;
        let local = self.vantage.local_offsets(self.simd, &dipoles.centers);
        let volume = dots(local, loads(self.simd, &dipoles.area_vectors)) * self.volume_scale[0] * self.volume_scale[1];
        let offset = self.vantage.vectors(local);
        let squared_distance = dots(offset, offset);
        self.add(distant, volume / (squared_distance * squared_distance.sqrt()));
        used & !distant
    }

    /// By the formula of Van Oosterom and Strackee (1983).
    #[inline(always)]
    fn of_triangles(&self, leaf: &Leaf) -> f32x8<S> {
        let (simd, vantage) = (self.simd, self.vantage);
        let (a, b, c) =
            (vantage.offsets(simd, &leaf.0[0]), vantage.offsets(simd, &leaf.0[1]), vantage.offsets(simd, &leaf.0[2]));
        let (to_a, to_b, to_c) = (dots(a, a).sqrt(), dots(b, b).sqrt(), dots(c, c).sqrt());
        let volume = dots(a, crosses(subs(b, a), subs(c, a)));
        arctangents(volume, to_a * to_b * to_c + dots(a, b) * to_c + dots(b, c) * to_a + dots(c, a) * to_b) * 2.0
    }
}

impl<S: Simd> Guide for SolidAngle<'_, S> {
    #[inline(always)]
    fn choose(&self, node: usize, boxes: &Boxes, _: f32) -> (u32, [f32; WIDTH]) {
        (self.add_distant(boxes, &self.tree.nodes[node]), [0.0; WIDTH])
    }
}

/// `atan2`, to about 1e-5. The angle is folded into the first quadrant and halved twice, and Taylor's series does the
/// rest.
#[inline(always)]
fn arctangents<S: Simd>(y: f32x8<S>, x: f32x8<S>) -> f32x8<S> {
    let larger = y.abs().max(x.abs());
    let (rise, run) = (y.abs() / larger, x.abs() / larger);
    let halved = run + (run * run + rise * rise).sqrt();
    let tangent = rise / (halved + (halved * halved + rise * rise).sqrt());
    let square = tangent * tangent;
    let series = (((square * (1.0 / 9.0) - 1.0 / 7.0) * square + 1.0 / 5.0) * square - 1.0 / 3.0) * square + 1.0;
    let folded = tangent * series * 4.0;
    x.simd_lt(0.0).select(-folded + PI, folded).copysign(y)
}
