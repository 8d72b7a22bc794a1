//! Thins a large mesh's vertices down to those that a hull of few points may want.
//!
//! Directions from the mesh's middle are divided into the texels of a cube map, and each texel keeps its farthest
//! vertex, so tips and rims stay. Space is first stretched until the mesh is about as wide every way, or else a
//! sword's whole blade would fall in one texel.

use super::quickhull::{farthest, simplex};
use crate::bvh::{CLUSTER_SIZE, WIDTH};
use crate::collections::bits;
use crate::ids::ClusterId;
use crate::math::vector::{Vec3, area_vector, cross, dot, sub, to_f64, unit};
use crate::mesh::Mesh;

/// Texels along a side of the cube map: a power of two, and enough that a hull loses next to no volume by them.
const SIDE: u32 = 32;
const TEXELS: usize = (6 * SIDE * SIDE) as usize;
const MOST_VERTICES: usize = 3 * CLUSTER_SIZE;
/// A hull of more points than this would show the texels.
const LARGEST_LIMIT: usize = 160;
/// With fewer triangles, there is little to leave out.
const FEWEST_TRIANGLES: usize = 5000;
/// The stretch is judged from a sample, which spans -1 to 1. It says nothing of vertices beyond this, so all are kept.
const SAMPLE_REACH: f32 = 2.0;

/// `None` if the mesh is small or flat, or the limit is high.
pub fn outermost_points(mesh: &Mesh, limit: usize, thickness: f64) -> Option<Vec<Vec3>> {
    if limit > LARGEST_LIMIT || mesh.data.stored_count < FEWEST_TRIANGLES {
        return None;
    }
    let frame = Frame::around_sample(mesh, thickness)?;
    let (mut texels, mut points) = (vec![(0.0, [0.0; 3]); TEXELS], Vec::new());
    let mut batch = Batch::EMPTY;
    for id in mesh.data.clusters.ids() {
        batch.load(mesh, id);
        batch.locate(&frame);
        for at in 0..batch.len {
            let (reach, texel) = (batch.reaches[at], &mut texels[(batch.texels[at] as usize).min(TEXELS - 1)]);
            if reach > SAMPLE_REACH * SAMPLE_REACH {
                points.push(to_f64(batch.vertex(at)));
            } else if reach > texel.0 {
                *texel = (reach, batch.vertex(at));
            }
        }
    }
    points.extend(texels.iter().filter(|(reach, _)| *reach > 0.0).map(|(_, vertex)| to_f64(*vertex)));
    Some(points)
}

/// One cluster's vertices, in rows, so that the work on them compiles to SIMD.
struct Batch {
    len: usize,
    coordinates: [[f32; MOST_VERTICES]; 3],
    /// Squared distances from the frame's middle.
    reaches: [f32; MOST_VERTICES],
    texels: [u32; MOST_VERTICES],
}

impl Batch {
    const EMPTY: Self = Self {
        len: 0,
        coordinates: [[0.0; MOST_VERTICES]; 3],
        reaches: [0.0; MOST_VERTICES],
        texels: [0; MOST_VERTICES],
    };

    /// As posed, and some more than once.
    fn load(&mut self, mesh: &Mesh, id: ClusterId) {
        let live = &mesh.data.clusters[id];
        let ((block, cluster), mut len) = (mesh.data.stored(live), 0);
        let mut push = |vertex: &[f32]| {
            (0..3).for_each(|k| self.coordinates[k][len] = vertex[k]);
            len += 1;
        };
        if mesh.posed.is_none() && live.lanes == cluster.all_lanes {
            block.vertices(cluster).iter().for_each(|vertex| push(mesh.data.record(*vertex)));
        } else {
            bits(live.lanes).for_each(|lane| mesh.corners(id, lane).iter().for_each(|corner| push(corner)));
        }
        self.len = len;
    }

    fn locate(&mut self, frame: &Frame) {
        for at in 0..self.len.next_multiple_of(WIDTH).min(MOST_VERTICES) {
            let [x, y, z] = frame.offset_of(self.vertex(at));
            self.reaches[at] = x * x + y * y + z * z;
            self.texels[at] = texel_of([x, y, z]);
        }
    }

    #[inline(always)]
    fn vertex(&self, at: usize) -> [f32; 3] {
        [self.coordinates[0][at], self.coordinates[1][at], self.coordinates[2][at]]
    }
}

/// An offset of zero gets any number.
#[inline(always)]
fn texel_of([x, y, z]: [f32; 3]) -> u32 {
    let (axis, ahead, across) = if y.abs() > x.abs() { (1, y, x) } else { (0, x, y) };
    let (axis, ahead, up) = if z.abs() > ahead.abs() { (2, z, ahead) } else { (axis, ahead, z) };
    let (face, zoom) = (2 * axis + u32::from(ahead < 0.0), 0.499 * SIDE as f32 / ahead);
    // Adding 2²³ rounds to a whole number, and leaves it in the lowest bits.
    let place = |offset: f32| (offset * zoom + (SIDE - 1) as f32 / 2.0 + 8_388_608.0).to_bits() % SIDE;
    (face * SIDE + place(up)) * SIDE + place(across)
}

/// Takes a box that is turned to fit the mesh to the cube from -1 to 1.
struct Frame {
    origin: [f32; 3],
    axes: [[f32; 3]; 3],
    middle: [f32; 3],
}

impl Frame {
    /// The sample is one corner from each cluster.
    fn around_sample(mesh: &Mesh, thickness: f64) -> Option<Self> {
        let clusters = mesh.data.clusters.with_ids();
        let sample: Vec<_> =
            clusters.map(|(id, live)| to_f64(mesh.corners(id, live.lanes.trailing_zeros() as usize)[0])).collect();
        let [a, b, c, _] = simplex(&sample, thickness / 10.0).ok()?.map(|at| sample[at as usize]);
        let (along, normal) = (unit(sub(b, a))?, unit(area_vector([a, b, c]))?);
        let mut frame = Self { origin: a.map(|x| x as f32), axes: [[0.0; 3]; 3], middle: [0.0; 3] };
        for (k, axis) in [along, cross(normal, along), normal].into_iter().enumerate() {
            let [ahead, behind] = [1.0, -1.0].map(|sign| farthest(&sample, |point| sign * dot(axis, sub(point, a))).0);
            frame.axes[k] = axis.map(|x| (2.0 * x / (ahead + behind)) as f32);
            frame.middle[k] = ((ahead - behind) / (ahead + behind)) as f32;
        }
        Some(frame)
    }

    #[inline(always)]
    fn offset_of(&self, point: [f32; 3]) -> [f32; 3] {
        let (x, y, z) = (point[0] - self.origin[0], point[1] - self.origin[1], point[2] - self.origin[2]);
        let along = |k: usize| self.axes[k][0] * x + self.axes[k][1] * y + self.axes[k][2] * z - self.middle[k];
        [along(0), along(1), along(2)]
    }
}
