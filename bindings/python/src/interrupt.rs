//! Ctrl-C during a long call.
//!
//! Python only notes a signal, and raises `KeyboardInterrupt` when the calling thread next asks. So that thread must
//! never be inside one step of the core for long: it does short steps itself, and waits for long ones.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

/// How often a long call takes the GIL to ask for signals.
const INTERVAL: Duration = Duration::from_millis(50);

/// Work on fewer triangles is over in a fraction of a second, and is not worth a thread's start.
const LONG_WORK: usize = 1_000_000;

/// Asks for signals now and then, on a thread that has released the GIL.
pub struct Signals {
    asked: Instant,
}

impl Signals {
    pub fn new() -> Self {
        Self { asked: Instant::now() }
    }

    /// Fails with what a signal's handler raised. It costs one reading of the clock, unless it is time to ask.
    pub fn check(&mut self) -> PyResult<()> {
        if self.asked.elapsed() >= INTERVAL {
            Python::attach(|py| py.check_signals())?;
            self.asked = Instant::now();
        }
        Ok(())
    }

    /// Waits until every sender of a channel is dropped, as each is when its thread's work ends.
    pub fn wait_for(&mut self, threads: &Receiver<()>) -> PyResult<()> {
        while threads.recv_timeout(INTERVAL) != Err(RecvTimeoutError::Disconnected) {
            self.check()?;
        }
        Ok(())
    }
}

/// Does work on about this many triangles, with the GIL released. Long work gets a thread, since the core cannot be
/// stopped halfway: after Ctrl-C the call ends at once, while that thread runs to the work's end and drops the result.
pub fn interruptibly<T: Send + 'static>(
    py: Python<'_>,
    triangles: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    if triangles < LONG_WORK {
        return Ok(py.detach(work));
    }
    py.detach(|| {
        let (running, ended) = channel();
        let thread = std::thread::Builder::new().spawn(move || {
            let _running = running;
            work()
        });
        let thread = thread.map_err(|cause| PyMemoryError::new_err(format!("could not start a thread: {cause}")))?;
        Signals::new().wait_for(&ended)?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
