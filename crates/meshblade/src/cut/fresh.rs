//! The vertices and triangles that a cut makes, before they are shared out among its pieces.

use super::split::{Split, Stop};
use super::{BACK, FRONT, Pass};
use crate::collections::{NONE, fetch, refill};
use crate::geometry::vector::{narrow, unit, wide};
use crate::mesh::{Layout, Link, MOST_INFLUENCES, Triangle, store_influences, triple};

/// Its ids continue from the mesh's.
#[derive(Default)]
pub(super) struct Fresh {
    pub triangles: [Vec<Triangle>; 2],
    /// One for each link, and then stale numbers.
    records: Vec<f32>,
    links: Vec<Link>,
    first_vertex: u32,
    first_point: u32,
    /// The two sides get different points, since they may end up in one piece.
    severs: bool,
    /// The vertex for each stop and side, once it is made.
    stop_vertices: Vec<[u32; 2]>,
    /// For each section point, a vertex that has its point data, once one is made.
    point_vertices: Vec<u32>,
}

impl Fresh {
    pub fn reset(&mut self, pass: &Pass<'_>, split: &Split) {
        self.triangles.iter_mut().for_each(Vec::clear);
        self.links.clear();
        (self.first_vertex, self.first_point) = (pass.data.vertex_end(), pass.data.point_end());
        self.severs = pass.wants_islands();
        refill(&mut self.stop_vertices, split.stops.len(), [NONE; 2]);
        refill(&mut self.point_vertices, split.points.len(), NONE);
        let ends = split.stops.iter().flat_map(|stop| stop.ends).map(|vertex| pass.data.record(vertex));
        fetch(ends.map(|record| record[0].to_bits() ^ record[record.len() - 1].to_bits()));
    }

    pub fn vertex_end(&self) -> u32 {
        self.first_vertex + self.links.len() as u32
    }

    pub fn point_end(&self) -> u32 {
        self.first_point + 2 * self.point_vertices.len() as u32
    }

    /// Any vertex's record, old or new.
    #[inline(always)]
    pub fn record<'a>(&'a self, pass: &Pass<'a>, vertex: u32) -> &'a [f32] {
        let stride = pass.data.layout.stride;
        match vertex.checked_sub(self.first_vertex) {
            Some(at) => &self.records[at as usize * stride..][..stride],
            None => pass.data.record(vertex),
        }
    }

    #[inline(always)]
    pub fn link(&self, pass: &Pass<'_>, vertex: u32) -> Link {
        vertex.checked_sub(self.first_vertex).map_or_else(|| pass.data.link(vertex), |at| self.links[at as usize])
    }

    /// Where any vertex is drawn.
    #[inline(always)]
    pub fn position(&self, pass: &Pass<'_>, vertex: u32) -> [f32; 3] {
        let record = self.record(pass, vertex);
        pass.mesh.pose().map_or_else(|| triple(record, 0), |pose| pose.position(&pass.data.layout, vertex, record))
    }

    /// The vertex where a fragment on one side meets the plane.
    #[inline(always)]
    pub fn stop_vertex(&mut self, pass: &Pass<'_>, split: &Split, number: u32, side: usize) -> u32 {
        let (stop, own) = (&split.stops[number as usize], if self.severs { side } else { FRONT });
        if stop.is_on() && own == FRONT {
            return stop.ends[0];
        }
        if self.stop_vertices[number as usize][own] == NONE {
            let (vertex, record) = self.add_vertex(pass, split, stop.point, own);
            interpolate_attributes(pass, stop, record);
            self.stop_vertices[number as usize][own] = vertex;
        }
        self.stop_vertices[number as usize][own]
    }

    /// A new vertex at a section point, with its record. The caller must set every attribute.
    #[inline(always)]
    pub fn add_vertex(&mut self, pass: &Pass<'_>, split: &Split, point: u32, side: usize) -> (u32, &mut [f32]) {
        let (layout, own) = (&*pass.data.layout, &split.points[point as usize]);
        let (stop, start, vertex) =
            (&split.stops[own.stop as usize], self.links.len() * layout.stride, self.vertex_end());
        let apart = self.severs && side == BACK;
        let id = if stop.is_on() && !apart {
            pass.data.link(stop.ends[0]).point
        } else {
            self.first_point + 2 * point + u32::from(apart)
        };
        self.links.push(Link { point: id, shell: own.shell });
        if self.records.len() < start + layout.stride {
            self.records.resize(2 * (start + layout.stride), 0.0);
        }
        match self.point_vertices[point as usize] {
            _ if layout.point_width == 3 => self.records[start..start + 3].copy_from_slice(&own.position),
            NONE => {
                interpolate_point(pass, stop, own.position, &mut self.records[start..]);
                self.point_vertices[point as usize] = vertex;
            }
            twin => {
                let from = (twin - self.first_vertex) as usize * layout.stride;
                self.records.copy_within(from..from + layout.point_width, start);
            }
        }
        (vertex, &mut self.records[start..start + layout.stride])
    }
}

#[inline(always)]
fn mix(from: &[f32], to: &[f32], t: f64, out: &mut [f32]) {
    for ((out, from), to) in out.iter_mut().zip(from).zip(to) {
        *out = (f64::from(*from) + (f64::from(*to) - f64::from(*from)) * t) as f32;
    }
}

/// Sets the position, weights and morph deltas of a deformable point. In a pose, interpolating rest positions would
/// miss the straight posed edge, so the rest position is solved for, from the weights as they are stored.
fn interpolate_point(pass: &Pass<'_>, stop: &Stop, target: [f32; 3], out: &mut [f32]) {
    let (layout, [from, to]): (&Layout, _) = (&pass.data.layout, stop.ends.map(|end| pass.data.record(end)));
    mix(from, to, stop.t, &mut out[..layout.point_width]);
    if stop.is_on() {
        return;
    }
    let skin = 3..3 + 2 * layout.influences;
    if from[skin.clone()] != to[skin] {
        let (mut influences, mut count) = ([(0, 0.0); 2 * MOST_INFLUENCES], 0);
        for (record, share) in [(from, 1.0 - stop.t), (to, stop.t)] {
            for (joint, weight) in layout.influences(record) {
                (influences[count], count) = ((joint as u16, f64::from(weight) * share), count + 1);
            }
        }
        store_influences(&mut influences[..count], layout.influences, out);
    }
    if let Some(rest) = pass.mesh.pose().map_or(Some(target), |pose| pose.rest_position(layout, out, wide(target))) {
        out[..3].copy_from_slice(&rest);
    }
}

#[inline(always)]
fn interpolate_attributes(pass: &Pass<'_>, stop: &Stop, out: &mut [f32]) {
    let (layout, from, to) = (&*pass.data.layout, pass.data.record(stop.ends[0]), pass.data.record(stop.ends[1]));
    let start = layout.point_width;
    mix(&from[start..], &to[start..], stop.t, &mut out[start..]);
    if stop.is_on() {
        return;
    }
    let nearer = if stop.t < 0.5 { from } else { to };
    for offset in layout.normal.into_iter().chain(layout.tangent) {
        let direction = unit(wide(triple(out, offset))).map_or_else(|| triple(nearer, offset), narrow);
        out[offset..offset + 3].copy_from_slice(&direction);
    }
    if let Some(offset) = layout.tangent {
        out[offset + 3] = nearer[offset + 3];
    }
}
