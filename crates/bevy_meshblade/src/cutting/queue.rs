//! Cuts run side by side unless they may meet the same object, so that none is lost and their order holds.

use std::collections::VecDeque;

use bevy::platform::collections::HashMap;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::tasks::{AsyncComputeTaskPool, Task, futures::check_ready};
use meshblade::{Job, ObjectId, Strike};

use super::aftermath::Aftermath;
use super::commit::commit;
use super::request::Request;
use super::work::{Done, Order, Workshop};
use super::{ReleaseMemory, Slice, SliceSettings};
use crate::index::Index;
use crate::saving::{self, Restore};
use crate::structures::{self, Damage};

/// What is no cut waits until all cuts before it are done, and holds up those after it.
#[allow(clippy::large_enum_variant, reason = "a few wait at a time, and a box would cost each an allocation")]
enum Waiting {
    Cut(Request),
    Damage(Damage),
    Restore(Restore),
}

#[derive(Resource, Default)]
pub struct Queue {
    waiting: VecDeque<Waiting>,
    running: VecDeque<(Vec<ObjectId>, Task<Done>)>,
    /// They take turns, since a cutter frees the memory that it no longer needs only while it cuts.
    idle: VecDeque<Workshop>,
}

impl Queue {
    pub fn add_strikes(&mut self, strikes: Vec<Strike>) {
        self.waiting.extend((!strikes.is_empty()).then(|| Waiting::Cut(Request::Strikes(strikes))));
    }

    fn is_busy_with(&self, job: &Job) -> bool {
        job.objects().any(|id| self.running.iter().any(|(objects, _)| objects.contains(&id)))
    }

    /// Returns whether the first request has left the queue.
    fn start_next(&mut self, world: &World, index: &mut Index, settings: &SliceSettings) -> bool {
        let Some(Waiting::Cut(request)) = self.waiting.front() else { return false };
        let jobs = request.plan(world, index, settings).inspect_err(|cause| warn!("A cut was left out: {cause}"));
        let jobs = jobs.unwrap_or_default();
        if jobs.iter().any(|job| self.is_busy_with(job)) {
            return false;
        }
        for job in jobs {
            let order = |id| Some((id, Order::of(world, index.solid_of(id)?, request.slice())?));
            let orders: HashMap<_, _> = job.objects().filter_map(order).collect();
            let (objects, workshop) = (job.objects().collect(), self.idle.pop_front().unwrap_or_default());
            self.running.push_back((objects, AsyncComputeTaskPool::get().spawn(async { workshop.run(job, orders) })));
        }
        self.waiting.pop_front();
        true
    }
}

fn with_queue(world: &mut World, work: impl FnOnce(&mut World, &mut Queue, &mut Index, &SliceSettings)) {
    let settings = world.resource::<SliceSettings>().clone();
    world.resource_scope(|world, mut queue: Mut<Queue>| {
        world.resource_scope(|world, mut index: Mut<Index>| {
            *index.scene.limits_mut() = settings.limits;
            work(world, &mut queue, &mut index, &settings);
        });
    });
}

pub fn read_messages(
    mut queue: ResMut<Queue>,
    mut restores: MessageReader<Restore>,
    mut slices: MessageReader<Slice>,
    mut damages: MessageReader<Damage>,
) {
    queue.waiting.extend(restores.read().cloned().map(Waiting::Restore));
    queue.waiting.extend(slices.read().cloned().map(Request::Slice).map(Waiting::Cut));
    queue.waiting.extend(damages.read().copied().map(Waiting::Damage));
}

pub fn start(world: &mut World) {
    with_queue(world, |world, queue, index, settings| {
        let most = AsyncComputeTaskPool::get().thread_num().max(1) * 4;
        while queue.running.len() < most && !index.is_loading() && queue.start_next(world, index, settings) {}
    });
}

pub fn release_memory(mut requests: MessageReader<ReleaseMemory>, mut is_asked: Local<bool>, mut queue: ResMut<Queue>) {
    *is_asked |= requests.read().count() > 0;
    if *is_asked && queue.running.is_empty() {
        (queue.idle, *is_asked) = Default::default();
    }
}

pub fn finish(world: &mut World) {
    let (begun, budget) = (Instant::now(), world.resource::<SliceSettings>().budget);
    while let Some(done) = world.resource_mut::<Queue>().running.front_mut().and_then(|job| check_ready(&mut job.1)) {
        let mut aftermath = Aftermath::default();
        with_queue(world, |world, queue, index, settings| {
            queue.running.pop_front();
            queue.idle.push_back(commit(world, index, settings, done, &mut aftermath));
            for waiting in &mut queue.waiting {
                let Waiting::Cut(request) = waiting else { continue };
                aftermath.successions.iter().for_each(|succession| request.pass_on(succession));
            }
        });
        aftermath.apply(world);
        if begun.elapsed() >= budget {
            break;
        }
    }
}

/// Applies damage and saved games whose turn has come.
pub fn run_between_cuts(world: &mut World) {
    loop {
        let is_loading = world.resource::<Index>().is_loading();
        let mut queue = world.resource_mut::<Queue>();
        let is_idle = queue.running.is_empty();
        let is_due = |next: &mut Waiting| match next {
            Waiting::Cut(_) => false,
            Waiting::Damage(_) => is_idle,
            Waiting::Restore(_) => is_idle && !is_loading,
        };
        match queue.waiting.pop_front_if(is_due) {
            Some(Waiting::Damage(damage)) => structures::damage(world, &damage),
            Some(Waiting::Restore(saved)) => {
                // Strikes name objects by ids, which a restored scene gives anew.
                queue.waiting.retain(|waiting| !matches!(waiting, Waiting::Cut(Request::Strikes(_))));
                let (mut aftermath, mut pieces) = (Aftermath::default(), Vec::new());
                with_queue(world, |world, _, index, settings| {
                    pieces = saving::replace_sources(world, index, settings, &saved, &mut aftermath);
                });
                aftermath.apply(world);
                saving::arrange(world, &saved, &pieces);
            }
            _ => return,
        }
    }
}
