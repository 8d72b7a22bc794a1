//! Where a chunk is concave, and the plane that relieves it most.
//!
//! Two points of a convex surface never face each other. So points are spread over the surface, and each pair that do
//! face each other make a chord, which is weighed by how far each end lies in front of the other. The best plane
//! parts the most weight. Unlike the shrinking of hulls, this rewards the first cut through a cup or a ring, which
//! alone gains no volume. It also needs no inside, so it serves for open meshes.

use super::polytope::Polytope;
use crate::collections::scramble;
use crate::math::Plane;
use crate::math::vector::{Vec3, area_vector, dot, length, lerp, mix, scale, sub, to_f64, unit};
use crate::mesh::Mesh;

const SAMPLES: usize = 64;
/// The chords that suggest planes.
const TRIED_CHORDS: usize = 8;

/// A point of the surface, with its outward unit normal.
#[derive(Clone, Copy)]
struct Sample {
    point: Vec3,
    normal: Vec3,
}

impl Sample {
    fn within(triangle: [Vec3; 3], random_bits: u64) -> Self {
        let [u, v] = [random_bits as u16, (random_bits >> 16) as u16].map(|part| f64::from(part) / 65536.0);
        let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
        let normal = unit(area_vector(triangle)).unwrap_or_default();
        Self { point: mix(triangle, [u, v, 1.0 - u - v]), normal }
    }

    fn height_of(&self, point: Vec3) -> f64 {
        dot(self.normal, sub(point, self.point))
    }

    fn tangent_plane(&self) -> Option<Plane> {
        Plane::from_point_normal(self.point, self.normal).ok()
    }
}

/// Two samples that face each other.
#[derive(Clone, Copy, Default)]
struct Chord {
    ends: [u8; 2],
    weight: f64,
}

pub struct Concavity {
    area: f64,
    samples: Vec<Sample>,
    chords: Vec<Chord>,
    total_weight: f64,
    /// Heights below this are rounding.
    noise: f64,
}

impl Concavity {
    pub fn of(mesh: &Mesh) -> Self {
        let ((samples, area), noise) = (spread_samples(mesh), mesh.noise());
        let (mut chords, mut row) = (Vec::new(), [Chord::default(); SAMPLES]);
        for (i, from) in samples.iter().enumerate() {
            // Every pair is written, and only a chord is kept: a branch here would be taken at random.
            let mut count = 0;
            for (j, to) in samples[..i].iter().enumerate() {
                let (there, back) = (from.height_of(to.point), to.height_of(from.point));
                row[count] = Chord { ends: [i as u8, j as u8], weight: if there < back { there } else { back } };
                count += usize::from(row[count].weight > 4.0 * noise);
            }
            chords.extend_from_slice(&row[..count]);
        }
        let total_weight = chords.iter().map(|chord| chord.weight).sum();
        Self { area, samples, chords, total_weight, noise }
    }

    /// Of the order of the volume that the chords pass through.
    pub fn hollow_volume(&self) -> f64 {
        self.area * self.total_weight / (SAMPLES * SAMPLES) as f64
    }

    /// The plane that parts the most weight, of those that a few chords suggest.
    pub fn plane_across_chords(&self) -> Option<Plane> {
        let step = self.total_weight / TRIED_CHORDS as f64;
        let (mut until_next, mut best) = (step / 2.0, (0.0, None));
        for chord in &self.chords {
            until_next -= chord.weight;
            if until_next >= 0.0 {
                continue;
            }
            until_next += step;
            let [a, b] = chord.ends.map(|end| self.samples[usize::from(end)]);
            for plane in planes_between(a, b).into_iter().flatten() {
                let parted = self.weight_parted_by(&plane);
                if parted > best.0 {
                    best = (parted, Some(plane));
                }
            }
        }
        best.1
    }

    fn weight_parted_by(&self, plane: &Plane) -> f64 {
        let mut sides = [0.0; SAMPLES];
        for (side, sample) in sides.iter_mut().zip(&self.samples) {
            // A sample on the plane goes with the solid behind it.
            *side =
                f64::from(u8::from(plane.distance(sub(sample.point, scale(sample.normal, 2.0 * self.noise))) > 0.0));
        }
        let side = |end: u8| sides[usize::from(end) % SAMPLES];
        self.chords.iter().map(|chord| chord.weight * (side(chord.ends[0]) - side(chord.ends[1])).abs()).sum()
    }
}

/// The plane of the triangle that has the most of the hull before it. It finds what is too thin to be sampled.
pub fn plane_of_deepest_face(mesh: &Mesh, hull: &Polytope) -> Option<Plane> {
    let mut best = (0.0, None);
    mesh.for_each_triangle(|corners| {
        let corners = widened(corners);
        let normal = area_vector(corners);
        let lift = dot(normal, sub(hull.support(normal), corners[0]));
        if lift > best.0 && lift > 4.0 * mesh.noise() * length(normal) {
            best = (lift, Plane::from_point_normal(corners[0], normal).ok());
        }
    });
    best.1
}

#[inline(always)]
fn widened([a, b, c]: [[f32; 3]; 3]) -> [Vec3; 3] {
    [to_f64(a), to_f64(b), to_f64(c)]
}

/// The tangent planes at a chord's ends, and the plane that halves the angle between those.
fn planes_between(a: Sample, b: Sample) -> [Option<Plane>; 3] {
    let (b_height, a_height) = (a.height_of(b.point), b.height_of(a.point));
    let equally_high = lerp(a.point, b.point, a_height / (a_height + b_height));
    [a.tangent_plane(), b.tangent_plane(), Plane::from_point_normal(equally_high, sub(a.normal, b.normal)).ok()]
}

/// One sample for each equal step of area, and the whole area. Triangles come in a spatial order, so the samples are
/// evenly spread.
fn spread_samples(mesh: &Mesh) -> (Vec<Sample>, f64) {
    let mut areas = Vec::with_capacity(mesh.data.stored_count);
    mesh.for_each_triangle(|corners| areas.push(length(area_vector(widened(corners))) / 2.0));
    let area: f64 = areas.iter().sum();
    let (step, mut samples, mut areas) = (area / SAMPLES as f64, Vec::with_capacity(SAMPLES), areas.into_iter());
    let mut until_next = step / 2.0;
    mesh.for_each_triangle(|corners| {
        until_next -= areas.next().unwrap_or_default();
        while until_next < 0.0 && samples.len() < SAMPLES {
            until_next += step;
            samples.push(Sample::within(widened(corners), scramble(samples.len() as u64 + 1)));
        }
    });
    (samples, area)
}
