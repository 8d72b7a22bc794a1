//! A cut of a scene in three steps: plan, run on any thread, and commit.

use std::sync::Arc;

use super::changes::CutRecord;
use super::object::PieceState;
use super::{Changes, NewPiece, Object, ObjectId, Reason, Scene, Strike};
use crate::error::Result;
use crate::geometry::Aabb;
use crate::threads::share_out;
use crate::{CutOptions, Cutter, Mass, Mesh, Outcome, Piece, Pieces, Shape, Transform};

#[derive(Debug)]
struct Task {
    object: ObjectId,
    mesh: Mesh,
    to_world: Transform,
    shape: Shape,
    refusal: Option<Reason>,
    is_cut: bool,
}

#[derive(Debug, Default)]
struct Output {
    pieces: Pieces,
    /// In the mesh's space.
    masses: Vec<Mass>,
}

/// A planned cut. It shares nothing that can change, so it can run on any thread while the scene goes on.
#[derive(Debug, Default)]
#[must_use]
pub struct Job {
    options: CutOptions,
    max_vertices: Option<usize>,
    tasks: Vec<Task>,
    /// At least one for each task.
    outputs: Vec<Output>,
}

/// A job that has run, for [`Scene::commit`].
#[derive(Debug)]
#[must_use]
pub struct FinishedJob(Job);

impl Task {
    fn run(&mut self, options: &CutOptions, max_vertices: Option<usize>, cutter: &mut Cutter, output: &mut Output) {
        if self.refusal.is_none() && max_vertices.is_some_and(|most| cutter.count_vertices(&self.mesh) > most) {
            self.refusal = Some(Reason::Vertices);
        }
        if self.refusal.is_none() {
            // The plan has checked the options, so there is no error.
            self.is_cut = cutter.cut_placed(&self.mesh, &self.to_world, &self.shape, options, &mut output.pieces)
                == Ok(Outcome::Cut);
            output.masses.clear();
            output.masses.extend(output.pieces.iter().map(|piece| piece.mesh.mass()));
        }
    }
}

impl Job {
    /// The objects that it will try to cut.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.tasks.iter().filter(|task| task.refusal.is_none()).map(|task| task.object)
    }

    /// Cuts, and finds the pieces' mass.
    pub fn run(self, cutter: &mut Cutter) -> FinishedJob {
        self.run_parallel(std::slice::from_mut(cutter))
    }

    /// As [`run`](Self::run), with the objects shared among one thread for each cutter. The result is the same.
    pub fn run_parallel(mut self, cutters: &mut [Cutter]) -> FinishedJob {
        if cutters.is_empty() {
            return self.run(&mut Cutter::new());
        }
        share_out(self.tasks.iter_mut().zip(&mut self.outputs), cutters, |cutter, (task, output)| {
            task.run(&self.options, self.max_vertices, cutter, output);
        });
        FinishedJob(self)
    }
}

impl FinishedJob {
    /// Each piece, with the object that it comes from and its mass in the mesh's space, so that the same thread can
    /// export it and make its hull. After the commit, [`Mesh::is_same`] tells which new object it became.
    pub fn pieces(&self) -> impl Iterator<Item = (ObjectId, &Piece, &Mass)> {
        self.0.tasks.iter().zip(&self.0.outputs).filter(|(task, _)| task.is_cut).flat_map(|(task, output)| {
            output.pieces.iter().zip(&output.masses).map(|(piece, mass)| (task.object, piece, mass))
        })
    }
}

impl Scene {
    /// Cuts every object that the shape reaches, now: [`plan`](Self::plan), [`Job::run`] and [`commit`](Self::commit).
    pub fn cut(
        &mut self,
        cutter: &mut Cutter,
        shape: &Shape,
        options: &CutOptions,
        changes: &mut Changes,
    ) -> Result<()> {
        let finished = self.plan(shape, options)?.run(cutter);
        self.commit(finished, changes);
        Ok(())
    }

    /// Finds the objects that a shape may reach, without looking at the rest.
    pub fn plan(&mut self, shape: &Shape, options: &CutOptions) -> Result<Job> {
        self.plan_where(shape, options, |_, _| true)
    }

    /// As [`plan`](Self::plan), for the objects that `accept` allows.
    pub fn plan_where(
        &mut self,
        shape: &Shape,
        options: &CutOptions,
        mut accept: impl FnMut(ObjectId, &Object) -> bool,
    ) -> Result<Job> {
        let mut job = self.empty_job(options)?;
        self.for_each_near(shape, |id, object| {
            if accept(id, object) {
                self.add_task(&mut job, id, object, shape);
            }
        });
        job.tasks.sort_unstable_by_key(|task| task.object);
        Ok(job)
    }

    /// Plans the cuts that a [`Tracker`](super::Tracker) found.
    pub fn plan_strikes(&mut self, strikes: &[Strike], options: &CutOptions) -> Result<Job> {
        let mut job = self.empty_job(options)?;
        for strike in strikes {
            self.get(strike.object)
                .into_iter()
                .for_each(|object| self.add_task(&mut job, strike.object, object, &strike.shape));
        }
        Ok(job)
    }

    pub(super) fn for_each_near(&self, shape: &Shape, mut visit: impl FnMut(ObjectId, &Object)) {
        self.tree.search(&|bounds: &Aabb| shape.may_reach(&bounds.wide()), &mut |index| {
            self.at(index)
                .filter(|(_, object)| shape.may_reach(&object.bounds()))
                .into_iter()
                .for_each(|(id, object)| visit(id, object));
        });
    }

    fn empty_job(&mut self, options: &CutOptions) -> Result<Job> {
        options.check()?;
        Ok(Job {
            options: *options,
            max_vertices: self.limits.max_vertices,
            ..self.spare_job.take().unwrap_or_default()
        })
    }

    fn add_task(&self, job: &mut Job, id: ObjectId, object: &Object, shape: &Shape) {
        if object.layers & job.options.layers != 0 {
            let (mesh, refusal) = (object.mesh.clone(), self.limits.refusal(object));
            job.tasks.push(Task {
                object: id,
                mesh,
                to_world: object.to_world,
                shape: shape.clone(),
                refusal,
                is_cut: false,
            });
            job.outputs.resize_with(job.outputs.len().max(job.tasks.len()), Output::default);
        }
    }

    /// Replaces the objects that a job cut with their pieces, applies the budget, and replaces `changes`.
    /// Pieces follow an object that has moved or been posed since the plan. One that has gone is skipped.
    pub fn commit(&mut self, FinishedJob(mut job): FinishedJob, changes: &mut Changes) {
        changes.clear();
        for (task, output) in job.tasks.drain(..).zip(&mut job.outputs) {
            let unchanged = self.get(task.object).is_ok_and(|object| object.mesh.is_same(&task.mesh));
            if let Some(reason) = task.refusal.or((task.is_cut && !unchanged).then_some(Reason::Stale)) {
                changes.skipped.push((task.object, reason));
            } else if let Some(parent) = task.is_cut.then(|| self.remove(task.object).ok()).flatten() {
                self.add_pieces(&task, &parent, output, job.options.center_pivots, changes);
                changes.results.resize_with(changes.results.len().max(changes.cuts.len() + 1), Pieces::new);
                changes.results[changes.cuts.len()].take_findings(&output.pieces);
                changes.cuts.push(CutRecord {
                    object: task.object,
                    tag: parent.tag,
                    to_world: parent.to_world,
                    pieces: 0..0,
                });
            }
            output.pieces.clear();
        }
        self.spare_job = Some(job);
        self.retire(|id, object, reason| match changes.pieces.iter().find(|piece| piece.object == id) {
            Some(piece) => changes.dropped.push((piece.parent, object.mesh, reason)),
            None => changes.retired.push((id, reason)),
        });
        changes.pieces.retain(|piece| self.get(piece.object).is_ok());
        let mut end = 0;
        for cut in &mut changes.cuts {
            cut.pieces = end..end + changes.pieces[end..].iter().take_while(|piece| piece.parent == cut.object).count();
            end = cut.pieces.end;
        }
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
        for (piece, &cut_mass) in output.pieces.drain().zip(&output.masses) {
            let push = parent.to_world.normal(task.to_world.inverse().normal(piece.push()));
            let reposed =
                (!same_pose).then(|| piece.mesh.posed(&parent.mesh.pose().cloned().unwrap_or_default()).ok()).flatten();
            let own_mass = reposed.as_ref().map_or(cut_mass, Mesh::mass);
            let (mesh, mass) = (reposed.unwrap_or(piece.mesh), own_mass.transformed(&parent.to_world));
            if mass.volume().abs() < self.limits.min_volume {
                changes.dropped.push((task.object, mesh, Reason::Volume));
                continue;
            }
            let bounds = Aabb::around(&mesh.bounds().transformed(&parent.to_world));
            // An engine skins about the rig's own origin, so a mesh that deforms keeps its pivot.
            let pivot =
                if center_pivots && mesh.data.layout.influences == 0 { own_mass.center() } else { parent.pivot };
            let state = Some(PieceState { place: 0, volume: own_mass.volume() });
            let object = self.add(Object { mesh, pivot, piece: state, ..*parent }, bounds);
            changes.pieces.push(NewPiece { object, parent: task.object, sides: piece.sides, push, mass });
        }
    }
}
