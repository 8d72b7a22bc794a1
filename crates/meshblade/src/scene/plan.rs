//! The first step of a scene's cut: finding the objects that it may reach, and making a [`Job`] of them.

use super::job::{Output, Task};
use super::{Changes, Job, Object, ObjectId, Scene, Strike};
use crate::error::Result;
use crate::tools::{Cells, CutOptions, Cutter, Pattern, Shape};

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

    /// The cells of a pattern, shared among the objects that `accept` allows, so that cracks run on from one to the next.
    pub fn draw(&self, pattern: &Pattern, mut accept: impl FnMut(ObjectId, &Object) -> bool) -> Result<Cells> {
        let objects = self.iter().filter(|(id, object)| pattern.may_reach(&object.bounds()) && accept(*id, object));
        pattern.draw_among(&objects.map(|(_, object)| (&object.mesh, &object.to_world)).collect::<Vec<_>>())
    }

    /// Plans the cuts that a [`Tracker`](super::Tracker) found.
    pub fn plan_strikes(&mut self, strikes: &[Strike], options: &CutOptions) -> Result<Job> {
        let mut job = self.empty_job(options)?;
        for strike in strikes {
            if let Ok(object) = self.get(strike.object) {
                self.add_task(&mut job, strike.object, object, &strike.shape);
            }
        }
        Ok(job)
    }

    pub(super) fn for_each_near(&self, shape: &Shape, mut visit: impl FnMut(ObjectId, &Object)) {
        let visit_if_near = |id, object: &Object| {
            if shape.may_reach(&object.bounds()) {
                visit(id, object);
            }
        };
        self.for_each_in(|bounds| shape.may_reach(bounds), visit_if_near);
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
}
