//! The one place that starts threads. None is started unless the caller asks for more than one.

use std::sync::Mutex;

/// Does every task, on one thread for each worker, the caller's included. If a thread cannot be had, as on the web,
/// the others do its share.
pub fn share_out<T, W: Send>(
    tasks: impl ExactSizeIterator<Item = T> + Send,
    workers: &mut [W],
    work: impl Fn(&mut W, T) + Sync,
) {
    let count = tasks.len().min(workers.len());
    match &mut workers[..count] {
        [] => {}
        [only] => tasks.for_each(|task| work(only, task)),
        [callers, others @ ..] => {
            let queue = Mutex::new(tasks);
            let drain = |worker: &mut W| {
                while let Some(task) = queue.lock().ok().and_then(|mut queue| queue.next()) {
                    work(worker, task);
                }
            };
            std::thread::scope(|scope| {
                others
                    .iter_mut()
                    .for_each(|other| drop(std::thread::Builder::new().spawn_scoped(scope, || drain(other))));
                drain(callers);
            });
        }
    }
}
