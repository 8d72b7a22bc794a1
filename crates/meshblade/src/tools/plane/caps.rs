//! Fills the section's regions with caps.
//!
//! In: the section. Out: for each region and side, cap triangles on vertices of their own, so that the edge is sharp.
//!
//! Each region is triangulated once. The back piece takes the triangles as they are, and the front takes their reverse.

use super::outline::Section;
use crate::collections::Id;
use crate::edit::{CapPatch, Edit, NewTriangle, ToolFace};
use crate::math::Side;
use crate::math::vector::{Vec3, basis};
use crate::mesh::{Face, Mesh};
use crate::polygon::RegionTriangulator;

#[derive(Default)]
pub(super) struct Capper {
    triangulator: RegionTriangulator,
    /// Places among a region's points.
    triangles: Vec<[u32; 3]>,
}

impl Capper {
    /// Returns how many triangles fold or overlap.
    pub fn write_caps(&mut self, mesh: &Mesh, section: &Section, normal: Vec3, submesh: u16, edit: &mut Edit) -> usize {
        let (face, mut forced) = (ToolFace { normal, axes: basis(normal) }, 0);
        for sides in Side::BOTH.chunks(if section.sides_differ { 1 } else { 2 }) {
            let loops = section.loops(sides[0]);
            for region in loops.regions() {
                forced +=
                    self.triangulator.triangulate(loops, region, &section.flat, mesh.noise(), &mut self.triangles);
                for &side in sides {
                    let first = edit.vertices.vertex_end();
                    loops.points_of_region(region).for_each(|point| _ = edit.vertices.add(mesh, point, side));
                    edit.triangles[side].extend(self.triangles.iter().map(|&[a, b, c]| NewTriangle {
                        vertices: if side == Side::Back { [a, b, c] } else { [a, c, b] }.map(|place| first.plus(place)),
                        face: Face::of_cap(submesh),
                        is_flush: true,
                    }));
                    let (vertices, is_inside_out) = (first..edit.vertices.vertex_end(), region[0].doubled_area < 0.0);
                    edit.caps.push(CapPatch { side, vertices, face, is_inside_out });
                }
            }
        }
        forced
    }
}
