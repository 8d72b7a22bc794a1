//! Processor time in milliseconds, as Linux's scheduler counts it. Other systems give NaN.

use std::path::Path;

fn of_task(folder: &Path) -> f64 {
    let counts = std::fs::read_to_string(folder.join("schedstat")).unwrap_or_default();
    counts.split(' ').next().and_then(|nanoseconds| nanoseconds.parse().ok()).unwrap_or(f64::NAN) / 1e6
}

pub fn this_thread() -> f64 {
    // A running thread's count is brought up to date only when it meets the scheduler.
    std::thread::yield_now();
    of_task(Path::new("/proc/thread-self"))
}

pub fn all_threads() -> f64 {
    std::thread::yield_now();
    std::fs::read_dir("/proc/self/task")
        .map_or(f64::NAN, |tasks| tasks.flatten().map(|task| of_task(&task.path())).sum())
}
