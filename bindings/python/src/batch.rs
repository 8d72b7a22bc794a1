//! Many questions at once. Python passes arrays that it alone holds, so they are read with the GIL released.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::channel;

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::interrupt::Signals;

/// Fewer questions than this are not worth a thread's start.
const LEAST_SHARE: usize = 2048;

#[derive(FromPyObject)]
pub enum Vectors<'py> {
    Single(PyReadonlyArray1<'py, f32>),
    Double(PyReadonlyArray1<'py, f64>),
}

impl Vectors<'_> {
    /// Their count, and a way to get each.
    pub fn reader(&self) -> PyResult<(usize, impl Fn(usize) -> [f64; 3] + Sync)> {
        let (singles, doubles): (&[[f32; 3]], &[[f64; 3]]) = match self {
            Self::Single(array) => (array.as_slice()?.as_chunks().0, &[]),
            Self::Double(array) => (&[], array.as_slice()?.as_chunks().0),
        };
        Ok((singles.len() + doubles.len(), move |at: usize| {
            singles.get(at).map_or_else(|| doubles[at], |vector| vector.map(f64::from))
        }))
    }
}

/// Gives each place its answer, a run at a time. The calling thread does the first share, and stops the others when it meets a signal.
pub fn fill_on_threads<T: Send>(
    out: &mut [T],
    threads: usize,
    run: usize,
    answer_run: impl Fn(usize, &mut [T]) -> PyResult<()> + Sync,
) -> PyResult<()> {
    let (share, is_stopped) = (out.len().div_ceil(threads.max(1)).max(LEAST_SHARE), AtomicBool::new(false));
    let fill = |(number, places): (usize, &mut [T]), check: &mut dyn FnMut() -> PyResult<()>| {
        let runs = places.chunks_mut(run).zip((number * share..).step_by(run));
        for (places, first) in runs.take_while(|_| !is_stopped.load(Ordering::Relaxed)) {
            answer_run(first, places)?;
            check()?;
        }
        PyResult::Ok(())
    };
    std::thread::scope(|scope| {
        let (mut shares, (running, ended), mut signals) =
            (out.chunks_mut(share).enumerate(), channel(), Signals::new());
        let first = shares.next();
        let spawn = |(share, running)| {
            std::thread::Builder::new().spawn_scoped(scope, || {
                let _running = running;
                fill(share, &mut || Ok(()))
            })
        };
        let others = shares.zip(std::iter::repeat(running)).map(spawn).collect::<Result<Vec<_>, _>>()?;
        first
            .map_or(Ok(()), |share| fill(share, &mut || signals.check()))
            .and_then(|()| signals.wait_for(&ended))
            .inspect_err(|_| is_stopped.store(true, Ordering::Relaxed))?;
        others.into_iter().try_for_each(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
