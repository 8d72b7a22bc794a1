//! The last step of a scene's cut: objects give way to their pieces, and the budget is applied.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::changes::CutRecord;
use super::job::{Output, Task};
use super::object::PieceState;
use super::{Changes, FinishedJob, NewPiece, Object, ObjectId, Reason, Scene, padded_bounds};
use crate::math::Aabb;
use crate::mesh::Mesh;
use crate::tools::{Bond, Pieces};

/// The memory of a cut of more objects than this is not kept for the next.
const MOST_SPARE_OUTPUTS: usize = 1024;

impl Scene {
    /// Replaces the objects that a job cut with their pieces, applies the budget, and replaces `changes`.
    /// Pieces follow an object that has moved or been posed since the plan. One that has gone is skipped.
    pub fn commit(&mut self, FinishedJob(mut job): FinishedJob, changes: &mut Changes) {
        changes.clear();
        for (task, output) in job.tasks.drain(..).zip(&mut job.outputs) {
            let is_unchanged = self.get(task.object).is_ok_and(|object| object.mesh.is_same(&task.mesh));
            if let Some(reason) = task.refusal.or((task.is_cut && !is_unchanged).then_some(Reason::Stale)) {
                changes.skipped.push((task.object, reason));
            } else if task.is_cut
                && let Ok(parent) = self.remove(task.object)
            {
                self.add_pieces(&task, &parent, output, job.options.center_pivots, changes);
                record_cut(&task, &parent, &output.pieces, changes);
            }
            output.pieces.clear();
        }
        self.spare_job = Some(job).filter(|job| job.outputs.len() <= MOST_SPARE_OUTPUTS);
        self.apply_budget(changes);
        assign_pieces_to_cuts(changes);
        assign_bonds_to_cuts(changes);
    }

    fn add_pieces(
        &mut self,
        task: &Task,
        parent: &Object,
        output: &mut Output,
        center_pivots: bool,
        changes: &mut Changes,
    ) {
        let same_pose = task.mesh.posed.as_ref().map(Arc::as_ptr) == parent.mesh.posed.as_ref().map(Arc::as_ptr);
        let (has_bonds, mut objects) = (!output.pieces.bonds().is_empty(), Vec::new());
        for (place, (piece, &cut_mass)) in output.pieces.drain().zip(&output.masses).enumerate() {
            let is_stump = output.stump == Some(place);
            let push = parent.to_world.normal(task.to_world.inverse().normal(piece.push()));
            let reposed =
                (!same_pose).then(|| piece.mesh.posed(&parent.mesh.pose().cloned().unwrap_or_default()).ok()).flatten();
            let local_mass = reposed.as_ref().map_or(cut_mass, Mesh::mass);
            let (mesh, mass) = (reposed.unwrap_or(piece.mesh), local_mass.transformed(&parent.to_world));
            if !is_stump && mass.volume().abs() < self.limits.min_volume {
                changes.dropped.push((task.object, mesh, Reason::Volume));
                objects.extend(has_bonds.then_some(None));
                continue;
            }
            let bounds = Aabb::enclosing(&padded_bounds(&mesh, &parent.to_world));
            // An engine skins about the rig's own origin, so a mesh that deforms keeps its pivot.
            let pivot =
                if center_pivots && mesh.data.layout.influences == 0 { local_mass.center() } else { parent.pivot };
            let state = Some(PieceState { place: 0, volume: local_mass.volume(), is_stump });
            let object = self.add(Object { mesh, pivot, piece: state, ..*parent }, bounds);
            let joint = output.joints.get(place).copied().flatten();
            changes.pieces.push(NewPiece { object, parent: task.object, sides: piece.sides, push, mass, joint });
            objects.extend(has_bonds.then_some(Some(object)));
        }
        let (has_moved, to_mesh) = (parent.to_world != task.to_world, task.to_world.inverse());
        changes.new_bonds.extend(output.pieces.bonds().iter().filter_map(|bond| {
            let ends = [objects[bond.pieces[0]]?, objects[bond.pieces[1]]?];
            Some((ends, if has_moved { bond.transformed(&to_mesh).transformed(&parent.to_world) } else { *bond }))
        }));
    }

    /// A new piece that the budget removes at once was never seen by the caller, so it counts as dropped.
    fn apply_budget(&mut self, changes: &mut Changes) {
        // The new pieces are the scene's latest births, in order.
        let first_birth = self.births + 1 - changes.pieces.len() as u64;
        self.retire(|id, object, reason| match object.birth.checked_sub(first_birth) {
            Some(place) => changes.dropped.push((changes.pieces[place as usize].parent, object.mesh, reason)),
            None => changes.retired.push((id, reason)),
        });
        changes.pieces.retain(|piece| self.get(piece.object).is_ok());
    }
}

fn record_cut(task: &Task, parent: &Object, pieces: &Pieces, changes: &mut Changes) {
    changes.results.resize_with(changes.results.len().max(changes.cuts.len() + 1), Pieces::new);
    changes.results[changes.cuts.len()].take_findings(pieces);
    let bonds = changes.cuts.last().map_or(0, |last| last.bonds.end)..changes.new_bonds.len();
    changes.cuts.push(CutRecord {
        object: task.object,
        tag: parent.tag,
        to_world: parent.to_world,
        pieces: 0..0,
        bonds,
    });
}

/// Pieces are in the order of their cuts.
fn assign_pieces_to_cuts(changes: &mut Changes) {
    let mut end = 0;
    for cut in &mut changes.cuts {
        cut.pieces = end..end + changes.pieces[end..].iter().take_while(|piece| piece.parent == cut.object).count();
        end = cut.pieces.end;
    }
}

/// Keeps the bonds whose pieces are both in the scene, and names those by their places in their cut.
fn assign_bonds_to_cuts(Changes { cuts, pieces, bonds, new_bonds, .. }: &mut Changes) {
    for cut in cuts {
        let bonded = if cut.bonds.is_empty() { &[] } else { &pieces[cut.pieces.clone()] };
        let places: BTreeMap<ObjectId, usize> = bonded.iter().map(|piece| piece.object).zip(0..).collect();
        let first = bonds.len();
        bonds.extend(
            new_bonds[cut.bonds.clone()]
                .iter()
                .filter_map(|([a, b], bond)| Some(Bond { pieces: [*places.get(a)?, *places.get(b)?], ..*bond })),
        );
        cut.bonds = first..bonds.len();
    }
    new_bonds.clear();
}
