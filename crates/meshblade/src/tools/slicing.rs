//! Slices a mesh with each of a shape's planes in turn.

use super::cutter::Cutter;
use super::method::{Method, Request};
use super::plane::PlaneCut;
use super::{CutOptions, Outcome, Outlines, Piece, Pieces, Report, Sides};
use crate::bvh::{Child, for_each_item};
use crate::collections::Id;
use crate::edit::PieceOptions;
use crate::error::Result;
use crate::ids::ClusterId;
use crate::math::vector::add;
use crate::math::{Aabb, Plane, Transform};
use crate::memory::{Stage, ask_for, bytes};
use crate::mesh::{Mesh, SKINNED_CLUSTER_BYTES};

pub(super) static SLICING: Method = Method { cut: Cutter::cut_by_planes, section: Cutter::section_by_planes };

impl Cutter {
    fn cut_by_planes(
        &mut self,
        Request { mesh, to_world, shape, options }: Request<'_>,
        pieces: &mut Pieces,
    ) -> Result<Outcome> {
        pieces.pieces.push(Piece { mesh: mesh.clone(), sides: Sides::default(), push: [0.0; 3] });
        let mut for_pieces = options.for_pieces(to_world);
        for_pieces.seeks_islands |= shape.blade().is_some();
        let mut is_cut = false;
        for (number, plane) in shape.as_planes().iter().enumerate() {
            let mut waiting = std::mem::take(&mut self.waiting);
            waiting.append(&mut pieces.pieces);
            for piece in waiting.drain(..) {
                self.make_room_for_plane(&piece.mesh, to_world, plane, options)?;
                let cut = PlaneCut::new(&piece.mesh, to_world, plane, shape.blade(), options);
                if let Err(miss) = self.plane_tool.find_section(&piece.mesh, &cut) {
                    pieces.pieces.push(Piece { sides: piece.sides.with(miss.side), ..piece });
                    continue;
                }
                self.plane_tool.publish_outlines(number, &mut pieces.outlines, &mut pieces.report);
                pieces.report.forced_ears += self.plane_tool.write_edit(&piece.mesh, &cut, &mut self.edit);
                self.build_pieces(&piece, &for_pieces, pieces)?;
                is_cut = true;
            }
            self.waiting = waiting;
            if let Some(keep) = options.keep.filter(|_| is_cut) {
                pieces.pieces.retain(|piece| piece.sides.iter().all(|side| side == keep));
            }
        }
        Ok(if is_cut {
            Outcome::Cut
        } else {
            Outcome::Missed(pieces.pieces.pop().map(|piece| piece.sides).unwrap_or_default())
        })
    }

    fn section_by_planes(
        &mut self,
        Request { mesh, to_world, shape, options }: Request<'_>,
        outlines: &mut Outlines,
    ) -> Result<Report> {
        let mut report = Report::default();
        for (number, plane) in shape.as_planes().iter().enumerate() {
            self.make_room_for_plane(mesh, to_world, plane, options)?;
            let cut = PlaneCut::new(mesh, to_world, plane, shape.blade(), options);
            if self.plane_tool.find_section(mesh, &cut).is_ok() {
                self.plane_tool.publish_outlines(number, outlines, &mut report);
            }
        }
        Ok(report)
    }

    fn build_pieces(&mut self, parent: &Piece, options: &PieceOptions, pieces: &mut Pieces) -> Result<()> {
        self.builder.build(&parent.mesh, &mut self.edit, options, |built| {
            let (sides, push) = (parent.sides.with(built.side), add(parent.push, built.push));
            pieces.pieces.push(Piece { mesh: built.mesh, sides, push });
        })
    }

    /// Asks for the plane tool's scratch memory, which follows the clusters that the plane meets.
    fn make_room_for_plane(
        &mut self,
        mesh: &Mesh,
        to_world: &Transform,
        plane: &Plane,
        options: &CutOptions,
    ) -> Result<()> {
        let (data, memory) = (&mesh.data, &mut self.builder.memory);
        if mesh.pose().is_some() {
            ask_for(data.pose_bytes())?;
        }
        let (plane, stretch) = plane.pulled_back(to_world);
        let half_width = mesh.tolerance().max(options.weld / stretch);
        let is_met = |bounds: &Aabb| {
            let (low, high) = plane.span(&bounds.to_bounds());
            (low <= half_width && high >= -half_width).then_some(0.0)
        };
        let (mut clusters, mut triangles) = (0, 0);
        for_each_item(mesh.nodes(), Child::last_of(mesh.nodes()), &is_met, 0.0, |cluster| {
            clusters += 1;
            triangles += data.clusters[ClusterId::new(cluster)].lanes.count_ones() as usize;
            0.0
        });
        let scratch = bytes(triangles, 1700 + 24 * data.layout.stride) + bytes(data.clusters.len(), 64);
        // A pose skins those clusters afresh.
        if mesh.pose().is_some() {
            ask_for(scratch + bytes(clusters, SKINNED_CLUSTER_BYTES))?;
        }
        memory.reuse(Stage::Tool, scratch)
    }
}
