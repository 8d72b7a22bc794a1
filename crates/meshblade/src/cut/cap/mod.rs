//! Caps. Ears are clipped over ids with two moves only, removing a corner and splicing a hole in, so every outline
//! edge appears exactly once, and the cap is closed whatever the outline does.

mod blockers;
mod ears;
mod holes;
mod look;
mod polygon;
mod queue;

pub use polygon::Triangulator;

use self::ears::Clipper;
use self::holes::Splicer;
use self::look::Look;
use super::fresh::Fresh;
use super::outline::{Loop, Loops};
use super::section::Section;
use super::{BACK, Cap, FRONT, Pass};
use crate::collections::NONE;
use crate::geometry::vector::V2;
use crate::mesh::{Face, Triangle};

/// A corner of the polygon that is left to fill. Material is on the left.
#[derive(Clone, Copy)]
struct Corner {
    at: V2,
    /// Its place among the region's points, loop after loop. The two ends of a splice have two corners each.
    entry: u32,
    previous: u32,
    next: u32,
}

#[derive(Default)]
pub(super) struct Capper {
    corners: Vec<Corner>,
    /// Entries.
    triangles: Vec<[u32; 3]>,
    splicer: Splicer,
    clipper: Clipper,
}

impl Capper {
    /// Adds the caps of the wanted sides, and returns how many ears were forced.
    pub fn run(&mut self, pass: &Pass<'_>, cap: &Cap, section: &Section, fresh: &mut Fresh) -> usize {
        let face = Face {
            source: NONE,
            submesh: cap.submesh.unwrap_or(pass.data.layout.source_submeshes as u16),
            made: true,
            bent: false,
        };
        let rounds: &[&[usize]] = if section.sides_differ { &[&[FRONT], &[BACK]] } else { &[&[FRONT, BACK]] };
        let mut forced = 0;
        for sides in rounds {
            let loops = section.loops(sides[0]);
            for region in loops.regions() {
                forced += self.triangulate(loops, region, &section.flat, pass.noise);
                let points = region.iter().flat_map(|own| loops.points_of(own)).copied();
                let look =
                    Look::new(pass, cap, points.clone().map(|point| section.split.points[point as usize].position));
                for &side in *sides {
                    // An inside-out shell's cap is inside out too.
                    let facing = if (side == BACK) == (region[0].area >= 0.0) { 1.0 } else { -1.0 };
                    let first = fresh.vertex_end();
                    for point in points.clone() {
                        let record = fresh.add_vertex(pass, &section.split, point, side).1;
                        look.paint(pass, section.split.points[point as usize].position, facing, record);
                    }
                    let start = fresh.triangles[side].len();
                    fresh.triangles[side].extend(self.triangles.iter().map(|&[a, b, c]| Triangle {
                        vertices: if side == BACK { [a, b, c] } else { [a, c, b] }.map(|entry| first + entry),
                        face,
                    }));
                    // A weld's wide band leaves on points off the plane, and the cap is not flat there.
                    for at in (start..fresh.triangles[side].len()).filter(|_| pass.options.weld > 0.0) {
                        let is_level =
                            |vertex: &u32| pass.plane.distance(fresh.position(pass, *vertex)).abs() <= pass.noise;
                        fresh.triangles[side][at].face.bent = !fresh.triangles[side][at].vertices.iter().all(is_level);
                    }
                }
            }
        }
        forced
    }

    fn triangulate(&mut self, loops: &Loops, region: &[Loop], flat: &[V2], noise: f64) -> usize {
        let mirror = if region[0].area >= 0.0 { 1.0 } else { -1.0 };
        self.corners.clear();
        for own in region {
            let (first, last) = (self.corners.len() as u32, (self.corners.len() + own.range.len()) as u32 - 1);
            self.corners.extend(loops.points_of(own).iter().zip(first..).map(|(point, entry)| Corner {
                at: [flat[*point as usize][0], flat[*point as usize][1] * mirror],
                entry,
                previous: if entry == first { last } else { entry - 1 },
                next: if entry == last { first } else { entry + 1 },
            }));
        }
        if region.len() > 1 {
            self.splicer.run(&mut self.corners, region.iter().map(|own| own.range.len()));
        }
        self.triangles.clear();
        self.clipper.run(&mut self.corners, noise, &mut self.triangles)
    }
}
