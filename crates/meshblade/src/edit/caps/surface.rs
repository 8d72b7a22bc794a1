//! Chooses the triangle that a cap takes its material and colour from.
//!
//! In: the points round the cap. Out: the triangle there that is most like all the others.
//!
//! A mean of texture coordinates could land on any colour of a palette, so the choice is the medoid of samples that are
//! evenly spaced along the outline.

use crate::edit::NewVertices;
use crate::ids::CutPointId;
use crate::math::vector::{distance_squared, to_f64};
use crate::mesh::{Mesh, Triangle};

const SAMPLES: usize = 12;
/// Paints that differ by more than this count as simply different, so that the commonest wins, and not the middle one.
const LARGEST_DIFFERENCE: f32 = 0.1;

/// A triangle, and the first numbers of its texture coordinates and colours.
#[derive(Clone, Copy, Default)]
struct Sample {
    triangle: Triangle,
    paint: [f32; 8],
}

impl Sample {
    fn at(mesh: &Mesh, vertices: &NewVertices, point: CutPointId) -> Self {
        let (cluster, lane) = vertices.points[point].triangle;
        let (triangle, mut paint) = (mesh.data.triangle(cluster, lane.into()), [0.0; 8]);
        let offsets = mesh.data.layout.paint_channels().flat_map(|channel| channel.range());
        let records = triangle.vertices.map(|vertex| mesh.data.record(vertex));
        paint.iter_mut().zip(offsets).for_each(|(value, offset)| *value = middle(records, offset));
        Self { triangle, paint }
    }

    fn difference(&self, other: &Self) -> f32 {
        let apart: f32 = self.paint.iter().zip(other.paint).map(|(a, b)| (a - b).abs()).sum();
        if self.triangle.face.submesh == other.triangle.face.submesh {
            apart.min(LARGEST_DIFFERENCE)
        } else {
            2.0 * LARGEST_DIFFERENCE
        }
    }
}

/// A number of a triangle's records at its middle, which is clear of the borders between a palette's colours.
pub(super) fn middle([a, b, c]: [&[f32]; 3], offset: usize) -> f32 {
    ((f64::from(a[offset]) + f64::from(b[offset]) + f64::from(c[offset])) / 3.0) as f32
}

pub(super) fn typical_triangle(mesh: &Mesh, vertices: &NewVertices, outline: &[CutPointId]) -> Triangle {
    let position = |place: usize| to_f64(vertices.points[outline[place % outline.len()]].position);
    let edge_length = |place: usize| distance_squared(position(place), position(place + 1)).sqrt();
    let spacing = (0..outline.len()).map(edge_length).sum::<f64>() / SAMPLES as f64;
    let (mut samples, mut place, mut passed) = ([Sample::default(); SAMPLES], 0, 0.0);
    for (number, sample) in samples.iter_mut().enumerate() {
        let wanted = (number as f64 + 0.5) * spacing;
        while place + 1 < outline.len() && passed + edge_length(place) < wanted {
            (place, passed) = (place + 1, passed + edge_length(place));
        }
        let nearer_end = place + usize::from(wanted - passed > edge_length(place) / 2.0);
        *sample = Sample::at(mesh, vertices, outline[nearer_end % outline.len()]);
    }
    // The shell's own surface comes before an earlier cap.
    let rank = |sample: &Sample| {
        (sample.triangle.face.is_cap(), samples.iter().map(|other| sample.difference(other)).sum::<f32>().to_bits())
    };
    samples.iter().min_by_key(|sample| rank(sample)).map(|sample| sample.triangle).unwrap_or_default()
}
