//! The plane tool, which serves planes, blades and swipes.
//!
//! In: a mesh, and a plane with or without a blade's bounds. Out: an [`Edit`].
//!
//! | Stage | What it gives |
//! | --- | --- |
//! | `classify` | The triangles that each side keeps, and those that the plane meets |
//! | `crossings` | A point for each edge that crosses |
//! | `strips` | Crossed triangles that are split as one polygon |
//! | `weld` | Points merged, if the options ask |
//! | `outline` | The section, as loops in regions. `seams` finds where it runs along a crack. |
//! | `sever` | For a blade, which of it is cut. The stages from `crossings` on then run again, on that alone. |
//! | `fragments`, `caps` | The new triangles. In a model, `tools/covered.rs` divides caps that overlap. |

mod caps;
mod classify;
mod crossings;
mod fragments;
mod outline;
mod seams;
mod sever;
mod strips;
mod weld;

use self::caps::Capper;
use self::classify::{Classifier, Slab};
use self::crossings::{Contact, Crossings};
use self::fragments::Fragmenter;
use self::outline::Section;
use self::sever::Severer;
use self::strips::Strips;
use self::weld::Welder;
use super::{Blade, CutOptions, OutlineKind, Outlines, Report};
use crate::edit::Edit;
use crate::math::vector::{Vec3, largest};
use crate::math::{Plane, Side, Transform};
use crate::mesh::Mesh;
use crate::polygon::Bridge;

/// A crack in an open mesh is a hairline up to this share of its size.
pub(super) const HAIRLINE: f64 = 1e-4;

/// What one cut asks for, in the mesh's space and units.
pub(super) struct PlaneCut {
    slab: Slab,
    blade: Option<Blade>,
    world_normal: Vec3,
    weld: f64,
    bridge: Bridge,
    through_only: bool,
    severs_sides: bool,
    has_caps: bool,
}

impl PlaneCut {
    /// From a plane, blade and options in the world.
    pub fn new(mesh: &Mesh, to_world: &Transform, plane: &Plane, blade: Option<&Blade>, options: &CutOptions) -> Self {
        let (local_plane, stretch) = plane.pulled_back(to_world);
        let half_width = mesh.tolerance().max(options.weld / stretch);
        let crack_width = if mesh.data.may_have_cracks {
            half_width.max(HAIRLINE * largest(mesh.bounds().size()))
        } else {
            half_width
        };
        Self {
            slab: Slab { plane: local_plane, half_width, crack_width },
            blade: blade.map(|blade| blade.pulled_back(to_world)),
            world_normal: plane.normal(),
            weld: to_world.local_length(options.weld),
            bridge: options.bridge.in_space_of(to_world),
            through_only: options.through_only,
            severs_sides: options.islands || blade.is_some(),
            has_caps: options.cap.is_some(),
        }
    }
}

/// Nothing is cut.
#[derive(Debug, PartialEq)]
pub(super) struct Miss {
    /// `None` when the mesh is on both sides, and the blade passes it by.
    pub side: Option<Side>,
}

/// The stages, each with its output and its scratch memory.
#[derive(Default)]
pub(super) struct PlaneTool {
    classifier: Classifier,
    crossings: Crossings,
    strips: Strips,
    welder: Welder,
    section: Section,
    severer: Severer,
    fragmenter: Fragmenter,
    capper: Capper,
    /// A blade left some of what its plane meets uncut.
    spares_some: bool,
}

impl PlaneTool {
    /// The stages up to the outlines, which a cut and a query for its section share.
    pub fn find_section(&mut self, mesh: &Mesh, cut: &PlaneCut) -> Result<(), Miss> {
        if let Some(side) = self.classifier.classify(mesh, &cut.slab) {
            return Err(Miss { side: Some(side) });
        }
        let slab = match self.classifier.is_near_an_edge.then(|| self.trace_along_a_crack(mesh, cut)).flatten() {
            Some(widened) => widened,
            None => {
                self.trace_outlines(mesh, cut, &cut.slab);
                cut.slab
            }
        };
        self.spares_some = false;
        if let Some(blade) = &cut.blade {
            if !self.severer.choose(mesh, &self.crossings, &self.section, blade, cut.through_only) {
                return Err(Miss { side: None });
            }
            self.spares_some = self.severer.spare_the_rest(&self.crossings, &mut self.classifier.result);
            if self.spares_some {
                self.trace_outlines(mesh, cut, &slab);
            }
        }
        Ok(())
    }

    /// A plane that runs along a crack would weave in and out of it. A slab as wide as the crack takes in both its lips,
    /// and is returned if it does find them.
    fn trace_along_a_crack(&mut self, mesh: &Mesh, cut: &PlaneCut) -> Option<Slab> {
        let widened = Slab { half_width: cut.slab.crack_width, ..cut.slab };
        if self.classifier.classify(mesh, &widened).is_none() {
            self.trace_outlines(mesh, cut, &widened);
            let has_caps = Side::BOTH.iter().all(|side| !self.section.loops(*side).closed.is_empty());
            if has_caps && seams::spans_a_crack(&self.section.edges, &self.crossings.points, &cut.slab) {
                return Some(widened);
            }
        }
        self.classifier.classify(mesh, &cut.slab);
        None
    }

    fn trace_outlines(&mut self, mesh: &Mesh, cut: &PlaneCut, slab: &Slab) {
        self.crossings.find(mesh, slab, &self.classifier.result.met);
        self.strips.find(&self.crossings, mesh.tolerance());
        if cut.weld > 0.0 {
            self.welder.collapse_short_edges(&mut self.crossings, &self.strips, cut.weld);
        }
        self.section.trace(mesh, &self.crossings, &self.strips, slab, cut.bridge);
    }

    /// Adds the section that was found to a cut's outlines and report. `plane` is its place in the shape.
    pub fn publish_outlines(&self, plane: usize, outlines: &mut Outlines, report: &mut Report) {
        let [front, back] = Side::BOTH.map(|side| self.section.loops(side));
        let loops = if front.points.len() > back.points.len() { front } else { back };
        let closed =
            loops.closed.iter().map(|ring| (ring, if ring.is_hole { OutlineKind::Hole } else { OutlineKind::Outer }));
        for (ring, kind) in closed.chain(loops.open.iter().map(|chain| (chain, OutlineKind::Open))) {
            let points = loops.points_of(ring).iter().map(|point| self.crossings.points[*point].position);
            outlines.push(points, kind, ring.is_bridged, plane);
            report.bridged += usize::from(ring.is_bridged);
        }
        report.capped += loops.closed.len();
        report.open += loops.open.len();
    }

    /// Replaces `edit` with the cut along the section that was found, and returns how many cap triangles fold.
    pub fn write_edit(&mut self, mesh: &Mesh, cut: &PlaneCut, edit: &mut Edit) -> usize {
        edit.parts_sides = cut.blade.is_none();
        edit.leaves_sides_connected = cut.has_caps && self.is_one_clean_region();
        (edit.leaves_a_gap, edit.push) = (false, Some(cut.world_normal));
        std::mem::swap(&mut edit.kept, &mut self.classifier.result.kept);
        edit.vertices.reset(mesh, &mut self.crossings.points, cut.severs_sides);
        edit.caps.clear();
        self.fragmenter.write_fragments(mesh, &self.crossings, &self.strips, edit);
        if cut.weld > 0.0 {
            weld::drop_collapsed_triangles(mesh, edit);
        }
        let normal = cut.slab.plane.normal();
        let forced = if cut.has_caps { self.capper.outline_caps(mesh, &self.section, normal, edit) } else { 0 };
        if cut.weld > 0.0 {
            weld::mark_bent_caps(&cut.slab.plane, mesh.noise(), edit);
        }
        forced
    }

    /// Whether the plane met the mesh along one region's loops, and nowhere else. Each side of a connected mesh
    /// reaches the section, so that region's cap then holds the side together.
    fn is_one_clean_region(&self) -> bool {
        let loops = self.section.loops(Side::Back);
        !self.spares_some
            && loops.regions().count() == 1
            && loops.open.is_empty()
            && loops.points.len() == self.strips.list.len()
            && self.crossings.triangles.iter().all(|triangle| matches!(triangle.contact, Contact::Crosses { .. }))
    }
}

#[cfg(test)]
mod tests;
