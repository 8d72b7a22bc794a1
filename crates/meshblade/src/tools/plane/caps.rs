//! Fills the section's regions with triangles.
//!
//! In: the section. Out: an edit's caps, each as points and triangles, which get their looks after the seam.
//!
//! A region is triangulated once for both sides, unless their outlines differ.

use super::outline::Section;
use crate::edit::{CapPatch, CapTriangle, Caps, Edit, ToolFace};
use crate::math::vector::{Vec3, basis};
use crate::math::{BySide, Side};
use crate::mesh::Mesh;
use crate::polygon::{Loops, Region};
use crate::tools::covered::CoveredCaps;
use crate::tools::filler::Filler;

#[derive(Default)]
pub(super) struct Capper {
    filler: Filler,
    covered: CoveredCaps,
}

/// Starts a cap with a region's points, and no triangles.
fn start_patch(caps: &mut Caps, loops: &Loops, region: &Region, sides: BySide<bool>, face: ToolFace) -> CapPatch {
    let (first, first_triangle) = (caps.points.len(), caps.triangles.len());
    region.iter().for_each(|ring| caps.points.extend(loops.points_of(ring)));
    let (outline, is_inside_out) = (first..first + region[0].range.len(), region[0].doubled_area < 0.0);
    CapPatch {
        sides,
        outline,
        points: first..first,
        triangles: first_triangle..first_triangle,
        face,
        is_inside_out,
        curvature: None,
    }
}

/// Ends a cap with all the points and triangles that were added since.
fn finish_patch(caps: &mut Caps, mut patch: CapPatch) {
    (patch.points.end, patch.triangles.end) = (caps.points.len(), caps.triangles.len());
    caps.list.push(patch);
}

fn add_hidden_reverse(caps: &mut Caps, first_triangle: usize) {
    for place in first_triangle..caps.triangles.len() {
        let [a, b, c] = caps.triangles[place].corners;
        caps.triangles.push(CapTriangle { corners: [a, c, b], is_hidden: true, is_bent: false });
    }
}

impl Capper {
    /// Returns how many triangles fold or overlap.
    pub fn outline_caps(&mut self, mesh: &Mesh, section: &Section, normal: Vec3, edit: &mut Edit) -> usize {
        let (face, both, is_model) =
            (ToolFace { normal, axes: basis(normal) }, BySide::new(true, true), mesh.data.layout.model.is_some());
        self.filler.folded = 0;
        let each = Side::BOTH.map(|only| BySide::from_fn(|side| side == only));
        for &sides in if section.sides_differ { &each[..] } else { std::slice::from_ref(&both) } {
            let loops = section.loops(sides.only().unwrap_or(Side::Back));
            if is_model {
                self.covered.find_covers(mesh, loops, &section.flat, &edit.vertices, |_, area| area);
            }
            for (place, region) in loops.regions().enumerate() {
                let mut patch = start_patch(&mut edit.caps, loops, region, sides, face);
                let (outline, after_outline) = (loops.points_of(&region[0]), edit.caps.points.len());
                if is_model
                    && self.covered.fill_if_covered(
                        mesh,
                        (place, outline),
                        &mut self.filler,
                        &mut edit.vertices,
                        &mut edit.caps,
                    )
                {
                    patch.points.start = after_outline;
                } else {
                    edit.caps.triangles.extend(self.filler.fill(loops, region, &section.flat, mesh.noise(), false));
                }
                if section.mended_regions.binary_search(&place).is_ok() {
                    add_hidden_reverse(&mut edit.caps, patch.triangles.start);
                }
                finish_patch(&mut edit.caps, patch);
            }
        }
        for region in section.closing_loops.regions() {
            let patch = start_patch(&mut edit.caps, &section.closing_loops, region, both, face);
            edit.caps.triangles.extend(self.filler.fill(
                &section.closing_loops,
                region,
                &section.flat,
                mesh.noise(),
                true,
            ));
            finish_patch(&mut edit.caps, patch);
        }
        self.filler.folded
    }
}
