//! How a new vertex's attributes come from those of one, two or three others.

use crate::attribute::MOST_INFLUENCES;
use crate::ids::VertexId;
use crate::math::vector::{to_f32, to_f64, unit};
use crate::mesh::{Layout, Mesh, store_influences, triple};

/// The place `a + u(b − a) + v(c − a)` among three vertices. Those that are not needed repeat the first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Blend {
    pub vertices: [VertexId; 3],
    u: f64,
    v: f64,
    is_moved: bool,
}

impl Blend {
    #[inline(always)]
    pub fn at_vertex(vertex: VertexId) -> Self {
        Self::on_edge([vertex; 2], 0.0)
    }

    #[inline(always)]
    pub fn on_edge([a, b]: [VertexId; 2], u: f64) -> Self {
        Self::in_triangle([a, b, a], u, 0.0)
    }

    #[inline(always)]
    pub fn in_triangle(vertices: [VertexId; 3], u: f64, v: f64) -> Self {
        Self { vertices, u, v, is_moved: false }
    }

    /// The same blend for a point that is somewhere else, and so is none of the vertices.
    pub fn moved(self) -> Self {
        Self { is_moved: true, ..self }
    }

    /// The vertex that it is at, if it blends no others in.
    #[inline(always)]
    pub fn as_vertex(&self) -> Option<VertexId> {
        let [a, b, c] = self.vertices;
        (a == b && a == c && !self.is_moved).then_some(a)
    }

    /// Looks up the records of its vertices.
    #[inline(always)]
    pub(super) fn of<'a>(&self, record: impl Fn(VertexId) -> &'a [f32]) -> BlendedRecords<'a> {
        let [a, b, c] = self.vertices;
        let first = record(a);
        BlendedRecords { blend: *self, records: [first, record(b), if c == a { first } else { record(c) }] }
    }
}

pub(super) struct BlendedRecords<'a> {
    blend: Blend,
    records: [&'a [f32]; 3],
}

impl BlendedRecords<'_> {
    /// Blends the floats from `start` on, as many as `out` has.
    #[inline(always)]
    fn mix(&self, start: usize, out: &mut [f32]) {
        let (Blend { u, v, .. }, [a, b, c]) = (self.blend, self.records);
        let along_edge = |a: &f32, b: &f32| f64::from(*a) + (f64::from(*b) - f64::from(*a)) * u;
        let floats = out.iter_mut().zip(&a[start..]).zip(&b[start..]);
        if v == 0.0 {
            floats.for_each(|((out, a), b)| *out = along_edge(a, b) as f32);
        } else {
            for (((out, a), b), c) in floats.zip(&c[start..]) {
                *out = (along_edge(a, b) + (f64::from(*c) - f64::from(*a)) * v) as f32;
            }
        }
    }

    #[inline(always)]
    fn shares(&self) -> [f64; 3] {
        [1.0 - self.blend.u - self.blend.v, self.blend.u, self.blend.v]
    }

    /// A tie goes to the later.
    #[inline(always)]
    fn nearest(&self) -> &[f32] {
        let [a, b, c] = self.shares();
        self.records[if c >= a && c >= b { 2 } else { usize::from(b >= a) }]
    }

    /// Sets the position, weights and morph deltas of a point that is drawn at `posed`. In a pose, blending rest
    /// positions would miss the straight posed edge, so the rest position is solved for, from the weights as stored.
    pub fn write_point(&self, mesh: &Mesh, posed: [f32; 3], out: &mut [f32]) {
        let layout = &*mesh.data.layout;
        self.mix(0, &mut out[..layout.point_width]);
        if self.blend.as_vertex().is_some() {
            return;
        }
        let [a, b, c] = self.records.map(|record| &record[3..3 + 2 * layout.influences]);
        if a != b || a != c {
            self.write_skin(layout, out);
        }
        if let Some(rest) = mesh.pose().map_or(Some(posed), |pose| pose.rest_position(layout, out, to_f64(posed))) {
            out[..3].copy_from_slice(&rest);
        }
    }

    fn write_skin(&self, layout: &Layout, out: &mut [f32]) {
        let (mut influences, mut count) = ([(0, 0.0); 3 * MOST_INFLUENCES], 0);
        let used = if self.blend.v == 0.0 { 2 } else { 3 };
        for (record, share) in self.records.into_iter().zip(self.shares()).take(used) {
            for (joint, weight) in layout.influences(record) {
                influences[count] = (joint as u16, f64::from(weight) * share);
                count += 1;
            }
        }
        store_influences(&mut influences[..count], layout.influences, out);
    }

    /// Sets all of a record but its point. Normals and tangents come out at unit length.
    #[inline(always)]
    pub fn write_looks(&self, layout: &Layout, out: &mut [f32]) {
        self.mix(layout.point_width, &mut out[layout.point_width..]);
        if self.blend.as_vertex().is_some() {
            return;
        }
        for offset in layout.normal.into_iter().chain(layout.tangent) {
            let direction = unit(to_f64(triple(out, offset))).map_or_else(|| triple(self.nearest(), offset), to_f32);
            out[offset..offset + 3].copy_from_slice(&direction);
        }
        if let Some(offset) = layout.tangent {
            out[offset + 3] = self.nearest()[offset + 3];
        }
    }
}
