//! The triangles that replace those that the plane met.

use super::fresh::Fresh;
use super::split::{Meeting, Split};
use super::{BACK, FRONT, Pass};
use crate::collections::NONE;
use crate::geometry::vector::{V3, add, area_vector, distance_squared, dot, sub, wide};
use crate::mesh::{Face, Triangle, triple};

#[derive(Default)]
pub(super) struct Fragments {
    polygon: Vec<u32>,
    positions: Vec<V3>,
}

impl Fragments {
    pub fn run(&mut self, pass: &Pass<'_>, split: &Split, fresh: &mut Fresh) {
        for run in &split.runs {
            let stops = split.stops_of(run);
            let mut face = Face { made: true, ..split.met[run.met as usize].triangle.face };
            face.bent |= [stops[0], stops[stops.len() - 1]].iter().any(|stop| split.stops[*stop as usize].moved);
            for side in [FRONT, BACK] {
                // The front's boundary goes from the up stop to the down stop, and the back's comes home.
                let stop = |at: usize| stops[if side == FRONT { at } else { stops.len() - 1 - at }];
                self.polygon.clear();
                self.polygon.push(fresh.stop_vertex(pass, split, stop(0), side));
                for own in (0..stops.len()).map(|at| &split.stops[stop(at) as usize]) {
                    if !own.is_on() && self.polygon.last() != Some(&own.ends[side]) {
                        self.polygon.push(own.ends[side]);
                    }
                }
                self.polygon.push(fresh.stop_vertex(pass, split, stop(stops.len() - 1), side));
                self.triangulate(pass, fresh, side, face, stops.len() == 2);
            }
        }
        for met in &split.met {
            let Meeting::Touches { side, stops } = met.meeting else { continue };
            let vertex = |k: usize| {
                if stops[k] == NONE { met.triangle.vertices[k] } else { fresh.stop_vertex(pass, split, stops[k], side) }
            };
            let vertices = [0, 1, 2].map(vertex);
            fresh.triangles[side].push(Triangle { vertices, ..met.triangle });
        }
        for side in [FRONT, BACK].into_iter().filter(|_| pass.options.weld > 0.0) {
            // A triangle whose edge was collapsed has edges that cancel one another.
            let mut triangles = std::mem::take(&mut fresh.triangles[side]);
            triangles.retain(|triangle| {
                let [a, b, c] = triangle.vertices.map(|vertex| fresh.link(pass, vertex).point);
                a != b && b != c && c != a
            });
            fresh.triangles[side] = triangles;
        }
    }

    #[inline(always)]
    fn triangulate(&mut self, pass: &Pass<'_>, fresh: &mut Fresh, side: usize, face: Face, is_convex: bool) {
        let position = |vertex: u32| wide(triple(fresh.record(pass, vertex), 0));
        match self.polygon[..] {
            [a, b, c] => fresh.triangles[side].push(Triangle { vertices: [a, b, c], face }),
            [a, b, c, d] if is_convex => {
                let shorter = distance_squared(position(a), position(c)) <= distance_squared(position(b), position(d));
                let halves = if shorter { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] };
                fresh.triangles[side].extend(halves.map(|vertices| Triangle { vertices, face }));
            }
            _ => {
                self.positions.clear();
                self.positions.extend(self.polygon.iter().map(|vertex| position(*vertex)));
                let fan = self.positions.windows(2).map(|pair| area_vector([self.positions[0], pair[0], pair[1]]));
                let normal = fan.fold([0.0; 3], add);
                self.fill(0, self.polygon.len() - 1, normal, &mut |vertices| {
                    fresh.triangles[side].push(Triangle { vertices, face })
                });
            }
        }
    }

    /// Every corner of the polygon sees its edge in the plane, so the corner that sees a base under the widest angle
    /// makes a valid triangle with it (Anglada, "An improved incremental algorithm for constructing restricted
    /// Delaunay triangulations", 1997).
    fn fill(&self, first: usize, last: usize, normal: V3, emit: &mut impl FnMut([u32; 3])) {
        let (a, b) = (self.positions[first], self.positions[last]);
        let narrowness = |at: usize| {
            let apex = self.positions[at];
            let area = dot(area_vector([a, apex, b]), normal);
            if area > 0.0 { (false, dot(sub(a, apex), sub(b, apex)) / area) } else { (true, -area) }
        };
        let candidates = (first + 1..last).map(|at| (narrowness(at), at));
        if let Some((_, apex)) = candidates.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))) {
            emit([first, apex, last].map(|at| self.polygon[at]));
            self.fill(first, apex, normal, emit);
            self.fill(apex, last, normal, emit);
        }
    }
}
