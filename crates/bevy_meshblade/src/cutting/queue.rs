//! Cuts run side by side unless they may meet the same object, so that none is lost and their order holds.

use std::collections::VecDeque;

use bevy::platform::collections::HashMap;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::tasks::{AsyncComputeTaskPool, Task, futures::check_ready};
use meshblade::{Job, Object, ObjectId, Strike};

use super::aftermath::{Aftermath, Succession};
use super::work::{Done, Order, Workshop};
use super::{ReleaseMemory, Slice, SliceSettings, spawn};
use crate::index::{Index, SLICED, owner_in};
use crate::sliceable::Sliceable;

#[allow(clippy::large_enum_variant, reason = "a few wait at a time, and a box would cost each an allocation")]
enum Request {
    Slice(Slice),
    Strikes(Vec<Strike>),
}

#[derive(Resource, Default)]
pub struct Queue {
    waiting: VecDeque<Request>,
    running: VecDeque<(Vec<ObjectId>, Task<Done>)>,
    /// They take turns, since a cutter frees the memory that it no longer needs only while it cuts.
    idle: VecDeque<Workshop>,
}

impl Queue {
    pub fn add_strikes(&mut self, strikes: &[Strike]) {
        self.waiting.extend((!strikes.is_empty()).then(|| Request::Strikes(strikes.into())));
    }
}

impl Request {
    /// What was meant for a solid is now meant for its pieces.
    fn pass_on(&mut self, Succession { object, line, pieces }: &Succession) {
        match self {
            Self::Strikes(strikes) => {
                let Some(mut strike) = strikes.iter().find(|strike| strike.object == *object).cloned() else { return };
                for piece in pieces {
                    strike.object = piece.0;
                    strikes.push(strike.clone());
                }
            }
            Self::Slice(Slice { only: Some(roots), .. }) if roots.iter().any(|root| line.contains(root)) => {
                roots.extend(pieces.iter().map(|piece| piece.1))
            }
            Self::Slice(_) => {}
        }
    }

    fn plan(&self, world: &World, index: &mut Index, settings: &SliceSettings) -> meshblade::Result<Job> {
        let mut options = settings.options;
        (options.layers, options.center_pivots) = (SLICED, false);
        options.cap.iter_mut().for_each(|cap| cap.submesh = None);
        match self {
            Self::Strikes(strikes) => index.scene.plan_strikes(strikes, &options),
            Self::Slice(Slice { shape, only }) => {
                let chosen: Option<Vec<_>> = only
                    .as_ref()
                    .map(|roots| roots.iter().flat_map(|root| index.objects_below(world, *root)).collect());
                let accept = |id, _: &Object| chosen.as_ref().is_none_or(|chosen| chosen.contains(&id));
                index.scene.plan_where(&shape.clone()?, &options, accept)
            }
        }
    }
}

impl Order {
    fn of(world: &World, index: &Index, id: ObjectId) -> Option<Self> {
        let solid = index.solid_of(id)?;
        Some(Self {
            format: solid.built.as_ref()?.1.clone(),
            scale: world.get::<GlobalTransform>(solid.parts[0].entity)?.scale(),
            sliceable: world.get::<Sliceable>(owner_in(world, solid.parts[0].entity)?)?.clone(),
        })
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

pub fn start(world: &mut World, mut cursor: Local<bevy::ecs::message::MessageCursor<Slice>>) {
    with_queue(world, |world, queue, index, settings| {
        queue.waiting.extend(cursor.read(world.resource()).cloned().map(Request::Slice));
        let most = AsyncComputeTaskPool::get().thread_num().max(1) * 4;
        while let Some(request) = queue.waiting.front().filter(|_| queue.running.len() < most && !index.is_loading()) {
            match request.plan(world, index, settings) {
                Ok(job) if job.objects().any(|id| queue.running.iter().any(|other| other.0.contains(&id))) => break,
                Ok(job) => {
                    let orders: HashMap<_, _> =
                        job.objects().filter_map(|id| Some((id, Order::of(world, index, id)?))).collect();
                    let (objects, workshop) = (job.objects().collect(), queue.idle.pop_front().unwrap_or_default());
                    queue
                        .running
                        .push_back((objects, AsyncComputeTaskPool::get().spawn(async { workshop.run(job, orders) })));
                }
                Err(cause) => warn!("A cut was left out: {cause}"),
            }
            queue.waiting.pop_front();
        }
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
            queue.idle.push_back(spawn::commit(world, index, settings, done, &mut aftermath));
            aftermath
                .successions
                .iter()
                .for_each(|succession| queue.waiting.iter_mut().for_each(|request| request.pass_on(succession)));
        });
        aftermath.apply(world);
        if begun.elapsed() >= budget {
            break;
        }
    }
}
